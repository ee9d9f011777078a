"""Grey close-up patterns that the shader multiplies into the ground colour."""

import numpy as np
from numpy.random import Generator

from art.fractures import fractured
from art.patterns import Field, X, blur, high_pass, mix, noise, smoothstep, standardise
from art.scatter import leaves, pick_colours, places, tufts
from art.surface import Surface

GREY = (128.0, 128.0, 128.0)
DEVIATION = 37 / 255  # shrinking to file size takes it down to about 35


def blades(rng: Generator) -> Field:
    surface = _dark_ground()
    for count, per_tuft, length, rise in ((4500, 9, 26, 4), (600, 26, 48, 8)):
        centres = places(rng, count)
        colours = pick_colours(rng, count, [GREY], 0.05)
        tufts(surface, rng, centres, colours, blades=per_tuft, length=length, rise=rise, width=2)
    surface.darken_cavities(6, 5, 0.7)
    return _modulation(surface.colour[..., 0])


def rock_grain(rng: Generator) -> Field:
    face = fractured(rng, [(7, 9), (22, 18), (50, 56)])
    chips = np.tanh(high_pass(face.height, 6) / 8)
    cracks = 1 - smoothstep(0.01, 0.09, face.joint)
    return _modulation(0.65 * noise(rng, 20, 500, 1.15) + 0.5 * face.tone + 0.45 * chips - 1.7 * cracks)


def dead_leaves(rng: Generator) -> Field:
    surface = _dark_ground()
    for count in (3000, 1500):
        leaves(surface, rng, places(rng, count), (10, 19), pick_colours(rng, count, [GREY], 0.2))
    surface.darken_cavities(4, 3, 0.55)
    return _modulation(surface.colour[..., 0])


def _dark_ground() -> Surface:
    return Surface(mix((0, 0, 0), GREY, np.full_like(X, 0.75)), np.zeros_like(X), np.zeros_like(X))


def _modulation(pattern: Field) -> Field:
    """The pattern centred on mid grey, with its extremes eased in so that they do not clip."""
    eased = np.tanh(standardise(high_pass(blur(pattern, 0.6), 30)) / 3)
    return 128 / 255 + DEVIATION * standardise(eased)
