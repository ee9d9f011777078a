"""Makes a place's grid of heights from elevation tiles.

One zoom covers the whole square. Finer zooms cover smaller squares round its middle, as far as a budget of
tiles goes, and each fades into the one below. All are resampled to the place's own projection.
"""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.base.errors import counted
from terrain_demo.base.geometry import Floats32
from terrain_demo.download.credits import MAPTERHORN_PIXELS, elevation_credit
from terrain_demo.download.fetcher import Fetcher
from terrain_demo.download.place import Box, Place, transverse_mercator
from terrain_demo.download.sea import needs_levelling
from terrain_demo.download.services import ServiceError, host_of
from terrain_demo.download.store import Layer
from terrain_demo.download.terrarium import TerrariumTiles
from terrain_demo.download.tiling import MAX_ZOOM, TileRange
from terrain_demo.terrain.dem.ellipsoid import EQUATOR
from terrain_demo.terrain.dem.placement import warp

MAX_CELLS = 4096  # a side: the largest map that is held in memory
_MIN_CELLS, _CELL_STEP = 256, 128
_USUAL_PIXELS, _TILE_MB = 512, 0.39  # a side of the tiles that the counts below are for, and their usual size
_COARSE_TILES, _WHOLE_TILES, _ALL_TILES = 4, 72, 110
ESTIMATED_MB = (_COARSE_TILES + _ALL_TILES) * _TILE_MB
_GLOBAL_ZOOM = 12  # the services have this wherever there is land
_FINE_ENOUGH = 1.3  # a pixel's width, in cells
_FADE = 0.1  # of a finer square's half width
_STRIP = 256  # columns
_STEPS_A_METRE = 256  # as the tiles have, which leaves a lake exactly level


class _Level(NamedTuple):
    """The tiles of one zoom, and the share of the place's width that they are used for."""

    tiles: TileRange
    share: float = 1.0


def fetch_heights(place: Place, fetcher: Fetcher, is_coarse: bool) -> Layer:
    """Return a place's heights from the first service that works. Those after it fill its gaps."""
    templates, failures = fetcher.services.elevation, list[str]()
    for first in range(len(templates)):
        if failures:
            fetcher.tell(f"For elevation, {failures[-1]}. Trying the next service.")
        try:
            return _from_services(
                place, [TerrariumTiles(each, fetcher) for each in templates[first:]], fetcher, is_coarse
            )
        except ServiceError as error:
            failures.append(str(error))
    raise ServiceError("; ".join(dict.fromkeys(failures)) or 'ELEVATION_URL is "none"')


def _from_services(place: Place, services: list[TerrariumTiles], fetcher: Fetcher, is_coarse: bool) -> Layer:
    lead, levels = services[0], [_Level(TileRange.finest(place.box(), _COARSE_TILES, _GLOBAL_ZOOM))]
    if is_coarse:
        lead.load(levels[0].tiles.tiles())
    if not (is_first_look := bool(lead.tile_pixels)):
        finest = _finest_zoom(place, lead)
        if not lead.tile_pixels:
            lead.load(levels[0].tiles.tiles())
        if not lead.tile_pixels:
            raise ServiceError(
                f"{host_of(lead.template)} has no tile there at any zoom, not even of open sea"
            )
        levels = _plan(place, finest, lead.tile_pixels)
        tiles = [tile for level in levels for tile in level.tiles.tiles()]
        if count := lead.count_unfetched(tiles):
            size = count * _TILE_MB * (lead.tile_pixels / _USUAL_PIXELS) ** 2
            fetcher.tell(f"Downloading {counted(count, 'tile')} of elevation, about {math.ceil(size)} MB.")
        lead.load(tiles)

    pixel = _pixel_metres(place, levels[-1].tiles.zoom, lead.tile_pixels)
    cells = min(max(math.ceil(2000 * place.radius / pixel / _CELL_STEP) * _CELL_STEP, _MIN_CELLS), MAX_CELLS)
    heights = np.zeros((cells + 1, cells + 1), np.float32)
    for level in levels:
        _lay(heights, place, level, _mosaic(level.tiles, services), fetcher)
    heights *= _STEPS_A_METRE
    np.rint(heights, out=heights)
    heights /= _STEPS_A_METRE

    notes = [_describe(place, levels, lead)] + ["That is only the coarse first look."] * is_first_look
    if needs_levelling(heights, place.latitude, place.longitude, lead.tile_pixels != MAPTERHORN_PIXELS):
        np.maximum(heights, 0, out=heights)
    if not heights.any():
        notes.append(
            f"There is only open sea within {place.radius:g} km. Is the latitude first, with its sign?"
        )
        fetcher.tell(notes[-1])
    origin = " ".join(each.digest() for each in services if each.tile_pixels)
    credits = (elevation_credit(each.template, each.tile_pixels) for each in services if each.tile_pixels)
    return Layer(heights[None], place.grid(cells + 1), tuple(credits), tuple(notes), origin)


