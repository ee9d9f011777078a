"""Keeps one land open between calls, and opens it again when a setting such as CELL_SIZE changes."""

import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from terrain_demo.base.errors import UserError
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.route.brief import Brief
from terrain_demo.settings import Settings
from terrain_demo.world.downloaded import has_other_names
from terrain_demo.world.flight_files import find_path, shown_track
from terrain_demo.world.world import LandSource, World, open_world

# Readers silence warnings with `catch_warnings`. Two threads doing so at once would leave them silenced.
_OPENING = threading.Lock()


class _Opened(NamedTuple):
    """A world, and the values that it was opened with."""

    key: tuple[object, ...]
    world: World

    def serves(self, key: tuple[object, ...], settings: Settings) -> bool:
        return self.key == key and not has_other_names(self.world.download, settings)


class Worlds:
    """A land under its standing settings, which holds the edits, and under the last call's own."""

    def __init__(self, source: LandSource, drains_sea: bool = False) -> None:
        """With `drains_sea`, the standing world has a map's sea bed in place of its sea."""
        self.source, self._drains_sea = source, drains_sea
        self._find_path = lru_cache(2)(find_path)  # it searches folders, and every call and edit asks
        self._track: tuple[tuple[object, ...], Path | None] = (), None
        self._standing: _Opened | None = None
        self._variant: _Opened | None = None
        self._flight: tuple[World, tuple[object, ...], Flight] | None = None

    @property
    def current(self) -> World | None:
        """The standing world, or None before it is opened and after `close`."""
        return self._standing.world if self._standing else None

    def standing(self, settings: Settings) -> World:
        """Return the world for these settings, and make it the one that holds the edits."""
        opened = self._opened(settings, self._drains_sea)
        if opened is not self._standing:
            self._standing, self._variant, self._flight = opened, None, None
        return opened.world

    def for_call(self, settings: Settings, drains_sea: bool = False) -> World:
        """Return the world for one call's settings, with the standing world's edits."""
        world = self._opened(settings, self._drains_sea and drains_sea).world
        has_sea = world.facts.get("sea_level") is not None
        return self._opened(settings, True).world if drains_sea and has_sea else world

    def flight(self, world: World, settings: Settings, seconds: float | None = None) -> Flight:
        """Return the flight along PATH. Planning a tour is slow, so the last one is kept while it holds.

        That of a track is planned to last `seconds`.
        """
        file = find_path(settings.path, settings.path_folder)
        key = (file, file.stat().st_mtime_ns, world.history.own)
        brief = Brief.of(settings, seconds=seconds)
        kept = self._flight
        if not (kept and kept[0] is world and kept[1] == key and kept[2].path.brief in (None, brief)):
            path = path_for(world, settings.path, settings.path_folder, brief)
            kept = self._flight = world, key, Flight(path, world.land)
        return kept[2]

    def leave_path(self) -> None:
        """Take back the edits that playing a path has made."""
        for opened in filter(None, (self._standing, self._variant)):
            opened.world.history.play((), 0.0)

    def close(self) -> None:
        """Let go of the heights."""
        self.source, self._standing, self._variant, self._flight = [], None, None, None

    def _shown_track(self, settings: Settings) -> Path | None:
        """Return the track that is opened with the land. A path file may have been edited to name another."""
        key: tuple[object, ...] = settings.track, settings.path, settings.path_folder
        with suppress(UserError, OSError):
            key = *key, self._find_path(settings.path, settings.path_folder).stat().st_mtime_ns
        if self._track[0] != key:
            self._track = key, shown_track(settings)
        return self._track[1]

    def _opened(self, settings: Settings, drains_sea: bool) -> _Opened:
        key = *settings.those_needing("land"), self._shown_track(settings), drains_sea
        if self._standing and self._standing.serves(key, settings):
            return self._standing
        if not (self._variant and self._variant.serves(key, settings)):
            with _OPENING:
                self._variant = _Opened(key, open_world(self.source, settings, drains_sea=drains_sea))
        if self._standing:
            self._variant.world.history.replace(self._standing.world.history.own)
        return self._variant
