"""A grid with its coarser levels. Each level has every other sample of the one below, as tiles do."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Ints
from terrain_demo.terrain.dem.raster_buffer import NewBuffer, RasterBuffer, strips
from terrain_demo.terrain.heightfield import TILE_CELLS


class Pyramid:
    """The levels of one grid, finest first, with the first row north."""

    def __init__(self, levels: list[RasterBuffer]) -> None:
        self.levels = levels

    def at(self, columns: Ints, rows: Ints) -> NDArray[Any]:
        """Return the samples at these columns and rows, with rows counted from the south.

        They are read from the coarsest level that has them all.
        """
        level = 0
        if len(self.levels) > 1:
            bits = int(np.bitwise_or.reduce(columns | rows, axis=None)) | 1 << len(self.levels) - 1
            level = (bits & -bits).bit_length() - 1
            columns, rows = columns >> level, rows >> level
        height, width = self.levels[level].shape
        return self.levels[level][height - 1 - np.clip(rows, 0, height - 1), np.clip(columns, 0, width - 1)]


def add_levels(name: str, buffer: RasterBuffer, new: NewBuffer) -> None:
    """Create the buffers name1, name2 and so on, until one fits a tile. Edges are repeated."""
    level = 0
    while max(buffer.shape) > TILE_CELLS + 1:
        level += 1
        rows, columns = (np.minimum(np.arange(side // 2 + 1) * 2, side - 1) for side in buffer.shape)
        rows = (buffer.shape[0] - 1 - rows)[::-1]
        coarse = new(f"{name}{level}", (len(rows), len(columns)), buffer.dtype)
        for part in strips(coarse.shape, "making coarser levels"):
            picked = rows[part]
            coarse[part] = buffer[picked[0] : picked[-1] + 1][picked - picked[0]].take(columns, axis=1)
        buffer = coarse


def levels_of(name: str, buffers: dict[str, RasterBuffer]) -> list[RasterBuffer]:
    """Return the buffers name0, name1 and so on, in order."""
    return [buffers[f"{name}{level}"] for level in range(len(buffers)) if f"{name}{level}" in buffers]
