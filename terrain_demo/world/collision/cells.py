"""Conservative scanline rasterisation: the cells of a 2D grid that a point, segment or triangle overlaps.

Lengths here are in cells.
"""

from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats, Ints

_EPSILON = 1e-7  # a shape on a border is in the cells of both sides


class Runs(NamedTuple):
    """Spans of adjacent cells along rows. Every array has an entry for each span."""

    shape: Ints  # the index of the shape that covers the run
    row: Ints
    first: Ints  # its first column
    last: Ints  # its last column, inclusive


def unrolled(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Concatenate the ranges [start, start + count). Return the range of each number, and the numbers."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts + counts - np.cumsum(counts))[owners]


def cells_under(corners: Floats, size: Ints, margin: Floats | float = 0.0) -> Runs:
    """Return the cells that convex shapes (n, corners, 2) overlap, or come within `margin` of on both axes.

    A convex shape meets a row in one span, whose ends are on its edges. So the answer is exact, and the work
    is proportional to the cells found, not to the bounding box. `size` is the grid's columns and rows.
    """
    x, y = np.ascontiguousarray(corners.T)
    margins = np.broadcast_to(margin + _EPSILON, len(corners))
    first, last = _cell_range(y.min(axis=0) - margins, y.max(axis=0) + margins, size[1])
    shape, row = unrolled(first, last - first + 1)
    x, y, margins = x.take(shape, axis=1), y.take(shape, axis=1), margins[shape]
    if len(x) == 1:
        return Runs(shape, row, *_cell_range(x[0] - margins, x[0] + margins, size[0]))
    next_x, next_y = np.roll(x, 1, axis=0), np.roll(y, 1, axis=0)
    # Clip each edge to the row. A horizontal edge shrinks to its start, and the next edge supplies its end.
    slope = np.divide(next_x - x, next_y - y, out=np.zeros_like(x), where=next_y != y)
    south = np.maximum(np.minimum(y, next_y), row - margins)
    north = np.minimum(np.maximum(y, next_y), row + 1 + margins)
    ends, in_row = (x + slope * (south - y), x + slope * (north - y)), south <= north
    west = np.where(in_row, np.minimum(*ends), np.inf).min(axis=0)
    east = np.where(in_row, np.maximum(*ends), -np.inf).max(axis=0)
    return Runs(shape, row, *_cell_range(west - margins, east + margins, size[0]))


def _cell_range(low: Floats, high: Floats, count: int) -> tuple[Ints, Ints]:
    """Return the first and last cell of each interval. For one that is off the grid, last is first - 1."""
    first = np.clip(np.floor(low), 0, count)
    return first.astype(np.int64), np.clip(np.floor(high), first - 1, count - 1).astype(np.int64)
