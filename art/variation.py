"""Plain fractal noise, which the ground's shader reads at several scales to vary its cover."""

import numpy as np
from numpy.random import Generator

from art.patterns import Field, noise


def patches(rng: Generator) -> Field:
    return np.clip(0.5 + 0.15 * noise(rng, 6, 200, 0.72), 0, 1)


def drift(rng: Generator) -> Field:
    """Smooth enough to bend texture coordinates with."""
    return np.clip(0.5 + 0.15 * noise(rng, 10, 24, 0.5), 0, 1)