def _finest_zoom(place: Place, service: TerrariumTiles) -> int:
    """Return the finest zoom that the service has at the middle and that the grid can hold."""
    middle = Box(*(place.longitude, place.latitude) * 2)
    wanted, found = _zoom_for_grid(place, _USUAL_PIXELS), None
    for _ in range(2):  # the first tile tells their size
        found = service.finest_zoom(TileRange.over(middle, wanted).tiles()[0])
        wanted = _zoom_for_grid(place, service.tile_pixels or _USUAL_PIXELS)
    return max(found or 0, min(wanted, _GLOBAL_ZOOM))  # the middle may be in the sea


def _zoom_for_grid(place: Place, tile_pixels: int) -> int:
    cell = 2000 * place.radius / MAX_CELLS
    return min(math.ceil(math.log2(_pixel_metres(place, 0, tile_pixels) / (_FINE_ENOUGH * cell))), MAX_ZOOM)


def _pixel_metres(place: Place, zoom: int, tile_pixels: int) -> float:
    return EQUATOR * math.cos(math.radians(place.latitude)) / (tile_pixels << zoom)


def _plan(place: Place, finest: int, tile_pixels: int) -> list[_Level]:
    """Share the budget of tiles among the zooms, the coarsest first."""
    scale, box = (_USUAL_PIXELS / tile_pixels) ** 2, place.box()
    if (whole := TileRange.over(box, finest)).size <= _ALL_TILES * scale:
        return [_Level(whole)]
    levels = [_Level(TileRange.finest(box, _WHOLE_TILES * scale, finest))]
    for zoom in range(levels[0].tiles.zoom + 1, finest + 1):
        budget = (_ALL_TILES * scale - sum(each.tiles.size for each in levels)) / (finest + 1 - zoom)
        share = levels[-1].share
        while (tiles := TileRange.over(place.box(share), zoom)).size > max(budget, _COARSE_TILES):
            share *= 0.95
        levels.append(_Level(tiles, share))
    return levels


def _mosaic(tiles: TileRange, services: list[TerrariumTiles]) -> Floats32:
    """Join tiles into one array. What no service has, at any zoom, is open sea."""
    side, keys = services[0].tile_pixels, tiles.tiles()
    parts = np.full((len(keys), side, side), np.nan, np.float32)
    for service in services:
        lacking = {at: key for at, key in enumerate(keys) if np.isnan(parts[at]).any()}
        service.load(lacking.values())
        for at, key in lacking.items():
            np.copyto(parts[at], service.heights(key, side), where=np.isnan(parts[at]))
    rows = np.nan_to_num(parts, copy=False).reshape(len(tiles.rows), len(tiles.columns), side, side)
    return rows.swapaxes(1, 2).reshape(len(tiles.rows) * side, -1)


def _lay(heights: Floats32, place: Place, level: _Level, mosaic: Floats32, fetcher: Fetcher) -> None:
    """Resample one zoom's mosaic onto the part of the grid that it is for."""
    cells = len(heights) - 1
    inset = math.ceil(cells / 2 * (1 - level.share))
    part = heights[inset : cells + 1 - inset, inset : cells + 1 - inset]
    inward = np.minimum(np.arange(len(part)), np.arange(len(part))[::-1]) / (_FADE * len(part) / 2)
    weights = (np.minimum(inward, 1) if inset else np.ones(len(part))).astype(np.float32)
    # Both grids are turned to longitude 0, where no date line can come between them.
    source = level.tiles.placement(len(mosaic) // len(level.tiles.rows), place.longitude)
    grid = place.grid(cells + 1)._replace(crs=transverse_mercator(place.latitude, 0.0))
    lowest = mosaic.min()  # a cubic overshoots, which would dig a trench along every coast
    # GDAL projects linearly along a row, within a tolerance. Short rows are exact enough to show no streaks.
    for first in range(0, len(part), _STRIP):
        fetcher.check()
        strip = part[:, first : first + _STRIP]
        finer, target = np.zeros(strip.shape, np.float32), grid.regridded(inset + first, inset)
        warp(
            mosaic, source, finer, target, "cubic", XSCALE=1, YSCALE=1
        )  # the same 4 x 4 kernel in every strip
        np.maximum(finer, lowest, out=finer)
        strip += (finer - strip) * np.outer(weights, weights[first : first + _STRIP])


def _describe(place: Place, levels: list[_Level], service: TerrariumTiles) -> str:
    parts = [
        f"{_pixel_metres(place, level.tiles.zoom, service.tile_pixels):.3g} m pixels "
        f"to {place.radius * level.share:.3g} km"
        for level in reversed(levels)
    ]
    return f"Elevation is from {host_of(service.template)}, at best in {' and '.join(parts)} from the middle."
