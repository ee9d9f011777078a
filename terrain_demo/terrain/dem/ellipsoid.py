"""The Earth's shape, and positions in metres from its centre, which have no seam at 180° or the poles."""

import numpy as np

from terrain_demo.base.geometry import Floats

EQUATOR_RADIUS, ECCENTRICITY_SQUARED = 6_378_137.0, 6.69437999014e-3  # WGS84
EQUATOR = 2 * np.pi * EQUATOR_RADIUS  # metres


def to_cartesian(latitudes: Floats, longitudes: Floats, sphere: float | None = None) -> Floats:
    """Return points on the Earth, or on a sphere of this radius, in metres from its centre, shape (n, 3)."""
    radius, squared = (sphere, 0.0) if sphere else (EQUATOR_RADIUS, ECCENTRICITY_SQUARED)
    north, east = np.radians(latitudes), np.radians(longitudes)
    sine = np.sin(north)
    normal = radius / np.sqrt(1 - squared * sine**2)
    ring, up = normal * np.cos(north), normal * (1 - squared) * sine
    return np.column_stack([ring * np.cos(east), ring * np.sin(east), up])


def to_degrees(points: Floats) -> tuple[Floats, Floats]:
    """Return the latitudes and longitudes of such points."""
    x, y, z = points.T
    latitudes = np.arctan2(z, (1 - ECCENTRICITY_SQUARED) * np.hypot(x, y))
    return np.degrees(latitudes), np.degrees(np.arctan2(y, x))
