"""Reading a world file. docs/worlds.md describes the format."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from terrain_demo.assets.materials import Material, read_materials
from terrain_demo.assets.models.model import UP_AXES, Part, read_model
from terrain_demo.base.document import Value, read_document
from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import SHIPPED, as_path
from terrain_demo.base.geometry import WORLD_LIMIT
from terrain_demo.music.mood import Cue
from terrain_demo.terrain.biome import BIOMES
from terrain_demo.terrain.dem.elevation import WHOLE_SIDE_LIMIT, read_elevation
from terrain_demo.terrain.procedural.plan import Marker, Place, Plan, Region
from terrain_demo.world.flight_files import find_path
from terrain_demo.world.lamps import Lamp
from terrain_demo.world.landmarks import MAX_NAMED_PLACES, Landmark, PlaceEntry, marker_landmark
from terrain_demo.world.layers.entries import MAX_LAYERS, LayerEntry, read_layer_entry
from terrain_demo.world.props import Placement
from terrain_demo.world.world_map import LOOK_SETTINGS, MAP_SETTINGS, MapEntry, read_map_entry, read_settings

SHIPPED_MODELS = {file.stem: file for file in sorted((SHIPPED / "data" / "models").glob("*.glb"))}
MAX_MARKERS = 500
MAX_PLACES = 500  # along one marker
MAX_REGIONS = 16
MAX_PROPS = 256
MAX_PROP_TRIANGLES = 2_000_000
MAX_REGION_SAMPLES = 2 * WHOLE_SIDE_LIMIT**2  # in all regions together, since they are held in memory
MAX_LAMPS = 16  # on one prop
_MAX_HEIGHT, _MAX_WIDTH = 20_000.0, 1e6  # metres

# For each kind of marker: the keys that it must have and those that it may have, besides its place and size.
_MARKER_KEYS: dict[str, tuple[list[str], list[str]]] = {
    "mountain": (["height"], []),
    "ridge": (["height"], []),
    "hills": (["height"], []),
    "plateau": (["height"], []),
    "crater": (["depth"], []),
    "canyon": (["depth"], ["level"]),
    "river": ([], ["depth", "level"]),
    "lake": ([], ["depth", "level"]),
    "plain": ([], ["height"]),
    "fields": ([], ["heading"]),
    "forest": ([], []),
    "meadow": ([], []),
    "road": ([], []),
}
_DEFAULT_DEPTHS = {"river": 3.0, "lake": 15.0}
_LINE_KINDS = ("ridge", "canyon", "river", "road")
_LAND_RANGES = {  # the lowest and highest value of each key of `land`
    "height": (-_MAX_HEIGHT, _MAX_HEIGHT),
    "hills": (0, 1000),
    "mountains": (0, _MAX_HEIGHT),
    "clearing": (0, WORLD_LIMIT),
    "sea_level": (-_MAX_HEIGHT, _MAX_HEIGHT),
    "tree_line": (-_MAX_HEIGHT, _MAX_HEIGHT),
    "snow_line": (-_MAX_HEIGHT, _MAX_HEIGHT),
}

Loaded = TypeVar("Loaded")


@dataclass(frozen=True)
class WorldFile:
    """The checked contents of a world file, with the models, regions and materials that it names loaded."""

    plan: Plan
    placements: list[Placement]
    path: Path | None  # its own default flight
    materials: dict[str, Material]
    cues: list[Cue]
    map: MapEntry | None
    lines: dict[str, float]  # the tree line and snow line in metres, if it gives them
    biome: tuple[str, str] | None  # if it gives one: its name, and where it is given
    places: list[PlaceEntry]
    named_markers: list[Landmark]
    prop_names: list[str]  # for each placement, "" if it has none
    shows_labels: bool
    layers: list[LayerEntry]
    look: dict[str, object]  # the settings in `land`, for a colour scale and contours

    @property
    def contours(self) -> float:
        """The true metres between contours, or 0."""
        given = (self.look | (self.map.settings if self.map else {})).get("contours")
        return given if isinstance(given, float) else 0.0


def read_world_file(file: Path, sources: list[Path]) -> WorldFile:
    """Read and check a world file.

    The files that it names are added to `sources`, even if they then cannot be read, so that they can be
    watched for changes.
    """
    document = read_document(file)
    others = [
        "version",
        "land",
        "markers",
        "props",
        "path",
        "materials",
        "music",
        "places",
        "labels",
        "layers",
    ]
    has_map = "map" in document.entries()
    fields = (
        document.fields(["map"], ["seed", *others])
        if has_map
        else document.fields(["seed"], ["regions", "map", *others])
    )
    named = _NamedFiles(sources)

    def listed(name: str, limit: int) -> list[Value]:
        return fields[name].items(limit) if name in fields else []

    land: dict[str, Any] = {}
    biome, look = None, {}
    if "land" in fields:
        looks = ["drape", *LOOK_SETTINGS]
        given = fields["land"].fields(
            [], [*(vars(Plan.climate) if has_map else _LAND_RANGES), "biome", *looks]
        )
        if "drape" in given:
            given["drape"].choice(("height", "none"))
        look = read_settings({name: given.pop(name) for name in looks if name in given})
        if chosen := given.pop("biome", None):
            biome = chosen.choice(("auto", *BIOMES)), f"{file}, line {chosen.line}"
        land = {name: value.number(*_LAND_RANGES[name]) for name, value in given.items()}
    lines = {name: land.pop(name) for name in vars(Plan.climate) if name in land}
    plan = Plan(
        seed=fields["seed"].whole_number(-(2**53), 2**53) if "seed" in fields else 0,
        markers=tuple(map(_marker, listed("markers", MAX_MARKERS))),
        regions=_regions(listed("regions", MAX_REGIONS), named),
        climate=replace(Plan.climate, **lines),
        **land,
    )
    placements = [_placement(entry, named) for entry in listed("props", MAX_PROPS)]
    if sum(len(part.triangles) for each in placements for part in each.parts) > MAX_PROP_TRIANGLES:
        raise fields["props"].error(f"these come to more than the limit of {MAX_PROP_TRIANGLES:,} triangles.")
    path = (
        with_location(fields["path"], lambda: find_path(fields["path"].text(), file.parent))
        if "path" in fields
        else None
    )
    materials = {}
    if "materials" in fields:
        materials = with_location(
            fields["materials"], lambda: read_materials(named.file(fields["materials"]))
        )
    cues = list(map(_cue, listed("music", MAX_MARKERS)))
    map_entry = read_map_entry(fields["map"], named.file) if has_map else None
    marker_names = zip(map(_name, listed("markers", MAX_MARKERS)), plan.markers, strict=True)
    return WorldFile(
        plan,
        placements,
        path,
        materials,
        cues,
        map_entry,
        lines,
        biome,
        look=look,
        layers=[read_layer_entry(entry, named.file) for entry in listed("layers", MAX_LAYERS)],
        places=list(map(PlaceEntry.read, listed("places", MAX_NAMED_PLACES))),
        named_markers=[marker_landmark(name, marker) for name, marker in marker_names if name],
        prop_names=list(map(_name, listed("props", MAX_PROPS))),
        shows_labels="labels" not in fields or fields["labels"].flag(),
    )


class _NamedFiles:
    """Resolves the file names in a world file, lists those files, and reads each model once."""

    def __init__(self, files: list[Path]) -> None:
        self.files = files
        self._models: dict[tuple[Path, str], tuple[Part, ...]] = {}

    def file(self, value: Value) -> Path:
        """Return the path that a value names, relative to the world file."""
        self.files.append(value.file.parent / as_path(value.text()))
        return self.files[-1]

    def model(self, value: Value, up: str) -> tuple[Part, ...]:
        """Return the parts of the shipped model or the model file that a value names."""
        file = SHIPPED_MODELS.get(value.text().lower()) or self.file(value)
        if not file.suffix:
            raise value.error(f"model must be a file's name, or one of {', '.join(SHIPPED_MODELS)}.")
        if (file, up) not in self._models:
            self._models[file, up] = with_location(value, lambda: read_model(file, self.files, up))
        return self._models[file, up]


def with_location(value: Value, load: Callable[[], Loaded]) -> Loaded:
    """Call `load`, and put the value's file and line before the message of any UserError that it raises."""
    try:
        return load()
    except UserError as error:
        raise value.error(str(error).removeprefix(f"{value.file}, line {value.line}: ")) from error


