"""Seeded 2D noise that keeps its precision far from the origin.

The lattice cell is found in float64, and only the position within it is float32. Noise libraries take float32
coordinates, which have half-metre steps at 5,000 km. Coordinates and wavelengths are in metres.

Numba widens float32 arithmetic that meets a plain number, so the hottest loops write their constants as f32.
"""

import math
from typing import Any

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.base.kernels import Records, inlined, kernel

PERIOD = 256  # lattice cells after which the noise repeats
_ROW_LENGTH = PERIOD + 1  # the table repeats its first row and column, so that lookups need not wrap
_LACUNARITY = 2.3
_BATCH = 256  # points whose working values fit the fastest cache
_SCRATCH = np.dtype(
    [("cell", "u4", _BATCH), ("u", "f4", _BATCH), ("v", "f4", _BATCH)]
    + [(side, "c8", (_BATCH, 2)) for side in ("south", "north")],  # the gradients at its west and east ends
    align=True,
)

Real = Any  # a float of either width, or outside a kernel an array of them
Gradients = NDArray[np.complex64]  # x + iy for each lattice point, row by row


@inlined
def clamp(value: Real, low: Real, high: Real) -> Real:
    """Return the number, limited to the range from `low` to `high`."""
    return min(max(value, low), high)


@inlined
def fraction(value: Real) -> Real:
    """Return the part of a number that is above its floor, from 0 to 1."""
    return value - np.floor(value)


@inlined
def smoothstep(t: Real) -> Real:
    """Return the smoothstep of `t`: 0 up to t = 0, 1 from t = 1, and 3t² - 2t³ between."""
    t = np.minimum(np.maximum(t, f32(0)), f32(1))
    return t * t * (f32(3) - f32(2) * t)


@inlined
def lattice_hash(column: Any, row: Any, salt: int) -> Real:
    """Return a repeatable pseudo-random float32 in [0, 1) for a lattice point.

    Each salt gives an independent sequence. The bits are mixed by the two multiply-xorshift rounds of
    lowbias32 (Wellons, "Prospecting for Hash Functions", 2018).
    """
    bits = (column * 0x9E3779B1 + row * 0x85EBCA77 + salt * 0x27D4EB2F) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 16) * 0x7FEB352D) & 0xFFFFFFFF
    bits = ((bits ^ bits >> 15) * 0x846CA68B) & 0xFFFFFFFF
    return f32(np.int32(bits >> 8)) * f32(1 / 2**24)


@inlined
def lattice_cell(x: float, y: float, wavelength: float) -> tuple[int, int, Real, Real]:
    """Return the column and row of a point's cell within the period, and its place (u, v) there, 0 to 1.

    The lattice is turned by `wavelength` radians, so that no two octaves align.
    """
    cos, sin = math.cos(wavelength) / wavelength, math.sin(wavelength) / wavelength
    across, up = x * cos + y * sin + wavelength * 0.618, y * cos - x * sin + wavelength * 0.377
    column, row = np.floor(across), np.floor(up)
    return int(column) & PERIOD - 1, int(row) & PERIOD - 1, f32(across - column), f32(up - row)


@inlined
def _blend(south_west: Any, south_east: Any, north_west: Any, north_east: Any, u: Real, v: Real) -> Real:
    """Return gradient noise at (u, v) in a cell with these gradients (Perlin, "Improving Noise", 2002)."""
    back_u, back_v = u - f32(1), v - f32(1)
    fade_u = u * u * u * (u * (u * f32(6) - f32(15)) + f32(10))
    fade_v = v * v * v * (v * (v * f32(6) - f32(15)) + f32(10))
    south = south_west.real * u + south_west.imag * v
    north = north_west.real * u + north_west.imag * back_v
    south += (south_east.real * back_u + south_east.imag * v - south) * fade_u
    north += (north_east.real * back_u + north_east.imag * back_v - north) * fade_u
    return south + (north - south) * fade_v


@inlined
def gradient_noise(gradients: Gradients, x: float, y: float, wavelength: float) -> Real:
    """Return gradient noise at one point, from about -1 to 1. For many points, Noise is twice as fast."""
    column, row, u, v = lattice_cell(x, y, wavelength)
    south, north = row * _ROW_LENGTH + column, (row + 1) * _ROW_LENGTH + column
    return _blend(gradients[south], gradients[south + 1], gradients[north], gradients[north + 1], u, v)


class Noise:
    """Gradient noise and fBm for one seed. Points are as `as_points` gives them."""

    def __init__(self, seed: int) -> None:
        self.seed = seed % 2**32
        lattice = np.arange(_ROW_LENGTH, dtype=np.int64) % PERIOD
        angles = lattice_hash(lattice, lattice[:, None], self.seed).ravel() * f32(2 * math.pi)
        self.gradients: Gradients = (1.5 * np.cos(angles) + 1.5j * np.sin(angles)).astype(np.complex64)

    def __call__(self, x: Floats, y: Floats, wavelength: float) -> Floats32:
        """Return one octave of gradient noise at the points (n,), from about -1 to 1."""
        return self.fractal(x, y, wavelength, 1)

    def fractal(self, x: Floats, y: Floats, wavelength: float, octaves: int, gain: float = 0.45) -> Floats32:
        """Return fractional Brownian motion (fBm) at the points (n,): a sum of octaves of gradient noise.

        Each octave has `gain` times the amplitude of the one before.
        """
        total = np.zeros(len(x), f32)
        _add_octaves(self.gradients, x, y, float(wavelength), octaves, gain, np.empty(1, _SCRATCH), total)
        return total


@kernel
def _add_octaves(
    gradients: Gradients,
    x: Floats,
    y: Floats,
    first_wavelength: float,
    octaves: int,
    gain: float,
    scratch: Records,
    total: Floats32,
) -> None:
    """Table lookups have a loop to themselves, so that the loops before and after it can use SIMD.

    It copies each gradient as one word, which takes half the loads and stores that its two parts would.
    """
    batch, wavelength, amplitude = scratch[0], first_wavelength, 1.0
    cell, u, v = batch.cell, batch.u, batch.v
    south, north = batch.south, batch.north
    words, south_words, north_words = gradients.view(np.uint64), south.view(np.uint64), north.view(np.uint64)
    for _ in range(octaves):
        for start in range(0, len(total), _BATCH):
            batch_x, batch_y, sums = x[start:], y[start:], total[start : start + _BATCH]
            for i in range(len(sums)):
                column, row, u[i], v[i] = lattice_cell(batch_x[i], batch_y[i], wavelength)
                cell[i] = row * _ROW_LENGTH + column
            for i in range(len(sums)):
                below, above = cell[i], cell[i] + _ROW_LENGTH
                corners = words[below], words[below + 1], words[above], words[above + 1]
                south_words[i, 0], south_words[i, 1], north_words[i, 0], north_words[i, 1] = corners
            for i in range(len(sums)):
                value = _blend(south[i, 0], south[i, 1], north[i, 0], north[i, 1], u[i], v[i])
                sums[i] += value * f32(amplitude)
        wavelength, amplitude = wavelength / _LACUNARITY, amplitude * gain
