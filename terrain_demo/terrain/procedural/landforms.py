"""The markers that reshape ground once it is raised: plateaus, craters, canyons, lakes, rivers and so on.

Each is a height profile over the distance to its centreline, perturbed by noise and blended out within a
fixed extent. Compare Génevaux et al., "Terrain Modelling from Feature Primitives", 2015.

A landform's class samples its levels and its noise, and the kernel after it shapes one point at a time.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.base.kernels import Record, Records, inlined, kernel
from terrain_demo.terrain.cover import DRY, Patch
from terrain_demo.terrain.procedural.centreline import Centreline, NearPoints
from terrain_demo.terrain.procedural.noise import Noise, clamp, smoothstep
from terrain_demo.terrain.procedural.plan import Marker

HeightFunction = Callable[[Floats, Floats], Floats]

_CANYON_EXTENT, _BANKS_EXTENT = 2.2, 4.0  # radii; the second is for rivers and roads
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
    is_only_cover: ClassVar[bool] = False  # whether it leaves the heights and the water alone

    def __init__(self, marker: Marker, context: LayoutContext) -> None:
        self.marker, self.noise = marker, context.noise
        self.radius, self.depth = float(marker.radius), float(marker.depth)
        self.centreline = Centreline(marker, self.extent)
        self.sample_levels(context)

    def sample_levels(self, context: LayoutContext) -> None:
        """Sample the ground once, for any heights that the marker leaves unsaid, such as a lake's level."""

    def shape(self, patch: Patch, near: NearPoints) -> None:
        """Change the patch at the `near` points, in place. What smooths the ground reduces its `detail`."""
        raise NotImplementedError

    def noisy_distance(self, near: NearPoints, amount: float) -> Floats32:
        """Return the distance in radii, varied by the fraction `amount` to give bays and headlands."""
        variation = self.noise.fractal(near.x, near.y, 0.9 * self.radius, 3)
        return np.asarray(near.hits["distance"] * (1 + amount * variation))

    def cliff_noise(self, near: NearPoints, size: float) -> Floats32:
        """Return radii to add to a cliff's distance: ridged noise, which makes alcoves and sharp buttresses.

        `size` is the scale of those features, in metres.
        """
        total = 0.3 * self.noise(near.x, near.y, 2.1 * size)
        for wavelength, depth in ((0.83, 0.3), (0.29, 0.1), (0.11, 0.028)):
            total += depth * (0.27 - np.abs(self.noise(near.x, near.y, wavelength * size)))
        return np.asarray(total * (size / self.radius))


@inlined
def _flood(point: Record, level: float, bed: float, weight: float) -> None:
    """Fill a bed with water up to `level`, blended in by `weight`.

    `bed` is the landform's own profile, in metres. The water stops where that rises above the level, even if
    the ground beyond is lower.
    """
    depth = max(level - (point.height if bed < level else max(point.height, bed)), DRY)
    point.water = max(point.water, DRY + (depth - DRY) * weight)


class Plateau(Landform):
    """A table of banded rock with terraced cliffs."""

    def shape(self, patch: Patch, near: NearPoints) -> None:
        height = float(self.marker.height or 0)
        wall = min(max(1.5 * abs(height) / self.radius, 0.02), 0.6)  # the cliff's width, in radii
        distance = self.noisy_distance(near, 0.16) + self.cliff_noise(near, wall * self.radius)
        rise = np.interp((1 + wall / 2 - distance) / wall, *_CLIFF_PROFILE)
        _shape_plateau(patch.points, near.hits, distance, rise, height, wall)


@kernel
def _shape_plateau(
    points: Records, hits: Records, distance: Floats32, rise: Floats, height: float, wall: float
) -> None:
    for i in range(len(hits)):
        point = points[hits[i].index]
        arid = smoothstep((1 + 0.9 * wall - distance[i]) * (2 / wall)) * smoothstep(
            (2 - hits[i].distance) * 5
        )
        point.height += height * rise[i]
        point.strata = max(point.strata, arid)
        point.forest -= arid * (0.35 + 1.2 * smoothstep((1 - rise[i]) * 30))


class Plain(Landform):
    """Level ground, at the marker's height or else at the lowland's."""

    def sample_levels(self, context: LayoutContext) -> None:
        level = self.marker.height
        self._level = float(context.lowland(*self.centreline.points.T).mean() if level is None else level)

    def shape(self, patch: Patch, near: NearPoints) -> None:
        _shape_plain(patch.points, near.hits, self._level)


@kernel
def _shape_plain(points: Records, hits: Records, level: float) -> None:
    for i in range(len(hits)):
        point, weight = points[hits[i].index], smoothstep(2.0 - hits[i].distance)
        point.height += (level - point.height) * weight
        point.detail *= 1 - weight
        point.ridge *= 1 - weight
        point.rugged *= 1 - weight
        point.forest -= 1.5 * smoothstep((2 - hits[i].distance) * 1.2)


