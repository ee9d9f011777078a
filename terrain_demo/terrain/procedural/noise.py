"""Seeded 2D noise that keeps its precision far from the origin.

The lattice cell is found in float64, and only the position within it is float32. Noise libraries take float32
coordinates, which have half-metre steps at 5,000 km. Coordinates and wavelengths are in metres, and all
arrays have shape (n,).
"""

import math

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32, Ints

_PERIOD = 256  # lattice cells after which the noise repeats
_ROW_LENGTH = _PERIOD + 1  # the table repeats its first row and column, so that lookups need not wrap


def smoothstep(t: Floats32) -> Floats32:
    """Return the smoothstep of `t`: 0 up to t = 0, 1 from t = 1, and 3t² - 2t³ between."""
    t = np.minimum(np.maximum(t, 0), 1)
    return np.asarray(t * t * (3 - 2 * t))


def lattice_hash(column: Ints, row: Ints, salt: int) -> Floats32:
    """Return a repeatable pseudo-random number in [0, 1) for each lattice point.

    Each salt gives an independent sequence. The bits are mixed by the two multiply-xorshift rounds of
    lowbias32 (Wellons, "Prospecting for Hash Functions", 2018).
    """
    bits = (column * 0x9E3779B1 + row * 0x85EBCA77 + salt * 0x27D4EB2F % 2**32).astype(np.uint32)
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B)):
        bits = (bits ^ bits >> shift) * np.uint32(factor)
    return np.asarray((bits >> 8).astype(np.float32) / np.float32(2**24))


class Noise:
    """Gradient, fractal and phasor noise, from one seeded table of random angles."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        lattice = np.arange(_ROW_LENGTH) % _PERIOD
        self._angles = lattice_hash(lattice, lattice[:, None], seed).ravel() * np.float32(2 * math.pi)
        self._east, self._north = 1.5 * np.cos(self._angles), 1.5 * np.sin(self._angles)

    def __reduce__(self) -> tuple[type["Noise"], tuple[int]]:
        """Pickle only the seed. Sending the tables would block the sender until a worker had started."""
        return Noise, (self.seed,)

    def __call__(self, x: Floats, y: Floats, wavelength: float) -> Floats32:
        """Return gradient noise from about -1 to 1 (Perlin, "Improving Noise", 2002)."""
        corner, u, v = _lattice_cell(x, y, wavelength)

        def gradient_dot(offset: int, east: Floats32, north: Floats32) -> Floats32:
            rise: Floats32 = self._east[offset:].take(corner, mode="clip") * east
            rise += self._north[offset:].take(corner, mode="clip") * north
            return rise

        fade_u, fade_v = (t * t * t * (t * (t * 6 - 15) + 10) for t in (u, v))
        back_u, back_v = u - 1, v - 1
        south, north = gradient_dot(0, u, v), gradient_dot(_ROW_LENGTH, u, back_v)
        south += (gradient_dot(1, back_u, v) - south) * fade_u
        north += (gradient_dot(_ROW_LENGTH + 1, back_u, back_v) - north) * fade_u
        return np.asarray(south + (north - south) * fade_v)

    def fractal(self, x: Floats, y: Floats, wavelength: float, octaves: int, gain: float = 0.45) -> Floats32:
        """Return fractional Brownian motion (fBm): a sum of octaves of gradient noise.

        The lacunarity is 2.3, and each octave has `gain` times the amplitude of the one before.
        """
        total = self(x, y, wavelength)
        for octave in range(1, octaves):
            total += self(x, y, wavelength / 2.3**octave) * gain**octave
        return total

    def phasor(
        self, x: Floats, y: Floats, wavelength: float, east: Floats32, north: Floats32
    ) -> tuple[Floats32, Floats32]:
        """Return the cosine and sine of the phase of waves that advance along the vectors (east, north).

        Each lattice point emits a wave with a random phase. The four nearest are blended as complex numbers,
        and the sum is brought towards unit length, so the stripes fork and join as streams do. This is a
        lattice form of phasor noise (Tricard et al., "Procedural Phasor Noise", 2019). A vector shorter than
        1 lengthens the waves.
        """
        cell = 1.4 * wavelength
        corner, u, v = _lattice_cell(x, y, cell)
        cos, sin = (each * 2 * math.pi * 1.4 for each in _rotation(cell))
        along_u, along_v = east * cos + north * sin, north * cos - east * sin
        phase = u * along_u + v * along_v
        fade_u, fade_v = (t * t * (3 - 2 * t) for t in (u, v))
        rest_u, rest_v = 1 - fade_u, 1 - fade_v
        real, imaginary = np.zeros((2, len(u)), np.float32)
        for offset, start, weight in (
            (0, phase, rest_u * rest_v),
            (1, phase - along_u, fade_u * rest_v),
            (_ROW_LENGTH, phase - along_v, rest_u * fade_v),
            (_ROW_LENGTH + 1, phase - along_u - along_v, fade_u * fade_v),
        ):
            angle = start + self._angles[offset:].take(corner, mode="clip")
            real += np.cos(angle) * weight
            imaginary += np.sin(angle) * weight
        size = np.sqrt(0.92 * (real * real + imaginary * imaginary) + 0.08)
        return real / size, imaginary / size


def _rotation(wavelength: float) -> tuple[float, float]:
    """Return the cosine and sine of the lattice's angle. It varies by wavelength, so no octaves align."""
    return math.cos(wavelength), math.sin(wavelength)


def _lattice_cell(x: Floats, y: Floats, wavelength: float) -> tuple[Ints, Floats32, Floats32]:
    """Return the table index of each point's cell, and its position (u, v) in the cell, from 0 to 1."""
    cos, sin = (each / wavelength for each in _rotation(wavelength))
    across, up = x * cos + y * sin + wavelength * 0.618, y * cos - x * sin + wavelength * 0.377
    column, row = np.floor(across), np.floor(up)
    corner = (row.astype(np.int64) & _PERIOD - 1) * _ROW_LENGTH + (column.astype(np.int64) & _PERIOD - 1)
    return corner, (across - column).astype(np.float32), (up - row).astype(np.float32)
