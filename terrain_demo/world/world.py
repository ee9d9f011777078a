"""A land, with what stands on it, what is known about it and the flights over it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np

from terrain_demo.assets.materials import Material, read_materials
from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import SHIPPED
from terrain_demo.base.geometry import Floats
from terrain_demo.download.place import Place
from terrain_demo.download.store import Credit
from terrain_demo.music.mood import Cue
from terrain_demo.settings import MAP_OVERRIDES, Settings
from terrain_demo.sky.conditions import DEFAULT_OBSERVER
from terrain_demo.sky.ephemeris import Observer
from terrain_demo.terrain.colour_scale import ColourScale
from terrain_demo.terrain.dem.formats.numpy_file import HeightArray
from terrain_demo.terrain.dem.globe import Globe
from terrain_demo.terrain.dem.hole_mask import HoleMask
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.painted import PaintedLand
from terrain_demo.terrain.procedural.plan import Plan
from terrain_demo.world.collision.solids import Solids
from terrain_demo.world.downloaded import Download, Fetching, focus_of, import_land
from terrain_demo.world.edit_history import EditHistory
from terrain_demo.world.endless import open_endless
from terrain_demo.world.fingerprint import Fingerprints
from terrain_demo.world.flight_files import is_flight_file, shown_track
from terrain_demo.world.height_colours import with_height_colours
from terrain_demo.world.imported import ImportedMap
from terrain_demo.world.lamps import Lamp
from terrain_demo.world.landmarks import Landmark, NamedPoints
from terrain_demo.world.layers.entries import LayerEntry
from terrain_demo.world.layers.layer import Layer
from terrain_demo.world.layers.loading import load_layers
from terrain_demo.world.props import Prop
from terrain_demo.world.site import Site, survey
from terrain_demo.world.tracks.on_map import MapTrack, load_track
from terrain_demo.world.world_file import read_world_file
from terrain_demo.world.world_map import under

LandSource = list[Path] | HeightArray | Place  # no files means the built-in world

BUILT_IN = SHIPPED / "data" / "world.yaml"
_NO_FINGERPRINTS = Fingerprints("", "")


@dataclass(frozen=True)
class World:
    """An open land with its edits, props, materials and facts. `open_world` makes one."""

    land: EditedLand
    bounds: Floats  # south-west and north-east corners of the part worth seeing
    name: str = ""
    fingerprints: Fingerprints = _NO_FINGERPRINTS
    facts: dict[str, Any] = field(default_factory=dict)  # for `info`
    props: list[Prop] = field(default_factory=list)
    own_path: Path | None = None
    file: Path | None = None  # if it is a world file
    sources: list[Path] = field(default_factory=list)  # all that it was read from
    height_scale: float = 1.0
    given: LandSource = field(default_factory=list)  # what `open_world` was given, to open it again
    globe: Globe | None = None
    holes: HoleMask | None = None  # a map's samples that had no data
    tile_folders: list[Path] = field(default_factory=list)  # that a map was read from
    materials: dict[str, Material] = field(default_factory=read_materials)
    lamps: list[Lamp] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)  # for the music
    layers: list[Layer] = field(default_factory=list)  # the world file's, and then those of LAYERS
    layer_files: list[Path] = field(default_factory=list)
    landmarks: tuple[Landmark, ...] = ()  # that its world file names
    named_points: tuple[NamedPoints, ...] = ()  # for labels, from vector layers
    shows_labels: bool = True  # under LABELS "auto"
    track: MapTrack | None = None  # the one that is drawn
    focus: tuple[float, float] | None = None  # x and y in metres of the place that its tour opens on
    download: Download | None = None
    colour_scale: ColourScale | None = None  # of DRAPE "height", or of a drape that is data
    own_contours: float = 0.0  # the world file's interval, in true metres
    history: EditHistory = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "history", EditHistory(self.land))

    @property
    def fingerprint(self) -> str:
        """A hash that is the same for the same heights, water, drape, biome and cover, on any machine."""
        return self.fingerprints.exact

    @cached_property
    def layer_fingerprints(self) -> list[str]:
        """A hash of what each layer draws. They are no part of the land's, since they move no height."""
        return [layer.fingerprint for layer in self.layers]

    @property
    def is_procedural(self) -> bool:
        """Whether the land is endless noise and markers, whose tiles are slow to make."""
        return self.land.samples is None

    @property
    def files(self) -> list[Path]:
        """Every file that the picture depends on."""
        return [*self.sources, *(file for material in self.materials.values() for file in material.files)]

    @property
    def credits(self) -> tuple[Credit, ...]:
        """Those of any downloaded data."""
        return self.download.files.credits if self.download else ()

    @cached_property
    def solids(self) -> Solids:
        return Solids(self.land, self.props)

    @cached_property
    def site(self) -> Site:
        return survey(self.land.base, self.bounds)

    @cached_property
    def observer(self) -> Observer:
        """The place that the sun's and the moon's courses are worked out for."""
        if not self.globe:
            return DEFAULT_OBSERVER
        latitude, longitude = np.ravel(self.globe.to_degrees(*self.bounds.mean(axis=0)[:, None])).tolist()
        return Observer(latitude, (longitude + 180) % 360 - 180) if abs(latitude) <= 90 else DEFAULT_OBSERVER

    def contour_interval(self, settings: Settings) -> float:
        """Return the true metres between contours, or 0 for none."""
        return self.own_contours if settings.contours is None else settings.contours

    def shows_plants(self, settings: Settings) -> bool:
        """Return whether plants stand on the land. They would hide its contours or its colour scale."""
        return settings.draw_props and not (self.colour_scale or self.contour_interval(settings))

    def load_track(self, file: Path) -> MapTrack:
        """Read a track, and place it on this land."""
        return load_track(file, self.globe, self.land, self.height_scale)

    @classmethod
    def of_map(cls, land: Land) -> "World":
        """Return a world that is only this finite land."""
        assert land.samples
        return cls(EditedLand(land), np.array([(0, 0), (np.array(land.samples) - 1) * land.cell]))


