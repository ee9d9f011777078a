"""When lamps and windows are lit, and which lamps light their surroundings."""

import heapq
import math

from terrain_demo.base.geometry import Point
from terrain_demo.sky.conditions import Conditions
from terrain_demo.world.lamps import Lamp

MAX_LIGHTS = 12
LAMP_RANGE = 70.0  # in a lamp's radii
_LIGHTING_UP, _DARK = 0.04, -0.1  # the sine of the sun's elevation
_MAX_DISTANCE = 80 * LAMP_RANGE  # radii, from which a pool of light is a few pixels wide


def darkness(conditions: Conditions) -> float:
    """Return 0 by day and 1 at night. Dusk comes earlier under rain."""
    sun = conditions.heavens.sun[2] - 0.08 * conditions.weather.gloom
    return min(max((_LIGHTING_UP - sun) / (_LIGHTING_UP - _DARK), 0.0), 1.0)


def nearest_lamps(lamps: list[Lamp], eye: Point) -> list[Lamp]:
    """Return the lamps whose light looks largest from the eye."""

    def distance(lamp: Lamp) -> float:
        return math.dist(lamp.at, eye) / lamp.radius

    return [lamp for lamp in heapq.nsmallest(MAX_LIGHTS, lamps, distance) if distance(lamp) < _MAX_DISTANCE]
