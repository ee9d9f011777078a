"""Mountains, ridges and hills: smooth base shapes that are merged, and then eroded as one.

Erosion magnifies rounding, so the base shapes keep to float32 and to this order of operations.
"""

import itertools
import math
from dataclasses import replace

import numpy as np
from numpy import float32 as f32

from terrain_demo.base.geometry import Floats, Floats32, Ints
from terrain_demo.base.kernels import Records, inlined, kernel
from terrain_demo.terrain.cover import Patch
from terrain_demo.terrain.points import as_points
from terrain_demo.terrain.procedural.centreline import Centreline, Centrelines
from terrain_demo.terrain.procedural.erosion import (
    EROSION_ROWS,
    GRADIENT_STENCIL,
    RELIEF,
    RIDGE,
    STEEPNESS,
    erode,
)
from terrain_demo.terrain.procedural.noise import Noise, Real, smoothstep
from terrain_demo.terrain.procedural.plan import Marker, Plan

_KINDS = ("mountain", "ridge", "hills")
_EXTENT = 1.4  # radii
_KNOLL_RADIUS = 500.0  # metres; a smaller hill is narrower than a gully, so it is hardly eroded
_CUBE_ROOT_BIAS = 709_921_077  # added to a third of a float32's bits, it gives those of a rough cube root


class Uplift:
    """The first stage of markers. It raises the plan's mountains, and the ranges that noise scatters."""

    def __init__(self, plan: Plan, noise: Noise) -> None:
        self._plan, self._noise = plan, noise
        self._markers = [marker for marker in plan.markers if marker.kind in _KINDS]
        self._centrelines = Centrelines(
            [Centreline(_with_bends(marker, noise), _EXTENT, step=2.0) for marker in self._markers]
        )
        self._knolls = [each for each in self._markers if each.height and each.radius < _KNOLL_RADIUS]
        self._knoll_centrelines = Centrelines([Centreline(each, _EXTENT, step=2.0) for each in self._knolls])

    def apply(self, patch: Patch) -> None:
        """Raise the patch in place."""
        base = self._base_height(patch.x, patch.y)
        index = (base != 0).nonzero()[0]
        if not len(index):
            return
        at = slice(None) if len(index) == len(base) else index
        x, y, base = patch.x[at], patch.y[at], base[at]
        around = self._base_height(
            (x + GRADIENT_STENCIL[0, :, None]).ravel(), (y + GRADIENT_STENCIL[1, :, None]).ravel()
        )
        erosion = np.zeros((EROSION_ROWS, len(x)), f32)
        erode(self._noise.seed, x, y, base, around.reshape(3, -1), erosion)
        for number, near in self._knoll_centrelines.near(x, y):
            _spare_knoll(near.hits, float(self._knolls[number].height or 1), base, erosion[RELIEF])
        crags = (self._noise(x, y, wavelength) for wavelength in (260.0, 85.0, 23.0))
        _raise(patch.points, index, base, erosion, *crags)

    def _base_height(self, x: Floats, y: Floats) -> Floats32:
        """Return the height of all the mountains above the lowland before erosion, in metres, shape (n,)."""
        # The 3-norm is a smooth maximum: two overlapping mountains make a saddle, and do not add up.
        cubes, summit = np.zeros(len(x), f32), np.zeros(len(x), f32)
        is_raised = bool(self._plan.mountains) and self._scatter_ranges(x, y, cubes)
        for number, near in self._centrelines.near(x, y):
            marker, is_raised = self._markers[number], True
            peak = 0.3 if marker.places[1:] else 1.0
            _add_mountain(near.hits, float(marker.height or 0), marker.kind == "hills", peak, cubes, summit)
        if is_raised:
            _add_spurs(self._noise(x, y, 2350.0), summit, cubes)
        return cubes

    def _scatter_ranges(self, x: Floats, y: Floats, cubes: Floats32) -> bool:
        """Write the cubed heights of the ranges beyond the clearing, and return whether there may be any."""
        index, far_x, far_y = np.empty(len(x), np.int64), np.empty(len(x)), np.empty(len(x))
        height, clearing = float(self._plan.mountains), float(self._plan.clearing)
        count = _find_outside(x, y, clearing, index, far_x, far_y)
        if count:
            x, y = far_x[:count], far_y[:count]
            belts, massifs, chains = (self._noise(x, y, each) for each in (26_000.0, 4700.0, 11_000.0))
            _shape_ranges(index[:count], x, y, belts, massifs, chains, height, clearing, cubes)
        return count > 0


@kernel
def _find_outside(x: Floats, y: Floats, radius: float, index: Ints, far_x: Floats, far_y: Floats) -> int:
    """Fill the last three arrays with the points beyond `radius` from the origin, and return their count."""
    count = 0
    for i in range(len(x)):
        if x[i] * x[i] + y[i] * y[i] > radius * abs(radius):
            index[count], far_x[count], far_y[count] = i, x[i], y[i]
            count += 1
    return count


