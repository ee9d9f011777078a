"""The markers that reshape ground once it is raised: plateaus, craters, canyons, lakes, rivers and so on.

Each is a height profile over the distance to its centreline, perturbed by noise and blended out within a
fixed extent. Compare Génevaux et al., "Terrain Modelling from Feature Primitives", 2015.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.terrain.cover import DRY, Patch
from terrain_demo.terrain.procedural.centreline import Centreline, NearPoints
from terrain_demo.terrain.procedural.noise import Noise, smoothstep
from terrain_demo.terrain.procedural.plan import Marker

HeightFunction = Callable[[Floats, Floats], Floats]

# Terraces of hard and soft beds (talus, cliff, bench, cliff...), as fractions of its width and height.
_CLIFF_PROFILE = np.array(
    [(0, 0), (0.05, 0.012), (0.2, 0.11), (0.28, 0.33), (0.46, 0.44), (0.53, 0.65), (0.7, 0.73), (0.76, 0.89),
     (0.88, 0.92), (0.92, 0.985), (1, 1)]
).T  # fmt: skip


@dataclass(frozen=True)
class LayoutContext:
    """The noise and heights that a landform may sample when it is created."""

    noise: Noise
    lowland: HeightFunction  # the heights before any marker
    ground: HeightFunction  # the heights after the kinds of marker that are applied earlier


class Landform:
    """The base of all landforms: one marker, and the way it changes the ground near it."""

    extent: ClassVar[float] = 2.0  # radii from the centreline, beyond which it changes nothing
    ends_at_shore: ClassVar[bool] = False  # whether it builds nothing in the sea, or in a map's own lakes

    def __init__(self, marker: Marker, context: LayoutContext) -> None:
        self.marker, self.noise = marker, context.noise
        self.centreline = Centreline(marker, self.extent)
        self.sample_levels(context)

    def sample_levels(self, context: LayoutContext) -> None:
        """Sample the ground once, for any heights that the marker leaves unsaid, such as a lake's level."""

    def shape(self, patch: Patch, detail: Floats32, near: NearPoints) -> None:
        """Change the patch at the `near` points, in place.

        `detail` (n,) is the part of the patch's height that is fine detail, in metres. A landform that
        smooths the ground reduces it to match.
        """
        raise NotImplementedError

    def noisy_distance(self, near: NearPoints, amount: float) -> Floats32:
        """Return the distance in radii, varied by the fraction `amount` to give bays and headlands."""
        variation = self.noise.fractal(near.x, near.y, 0.9 * self.marker.radius, 3)
        return np.asarray(near.distance * (1 + amount * variation))

    def cliff_noise(self, near: NearPoints, size: float) -> Floats32:
        """Return radii to add to a cliff's distance: ridged noise, which makes alcoves and sharp buttresses.

        `size` is the scale of those features, in metres.
        """
        total = 0.3 * self.noise(near.x, near.y, 2.1 * size)
        for wavelength, depth in ((0.83, 0.3), (0.29, 0.1), (0.11, 0.028)):
            total += depth * (0.27 - np.abs(self.noise(near.x, near.y, wavelength * size)))
        return np.asarray(total * (size / self.marker.radius))


class Plateau(Landform):
    """A table of banded rock with terraced cliffs."""

    def shape(self, patch: Patch, detail: Floats32, near: NearPoints) -> None:
        at, height = near.index, self.marker.height or 0.0
        wall = min(max(1.5 * abs(height) / self.marker.radius, 0.02), 0.6)  # the cliff's width, in radii
        distance = self.noisy_distance(near, 0.16) + self.cliff_noise(near, wall * self.marker.radius)
        rise = np.interp((1 + wall / 2 - distance) / wall, *_CLIFF_PROFILE).astype(np.float32)
        patch.height[at] += height * rise
        arid = smoothstep((1 + 0.9 * wall - distance) / (0.5 * wall)) * smoothstep((2 - near.distance) * 5)
        patch.strata[at] = np.maximum(patch.strata[at], arid)
        patch.forest[at] -= arid * (0.35 + 1.2 * smoothstep((1 - rise) * 30))


class Plain(Landform):
    """Level ground, at the marker's height or else at the lowland's."""

    def sample_levels(self, context: LayoutContext) -> None:
        level = self.marker.height
        self._level = float(context.lowland(*self.centreline.points.T).mean()) if level is None else level

    def shape(self, patch: Patch, detail: Floats32, near: NearPoints) -> None:
        at, weight = near.index, smoothstep(2 - near.distance)
        patch.height[at] += (self._level - patch.height[at]) * weight
        detail[at] *= 1 - weight
        patch.ridge[at] *= 1 - weight
        patch.rugged[at] *= 1 - weight
        patch.forest[at] -= 1.5 * smoothstep((2 - near.distance) * 1.2)


