"""The hour and the weather along a path, from those of its keys that give them."""

from typing import TypeVar

import numpy as np

from terrain_demo.base.easing import smoothstep
from terrain_demo.base.geometry import Floats
from terrain_demo.camera.spline import Spline, limited_tangents, locate
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import NO_KEYS, Keyed
from terrain_demo.sky.weather import WEATHERS

Value = TypeVar("Value")

MIDNIGHT_FALL = 12.0  # hours: a fall of this much from one key to the next means the following day


class SkyKeys:
    """Hours on a spline that never overshoots, and weathers that blend from key to key.

    A loop leads from the last of each back to the first. Any other path holds them at its ends.
    """

    def __init__(
        self, hours: list[tuple[float, float]], weathers: list[tuple[float, str]], lap: float | None
    ) -> None:
        """Each key is its seconds on the path, and its value. `lap` is the duration of a loop."""
        self._given, self._lap = (hours, weathers) if hours or weathers else None, lap
        self._hours = _hour_spline(hours, lap) if hours else None
        self._first_hour = self._hours.at(0.0)[0] if self._hours else None
        weathers = _extended(weathers, lap) if weathers else []
        self._times, self._weathers = [t for t, _ in weathers], [WEATHERS[name] for _, name in weathers]

    def at(self, seconds: float) -> Keyed:
        """Return what the keys give at a time on the path."""
        if not self._given:
            return NO_KEYS
        seconds, weather = seconds % self._lap if self._lap else seconds, None
        if self._weathers:
            piece, part = locate(self._times, seconds)
            weather, following = self._weathers[piece : piece + 2]
            weather = weather if weather is following else weather.towards(following, smoothstep(part))
        return Keyed(seconds, self._hours.at(seconds)[0] if self._hours else None, weather, self._first_hour)

    def identity(self, settings: Settings) -> list[object]:
        """Return the keys, and the settings that come before them, for a hash of a flight's pictures."""
        asked = [name for name in ("TIME_OF_DAY", "TIME_SPEED", "WEATHER") if name in settings.asked]
        return [self._given, asked] if self._given else []

    def hours(self, seconds: Floats) -> Floats:
        """Return the hour at each of some times in the first lap, or zeros if no key gives one."""
        return self._hours.sample(seconds)[:, 0] if self._hours else np.zeros_like(seconds)


def _extended(keys: list[tuple[float, Value]], lap: float | None) -> list[tuple[float, Value]]:
    """Return two keys or more. A loop gets those of the laps before and after, unless its ends have keys."""
    if lap and keys[-1][0] - keys[0][0] < lap:
        return [(t + shift, value) for shift in (-lap, 0, lap) for t, value in keys]
    return keys if len(keys) > 1 else [keys[0], (keys[0][0] + 1, keys[0][1])]


def _hour_spline(keys: list[tuple[float, float]], lap: float | None) -> Spline:
    times, hours = np.array(_extended(keys, lap), np.float64).T
    days = np.append(0, np.maximum((-np.diff(hours) - MIDNIGHT_FALL) // 24 + 1, 0).cumsum())
    hours += 24 * (days - days[times.searchsorted(keys[0][0])])
    tangents = limited_tangents(times, hours[:, None], loop=False)
    tangents[1:-1][np.diff(hours)[:-1] * np.diff(hours)[1:] < 0] = 0  # the sun turns back at the key itself
    return Spline(times, hours[:, None], tangents)
