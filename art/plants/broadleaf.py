"""Broadleaved plants: a crown of boughs, each of several sprays of leaves."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from art.plants.parts import Part, cards
from art.plants.vectors import LEVEL, UP, Array, directions, length, tints, unit
from art.plants.wood import Bark, Skeleton


@dataclass(frozen=True)
class Broadleaf:
    """The form of a tree or a bush. Lengths are in plant heights."""

    radius: float
    base: float  # the height at which the crown starts
    outline: tuple[float, ...]  # relative radii at even steps from the base to the top
    boughs: int
    bough_radius: float
    leaves: str
    sprays_per_bough: int
    spray_length: float
    droop: float  # of the sprays: level shelves at 0, and hanging tresses from 1
    crookedness: float
    steepness: float
    bark: Bark

    def grow(self, rng: Generator, trunk_radius: float) -> list[Part]:
        boughs = self._place_boughs(rng)
        skeleton = Skeleton(rng, self.base + 0.6 * (1 - self.base), 0.3 * self.crookedness)
        skeleton.crookedness = self.crookedness
        for tip in boughs[np.argsort(-length(boughs * LEVEL)[:, 0])]:
            skeleton.reach(tip, self.steepness, 0.8 * self.base)
        return [*skeleton.wood(trunk_radius, self.bark), self._sprays(rng, boughs)]

    def _place_boughs(self, rng: Generator) -> Array:
        """Spread over the outline without clustering, and with a few inside to close the crown."""
        count = 40 * self.boughs
        level, turn = rng.random(count), rng.uniform(0, 2 * np.pi, count)
        width = np.interp(level, np.linspace(0, 1, len(self.outline)), self.outline)
        reach = width * (self.radius - self.bough_radius) * rng.random(count) ** 0.3
        height = self.base + level * (1 - self.bough_radius - self.base)
        candidates = np.stack([reach * np.cos(turn), reach * np.sin(turn), height], -1)
        chosen = [candidates[height.argmax()]]
        room = np.full(count, np.inf)
        while len(chosen) < self.boughs:
            room = np.minimum(room, length(candidates - chosen[-1])[:, 0])
            chosen.append(candidates[room.argmax()])
        return rng.normal(np.array(chosen), 0.2 * self.bough_radius, (self.boughs, 3))

    def _outward(self, points: Array) -> Array:
        heart = self.base + 0.35 * (1 - self.base)
        return unit((points - heart * UP) / (self.radius, self.radius, 0.65 * (1 - self.base)))

    def _sprays(self, rng: Generator, boughs: Array) -> Part:
        bough = np.repeat(np.arange(len(boughs)), self.sprays_per_bough)
        count, centres, outward = len(bough), boughs[bough], self._outward(boughs)[bough]
        # Sprays seek the light, so they crowd on the upper and outer side of their bough, and face it.
        heading = unit(directions(rng, count) + 0.4 * outward)
        along = unit(heading * (1, 1, 0.7) + 0.4 * directions(rng, count) - self.droop * UP)
        across = unit(np.cross(along, directions(rng, count) + 0.55 * UP + 0.6 * outward))
        size = self.spray_length * rng.uniform(0.75, 1.25, (count, 1))
        middles = centres + heading * self.bough_radius * rng.uniform(0.3, 0.95, (count, 1)) * (1, 1, 0.75)
        tint = tints(rng, len(boughs), 0.08)[bough] * tints(rng, count, 0.1)
        part = cards(self.leaves, middles - along * size / 2, along * size, across * size / 2, tint)
        own = unit(part.position - centres[:, None, None])
        part.normal = (
            0.7 * self._outward(part.position) + 0.7 * own + 0.3 * directions(rng, count)[:, None, None]
        )
        return part
