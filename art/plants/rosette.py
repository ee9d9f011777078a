"""Plants whose leaves all spring from one point: palms, yuccas and ferns."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from art.plants.parts import Part, Window, strips, tube
from art.plants.vectors import UP, Array, directions, spiral, tints, unit
from art.plants.wood import Bark, trunk


@dataclass(frozen=True)
class Rosette:
    """A head of fronds. Lengths are in plant heights."""

    leaves: str
    fronds: int
    length: float
    width: float  # for its length
    lowest: float  # the sine of the lowest frond's rise
    sag: float  # how far a frond's tip falls, for its length
    fold: float  # how far its edges hang below its rib, for its width
    joints: int = 5
    window: Window = (0.0, 0.0, 1.0, 1.0)

    def at(self, rng: Generator, centre: Array) -> list[Part]:
        """Return the left halves of the fronds, and the right."""
        aim = unit(spiral(self.fronds, self.lowest) + 0.14 * directions(rng, self.fronds))
        t = np.linspace(0, 1, self.joints)[:, None]
        lengths = self.length * rng.uniform(0.8, 1.1, (self.fronds, 1, 1))
        ribs = centre + lengths * (t * aim[:, None] - self.sag * t**2.3 * UP)
        side, tint, halves = unit(np.cross(aim, UP)), tints(rng, self.fronds, 0.12), []
        tint *= np.array([1.6, 1.0, 0.8]) ** np.maximum(-aim[:, 2:], 0)  # the old ones turn brown
        left, bottom, right, top = self.window
        for sign, edge in ((-1, left), (1, right)):
            across = (sign * side - self.fold * UP) * self.width * self.length / 4
            part = strips(
                self.leaves, ribs + across[:, None], across, tint, ((left + right) / 2, bottom, edge, top)
            )
            part.normal = unit(part.position - centre) + 0.7 * UP + 0.3 * sign * side[:, None, None]
            halves.append(part)
        return halves


@dataclass(frozen=True)
class Palm:
    """A trunk with a rosette on top, and perhaps more on arms."""

    radius: float
    head: Rosette
    head_height: float
    arms: int
    bark: Bark

    def grow(self, rng: Generator, trunk_radius: float) -> list[Part]:
        t = np.linspace(0, 1, 20)[:, None]
        stem = t * self.head_height * UP + 0.03 * np.sin(5 * t) * t * (1 - t) * 4 * (1, 0.5, 0)
        parts = [trunk(stem, trunk_radius * (1 - 0.35 * t[:, 0]), self.bark), *self.head.at(rng, stem[-1])]
        for arm, turn in enumerate(2.4 * np.arange(self.arms)):
            out = np.array([np.cos(turn), np.sin(turn), 0]) * (self.radius - 0.7 * self.head.length)
            path = stem[6 + arm] + t[::3] ** 0.7 * out + t[::3] ** 1.8 * UP * rng.uniform(0.2, 0.35)
            radii = np.full(len(path), 0.65 * trunk_radius)
            parts.append(tube(self.bark.layer, path, radii, 6, self.bark.colour, self.bark.copy))
            parts += replace(self.head, length=0.85 * self.head.length).at(rng, path[-1])
        return parts
