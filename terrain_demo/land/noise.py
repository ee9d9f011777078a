"""Noise that is as fine far out as at home.

The lattice cell is found in float64, and only the place within it is float32. Noise libraries take
float32 coordinates, which have half-metre steps at 5,000 km.
"""

import math

import numpy as np

from terrain_demo.geometry import Floats, Floats32, Ints

_PERIOD = 256
_ROW = _PERIOD + 1


def ease(t: Floats32) -> Floats32:
    """From 0 at t = 0 to 1 at t = 1, level at both ends and beyond them."""
    t = np.minimum(np.maximum(t, 0), 1)
    return np.asarray(t * t * (3 - 2 * t))


def chance(column: Ints, row: Ints, salt: int) -> Floats32:
    """A number from 0 to 1 for each lattice point, with no pattern."""
    bits = (column * 0x9E3779B1 + row * 0x85EBCA77 + salt * 0x27D4EB2F % 2**32).astype(np.uint32)
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B)):
        bits = (bits ^ bits >> shift) * np.uint32(factor)
    return np.asarray((bits >> 8).astype(np.float32) / np.float32(2**24))


class Noise:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        lattice = np.arange(_ROW) % _PERIOD
        self._angles = chance(lattice, lattice[:, None], seed).ravel() * np.float32(2 * math.pi)
        self._east, self._north = 1.5 * np.cos(self._angles), 1.5 * np.sin(self._angles)

    def __reduce__(self) -> tuple[type["Noise"], tuple[int]]:
        """Sending the tables to a worker would keep the sender waiting until that had started up."""
        return Noise, (self.seed,)

    def __call__(self, x: Floats, y: Floats, wavelength: float) -> Floats32:
        """Gradient noise (Perlin, "Improving Noise", 2002), from about -1 to 1."""
        corner, u, v = _locate(x, y, wavelength)

        def ramp(offset: int, east: Floats32, north: Floats32) -> Floats32:
            rise: Floats32 = self._east[offset:].take(corner, mode="clip") * east
            rise += self._north[offset:].take(corner, mode="clip") * north
            return rise

        ease_u, ease_v = (t * t * t * (t * (t * 6 - 15) + 10) for t in (u, v))
        back_u, back_v = u - 1, v - 1
        south, north = ramp(0, u, v), ramp(_ROW, u, back_v)
        south += (ramp(1, back_u, v) - south) * ease_u
        north += (ramp(_ROW + 1, back_u, back_v) - north) * ease_u
        return np.asarray(south + (north - south) * ease_v)

    def fractal(self, x: Floats, y: Floats, wavelength: float, octaves: int, gain: float = 0.45) -> Floats32:
        total = self(x, y, wavelength)
        for octave in range(1, octaves):
            total += self(x, y, wavelength / 2.3**octave) * gain**octave
        return total

    def ripples(
        self, x: Floats, y: Floats, wavelength: float, east: Floats32, north: Floats32
    ) -> tuple[Floats32, Floats32]:
        """Cosine and sine of waves that advance along the unit vectors (east, north).

        Each lattice point starts a wave of its own, and their blend forks and joins as streams do.
        """
        cell = 1.4 * wavelength
        corner, u, v = _locate(x, y, cell)
        cos, sin = (each * 2 * math.pi * 1.4 for each in _turn(cell))
        along_u, along_v = east * cos + north * sin, north * cos - east * sin
        phase = u * along_u + v * along_v
        ease_u, ease_v = (t * t * (3 - 2 * t) for t in (u, v))
        rest_u, rest_v = 1 - ease_u, 1 - ease_v
        real, imaginary = np.zeros((2, len(u)), np.float32)
        for offset, start, weight in (
            (0, phase, rest_u * rest_v),
            (1, phase - along_u, ease_u * rest_v),
            (_ROW, phase - along_v, rest_u * ease_v),
            (_ROW + 1, phase - along_u - along_v, ease_u * ease_v),
        ):
            angle = start + self._angles[offset:].take(corner, mode="clip")
            real += np.cos(angle) * weight
            imaginary += np.sin(angle) * weight
        size = np.sqrt(0.92 * (real * real + imaginary * imaginary) + 0.08)
        return real / size, imaginary / size


def _turn(wavelength: float) -> tuple[float, float]:
    """Each wavelength has its own turn and shift, so that octaves never line up."""
    return math.cos(wavelength), math.sin(wavelength)


def _locate(x: Floats, y: Floats, wavelength: float) -> tuple[Ints, Floats32, Floats32]:
    cos, sin = (each / wavelength for each in _turn(wavelength))
    across, up = x * cos + y * sin + wavelength * 0.618, y * cos - x * sin + wavelength * 0.377
    column, row = np.floor(across), np.floor(up)
    corner = (row.astype(np.int64) & _PERIOD - 1) * _ROW + (column.astype(np.int64) & _PERIOD - 1)
    return corner, (across - column).astype(np.float32), (up - row).astype(np.float32)
