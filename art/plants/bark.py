"""The textures of trunks and boulders. They repeat, and their brightness also serves as their height."""

import numpy as np
from numpy.random import Generator
from PIL import Image

from art.patterns import Field, mix, noise, shade, smoothstep
from art.plants.canvas import SIDE


def furrowed(rng: Generator) -> Image.Image:
    ridges = np.minimum(*(np.abs(noise(rng, low, 50, 0.5, 4.5)).T for low in (9, 14)))
    cracks = smoothstep(0.0, 0.1, np.abs(noise(rng, 12, 60, 0.5, 2.0)) + 0.05 * noise(rng, 8, 30) + 0.04)
    height = smoothstep(0.0, 0.45, ridges) * (0.7 + 0.3 * cracks)
    colour = mix((58, 50, 42), (122, 112, 97), height + 0.12 * noise(rng, 30, 400, 0.9, 2.0).T)
    lichen = smoothstep(0.7, 1.5, noise(rng, 3, 200, 0.75)) * height
    return _picture(shade(mix(colour, (134, 142, 110), 0.7 * lichen), 0.06 * noise(rng, 2, 12)))


def smooth(rng: Generator) -> Image.Image:
    colour = mix((122, 116, 104), (110, 112, 90), 0.5 + 0.4 * noise(rng, 2, 30, 0.7, 3.0).T)
    colour = mix(colour, (150, 152, 136), 0.7 * smoothstep(1.0, 1.25, noise(rng, 5, 160, 0.6)))
    wrinkles = 0.055 * noise(rng, 14, 300, 0.9, 7.0) + 0.04 * noise(rng, 3, 400, 0.9)
    return _picture(shade(colour, wrinkles - 0.3 * smoothstep(2.0, 2.8, noise(rng, 12, 90, 0.7, 4.0))))


def papery(rng: Generator) -> Image.Image:
    colour = shade(
        mix((206, 202, 190), (180, 174, 160), 0.3 + 0.3 * noise(rng, 3, 60, 0.7, 4.0)),
        0.03 * noise(rng, 20, 400, 0.9, 5.0),
    )
    colour = mix(colour, (96, 84, 74), smoothstep(1.5, 2.0, noise(rng, 70, 200, 0.8, 9.0)))
    return _picture(mix(colour, (44, 40, 36), smoothstep(1.15, 1.4, noise(rng, 4, 200, 0.62, 2.5))))


def stone(rng: Generator) -> Image.Image:
    """Near grey, since a boulder takes the colour of the rock that it lies on."""
    colour = mix((186, 186, 186), (196, 186, 172), 0.4 + 0.4 * noise(rng, 2, 20))
    colour = mix(colour, (212, 216, 190), 0.8 * smoothstep(1.0, 1.2, noise(rng, 7, 200, 0.7)))
    cracks = (1 - smoothstep(0, 0.05, np.abs(noise(rng, 2, 60, 0.45)))) * smoothstep(0, 1, noise(rng, 2, 8))
    return _picture(shade(colour, 0.11 * noise(rng, 3, 450, 0.86) - 0.45 * cracks))


def _picture(colour: Field) -> Image.Image:
    return Image.fromarray(colour.clip(0, 255).astype(np.uint8)).resize((SIDE, SIDE), Image.Resampling.BOX)


BARKS = {"furrowed.jpg": furrowed, "smooth.jpg": smooth, "papery.jpg": papery, "stone.jpg": stone}
