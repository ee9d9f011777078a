"""Erosion noise: branching gullies and ridges, evaluated at each point alone, with no simulation.

Stripes of phasor noise are aligned with the gradient, so that their troughs run downhill. Each octave adds
its own slope to that gradient, so the next octave's gullies branch off it. The idea is that of Clay John's
"Eroded Terrain Noise" (Shadertoy). On a crest or in a trough the gradient has no direction, so there the
finer octaves are masked out and only sharpen what is already there.

The loop has no branch, table or library call, so that the compiler runs several points at once with SIMD.
Each octave magnifies the rounding errors of the last, so the order of its float32 arithmetic is a part of
every stored world: changing it moves the ground by centimetres.
"""

import math

import numpy as np
from numpy import float32 as f32

from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.base.kernels import inlined, kernel
from terrain_demo.terrain.procedural.noise import PERIOD, Real, clamp, lattice_cell, lattice_hash, smoothstep

# The gradient is sampled at the corners of a wide triangle, given as offsets (2, 3) in metres.
# With a narrower one, gullies swerve into cliffs at every crest.
GRADIENT_STENCIL = 190.0 * np.array([[1.0, -0.5, -0.5], [0.0, 0.866, -0.866]])
_FIT = (GRADIENT_STENCIL / (GRADIENT_STENCIL**2).sum(axis=1, keepdims=True)).astype(f32)  # least squares
EROSION_ROWS = 7
RELIEF, RIDGE, STEEPNESS, _EAST, _NORTH, _MASK, _CREST = range(EROSION_ROWS)
_FIRST_WAVELENGTH, _OCTAVES = 850.0, 5  # metres, and a count
_WAVE_STEEPNESS = 0.085  # a wave's amplitude divided by its length
_LACUNARITY, _GAIN = 2.13, 0.44  # each octave is this much shorter, and has this part of the amplitude
_WAVES_PER_CELL = 1.4
_PI_HIGH = 3.140625  # has so few bits that its multiples are exact


@inlined
def _wave(phase: Real, start: Real, weight: Real) -> tuple[Real, Real]:
    """Return `weight` times the cosine and sine of `phase` radians plus `start` turns.

    The angle is reduced as by Cody and Waite to within a quarter turn, where Taylor series are enough.
    """
    angle = phase + start * f32(2 * math.pi)
    half_turns = np.rint(angle * f32(1 / math.pi))
    angle = angle - half_turns * f32(_PI_HIGH) - half_turns * f32(math.pi - _PI_HIGH)
    weight = weight if np.rint(half_turns * f32(0.5)) * f32(2) == half_turns else -weight
    square = angle * angle
    sin = f32(1 / 362880) - square * (f32(1 / 39916800) - square * f32(1 / 6227020800))
    sin = f32(1 / 120) + square * (f32(-1 / 5040) + square * sin)
    cos = f32(1 / 40320) - square * (f32(1 / 3628800) - square * f32(1 / 479001600))
    cos = f32(-1 / 2) + square * (f32(1 / 24) + square * (f32(-1 / 720) + square * cos))
    return (f32(1) + square * cos) * weight, (angle + angle * square * (f32(-1 / 6) + square * sin)) * weight


