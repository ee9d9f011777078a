"""Making the window, the land and the path follow the settings and the world's files.

Reopening a land or finding a path can take a second, so it is done on a thread while the flight goes on.
"""

import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import NamedTuple

from terrain_demo.app.downloads import Downloads, needs_own_land
from terrain_demo.app.messages import Messages
from terrain_demo.app.reframing import Reframing
from terrain_demo.app.screen import Screen
from terrain_demo.base.background import in_background
from terrain_demo.base.errors import UserError, say
from terrain_demo.camera.choice import chosen_path
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.pilot import Pilot
from terrain_demo.camera.route.brief import Brief
from terrain_demo.console.flight_commands import FlightCommands
from terrain_demo.console.interpreter import Console, Statement
from terrain_demo.console.land_commands import LandCommands
from terrain_demo.console.land_settings import parse_land
from terrain_demo.download.fetcher import Fetcher
from terrain_demo.download.names import find_place
from terrain_demo.download.place import Place
from terrain_demo.engine import Engine
from terrain_demo.settings import MAP_OVERRIDES, PER_LAND, Settings
from terrain_demo.world.downloaded import has_other_names
from terrain_demo.world.flight_files import is_flight_file, shown_track
from terrain_demo.world.info import describe_overrides
from terrain_demo.world.places import parse_radius, place_around, settings_key
from terrain_demo.world.watch import Watch
from terrain_demo.world.world import World, open_world


class _Reopening(NamedTuple):
    """A world and a flight that are being made for new settings, or for files that have been saved."""

    job: Future[tuple[World, Flight]]
    settings: Settings
    has_new_path: bool
    is_reload: bool
    named: list[Path]  # the files that a world file names, whether or not it opens


