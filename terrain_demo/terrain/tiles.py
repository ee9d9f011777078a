"""A tile: all that is made from the land for one key. It is a pure function of the two, and of a recipe."""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Bools, Colours, Floats, Floats32, Point
from terrain_demo.terrain.cover import DRY, Parcels, Patch
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edits
from terrain_demo.terrain.heightfield import TILE_CELLS, Land, TileBounds, TileKey
from terrain_demo.terrain.occluders import occluder_heights
from terrain_demo.terrain.shadows import Shadows
from terrain_demo.terrain.vegetation import plants_in

PAGE_BORDER = 4  # texels shared with each neighbour: enough to filter four mip levels without a seam
PAGE_TEXELS = TILE_CELLS + 2 * PAGE_BORDER
PLANT_RANGE = 2.0  # a tile lists the plants that are seen from this many of its widths away
_INNER = np.s_[PAGE_BORDER:-PAGE_BORDER, PAGE_BORDER:-PAGE_BORDER]
SHADING_MARGIN = 48.0  # metres round a page in which plants may shade it


@dataclass(frozen=True)
class Tile:
    key: TileKey
    heights: Floats32  # its samples, edges included
    bounds: TileBounds
    wet: Bools  # for each of its cells; empty if all are dry
    plants: NDArray[np.void]
    occluders: Floats32


@dataclass(frozen=True)
class PageSource:
    """What a tile's surface page is painted from. It is dropped once that is done."""

    shape: Floats32  # for each texel: slope east, slope north, height and furrow
    cover: NDArray[np.uint8]  # two sets of four for each texel, as page.frag.glsl unpacks them
    plants: NDArray[np.void]  # all that may shade it
    paint: Colours  # laid over the ground's own colour; empty if there is none


@dataclass(frozen=True)
class TileOptions:
    sun: Point | None = None  # with none, nothing casts a shadow
    with_plants: bool = True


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
    return unpack(land, key, generate(EditedLand(land, edits), options, key))


def unpack(land: Land, key: TileKey, packed: PackedTile) -> tuple[Tile, PageSource]:
    heights = packed.samples[_INNER].copy()
    tile = Tile(
        key,
        heights,
        TileBounds(*packed.bounds.tolist()),
        packed.wet,
        packed.own_plants,
        occluder_heights(packed.samples, PAGE_BORDER),
    )
    shape = _shape(packed.samples, np.multiply(land.cell, 2.0**key.level), packed.furrow)
    cover = packed.cover.reshape(2, 4, PAGE_TEXELS, PAGE_TEXELS).transpose(0, 2, 3, 1).copy()
    return tile, PageSource(shape, cover, packed.shading_plants, packed.paint)


def generate(land: Land, options: TileOptions, key: TileKey) -> PackedTile:
    cells = key.span // key.stride
    steps = np.arange(-PAGE_BORDER, cells + PAGE_BORDER + 1) * key.stride
    patch = land.patch(*_grid((key.origin[0] + steps) * land.cell[0], (key.origin[1] + steps) * land.cell[1]))
    samples = patch.height.reshape(len(steps), -1)
    heights = samples[_INNER]
    bounds = land.bounds(key, heights) if key.level > 0 else (heights.min(), heights.max(), 0, 0)
    wet = _cell_sums(patch.water.reshape(len(steps), -1)[_INNER] > -0.5) > 0

    texel = np.multiply(land.cell, 2.0**key.level)
    low = np.multiply(key.origin, land.cell)
    high = low + texel * TILE_CELLS
    x, y = _grid(*(low[:, None] + texel[:, None] * (np.arange(PAGE_TEXELS) - PAGE_BORDER + 0.5)))
    parcels = land.parcels(x, y)
    paint = land.paint(low - PAGE_BORDER * texel, texel, PAGE_TEXELS)

    seen_from = PLANT_RANGE * (high - low)[0] if options.with_plants else math.inf
    plants = plants_in(land, low - SHADING_MARGIN, high + SHADING_MARGIN, seen_from, parcels is not None)
    places = np.column_stack([plants["x"], plants["y"]])
    own = plants[((places >= low) & (places < high)).all(axis=1)]
    sunlight = np.ones(1, np.float32)
    if options.sun:
        border = PAGE_BORDER * texel
        shadows = Shadows(land, options.sun, low - border, high + border, math.sqrt(texel.prod()))
        sunlight = shadows.sunlight(x, y, _cell_sums(_at_corners(samples, cells)).ravel() / 4)
        own["sunlight"] = shadows.sunlight(own["x"], own["y"], own["z"] + 0.6 * own["size"])
    return PackedTile(
        samples,
        np.array(bounds, np.float64),
        wet if wet.any() else wet[:0],
        parcels.furrow if parcels else np.empty(0, np.float32),
        _cover(patch, cells, sunlight, parcels, float(texel[0])),
        own,
        plants if options.sun else plants[:0],
        np.empty(0, np.uint8) if paint is None else paint,
    )


