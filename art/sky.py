"""Cloud density for the sky."""

from numpy.random import Generator

from art.patterns import Field, billows, equalise, noise, warp


def clouds(rng: Generator) -> Field:
    """Fair-weather cloud. The histogram is flat, so a threshold of t leaves 1 - t of the sky covered."""
    masses = noise(rng, 4.5, 5.5) + 0.42 * billows(rng, 7, 5, 0.58)
    frayed = warp(masses, 3.5 * noise(rng, 10, 120, 0.6), 3.5 * noise(rng, 10, 120, 0.6))
    return equalise(frayed + 0.07 * noise(rng, 40, 300, 0.7))
