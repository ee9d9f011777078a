"""Opens a user's elevation files, or an array of heights, as a land."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.settings import Settings
from terrain_demo.terrain.colour_scale import HEIGHT, ColourScale
from terrain_demo.terrain.cover import Climate
from terrain_demo.terrain.dem.climate import barren_climate, climate_for
from terrain_demo.terrain.dem.drape import Drape
from terrain_demo.terrain.dem.elevation import OpenMap, open_array, open_map
from terrain_demo.terrain.dem.formats.numpy_file import HeightArray
from terrain_demo.terrain.dem.formats.raster import Reading
from terrain_demo.terrain.dem.globe import Globe, MapGlobe
from terrain_demo.terrain.dem.hole_mask import HoleMask
from terrain_demo.terrain.dem.large_map import LargeMap
from terrain_demo.terrain.dem.tile_bounds import cached_bounds
from terrain_demo.terrain.dem.water import Water
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.fingerprint import Fingerprints, digest
from terrain_demo.world.height_colours import colouring_of
from terrain_demo.world.map_look import NO_WISHES, Wishes, dress_map

_USUAL_LATITUDE = 45.0  # for real heights from an unknown place


@dataclass(frozen=True)
class ImportedMap:
    """A land made from elevation files or an array, and what is known about it."""

    land: Land
    name: str
    fingerprints: Fingerprints
    facts: dict[str, Any]  # for `info`
    sources: list[Path]  # all that it was read from
    globe: Globe | None
    holes: HoleMask | None  # the samples that were filled, if any
    folders: list[Path]  # those that were searched for tiles
    hashed_climate: Climate  # the lines in its fingerprint, which no biome or cover moves
    colour_scale: ColourScale | None = None  # if its drape is data


def import_map(
    source: list[Path] | HeightArray,
    settings: Settings,
    drains_sea: bool = False,
    wishes: Wishes = NO_WISHES,
    once_placed: Callable[[Globe | None, Floats], Settings] | None = None,
) -> ImportedMap:
    """Open a map. With `drains_sea`, heights under its sea are the bed's, but the fingerprint stays.

    `once_placed` is given the map's place and its corners in metres, and returns the settings to go on with.
    """
    reading = Reading(**{each.name: getattr(settings, each.name) for each in fields(Reading)})
    if isinstance(source, HeightArray):
        read, name, files = open_array(source, reading), "array", []
    else:
        read, files = open_map(source, reading), source
        name = files[0].absolute().name + f" and {len(files) - 1} more" * (len(files) > 1)
    found, (height, width) = read.findings, read.bed.levels[0].shape

    placed = found.placement and MapGlobe.of(found.placement, (height, width), found.cell)
    globe = placed if found.is_on_earth else None
    middle = np.array([[width - 1], [height - 1]]) * np.array(found.cell)[:, None] / 2
    centre = [float(each[0]) for each in globe.to_degrees(*middle)] if globe else None
    if once_placed:
        settings = once_placed(globe, np.array([(0, 0), 2 * middle[:, 0]]))

    water, water_notes = _water(read, settings)
    # A scale below 1 is most often a change of unit, which gives the true heights.
    stretch = max(settings.height_scale, 1)
    latitude = centre[0] if centre else None if found.step else _USUAL_LATITUDE
    climate = climate_for(max(found.low, water.level), found.high, latitude, stretch)
    if found.is_off_earth:
        climate = barren_climate(found.low, found.high)
    drape = None
    if settings.drape not in ("none", HEIGHT):
        metres = placed.metres if placed else None
        drape = Drape(settings.drape, (width, height), found.cell, metres, colouring_of(settings))
    held = replace(water, is_drained=True) if drains_sea and water.level > -math.inf else water
    parts = read.bed, found.cell, climate, held, drape.paint if drape else None
    if read.is_large:
        land: Heightmap = LargeMap(*parts, cached_bounds(found.digest, read.bed, held.floor))
    else:
        land = Heightmap(*parts)
    look = dress_map(land, found, centre, placed.metres if placed else None, settings, wishes)

    facts = {
        "format": found.format,
        "width": width,
        "height": height,
        "min": found.low,
        "max": found.high,
        "nodata_count": found.nodata_count,
        "cell_size": found.cell,
        "step": found.step,
        "centre": centre,
        "sea_level": water.level if water.level > -math.inf else None,
        **look.facts,
        "assumed": [*found.assumed, *water_notes, *look.notes, *(drape.notes if drape else [])],
    }

    def hashed(with_water: bool, with_drape: bool) -> str:
        is_drained = not with_water and settings.sea_level != -math.inf
        image = drape.fingerprint if drape and with_drape else None
        return digest(
            (found.digest, found.cell, (water.level, bool(water.sheets), is_drained, climate, image))
        )

    fingerprints = Fingerprints.of(hashed, settings.draw_water)
    if look.identity:
        fingerprints = fingerprints.looking(*look.identity)
    holes = None if read.holes is None else HoleMask(read.holes, (width, height), found.cell)
    sources = read.files + look.files + (drape.files if drape else [])
    folders = [file for file in files if file.is_dir()]
    scale = drape.scale if drape else None
    return ImportedMap(land, name, fingerprints, facts, sources, globe, holes, folders, climate, scale)


def _water(read: OpenMap, settings: Settings) -> tuple[Water, list[str]]:
    """Return a map's water, and sentences for `info` on what was assumed."""
    found, level, notes = read.findings, settings.sea_level, []
    if level == -math.inf:
        return Water(), []
    if level is None:
        level = 0.0 if found.coast.floods else -math.inf
        if found.coast.why or found.low < 0:
            notes.append(f"{found.coast.why or 'The land below 0 m is taken as dry.'} SEA_LEVEL sets it.")
    if found.has_level_lakes:
        notes.append('Any ground that is perfectly level is a lake. SEA_LEVEL "none" keeps all dry.')
    return Water(float(level), read.level_water, not settings.draw_water), notes
