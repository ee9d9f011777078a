"""Gradient noise (Perlin, "Improving Noise", 2002) that is as fine far out as at home.

The lattice cell is found in float64, and only the place within it is float32. Noise libraries take
float32 coordinates, which have half-metre steps at 5,000 km.
"""

import numpy as np

from terrain_demo.geometry import Floats, Floats32

_PERIOD = 256


class Noise:
    def __init__(self, seed: int) -> None:
        # PCG64's raw stream is the one part of numpy.random that no release may change.
        turns = np.random.PCG64(seed).random_raw(_PERIOD**2).reshape(_PERIOD, _PERIOD) / 2.0**64
        angles = np.pad(turns * 2 * np.pi, (0, 1), mode="wrap").ravel()
        self._east, self._north = (1.5 * np.array([np.cos(angles), np.sin(angles)])).astype(np.float32)

    def __call__(self, x: Floats, y: Floats, wavelength: float) -> Floats32:
        """From about -1 to 1. Each wavelength has its own turn and shift, so octaves never line up."""
        cos, sin = np.cos(wavelength) / wavelength, np.sin(wavelength) / wavelength
        across, up = x * cos + y * sin + wavelength * 0.618, y * cos - x * sin + wavelength * 0.377
        column, row = np.floor(across), np.floor(up)
        u, v = (across - column).astype(np.float32), (up - row).astype(np.float32)
        corner = (row.astype(np.int64) & _PERIOD - 1) * (_PERIOD + 1) + (
            column.astype(np.int64) & _PERIOD - 1
        )

        def ramp(offset: int, east: Floats32, north: Floats32) -> Floats32:
            return np.asarray(self._east[offset:][corner] * east + self._north[offset:][corner] * north)

        ease_u, ease_v = (t * t * t * (t * (t * 6 - 15) + 10) for t in (u, v))
        south, north = ramp(0, u, v), ramp(_PERIOD + 1, u, v - 1)
        south += (ramp(1, u - 1, v) - south) * ease_u
        north += (ramp(_PERIOD + 2, u - 1, v - 1) - north) * ease_u
        return np.asarray(south + (north - south) * ease_v)
