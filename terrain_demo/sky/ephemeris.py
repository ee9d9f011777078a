"""The places of the sun, the moon and the stars in the sky.

These are the low-precision formulae of the Astronomical Almanac: a hundredth of a degree for the sun, and
about a degree for the moon. Time is local solar time, so the sun is on the meridian at 12.
"""

import math
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from terrain_demo.base.geometry import Point

_J2000 = date(2000, 1, 1)
_OBLIQUITY = math.radians(23.439)


class Observer(NamedTuple):
    """The place on the globe that the sky is seen from, in degrees north and east."""

    latitude: float
    longitude: float = 0.0


class Heavens(NamedTuple):
    """Unit vectors, in x east, y north and z up."""

    sun: Point
    moon: Point
    pole: Point  # that the stars turn round: the north celestial pole
    equinox: Point  # a point on the celestial equator that turns with them


@lru_cache(4)
def heavens(day: date, hour: float, observer: Observer, days_on: float = 0.0) -> Heavens:
    """Return the sky over a place. Hours past 24 run on into the following days.

    `days_on` moves the sun and the moon along their orbits, and leaves the hour as it is.
    """
    days = _days_since_2000(day, hour, observer) + days_on
    sun, moon = _equatorial(_sun_longitude(days), 0.0), _equatorial(*_moon_on_ecliptic(days))
    sidereal = math.radians(15 * (hour - 12)) + sun[0]
    sin, cos = math.sin(math.radians(observer.latitude)), math.cos(math.radians(observer.latitude))

    def direction(ascension: float, declination: float) -> Point:
        turn, to_pole, radius = sidereal - ascension, math.sin(declination), math.cos(declination)
        to_noon = radius * math.cos(turn)
        return -radius * math.sin(turn), to_pole * cos - to_noon * sin, to_pole * sin + to_noon * cos

    return Heavens(direction(*sun), direction(*moon), (0.0, cos, sin), direction(0.0, 0.0))


@lru_cache(4)
def hour_at_elevation(day: date, observer: Observer, elevation: float, side: int) -> float:
    """Return the hour at which the sun passes an elevation in degrees, or else comes nearest to it.

    `side` is -1 for the morning and 1 for the evening.
    """
    north, hour = math.radians(observer.latitude), 12.0
    for _ in range(2):  # the second pass has the declination at that hour
        declination = _equatorial(_sun_longitude(_days_since_2000(day, hour, observer)), 0.0)[1]
        turn = (math.sin(math.radians(elevation)) - math.sin(north) * math.sin(declination)) / (
            math.cos(north) * math.cos(declination)
        )
        hour = 12 + side * math.degrees(math.acos(min(max(turn, -1.0), 1.0))) / 15
    return hour


def _days_since_2000(day: date, hour: float, observer: Observer) -> float:
    """The formulae count from noon at Greenwich, and an hour comes sooner in the east."""
    return (day - _J2000).days + hour / 24 - 0.5 - observer.longitude / 360


def _sun_longitude(days: float) -> float:
    anomaly = math.radians(357.528 + 0.9856003 * days)
    return math.radians(280.46 + 0.9856474 * days + 1.915 * math.sin(anomaly) + 0.02 * math.sin(2 * anomaly))


def _moon_on_ecliptic(days: float) -> tuple[float, float]:
    def term(degrees: float, phase: float, rate: float) -> float:
        return degrees * math.sin(math.radians(phase + rate * days))

    anomalies = term(6.29, 135.0, 13.064993) + term(-1.27, 259.3, -11.316506) + term(0.66, 235.7, 24.381498)
    return math.radians(218.32 + 13.176396 * days + anomalies), math.radians(term(5.13, 93.3, 13.22935))


def _equatorial(longitude: float, latitude: float) -> tuple[float, float]:
    """Convert ecliptic coordinates to right ascension and declination, all in radians."""
    x, y = math.cos(latitude) * math.cos(longitude), math.cos(latitude) * math.sin(longitude)
    z, sin, cos = math.sin(latitude), math.sin(_OBLIQUITY), math.cos(_OBLIQUITY)
    return math.atan2(y * cos - z * sin, x), math.asin(y * sin + z * cos)
