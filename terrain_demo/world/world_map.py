"""The `map` of a world file: elevation files, with the settings that they are read by."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

from terrain_demo.base.document import Value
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
from terrain_demo.terrain.procedural.marked_map import MarkedMap
from terrain_demo.terrain.procedural.plan import Plan
from terrain_demo.world.downloaded import Download, Fetching, check_allowed, import_land
from terrain_demo.world.file_values import blaming
from terrain_demo.world.height_colours import colouring_of
from terrain_demo.world.imported import ImportedMap
from terrain_demo.world.map_look import Wishes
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

    def under(self, settings: Settings) -> Settings:
        """Return the settings to read the map with: the file's own, except where the user changed one."""
        return under(settings, self.settings, f"{self.value.file}, line {self.value.line}")

    def open(
        self, plan: Plan, lines: dict[str, float], settings: Settings, drains_sea: bool, fetching: Fetching
    ) -> tuple[ImportedMap, Download | None]:
        """Read or download the map, and lay the plan's markers on it. `settings` are those from `under`."""
        is_own_cover = settings.cover == self.settings.get("cover", settings.cover)
        wishes = Wishes(lines, self.legend if is_own_cover else Legend())
        with blaming(self.value):
            source = self._source(settings, fetching)
            read, download = import_land(source, settings, drains_sea, fetching, wishes)
        has_water = settings.draw_water and not (drains_sea and read.facts["sea_level"] is not None)
        land = MarkedMap(read.land, plan, read.land.climate, has_water, self.has_trees)
        hashed = plan, replace(read.hashed_climate, **lines), self.has_trees
        return replace(read, land=land, fingerprints=read.fingerprints.including(*hashed)), download

    def _source(self, settings: Settings, fetching: Fetching) -> list[Path] | Place:
        """Return the files, or look up the place."""
        if self.place is None:
            return self.files
        check_allowed(fetching)
        return named_place(self.place, self.radius, settings)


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
        with blaming(value):
            settings.set(name, text)
            if name == "drape_colours":
                colouring_of(settings)
    return {name: getattr(settings, name) for name in fields}
