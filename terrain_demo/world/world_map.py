"""The `map` of a world file: elevation files, with the settings that they are read by."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from pathlib import Path

from terrain_demo.base.document import Value
from terrain_demo.base.errors import UserError
from terrain_demo.download.place import MAX_RADIUS, MIN_RADIUS, Place
from terrain_demo.settings import Settings
from terrain_demo.world.downloaded import Fetching, check_allowed
from terrain_demo.world.places import named_place

MAP_SETTINGS = ("cell_size", "height_range", "height_scale", "encoding", "raw_width", "raw_byte_order")
_MAX_FILES = 1000


@dataclass(frozen=True)
class MapEntry:
    """The `map` of a world file. `value` is its place in that file, for messages."""

    value: Value
    files: list[Path]
    settings: dict[str, object]
    has_trees: bool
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
        merged, usual = copy(settings), Settings()
        for name, value in self.settings.items():
            if getattr(settings, name) == getattr(usual, name):
                setattr(merged, name, value)
                merged.sources = merged.sources | {name.upper(): f"{self.value.file}, line {self.value.line}"}
        return merged


def read_map_entry(entry: Value, named_file: Callable[[Value], Path]) -> MapEntry:
    """Read a world file's `map`. `named_file` resolves a file name in it."""
    others = ["sea_level", "drape", "trees"]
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
    is_file = "drape" in fields and fields["drape"].text().lower() != "satellite"
    drape = {"drape": str(named_file(fields.pop("drape")))} if is_file else {}
    return MapEntry(entry, files, read_settings(fields) | drape, has_trees, place, radius)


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
