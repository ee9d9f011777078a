"""The `map` of a world file: elevation files, with the settings that they are read by."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from pathlib import Path

from terrain_demo.base.document import Value
from terrain_demo.base.errors import UserError
from terrain_demo.download.place import MAX_RADIUS, MIN_RADIUS, Place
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
from terrain_demo.world.downloaded import Fetching, check_allowed
from terrain_demo.world.height_colours import colouring_of
from terrain_demo.world.places import named_place

MAP_SETTINGS = ("cell_size", "height_range", "height_scale", "encoding", "raw_width", "raw_byte_order")
LOOK_SETTINGS = ("drape_colours", "drape_range", "drape_title", "contours")  # `land` takes these too
_NOT_FILES = {"drape": ("satellite", "height"), "cover": ("auto", "none", "download")}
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
    place: str | None = None  # instead of files
    radius: float | None = None  # km

    def source(self, settings: Settings, fetching: Fetching) -> list[Path] | Place:
        """Return the files, or look up the place."""
        if self.place is None:
            return self.files
        check_allowed(fetching)
        return named_place(self.place, self.radius, settings)

    def under(self, settings: Settings) -> Settings:
        """Return the settings to read the map with: the file's own, except where the user changed one."""
        return under(settings, self.settings, f"{self.value.file}, line {self.value.line}")


def under(settings: Settings, own: dict[str, object], source: str) -> Settings:
    """Return the settings with a world file's `own` values in place of those that are at their defaults."""
    merged, usual = copy(settings), Settings()
    for name, value in own.items():
        if getattr(settings, name) == getattr(usual, name):
            setattr(merged, name, value)
            merged.sources = merged.sources | {name.upper(): source}
    return merged


def read_map_entry(entry: Value, named_file: Callable[[Value], Path]) -> MapEntry:
    """Read a world file's `map`. `named_file` resolves a file name in it."""
    others = ["sea_level", "drape", "cover", "legend", "trees", *LOOK_SETTINGS]
    files, place, radius = list[Path](), None, None
    if "place" in entry.entries():
        fields = entry.fields(["place"], ["radius", "height_scale", *others])
        given = fields.pop("place")
        place = ",".join(each.text() for each in given.items(2)) if given.is_list else given.text()
        radius = fields.pop("radius").number(MIN_RADIUS, MAX_RADIUS) if "radius" in fields else None
    else:
        fields = entry.fields(["file"], [*MAP_SETTINGS, "place", *others])
        given = fields.pop("file")
        files = list(map(named_file, given.items(_MAX_FILES) if given.is_list else [given]))
        if not files:
            raise given.error("file must name at least one elevation file.")
    has_trees = fields.pop("trees").flag() if "trees" in fields else "drape" not in fields
    legend = _legend(fields.pop("legend")) if "legend" in fields else Legend()
    images = {
        name: str(named_file(fields.pop(name)))
        for name in _NOT_FILES
        if name in fields and fields[name].text().lower() not in _NOT_FILES[name]
    }
    return MapEntry(entry, files, read_settings(fields) | images, has_trees, legend, place, radius)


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
        is_listed = value.is_list and name in ("drape_colours", "drape_range")
        text = ",".join(each.text() for each in value.items(_MAX_COLOURS)) if is_listed else value.text()
        try:
            settings.set(name, text)
            if name == "drape_colours":
                colouring_of(settings)
        except UserError as error:
            raise value.error(str(error)) from None
    return {name: getattr(settings, name) for name in fields}
