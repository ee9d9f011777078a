"""Making the window, the land and the path follow the settings and the world's files."""

import math
from copy import copy
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from terrain_demo.console.flight_commands import FlightCommands
from terrain_demo.console.interpreter import Console, Statement
from terrain_demo.console.land_commands import LandCommands
from terrain_demo.desktop.messages import Messages
from terrain_demo.desktop.screen import Screen
from terrain_demo.errors import UserError, say
from terrain_demo.frame import Frame
from terrain_demo.settings import DEFAULT_PATH, Settings
from terrain_demo.world.pilot import Pilot
from terrain_demo.world.watch import Watch
from terrain_demo.world.world import World, is_track, open_world

_OF_THE_LAST_LAND: dict[str, Any] = {"path": DEFAULT_PATH, "drape": "none"}  # and so dropped for the next


class Changes:
    def __init__(
        self, console: Console, screen: Screen, frame: Frame, pilot: Pilot, messages: Messages
    ) -> None:
        self._console, self._settings, self._screen = console, console.settings, screen
        self._frame, self._pilot, self._messages = frame, pilot, messages
        self.land_commands = LandCommands(console, lambda: pilot.world)
        self.flight_commands = FlightCommands(console, pilot, self.land_commands.dig)
        # Those last acted on, and those last drawn with. They differ after a change that a frame refuses.
        self._followed, self._proven = copy(self._settings), copy(self._settings)
        self._watch = _watch(pilot.world)

    def follow(self, seconds: float) -> None:
        """Before each frame."""
        settings, before = self._settings, self._followed
        if self._watch.changed(seconds):
            self._reload()
        if settings == before:
            return
        if settings.those_needing("window") != before.those_needing("window"):
            self._screen.change(
                settings.size if settings.size != before.size else None, settings.fullscreen, settings.vsync
            )
        if settings.mute != before.mute:
            self._messages.show("The music is muted." if settings.mute else "The music is no longer muted.")
        has_new_path = (settings.path, settings.path_folder) != (before.path, before.path_folder)
        has_new_track = has_new_path and (is_track(settings.path) or is_track(before.path))
        if has_new_track or settings.those_needing("land") != before.those_needing("land"):
            self._change_world(open_world(self._pilot.world.given, settings), keeps_edits=True)
        if has_new_path:
            self._pilot.play(self._pilot.world.path(settings.path, settings.path_folder))
        self._followed = copy(settings)

    def prove(self) -> None:
        """A frame has been drawn with the settings as they are."""
        if self._proven != self._settings:
            self._proven = copy(self._settings)

    def take_back(self) -> bool:
        """Return to the settings of the last frame. Says whether they were any different."""
        was_changed = self._proven != self._settings
        for each in fields(Settings):
            setattr(self._settings, each.name, getattr(self._proven, each.name))
        return was_changed

    def do_open(self, statement: Statement, *names: str) -> None:
        self.open([statement.origin.file(name) for name in names], statement.origin.is_trusted)

    def open(self, files: list[Path], is_trusted: bool = True) -> None:
        if files[0].suffix.lower() in (".pth", ".gpx"):
            self._settings.set("PATH", str(files[0]))
            return
        if not is_trusted and (self._pilot.world.works.own or self._pilot.recorder):
            raise UserError("a terrain.cfg that is read unasked may not leave a land that has edits.")
        if self._pilot.world.works.is_shared:
            raise UserError("this land is a server's. `disconnect` first.")
        settings = replace(self._settings, **_OF_THE_LAST_LAND)
        world = open_world(files, settings)
        path = world.path(DEFAULT_PATH)
        self.keep_work()
        self._change_world(world, keeps_edits=False)
        for kept in (self._settings, self._followed, self._proven):
            for name, value in _OF_THE_LAST_LAND.items():
                setattr(kept, name, value)
        self._watch = _watch(world)
        self._pilot.play(path)

    def keep_work(self) -> None:
        try:
            self.flight_commands.end_recording()
        finally:
            self.land_commands.rescue()

    def _reload(self) -> None:
        named: list[Path] = []
        try:
            self._change_world(open_world(self._pilot.world.given, self._settings, named), keeps_edits=True)
            self._messages.clear()
            self._messages.show(f"Reloaded {self._pilot.world.name}.")
        except UserError as error:
            say(error)
            self._messages.clear()
            self._messages.show(str(error), True, math.inf)  # until the file is mended
        finally:
            self._watch.add(named)

    def _change_world(self, world: World, keeps_edits: bool) -> None:
        old = self._pilot.world
        if keeps_edits:
            if old.works.is_shared and world.fingerprint != old.fingerprint:
                raise UserError("this land is a server's, and cannot change. `disconnect` first.")
            world.works.take_from(old.works)
        try:
            self._frame.change_world(world)
        except UserError:
            self.take_back()
            self._frame.change_world(old)
            raise
        self._pilot.change_world(world)


def _watch(world: World) -> Watch:
    return Watch(world.sources if world.file else [])
