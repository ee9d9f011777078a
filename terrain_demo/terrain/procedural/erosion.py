"""Erosion noise: branching gullies and ridges, evaluated at each point alone, with no simulation.

Stripes of phasor noise are aligned with the gradient, so that their troughs run downhill. Each octave adds
its own slope to that gradient, so the next octave's gullies branch off it. The idea is that of Clay John's
"Eroded Terrain Noise" (Shadertoy). On a crest or in a trough the gradient has no direction, so there the
finer octaves are masked out and only sharpen what is already there.
"""

import math

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.terrain.procedural.noise import Noise, smoothstep

_WAVE_STEEPNESS = 0.085  # a wave's amplitude divided by its length
_LACUNARITY, _GAIN = 2.13, 0.44  # each octave is this much shorter, and has this part of the amplitude


def erode(
    noise: Noise,
    x: Floats,
    y: Floats,
    slope: tuple[Floats32, Floats32],
    crest: Floats32,
    first_wavelength: float,
    octaves: int,
) -> tuple[Floats32, Floats32]:
    """Return the height to add in metres, and a ridge value from -1 in a gully to 1 on a ridge.

    `slope` is the gradient (east, north) of the uneroded ground. `crest` is the value that level ground
    takes: 1 for a summit and -1 for a valley floor. All arrays have shape (n,).
    """
    east, north = slope
    steepness = np.sqrt(east * east + north * north)
    # Where the mask is 0, an octave repeats the last one's value and adds no gullies of its own.
    mask = smoothstep(steepness * 2.6)
    # The gradient is nearly normalised, so that gentle flanks get gullies as straight as steep ones.
    east, north = (each * (0.5 / np.sqrt(steepness * steepness + 0.1)) for each in slope)
    relief, ridge = np.zeros((2, len(x)), np.float32)
    wavelength, amplitude = first_wavelength, first_wavelength * _WAVE_STEEPNESS
    for octave in range(octaves):
        # Waves lengthen as the ground levels out, or they would spin round every summit and col.
        length = np.sqrt(east * east + north * north + 0.04)
        side_east, side_north = -north / length, east / length
        cosine, sine = noise.phasor(x, y, wavelength, side_east, side_north)
        crest = crest + (0.62 * cosine - crest) * mask
        relief += crest * amplitude
        ridge += crest * (0.12 + 0.05 * octave)
        wave_slope = np.clip(sine * -2.5, -1, 1) * (0.62 * 2 * math.pi * amplitude / wavelength)
        east, north = east + side_east * wave_slope, north + side_north * wave_slope
        mask *= (1.8 - 0.8 * mask) * smoothstep(np.abs(sine) * 1.9)
        wavelength, amplitude = wavelength / _LACUNARITY, amplitude * _GAIN
    return relief, ridge
