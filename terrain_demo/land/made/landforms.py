"""The markers that reshape ground which is already raised. Each works on the points within its reach."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from terrain_demo.geometry import Floats, Floats32
from terrain_demo.land.cover import DRY, Patch
from terrain_demo.land.made.outline import Near, Outline
from terrain_demo.land.made.plan import Marker
from terrain_demo.land.noise import Noise, ease

Heights = Callable[[Floats, Floats], Floats]

# A wall of hard and soft beds: talus, cliff, bench, cliff... as (part of the way out, part of the way up).
_WALL = np.array(
    [(0, 0), (0.05, 0.012), (0.2, 0.11), (0.28, 0.33), (0.46, 0.44), (0.53, 0.65), (0.7, 0.73), (0.76, 0.89),
     (0.88, 0.92), (0.92, 0.985), (1, 1)]
).T  # fmt: skip


@dataclass(frozen=True)
class Site:
    """What a landform may look at when it is laid out."""

    noise: Noise
    lowland: Heights  # before any marker
    ground: Heights  # after the markers that come before it


class Landform:
    reach: ClassVar[float] = 2.0  # radii
    ends_at_shore: ClassVar[bool] = False  # whether it builds nothing in the sea, or in a map's own lakes

    def __init__(self, marker: Marker, site: Site) -> None:
        self.marker, self.noise = marker, site.noise
        self.outline = Outline(marker, self.reach)
        self.settle(site)

    def settle(self, site: Site) -> None:
        """Take any levels that it needs from the ground."""

    def shape(self, patch: Patch, rough: Floats32, near: Near) -> None:
        """`rough` is the part of the patch's height that is small detail. Both are changed in place."""
        raise NotImplementedError

    def frayed(self, near: Near, amount: float) -> Floats32:
        """The distance, with bays and headlands."""
        wobble = self.noise.fractal(near.x, near.y, 0.9 * self.marker.radius, 3)
        return np.asarray(near.distance * (1 + amount * wobble))

    def buttressed(self, near: Near, size: float) -> Floats32:
        """Radii to add to a wall's distance: alcoves, with sharp buttresses between."""
        total = 0.3 * self.noise(near.x, near.y, 2.1 * size)
        for wavelength, depth in ((0.83, 0.3), (0.29, 0.1), (0.11, 0.028)):
            total += depth * (0.27 - np.abs(self.noise(near.x, near.y, wavelength * size)))
        return np.asarray(total * (size / self.marker.radius))


class Plateau(Landform):
    def shape(self, patch: Patch, rough: Floats32, near: Near) -> None:
        at, height = near.index, self.marker.height or 0.0
        wall = min(max(1.5 * abs(height) / self.marker.radius, 0.02), 0.6)  # its width, in radii
        distance = self.frayed(near, 0.16) + self.buttressed(near, wall * self.marker.radius)
        rise = np.interp((1 + wall / 2 - distance) / wall, *_WALL).astype(np.float32)
        patch.height[at] += height * rise
        arid = ease((1 + 0.9 * wall - distance) / (0.5 * wall)) * ease((2 - near.distance) * 5)
        patch.strata[at] = np.maximum(patch.strata[at], arid)
        patch.forest[at] -= arid * (0.35 + 1.2 * ease((1 - rise) * 30))


class Plain(Landform):
    def settle(self, site: Site) -> None:
        level = self.marker.height
        self._level = float(site.lowland(*self.outline.points.T).mean()) if level is None else level

    def shape(self, patch: Patch, rough: Floats32, near: Near) -> None:
        at, weight = near.index, ease(2 - near.distance)
        patch.height[at] += (self._level - patch.height[at]) * weight
        rough[at] *= 1 - weight
        patch.ridge[at] *= 1 - weight
        patch.rugged[at] *= 1 - weight
        patch.forest[at] -= 1.5 * ease((2 - near.distance) * 1.2)


