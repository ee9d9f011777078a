"""Making the window, the land and the path follow the settings and the world's files."""

import math
from copy import copy
from dataclasses import fields
from pathlib import Path

from terrain_demo.app.messages import Messages
from terrain_demo.app.screen import Screen
from terrain_demo.base.errors import UserError, say
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.pilot import Pilot
from terrain_demo.console.flight_commands import FlightCommands
from terrain_demo.console.interpreter import Console, Statement
from terrain_demo.console.land_commands import LandCommands
from terrain_demo.console.land_settings import parse_land
from terrain_demo.engine import Engine
from terrain_demo.settings import MAP_OVERRIDES, PER_LAND, Settings
from terrain_demo.world.flight_files import find_track, is_flight_file
from terrain_demo.world.info import describe_overrides
from terrain_demo.world.watch import Watch
from terrain_demo.world.world import World, open_world


class Changes:
    def __init__(
        self, console: Console, screen: Screen, engine: Engine, pilot: Pilot, messages: Messages
    ) -> None:
        self._console, self._settings, self._screen = console, console.settings, screen
        self._engine, self._pilot, self._messages = engine, pilot, messages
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
        has_new_track = has_new_path and (
            self._pilot.world.track or find_track(settings.path, settings.path_folder)
        )
        if has_new_track or settings.those_needing("land") != before.those_needing("land"):
            self._change_world(open_world(self._pilot.world.given, settings), keeps_edits=True)
        if has_new_path:
            self._pilot.play(path_for(self._pilot.world, settings.path, settings.path_folder))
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

    def do_open(self, statement: Statement, *words: str) -> None:
        origin = statement.origin
        names, values = parse_land(words, origin.folder, origin.where)
        if not names:
            raise UserError("name the land to open.")
        self.open([origin.file(name) for name in names], values, origin.is_trusted)

    def open(self, files: list[Path], values: dict[str, Settings], is_trusted: bool = True) -> None:
        """Fly over another land, with its own settings and then `values`. A path is played instead."""
        if len(files) == 1 and is_flight_file(files[0]):
            self._settings.set("PATH", str(files[0]))
            return
        if not is_trusted and (self._pilot.world.history.own or self._pilot.recorder):
            raise UserError("a terrain.cfg that is read unasked may not leave a land that has edits.")
        if self._pilot.world.history.is_shared:
            raise UserError("this land is a server's. `disconnect` first.")
        lands = self._console.lands
        settings = lands.settings_for(files, values)
        try:
            world = open_world(files, settings)
        except UserError as error:
            needed = next((name for name in MAP_OVERRIDES if name in str(error)), None)
            raise UserError(f"{error} Here that is: open FILE {needed}=VALUE" if needed else error) from None
        path = path_for(world, settings.path, settings.path_folder)
        self.flight_commands.put_aside()
        self.land_commands.put_aside()
        self._change_world(world, keeps_edits=False)
        lands.enter(files, settings)
        for name in PER_LAND:
            self._followed.take(name, settings)
            self._proven.take(name, settings)
        self._watch = _watch(world)
        self._pilot.play(path)
        for line in describe_overrides(world):
            self._console.print(f"{world.name} is read with {line}")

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
            if old.history.is_shared and world.fingerprint != old.fingerprint:
                raise UserError("this land is a server's, and cannot change. `disconnect` first.")
            world.history.take_from(old.history)
        try:
            self._engine.change_world(world)
        except UserError:
            self.take_back()
            self._engine.change_world(old)
            raise
        self._pilot.change_world(world)


def _watch(world: World) -> Watch:
    return Watch(world.sources if world.file else [])
