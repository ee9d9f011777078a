"""Keeping the music in step with the settings and the flight."""

import math
from pathlib import Path

from terrain_demo.desktop.sound import Sound
from terrain_demo.geometry import Point
from terrain_demo.music.check import check_module
from terrain_demo.settings import Settings
from terrain_demo.world.moods import module_file, mood_at
from terrain_demo.world.world import World

_LISTEN_EVERY = 0.05  # seconds


class Jukebox:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._file: Path | None = None
        self._checked = module_file(settings)  # `fly` has checked the first one
        self._sound: Sound | None = None
        self._position: Point | None = None
        self._waited = 0.0

    def follow(self, world: World, position: Point, seconds: float) -> None:
        self._waited += seconds
        if (file := module_file(self._settings)) != self._file:
            if file and file != self._checked:
                check_module(file)
            self._checked = file
            self.close()
            self._file, self._sound = file, Sound(file) if file else None
        if self._waited < _LISTEN_EVERY:
            return
        if self._sound:
            speed = math.dist(position, self._position or position) / self._waited
            self._sound.follow(
                mood_at(world, position, speed), 0 if self._settings.mute else self._settings.music_volume
            )
        self._position, self._waited = position, 0.0

    def close(self) -> None:
        if self._sound:
            self._sound.close()
        self._file = self._sound = None
