"""Trees' trunks, as upright cylinders that push the camera aside.

The trees of a square round the camera are placed on a thread, ahead of need, and binned into small cells.
So a query is one look in a dictionary.
"""

import math
from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np

from terrain_demo.base.background import Latest
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edits
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.vegetation import plants_in, trunk_radii

MAX_RADIUS = 1.0  # metres, of what is pushed aside
_SPACING, _HALF_WIDTH = 32.0, 48.0  # metres between the squares' centres, and from a centre to its sides
_BORDER = 4.0  # metres round a square in which a trunk may reach into it
_CELL = 4.0  # metres
_TRUNK_SHARE = 0.7  # of a tree's height; above that it is all twigs


class _Trunk(NamedTuple):
    """A trunk's axis, its radius and the altitude of its top, in metres."""

    x: float
    y: float
    radius: float
    top: float


class _Square(NamedTuple):
    """The trunks round a centre, listed under each cell that they come within MAX_RADIUS of."""

    x: float
    y: float
    cells: dict[tuple[int, int], list[_Trunk]]

    def holds(self, x: float, y: float) -> bool:
        return abs(x - self.x) < _HALF_WIDTH and abs(y - self.y) < _HALF_WIDTH


class Trunks:
    """The trunks on a land, wherever they are asked for. Only one thread may use it."""

    def __init__(self, land: EditedLand) -> None:
        self._land = land
        self._squares = Latest(partial(_place, land.base), _Square(math.inf, math.inf, {}))

    def push_out(self, x: float, y: float, z: float, radius: float) -> tuple[float, float]:
        """Return x and y of a level circle at altitude `z`, moved out of any trunk that it overlaps."""
        if not self._land.has_trees:
            return x, y
        order = round(x / _SPACING), round(y / _SPACING), self._land.edits
        self._squares.update(order)
        while not self._squares.result.holds(x, y):  # only after a leap
            self._squares.wait()
            self._squares.update(order)
        near = self._squares.result.cells.get((math.floor(x / _CELL), math.floor(y / _CELL)), [])
        for trunk in near if len(near) < 2 else near * 3:  # a push out of one may go into the next
            east, north, least = x - trunk.x, y - trunk.y, trunk.radius + radius
            if z < trunk.top and math.hypot(east, north) < least:
                away = math.atan2(north, east)
                x, y = trunk.x + least * math.cos(away), trunk.y + least * math.sin(away)
        return x, y


def _place(base: Land, order: tuple[int, int, Edits]) -> _Square:
    """Return the square that has this column and row, on a land with these edits."""
    column, row, edits = order
    centre = np.array([column, row]) * _SPACING
    low, high = centre - _HALF_WIDTH - _BORDER, centre + _HALF_WIDTH + _BORDER
    if base.samples:
        low, high = np.clip([low, high], 0, np.subtract(base.samples, 1) * base.cell)
    plants = plants_in(EditedLand(base, edits), low, high, 0.0, is_farmed=True)
    radii, tops = trunk_radii(base, plants), plants["z"] + _TRUNK_SHARE * plants["size"]
    cells = defaultdict(list)
    for trunk in map(
        _Trunk._make, np.column_stack([plants["x"], plants["y"], radii, tops])[radii > 0].tolist()
    ):
        reach = trunk.radius + MAX_RADIUS
        for across in _cells_near(trunk.x, reach):
            for up in _cells_near(trunk.y, reach):
                cells[across, up].append(trunk)
    return _Square(column * _SPACING, row * _SPACING, dict(cells))


def _cells_near(place: float, reach: float) -> range:
    return range(math.floor((place - reach) / _CELL), math.floor((place + reach) / _CELL) + 1)