class Yard(Plain):
    """Level, bare ground for a building to stand on."""

    def sample_levels(self, context: LayoutContext) -> None:
        around = np.linspace(-0.7, 0.7, 5) * self.marker.radius
        x, y = np.reshape(np.meshgrid(around, around), (2, -1)) + self.centreline.points[0, :, None]
        self._level = float(context.ground(x, y).mean())

    def shape(self, patch: Patch, detail: Floats32, near: NearPoints) -> None:
        super().shape(patch, detail, near)
        patch.water[near.index] += (DRY - patch.water[near.index]) * smoothstep(2 - near.distance)
        # Noise moves the edge only outward, so that no tree or crop comes nearer to the building.
        distance = np.minimum(self.noisy_distance(near, 0.9) - 0.15, near.distance)
        cleared = smoothstep((1.3 - distance) * 4) * smoothstep((2 - near.distance) * 4)
        patch.cleared[near.index] = np.maximum(patch.cleared[near.index], cleared)


class Crater(Landform):
    """A bowl with a raised rim and an apron of ejecta."""

    def shape(self, patch: Patch, detail: Floats32, near: NearPoints) -> None:
        at, distance = near.index, self.noisy_distance(near, 0.05)
        bowl = np.minimum(distance, 1) ** 3 * 1.28 - 1
        apron = smoothstep((2 - near.distance) * 4) * np.clip((1.9 - distance) / 0.9, 0, 1) ** 3
        rays = 1 + 0.25 * self.noise.fractal(near.x, near.y, 0.2 * self.marker.radius, 2) * np.minimum(
            distance, 1
        )
        patch.height[at] += self.marker.depth * bowl * apron * rays
        patch.strata[at] = np.maximum(patch.strata[at], smoothstep((1.25 - distance) * 3))
        patch.forest[at] -= 1.5 * apron


class Canyon(Landform):
    """A terraced cut along a line, with a river on its floor. It never raises the ground."""

    extent = 2.2
    ends_at_shore = True

    def shape(self, patch: Patch, detail: Floats32, near: NearPoints) -> None:
        at, marker = near.index, self.marker
        height = patch.height[at]
        if marker.level:
            floor: Floats32 = np.interp(near.along, (0, 1), marker.level).astype(np.float32)
        else:
            floor = height - detail[at] - marker.depth
        distance = near.distance + self.cliff_noise(near, marker.radius) * smoothstep(
            near.distance * 1.6 - 0.15
        )
        rise = np.interp((distance - 0.17) / 1.08, *_CLIFF_PROFILE).astype(np.float32)
        bank = (
            near.distance + 0.035 * self.noise(near.x, near.y, 0.45 * marker.radius) - 0.1
        ) * marker.radius
        bed = floor + np.clip(0.22 * bank, -4, 2.5)
        cut = (1 - rise) * smoothstep((self.extent - near.distance) * 3)
        height -= np.maximum(height - bed, 0) * cut
        patch.height[at] = height
        detail[at] *= 1 - cut
        patch.ridge[at] *= 1 - cut
        deep = smoothstep((height + (1 - rise) * marker.depth - floor) / 40)
        patch.strata[at] = np.maximum(patch.strata[at], smoothstep((1.6 - distance) * 3) * deep)
        patch.forest[at] -= 1.2 * smoothstep((1.5 - distance) * 3) * smoothstep(bank / 14 - 1.3)
        _flood(patch, near, floor, bed, smoothstep((0.3 - near.distance) * 10))


class Lake(Landform):
    """A basin of level water, with its shore cut or built up to hold it."""

    def sample_levels(self, context: LayoutContext) -> None:
        level = self.marker.level
        around = 0.7 * self.marker.radius * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
        places = (self.centreline.points[:, None] + around).reshape(-1, 2)
        self._level = level[0] if level else float(context.ground(*places.T).min())

    def shape(self, patch: Patch, detail: Floats32, near: NearPoints) -> None:
        at, out = near.index, self.noisy_distance(near, 0.34) - 1
        metres = out * self.marker.radius + 7 * self.noise.fractal(near.x, near.y, 70.0, 2) * smoothstep(
            near.distance
        )
        basin = self._level + np.where(
            metres < 0,
            self.marker.depth * np.tanh(metres * 0.09 / max(self.marker.depth, 0.1)),
            3 * np.tanh(metres / 35),
        )
        # High ground is cut back further than low ground is built up.
        spread = 0.22 + 0.55 * smoothstep((patch.height[at] - self._level) / (0.25 * self.marker.radius))
        weight = smoothstep(1 - np.maximum(metres / self.marker.radius - 0.02, 0) / spread) * smoothstep(
            (2 - near.distance) * 3
        )
        patch.height[at] += (basin - patch.height[at]) * weight
        detail[at] *= 1 - weight
        _flood(patch, near, self._level, basin, smoothstep(weight * 8 - 6.5))


