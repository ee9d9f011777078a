"""Trunks and limbs."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from art.plants.parts import Part, tube
from art.plants.vectors import UP, Array, length

NODE_SPACING = 0.02
ROOT_DEPTH = 0.04  # so that no slope shows the end of a trunk


class Bark(NamedTuple):
    """A texture, a factor on it in linear light, and the plant heights that one copy is wide."""

    layer: str
    colour: tuple[float, float, float]
    copy: float = 0.045
    twigs: float = 0.6  # a factor on the thinnest wood, which is dark even on a birch


class Skeleton:
    """A trunk from which a branch is grown to each place that bears leaves."""

    def __init__(self, rng: Generator, height: float, crookedness: float) -> None:
        self.rng, self.crookedness = rng, crookedness
        self.nodes, self.parents = [np.zeros(3)], [0]
        self.branches: list[list[int]] = []  # of nodes, each from its fork
        self._grow(0, height * UP, sag=0)
        for node in self.nodes:  # the foot is straight, since that is where a walker meets it
            node[:2] *= min(node[2] / 0.4, 1)

    def reach(self, tip: Array, steepness: float, lowest_fork: float) -> None:
        """Branch to the tip, from the wood that lets the branch rise at about this slope."""
        nodes = np.array(self.nodes)
        gap = tip - nodes
        run = np.hypot(gap[:, 0], gap[:, 1])
        cost = length(gap)[:, 0] + np.maximum(steepness * run - gap[:, 2], 0) + (nodes[:, 2] < lowest_fork)
        self._grow(int(cost.argmin()), tip, sag=0.1)

    def wood(self, trunk_radius: float, bark: Bark) -> list[Part]:
        nodes, load = np.array(self.nodes), np.ones(len(self.nodes))
        for node in range(len(nodes) - 1, 0, -1):
            load[self.parents[node]] += load[node]
        # A branch's section grows about in step with all that it carries.
        radii = trunk_radius * (load / load[0]) ** 0.52
        stem, *limbs = self.branches
        parts = [trunk(nodes[stem], radii[stem], bark)]
        for limb in limbs:
            kept = [*limb[:-1:2], limb[-1]]
            widths = np.minimum(radii[kept], radii[limb[1]])
            sides = 3 if widths[0] < 0.25 * trunk_radius else 6
            parts.append(tube(bark.layer, nodes[kept], widths, sides, bark.colour, bark.copy))
            parts[-1].colour *= bark.twigs + (1 - bark.twigs) * widths[:, None, None] / trunk_radius
        return parts

    def _grow(self, parent: int, tip: Array, sag: float) -> None:
        start = self.nodes[parent]
        span = float(np.linalg.norm(tip - start))
        t = np.linspace(0, 1, int(span / NODE_SPACING) + 2)[1:, None]
        waves = np.arange(1, 5)
        bends = np.sin(np.pi * t * waves) / waves @ self.rng.standard_normal((4, 3))
        path = start + t * (tip - start) + span * (self.crookedness * bends - sag * np.sin(np.pi * t) * UP)
        self.branches.append([parent, *range(len(self.nodes), len(self.nodes) + len(path))])
        for node in path:
            self.parents.append(parent)
            parent = len(self.nodes)
            self.nodes.append(node)


def trunk(path: Array, radii: Array, bark: Bark) -> Part:
    """Return a trunk along a rising path (n, 3). It flares into roots, and is mossy at the foot."""
    top = path[-1, 2]
    heights = np.concatenate([(-ROOT_DEPTH, 0, 0.012, 0.03, 0.06), np.linspace(0.1, 1, 12) * top])
    heights = np.unique(heights[heights <= top])
    x, y, radii = (np.interp(heights, path[:, 2], each) for each in (path[:, 0], path[:, 1], radii))
    part = tube(bark.layer, np.column_stack([x, y, heights]), radii, 12, bark.colour, bark.copy)
    foot = np.exp(-np.maximum(heights, -0.005) / 0.022)[:, None, None]
    turn = np.linspace(0, 2 * np.pi, 13)[:, None]
    roots = 0.45 + 0.25 * np.cos(5 * turn) + 0.12 * np.sin(3 * turn)
    part.position += part.normal * radii[:, None, None] * foot * roots
    part.normal += 0.4 * foot * UP
    part.colour *= np.array([0.62, 0.9, 0.4]) ** (foot**0.5 * (0.7 + 0.5 * np.sin(turn + 1)))
    return part