@inlined
def _phasor(seed: int, x: float, y: float, wavelength: float, east: Real, north: Real) -> tuple[Real, Real]:
    """Return the cosine and sine of the phase of waves that advance along the vector (east, north).

    Each lattice point emits a wave with a random phase. The four nearest are blended as complex numbers, and
    the sum is brought towards unit length, so the stripes fork and join as streams do. This is a lattice form
    of phasor noise (Tricard et al., "Procedural Phasor Noise", 2019). A vector shorter than 1 lengthens the
    waves.
    """
    cell = _WAVES_PER_CELL * wavelength
    column, row, u, v = lattice_cell(x, y, cell)
    next_column, next_row = (column + 1) & PERIOD - 1, (row + 1) & PERIOD - 1
    radians = 2 * math.pi * _WAVES_PER_CELL
    cos, sin = f32(math.cos(cell) * radians), f32(math.sin(cell) * radians)
    along_u, along_v = east * cos + north * sin, north * cos - east * sin
    phase = u * along_u + v * along_v
    fade_u, fade_v = smoothstep(u), smoothstep(v)
    rest_u, rest_v = f32(1) - fade_u, f32(1) - fade_v
    cos_a, sin_a = _wave(phase, lattice_hash(column, row, seed), rest_u * rest_v)
    cos_b, sin_b = _wave(phase - along_u, lattice_hash(next_column, row, seed), fade_u * rest_v)
    cos_c, sin_c = _wave(phase - along_v, lattice_hash(column, next_row, seed), rest_u * fade_v)
    cos_d, sin_d = _wave(
        phase - along_u - along_v, lattice_hash(next_column, next_row, seed), fade_u * fade_v
    )
    real, imaginary = cos_a + cos_b + cos_c + cos_d, sin_a + sin_b + sin_c + sin_d
    size = math.sqrt(f32(0.92) * (real * real + imaginary * imaginary) + f32(0.08))
    return real / size, imaginary / size


@kernel
def erode(seed: int, x: Floats, y: Floats, base: Floats32, around: Floats32, erosion: Floats32) -> None:
    """Erode ground whose height is `base` (n,) at the points, and `around` (3, n) at GRADIENT_STENCIL.

    The results go in `erosion` (EROSION_ROWS, n), which starts as zeros. Row RELIEF is the metres to add,
    RIDGE runs from -1 in a gully to 1 on a ridge, and STEEPNESS is the uneroded slope.
    """
    relief, ridge, steepness = erosion[RELIEF], erosion[RIDGE], erosion[STEEPNESS]
    east, north, mask, crest = erosion[_EAST], erosion[_NORTH], erosion[_MASK], erosion[_CREST]
    for i in range(len(x)):
        a, b, c = around[0, i], around[1, i], around[2, i]
        slope_east = a * _FIT[0, 0] + b * _FIT[0, 1] + c * _FIT[0, 2]
        slope_north = a * _FIT[1, 0] + b * _FIT[1, 1] + c * _FIT[1, 2]
        steepness[i] = slope = math.sqrt(slope_east * slope_east + slope_north * slope_north)
        # Where the mask is 0, an octave repeats the last one's value and adds no gullies of its own.
        mask[i] = smoothstep(slope * f32(2.6))
        # The gradient is nearly normalised, so that gentle flanks get gullies as straight as steep ones.
        scale = f32(0.5) / math.sqrt(slope * slope + f32(0.1))
        east[i], north[i] = slope_east * scale, slope_north * scale
        # This is the value that level ground takes: 1 would be a summit, and -1 a valley floor.
        crest[i] = clamp(base[i] / f32(700) - f32(0.5), f32(-0.5), f32(0.12))

    wavelength, amplitude = _FIRST_WAVELENGTH, _FIRST_WAVELENGTH * _WAVE_STEEPNESS
    for octave in range(_OCTAVES):
        steepest = f32(0.62 * 2 * math.pi * amplitude / wavelength)
        for i in range(len(x)):
            # Waves lengthen as the ground levels out, or they would spin round every summit and col.
            length = math.sqrt(east[i] * east[i] + north[i] * north[i] + f32(0.04))
            side_east, side_north = -north[i] / length, east[i] / length
            cosine, sine = _phasor(seed, x[i], y[i], wavelength, side_east, side_north)
            wave_slope = clamp(sine * f32(-2.5), f32(-1), f32(1)) * steepest
            crest[i] += (f32(0.62) * cosine - crest[i]) * mask[i]
            east[i] += side_east * wave_slope
            north[i] += side_north * wave_slope
            mask[i] *= (f32(1.8) - f32(0.8) * mask[i]) * smoothstep(abs(sine) * f32(1.9))
        for i in range(len(x)):
            relief[i] += crest[i] * f32(amplitude)
            ridge[i] += crest[i] * f32(0.12 + 0.05 * octave)
        wavelength, amplitude = wavelength / _LACUNARITY, amplitude * _GAIN
