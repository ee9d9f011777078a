"""The music's inputs, worked out from the settings, the world and the camera."""

import math
from pathlib import Path

from terrain_demo.base.geometry import Point
from terrain_demo.camera.flight import Flight
from terrain_demo.music.module_file import BUILT_IN_MODULE
from terrain_demo.music.mood import Mood, section_at
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.world.world import World

_HALF_STEP = 0.1  # seconds either side of a moment, for measuring a path's speed


def module_file(settings: Settings) -> Path | None:
    """Return the file that MUSIC names, or None for silence."""
    known = {"auto": BUILT_IN_MODULE, "none": None}
    return known[settings.music] if settings.music in known else Path(settings.music)


def mood_at(world: World, position: Point, speed: float) -> Mood:
    """Return the mood of a camera at this position, moving at `speed` metres a second."""
    x, y, z = position
    return Mood(speed, z - float(height_at(world.land, x, y)), section_at(world.cues, x, y))


def mood_on_path(flight: Flight, world: World, seconds: float) -> Mood:
    """Return the mood at a time on a flight's path."""
    before, after = flight.path.sample([seconds - _HALF_STEP, seconds + _HALF_STEP])[:, :3]
    return mood_at(world, flight.pose(seconds).position, math.dist(before, after) / (2 * _HALF_STEP))
