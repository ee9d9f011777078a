"""Points of light, such as the beacons on the castle."""

import math
from dataclasses import dataclass

from terrain_demo.base.geometry import Floats, Point


@dataclass(frozen=True, eq=False)
class Lamp:
    """A point that glows with a halo, steadily or blinking. After dark it lights what is round it."""

    at: Floats
    colour: Point = (1.0, 0.7, 0.35)
    radius: float = 0.6  # metres
    blink: float = 0.0  # seconds from flash to flash; 0 for a steady light

    def brightness(self, seconds: float) -> float:
        """Return its brightness at a time, from 0 to 1."""
        if not self.blink:
            return 1.0
        return min(max(0.7 + 1.2 * math.cos(math.tau * seconds / self.blink), 0.0), 1.0)
