"""Reading a world file. docs/worlds.md describes the format."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from terrain_demo.assets.materials import Material, read_materials
from terrain_demo.base.document import Value, read_document
from terrain_demo.base.geometry import WORLD_LIMIT
from terrain_demo.music.mood import Cue
from terrain_demo.terrain.biome import BIOMES
from terrain_demo.terrain.dem.elevation import WHOLE_SIDE_LIMIT, read_elevation
from terrain_demo.terrain.procedural.plan import Plan, Region
from terrain_demo.world.file_values import MAX_HEIGHT, MAX_WIDTH, NamedFiles, blaming, read_place
from terrain_demo.world.flight_files import find_path
from terrain_demo.world.landmarks import MAX_NAMED_PLACES, Landmark, PlaceEntry, marker_landmark
from terrain_demo.world.layers.entries import MAX_LAYERS, LayerEntry, read_layer_entry
from terrain_demo.world.marker_entries import read_marker
from terrain_demo.world.prop_entries import MAX_PROPS, read_props
from terrain_demo.world.props import Placement
from terrain_demo.world.world_map import LOOK_SETTINGS, MAP_SETTINGS, MapEntry, read_map_entry, read_settings

MAX_MARKERS = 500
MAX_REGIONS = 16
MAX_REGION_SAMPLES = 2 * WHOLE_SIDE_LIMIT**2  # in all regions together, since they are held in memory


_SECTIONS = "version", "land", "markers", "props", "path", "materials", "music", "places", "labels", "layers"
_LAND_RANGES = {  # the lowest and highest value of each key of `land`
    "height": (-MAX_HEIGHT, MAX_HEIGHT),
    "hills": (0, 1000),
    "mountains": (0, MAX_HEIGHT),
    "clearing": (0, WORLD_LIMIT),
    "sea_level": (-MAX_HEIGHT, MAX_HEIGHT),
    "tree_line": (-MAX_HEIGHT, MAX_HEIGHT),
    "snow_line": (-MAX_HEIGHT, MAX_HEIGHT),
}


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
    has_map = "map" in document.entries()
    fields = (
        document.fields(["map"], ["seed", *_SECTIONS])
        if has_map
        else document.fields(["seed"], ["regions", "map", *_SECTIONS])
    )
    named = NamedFiles(sources)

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
        markers=tuple(map(read_marker, listed("markers", MAX_MARKERS))),
        regions=_regions(listed("regions", MAX_REGIONS), named),
        climate=replace(Plan.climate, **lines),
        **land,
    )
    placements = read_props(fields["props"], named) if "props" in fields else []
    path, materials = None, {}
    if "path" in fields:
        with blaming(fields["path"]):
            path = find_path(fields["path"].text(), file.parent)
    if "materials" in fields:
        with blaming(fields["materials"]):
            materials = read_materials(named.file(fields["materials"]))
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


def _name(entry: Value) -> str:
    return entry.entries()["name"].text() if "name" in entry.entries() else ""


def _regions(entries: list[Value], named: NamedFiles) -> tuple[Region, ...]:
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


def _region(entry: Value, named: NamedFiles) -> Region:
    fields = entry.fields(["heightmap", "at"], ["blend", *MAP_SETTINGS])
    options: dict[str, Any] = read_settings({name: fields[name] for name in MAP_SETTINGS if name in fields})
    file = named.file(fields["heightmap"])
    with blaming(fields["heightmap"]):
        read = read_elevation(file, **options)
    blend = fields["blend"].number(0, MAX_WIDTH) if "blend" in fields else 30 * max(read.cell)
    return Region(read.heights, read_place(fields["at"]), read.cell, blend)


def _cue(entry: Value) -> Cue:
    """Read an entry of `music`."""
    fields = entry.fields(["at", "radius", "section"])
    section = fields["section"].text()
    order = fields["section"].whole_number(0, 65535) if section.isdecimal() else None
    return Cue(
        read_place(fields["at"]), fields["radius"].number(1, MAX_WIDTH), section if order is None else order
    )