class Yard(Plain):
    """Level, bare ground for a building to stand on."""

    def settle(self, site: Site) -> None:
        around = np.linspace(-0.7, 0.7, 5) * self.marker.radius
        x, y = np.reshape(np.meshgrid(around, around), (2, -1)) + self.outline.points[0, :, None]
        self._level = float(site.ground(x, y).mean())

    def shape(self, patch: Patch, rough: Floats32, near: Near) -> None:
        super().shape(patch, rough, near)
        patch.water[near.index] += (DRY - patch.water[near.index]) * ease(2 - near.distance)
        # Its edge wanders, but only outward: no tree or crop may come nearer to the building.
        distance = np.minimum(self.frayed(near, 0.9) - 0.15, near.distance)
        cleared = ease((1.3 - distance) * 4) * ease((2 - near.distance) * 4)
        patch.cleared[near.index] = np.maximum(patch.cleared[near.index], cleared)


class Crater(Landform):
    def shape(self, patch: Patch, rough: Floats32, near: Near) -> None:
        at, distance = near.index, self.frayed(near, 0.05)
        bowl = np.minimum(distance, 1) ** 3 * 1.28 - 1
        apron = ease((2 - near.distance) * 4) * np.clip((1.9 - distance) / 0.9, 0, 1) ** 3
        rays = 1 + 0.25 * self.noise.fractal(near.x, near.y, 0.2 * self.marker.radius, 2) * np.minimum(
            distance, 1
        )
        patch.height[at] += self.marker.depth * bowl * apron * rays
        patch.strata[at] = np.maximum(patch.strata[at], ease((1.25 - distance) * 3))
        patch.forest[at] -= 1.5 * apron


class Canyon(Landform):
    reach = 2.2
    ends_at_shore = True

    def shape(self, patch: Patch, rough: Floats32, near: Near) -> None:
        at, marker = near.index, self.marker
        height = patch.height[at]
        if marker.level:
            floor: Floats32 = np.interp(near.along, (0, 1), marker.level).astype(np.float32)
        else:
            floor = height - rough[at] - marker.depth
        distance = near.distance + self.buttressed(near, marker.radius) * ease(near.distance * 1.6 - 0.15)
        rise = np.interp((distance - 0.17) / 1.08, *_WALL).astype(np.float32)
        bank = (
            near.distance + 0.035 * self.noise(near.x, near.y, 0.45 * marker.radius) - 0.1
        ) * marker.radius
        bed = floor + np.clip(0.22 * bank, -4, 2.5)
        cut = (1 - rise) * ease((self.reach - near.distance) * 3)
        height -= np.maximum(height - bed, 0) * cut
        patch.height[at] = height
        rough[at] *= 1 - cut
        patch.ridge[at] *= 1 - cut
        deep = ease((height + (1 - rise) * marker.depth - floor) / 40)
        patch.strata[at] = np.maximum(patch.strata[at], ease((1.6 - distance) * 3) * deep)
        patch.forest[at] -= 1.2 * ease((1.5 - distance) * 3) * ease(bank / 14 - 1.3)
        _flood(patch, near, floor, bed, ease((0.3 - near.distance) * 10))


class Lake(Landform):
    def settle(self, site: Site) -> None:
        level = self.marker.level
        around = 0.7 * self.marker.radius * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])
        places = (self.outline.points[:, None] + around).reshape(-1, 2)
        self._level = level[0] if level else float(site.ground(*places.T).min())

    def shape(self, patch: Patch, rough: Floats32, near: Near) -> None:
        at, out = near.index, self.frayed(near, 0.34) - 1
        metres = out * self.marker.radius + 7 * self.noise.fractal(near.x, near.y, 70.0, 2) * ease(
            near.distance
        )
        basin = self._level + np.where(
            metres < 0,
            self.marker.depth * np.tanh(metres * 0.09 / max(self.marker.depth, 0.1)),
            3 * np.tanh(metres / 35),
        )
        # High ground is cut back further than low ground is built up.
        spread = 0.22 + 0.55 * ease((patch.height[at] - self._level) / (0.25 * self.marker.radius))
        weight = ease(1 - np.maximum(metres / self.marker.radius - 0.02, 0) / spread) * ease(
            (2 - near.distance) * 3
        )
        patch.height[at] += (basin - patch.height[at]) * weight
        rough[at] *= 1 - weight
        _flood(patch, near, self._level, basin, ease(weight * 8 - 6.5))


