"""The clouds: the map of where they are, and the noise that gives them their billows."""

import itertools

import numpy as np
from numpy.random import Generator

from art.patterns import SIZE, Field, X, Y, billows, equalise, noise, standardise

_CUBE = 64  # texels a side
_CLEARING = 2600 / 32768 * SIZE  # its radius


def clouds(rng: Generator) -> Field:
    """Heaps of cloud in loose fields. The histogram is flat, so a threshold of t leaves 1 - t covered."""
    heaps = noise(rng, 9, 15) + 0.3 * billows(rng, 20, 3, 0.5) + 0.5 * noise(rng, 2, 4)
    # The corner starts over the middle of a land. It is kept clear, so that a small map opens in sunshine.
    east, north = (X + 60 + SIZE / 2) % SIZE - SIZE / 2, (Y + SIZE / 2) % SIZE - SIZE / 2
    return equalise(heaps - 2.5 * np.exp(-(((east / 1.6) ** 2 + north**2) / _CLEARING**2)))


def billow_cube(rng: Generator) -> Field:
    """A tileable cube of rounded lumps, from 0 to 1: three octaves of Worley's cellular noise (1996)."""
    lumps = sum(
        weight * standardise(-_squared_distances(rng, cells))
        for cells, weight in ((4, 1), (8, 0.6), (16, 0.33))
    )
    return np.clip(0.56 + 0.21 * standardise(np.asarray(lumps)), 0, 1)


def _squared_distances(rng: Generator, cells: int) -> Field:
    """From each texel to the nearest of some points, of which every cell has one."""
    points = rng.random((cells, cells, cells, 3))
    places = np.moveaxis(np.indices((_CUBE,) * 3) + 0.5, 0, -1) * cells / _CUBE
    nearest = np.full((_CUBE,) * 3, np.inf)
    for step in itertools.product((-1, 0, 1), repeat=3):
        cell = places.astype(int) + step
        nearest = np.minimum(
            nearest, ((cell + points[tuple(np.moveaxis(cell % cells, -1, 0))] - places) ** 2).sum(axis=-1)
        )
    return nearest
