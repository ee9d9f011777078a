"""Gullies and ridges for any point by itself, with no simulation.

Waves are laid across the slope, so that their troughs run downhill. Each octave sees the slope that the
ones before it left, and so its gullies branch off theirs. On a crest or in a trough the way downhill is
undecided; there the finer octaves give way and only sharpen what is already there.
"""

import math

import numpy as np

from terrain_demo.geometry import Floats, Floats32
from terrain_demo.land.noise import Noise, ease

_STEEPNESS = 0.085  # a wave's height over its length
_SHORTER, _LOWER = 2.13, 0.44  # each octave's length and height, beside the last one's


def erode(
    noise: Noise,
    x: Floats,
    y: Floats,
    slope: tuple[Floats32, Floats32],
    crest: Floats32,
    longest: float,
    octaves: int,
) -> tuple[Floats32, Floats32]:
    """Metres to add, and how much each point is a ridge (1) or a gully (-1).

    `crest` says what level ground is: 1 for a summit and -1 for a valley floor.
    """
    east, north = slope
    steepness = np.sqrt(east * east + north * north)
    freedom = ease(steepness * 2.6)
    # Taken as equally steep everywhere, so that gentle flanks get gullies as straight as steep ones.
    east, north = (each * (0.5 / np.sqrt(steepness * steepness + 0.1)) for each in slope)
    relief, ridge = np.zeros((2, len(x)), np.float32)
    wavelength, height = longest, longest * _STEEPNESS
    for octave in range(octaves):
        # Waves lengthen as the ground levels out, or they would spin round every summit and col.
        size = np.sqrt(east * east + north * north + 0.04)
        side_east, side_north = -north / size, east / size
        wave, turning = noise.ripples(x, y, wavelength, side_east, side_north)
        crest = crest + (0.62 * wave - crest) * freedom
        relief += crest * height
        ridge += crest * (0.12 + 0.05 * octave)
        fall = np.clip(turning * -2.5, -1, 1) * (0.62 * 2 * math.pi * height / wavelength)
        east, north = east + side_east * fall, north + side_north * fall
        freedom *= (1.8 - 0.8 * freedom) * ease(np.abs(turning) * 1.9)
        wavelength, height = wavelength / _SHORTER, height * _LOWER
    return relief, ridge
