"""Broadleaved plants: a crown of boughs, each of several sprays, each of many leaves."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from art.plants.patches import LEVEL, UP, Array, Patches, Plant, directions, length, tints, unit
from art.plants.wood import Skeleton


@dataclass(frozen=True)
class Broadleaf:
    radius: float
    base: float  # the height at which the crown starts
    outline: tuple[float, ...]  # relative radii at even steps from the base to the top
    boughs: int
    bough_radius: float
    sprays_per_bough: int
    spray_radius: float
    spray_depth: float  # height over width: flat shelves below 1, hanging tresses above
    leaves_per_spray: int
    leaf_length: float
    trunk_radius: float
    crookedness: float
    steepness: float
    bark: tuple[float, float, float]
    bark_scars: float = 0.0

    def grow(self, rng: Generator) -> Plant:
        boughs = self._place_boughs(rng)
        bough = np.repeat(np.arange(len(boughs)), self.sprays_per_bough)
        size = self.bough_radius * rng.uniform(0.65, 1.3, (len(boughs), 1))
        # Sprays seek the light, so they crowd on the upper and outer side of their bough.
        heading = unit(directions(rng, len(bough)) + 0.45 * self._outward(boughs)[bough] + 0.3 * UP)
        offsets = heading * size[bough] * rng.uniform(0.55, 1.15, (len(bough), 1))
        sprays = boughs[bough] + offsets * (1, 1, self.spray_depth**0.5)
        tint = tints(rng, len(boughs), 0.08)[bough] * tints(rng, len(bough), 0.08)
        return Plant(self._leaves(rng, sprays, boughs[bough], tint), self._wood(rng, boughs, sprays[::3]))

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

    def _leaves(self, rng: Generator, sprays: Array, boughs: Array, tint: Array) -> Patches:
        spray = np.repeat(np.arange(len(sprays)), self.leaves_per_spray)
        count = len(spray)
        size = self.spray_radius * rng.uniform(0.6, 1.35, (len(sprays), 1))
        scatter = directions(rng, count) * rng.random((count, 1)) ** 0.45
        shoot = unit(unit(sprays - boughs) + 0.6 * directions(rng, len(sprays)))[spray]
        # Drawn out along its twig, a spray gives a ragged outline instead of a ball.
        offset = 0.8 * scatter + 0.7 * shoot * (scatter * shoot).sum(-1, keepdims=True)
        centre = sprays[spray] + offset * size[spray] * (1, 1, self.spray_depth)
        crown = self._outward(centre)
        facing = unit(directions(rng, count) + 0.5 * UP + 0.6 * crown)
        along = unit(np.cross(facing, directions(rng, count)))
        half = self.leaf_length / 2 * rng.uniform(0.7, 1.2, (count, 1))
        normal = 0.65 * crown + 0.7 * unit(centre - boughs[spray]) + 0.3 * scatter + 0.55 * facing
        colour = tint[spray] * tints(rng, count, 0.2)
        return Patches(centre, along * half, np.cross(facing, along) * half * 0.65, unit(normal), colour)

    def _wood(self, rng: Generator, boughs: Array, twigs: Array) -> Patches:
        skeleton = Skeleton(rng, self.base + 0.6 * (1 - self.base), 0.3 * self.crookedness)
        skeleton.crookedness = self.crookedness
        for tip in boughs[np.argsort(-length(boughs * LEVEL)[:, 0])]:
            skeleton.reach(tip, self.steepness, 0.8 * self.base)
        for tip in twigs:
            skeleton.reach(tip, 0, self.base)
        wood = skeleton.bark(self.trunk_radius, np.array(self.bark))
        # Young wood is dark, even on a birch.
        wood.colour *= np.interp(wood.centre[:, 2:], (self.base, 0.9), (1, 0.4))
        cell = np.floor(wood.centre * (70, 70, 170)).astype(int) % 64
        chance = self.bark_scars * (1 + 3 * np.exp(-wood.centre[:, 2] / 0.05))
        scarred = rng.random((64, 64, 64))[*cell.T] < chance
        wood.colour[scarred] *= 0.15
        return wood
