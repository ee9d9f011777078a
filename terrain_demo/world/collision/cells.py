"""Which cells of a 2D grid lie under a point, a segment or a triangle. Lengths here are in cells."""

from typing import NamedTuple

import numpy as np

from terrain_demo.geometry import Floats, Ints

_ROUNDING = 1e-7  # what lies on a border is in the cells of both sides


class Runs(NamedTuple):
    """Unbroken runs of cells along rows."""

    shape: Ints  # whose run it is
    row: Ints
    first: Ints  # columns, both included
    last: Ints


def unrolled(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Many ranges laid end to end: which range each number comes from, and the number."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts + counts - np.cumsum(counts))[owners]


def cells_under(corners: Floats, size: Ints, margin: Floats | float = 0.0) -> Runs:
    """The cells that convex shapes (n, corners, 2) overlap, or come within `margin` of along both axes.

    A convex shape meets a row in one span, whose ends are on its edges. So the answer is exact, and
    the work follows the cells found, not the bounding box. `size` is the grid's columns and rows.
    """
    x, y = np.ascontiguousarray(corners.T)
    margins = np.broadcast_to(margin + _ROUNDING, len(corners))
    first, last = _covered(y.min(axis=0) - margins, y.max(axis=0) + margins, size[1])
    shape, row = unrolled(first, last - first + 1)
    x, y, margins = x.take(shape, axis=1), y.take(shape, axis=1), margins[shape]
    if len(x) == 1:
        return Runs(shape, row, *_covered(x[0] - margins, x[0] + margins, size[0]))
    next_x, next_y = np.roll(x, 1, axis=0), np.roll(y, 1, axis=0)
    # Each edge, cut off at the row's borders. A level one shrinks to its start; the next edge has its end.
    slope = np.divide(next_x - x, next_y - y, out=np.zeros_like(x), where=next_y != y)
    south = np.maximum(np.minimum(y, next_y), row - margins)
    north = np.minimum(np.maximum(y, next_y), row + 1 + margins)
    ends, in_row = (x + slope * (south - y), x + slope * (north - y)), south <= north
    west = np.where(in_row, np.minimum(*ends), np.inf).min(axis=0)
    east = np.where(in_row, np.maximum(*ends), -np.inf).max(axis=0)
    return Runs(shape, row, *_covered(west - margins, east + margins, size[0]))


def _covered(low: Floats, high: Floats, count: int) -> tuple[Ints, Ints]:
    """The first and last cell of each span. One that is off the grid ends just before it starts."""
    first = np.clip(np.floor(low), 0, count)
    return first.astype(np.int64), np.clip(np.floor(high), first - 1, count - 1).astype(np.int64)
