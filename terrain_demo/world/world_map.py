"""The `map` of a world file: elevation files, with the settings that they are read by."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from pathlib import Path

from terrain_demo.base.document import Value
from terrain_demo.base.errors import UserError
from terrain_demo.settings import Settings
from terrain_demo.terrain.dem.cover_legend import (
    CHANNELS,
    GREY,
    KINDS,
    LEFT_TO_BIOME,
    NO_DATA,
    Legend,
    parse_colour,
)

MAP_SETTINGS = ("cell_size", "height_range", "height_scale", "encoding", "raw_width", "raw_byte_order")
_MAX_FILES = 1000
_MAX_COLOURS = 256


@dataclass(frozen=True)
class MapEntry:
    """The `map` of a world file. `value` is its place in that file, for messages."""

    value: Value
    files: list[Path]
    settings: dict[str, object]
    has_trees: bool
    legend: Legend  # of its cover

    def under(self, settings: Settings) -> Settings:
        """Return the settings to read the map with: the file's own, except where the user changed one."""
        merged, usual = copy(settings), Settings()
        for name, value in self.settings.items():
            if getattr(settings, name) == getattr(usual, name):
                setattr(merged, name, value)
                merged.sources = merged.sources | {name.upper(): f"{self.value.file}, line {self.value.line}"}
        return merged


def read_map_entry(entry: Value, named_file: Callable[[Value], Path]) -> MapEntry:
    """Read a world file's `map`. `named_file` resolves a file name in it."""
    fields = entry.fields(["file"], [*MAP_SETTINGS, "sea_level", "drape", "cover", "legend", "trees"])
    given = fields.pop("file")
    files = list(map(named_file, given.items(_MAX_FILES) if given.is_list else [given]))
    if not files:
        raise given.error("file must name at least one elevation file.")
    has_trees = fields.pop("trees").flag() if "trees" in fields else "drape" not in fields
    legend = _legend(fields.pop("legend")) if "legend" in fields else Legend()
    images = {
        name: str(named_file(fields.pop(name)))
        for name in ("drape", "cover")
        if name in fields and (name == "drape" or fields[name].text().lower() not in ("auto", "none"))
    }
    return MapEntry(entry, files, read_settings(fields) | images, has_trees, legend)


def _legend(entry: Value) -> Legend:
    """Read a `legend`, which gives a kind of ground for each of some codes, colours or channels."""
    codes, colours, channels = {}, {}, {}
    for key, value in entry.entries().items():
        kind = value.choice((*KINDS, LEFT_TO_BIOME))
        if key.isascii() and key.isdecimal() and len(key) < 9 and int(key) <= NO_DATA:
            codes[int(key)] = kind
        elif colour := parse_colour(key):
            colours[colour] = kind
        elif key in (*CHANNELS, GREY):
            channels[key] = kind
        else:
            raise value.error(
                f'{key!r:.60} is not a code from 0 to {NO_DATA}, a colour in quotes such as "#00ff00", '
                f"or one of {', '.join(CHANNELS)} and {GREY}."
            )
    if sum(map(bool, (codes, colours, channels))) > 1:
        raise entry.error("a legend lists codes, colours or channels, but only one of the three.")
    if len(colours) > _MAX_COLOURS:
        raise entry.error(f"a legend lists at most {_MAX_COLOURS} colours.")
    return Legend(codes, colours, channels)


def read_settings(fields: dict[str, Value]) -> dict[str, object]:
    """Parse fields that are named after settings, with the same checks as in the console."""
    settings = Settings()
    for name, value in fields.items():
        text = value.text()
        try:
            settings.set(name, text)
        except UserError as error:
            raise value.error(str(error)) from None
    return {name: getattr(settings, name) for name in fields}
