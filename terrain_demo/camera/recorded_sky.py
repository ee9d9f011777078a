"""The hour and the weather in a recording, kept on only the keys that need them."""

from dataclasses import replace
from typing import NamedTuple, TypeVar

from terrain_demo.camera.path import Key
from terrain_demo.camera.sky_keys import MIDNIGHT_FALL
from terrain_demo.settings import Settings

Value = TypeVar("Value")


class SeenSky(NamedTuple):
    """The sky that was on screen."""

    hour: float | None = None
    weather: str | None = None  # None while one blends into the next


def with_sparse_sky(keys: list[Key]) -> list[Key]:
    """Return the keys without the hours and weathers that say nothing new.

    A flight that kept the default hour or weather throughout leaves that to the settings.
    """
    usual, hours = Settings(), [key.hour for key in keys]
    # Marked views may be far apart, and a long fall would read as midnight.
    for index in range(1, len(hours)):
        before, hour = hours[index - 1 : index + 1]
        if before is not None and hour is not None and before - hour >= MIDNIGHT_FALL:
            hours[index] = before + (hour - before) % 24
    weathers = _sparse([key.weather for key in keys], usual.weather)
    return [
        replace(key, hour=hour, weather=weather)
        for key, hour, weather in zip(keys, _sparse(hours, usual.time_of_day), weathers, strict=True)
    ]


def _sparse(values: list[Value | None], default: object) -> list[Value | None]:
    """Keep the first value, and those on either side of each change."""
    if set(values) <= {default, None}:
        return [None] * len(values)
    around = zip([None, *values], values, [*values[1:], values[-1]], strict=False)
    return [None if before == value == after else value for before, value, after in around]
