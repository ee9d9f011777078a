"""Tiles: all that is made from the land for one quadtree key.

A tile is a pure function of the land, the key and the options, so many threads may make tiles at once.
`generate` does the slow work, and `unpack` derives the rest from what it returns.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Bools, Colours, Floats, Floats32
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edits
from terrain_demo.terrain.heightfield import TILE_CELLS, Land, TileBounds, TileKey
from terrain_demo.terrain.occluders import occluder_heights
from terrain_demo.terrain.page_source import PAGE_BORDER as PAGE_BORDER
from terrain_demo.terrain.page_source import PAGE_TEXELS as PAGE_TEXELS
from terrain_demo.terrain.page_source import TOWN, ground_at_texels, page_cover, page_shape, with_smooth_water
from terrain_demo.terrain.points import grid_points
from terrain_demo.terrain.vegetation import PLANT, plants_in

PLANT_RANGE = 2.0  # a tile lists the plants that are seen from this many of its widths away
_INNER = np.s_[PAGE_BORDER:-PAGE_BORDER, PAGE_BORDER:-PAGE_BORDER]
SHADING_MARGIN = 16.0  # metres round a page in which plants may hide some of its sky


@dataclass(frozen=True)
class Tile:
    """The part of a tile that stays in memory, for LOD selection, meshing and culling."""

    key: TileKey
    heights: Floats32  # metres, south row first, with the samples of all four edges
    bounds: TileBounds
    wet: Bools  # for each of its cells; empty if all are dry
    plants: NDArray[np.void]
    occluders: Floats32  # as `occluder_heights` returns them


@dataclass(frozen=True)
class PageSource:
    """The data from which a tile's surface page is baked. It is dropped after the bake."""

    shape: Floats32  # for each texel: slope east, slope north, height and furrow
    cover: NDArray[np.uint8]  # three sets of four for each texel, as page.frag.glsl unpacks them
    plants: NDArray[np.void]  # all that may shade it
    paint: Colours  # laid over the ground's own colour; empty if there is none
    has_towns: bool = False  # streets are slow to bake, so other pages skip them


_NO_BYTES, _NO_FLOATS, _NO_PLANTS = np.empty(0, np.uint8), np.empty(0, np.float32), np.empty(0, PLANT)
_NO_PAGE = PageSource(_NO_FLOATS, _NO_BYTES, _NO_PLANTS, _NO_BYTES)


@dataclass(frozen=True)
class TileOptions:
    """The settings that affect what a tile holds."""

    with_plants: bool = True
    with_page: bool = True  # without it a tile has only its shape: no cover, and no plants


class PackedTile(NamedTuple):
    """All of a tile that is slow to make, in its smallest form. This is what the disk cache keeps."""

    samples: Floats32  # heights, with the page's border
    bounds: Floats
    wet: Bools
    furrow: Floats32  # for each texel; empty with no farmland
    cover: NDArray[np.uint8]
    own_plants: NDArray[np.void]
    shading_plants: NDArray[np.void]
    paint: Colours


def make_tile(land: Land, options: TileOptions, key: TileKey, edits: Edits = ()) -> tuple[Tile, PageSource]:
    """Return the tile at `key` of a land with some edits, and the source of its surface page."""
    return unpack(land, key, generate(EditedLand(land, edits), options, key))


def unpack(land: Land, key: TileKey, packed: PackedTile) -> tuple[Tile, PageSource]:
    """Return a tile and the source of its surface page, from what `generate` returned."""
    heights = packed.samples[_INNER].copy()
    tile = Tile(
        key,
        heights,
        TileBounds(*packed.bounds.tolist()),
        packed.wet,
        packed.own_plants,
        occluder_heights(packed.samples, PAGE_BORDER),
    )
    if not len(packed.cover):
        return tile, _NO_PAGE
    shape = page_shape(packed.samples, np.multiply(land.cell, 2.0**key.level), packed.furrow)
    cover = np.stack(list(packed.cover.reshape(-1, 4, PAGE_TEXELS, PAGE_TEXELS).swapaxes(0, 1)), axis=-1)
    has_towns = bool(packed.cover[TOWN].max() > 128)
    return tile, PageSource(shape, cover, packed.shading_plants, packed.paint, has_towns)


def generate(land: Land, options: TileOptions, key: TileKey) -> PackedTile:
    """Sample the land for one tile: its heights, bounds, cover and plants."""
    cells = key.span // key.stride
    steps = np.arange(-PAGE_BORDER, cells + PAGE_BORDER + 1) * key.stride
    # A map's cover is finer than its heights, so tiles of few cells sample it at each texel.
    has_fine_cover = land.samples is not None and key.level < 0
    patch = land.patch(
        *grid_points((key.origin[0] + steps) * land.cell[0], (key.origin[1] + steps) * land.cell[1]),
        with_cover=options.with_page and not has_fine_cover,
    )
    samples = patch.height.reshape(len(steps), -1).copy()
    heights = samples[_INNER]
    bounds = np.array(
        land.bounds(key, heights) if key.level > 0 else (heights.min(), heights.max(), 0, 0), np.float64
    )
    if not options.with_page:
        dry = np.empty(0, np.bool_)
        return PackedTile(samples, bounds, dry, _NO_FLOATS, _NO_BYTES, _NO_PLANTS, _NO_PLANTS, _NO_BYTES)
    wet = patch.water.reshape(len(steps), -1)[_INNER] > -0.5
    wet = wet[:-1, :-1] | wet[:-1, 1:] | wet[1:, :-1] | wet[1:, 1:]

    texel = np.multiply(land.cell, 2.0**key.level)
    low = np.multiply(key.origin, land.cell)
    high = low + texel * TILE_CELLS
    x, y = grid_points(*(low[:, None] + texel[:, None] * (np.arange(PAGE_TEXELS) - PAGE_BORDER + 0.5)))
    if has_fine_cover:
        texels = with_smooth_water(land.patch(x, y), patch, len(steps))
        lakes = texels["lake"].reshape(PAGE_TEXELS, -1)[_INNER]
        wet |= lakes.reshape(cells, -1, cells, TILE_CELLS // cells).max(axis=(1, 3)) > 0.3
    else:
        texels = ground_at_texels(patch, len(steps))
    parcels = land.parcels(x, y) if not land.samples or (texels["rugged"] < 0.5).any() else None
    paint = land.paint(low - PAGE_BORDER * texel, texel, PAGE_TEXELS)

    seen_from = PLANT_RANGE * (high - low)[0] if options.with_plants else math.inf
    plants = plants_in(land, low - SHADING_MARGIN, high + SHADING_MARGIN, seen_from, parcels is not None)
    east, north = plants["x"], plants["y"]
    own = plants.compress((east >= low[0]) & (east < high[0]) & (north >= low[1]) & (north < high[1]))
    return PackedTile(
        samples,
        bounds,
        wet if wet.any() else wet[:0],
        parcels.furrow if parcels else _NO_FLOATS,
        page_cover(texels, parcels, float(texel[0])),
        own,
        plants,
        _NO_BYTES if paint is None else paint,
    )
