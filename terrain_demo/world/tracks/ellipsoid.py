"""Positions in metres from the Earth's centre, which have no seam at 180° or the poles."""

import numpy as np

from terrain_demo.base.geometry import Floats

_EQUATOR_RADIUS, _ECCENTRICITY_SQUARED = 6_378_137.0, 0.00669437999  # WGS84


def to_cartesian(latitudes: Floats, longitudes: Floats) -> Floats:
    """Return points on the ellipsoid in metres from the Earth's centre, shape (n, 3)."""
    north, east = np.radians(latitudes), np.radians(longitudes)
    normal = _EQUATOR_RADIUS / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(north) ** 2)
    ring, up = normal * np.cos(north), normal * (1 - _ECCENTRICITY_SQUARED) * np.sin(north)
    return np.column_stack([ring * np.cos(east), ring * np.sin(east), up])


def to_degrees(points: Floats) -> tuple[Floats, Floats]:
    """Return the latitudes and longitudes of such points."""
    x, y, z = points.T
    return np.degrees(np.arctan2(z, (1 - _ECCENTRICITY_SQUARED) * np.hypot(x, y))), np.degrees(
        np.arctan2(y, x)
    )
