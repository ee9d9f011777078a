"""Axis-aligned boxes, for use inside kernels. Corners and points have shape (3,)."""

import math

from terrain_demo.base.geometry import Floats
from terrain_demo.base.kernels import frame_kernel

OUTSIDE, CROSSING, INSIDE = range(3)


@frame_kernel
def box_distance(low: Floats, high: Floats, point: Floats) -> float:
    """Return the metres from a point to the nearest part of a box, or 0 if it is inside."""
    squared = 0.0
    for axis in range(3):
        squared += max(low[axis] - point[axis], point[axis] - high[axis], 0.0) ** 2
    return math.sqrt(squared)


@frame_kernel
def classify_box(low: Floats, high: Floats, margin: float, z_margin: float, planes: Floats) -> int:
    """Return where a box, grown by the margins, lies against a frustum's planes, shape (n, 4).

    A box near an edge of the frustum may count as CROSSING although it is outside.
    """
    side = INSIDE
    for plane in range(len(planes)):
        centre, extent = planes[plane, 3], 0.0
        for axis in range(3):
            centre += planes[plane, axis] * (low[axis] + high[axis]) / 2
            extent += abs(planes[plane, axis]) * (
                (high[axis] - low[axis]) / 2 + (z_margin if axis == 2 else margin)
            )
        if centre + extent < 0:
            return OUTSIDE
        if centre - extent < 0:
            side = CROSSING
    return side
