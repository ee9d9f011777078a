"""What each kind of edit does to the ground, one point at a time."""

import math

from terrain_demo.base.geometry import Bools, Floats
from terrain_demo.base.kernels import Record, Records, inlined, kernel
from terrain_demo.terrain.edits import EDIT_EXTENT, FLATTEN, RAISE
from terrain_demo.terrain.procedural.noise import smoothstep

_RIM_HEIGHT, _RIM_WIDTH = 0.22, 0.55  # fractions of a crater's depth and of its radius
_TERRACE_EDGE = 0.8  # radii over which flattened ground blends back
_SHORE_HEIGHT = 2.5  # metres above water within which digging fades out, so that no lake is left with a wall


@inlined
def flatness(distance: float) -> float:
    """Return the flatten brush's weight at a distance in radii: 1 within the radius, and then fading to 0."""
    weight: float = 1 - smoothstep((distance - 1) * (1 / _TERRACE_EDGE))
    return weight


@inlined
def _reaches(brush: Record, west: float, south: float, east: float, north: float) -> bool:
    """Return whether the square that an edit may change overlaps a box."""
    extent = EDIT_EXTENT * brush.radius
    in_x = (west - brush.x < extent) & (brush.x - east < extent)
    return bool(in_x & (south - brush.y < extent) & (brush.y - north < extent))


@inlined
def _apply(brush: Record, point: Record, distance: float) -> None:
    """Apply an edit to a point `distance` radii from its centre.

    Water keeps its level. Its bed may be raised, even into an island, but is never dug.
    """
    depth, inside = max(point.water, 0.0), max(1 - distance * distance, 0.0)
    if brush.kind == RAISE:
        change, cleared = brush.amount * inside * inside, 0.0
    elif brush.kind == FLATTEN:
        cleared = flatness(distance)
        change = (brush.amount - (point.height - depth)) * cleared
    else:
        from_rim = (distance - 1) * (1 / _RIM_WIDTH)
        rim = max(1 - from_rim * from_rim, 0.0)
        change = brush.amount * (_RIM_HEIGHT * rim * rim - inside * math.sqrt(inside))
        cleared = flatness(distance * (1 / 1.1))
    if change < 0:
        change *= smoothstep(point.water * (-1 / _SHORE_HEIGHT))
    point.height += max(change - depth, 0.0) if depth > 0 else change
    point.water -= max(change, 0.0)
    point.cleared = max(point.cleared, cleared)
    point.forest *= 1 - cleared
    point.road *= 1 - cleared
    point.scrub *= 1 - cleared
    point.marsh *= 1 - cleared
    point.town *= 1 - cleared
    point.lake *= 1 - smoothstep(abs(change))  # it lies on the ground, and would climb a hill with it


@kernel
def apply_brushes(brushes: Records, x: Floats, y: Floats, runs: Records, points: Records) -> None:
    """Apply BRUSH records, in order, to the GROUND records at x and y, whose `run_boxes` are `runs`."""
    for run_number in range(len(runs)):
        run = runs[run_number]
        start, stop, west, south, east, north = run.start, run.stop, run.west, run.south, run.east, run.north
        for number in range(len(brushes)):
            brush = brushes[number]
            if _reaches(brush, west, south, east, north):
                centre_x, centre_y, scale = brush.x, brush.y, 1 / brush.radius
                for i in range(start, stop):
                    across, up = (x[i] - centre_x) * scale, (y[i] - centre_y) * scale
                    if across * across + up * up < EDIT_EXTENT * EDIT_EXTENT:
                        _apply(brush, points[i], math.sqrt(across * across + up * up))


@kernel
def mark_reached(brushes: Records, x: Floats, y: Floats, runs: Records, is_reached: Bools) -> None:
    """Set `is_reached` (n,), which starts as all False, at the points that any of the brushes may change."""
    for run_number in range(len(runs)):
        run = runs[run_number]
        start, stop, west, south, east, north = run.start, run.stop, run.west, run.south, run.east, run.north
        left = stop - start
        for number in range(len(brushes)):
            if left and _reaches(brushes[number], west, south, east, north):
                for i in range(start, stop):
                    if not is_reached[i] and _reaches(brushes[number], x[i], y[i], x[i], y[i]):
                        is_reached[i] = True
                        left -= 1
