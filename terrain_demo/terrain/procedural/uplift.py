"""Mountains, ridges and hills: smooth base shapes that are merged, and then eroded as one."""

import itertools
from dataclasses import replace

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.terrain.cover import Patch
from terrain_demo.terrain.procedural.centreline import Centreline, Centrelines
from terrain_demo.terrain.procedural.erosion import erode
from terrain_demo.terrain.procedural.noise import Noise, smoothstep
from terrain_demo.terrain.procedural.plan import Marker, Plan

_KINDS = ("mountain", "ridge", "hills")
_EXTENT = 1.4  # radii
# The gradient is sampled at the corners of a wide triangle, given as offsets (2, 3) in metres.
# With a narrower one, gullies swerve into cliffs at every crest.
_GRADIENT_STENCIL = 190.0 * np.array([[1.0, -0.5, -0.5], [0.0, 0.866, -0.866]])
_KNOLL_RADIUS = 500.0  # metres; a smaller hill is narrower than a gully, so it is hardly eroded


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

    def apply(self, patch: Patch) -> Floats32:
        """Raise the patch in place. Return the metres of the rise that are gullies and crags, (n,)."""
        detail = np.zeros_like(patch.height)
        base = self._base_height(patch.x, patch.y)
        index = np.flatnonzero(base)
        if not len(index):
            return detail
        at = slice(None) if len(index) == len(base) else index
        x, y, base = patch.x[at], patch.y[at], base[at]
        around = self._base_height(
            (x + _GRADIENT_STENCIL[0, :, None]).ravel(), (y + _GRADIENT_STENCIL[1, :, None]).ravel()
        ).reshape(3, -1)
        crest = np.clip(base / 700 - 0.5, -0.5, 0.12)
        slope = _derivative(around, _GRADIENT_STENCIL[0]), _derivative(around, _GRADIENT_STENCIL[1])
        relief, ridge = erode(self._noise, x, y, slope, crest, first_wavelength=850.0, octaves=5)

        strength = base / (base + 640) * smoothstep(base / 25) * 1.85
        for number, near in self._knoll_centrelines.near(x, y):
            is_alone = smoothstep(2.5 - base[near.index] / (self._knolls[number].height or 1.0))
            strength[near.index] *= 1 - 0.88 * is_alone * smoothstep((_EXTENT - near.distance) * 3)
        crags = 8 - np.abs(self._noise(x, y, 260.0)) * 42 - np.abs(self._noise(x, y, 85.0)) * 11
        crags += self._noise(x, y, 23.0) * 1.1
        # Crags are ridged noise. Gullies fill with scree, so only the ribs between them are craggy.
        crags *= smoothstep(base / 1100 - 0.15) * smoothstep(ridge + 0.75)
        detail[at] = relief * strength + crags
        patch.height[at] += base + detail[at]
        patch.ridge[at] = ridge * smoothstep(base / 200)
        steepness = np.sqrt(slope[0] ** 2 + slope[1] ** 2)
        patch.rugged[at] = smoothstep(steepness * 6 - 1)
        # Mountainsides are more wooded than lowland, except for their cliffs.
        patch.forest[at] += 0.6 * smoothstep(base / 220) - 0.9 * smoothstep(steepness * 2 - 1.5)
        return detail

    def _base_height(self, x: Floats, y: Floats) -> Floats32:
        """Return the height of all the mountains above the lowland before erosion, in metres, shape (n,)."""
        # The 3-norm is a smooth maximum: two overlapping mountains make a saddle, and do not add up.
        cubes, summit = np.zeros((2, len(x)), np.float32)
        self._add_ranges(x, y, cubes)
        for number, near in self._centrelines.near(x, y):
            marker = self._markers[number]
            distance = np.sqrt(near.distance * near.distance + 0.0012)  # rounds off the summit
            falloff = np.maximum(1.025 - distance * (1.03 / _EXTENT), 0)
            shape = smoothstep(falloff * 1.15 - 0.15) if marker.kind == "hills" else falloff * falloff
            cubes[near.index] += shape * shape * shape * (marker.height or 0.0) ** 3
            summit[near.index] += (1 - summit[near.index]) * shape * shape * (0.3 if marker.places[1:] else 1)
        index = np.flatnonzero(cubes)
        at = slice(None) if len(index) == len(x) else index
        if len(index):
            # Spurs run along the lines where the noise is zero. A marker's own summit keeps its height.
            spur = self._noise(x[at], y[at], 2350.0)
            cubes[at] = np.cbrt(cubes[at]) * (
                1 + (1 - summit[at]) * (0.27 - 0.8 * np.sqrt(spur * spur + 0.006))
            )
        return np.asarray(cubes)

    def _add_ranges(self, x: Floats, y: Floats, cubes: Floats32) -> None:
        """Write into `cubes` the cubed heights of the scattered ranges: ridged noise, masked into belts."""
        outside = ((np.sqrt(x * x + y * y) - self._plan.clearing) / 5000).astype(np.float32)
        index = np.flatnonzero(outside > 0)
        if self._plan.mountains and len(index):
            x, y = x[index], y[index]
            belt = smoothstep(self._noise(x, y, 26_000.0) * 1.9 + 0.4) * smoothstep(outside[index])
            massif = self._noise(x, y, 4700.0)  # breaks a chain into groups, and pushes them off its line
            chain = self._noise(x, y, 11_000.0) + 0.2 * massif
            crest = np.maximum(1.03 - 1.7 * np.sqrt(chain * chain + 0.001), 0)
            rise = self._plan.mountains * belt * crest * crest * (0.78 + 0.45 * massif)
            cubes[index] = rise * rise * rise


def _derivative(heights: Floats32, offsets: Floats) -> Floats32:
    """Return the least-squares slope along one axis, from heights (3, n) at the stencil's offsets (3,)."""
    first, second, third = (offsets / (offsets @ offsets)).tolist()
    return np.asarray(heights[0] * first + heights[1] * second + heights[2] * third)


def _with_bends(marker: Marker, noise: Noise) -> Marker:
    """Return the marker with more places, pushed sideways by noise, so that a ridge is not straight."""
    places = [marker.places[0]]
    for start, end in itertools.pairwise(np.array(marker.places)):
        length = float(np.linalg.norm(end - start))
        between = np.linspace(start, end, min(int(length / (0.5 * marker.radius)), 8) + 2)[1:-1]
        swing = (
            noise(between[:, 0], between[:, 1], 0.77 * marker.radius) * 0.3 * marker.radius / (length + 1e-9)
        )
        places += [*map(tuple, between + swing[:, None] * (end - start)[::-1] * (1, -1)), tuple(end)]
    return replace(marker, places=tuple(places))
