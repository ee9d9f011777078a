"""Trees' trunks, as upright cylinders that push the camera aside, and boulders, as domes to walk on.

Those of a square round the camera are placed on a thread, ahead of need, and binned into small cells.
So a query is one look in a dictionary.
"""

import itertools
import math
from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np

from terrain_demo.base.background import Latest
from terrain_demo.base.geometry import Floats32, Records
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edits
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.undergrowth import boulders_in
from terrain_demo.terrain.vegetation import plants_in, trunk_radii

MAX_RADIUS = 1.0  # metres, of what is pushed aside
_SPACING, _HALF_WIDTH = 32.0, 48.0  # metres between the squares' centres, and from a centre to its sides
_BORDER = 4.0  # metres round a square in which a trunk may reach into it
_CELL = 4.0  # metres
_BOULDER_RADIUS = 0.52  # of its size; that is its height too
_TRUNK_SHARE = 0.7  # of a tree's height; above that it is all twigs


class _Round(NamedTuple):
    """A trunk or a boulder, in metres. `top` is a trunk's altitude, or a boulder's height."""

    x: float
    y: float
    radius: float
    top: float


_Cells = dict[tuple[int, int], list[_Round]]


class _Square(NamedTuple):
    """Those round a centre, listed under each cell that they come within MAX_RADIUS of."""

    x: float
    y: float
    trunks: _Cells
    boulders: _Cells

    def holds(self, x: float, y: float) -> bool:
        return abs(x - self.x) < _HALF_WIDTH and abs(y - self.y) < _HALF_WIDTH


class Trunks:
    """The trunks and boulders on a land, wherever they are asked for. Only one thread may use it."""

    def __init__(self, land: EditedLand) -> None:
        self._land = land
        self._squares = Latest(partial(_place, land.base), _Square(math.inf, math.inf, {}, {}))

    def push_out(self, x: float, y: float, z: float, radius: float) -> tuple[float, float]:
        """Return x and y of a level circle at altitude `z`, moved out of any trunk that it overlaps."""
        near = self._square(x, y).trunks.get(_cell(x, y), [])
        for trunk in near if len(near) < 2 else near * 3:  # a push out of one may go into the next
            east, north, least = x - trunk.x, y - trunk.y, trunk.radius + radius
            if z < trunk.top and math.hypot(east, north) < least:
                away = math.atan2(north, east)
                x, y = trunk.x + least * math.cos(away), trunk.y + least * math.sin(away)
        return x, y

    def boulder_height(self, x: float, y: float) -> float:
        """Return how far any boulder stands above the ground at a place. Each is taken as a smooth dome."""
        near = self._square(x, y).boulders.get(_cell(x, y), [])
        rises = (each.top * (1 - ((x - each.x) ** 2 + (y - each.y) ** 2) / each.radius**2) for each in near)
        return max((0.0, *rises))

    def _square(self, x: float, y: float) -> _Square:
        order = round(x / _SPACING), round(y / _SPACING), self._land.edits
        self._squares.update(order)
        while not self._squares.result.holds(x, y):  # only after a leap
            self._squares.wait()
            self._squares.update(order)
        return self._squares.result


def _place(base: Land, order: tuple[int, int, Edits]) -> _Square:
    """Return the square that has this column and row, on a land with these edits."""
    column, row, edits = order
    land, centre = EditedLand(base, edits), np.array([column, row]) * _SPACING
    low, high = centre - _HALF_WIDTH - _BORDER, centre + _HALF_WIDTH + _BORDER
    if base.samples:
        low, high = np.clip([low, high], 0, np.subtract(base.samples, 1) * base.cell)
    plants, boulders = plants_in(land, low, high, 0.0, is_farmed=True), boulders_in(land, low, high)
    radii = _BOULDER_RADIUS * boulders["size"]
    return _Square(
        column * _SPACING,
        row * _SPACING,
        _binned(plants, trunk_radii(base, plants), plants["z"] + _TRUNK_SHARE * plants["size"]),
        _binned(boulders, radii, radii),
    )


def _binned(things: Records, radii: Floats32, tops: Floats32) -> _Cells:
    cells = defaultdict(list)
    for each in map(
        _Round._make, np.column_stack([things["x"], things["y"], radii, tops])[radii > 0].tolist()
    ):
        reach = each.radius + MAX_RADIUS
        (west, south), (east, north) = (
            _cell(each.x - reach, each.y - reach),
            _cell(each.x + reach, each.y + reach),
        )
        for cell in itertools.product(range(west, east + 1), range(south, north + 1)):
            cells[cell].append(each)
    return dict(cells)


def _cell(x: float, y: float) -> tuple[int, int]:
    return math.floor(x / _CELL), math.floor(y / _CELL)
