"""What a flight tells the music."""

import math
from pathlib import Path

from terrain_demo.geometry import Point
from terrain_demo.land.ground import height_at
from terrain_demo.music.module_file import OUR_MODULE
from terrain_demo.music.mood import Mood, section_at
from terrain_demo.settings import Settings
from terrain_demo.world.flight import Flight
from terrain_demo.world.world import World

_MOMENT = 0.1  # seconds


def module_file(settings: Settings) -> Path | None:
    return {"auto": OUR_MODULE, "none": None}.get(settings.music, Path(settings.music))


def mood_at(world: World, position: Point, speed: float) -> Mood:
    x, y, z = position
    return Mood(speed, z - float(height_at(world.land, x, y)), section_at(world.cues, x, y))


def mood_on_path(flight: Flight, world: World, seconds: float) -> Mood:
    before, after = flight.path.sample([seconds - _MOMENT, seconds + _MOMENT])[:, :3]
    return mood_at(world, flight.pose(seconds).position, math.dist(before, after) / (2 * _MOMENT))
