"""Each WEATHER as amounts, which can be blended."""

import math
from typing import NamedTuple


class Weather(NamedTuple):
    """Every amount runs from 0 to 1."""

    cloud: float = 0.0  # the part of the sky that is covered
    gloom: float = 0.0  # how low and dark the clouds are
    haze: float = 0.0  # beyond that of a clear day
    fog: float = 0.0  # in the valleys
    rain: float = 0.0  # falling, and wetting the ground
    snow: float = 0.0  # falling, and lying

    def towards(self, other: "Weather", part: float) -> "Weather":
        """Return the weather that is a part of the way to another."""
        return Weather(*(a * (1 - part) + b * part for a, b in zip(self, other, strict=True)))


def nearest_name(weather: Weather) -> str:
    """Return the name of the weather that is most like this one."""
    return min(WEATHERS, key=lambda name: math.dist(WEATHERS[name], weather))


WEATHERS = {
    "clear": Weather(),
    "fair": Weather(cloud=0.25, haze=0.02),
    "overcast": Weather(cloud=1.0, gloom=0.3, haze=0.15),
    "rain": Weather(cloud=1.0, gloom=1.0, haze=0.45, rain=1.0),
    "snow": Weather(cloud=1.0, gloom=0.6, haze=0.65, snow=1.0),
    "fog": Weather(cloud=0.08, haze=0.15, fog=1.0),
}