def _place(value: Value) -> Place:
    x, y = value.numbers(2, -WORLD_LIMIT, WORLD_LIMIT)
    return x, y


def _name(entry: Value) -> str:
    return entry.entries()["name"].text() if "name" in entry.entries() else ""


def _marker(entry: Value) -> Marker:
    """Read an entry of `markers`."""
    given = entry.entries()
    if "kind" not in given:
        entry.fields(
            ["kind"], ["at", "radius", "through", "width", "height", "depth", "level", "heading", "name"]
        )
    kind = given["kind"].choice(_MARKER_KEYS)
    needs, takes = _MARKER_KEYS[kind]
    entry = replace(entry, name=f"this {kind}")
    if "through" in given or kind in _LINE_KINDS:
        fields = entry.fields(["kind", "through", "width", *needs], [*takes, "name"])
        places = tuple(map(_place, fields["through"].items(MAX_PLACES)))
        if len(set(places)) < 2:
            raise fields["through"].error("through needs at least two places, such as [[0, 0], [500, 200]].")
        radius = fields["width"].number(1, _MAX_WIDTH) / 2
    else:
        fields = entry.fields(["kind", "at", "radius", *needs], [*takes, "name"])
        places, radius = (_place(fields["at"]),), fields["radius"].number(1, _MAX_WIDTH)

    level = None
    if "level" in fields and fields["level"].is_list and kind != "lake":
        start, end = fields["level"].numbers(2, -_MAX_HEIGHT, _MAX_HEIGHT)
        level = start, end
    elif "level" in fields:
        level = (fields["level"].number(-_MAX_HEIGHT, _MAX_HEIGHT),) * 2
    return Marker(
        kind,
        places,
        radius,
        height=fields["height"].number(-_MAX_HEIGHT if kind == "plain" else 0, _MAX_HEIGHT)
        if "height" in fields
        else None,
        depth=fields["depth"].number(0, _MAX_HEIGHT) if "depth" in fields else _DEFAULT_DEPTHS.get(kind, 0.0),
        level=level,
        heading=fields["heading"].number(-360, 360) if "heading" in fields else 0.0,
    )


