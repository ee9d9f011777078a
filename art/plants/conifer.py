"""Conifers: a straight stem, whorls of drooping branches, and sprays of needles along those."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from art.plants.parts import Part, cards, tube
from art.plants.vectors import LEVEL, UP, Array, directions, tints, unit
from art.plants.wood import Bark, trunk


@dataclass(frozen=True)
class Conifer:
    """The form of a conifer. Lengths are in plant heights."""

    radius: float
    base: float  # the height of the lowest whorl
    outline: tuple[float, ...]  # relative radii at even steps from the base to the top
    whorls: int
    branches_per_whorl: int
    unevenness: float
    droop: float  # the slope of the lowest branches
    hang: float  # how far side shoots hang below their branch, for their length
    bare: float  # the share of a branch, next to the stem, that has shed its needles
    leaves: str
    spray_length: float
    bark: Bark

    def grow(self, rng: Generator, trunk_radius: float) -> list[Part]:
        stem = np.linspace(0, 0.99, 20)[:, None] * UP
        parts = [trunk(stem, trunk_radius * (1.02 - stem[:, 2]), self.bark)]
        top = np.array([[1.0, 0, 0], [0, 1.0, 0]]) * 0.014
        parts.append(cards(self.leaves, 0.94 * UP + 0 * top, 0.06 * UP + 0 * top, top, (1, 1, 1)))
        # Whorls crowd towards the top, where the branches are too short to close wide gaps.
        for level in 0.945 * (1 - np.linspace(1, 0, self.whorls) ** 1.25):
            turns = np.arange(self.branches_per_whorl) / self.branches_per_whorl + rng.random()
            for turn in 2 * np.pi * (turns + rng.normal(0, 0.04, len(turns))):
                heading = np.array([np.cos(turn), np.sin(turn), 0])
                path, reach = self._branch(rng, level, heading)
                parts.append(self._sprays(rng, path, heading, reach))
                if level < 0.5:  # higher ones are hidden by their needles
                    radii = np.linspace(0.016, 0.004, 3) * reach
                    parts.append(
                        tube(self.bark.layer, path[:-1:3], radii, 3, self.bark.colour, self.bark.copy)
                    )
        return parts

    def _branch(self, rng: Generator, level: float, heading: Array) -> tuple[Array, float]:
        width = np.interp(level, np.linspace(0, 1, len(self.outline)), self.outline)
        reach = float(self.radius * width * rng.uniform(1 - self.unevenness, 1.05))
        height = self.base + level * (1 - self.base) + rng.normal(0, 0.08 * reach)
        slope = 0.5 - (0.5 + self.droop) * (1 - level) ** 0.5 + rng.normal(0, 0.09)
        t = np.linspace(0, 1, 8)[:, None]
        return height * UP + reach * (t * heading + (slope * t + 0.25 * t**3) * UP), reach

    def _sprays(self, rng: Generator, path: Array, heading: Array, reach: float) -> Part:
        """The last spray carries the branch on, and the others fan out and hang from it."""
        size = min(self.spray_length, 0.9 * reach + 0.012)
        count = 1 + round(3.2 * reach / self.spray_length)
        last = max(1 - 0.85 * size / reach, 0.0)
        station = np.linspace(last, min(self.bare, last), count)
        roots = np.stack([np.interp(station, np.linspace(0, 1, len(path)), axis) for axis in path.T], -1)
        side = np.cross(UP, heading)
        fan = np.resize((-1.0, 1.0), (count, 1)) * rng.uniform(0.3, 1.1, (count, 1))
        fall = self.hang * rng.uniform(0.1, 1.3, (count, 1))
        fan[0], fall[0] = 0, 0
        along = unit(unit(path[-1] - path[3]) + fan * side - fall * UP)
        across = unit(np.cross(along, UP + 0.9 * fan * side + 0.75 * directions(rng, count)))
        sizes = size * rng.uniform(0.85, 1.15, (count, 1))
        tint = tints(rng, 1, 0.1) * tints(rng, count, 0.1)
        part = cards(self.leaves, roots, along * sizes, across * sizes * 0.45, tint)
        cone = unit(unit(part.position * LEVEL) + 0.45 * UP)
        clump = unit(part.position - path[len(path) // 2] + 0.3 * reach * UP)
        part.normal = 0.9 * cone + 0.6 * clump + 0.25 * directions(rng, count)[:, None, None]
        return part
