"""The sun, the moon and the weather for a frame, from the settings and the time."""

import math
from datetime import date
from typing import NamedTuple

from terrain_demo.base.geometry import Point
from terrain_demo.settings import Settings
from terrain_demo.sky.ephemeris import Heavens, Observer, heavens, hour_at_elevation
from terrain_demo.sky.weather import WEATHERS, Weather

DEFAULT_OBSERVER = Observer(46.0)  # as far north as the Alps, for land that has no place on the globe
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
    cloud_base: float | None = None  # metres; None fits it to the land
    cloud_floor: float = -math.inf  # metres; a base that is fitted is no lower

    @property
    def is_night(self) -> bool:
        return self.heavens.sun[2] < _LAST_SUNLIGHT

    @property
    def key_light(self) -> Point:
        """The unit vector towards what lights the land and casts its shadows: the sun, or else the moon."""
        return self.heavens.moon if self.is_night else self.heavens.sun


class Keyed(NamedTuple):
    """What a path's keys say of the sky at a time on it. None leaves that to the settings."""

    seconds: float = 0.0
    hour: float | None = None
    weather: Weather | None = None
    first_hour: float | None = None  # at the path's start


NO_KEYS = Keyed()


def conditions_at(
    settings: Settings, observer: Observer, seconds: float, keyed: Keyed = NO_KEYS
) -> Conditions:
    """Return the conditions at a time since the start.

    A path's keys come before the defaults and the cfg file, and after a setting that was asked for.
    """
    asked, passed = settings.asked, settings.time_speed * seconds / 60
    if keyed.hour is None or keyed.first_hour is None or "TIME_OF_DAY" in asked:
        hour = hour_of(settings, observer) + passed
    else:
        hour = keyed.first_hour + passed if "TIME_SPEED" in asked else keyed.hour
    weather = WEATHERS[settings.weather] if keyed.weather is None or "WEATHER" in asked else keyed.weather
    return conditions_for(settings, observer, hour, weather, settings.wind * seconds)


def conditions_for(
    settings: Settings, observer: Observer, hour: float, weather: Weather, drift: float, days_on: float = 0.0
) -> Conditions:
    """Return the conditions at an hour, with the settings that do not change with time."""
    above = heavens(day_of(settings, observer), hour, observer, days_on)
    if settings.sun:
        above = above._replace(sun=_direction(*map(float, settings.sun.split(","))))
    return Conditions(above, weather, settings.wind, drift, settings.exposure, settings.cloud_base)


def day_of(settings: Settings, observer: Observer) -> date:
    """Return DATE, with "auto" worked out."""
    if settings.date:
        return date.fromisoformat(settings.date)
    return _NORTHERN_DATE if observer.latitude >= 0 else _SOUTHERN_DATE


def hour_of(settings: Settings, observer: Observer) -> float:
    """Return TIME_OF_DAY as a number."""
    if not isinstance(settings.time_of_day, str):
        return settings.time_of_day
    side, elevation = _NAMED_HOURS[settings.time_of_day]
    return hour_at_elevation(day_of(settings, observer), observer, elevation, side)


def _direction(azimuth: float, elevation: float) -> Point:
    turn, rise = math.radians(azimuth), math.radians(elevation)
    return math.sin(turn) * math.cos(rise), math.cos(turn) * math.cos(rise), math.sin(rise)
