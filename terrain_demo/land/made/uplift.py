"""Mountains, ridges and hills: smooth masses that are joined, and then eroded as one."""

import itertools
from dataclasses import replace

import numpy as np

from terrain_demo.geometry import Floats, Floats32
from terrain_demo.land.cover import Patch
from terrain_demo.land.made.erosion import erode
from terrain_demo.land.made.outline import Outline, Outlines
from terrain_demo.land.made.plan import Marker, Plan
from terrain_demo.land.noise import Noise, ease

KINDS = ("mountain", "ridge", "hills")
_REACH = 1.4  # radii
# Slopes are measured over a wide triangle. Any narrower, and gullies swerve into cliffs at every crest.
_AROUND = 190.0 * np.array([[1.0, -0.5, -0.5], [0.0, 0.866, -0.866]])
_KNOLL_RADIUS = 500.0  # a hill this small is narrower than a gully, which would only score it with creases


class Uplift:
    def __init__(self, plan: Plan, noise: Noise) -> None:
        self._plan, self._noise = plan, noise
        self._markers = [marker for marker in plan.markers if marker.kind in KINDS]
        self._outlines = Outlines(
            [Outline(_wandering(marker, noise), _REACH, step=2.0) for marker in self._markers]
        )
        self._knolls = [each for each in self._markers if each.height and each.radius < _KNOLL_RADIUS]
        self._knoll_outlines = Outlines([Outline(each, _REACH, step=2.0) for each in self._knolls])

    def apply(self, patch: Patch) -> Floats32:
        """Raise the patch. Returns the part of the rise that is gullies and crags."""
        rough = np.zeros_like(patch.height)
        mass = self._mass(patch.x, patch.y)
        index = np.flatnonzero(mass)
        if not len(index):
            return rough
        at = slice(None) if len(index) == len(mass) else index
        x, y, mass = patch.x[at], patch.y[at], mass[at]
        around = self._mass((x + _AROUND[0, :, None]).ravel(), (y + _AROUND[1, :, None]).ravel()).reshape(
            3, -1
        )
        crest = np.clip(mass / 700 - 0.5, -0.5, 0.12)
        slope = _rate(around, _AROUND[0]), _rate(around, _AROUND[1])
        relief, ridge = erode(self._noise, x, y, slope, crest, longest=850.0, octaves=5)

        strength = mass / (mass + 640) * ease(mass / 25) * 1.85
        for number, near in self._knoll_outlines.near(x, y):
            is_alone = ease(2.5 - mass[near.index] / (self._knolls[number].height or 1.0))
            strength[near.index] *= 1 - 0.88 * is_alone * ease((_REACH - near.distance) * 3)
        crags = 8 - np.abs(self._noise(x, y, 260.0)) * 42 - np.abs(self._noise(x, y, 85.0)) * 11
        crags += self._noise(x, y, 23.0) * 1.1
        # Gullies fill with scree, so only the ribs between them are craggy.
        crags *= ease(mass / 1100 - 0.15) * ease(ridge + 0.75)
        rough[at] = relief * strength + crags
        patch.height[at] += mass + rough[at]
        patch.ridge[at] = ridge * ease(mass / 200)
        steepness = np.sqrt(slope[0] ** 2 + slope[1] ** 2)
        patch.rugged[at] = ease(steepness * 6 - 1)
        # Nobody clears a mountainside, but little grows on a cliff.
        patch.forest[at] += 0.6 * ease(mass / 220) - 0.9 * ease(steepness * 2 - 1.5)
        return rough

    def _mass(self, x: Floats, y: Floats) -> Floats32:
        # Joined by their cubes: two that overlap make a saddle, not a peak of twice the height.
        cubes, summit = np.zeros((2, len(x)), np.float32)
        self._add_ranges(x, y, cubes)
        for number, near in self._outlines.near(x, y):
            marker = self._markers[number]
            rest = np.maximum(1.025 - np.sqrt(near.distance * near.distance + 0.0012) * (1.03 / _REACH), 0)
            shape = ease(rest * 1.15 - 0.15) if marker.kind == "hills" else rest * rest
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
        outside = ((np.sqrt(x * x + y * y) - self._plan.clearing) / 5000).astype(np.float32)
        index = np.flatnonzero(outside > 0)
        if self._plan.mountains and len(index):
            x, y = x[index], y[index]
            belt = ease(self._noise(x, y, 26_000.0) * 1.9 + 0.4) * ease(outside[index])
            massif = self._noise(x, y, 4700.0)  # breaks a chain into groups, and pushes them off its line
            chain = self._noise(x, y, 11_000.0) + 0.2 * massif
            crest = np.maximum(1.03 - 1.7 * np.sqrt(chain * chain + 0.001), 0)
            rise = self._plan.mountains * belt * crest * crest * (0.78 + 0.45 * massif)
            cubes[index] = rise * rise * rise


def _rate(heights: Floats32, offsets: Floats) -> Floats32:
    first, second, third = (offsets / (offsets @ offsets)).tolist()
    return np.asarray(heights[0] * first + heights[1] * second + heights[2] * third)


def _wandering(marker: Marker, noise: Noise) -> Marker:
    """No real crest is straight: between its places, a ridge swings from side to side."""
    places = [marker.places[0]]
    for start, end in itertools.pairwise(np.array(marker.places)):
        length = float(np.linalg.norm(end - start))
        between = np.linspace(start, end, min(int(length / (0.5 * marker.radius)), 8) + 2)[1:-1]
        swing = (
            noise(between[:, 0], between[:, 1], 0.77 * marker.radius) * 0.3 * marker.radius / (length + 1e-9)
        )
        places += [*map(tuple, between + swing[:, None] * (end - start)[::-1] * (1, -1)), tuple(end)]
    return replace(marker, places=tuple(places))
