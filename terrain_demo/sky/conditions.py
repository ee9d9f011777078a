"""The sun, the moon and the weather for a frame, from the settings and the time."""

import math
from datetime import date
from typing import NamedTuple

from terrain_demo.base.geometry import Point
from terrain_demo.settings import Settings
from terrain_demo.sky.ephemeris import Heavens, evening_hour, heavens
from terrain_demo.sky.weather import WEATHERS, Weather

DEFAULT_LATITUDE = 46.0  # the Alps, for land that has no place on the globe
_NORTHERN_DATE, _SOUTHERN_DATE = date(2021, 8, 21), date(2019, 2, 17)  # late summer, with a nearly full moon
_NAMED_HOURS = {"sunrise": (-1, 1.5), "golden": (1, 9.0), "sunset": (1, 1.5)}  # side of noon, and elevation
_LAST_SUNLIGHT = math.sin(math.radians(-4))  # by when it has left the highest clouds


class Conditions(NamedTuple):
    """All that the renderer is told of the sky."""

    heavens: Heavens
    weather: Weather
    wind: float  # metres a second, from the west-south-west
    drift: float  # metres that the wind has carried the clouds
    exposure: float  # stops

    @property
    def is_night(self) -> bool:
        return self.heavens.sun[2] < _LAST_SUNLIGHT

    @property
    def key_light(self) -> Point:
        """The unit vector towards what lights the land and casts its shadows: the sun, or else the moon."""
        return self.heavens.moon if self.is_night else self.heavens.sun


class Sky:
    """Works out each frame's conditions over one land."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def conditions(self, latitude: float, seconds: float, is_live: bool) -> Conditions:
        """Return the conditions at a time since the start, at a latitude in degrees."""
        settings = self._settings
        day = date.fromisoformat(settings.date) if settings.date else default_date(latitude)
        hour = _hour(settings.time_of_day, day, latitude) + settings.time_speed * seconds / 60
        above = heavens(day, hour, latitude)
        if settings.sun:
            above = above._replace(sun=_direction(*map(float, settings.sun.split(","))))
        drift = settings.wind * seconds
        return Conditions(above, WEATHERS[settings.weather], settings.wind, drift, settings.exposure)


def default_date(latitude: float) -> date:
    return _NORTHERN_DATE if latitude >= 0 else _SOUTHERN_DATE


def _hour(time_of_day: float | str, day: date, latitude: float) -> float:
    if not isinstance(time_of_day, str):
        return time_of_day
    side, elevation = _NAMED_HOURS[time_of_day]
    return 12 + side * (evening_hour(day, latitude, elevation) - 12)


def _direction(azimuth: float, elevation: float) -> Point:
    turn, rise = math.radians(azimuth), math.radians(elevation)
    return math.sin(turn) * math.cos(rise), math.cos(turn) * math.cos(rise), math.sin(rise)
