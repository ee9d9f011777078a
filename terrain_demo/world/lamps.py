"""Points of light, such as the beacons on the castle."""

import math
from dataclasses import dataclass

from terrain_demo.base.geometry import Point


@dataclass(frozen=True, eq=False)
class Lamp:
    """A point that glows with a halo, steadily or blinking. After dark it lights what is round it."""

    at: Point
    colour: Point = (1.0, 0.7, 0.35)
    radius: float = 0.6  # metres
    blink: float = 0.0  # seconds from flash to flash; 0 for a steady light
    is_for_night: bool = False

    def brightness(self, seconds: float, darkness: float) -> float:
        """Return its brightness at a time, from 0 to 1. `darkness` is 0 by day and 1 at night."""
        level = darkness if self.is_for_night else 1.0
        if not self.blink:
            return level
        return level * min(max(0.7 + 1.2 * math.cos(math.tau * seconds / self.blink), 0.0), 1.0)