class Yard(Plain):
    """Level, bare ground for a building to stand on."""

    def sample_levels(self, context: LayoutContext) -> None:
        around = np.linspace(-0.7, 0.7, 5) * self.radius
        x, y = np.reshape(np.meshgrid(around, around), (2, -1)) + self.centreline.points[0, :, None]
        self._level = float(context.ground(x, y).mean())

    def shape(self, patch: Patch, near: NearPoints) -> None:
        super().shape(patch, near)
        _clear_yard(patch.points, near.hits, self.noisy_distance(near, 0.9))


@kernel
def _clear_yard(points: Records, hits: Records, noisy_distance: Floats32) -> None:
    for i in range(len(hits)):
        point, distance = points[hits[i].index], hits[i].distance
        point.water += (DRY - point.water) * smoothstep(2.0 - distance)
        # Noise moves the edge only outward, so that no tree or crop comes nearer to the building.
        edge = smoothstep((1.3 - min(noisy_distance[i] - 0.15, distance)) * 4)
        point.cleared = max(point.cleared, edge * smoothstep((2 - distance) * 4))


class Crater(Landform):
    """A bowl with a raised rim and an apron of ejecta."""

    def shape(self, patch: Patch, near: NearPoints) -> None:
        rays = self.noise.fractal(near.x, near.y, 0.2 * self.radius, 2)
        _shape_crater(patch.points, near.hits, self.noisy_distance(near, 0.05), rays, self.depth)


@kernel
def _shape_crater(points: Records, hits: Records, distance: Floats32, rays: Floats32, depth: float) -> None:
    for i in range(len(hits)):
        point = points[hits[i].index]
        inner, outer = min(distance[i], 1.0), clamp((1.9 - distance[i]) / 0.9, 0.0, 1.0)
        bowl = inner * inner * inner * 1.28 - 1
        apron = smoothstep((2 - hits[i].distance) * 4) * outer * outer * outer
        point.height += depth * bowl * apron * (1 + 0.25 * rays[i] * inner)
        point.strata = max(point.strata, smoothstep((1.25 - distance[i]) * 3))
        point.forest -= 1.5 * apron


class Canyon(Landform):
    """A terraced cut along a line, with a river on its floor. It never raises the ground."""

    extent = _CANYON_EXTENT
    ends_at_shore = True

    def shape(self, patch: Patch, near: NearPoints) -> None:
        at, from_line = near.hits["index"], near.hits["distance"]
        if self.marker.level:
            floor: Floats32 = np.interp(near.hits["along"], (0, 1), self.marker.level).astype(np.float32)
        else:
            floor = patch.height[at] - patch.detail[at] - self.depth
        distance = from_line + self.cliff_noise(near, self.radius) * smoothstep(from_line * 1.6 - 0.15)
        rise = np.interp((distance - 0.17) / 1.08, *_CLIFF_PROFILE)
        bank = (from_line + 0.035 * self.noise(near.x, near.y, 0.45 * self.radius) - 0.1) * self.radius
        _shape_canyon(patch.points, near.hits, distance, rise, floor, bank, self.depth)


@kernel
def _shape_canyon(
    points: Records,
    hits: Records,
    distance: Floats32,
    rise: Floats,
    floor: Floats32,
    bank: Floats32,
    depth: float,
) -> None:
    """`bank` is the metres from the river's edge, and `floor` the height of its water."""
    for i in range(len(hits)):
        point, level = points[hits[i].index], np.float64(floor[i])
        bed = level + clamp(0.22 * bank[i], -4.0, 2.5)
        cut = (1 - rise[i]) * smoothstep((_CANYON_EXTENT - hits[i].distance) * 3)
        point.height -= max(point.height - bed, 0.0) * cut
        point.detail *= 1 - cut
        point.ridge *= 1 - cut
        deep = smoothstep((point.height + (1 - rise[i]) * depth - level) / 40)
        point.strata = max(point.strata, smoothstep((1.6 - distance[i]) * 3) * deep)
        point.forest -= 1.2 * smoothstep((1.5 - distance[i]) * 3) * smoothstep(bank[i] / 14 - 1.3)
        _flood(point, level, bed, smoothstep((0.3 - hits[i].distance) * 10))


class Lake(Landform):
    """A basin of level water, with its shore cut or built up to hold it."""

    def sample_levels(self, context: LayoutContext) -> None:
        level = self.marker.level
        around = 0.7 * self.radius * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
        places = (self.centreline.points[:, None] + around).reshape(-1, 2)
        self._level = float(level[0] if level else context.ground(*places.T).min())

    def shape(self, patch: Patch, near: NearPoints) -> None:
        coves = 7 * self.noise.fractal(near.x, near.y, 70.0, 2) * smoothstep(near.hits["distance"])
        inland = (self.noisy_distance(near, 0.34) - 1) * self.radius + coves
        _shape_lake(patch.points, near.hits, inland, self._level, self.radius, self.depth)


