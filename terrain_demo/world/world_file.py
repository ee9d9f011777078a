"""Reading a world file. docs/worlds.md describes the format."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from terrain_demo.document import Value, read_document
from terrain_demo.errors import UserError
from terrain_demo.files import SHIPPED, as_path
from terrain_demo.geometry import WORLD_LIMIT
from terrain_demo.land.elevation import WHOLE_SIDE_LIMIT, read_elevation
from terrain_demo.land.made.plan import Marker, Place, Plan, Region
from terrain_demo.music.mood import Cue
from terrain_demo.world.lamps import Lamp
from terrain_demo.world.materials import Material, read_materials
from terrain_demo.world.models import UP_AXES, Part, read_model
from terrain_demo.world.path_file import find_path
from terrain_demo.world.props import Placement
from terrain_demo.world.world_map import MAP_SETTINGS, MapEntry, read_map_entry, read_settings

SHIPPED_MODELS = {file.stem: file for file in sorted((SHIPPED / "data" / "models").glob("*.glb"))}
MOST_MARKERS, MOST_PLACES, MOST_REGIONS, MOST_PROPS, MOST_PROP_TRIANGLES = 500, 500, 16, 256, 2_000_000
MOST_REGION_SAMPLES = 2 * WHOLE_SIDE_LIMIT**2  # in all: each process that makes tiles holds a copy
MOST_LAMPS = 16  # on one prop
_TALLEST, _WIDEST = 20_000.0, 1e6

# For each kind: what it needs, and what else it takes, besides where it is and how large.
_KINDS: dict[str, tuple[list[str], list[str]]] = {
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
_DEPTHS = {"river": 3.0, "lake": 15.0}
_ONLY_LINES = ("ridge", "canyon", "river", "road")
_LAND = {  # least and most
    "height": (-_TALLEST, _TALLEST),
    "hills": (0, 1000),
    "mountains": (0, _TALLEST),
    "clearing": (0, WORLD_LIMIT),
    "sea_level": (-_TALLEST, _TALLEST),
    "tree_line": (-_TALLEST, _TALLEST),
    "snow_line": (-_TALLEST, _TALLEST),
}

Loaded = TypeVar("Loaded")


@dataclass(frozen=True)
class WorldFile:
    plan: Plan
    placements: list[Placement]
    path: Path | None  # its own default flight
    materials: dict[str, Material]
    cues: list[Cue]
    map: MapEntry | None
    lines: dict[str, float]  # those of the climate that it gives


def read_world_file(file: Path, sources: list[Path]) -> WorldFile:
    """The files that it names are added to `sources`, even if they then cannot be read."""
    document = read_document(file)
    others = ["version", "land", "markers", "props", "path", "materials", "music"]
    has_map = "map" in document.entries()
    fields = (
        document.fields(["map"], ["seed", *others])
        if has_map
        else document.fields(["seed"], ["regions", "map", *others])
    )
    named = _NamedFiles(sources)

    def listed(name: str, most: int) -> list[Value]:
        return fields[name].items(most) if name in fields else []

    land: dict[str, Any] = {}
    if "land" in fields:
        given = fields["land"].fields([], vars(Plan.climate) if has_map else _LAND)
        land = {name: value.number(*_LAND[name]) for name, value in given.items()}
    lines = {name: land.pop(name) for name in vars(Plan.climate) if name in land}
    plan = Plan(
        seed=fields["seed"].whole_number(-(2**53), 2**53) if "seed" in fields else 0,
        markers=tuple(map(_marker, listed("markers", MOST_MARKERS))),
        regions=_regions(listed("regions", MOST_REGIONS), named),
        climate=replace(Plan.climate, **lines),
        **land,
    )
    placements = [_placement(entry, named) for entry in listed("props", MOST_PROPS)]
    if sum(len(part.triangles) for each in placements for part in each.parts) > MOST_PROP_TRIANGLES:
        raise fields["props"].error(
            f"these come to more than the limit of {MOST_PROP_TRIANGLES:,} triangles."
        )
    path = (
        blaming(fields["path"], lambda: find_path(fields["path"].text(), file.parent))
        if "path" in fields
        else None
    )
    materials = {}
    if "materials" in fields:
        materials = blaming(fields["materials"], lambda: read_materials(named.file(fields["materials"])))
    cues = list(map(_cue, listed("music", MOST_MARKERS)))
    held = read_map_entry(fields["map"], named.file) if has_map else None
    return WorldFile(plan, placements, path, materials, cues, held, lines)


class _NamedFiles:
    def __init__(self, files: list[Path]) -> None:
        self.files = files
        self._models: dict[tuple[Path, str], tuple[Part, ...]] = {}

    def file(self, value: Value) -> Path:
        self.files.append(value.file.parent / as_path(value.text()))
        return self.files[-1]

    def model(self, value: Value, up: str) -> tuple[Part, ...]:
        file = SHIPPED_MODELS.get(value.text().lower()) or self.file(value)
        if not file.suffix:
            raise value.error(f"model must be a file's name, or one of {', '.join(SHIPPED_MODELS)}.")
        if (file, up) not in self._models:
            self._models[file, up] = blaming(value, lambda: read_model(file, self.files, up))
        return self._models[file, up]


def blaming(value: Value, load: Callable[[], Loaded]) -> Loaded:
    try:
        return load()
    except UserError as error:
        raise value.error(str(error).removeprefix(f"{value.file}, line {value.line}: ")) from error


def _place(value: Value) -> Place:
    x, y = value.numbers(2, -WORLD_LIMIT, WORLD_LIMIT)
    return x, y


def _marker(entry: Value) -> Marker:
    given = entry.entries()
    if "kind" not in given:
        entry.fields(["kind"], ["at", "radius", "through", "width", "height", "depth", "level", "heading"])
    kind = given["kind"].choice(_KINDS)
    needs, takes = _KINDS[kind]
    entry = replace(entry, name=f"this {kind}")
    if "through" in given or kind in _ONLY_LINES:
        fields = entry.fields(["kind", "through", "width", *needs], takes)
        places = tuple(map(_place, fields["through"].items(MOST_PLACES)))
        if len(set(places)) < 2:
            raise fields["through"].error("through needs at least two places, such as [[0, 0], [500, 200]].")
        radius = fields["width"].number(1, _WIDEST) / 2
    else:
        fields = entry.fields(["kind", "at", "radius", *needs], takes)
        places, radius = (_place(fields["at"]),), fields["radius"].number(1, _WIDEST)

    level = None
    if "level" in fields and fields["level"].is_list and kind != "lake":
        start, end = fields["level"].numbers(2, -_TALLEST, _TALLEST)
        level = start, end
    elif "level" in fields:
        level = (fields["level"].number(-_TALLEST, _TALLEST),) * 2
    return Marker(
        kind,
        places,
        radius,
        height=fields["height"].number(-_TALLEST if kind == "plain" else 0, _TALLEST)
        if "height" in fields
        else None,
        depth=fields["depth"].number(0, _TALLEST) if "depth" in fields else _DEPTHS.get(kind, 0.0),
        level=level,
        heading=fields["heading"].number(-360, 360) if "heading" in fields else 0.0,
    )


def _regions(entries: list[Value], named: _NamedFiles) -> tuple[Region, ...]:
    regions = []
    for entry in entries:
        regions.append(_region(entry, named))
        if sum(each.heights.size for each in regions) > MOST_REGION_SAMPLES:
            raise entry.error(
                f"the regions come to more than the limit of {MOST_REGION_SAMPLES:,} samples. "
                "Crop or shrink them, or use `map`."
            )
    return tuple(regions)


def _region(entry: Value, named: _NamedFiles) -> Region:
    fields = entry.fields(["heightmap", "at"], ["blend", *MAP_SETTINGS])
    options: dict[str, Any] = read_settings({name: fields[name] for name in MAP_SETTINGS if name in fields})
    file = named.file(fields["heightmap"])
    read = blaming(fields["heightmap"], lambda: read_elevation(file, **options))
    blend = fields["blend"].number(0, _WIDEST) if "blend" in fields else 30 * max(read.cell)
    return Region(read.heights, _place(fields["at"]), read.cell, blend)


def _placement(entry: Value, named: _NamedFiles) -> Placement:
    fields = entry.fields(["model", "at"], ["heading", "scale", "height", "up", "lights"])
    parts = named.model(fields["model"], fields["up"].choice(UP_AXES) if "up" in fields else "y")
    scale = fields["scale"].number(1e-4, 1e4) if "scale" in fields else 1.0
    if (reach := scale * max(float(np.abs(part.positions).max()) for part in parts)) > WORLD_LIMIT:
        raise entry.error(
            f"{fields['model'].text()} reaches {reach:.3g} m from its origin; the limit is "
            f"{WORLD_LIMIT:,.0f} m. Look for a stray vertex, or give a smaller scale."
        )
    return Placement(
        parts,
        _place(fields["at"]),
        height=fields["height"].number(-_TALLEST, _TALLEST) if "height" in fields else None,
        heading=fields["heading"].number(-360, 360) if "heading" in fields else 0.0,
        scale=scale,
        founded=fields["model"].text().lower() in SHIPPED_MODELS,
        lamps=tuple(map(_lamp, fields["lights"].items(MOST_LAMPS))) if "lights" in fields else (),
    )


def _cue(entry: Value) -> Cue:
    fields = entry.fields(["at", "radius", "section"])
    section = fields["section"].text()
    order = fields["section"].whole_number(0, 65535) if section.isdecimal() else None
    return Cue(_place(fields["at"]), fields["radius"].number(1, _WIDEST), section if order is None else order)


def _lamp(entry: Value) -> Lamp:
    fields = entry.fields(["at"], ["colour", "radius", "blink"])
    given: dict[str, Any] = {
        name: fields[name].number(0.01, 1000) for name in fields.keys() & {"radius", "blink"}
    }
    if "colour" in fields:
        given["colour"] = fields["colour"].numbers(3, 0, 1)
    return Lamp(np.array(fields["at"].numbers(3, -_WIDEST, _WIDEST)), **given)