def _grid(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    return np.tile(x, len(y)), np.repeat(y, len(x))


def _shape(samples: Floats32, texel: Floats, furrow: Floats32) -> Floats32:
    """A texel's slope is the mean over its square, so four of a child's average to one of its parent's."""
    middle = samples[len(samples) // 2, len(samples) // 2]
    # float32 has most precision near zero.
    corners = _at_corners(samples - middle, len(samples) - 2 * PAGE_BORDER - 1)
    along_x, along_y = corners[:-1] + corners[1:], corners[:, :-1] + corners[:, 1:]
    shape = np.zeros((PAGE_TEXELS, PAGE_TEXELS, 4), np.float32)
    shape[..., 0] = np.diff(along_x, axis=1) / (2 * texel[0])
    shape[..., 1] = np.diff(along_y, axis=0) / (2 * texel[1])
    shape[..., 2] = (along_y[:-1] + along_y[1:]) / 4 + middle
    if len(furrow):
        shape[..., 3] = furrow.reshape(PAGE_TEXELS, -1)
    return shape


def _cover(
    patch: Patch, cells: int, sunlight: Floats32, parcels: Parcels | None, texel: float
) -> NDArray[np.uint8]:
    def at_texels(field: Floats32) -> Floats32:
        if field.min() == field.max():
            return field[:1]
        return np.asarray(_cell_sums(_at_corners(field, cells)).ravel() / 4)

    depth = at_texels(np.minimum(patch.water, 20))
    crop = hedge = np.zeros(1, np.float32)
    if parcels:
        unfarmable = at_texels(patch.unfarmable())
        # Towards the end of farmable ground a crop thins out, as it does in a hedge's verge.
        margin = np.maximum(1 - parcels.hedge / (5 + texel), 0.12 + 0.6 * unfarmable)
        crop, hedge = np.where((unfarmable < 0.5) & (depth < -1.5), (parcels.crop, margin), 0)
    channels = [
        sunlight,
        at_texels(patch.forest),
        at_texels(patch.ridge) * 0.5 + 0.5,
        at_texels(patch.strata),
        0.5 + 0.5 * depth / (np.abs(depth) - DRY),  # finest at the waterline
        at_texels(patch.road),
        crop,
        hedge,
    ]
    cover = np.empty((len(channels), PAGE_TEXELS**2), np.uint8)
    for plane, channel in zip(cover, channels, strict=True):
        plane[:] = np.clip(channel * 255 + 0.5, 0, 255)
    return cover


def _cell_sums(corners: Floats32 | Bools) -> Floats32:
    pairs = corners[:-1] + corners[1:]
    return np.asarray(pairs[:, :-1] + pairs[:, 1:], np.float32)


def _at_corners(field: Floats32, cells: int) -> Floats32:
    """From a tile's samples to the corners of its page's texels."""
    grid = field.reshape(cells + 2 * PAGE_BORDER + 1, -1)
    if cells == TILE_CELLS:
        return grid
    sources, weights = _spline(cells)
    for _ in range(2):
        grid = (grid[sources] * weights).sum(axis=0).T
    return grid


@cache
def _spline(cells: int) -> tuple[NDArray[np.int64], Floats32]:
    """Catmull-Rom's four sources and weights for each corner: smooth light, and no facets."""
    corners = np.arange(-PAGE_BORDER, TILE_CELLS + PAGE_BORDER + 1) * cells / TILE_CELLS + PAGE_BORDER
    sources = np.floor(corners).astype(np.int64) + np.arange(-1, 3)[:, None]
    t = np.abs(corners - sources)
    weights = np.where(t < 1, (1.5 * t - 2.5) * t * t + 1, ((2.5 - 0.5 * t) * t - 4) * t + 2)
    return sources, weights.astype(np.float32)[..., None]
