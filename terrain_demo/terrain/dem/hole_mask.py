"""Remembers which of a map's samples had no data, so that an export can tell them from measured ground."""

from dataclasses import dataclass

import numpy as np

from terrain_demo.base.geometry import Bools, Floats
from terrain_demo.terrain.dem.raster_buffer import NewBuffer, RasterBuffer, strips

_ON_SAMPLE = 1e-6  # cells


@dataclass(frozen=True)
class HoleMask:
    """One bit for each sample of a map, set where its height was made up. The first row is north."""

    bits: RasterBuffer  # packed eight to a byte along each row
    samples: tuple[int, int]  # columns and rows
    cell: tuple[float, float]

    def touches(self, x: Floats, y: Floats) -> Bools:
        """Return whether each height of a grid draws on a sample that was made up, shape (len(y), len(x)).

        x and y are the metres of the grid's columns and of its rows.
        """
        across, down = x / self.cell[0], self.samples[1] - 1 - y / self.cell[1]
        columns, rows = (
            np.clip([np.floor(at + _ON_SAMPLE), np.ceil(at - _ON_SAMPLE)], 0, count - 1).astype(np.int64)
            for at, count in zip((across, down), self.samples, strict=True)
        )
        packed = self.bits[rows[..., None], np.arange(self.bits.shape[1])]
        across_rows = np.unpackbits(packed[0] | packed[1], axis=1).view(np.bool_)
        return np.asarray(across_rows.take(columns[0], axis=1) | across_rows.take(columns[1], axis=1))


def pack_holes(heights: RasterBuffer, new: NewBuffer) -> RasterBuffer:
    """Return the bits of a HoleMask, given heights that still have NaN in their holes."""
    bits = new("holes", (heights.shape[0], -(-heights.shape[1] // 8)), np.uint8)
    for rows in strips(heights.shape, "noting holes"):
        bits[rows] = np.packbits(np.isnan(heights[rows]), axis=1)
    return bits