class River(Landform):
    """A parabolic channel between banks. Unless its levels are given, it follows the ground downhill."""

    extent = 4.0
    ends_at_shore = True

    def sample_levels(self, context: LayoutContext) -> None:
        if self.marker.level:
            self._levels = np.interp(self.centreline.along, (0, 1), self.marker.level)
            return
        ground = context.ground(*self.centreline.points.T) - 1.5
        downstream = slice(None, None, 1 if ground[0] >= ground[-1] else -1)
        self._levels = np.minimum.accumulate(ground[downstream])[downstream]

    def shape(self, patch: Patch, detail: Floats32, near: NearPoints) -> None:
        at, level = near.index, np.interp(near.along, self.centreline.along, self._levels).astype(np.float32)
        distance = near.distance * (1 + 0.25 * self.noise(near.x, near.y, 5 * self.marker.radius))
        bed = level + np.where(distance < 1, self.marker.depth * (distance**2 - 1), 1.6 * (distance - 1))
        # In a lake or another river it only digs, and builds no banks.
        channel = np.where(patch.water[at] > -1, np.minimum(bed, patch.height[at]), bed)
        weight = smoothstep((self.extent - near.distance) / 2.4)
        patch.height[at] += (channel - patch.height[at]) * weight
        detail[at] *= 1 - weight
        _flood(patch, near, level, bed, smoothstep((2.4 - distance) * 1.5))


class Road(Landform):
    """A track that is level from side to side, and follows the smoothed ground along its length."""

    extent = 4.0

    def sample_levels(self, context: LayoutContext) -> None:
        self._levels = np.convolve(
            np.pad(context.ground(*self.centreline.points.T), 1, "edge"), [0.25, 0.5, 0.25], "valid"
        )

    def shape(self, patch: Patch, detail: Floats32, near: NearPoints) -> None:
        at, level = near.index, np.interp(near.along, self.centreline.along, self._levels)
        on_land = smoothstep(-patch.water[at])  # a road fords lakes and rivers
        patch.height[at] += (
            (level - patch.height[at]) * smoothstep((self.extent - near.distance) / 2.8) * on_land
        )
        patch.road[at] = np.maximum(patch.road[at], (1 - near.distance / 2) * on_land)
        patch.cleared[at] = np.maximum(patch.cleared[at], smoothstep((3 - near.distance) * 1.2))


class Forest(Landform):
    """Woodland. It changes no height."""

    def shape(self, patch: Patch, detail: Floats32, near: NearPoints) -> None:
        inside = (1 - self.noisy_distance(near, 0.45)) * self.marker.radius / 250
        wooded = patch.forest[near.index]
        patch.forest[near.index] += np.maximum(np.minimum(inside, 1) - wooded, 0) * smoothstep(
            (2 - near.distance) * 3
        )


class Meadow(Landform):
    """Open grass. It is also the ground under `fields`, which farmland.py lays out."""

    def shape(self, patch: Patch, detail: Floats32, near: NearPoints) -> None:
        outside = (self.noisy_distance(near, 0.3) - 1.15) * self.marker.radius / 250
        wooded = patch.forest[near.index]
        patch.forest[near.index] -= np.maximum(wooded - outside, 0) * smoothstep((2 - near.distance) * 3)


def _flood(patch: Patch, near: NearPoints, level: Floats32 | float, bed: Floats32, weight: Floats32) -> None:
    """Fill a bed with water up to `level`, blended in by `weight`.

    `bed` is the landform's own profile, in metres. The water stops where that rises above the level, even if
    the ground beyond is lower.
    """
    height = patch.height[near.index]
    depth = np.maximum(level - np.where(bed < level, height, np.maximum(height, bed)), DRY)
    patch.water[near.index] = np.maximum(patch.water[near.index], DRY + (depth - DRY) * weight)


# The kinds of marker, in the order in which they are applied. Mountains, ridges and hills come before all.
LANDFORMS: dict[str, type[Landform]] = {
    "plateau": Plateau,
    "plain": Plain,
    "crater": Crater,
    "fields": Meadow,
    "forest": Forest,
    "meadow": Meadow,
    "canyon": Canyon,
    "lake": Lake,
    "river": River,
    "yard": Yard,
    "road": Road,
}
