"""Which points of a polyline matter most to its shape, by the method of Douglas and Peucker (1973)."""

import math

import numpy as np

from terrain_demo.base.geometry import Floats, Ints
from terrain_demo.base.kernels import inlined, kernel

_MAX_SPAN = 512  # points that are ranked together, which bounds the worst case


@kernel
def point_errors(points: Floats) -> Floats:
    """Return the error of leaving out each point of a line, shape (n, 3). That of an end is infinite."""
    errors, spans = np.full(len(points), np.inf), np.empty((_MAX_SPAN + 1, 2), np.int64)
    for start in range(0, len(points) - 1, _MAX_SPAN):
        rank_points(points, start, min(start + _MAX_SPAN, len(points) - 1), np.inf, errors, spans)
    return errors


@inlined
def rank_points(points: Floats, start: int, end: int, needed: float, errors: Floats, spans: Ints) -> None:
    """Give each point of a line the error of leaving it out, which is never more than its parent's."""
    errors[start] = errors[end] = needed
    spans[0, 0], spans[0, 1], waiting = start, end, 1
    while waiting:
        waiting -= 1
        left, right = spans[waiting, 0], spans[waiting, 1]
        furthest, worst = left, -1.0
        for index in range(left + 1, right):
            gap = _squared_gap(points, index, left, right)
            if gap > worst:
                furthest, worst = index, gap
        if furthest > left:
            errors[furthest] = min(math.sqrt(worst), errors[left], errors[right])
            spans[waiting, 1], spans[waiting + 1, 0], spans[waiting + 1, 1] = furthest, furthest, right
            waiting += 2


@inlined
def _squared_gap(points: Floats, index: int, left: int, right: int) -> float:
    """Return the squared distance from one point to the segment between two others."""
    dot, length, reach = 0.0, 1e-30, 0.0
    for axis in range(3):
        step, offset = points[right, axis] - points[left, axis], points[index, axis] - points[left, axis]
        dot, length, reach = dot + step * offset, length + step * step, reach + offset * offset
    share = min(max(dot / length, 0.0), 1.0)
    return max(reach - 2 * share * dot + share * share * length, 0.0)
