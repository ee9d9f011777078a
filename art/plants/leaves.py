"""The pictures on trees' cards. Each springs from the middle of its bottom edge."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator
from PIL import Image

from art.plants.canvas import Canvas, Points, curve
from art.plants.vectors import Array, tints

GREEN, TWIG = np.array([96.0, 130.0, 58.0]), (84, 68, 50)


def green(rng: Generator, spread: float = 0.09) -> Array:
    return np.asarray(GREEN * tints(rng, 1, spread)[0])


def _twigs(rng: Generator, pairs: int, forks: int, reach: float) -> Iterator[tuple[Points, float]]:
    """Yield the paths and widths of a twig, its side shoots and theirs, within an egg-shaped outline."""
    stem = curve(0.5 + 0.02j, 0.86j, rng.normal(0, 0.1), 2 * pairs + 4)
    yield stem, 0.009
    for at in range(2, 2 * pairs + 2):
        t, side = at / len(stem), (-1) ** at
        span = reach * np.sin(np.pi * (0.2 + 0.72 * t)) * rng.uniform(0.7, 1.05)
        shoot = curve(stem[at], 1j * span * np.exp(1j * side * rng.uniform(0.8, 1.15)), -0.4 * side)
        yield shoot, 0.005
        for fork in range(round(forks * span / reach)):
            station = 2 + fork * 6 // forks
            aim = (shoot[station + 1] - shoot[station]) * np.exp(0.8j * (-1) ** fork)
            yield curve(shoot[station], aim * (5 - 0.4 * station) * rng.uniform(0.7, 1.1), 0.0), 0.003


def spray(size: float, width: float, lobes: int, spacing: float, rng: Generator) -> Image.Image:
    """Paint a twig with leaves `size` long, which stand `spacing` of that apart."""
    canvas, leaves = Canvas(), []
    for path, thickness in _twigs(rng, 4, 3, 0.43):
        canvas.stalk(path, (thickness, 0.002), TWIG)
        steps = np.linspace(0, 1, len(path))
        count = max(round(np.abs(np.diff(path)).sum() * 0.8 / (size * spacing)), 2)
        for number, t in enumerate(np.linspace(1, 0.25, count)):
            aim = (path[-1] - path[0]) * np.exp(
                1j * (0.9 * (-1) ** number * (number > 0) + rng.normal(0, 0.3))
            )
            leaves.append((np.interp(t, steps, path), aim / abs(aim) * size * rng.uniform(0.7, 1.15)))
    for order, index in enumerate(rng.permutation(len(leaves))):
        root, along = leaves[index]
        if max(abs((root + along).real - 0.5), abs((root + along).imag - 0.5)) < 0.485:
            depth = 0.8 + 0.3 * order / len(leaves)  # those behind are darker
            canvas.leaf(root, along, width * rng.uniform(0.65, 1.1), green(rng) * depth, lobes)
    return canvas.picture()


def needles(rng: Generator) -> Image.Image:
    canvas = Canvas()
    for path, thickness in reversed(list(_twigs(rng, 7, 6, 0.5))):
        tint, steps = green(rng, 0.07), np.linspace(0, 1, len(path))
        canvas.stalk(path, 0.012, 0.62 * tint)
        for t in np.sort(rng.random(int(330 * np.abs(np.diff(path)).sum()))):
            root, aim = np.interp(t, steps, path), (path[-1] - path[0]) * np.exp(1j * rng.uniform(-1.1, 1.1))
            # This year's growth, at the tips, is paler and yellower.
            colour = tint * rng.uniform(0.75, 1.1) * (1 + np.array([0.4, 0.28, 0.1]) * t**3)
            canvas.stalk(root + aim / abs(aim) * np.array([0, 0.021]), (0.0045, 0.002), colour)
        canvas.stalk(path[:7], (0.7 * thickness, 0), TWIG)
    return canvas.picture()


def pine(rng: Generator) -> Image.Image:
    canvas = Canvas()
    for path, thickness in _twigs(rng, 3, 1, 0.36):
        canvas.stalk(path, (1.8 * thickness, 0.005), TWIG)
        tint = green(rng, 0.07)
        for number in range(120):
            aim = (path[-1] - path[0]) * np.exp(1j * rng.normal(0, 0.8))
            needle = curve(path[-1 - rng.integers(4)], aim / abs(aim) * rng.uniform(0.07, 0.115), 0.0, 3)
            canvas.stalk(needle, (0.005, 0.002), tint * (0.7 + number / 280), tint * 1.15)
    return canvas.picture()


def frond(rng: Generator) -> Image.Image:
    canvas = Canvas()
    for t in np.linspace(0.1, 0.93, 44):
        for side in (-1, 1):
            span = 0.49 * np.sin(np.pi * (0.12 + 0.82 * t)) ** 0.7 * rng.uniform(0.88, 1.0)
            leaflet = curve(0.5 + 1j * t, span * (side + 0.2j), side * rng.normal(0.08, 0.05))
            canvas.stalk(
                leaflet, (0.011, 0.017, 0.013, 0.001), green(rng, 0.06) * 0.9, green(rng, 0.06) * 1.1
            )
    canvas.stalk(curve(0.5 + 0.01j, 0.96j, 0.0), (0.04, 0.008), (150, 158, 76))
    return canvas.picture()


LEAVES: dict[str, Callable[[Generator], Image.Image]] = {
    "oak.png": partial(spray, 0.072, 0.66, 4, 0.4),
    "beech.png": partial(spray, 0.066, 0.66, 0, 0.42),
    "birch.png": partial(spray, 0.042, 0.75, 0, 0.36),
    "needles.png": needles,
    "pine.png": pine,
    "frond.png": frond,
}
