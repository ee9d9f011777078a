"""The settings in force: setting them from text, listing them, and where each came from.

They are declared in `setting_table.py`.
"""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import get_args

from terrain_demo.base.errors import UserError, say, suggestion
from terrain_demo.base.setting_kinds import Addresses, FileList, Files, Kind, OptionalFile
from terrain_demo.setting_table import TOPICS, Remade, SettingValues

DEFAULT_PATH = SettingValues.path
DECLARED = {name: each for topic in TOPICS.values() for name, each in topic.items()}
_REMAKING = {
    remade: [each.name for each in DECLARED.values() if each.metadata["remakes"] == remade]
    for remade in get_args(Remade)
}
# These say how to read one map, so they would spoil another. With PATH, they stay with their land.
MAP_OVERRIDES = (
    *("CELL_SIZE", "HEIGHT_RANGE", "HEIGHT_SCALE", "ENCODING"),
    *("RAW_WIDTH", "RAW_BYTE_ORDER", "SEA_LEVEL", "DRAPE", "BIOME", "COVER"),
    *("DRAPE_COLOURS", "DRAPE_RANGE", "DRAPE_TITLE"),
)
PER_LAND = (*MAP_OVERRIDES, "PATH", "TRACK", "LAYERS")
SPELLINGS = {name: name for name in DECLARED} | {"SCREEN_HEIGHT": "SCREEN_HEIGTH"}
_SERIALS = itertools.count()


class Unasked(str):
    """The source of a setting, when that is a terrain.cfg that was read unasked and so is not trusted."""


@dataclass
class Settings(SettingValues):
    """The current value of every setting."""

    # Not a setting: where the file that gave PATH lies, since PATH is relative to it.
    path_folder: Path = field(default_factory=Path)
    # Nor is this: where each setting was given, such as "terrain.cfg, line 3". Copies share it, so it is
    # replaced and never changed.
    sources: dict[str, str] = field(default_factory=dict, compare=False)
    # Nor this: the settings that were asked for after the cfg file, which come before a path's keys. Each has
    # a number that is new whenever it is set. This too is replaced and never changed.
    asked: dict[str, int] = field(default_factory=dict, compare=False)

    @property
    def size(self) -> tuple[int, int]:
        return self.screen_width, self.screen_heigth

    @property
    def layer_entries(self) -> tuple[object, ...]:
        """The files that LAYERS names, and whatever else Python has given it."""
        layers = self.layers
        return (layers if isinstance(layers, FileList) else Files().files(layers, Path())).entries

    def set(self, name: str, text: str, folder: Path = Path(), source: str = "") -> None:
        """Set a value from its text. File names are relative to `folder`."""
        key = canonical(name)
        kind: Kind = DECLARED[key].metadata["kind"]
        try:
            value = kind.parse(text)
        except ValueError:
            raise UserError(f'{name.upper()} cannot be "{text:.60}". It takes {kind.allowed}.') from None
        is_redirected = isinstance(kind, Addresses) and value not in ("none", getattr(self, key.lower()))
        if is_redirected and isinstance(source, Unasked):
            value = "none"  # whoever gave an address does not want the usual one asked either
            say(
                f'{source}: {key} is taken as "none", since a terrain.cfg that is read unasked may not say '
                "where to connect. If you trust that file, give it with --config."
            )
        setattr(self, key.lower(), value)
        self.sources = self.sources | {key: source or "the console"}
        self.asked = self.asked | {key: next(_SERIALS)}
        if key == "PATH":
            self.path_folder = folder
        elif isinstance(kind, Files):
            setattr(self, key.lower(), kind.files(text, folder))
        elif isinstance(kind, OptionalFile) and getattr(self, key.lower()) not in kind.words:
            setattr(self, key.lower(), str(folder / text))

    def reset(self, key: str, source: str = "") -> None:
        """Restore a setting's default, as though it had never been asked for."""
        self.set(key, str(Settings().listing()[key]), source=source)
        self.asked = {name: serial for name, serial in self.asked.items() if name != key}

    def take(self, key: str, other: "Settings") -> None:
        """Copy one setting from another set, with its source."""
        setattr(self, key.lower(), getattr(other, key.lower()))
        self.sources = self.sources | {key: other.sources.get(key, "")}
        if key == "PATH":
            self.path_folder = other.path_folder

    def take_all(self, other: "Settings") -> None:
        """Copy every value in place, for all that hold this object."""
        for each in fields(Settings):
            setattr(self, each.name, getattr(other, each.name))

    def overrides(self, keys: Iterable[str]) -> dict[str, dict[str, float | str]]:
        """Return the value and the source of each of these settings that is not at its default."""
        now, usual = self.listing(), Settings().listing()
        return {
            key: {"value": now[key], "source": str(self.sources.get(key) or "the caller")}
            for key in keys
            if now[key] != usual[key]
        }

    def those_needing(self, remade: Remade) -> list[object]:
        return [getattr(self, name) for name in _REMAKING[remade]]

    def written(self) -> dict[str, str]:
        """Values by name, as they stand in a cfg file."""
        return {
            name: f'"{each}"' if isinstance(each, str) else f"{each:.12g}"
            for name, each in self.listing().items()
        }

    def listing(self, picture_only: bool = False) -> dict[str, float | str]:
        """Values by name, as a cfg file would give them."""
        return {
            name: _as_written(getattr(self, each.name))
            for name, each in DECLARED.items()
            if each.metadata["picture"] or not picture_only
        }


def canonical(name: str) -> str:
    if name.upper() not in SPELLINGS:
        raise UserError(f"there is no setting {name!r:.60}.{suggestion(name, SPELLINGS)}")
    return SPELLINGS[name.upper()]


def _as_written(value: float | str | None) -> float | str:
    if value is None:
        return "auto"
    if value == -math.inf:
        return "none"
    return int(value) if isinstance(value, bool) else value
