"""What each kind of edit does to the ground, one run of points at a time."""

import math

import numpy as np
from numpy import float32 as f32

from terrain_demo.base.geometry import Bools, Floats
from terrain_demo.base.kernels import Record, Records, inlined, kernel
from terrain_demo.terrain.edits import EDIT_EXTENT, FLATTEN, RAISE
from terrain_demo.terrain.points import MAX_RUN
from terrain_demo.terrain.procedural.noise import smoothstep

_RIM_HEIGHT, _RIM_WIDTH = 0.22, 0.55  # fractions of a crater's depth and of its radius
_TERRACE_EDGE = 0.8  # radii over which flattened ground blends back
_SHORE_HEIGHT = 2.5  # metres above water within which digging fades out, so that no lake is left with a wall
# What edits change along one run of points. `cover` is the share of plants, road and town that is left.
_RUN_GROUND = np.dtype([(name, "f4", MAX_RUN) for name in ("height", "water", "cleared", "cover", "lake")])


@inlined
def flatness(distance: float) -> float:
    """Return the flatten brush's weight at a distance in radii: 1 within the radius, and then fading to 0."""
    weight: float = 1 - smoothstep((distance - 1) * (1 / _TERRACE_EDGE))
    return weight


@inlined
def _reaches(brush: Record, west: float, south: float, east: float, north: float) -> bool:
    """Return whether the circle that an edit may change overlaps a box."""
    extent = EDIT_EXTENT * brush.radius
    across, up = max(west - brush.x, brush.x - east, 0.0), max(south - brush.y, brush.y - north, 0.0)
    return bool(across * across + up * up < extent * extent)


@inlined
def _profile(kind: int, amount: float, distance: float, bed: float) -> tuple[float, float]:
    """Return the metres by which an edit would raise ground at `bed`, and the share of cover that it clears.

    `distance` is in radii from its centre. Both are zero from EDIT_EXTENT on.
    """
    inside = max(1 - distance * distance, 0.0)
    if kind == RAISE:
        return amount * inside * inside, 0.0
    if kind == FLATTEN:
        return (amount - bed) * flatness(distance), flatness(distance)
    from_rim = (distance - 1) * (1 / _RIM_WIDTH)
    rim = max(1 - from_rim * from_rim, 0.0)
    return amount * (_RIM_HEIGHT * rim * rim - inside * math.sqrt(inside)), flatness(distance * (1 / 1.1))


@inlined
def _apply(brush: Record, x: Floats, y: Floats, run: Record) -> None:
    """Apply an edit to a _RUN_GROUND record. Its fields are contiguous, so that the loop can use SIMD.

    Water keeps its level. Its bed may be raised, even into an island, but is never dug.
    """
    kind, amount, centre_x, centre_y, scale = brush.kind, brush.amount, brush.x, brush.y, 1 / brush.radius
    height, water, cleared, cover, lake = run.height, run.water, run.cleared, run.cover, run.lake
    for i in range(len(x)):
        across, up, depth = (x[i] - centre_x) * scale, (y[i] - centre_y) * scale, max(water[i], 0.0)
        change, clears = _profile(kind, amount, math.sqrt(across * across + up * up), height[i] - depth)
        change *= smoothstep(water[i] * (-1 / _SHORE_HEIGHT)) if change < 0 else 1.0
        height[i] += max(change - depth, 0.0) if depth > 0 else change
        water[i] -= max(change, 0.0)
        cleared[i] = max(cleared[i], f32(clears))
        cover[i] *= f32(1) - f32(clears)
        lake[i] *= f32(1) - smoothstep(abs(f32(change)))  # it lies on the ground, and would climb a hill


def apply_brushes(brushes: Records, x: Floats, y: Floats, runs: Records, points: Records) -> None:
    """Apply BRUSH records, in order, to the GROUND records at x and y, whose `run_boxes` are `runs`."""
    _apply_brushes(brushes, x, y, runs, np.empty(1, _RUN_GROUND), points)


@kernel
def _apply_brushes(
    brushes: Records, x: Floats, y: Floats, runs: Records, scratch: Records, points: Records
) -> None:
    """`scratch` is the caller's, since Numba would free an array of which only a record is in use."""
    ground = scratch[0]
    for run_number in range(len(runs)):
        run, is_loaded = runs[run_number], False
        start, stop, west, south, east, north = run.start, run.stop, run.west, run.south, run.east, run.north
        run_x, run_y = x[start:stop], y[start:stop]
        for number in range(len(brushes)):
            if _reaches(brushes[number], west, south, east, north):
                for i in range(0 if is_loaded else stop - start):
                    point = points[start + i]
                    ground.height[i], ground.water[i], ground.lake[i] = point.height, point.water, point.lake
                    ground.cleared[i], ground.cover[i] = point.cleared, 1.0
                is_loaded = True
                _apply(brushes[number], run_x, run_y, ground)
        for i in range(stop - start if is_loaded else 0):
            point, kept = points[start + i], ground.cover[i]
            point.height, point.water, point.lake = ground.height[i], ground.water[i], ground.lake[i]
            point.cleared = ground.cleared[i]
            point.forest *= kept
            point.road *= kept
            point.scrub *= kept
            point.marsh *= kept
            point.town *= kept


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
