"""Trunks, limbs and twigs."""

import numpy as np
from numpy.random import Generator

from art.plants.patches import UP, Array, Patches, join, length, unit

BARK_PATCH = 0.002
NODE_SPACING = 0.02


class Skeleton:
    """A trunk from which a branch is grown to each place that bears leaves."""

    def __init__(self, rng: Generator, height: float, crookedness: float) -> None:
        self.rng = rng
        self.crookedness = crookedness
        self.nodes = [np.zeros(3)]
        self.parents = [0]
        self._grow(0, height * UP, sag=0)

    def reach(self, tip: Array, steepness: float, lowest_fork: float) -> None:
        """Branch to the tip, from the wood that lets the branch rise at about this slope."""
        nodes = np.array(self.nodes)
        gap = tip - nodes
        run = np.hypot(gap[:, 0], gap[:, 1])
        cost = length(gap)[:, 0] + np.maximum(steepness * run - gap[:, 2], 0) + (nodes[:, 2] < lowest_fork)
        self._grow(int(cost.argmin()), tip, sag=0.1)

    def bark(self, trunk_radius: float, colour: Array) -> Patches:
        nodes = np.array(self.nodes)
        load = np.ones(len(nodes))
        for node in range(len(nodes) - 1, 0, -1):
            load[self.parents[node]] += load[node]
        # A branch's section grows about in step with all that it carries.
        radii = trunk_radius * (load / load[0]) ** 0.58 * root_flare(nodes[:, 2])
        return tubes(self.rng, nodes[self.parents][1:], nodes[1:], radii[1:], colour)

    def _grow(self, parent: int, tip: Array, sag: float) -> None:
        start = self.nodes[parent]
        span = float(np.linalg.norm(tip - start))
        t = np.linspace(0, 1, int(span / NODE_SPACING) + 2)[1:, None]
        waves = np.arange(1, 5)
        bends = np.sin(np.pi * t * waves) / waves @ self.rng.standard_normal((4, 3))
        path = start + t * (tip - start) + span * (self.crookedness * bends - sag * np.sin(np.pi * t) * UP)
        for node in path:
            self.parents.append(parent)
            parent = len(self.nodes)
            self.nodes.append(node)


def root_flare(height: Array) -> Array:
    return 1 + 0.6 * np.exp(-height / 0.03)


def tubes(rng: Generator, starts: Array, ends: Array, radii: Array, colour: Array) -> Patches:
    parts = []
    for start, end, radius in zip(starts, ends, radii, strict=True):
        axis = unit(end - start)
        side = unit(np.cross(axis, (0.6, 0.8, 0.01)))
        rings = int(np.linalg.norm(end - start) / BARK_PATCH) + 2
        staves = int(2 * np.pi * radius / BARK_PATCH) + 3
        t, turn = (grid.reshape(-1, 1) for grid in np.mgrid[0 : 1 : rings * 1j, 0 : 2 * np.pi : staves * 1j])
        normal = np.cos(turn) * side + np.sin(turn) * np.cross(axis, side)
        furrows = np.tile(rng.normal(0, 0.3, (staves, 1)), (rings, 1))
        parts.append(
            Patches(
                centre=start + t * (end - start) + radius * normal,
                along=np.tile(axis * BARK_PATCH, (len(t), 1)),
                across=np.cross(axis, normal) * min(0.7 * BARK_PATCH, radius),
                normal=normal,
                colour=colour * np.exp(furrows * (1 - colour.mean()) ** 2),
            )
        )
    return join(parts)