class Changes:
    """Acts on changed settings and saved files, and takes back a change that cannot be had."""

    def __init__(
        self, console: Console, screen: Screen, engine: Engine, pilot: Pilot, messages: Messages
    ) -> None:
        self._console, self._settings, self._screen = console, console.settings, screen
        self._engine, self._pilot, self._messages = engine, pilot, messages
        self.land_commands = LandCommands(console, lambda: pilot.world)
        self.flight_commands = FlightCommands(console, pilot, self.land_commands.dig)
        # The settings that were last seen, those of the pilot's world and path, and those last drawn with.
        self._seen, self._opened, self._proven = (copy(self._settings) for _ in range(3))
        self._watch = _watch(pilot.world)
        self._reopening: _Reopening | None = None
        self._opener = ThreadPoolExecutor(1, thread_name_prefix="world")  # so reopenings cannot pile up
        self._is_proven, self._is_saved = True, False
        self.downloads, self._reframing = Downloads(console), Reframing(pilot)
        in_background(pilot.world.solids.prepare)

    @property
    def is_busy(self) -> bool:
        """Whether the picture is still that from before a change."""
        return bool(self._reopening) or self._engine.is_rebuilding

    def follow(self, seconds: float, waits: bool = False) -> None:
        """Call before each frame. With `waits`, the land and the path are up to date when it returns."""
        has_download = self.downloads.follow(self._pilot.world)
        settings, before = self._settings, self._seen
        is_saved = self._watch.changed(seconds)
        self._is_saved |= is_saved
        has_new_files = is_saved or has_download
        if settings != before:
            self._seen, self._is_proven = copy(settings), False
            if settings.those_needing("window") != before.those_needing("window"):
                size = settings.size if settings.size != before.size else None
                self._screen.change(size, settings.fullscreen, settings.vsync)
            if settings.mute != before.mute:
                self._messages.show(
                    "The music is muted." if settings.mute else "The music is no longer muted."
                )
        if has_new_files or (self._seen is not before and _land_and_path(settings) != _land_and_path(before)):
            self._reopen(has_new_files or bool(self._reopening and self._reopening.is_reload))
        if self._reopening and (waits or self._reopening.job.done()):
            reopening, self._reopening = self._reopening, None
            self._finish_reload(reopening) if reopening.is_reload else self._finish(reopening)
        if self._pilot.flight.path.brief and min(size := self._screen.size) > 0:
            self._reframing.follow(Brief.of(settings, size), waits)

    def prove(self) -> None:
        """Call after each frame that was drawn."""
        if not (self._is_proven or self.is_busy):
            self._proven, self._is_proven = self._seen, True

    def take_back(self) -> bool:
        """Return to the settings and the world of the picture on screen. Return whether they were others."""
        was_changed, shown = self._proven != self._settings, self._engine.loaded.scene.world
        for each in fields(Settings):
            setattr(self._settings, each.name, getattr(self._proven, each.name))
        if shown is self._pilot.world:
            return was_changed
        self._opened = copy(self._proven)
        self._change_world(shown, Flight(self._pilot.flight.path, shown.land))
        return True

    def do_open(self, statement: Statement, *words: str) -> None:
        origin = statement.origin
        names, values = parse_land(words, origin.folder, origin.source)
        self.open([origin.file(name) for name in names], values, origin.is_trusted)
        if self.downloads.status or self.downloads.has_work(self._pilot.world):
            self._console.wait_while(self._is_downloading)

    def do_place(self, statement: Statement, *words: str) -> None:
        radii = [word[len("radius=") :] for word in words if word.lower().startswith("radius=")]
        others = (word for word in words if not word.lower().startswith("radius="))
        names, values = parse_land(others, statement.origin.folder, statement.origin.source)
        try:
            radius = parse_radius(radii[-1]) if radii else None
        except UserError as error:
            raise UserError(f"{error}.") from None
        self._download(partial(find_place, " ".join(names), radius), settings_key(" ".join(names)), values)
        self._console.wait_while(self._is_downloading)

    def open(self, files: list[Path], values: dict[str, Settings], is_trusted: bool = True) -> None:
        """Fly over another land, with its own settings and then `values`.

        No files means the built-in world. A path is played instead. So is a track, unless the land round it
        has to be downloaded.
        """
        if len(files) != 1 or not is_flight_file(files[0]):
            self._open(files, values, is_trusted, files)
            self.downloads.leave()
        elif is_trusted and needs_own_land(files[0], self._pilot.world):
            self._download(lambda _: place_around(files[0]), files, values)
        else:
            self._settings.set("PATH", str(files[0]))

    def _is_downloading(self) -> bool:
        return bool(self.downloads.status or self._reopening) or self.downloads.has_work(self._pilot.world)

    def _download(
        self, find: Callable[[Fetcher], Place], files: list[Path], values: dict[str, Settings]
    ) -> None:
        """Go to a place when its first land has arrived. Its own settings are kept under `files`."""
        self._check_not_shared()
        settings = self._console.lands.settings_for(files, values)
        self.downloads.go_to(find, settings, partial(self._open, files, values, True))

    def _check_not_shared(self) -> None:
        if self._pilot.world.history.is_shared:
            raise UserError("this land is a server's. `disconnect` first.")

    def _open(
        self, files: list[Path], values: dict[str, Settings], is_trusted: bool, land: list[Path] | Place
    ) -> None:
        if not is_trusted and (self._pilot.world.history.own or self._pilot.recorder):
            raise UserError("a terrain.cfg that is read unasked may not leave a land that has edits.")
        self._check_not_shared()
        lands = self._console.lands
        settings = lands.settings_for(files, values)
        try:
            world = open_world(land, settings, fetching="coarse" if is_trusted else "never")
        except UserError as error:
            needed = next((name for name in MAP_OVERRIDES if name in str(error)), None)
            raise UserError(f"{error} Here that is: open FILE {needed}=VALUE" if needed else error) from None
        path = chosen_path(world, settings)
        self.flight_commands.put_aside()
        self.land_commands.put_aside()
        self._engine.change_world(world)
        lands.enter(files, settings)
        self._seen, self._proven = copy(self._seen), copy(self._proven)
        for name in PER_LAND:
            self._seen.take(name, settings)
            self._proven.take(name, settings)
        self._opened, self._reopening, self._watch = settings, None, _watch(world)
        self._pilot.change_world(world, Flight(path, world.land))
        self._pilot.restart()
        in_background(world.solids.prepare)
        for line in describe_overrides(world):
            self._console.print(f"{world.name} is read with {line}")

    def _reopen(self, is_reload: bool) -> None:
        """Start on the world and the flight that the settings now need, in place of any under way."""
        settings, opened, named = copy(self._settings), self._opened, list[Path]()
        has_new_path = (settings.path, settings.path_folder) != (opened.path, opened.path_folder)
        needs_world = is_reload or settings.those_needing("land") != opened.those_needing("land")
        world, old_path = self._pilot.world, self._pilot.flight.path
        needs_world |= settings.labels != 0 and has_other_names(world.download, settings)

        def make() -> tuple[World, Flight]:
            new = world
            if needs_world or shown_track(settings, world.own_path) != (world.track and world.track.file):
                new = open_world(world.given, settings, named, fetching="coarse")
                new.history.take_from(world.history)
                new.solids.prepare()
            return new, Flight(chosen_path(new, settings) if has_new_path else old_path, new.land)

        if self._reopening:
            self._reopening.job.cancel()
        self._reopening = None
        if has_new_path or needs_world:
            self._reopening = _Reopening(self._opener.submit(make), settings, has_new_path, is_reload, named)

    def _finish(self, reopening: _Reopening) -> None:
        (world, flight), pilot = reopening.job.result(), self._pilot
        if not reopening.has_new_path and flight.path is not pilot.flight.path:
            flight = Flight(pilot.flight.path, world.land)  # it was played meanwhile
        self._change_world(world, flight)
        self._opened = reopening.settings
        self._watch.add(list(dict.fromkeys(world.layer_files)))
        if reopening.has_new_path:
            pilot.restart()

    def _finish_reload(self, reopening: _Reopening) -> None:
        try:
            self._finish(reopening)
            if self._is_saved:  # and not only sharpened by a download
                self._messages.clear()
                self._messages.show(f"Reloaded {self._pilot.world.name}.")
        except UserError as error:
            say(error)
            self.take_back()
            self._messages.clear()
            self._messages.show(str(error), True, math.inf)  # until the file is mended
        finally:
            self._watch.add(reopening.named)
            self._is_saved = False

    def _change_world(self, world: World, flight: Flight) -> None:
        """Go on over the same land as it has been opened again, with the same edits."""
        old = self._pilot.world
        if world is not old:
            if old.history.is_shared and world.fingerprint != old.fingerprint:
                raise UserError("this land is a server's, and cannot change. `disconnect` first.")
            world.history.take_from(old.history)
            self._engine.change_world(world, keeps_picture=True)
        self._pilot.change_world(world, flight)


def _land_and_path(settings: Settings) -> tuple[object, ...]:
    names = settings.labels == 0, settings.places_url
    return *settings.those_needing("land"), settings.path, settings.path_folder, names


def _watch(world: World) -> Watch:
    return Watch(world.sources if world.file else world.layer_files)
