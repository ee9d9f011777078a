"""The models of what grows or lies on the ground, by their names in terrain/undergrowth.py."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from art.plants import herbs
from art.plants.parts import Part, Window, cards, tube
from art.plants.rosette import Rosette
from art.plants.vectors import LEVEL, UP, Array, directions, length, tints, unit


def tuft(
    layer: str, window: Window, count: int, spread: float, lean: float, takes_ground: bool, rng: Generator
) -> list[Part]:
    """Return cards that stand within `spread` of the middle, and lean outward so as to be seen from above."""
    turns = 2.4 * np.arange(count) + rng.normal(0, 0.2, count)
    out = np.column_stack([np.cos(turns), np.sin(turns), np.zeros(count)])
    heights = rng.uniform(0.8, 1.05, (count, 1))
    half_width = heights * (window[2] - window[0]) / (window[3] - window[1]) / 2
    roots = out * spread * np.sqrt(np.linspace(0.05, 1, count))[:, None] - 0.06 * UP
    along = unit(UP + out * lean * rng.uniform(0.3, 1.3, (count, 1))) * heights
    across = unit(np.cross(UP, out) + 0.4 * directions(rng, count) * LEVEL) * half_width
    part = cards(layer, roots, along, across, tints(rng, count, 0.06) * (2.5 if takes_ground else 1), window)
    part.normal += 0.14 * out[:, None, None]
    part.open, part.takes_ground = 0.42 + 0.58 * part.flutter, takes_ground
    return [part]


def fern(rng: Generator) -> list[Part]:
    parts = Rosette("fern.png", 11, 1.5, 0.4, 0.45, 0.5, 0.15, joints=4).at(rng, np.zeros(3))
    for part in parts:
        part.open, part.flutter = 0.5 + 0.5 * part.flutter, 0.3 * part.flutter
    return parts


def log(radius: float, stubs: int, stub_length: float, rng: Generator) -> list[Part]:
    """Return fallen wood that lies along x, with broken ends and the stubs of its branches."""
    t = np.concatenate([(0.015,), np.linspace(0, 1, 7), (0.985,)])[:, None]
    path = (t - 0.5) * (1, 0, 0) + 0.6 * radius * UP + 0.012 * np.sin(6 * t) * (0, 1, 0)
    path[[0, -1], 0] = -0.501, 0.501
    radii = radius * (1.1 - 0.4 * t[:, 0]) * np.array([0, *[1] * 7, 0])
    parts = [tube("furrowed.jpg", path, radii, 8, (1.1, 0.95, 0.8), 3 * radius)]
    for root in path[rng.integers(2, 8, stubs)]:
        aim = unit(directions(rng, 1)[0] * (0.3, 1, 0.3) + (0.6, 0, 0.45)) * stub_length * rng.uniform(0.5, 1)
        stub = root + np.array([[0], [0.95], [1]]) * aim
        parts.append(
            tube("furrowed.jpg", stub, radius * np.array([0.5, 0.25, 0]), 4, (1.1, 0.95, 0.8), 3 * radius)
        )
    for part in parts:
        moss = np.maximum(part.normal[..., 2:], 0) * rng.uniform(0.2, 1.3, part.open.shape)
        part.colour *= np.array([0.6, 1.15, 0.25]) ** moss
        part.open = 0.7 + 0.3 * part.normal[..., 2:]
    return parts


def boulder(side: int, cuts: int, rng: Generator) -> list[Part]:
    """Return a ball that random planes have cut, as six grids of `side` vertices a side."""
    u, v = np.meshgrid(*[np.tan(np.linspace(-np.pi / 4, np.pi / 4, side))] * 2)
    face = np.stack([u, v, np.ones_like(u)], -1)
    faces = np.stack([np.roll(face * (sign, 1, sign), axis, -1) for axis in range(3) for sign in (1, -1)])
    planes, squash = directions(rng, cuts) / rng.uniform(0.6, 0.95, (cuts, 1)), np.array([0.58, 0.46, 0.44])
    # A high power is a smooth maximum, which rounds the edges a little.
    weights = np.maximum(np.concatenate([faces @ planes.T, length(faces)], -1), 0) ** 24
    position: Array = faces / weights.sum(-1, keepdims=True) ** (1 / 24) * squash + 0.16 * UP
    normal = unit((weights[..., :-1] @ planes + weights[..., -1:] * unit(faces)) / squash)
    part = Part.of("stone.jpg", position, np.stack([u, v], -1) * 0.4 + rng.random((6, 1, 1, 2)), normal, 2.4)
    part.open, part.takes_ground = np.clip(0.5 + 2.2 * position[..., 2:], 0.4, 1), 1.0
    return [part]


MODELS: dict[str, Callable[[Generator], list[Part]]] = {
    "boulder": partial(boulder, 7, 22),
    "stone": partial(boulder, 3, 14),
    "log": partial(log, 0.038, 4, 0.14),
    "branch": partial(log, 0.016, 4, 0.35),
    "fern": fern,
    "reeds": partial(tuft, "stalks.png", herbs.REEDS, 5, 0.22, 0.14, False),
    "corn": partial(tuft, "stalks.png", herbs.CORN, 7, 0.42, 0.12, True),
    "long_grass": partial(tuft, "grass.png", herbs.LONG_GRASS, 5, 0.4, 0.4, True),
    "grass": partial(tuft, "grass.png", herbs.SHORT_GRASS, 6, 1.1, 0.45, True),
    "daisies": partial(tuft, "flowers.png", herbs.DAISIES, 3, 0.4, 0.3, False),
    "buttercups": partial(tuft, "flowers.png", herbs.BUTTERCUPS, 3, 0.4, 0.3, False),
    "clover": partial(tuft, "flowers.png", herbs.CLOVER, 3, 0.4, 0.3, False),
}
