"""An upright cylinder among triangles: the floor under it, the ceiling over it, and the walls round it.

A walker asks for these hundreds of times a second, so they are kernels. Triangles have shape (n, 3, 3), and
are two-sided. Lengths are in metres.
"""

import math

from terrain_demo.base.geometry import Floats
from terrain_demo.base.kernels import frame_kernel, inlined

_PUSHES = 4  # enough to come to rest in a corner
_TINY = 1e-9


@frame_kernel
def floor_and_ceiling(
    triangles: Floats, x: float, y: float, knee: float, radius: float, max_slope: float
) -> tuple[float, float, float, float]:
    """Return the highest floor below the altitude `knee`, its slopes east and north, and the lowest ceiling.

    The cylinder's foot is a cone, so it rides up onto a step and down off an edge, and bridges small gaps.
    A floor that is steeper than `max_slope` bears only the cone's point. With none, they are -inf and inf.
    """
    floor, floor_east, floor_north, ceiling = -math.inf, 0.0, 0.0, math.inf
    for index in range(len(triangles)):
        triangle = triangles[index]
        is_over, height, east, north = _plane_at(triangle, x, y)
        if is_over and height > knee:
            ceiling = min(ceiling, height)
        elif is_over and height > floor:
            floor, floor_east, floor_north = height, east, north
        elif not is_over and math.hypot(east, north) <= max_slope:
            for corner in range(3):
                a, b = triangle[corner], triangle[(corner + 1) % 3]
                part = _nearest_part(a[0] - x, a[1] - y, b[0] - x, b[1] - y)
                distance = math.hypot(a[0] + part * (b[0] - a[0]) - x, a[1] + part * (b[1] - a[1]) - y)
                edge = a[2] + part * (b[2] - a[2])
                if distance < radius and edge <= knee and edge - max_slope * distance > floor:
                    floor, floor_east, floor_north = edge - max_slope * distance, 0.0, 0.0
    return floor, floor_east, floor_north, ceiling


@frame_kernel
def push_out(
    triangles: Floats, x: float, y: float, low: float, high: float, radius: float
) -> tuple[float, float]:
    """Return x and y of a cylinder from altitude `low` to `high`, moved level out of the triangles.

    It leaves the nearest point first, so that the seams of a flat wall do not catch it.
    """
    for _ in range(_PUSHES):
        nearest, east, north = radius - _TINY, 0.0, 0.0
        for index in range(len(triangles)):
            to_x, to_y = _nearest_between(triangles[index], x, y, low, high)
            distance = math.hypot(to_x, to_y)
            if _TINY < distance < nearest:
                nearest, east, north = distance, to_x, to_y
        if east == 0 and north == 0:
            break
        x, y = x - east * (radius / nearest - 1), y - north * (radius / nearest - 1)
    return x, y


@inlined
def _plane_at(triangle: Floats, x: float, y: float) -> tuple[bool, float, float, float]:
    """Return whether a triangle covers (x, y), its plane's height there, and its slopes east and north."""
    a, b, c = triangle[0], triangle[1], triangle[2]
    bx, by, bz, cx, cy, cz = b[0] - a[0], b[1] - a[1], b[2] - a[2], c[0] - a[0], c[1] - a[1], c[2] - a[2]
    area = bx * cy - by * cx
    if abs(area) < _TINY:
        return False, 0.0, math.inf, math.inf
    u, v = ((x - a[0]) * cy - (y - a[1]) * cx) / area, ((y - a[1]) * bx - (x - a[0]) * by) / area
    is_over = u >= -_TINY and v >= -_TINY and u + v <= 1 + _TINY
    return is_over, a[2] + u * bz + v * cz, (bz * cy - cz * by) / area, (cz * bx - bz * cx) / area


@inlined
def _nearest_between(triangle: Floats, x: float, y: float, low: float, high: float) -> tuple[float, float]:
    """Return the level offset from (x, y) to the nearest of a triangle between two altitudes, or infinities.

    That part of it is a convex polygon, whose outline is followed from one clipped edge to the next.
    """
    best_x = best_y = first_x = first_y = last_x = last_y = math.inf
    for corner in range(3):
        a, b = triangle[corner], triangle[(corner + 1) % 3]
        if max(a[2], b[2]) < low or min(a[2], b[2]) > high:
            continue
        for end in range(2):
            z = b[2] if end else a[2]
            part = (min(max(z, low), high) - a[2]) / (b[2] - a[2]) if z < low or z > high else float(end)
            next_x, next_y = a[0] + part * (b[0] - a[0]) - x, a[1] + part * (b[1] - a[1]) - y
            if first_x == math.inf:
                first_x, first_y = next_x, next_y
            else:
                best_x, best_y = _nearer(best_x, best_y, last_x, last_y, next_x, next_y)
            last_x, last_y = next_x, next_y
    if first_x == math.inf:
        return best_x, best_y
    return _nearer(best_x, best_y, last_x, last_y, first_x, first_y)


@inlined
def _nearer(x: float, y: float, ax: float, ay: float, bx: float, by: float) -> tuple[float, float]:
    """Return (x, y), or the point of a segment that is nearest the origin if that is nearer."""
    part = _nearest_part(ax, ay, bx, by)
    east, north = ax + part * (bx - ax), ay + part * (by - ay)
    return (east, north) if east * east + north * north < x * x + y * y else (x, y)


@inlined
def _nearest_part(ax: float, ay: float, bx: float, by: float) -> float:
    """Return the part of the way from a to b at which a segment is nearest the origin."""
    dx, dy = bx - ax, by - ay
    return min(max(-(ax * dx + ay * dy) / max(dx * dx + dy * dy, _TINY * _TINY), 0.0), 1.0)