@kernel
def _shape_ranges(
    index: Ints,
    x: Floats,
    y: Floats,
    belts: Floats32,
    massifs: Floats32,
    chains: Floats32,
    height: float,
    clearing: float,
    cubes: Floats32,
) -> None:
    """Chains are ridged noise, masked into belts. Massifs break them into groups, and push them off line."""
    for i in range(len(index)):
        outside = f32((math.sqrt(x[i] * x[i] + y[i] * y[i]) - clearing) / 5000)
        belt = smoothstep(belts[i] * f32(1.9) + f32(0.4)) * smoothstep(outside)
        chain = chains[i] + f32(0.2) * massifs[i]
        crest = max(f32(1.03) - f32(1.7) * math.sqrt(chain * chain + f32(0.001)), f32(0))
        rise = f32(height) * belt * crest * crest * (f32(0.78) + f32(0.45) * massifs[i])
        chains[i] = rise * rise * rise
    for i in range(len(index)):  # apart, so that the loop above can use SIMD
        cubes[index[i]] = chains[i]


@kernel
def _add_mountain(
    hits: Records, height: float, is_rounded: bool, peak: float, cubes: Floats32, summit: Floats32
) -> None:
    """Add one marker's cubed height to `cubes`, and raise `summit` towards 1 near its top, by `peak`."""
    for i in range(len(hits)):
        at, distance = hits[i].index, hits[i].distance
        distance = math.sqrt(distance * distance + f32(0.0012))  # rounds off the summit
        falloff = max(f32(1.025) - distance * f32(1.03 / _EXTENT), f32(0))
        shape = smoothstep(falloff * f32(1.15) - f32(0.15)) if is_rounded else falloff * falloff
        cubes[at] += shape * shape * shape * f32(height * height * height)
        summit[at] += (f32(1) - summit[at]) * shape * shape * f32(peak)


@inlined
def _cube_root(value: Real) -> Real:
    """Return a float32's cube root by two steps of Halley's method. Unlike a library call, it allows SIMD."""
    size = np.float64(abs(value))
    root = np.float64(np.int32(f32(size).view(np.int32) * (1 / 3) + _CUBE_ROOT_BIAS).view(f32))
    for _ in range(2):
        cube = root * root * root
        root *= (cube + 2 * size) / (2 * cube + size)
    return f32(math.copysign(root, np.float64(value)) if size else 0.0)


@kernel
def _add_spurs(noise: Floats32, summit: Floats32, heights: Floats32) -> None:
    """Replace cubed heights with heights that have spurs, which run along the lines where `noise` is zero."""
    for i in range(len(heights)):
        spur = f32(0.27) - f32(0.8) * math.sqrt(noise[i] * noise[i] + f32(0.006))
        # A marker's own summit keeps its height.
        heights[i] = _cube_root(heights[i]) * (f32(1) + (f32(1) - summit[i]) * spur)


@kernel
def _spare_knoll(hits: Records, height: float, base: Floats32, relief: Floats32) -> None:
    """Take most of the erosion's relief off a knoll, unless it stands on something much higher."""
    for i in range(len(hits)):
        is_alone = smoothstep(2.5 - base[hits[i].index] / height)
        relief[hits[i].index] *= 1 - 0.88 * is_alone * smoothstep((_EXTENT - hits[i].distance) * 3)


@kernel
def _raise(
    points: Records,
    index: Ints,
    base: Floats32,
    erosion: Floats32,
    coarse: Floats32,
    medium: Floats32,
    fine: Floats32,
) -> None:
    """Add the mountains to the points at `index`, and set their cover. Three octaves of noise make crags."""
    for i in range(len(index)):
        point, rise, ridge, steepness = points[index[i]], base[i], erosion[RIDGE, i], erosion[STEEPNESS, i]
        gullies = erosion[RELIEF, i] * rise / (rise + 640) * smoothstep(rise * (1 / 25)) * 1.85
        crags = 8 - abs(coarse[i]) * 42 - abs(medium[i]) * 11 + fine[i] * 1.1
        # Gullies fill with scree, so only the ribs between them are craggy.
        detail = gullies + crags * smoothstep(rise * (1 / 1100) - 0.15) * smoothstep(ridge + 0.75)
        point.height += rise + detail
        point.detail += detail
        point.ridge = ridge * smoothstep(rise * (1 / 200))
        point.rugged = smoothstep(steepness * 6.0 - 1)
        # Mountainsides are more wooded than lowland, except for their cliffs.
        point.forest += 0.6 * smoothstep(rise * (1 / 220)) - 0.9 * smoothstep(steepness * 2.0 - 1.5)


def _with_bends(marker: Marker, noise: Noise) -> Marker:
    """Return the marker with more places, pushed sideways by noise, so that a ridge is not straight."""
    places = [marker.places[0]]
    for start, end in itertools.pairwise(np.array(marker.places)):
        length = float(np.linalg.norm(end - start))
        between = np.linspace(start, end, min(int(length / (0.5 * marker.radius)), 8) + 2)[1:-1]
        swing = noise(*as_points(*between.T), 0.77 * marker.radius) * 0.3 * marker.radius / (length + 1e-9)
        places += [*map(tuple, between + swing[:, None] * (end - start)[::-1] * (1, -1)), tuple(end)]
    return replace(marker, places=tuple(places))
