"""Opens the plan of a world file as endless land, as `imported.py` opens a map."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.settings import Settings
from terrain_demo.terrain.biome import ENDLESS_CLIMATES, TEMPERATE
from terrain_demo.terrain.procedural.endless import EndlessLand
from terrain_demo.terrain.procedural.plan import Plan
from terrain_demo.world.fingerprint import Fingerprints, digest

_DEFAULT_BOUNDS = np.array([[-5000.0, -5000.0], [5000.0, 5000.0]])


class OpenEndless(NamedTuple):
    """An endless land, and what is known about it."""

    land: EndlessLand
    bounds: Floats  # the south-west and north-east corners of the part worth seeing
    fingerprints: Fingerprints
    facts: dict[str, Any]  # for `info`


def open_endless(plan: Plan, lines: dict[str, float], settings: Settings) -> OpenEndless:
    """Open a plan's land. `lines` are the tree line and snow line in metres, if its file gives them."""
    biome = TEMPERATE if settings.biome == "auto" else settings.biome
    climate = replace(ENDLESS_CLIMATES.get(biome, plan.climate), **lines)
    land = EndlessLand(replace(plan, climate=climate), settings.draw_water, settings.height_scale, biome)
    reason = "endless land has no place on the globe" if settings.biome == "auto" else "BIOME says so"
    facts = {
        "format": "world file, without end",
        **dict.fromkeys(("width", "height", "min", "max")),
        "nodata_count": 0,
        "cell_size": land.cell,
        "regions": len(plan.regions),
        "biome": biome,
        "biome_reason": reason,
        "overrides": settings.overrides(["HEIGHT_SCALE", "BIOME"]),
    }
    regions = [
        part
        for each in plan.regions
        for part in (each.heights.data, each.heights.shape, each.at, each.cell, each.blend)
    ]
    fingerprints = Fingerprints.of(
        lambda with_water, _: digest(replace(plan, regions=()), with_water, settings.height_scale, *regions),
        settings.draw_water,
    )
    fingerprints = fingerprints if biome == TEMPERATE else fingerprints.looking(biome)
    return OpenEndless(land, _bounds(plan), fingerprints, facts)


def _bounds(plan: Plan) -> Floats:
    """Return the corners of a box round an endless world's markers and regions, shape (2, 2)."""
    corners = [np.add(marker.places, side * marker.radius) for marker in plan.markers for side in (-1, 1)]
    corners += [
        each.at + np.array([(0, 0), np.multiply(each.heights.shape[::-1], each.cell)])
        for each in plan.regions
    ]
    if not corners:
        return _DEFAULT_BOUNDS
    low, high = np.vstack(corners).min(axis=0), np.vstack(corners).max(axis=0)
    margin = 0.6 * max(float((high - low).max()), 500.0)  # so that a tour can go round them
    return np.array([low - margin, high + margin])
