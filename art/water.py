"""Ripples, as a normal map."""

import numpy as np
from numpy.random import Generator

from art.patterns import Field, noise, standardise


def ripples(rng: Generator) -> list[Field]:
    height = noise(rng, 5, 70, 0.42, stretch=1.7)
    east, north = (
        0.17 * standardise(np.roll(height, 1, axis) - np.roll(height, -1, axis)) for axis in (1, 0)
    )
    up = np.sqrt(np.maximum(0.25 - east**2 - north**2, 0))
    return [0.5 + east, 0.5 - north, 0.5 + up]
