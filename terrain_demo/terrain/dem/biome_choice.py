"""Chooses a map's biome, and fits that biome's plants to the map, from what can be known of the place."""

from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats32
from terrain_demo.base.kernels import Records
from terrain_demo.terrain.biome import ALPINE, ARCTIC, BARREN, DESERT, HABITS, TEMPERATE, TROPICAL, Habit
from terrain_demo.terrain.cover import Climate
from terrain_demo.terrain.dem.climate import barren_climate, climate_for, highest_tree_line
from terrain_demo.terrain.dem.cover_legend import KINDS
from terrain_demo.terrain.dem.dry_regions import dry_region

_TROPICS = 24.0  # degrees of latitude
_POLAR = 66.0
_MAX_ONE_CLIMATE = 1.5e6  # metres across a map
_DRY_WOODS_DEPTH = 1350.0  # metres from a desert range's tree line down to where its woods open out
OUT_OF_REACH = 2000.0  # metres above a map's top, for a line that is to have no effect


class Locality(NamedTuple):
    """What is known of a map's place. Heights are true metres, without any exaggeration."""

    centre: tuple[float, float] | None  # latitude and longitude
    is_off_earth: bool
    width: float  # metres, along its longer side
    low: float
    high: float
    heights: Floats32  # of the land at points all over the map, shape (n,)
    shares: Records | None  # the cover raster's, at those points


def choose_biome(place: Locality) -> tuple[str, str]:
    """Return the likeliest biome, and the reason as words that can follow "since"."""
    if place.is_off_earth:
        return BARREN, "its coordinate system is not the Earth's"
    if place.centre is None:
        return TEMPERATE, "the land has no place on the globe"
    if place.width > _MAX_ONE_CLIMATE:
        return TEMPERATE, "the map spans too many climates to choose one"
    latitude, longitude = place.centre
    tree_line, cover = highest_tree_line(latitude), _mean_cover(place)
    if abs(latitude) > _POLAR or latitude < -56 or (latitude > 59 and -95 < longitude < -12):
        return ARCTIC, "it lies in the far north" if latitude > 0 else "it lies in the far south"
    is_lush = cover.get("forest", 0) > 0.75 or cover.get("snow", 0) > 0.05
    region = dry_region(latitude, longitude)
    if region and not is_lush and (region.is_extreme or np.percentile(place.heights, 80) < tree_line):
        return DESERT, f"it lies in {region.name}"
    if np.percentile(place.heights, 90) > 0.8 * tree_line:
        return ALPINE, "much of it is near or above the tree line"
    if cover.get("rock", 0) + cover.get("scrub", 0) > 0.6 and abs(latitude) < 50:
        return DESERT, "its cover is mostly scrub and bare ground"
    if abs(latitude) < _TROPICS:
        return TROPICAL, "it lies in the tropics"
    return TEMPERATE, "it lies in the middle latitudes, outside the dry regions"


def fit_climate(biome: str, place: Locality, usual: Climate, stretch: float) -> Climate:
    """Return the lines to draw, given those that the heights and the latitude alone suggest."""
    low, high = place.low * stretch, place.high * stretch
    if biome == BARREN:
        return barren_climate(low, high)
    if place.is_off_earth:
        usual = climate_for(low, high)
    trees, snow = usual.tree_line, usual.snow_line
    latitude = place.centre[0] if place.centre else None
    if biome in (DESERT, TROPICAL):  # no wind bares the tops of these
        trees = high + OUT_OF_REACH if latitude is None else max(trees, highest_tree_line(latitude) * stretch)
        snow = max(snow, trees + 900 * stretch)
    elif biome == ALPINE and latitude and place.high > highest_tree_line(latitude):
        trees = max(trees, 0.92 * highest_tree_line(latitude) * stretch)
    elif biome == ALPINE:  # asked for, on land that is too low for it
        trees, snow = min(trees, low + 0.45 * (high - low)), min(snow, low + max(0.8 * (high - low), 300))
    elif biome == ARCTIC:
        trees, snow = min(trees, low + 0.12 * (high - low)), min(snow, low + max(0.7 * (high - low), 300))
    if place.shares is not None and _mean_cover(place):
        wooded = place.heights[place.shares["forest"] > 0.5] * stretch
        # The cover says where trees and snow are, so the lines only shade the highest woods and pastures.
        trees = max(trees, float(np.percentile(wooded, 99.5)) + 60) if len(wooded) else trees
        trees, snow = trees if place.centre else high + OUT_OF_REACH, high + OUT_OF_REACH
    return Climate(trees, snow)


def fit_habit(biome: str, place: Locality, climate: Climate, stretch: float) -> Habit:
    """Return a biome's habit, with the lines and the farming that suit this map."""
    habit, relief = HABITS[biome]._replace(tree_line=climate.tree_line), place.high - place.low
    region = dry_region(*place.centre) if place.centre else None
    if biome == DESERT and region and region.is_extreme:
        return habit._replace(wood_line=1e7, woods=-2.0, scrub=0.03, stony=0.8, sandy=1.0)
    if biome == DESERT:
        wood_line = place.low + max(0.65 * relief, 700)
        if region and place.centre:
            wood_line = highest_tree_line(place.centre[0]) - _DRY_WOODS_DEPTH
        return habit._replace(wood_line=wood_line * stretch)
    if biome == TEMPERATE and place.centre:
        # Lowland is farmed, with woods on its slopes, and hill country is wooded but for some of its floors.
        hilliness = float(np.clip(np.ptp(np.percentile(place.heights, (5, 95))) / 350 - 0.3, 0, 1))
        is_farmed = abs(place.centre[0]) < 61 and place.width < _MAX_ONE_CLIMATE and not _mean_cover(place)
        return habit._replace(woods=-0.5 + 1.15 * hilliness, farms=float(is_farmed))
    return habit


def _mean_cover(place: Locality) -> dict[str, float]:
    """Return each kind's share of the land, or nothing unless a cover raster has data for most of it."""
    if place.shares is None:
        return {}
    means = {kind: float(place.shares[kind].mean()) for kind in KINDS}
    return means if sum(means.values()) > 0.8 else {}
