"""The trees round the eye, as meshes for the shadow maps.

They are placed afresh and not taken from tiles, because a tree that is out of sight still casts a shadow.
"""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.lod.plant_mesh import PlantMesh, mesh_plants
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edits
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.points import grid_points
from terrain_demo.terrain.vegetation import plants_in

_BLOCKS = 4  # along each side of the square
_FARM_PROBES = 12  # along each side of a block


class Order(NamedTuple):
    """The corner of blocks that is nearest the eye, and the land's edits."""

    column: int
    row: int
    edits: Edits


class TreeBlocks:
    """Meshes a square of blocks round the eye. Only one thread at a time may call `make`."""

    def __init__(self, land: Land, radius: float, min_distance: float) -> None:
        """It covers `radius` metres, with the trees that are drawn further away than `min_distance`."""
        self._land, self._min_distance = land, min_distance
        self._width = 2 * radius / (_BLOCKS - 1)
        self._blocks: dict[Order, PlantMesh | None] = {}

    def order(self, x: float, y: float, edits: Edits) -> Order:
        return Order(round(x / self._width), round(y / self._width), edits)

    def make(self, order: Order) -> tuple[PlantMesh, ...]:
        """Return the blocks' meshes. A block that has not changed gives the same object as before."""
        land, old, self._blocks = EditedLand(self._land, order.edits), self._blocks, {}
        for number in range(_BLOCKS**2):
            column = order.column + number % _BLOCKS - _BLOCKS // 2
            row = order.row + number // _BLOCKS - _BLOCKS // 2
            low = np.array([column, row]) * self._width
            block = Order(column, row, land.edits_within(low, low + self._width))
            self._blocks[block] = old[block] if block in old else self._mesh(land, low)
        return tuple(mesh for mesh in self._blocks.values() if mesh)

    def _mesh(self, land: Land, low: np.ndarray) -> PlantMesh | None:
        end = (np.array(land.samples) - 1) * land.cell if land.samples else math.inf
        low, high = np.maximum(low, 0 if land.samples else -math.inf), np.minimum(low + self._width, end)
        if (high <= low).any():
            return None
        is_farmed = land.parcels(*grid_points(*np.linspace(low, high, _FARM_PROBES).T)) is not None
        plants = plants_in(land, low, high, self._min_distance, is_farmed)
        return mesh_plants(plants) if len(plants) else None