def open_world(
    land: Path | LandSource | None,
    settings: Settings,
    named: list[Path] | None = None,
    drains_sea: bool = False,
    fetching: Fetching = "all",
) -> World:
    """Open a world file, elevation files, an array or a place, or else the built-in world.

    `named` collects the files that a world file names, whether or not it opens. With `drains_sea`, heights
    under a map's sea are those of its bed.
    """
    source = [land] if isinstance(land, Path) else land or [BUILT_IN]
    files = source if isinstance(source, list) else []
    if flight := next(filter(is_flight_file, files), None):
        raise UserError(f"{flight}: is a path or a track, not a land. Put it after --path, or open it alone.")
    if len(files) == 1 and files[0].suffix.lower() in (".yaml", ".yml"):
        world = _open_world_file(files[0], settings, [] if named is None else named, drains_sea, fetching)
    else:
        world = _imported_world(*import_land(source, settings, drains_sea, fetching), settings)
    given = [LayerEntry(each) if isinstance(each, Path) else each for each in settings.layer_entries]
    world = _with_layers(world, cast(list[LayerEntry], given), named)
    if file := shown_track(settings, world.own_path):
        world = replace(world, track=world.load_track(file), sources=[*world.sources, file])
    return replace(world, given=source)


def _with_layers(world: World, entries: list[LayerEntry], named: list[Path] | None) -> World:
    """Return a world with more layers, whose fills are painted on its land."""
    if not entries:
        return world
    files: list[Path] = []
    try:
        layers = load_layers(entries, world.land, world.globe, world.layers, files)
    finally:
        if named is not None:
            named += files
    fills = [layer.areas for layer in layers[len(world.layers) :] if len(layer.areas.boxes)]
    return replace(
        world,
        land=EditedLand(PaintedLand(world.land.base, fills)) if fills else world.land,
        layers=layers,
        named_points=tuple(layer.named for layer in reversed(layers) if layer.named),
        layer_files=[*world.layer_files, *files],
        sources=[*world.sources, *files],
        facts=world.facts | {"layers": [f"{layer.name}: {layer.contents}" for layer in layers]},
    )


def _imported_world(read: ImportedMap, download: Download | None, settings: Settings) -> World:
    world, fingerprints = World.of_map(read.land), read.fingerprints
    if download and (ground := download.ground_fingerprint(settings.height_scale)):
        fingerprints = fingerprints._replace(ground=ground)
    world = replace(
        world,
        name=read.name,
        fingerprints=fingerprints,
        facts=read.facts | {"overrides": settings.overrides(MAP_OVERRIDES)},
        height_scale=settings.height_scale,
        sources=read.sources,
        globe=read.globe,
        holes=read.holes,
        tile_folders=read.folders,
        own_path=download.order.place.track if download and download.order.place else None,
        focus=focus_of(download),
        download=download,
        colour_scale=read.colour_scale,
    )
    return with_height_colours(world, settings)


def _open_world_file(
    file: Path, settings: Settings, named: list[Path], drains_sea: bool, fetching: Fetching
) -> World:
    read = read_world_file(file, named)
    yards = [yard for placement in read.placements for yard in placement.yard()]
    plan = replace(read.plan, markers=(*read.plan.markers, *yards))
    if read.biome and settings.biome == "auto":
        settings = replace(settings, biome=read.biome[0], sources=settings.sources | {"BIOME": read.biome[1]})
    settings = under(settings, read.look, str(file))
    if read.map:
        settings = read.map.under(settings)
        world = _imported_world(*read.map.open(plan, read.lines, settings, drains_sea, fetching), settings)
    else:
        world = _endless_world(plan, read.lines, settings)
    world = _with_layers(world, read.layers, named)
    props = [placement.prop(world.land) for placement in read.placements]
    named_props = (
        Landmark(name, "place", *prop.top(world.land))
        for name, prop in zip(read.prop_names, props, strict=True)
        if name
    )
    places = (
        each.landmark(world.globe, world.bounds if world.land.samples else None) for each in read.places
    )
    return replace(
        world,
        name=file.name,
        facts=world.facts | {"markers": len(read.plan.markers), "props": len(props)},
        props=props,
        own_path=read.path,
        file=file,
        sources=[file, *named, *world.sources],
        materials=world.materials | read.materials,
        lamps=[lamp for prop in props for lamp in prop.lamps],
        cues=read.cues,
        landmarks=(*places, *named_props, *read.named_markers),
        shows_labels=read.shows_labels,
        own_contours=read.contours,
    )


def _endless_world(plan: Plan, lines: dict[str, float], settings: Settings) -> World:
    land, bounds, fingerprints, facts = open_endless(plan, lines, settings)
    world = World(EditedLand(land), bounds, "", fingerprints, facts, height_scale=settings.height_scale)
    return with_height_colours(world, settings)
