"""Arrays of vectors, shape (n, 3). Z is up."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[np.float64]
UP = np.array([0.0, 0.0, 1.0])
LEVEL = np.array([1.0, 1.0, 0.0])


def length(vectors: Array) -> Array:
    return np.asarray(np.linalg.norm(vectors, axis=-1, keepdims=True))


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(length(vectors), 1e-9)


def directions(rng: Generator, count: int) -> Array:
    return unit(rng.standard_normal((count, 3)))


def spiral(count: int, lowest: float) -> Array:
    """Evenly spread directions, from straight up down to a z of `lowest`."""
    z = 1 - (1 - lowest) * (np.arange(count) + 0.5) / count
    turn = np.arange(count) * np.pi * (3 - 5**0.5)
    ring = np.sqrt(1 - z * z)
    return np.stack([ring * np.cos(turn), ring * np.sin(turn), z], -1)


def tints(rng: Generator, count: int, spread: float) -> Array:
    """Colour multipliers that vary in brightness, and between blue-green and yellow-green."""
    brightness, yellowness = rng.standard_normal((2, count, 1))
    return np.asarray(np.exp(spread * (brightness + yellowness * np.array([0.7, 0.2, -0.3]))))
