"""Conifers: a straight stem, whorls of drooping branches, and needle sprays along their side shoots."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from art.plants.patches import LEVEL, UP, Array, Patches, Plant, directions, join, tints, unit
from art.plants.wood import root_flare, tubes

SPRAY_LENGTH = 0.011
SPRAY_WIDTH = 0.0032


@dataclass(frozen=True)
class Conifer:
    radius: float
    base: float  # the height of the lowest whorl
    outline: tuple[float, ...]  # relative radii at even steps from the base to the top
    whorls: int
    branches_per_whorl: int
    unevenness: float
    droop: float  # the slope of the lowest branches
    hang: float  # how far side shoots hang below their branch, for their length
    bare: float  # the share of a branch, next to the stem, that has shed its needles
    sprays_per_unit: int
    trunk_radius: float
    bark: tuple[float, float, float]

    def grow(self, rng: Generator) -> Plant:
        stem = np.linspace(0, 1, 80)[:, None] * UP
        radii = self.trunk_radius * (1.08 - stem[1:, 2]) * root_flare(stem[1:, 2])
        wood = [tubes(rng, stem[:-1], stem[1:], radii, np.array(self.bark))]
        leader = np.linspace(0.94, 1, 8)[:, None] * UP
        foliage = [self._needles(rng, leader, UP, 0.002)]
        # Whorls crowd towards the top, where the branches are too short to close wide gaps.
        for level in 0.945 * (1 - np.linspace(1, 0, self.whorls) ** 1.25):
            turns = np.arange(self.branches_per_whorl) / self.branches_per_whorl + rng.random()
            for turn in 2 * np.pi * (turns + rng.normal(0, 0.04, len(turns))):
                heading = np.array([np.cos(turn), np.sin(turn), 0])
                path, reach = self._branch(rng, level, heading)
                wood.append(
                    tubes(rng, path[:-1], path[1:], np.linspace(0.014, 0.004, 7) * reach, np.array(self.bark))
                )
                foliage.append(self._needles(rng, path, heading, reach))
        return Plant(join(foliage), join(wood))

    def _branch(self, rng: Generator, level: float, heading: Array) -> tuple[Array, float]:
        width = np.interp(level, np.linspace(0, 1, len(self.outline)), self.outline)
        reach = float(self.radius * width * rng.uniform(1 - self.unevenness, 1.05))
        height = self.base + level * (1 - self.base) + rng.normal(0, 0.08 * reach)
        slope = 0.5 - (0.5 + self.droop) * (1 - level) ** 0.5 + rng.normal(0, 0.09)
        t = np.linspace(0, 1, 8)[:, None]
        return height * UP + reach * (t * heading + (slope * t + 0.25 * t**3) * UP), reach

    def _needles(self, rng: Generator, path: Array, heading: Array, reach: float) -> Patches:
        shoots = int(10 + 170 * reach)
        station = self.bare + (1 - self.bare) * rng.random(shoots) ** 0.75
        roots = np.stack([np.interp(station, np.linspace(0, 1, len(path)), axis) for axis in path.T], -1)
        sideways = np.cross(UP, heading) * rng.uniform(-1.2, 1.2, (shoots, 1))
        fall = self.hang * rng.uniform(-0.25, 1.5, (shoots, 1)) * UP
        aim = unit(sideways + 0.6 * heading - fall)
        span = (0.003 + 0.62 * reach * (1.08 - station) ** 0.7 * station**0.4) * rng.uniform(0.6, 1.2, shoots)

        count = int(self.sprays_per_unit * reach * (reach + 0.03)) + 20
        shoot, t = rng.integers(shoots, size=count), rng.random((count, 1))
        offset = aim[shoot] * span[shoot, None] * t
        centre = roots[shoot] + offset + rng.normal(0, 0.0013, (count, 3))
        along = unit(aim[shoot] + 0.7 * directions(rng, count))
        across = unit(np.cross(along, directions(rng, count)))
        cone = unit(unit(centre * LEVEL) + 0.45 * UP)
        clump = unit(centre - path[len(path) // 2] + 0.15 * reach * UP)
        normal = unit(0.75 * cone + 0.75 * clump + 0.4 * directions(rng, count))
        # This year's growth, at the tips, is paler and yellower.
        fresh = 1 + np.array([0.8, 0.6, 0.2]) * np.maximum(t, station[shoot, None]) ** 4
        colour = fresh * tints(rng, 1, 0.1) * tints(rng, shoots, 0.13)[shoot] * tints(rng, count, 0.1)
        return Patches(centre, along * SPRAY_LENGTH / 2, across * SPRAY_WIDTH / 2, normal, colour)