@kernel
def _shape_lake(
    points: Records, hits: Records, inland: Floats32, level: float, radius: float, depth: float
) -> None:
    """`inland` is the metres from the shore, negative in the lake."""
    for i in range(len(hits)):
        point = points[hits[i].index]
        # High ground is cut back further than low ground is built up.
        spread = 0.22 + 0.55 * smoothstep((point.height - level) * (4 / radius))
        weight = smoothstep(1 - max(inland[i] / radius - 0.02, 0.0) / spread)
        weight *= smoothstep((2 - hits[i].distance) * 3)
        if weight > 0:
            relief, slope = (depth, 0.09 / max(depth, 0.1)) if inland[i] < 0 else (3.0, 1 / 35)
            basin = level + relief * math.tanh(inland[i] * slope)
            point.height += (basin - point.height) * weight
            point.detail *= 1 - weight
            _flood(point, level, basin, smoothstep(weight * 8 - 6.5))


class River(Landform):
    """A parabolic channel between banks. Unless its levels are given, it follows the ground downhill."""

    extent = _BANKS_EXTENT
    ends_at_shore = True

    def sample_levels(self, context: LayoutContext) -> None:
        if self.marker.level:
            self._levels = np.interp(self.centreline.along, (0, 1), self.marker.level)
            return
        ground = context.ground(*self.centreline.points.T) - 1.5
        downstream = slice(None, None, 1 if ground[0] >= ground[-1] else -1)
        self._levels = np.minimum.accumulate(ground[downstream])[downstream]

    def shape(self, patch: Patch, near: NearPoints) -> None:
        levels = np.interp(near.hits["along"], self.centreline.along, self._levels)
        _shape_river(patch.points, near.hits, levels, self.noise(near.x, near.y, 5 * self.radius), self.depth)


@kernel
def _shape_river(points: Records, hits: Records, levels: Floats, widths: Floats32, depth: float) -> None:
    """`widths` is noise that narrows and widens the channel."""
    for i in range(len(hits)):
        point, distance = points[hits[i].index], hits[i].distance * (1 + 0.25 * widths[i])
        bed = levels[i] + (depth * (distance * distance - 1) if distance < 1 else 1.6 * (distance - 1))
        # In a lake or another river it only digs, and builds no banks.
        channel = min(bed, point.height) if point.water > -1 else bed
        weight = smoothstep((_BANKS_EXTENT - hits[i].distance) / 2.4)
        point.height += (channel - point.height) * weight
        point.detail *= 1 - weight
        _flood(point, levels[i], bed, smoothstep((2.4 - distance) * 1.5))


class Road(Landform):
    """A track that is level from side to side, and follows the smoothed ground along its length."""

    extent = _BANKS_EXTENT

    def sample_levels(self, context: LayoutContext) -> None:
        ground = context.ground(*self.centreline.points.T)
        padded = np.concatenate([ground[:1], ground, ground[-1:]])
        self._levels = np.convolve(padded, [0.25, 0.5, 0.25], "valid")

    def shape(self, patch: Patch, near: NearPoints) -> None:
        _shape_road(
            patch.points, near.hits, np.interp(near.hits["along"], self.centreline.along, self._levels)
        )


@kernel
def _shape_road(points: Records, hits: Records, levels: Floats) -> None:
    for i in range(len(hits)):
        point, distance = points[hits[i].index], hits[i].distance
        on_land = smoothstep(-point.water)  # a road fords lakes and rivers
        point.height += (levels[i] - point.height) * smoothstep((_BANKS_EXTENT - distance) / 2.8) * on_land
        point.road = max(point.road, (1 - distance / 2) * on_land)
        point.cleared = max(point.cleared, smoothstep((3 - distance) * 1.2))


class Forest(Landform):
    """Woodland. It changes no height."""

    is_only_cover = True

    def shape(self, patch: Patch, near: NearPoints) -> None:
        inside = (1 - self.noisy_distance(near, 0.45)) * self.radius / 250
        _move_forest(patch.points, near.hits, np.minimum(inside, 1), 1.0)


class Meadow(Landform):
    """Open grass. It is also the ground under `fields`, which farmland.py lays out."""

    is_only_cover = True

    def shape(self, patch: Patch, near: NearPoints) -> None:
        outside = (self.noisy_distance(near, 0.3) - 1.15) * self.radius / 250
        _move_forest(patch.points, near.hits, outside, -1.0)


@kernel
def _move_forest(points: Records, hits: Records, target: Floats32, direction: float) -> None:
    """Move the signed forest value to `target`, only upward if `direction` is 1 or downward if it is -1."""
    for i in range(len(hits)):
        point = points[hits[i].index]
        change = direction * max(direction * (target[i] - point.forest), 0.0)
        point.forest += change * smoothstep((2 - hits[i].distance) * 3)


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