class River(Landform):
    reach = 4.0
    ends_at_shore = True

    def settle(self, site: Site) -> None:
        if self.marker.level:
            self._levels = np.interp(self.outline.along, (0, 1), self.marker.level)
            return
        ground = site.ground(*self.outline.points.T) - 1.5
        downstream = slice(None, None, 1 if ground[0] >= ground[-1] else -1)
        self._levels = np.minimum.accumulate(ground[downstream])[downstream]

    def shape(self, patch: Patch, rough: Floats32, near: Near) -> None:
        at, level = near.index, np.interp(near.along, self.outline.along, self._levels).astype(np.float32)
        distance = near.distance * (1 + 0.25 * self.noise(near.x, near.y, 5 * self.marker.radius))
        bed = level + np.where(distance < 1, self.marker.depth * (distance**2 - 1), 1.6 * (distance - 1))
        # Where it runs into other water, it builds no banks.
        channel = np.where(patch.water[at] > -1, np.minimum(bed, patch.height[at]), bed)
        weight = ease((self.reach - near.distance) / 2.4)
        patch.height[at] += (channel - patch.height[at]) * weight
        rough[at] *= 1 - weight
        _flood(patch, near, level, bed, ease((2.4 - distance) * 1.5))


class Road(Landform):
    reach = 4.0
    ends_at_shore = True

    def settle(self, site: Site) -> None:
        self._levels = np.convolve(
            np.pad(site.ground(*self.outline.points.T), 1, "edge"), [0.25, 0.5, 0.25], "valid"
        )

    def shape(self, patch: Patch, rough: Floats32, near: Near) -> None:
        at, level = near.index, np.interp(near.along, self.outline.along, self._levels)
        on_land = ease(-patch.water[at])  # it fords what it meets
        patch.height[at] += (level - patch.height[at]) * ease((self.reach - near.distance) / 2.8) * on_land
        patch.road[at] = np.maximum(patch.road[at], (1 - near.distance / 2) * on_land)
        patch.cleared[at] = np.maximum(patch.cleared[at], ease((3 - near.distance) * 1.2))


class Forest(Landform):
    def shape(self, patch: Patch, rough: Floats32, near: Near) -> None:
        inside = (1 - self.frayed(near, 0.45)) * self.marker.radius / 250
        wooded = patch.forest[near.index]
        patch.forest[near.index] += np.maximum(np.minimum(inside, 1) - wooded, 0) * ease(
            (2 - near.distance) * 3
        )


class Meadow(Landform):
    """Open grass. It is also the ground of `fields`, which patchwork.py lays out."""

    def shape(self, patch: Patch, rough: Floats32, near: Near) -> None:
        outside = (self.frayed(near, 0.3) - 1.15) * self.marker.radius / 250
        wooded = patch.forest[near.index]
        patch.forest[near.index] -= np.maximum(wooded - outside, 0) * ease((2 - near.distance) * 3)


def _flood(patch: Patch, near: Near, level: Floats32 | float, bed: Floats32, weight: Floats32) -> None:
    """Fill a bed with water, which stops at its banks even where the ground beyond is lower."""
    height = patch.height[near.index]
    depth = np.maximum(level - np.where(bed < level, height, np.maximum(height, bed)), DRY)
    patch.water[near.index] = np.maximum(patch.water[near.index], DRY + (depth - DRY) * weight)


# In the order that they are applied, whatever their order in the file.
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
