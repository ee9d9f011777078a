"""Keeping the settings that belong to one land, such as CELL_SIZE, with that land.

Those in the cfg file that is read at start hold for every land. Any other change to one holds for the land
that is open: it is put aside when another land is opened, and `writeconfig` saves it in a `landset` line.
"""

import os
from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path

from terrain_demo.base.errors import UserError
from terrain_demo.settings import PER_LAND, Settings, canonical

LandKey = tuple[Path, ...]  # the land's files; none for the built-in world
_NEVER_SHARED = ("PATH", "TRACK", "DRAPE", "COVER", "LAYERS")  # they cannot suit two lands, wherever set


class LandSettings:
    """Each land's own settings, and which land the live settings are for."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._shared: Settings | None = None  # None while the first cfg file is being read
        self._own: dict[LandKey, dict[str, Settings]] = {}  # each name, with the settings that hold its value
        self._open: LandKey = ()

    def start(self, files: Sequence[Path]) -> None:
        """Take the settings so far as those of every land, and add the first land's own."""
        self._shared, self._open = self.shared, _key(files)
        _apply(self._own.get(self._open, {}), self._settings)

    @property
    def shared(self) -> Settings:
        """The settings whose per-land values a land gets if it has none of its own."""
        if self._shared is None:
            _apply(dict.fromkeys(_NEVER_SHARED, Settings()), shared := copy(self._settings))
            return shared
        return self._shared

    def assign(self, files: Sequence[Path], values: dict[str, Settings]) -> None:
        """Give a land settings of its own. They take effect now if it is open."""
        key = _key(files)
        self._own[key] = self._own.get(key, {}) | values
        if self._shared is not None and key == self._open:
            _apply(values, self._settings)

    def settings_for(self, files: Sequence[Path], values: dict[str, Settings]) -> Settings:
        """Return the settings to open a land with, given `values` for it. Nothing changes until `enter`."""
        own = self.by_land().get(_key(files), {})
        _apply(dict.fromkeys(PER_LAND, self.shared) | own | values, settings := copy(self._settings))
        return settings

    def enter(self, files: Sequence[Path], settings: Settings) -> None:
        """Put the open land's settings aside, and make these, from `settings_for`, the live ones."""
        self._own, self._open = self.by_land(), _key(files)
        _apply(dict.fromkeys(PER_LAND, settings), self._settings)

    def by_land(self) -> dict[LandKey, dict[str, Settings]]:
        """Return every land's own settings, the open land's included."""
        now = copy(self._settings)
        shared, values = self.shared.listing(), now.listing()
        changed = {name: now for name in PER_LAND if values[name] != shared[name]}
        return self._own | {self._open: changed}


def parse_land(words: Iterable[str], folder: Path, where: str) -> tuple[list[str], dict[str, Settings]]:
    """Split a command's words into file names and SETTING=VALUE pairs, with files relative to `folder`."""
    names, values, given, words = [], {}, Settings(), iter(words)
    for word in words:
        name, equals, text = word.partition("=")
        if not (equals and name.isidentifier()) or os.path.lexists(folder / word):
            names.append(word)
        elif canonical(name) in PER_LAND:
            given.set(name, text or next(words, ""), folder, where)  # a quoted value is a word of its own
            values[canonical(name)] = given
        else:
            raise UserError(f"{canonical(name)} does not belong to a land. These do: {', '.join(PER_LAND)}.")
    return names, values


def _apply(values: dict[str, Settings], settings: Settings) -> None:
    for name, holder in values.items():
        settings.take(name, holder)


def _key(files: Sequence[Path]) -> LandKey:
    return tuple(sorted({Path(os.path.realpath(file)) for file in files}))