def _regions(entries: list[Value], named: _NamedFiles) -> tuple[Region, ...]:
    """Read the entries of `regions`, and stop as soon as they pass the limit on samples."""
    regions = []
    for entry in entries:
        regions.append(_region(entry, named))
        if sum(each.heights.size for each in regions) > MAX_REGION_SAMPLES:
            raise entry.error(
                f"the regions come to more than the limit of {MAX_REGION_SAMPLES:,} samples. "
                "Crop or shrink them, or use `map`."
            )
    return tuple(regions)


def _region(entry: Value, named: _NamedFiles) -> Region:
    fields = entry.fields(["heightmap", "at"], ["blend", *MAP_SETTINGS])
    options: dict[str, Any] = read_settings({name: fields[name] for name in MAP_SETTINGS if name in fields})
    file = named.file(fields["heightmap"])
    read = with_location(fields["heightmap"], lambda: read_elevation(file, **options))
    blend = fields["blend"].number(0, _MAX_WIDTH) if "blend" in fields else 30 * max(read.cell)
    return Region(read.heights, _place(fields["at"]), read.cell, blend)


def _placement(entry: Value, named: _NamedFiles) -> Placement:
    """Read an entry of `props`."""
    fields = entry.fields(["model", "at"], ["heading", "scale", "height", "up", "lights", "name"])
    parts = named.model(fields["model"], fields["up"].choice(UP_AXES) if "up" in fields else "y")
    scale = fields["scale"].number(1e-4, 1e4) if "scale" in fields else 1.0
    if (extent := scale * max(float(np.abs(part.positions).max()) for part in parts)) > WORLD_LIMIT:
        raise entry.error(
            f"{fields['model'].text()} reaches {extent:.3g} m from its origin; the limit is "
            f"{WORLD_LIMIT:,.0f} m. Look for a stray vertex, or give a smaller scale."
        )
    return Placement(
        parts,
        _place(fields["at"]),
        height=fields["height"].number(-_MAX_HEIGHT, _MAX_HEIGHT) if "height" in fields else None,
        heading=fields["heading"].number(-360, 360) if "heading" in fields else 0.0,
        scale=scale,
        has_foundation=fields["model"].text().lower() in SHIPPED_MODELS,
        lamps=tuple(map(_lamp, fields["lights"].items(MAX_LAMPS))) if "lights" in fields else (),
    )


def _cue(entry: Value) -> Cue:
    """Read an entry of `music`."""
    fields = entry.fields(["at", "radius", "section"])
    section = fields["section"].text()
    order = fields["section"].whole_number(0, 65535) if section.isdecimal() else None
    return Cue(
        _place(fields["at"]), fields["radius"].number(1, _MAX_WIDTH), section if order is None else order
    )


def _lamp(entry: Value) -> Lamp:
    """Read an entry of a prop's `lights`."""
    fields = entry.fields(["at"], ["colour", "radius", "blink", "night"])
    given: dict[str, Any] = {
        name: fields[name].number(0.01, 1000) for name in fields.keys() & {"radius", "blink"}
    }
    if "colour" in fields:
        given["colour"] = fields["colour"].numbers(3, 0, 1)
    given["is_for_night"] = "night" in fields and fields["night"].flag()
    return Lamp(np.array(fields["at"].numbers(3, -_MAX_WIDTH, _MAX_WIDTH)), **given)
