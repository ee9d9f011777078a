"""Gives a map its look: a biome, any cover raster, and the lines at which its trees end and snow begins."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from terrain_demo.settings import Settings
from terrain_demo.terrain.biome import BARREN, TEMPERATE
from terrain_demo.terrain.dem.biome_choice import OUT_OF_REACH, Locality, choose_biome, fit_climate, fit_habit
from terrain_demo.terrain.dem.cover_legend import KINDS, Legend
from terrain_demo.terrain.dem.cover_raster import CoverRaster
from terrain_demo.terrain.dem.placement import Placement
from terrain_demo.terrain.dem.prepare import Findings
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.map_cover import MapCover
from terrain_demo.terrain.points import grid_points

MIN_WOODED_WIDTH = 200.0  # metres: a smaller map is a model or a scan, which one tree would dwarf
_PROBES = 128  # along the longer side, at most


class Wishes(NamedTuple):
    """What a world file asks of a map's look, beyond the settings."""

    lines: Mapping[str, float]  # the tree line and snow line in metres, if it gives them
    legend: Legend


NO_WISHES = Wishes({}, Legend())


class Look(NamedTuple):
    """What there is to tell of a map's look."""

    facts: dict[str, Any]  # for `info`
    notes: list[str]  # sentences for `info`
    files: list[Path]  # the cover's
    identity: tuple[str, ...]  # for the fingerprint; empty if it is the look that the map has by default


def dress_map(
    land: Heightmap,
    found: Findings,
    centre: list[float] | None,
    metres: Placement | None,
    settings: Settings,
    wishes: Wishes,
) -> Look:
    """Choose a map's look and give it to the map. `centre` is its latitude and longitude, if it has them."""
    raster = None
    if settings.cover not in ("auto", "none"):
        raster = CoverRaster(settings.cover, wishes.legend, land.samples, land.cell, metres)
    stretch = max(settings.height_scale, 1)
    place = _survey(land, found, centre, raster, stretch)
    usual, reason = choose_biome(place)
    if usual == BARREN and "tree_line" in wishes.lines:
        usual, reason = TEMPERATE, "the world file gives it a tree line"
    biome, reason = (usual, reason) if settings.biome == "auto" else (settings.biome, "BIOME says so")
    climate = replace(fit_climate(biome, place, land.climate, stretch), **wishes.lines)
    pole = -1.0 if centre and centre[0] < 0 else 1.0
    cover = MapCover(biome, fit_habit(biome, place, climate, stretch), raster, pole, settings.draw_water)
    land.dress(cover, climate, not land.is_draped and biome != BARREN and place.width >= MIN_WOODED_WIDTH)

    facts: dict[str, Any] = {"biome": biome, "biome_reason": reason, "cover": None}
    facts |= dict.fromkeys(vars(climate)) if biome == BARREN else vars(climate)
    if not (raster and place.shares is not None):
        return Look(facts, [], [], () if biome == usual else (biome,))
    shares = {kind: round(float(place.shares[kind].mean()), 4) for kind in KINDS}
    facts["cover"] = {
        kind: shares[kind] for kind in sorted(KINDS, key=lambda each: -shares[each]) if shares[kind]
    }
    facts |= {name: None for name, line in vars(climate).items() if line >= found.high + OUT_OF_REACH}
    notes = list(raster.notes)
    if (missing := 1 - sum(shares.values())) > 0.02:
        notes.append(f"The cover says nothing of {missing:.0%} of the land, which is left to the biome.")
    return Look(facts, notes, raster.files, (biome, raster.fingerprint))


def _survey(
    land: Heightmap, found: Findings, centre: list[float] | None, raster: CoverRaster | None, stretch: float
) -> Locality:
    """Sample a map's dry land on a coarse grid."""
    # A power of two, so that a large map finds these samples in a coarse level of its pyramid.
    stride = 1 << (max(land.samples) // _PROBES).bit_length()
    east, north = (
        np.arange(0, count, stride) * cell for count, cell in zip(land.samples, land.cell, strict=True)
    )
    patch = land.patch(*grid_points(east, north), with_cover=False)
    is_dry = (patch.water <= 0) | (patch.water > 0).all()
    return Locality(
        (centre[0], centre[1]) if centre and np.isfinite(centre).all() else None,
        found.is_off_earth,
        float((np.subtract(land.samples, 1) * land.cell).max()),
        float(patch.height.min()) / stretch,
        found.high / stretch,
        patch.height[is_dry] / np.float32(stretch),
        raster.shares(patch.x[is_dry], patch.y[is_dry]) if raster else None,
    )
