"""Plays the music that the settings name, and adapts it to the flight."""

import math
from pathlib import Path

from terrain_demo.app.sound import Sound
from terrain_demo.base.geometry import Point
from terrain_demo.camera.moods import module_file, mood_at
from terrain_demo.music.check import check_module
from terrain_demo.settings import Settings
from terrain_demo.world.world import World

_UPDATE_SECONDS = 0.05


class MusicPlayer:
    """Starts and stops the music, and tells it the camera's speed, clearance and region."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._file: Path | None = None
        self._checked = module_file(settings)  # `fly` has checked the first one
        self._sound: Sound | None = None
        self._position: Point | None = None
        self._since_update = 0.0

    def follow(self, world: World, position: Point, seconds: float) -> None:
        """Update the music for a frame that lasted `seconds`, with the camera at `position`."""
        self._since_update += seconds
        if (file := module_file(self._settings)) != self._file:
            if file and file != self._checked:
                check_module(file)
            self._checked = file
            self.close()
            self._file, self._sound = file, Sound(file) if file else None
        if self._since_update < _UPDATE_SECONDS:
            return
        if self._sound:
            speed = math.dist(position, self._position or position) / self._since_update
            self._sound.follow(
                mood_at(world, position, speed), 0 if self._settings.mute else self._settings.music_volume
            )
        self._position, self._since_update = position, 0.0

    def close(self) -> None:
        if self._sound:
            self._sound.close()
        self._file = self._sound = None
