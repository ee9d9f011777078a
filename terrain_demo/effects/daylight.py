"""The sun's place and the colours of the sky, for a time of day."""

import math
from dataclasses import dataclass

import numpy as np

from terrain_demo.base.geometry import Point

_LATITUDE, _DECLINATION = math.radians(46), math.radians(12)  # the Alps in late August

# By the sun's elevation in degrees. Light is linear; the sky's colours are as displayed.
_ELEVATIONS = (-12, -2, 2, 10, 22, 45)
_SUNLIGHT = ((0, 0, 0), (0, 0, 0), (1.7, 0.62, 0.22), (2.9, 1.95, 1.1), (2.75, 2.3, 1.75), (2.1, 1.98, 1.8))
_SKYLIGHT = (
    (0.022, 0.032, 0.07), (0.13, 0.14, 0.24), (0.26, 0.27, 0.42), (0.3, 0.37, 0.56), (0.3, 0.4, 0.6),
    (0.3, 0.4, 0.6),
)  # fmt: skip
_ZENITH = (
    (0.02, 0.03, 0.08), (0.1, 0.15, 0.32), (0.17, 0.27, 0.5), (0.2, 0.37, 0.66), (0.19, 0.39, 0.73),
    (0.18, 0.4, 0.78),
)  # fmt: skip
_HORIZON = (
    (0.07, 0.09, 0.16), (0.42, 0.38, 0.46), (0.7, 0.6, 0.62), (0.76, 0.77, 0.8), (0.73, 0.81, 0.89),
    (0.72, 0.82, 0.92),
)  # fmt: skip
_GLOW = ((0, 0, 0), (0.5, 0.17, 0), (0.45, 0.2, -0.1), (0.34, 0.2, 0), (0.26, 0.17, 0.04), (0.2, 0.15, 0.06))


@dataclass(frozen=True)
class Daylight:
    """The sun's direction, the light from sun and sky (linear RGB), and the sky's colours (as displayed)."""

    sun: Point  # a unit vector towards it
    sunlight: Point
    skylight: Point
    zenith: Point
    horizon: Point
    glow: Point  # added to the sky around the sun


def daylight(hour: float) -> Daylight:
    """Return the daylight at an hour of local solar time, from 0 to 24."""
    turn = math.radians(15 * (hour - 12))
    to_pole, to_noon = math.sin(_DECLINATION), math.cos(_DECLINATION) * math.cos(turn)
    sun = (
        -math.cos(_DECLINATION) * math.sin(turn),
        to_pole * math.cos(_LATITUDE) - to_noon * math.sin(_LATITUDE),
        to_pole * math.sin(_LATITUDE) + to_noon * math.cos(_LATITUDE),
    )

    def colour(table: tuple[Point, ...]) -> Point:
        elevation = math.degrees(math.asin(sun[2]))
        red, green, blue = (
            float(np.interp(elevation, _ELEVATIONS, each)) for each in zip(*table, strict=True)
        )
        return red, green, blue

    return Daylight(sun, *map(colour, (_SUNLIGHT, _SKYLIGHT, _ZENITH, _HORIZON, _GLOW)))
