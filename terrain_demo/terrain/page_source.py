"""The per-texel data from which a tile's surface page is baked: its slopes, and its cover as bytes."""

from functools import cache

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats, Floats32, Ints
from terrain_demo.base.kernels import Records, inlined, kernel
from terrain_demo.terrain.cover import DRY, GROUND, Parcels, Patch, lake_depth, unfarmable
from terrain_demo.terrain.heightfield import TILE_CELLS
from terrain_demo.terrain.procedural.noise import Real, clamp

PAGE_BORDER = 4  # texels shared with each neighbour: enough to filter four mip levels without a seam
PAGE_TEXELS = TILE_CELLS + 2 * PAGE_BORDER
PAGE_PERIOD = 65536.0  # metres after which every pattern repeats, so that float32 can address them anywhere
# Pictures from the air have daylight in them already, so they are taken as a little darker.
PAINT_ALBEDO = 0.8
SMOOTH_GROUND = 0.3  # a kind of surface in a page (see page_alpha.glsl)
# The planes of a page's cover, in the order in which the page shader unpacks them.
COVER_PLANES = 12
FOREST, RIDGE, STRATA, WATER, ROAD, CROP, VERGE, SCRUB, BARE, MARSH, TOWN, ICE = range(COVER_PLANES)
_MAX_DEPTH = 20.0  # metres, below which all water looks the same
_MAX_HEDGE_TEXEL = 32.0  # metres: on coarser pages hedges fade, or they would cover the fields
_FIELDS = GROUND.itemsize // 4


def page_shape(samples: Floats32, texel: Floats, furrow: Floats32) -> Floats32:
    """Return each texel's slope east, slope north, height and furrow, shape (PAGE_TEXELS, PAGE_TEXELS, 4).

    `samples` are a tile's heights with their border, and `texel` is a texel's size (x, y) in metres.
    """
    middle = samples[len(samples) // 2, len(samples) // 2]
    corners = _at_corners((samples - middle)[..., None])[..., 0]  # float32 has most precision near zero
    shape = np.zeros((PAGE_TEXELS, PAGE_TEXELS, 4), f32)
    _write_slopes(corners, float(middle), float(texel[0]), float(texel[1]), shape)
    if len(furrow):
        shape[..., 3] = furrow.reshape(PAGE_TEXELS, -1)
    return shape


def ground_at_texels(patch: Patch, side: int) -> Records:
    """Resample a patch of `side` by `side` samples to GROUND records at the texels, shape (PAGE_TEXELS²,).

    In both, depth is first capped and `rugged` becomes all unfarmable ground, so the patch is changed.
    """
    np.minimum(patch.water, _MAX_DEPTH, out=patch.water)
    patch.rugged[:] = unfarmable(patch.points)
    corners = _at_corners(patch.points.view(f32).reshape(side, side, _FIELDS))
    texels = np.empty(PAGE_TEXELS**2, GROUND)
    _average_corners(corners.reshape(PAGE_TEXELS + 1, -1), texels.view(f32).reshape(PAGE_TEXELS, -1))
    return texels


def with_smooth_water(texels: Patch, samples: Patch, side: int) -> Records:
    """Return what `ground_at_texels` does, from a patch of the texels, and the samples' water."""
    corners = _at_corners(np.minimum(samples.water, np.float32(_MAX_DEPTH)).reshape(side, side, 1))[..., 0]
    texels.water[:] = (corners[:-1, :-1] + corners[:-1, 1:] + corners[1:, :-1] + corners[1:, 1:]).ravel() / 4
    if texels.lake.any():
        np.maximum(texels.water, lake_depth(texels.lake), out=texels.water)
    texels.rugged[:] = unfarmable(texels.points)
    return texels.points


def page_cover(texels: Records, parcels: Parcels | None, texel: float) -> NDArray[np.uint8]:
    """Return a page's planes of cover, shape (COVER_PLANES, PAGE_TEXELS²). `texel` is in metres."""
    cover = np.zeros((COVER_PLANES, len(texels)), np.uint8)
    crop, hedge = (parcels.crop, parcels.hedge) if parcels else np.empty((2, 0), f32)
    _write_cover(texels, crop, hedge, texel, cover)
    return cover


def _at_corners(samples: Floats32) -> Floats32:
    """Resample a tile's samples (n, n, k) to its texels' corners, shape (PAGE_TEXELS + 1,) * 2 + (k,)."""
    side, _, depth = samples.shape
    if side == PAGE_TEXELS + 1:
        return samples
    spline = _catmull_rom(side - 2 * PAGE_BORDER - 1)
    wide = np.empty((side, PAGE_TEXELS + 1, depth), f32)
    corners = np.empty((PAGE_TEXELS + 1, PAGE_TEXELS + 1, depth), f32)
    _interpolate(samples, *spline, wide)
    _interpolate(wide.reshape(1, side, -1), *spline, corners.reshape(1, PAGE_TEXELS + 1, -1))
    return corners


@cache
def _catmull_rom(cells: int) -> tuple[Ints, Floats32]:
    """Return each corner's first source sample (n,) and four weights (n, 4). A spline shows no facets."""
    corners = np.arange(-PAGE_BORDER, TILE_CELLS + PAGE_BORDER + 1) * cells / TILE_CELLS + PAGE_BORDER
    first = np.floor(corners).astype(np.int64) - 1
    t = np.abs((corners - first)[:, None] - np.arange(4))
    weights = np.where(t < 1, (1.5 * t - 2.5) * t * t + 1, ((2.5 - 0.5 * t) * t - 4) * t + 2)
    return first, weights.astype(f32)


@kernel
def _interpolate(source: Floats32, first: Ints, weights: Floats32, target: Floats32) -> None:
    """Resample a 3D array along its middle axis, with four weights for each new sample."""
    for i in range(target.shape[0]):
        for j in range(target.shape[1]):
            at, a, b, c, d = first[j], weights[j, 0], weights[j, 1], weights[j, 2], weights[j, 3]
            for k in range(target.shape[2]):
                near = source[i, at, k] * a + source[i, at + 1, k] * b
                target[i, j, k] = near + source[i, at + 2, k] * c + source[i, at + 3, k] * d


@kernel
def _average_corners(corners: Floats32, texels: Floats32) -> None:
    """Give each texel the mean of its four corners. A row holds the fields of each record in turn."""
    for row in range(texels.shape[0]):
        for i in range(texels.shape[1]):
            west = corners[row, i] + corners[row + 1, i]
            texels[row, i] = (west + (corners[row, i + _FIELDS] + corners[row + 1, i + _FIELDS])) * f32(0.25)


@kernel
def _write_slopes(corners: Floats32, datum: float, width: float, length: float, shape: Floats32) -> None:
    """A texel's slope is the mean over its square, so four of a child's average to one of its parent's."""
    for row in range(shape.shape[0]):
        for column in range(shape.shape[1]):
            south_west, south_east = corners[row, column], corners[row, column + 1]
            north_west, north_east = corners[row + 1, column], corners[row + 1, column + 1]
            south, north = south_west + south_east, north_west + north_east
            shape[row, column, 0] = (south_east + north_east - (south_west + north_west)) * (0.5 / width)
            shape[row, column, 1] = (north - south) * (0.5 / length)
            shape[row, column, 2] = (south + north) * 0.25 + datum


@inlined
def _byte(value: Real) -> int:
    """Return a float32 from 0 to 1 as the nearest of 0 to 255."""
    return int(clamp(value * f32(255) + f32(0.5), f32(0), f32(255)))


@kernel
def _write_cover(
    texels: Records,
    crop: Floats32,
    hedge: Floats32,
    size: float,
    cover: NDArray[np.uint8],
) -> None:
    """`crop` and `hedge` are empty if there is no farmland."""
    for i in range(len(texels)):
        texel = texels[i]
        cover[FOREST, i] = _byte(texel.forest)
        cover[RIDGE, i] = _byte(f32(texel.ridge * 0.5 + 0.5))
        cover[STRATA, i] = _byte(texel.strata)
        # This is finest at the waterline.
        cover[WATER, i] = _byte(f32(0.5 + 0.5 * texel.water / (abs(texel.water) - DRY)))
        cover[ROAD, i] = _byte(texel.road)
        cover[SCRUB, i] = _byte(texel.scrub)
        cover[BARE, i] = _byte(texel.bare)
        cover[MARSH, i] = _byte(texel.marsh)
        # Kinds that seldom meet share a plane, one each side of its middle.
        cover[TOWN, i] = _byte(f32(0.5) + f32(0.5) * (texel.town - texel.dirt))
        cover[ICE, i] = _byte(f32(0.5) + f32(0.5) * (texel.ice - texel.sand))
        if len(crop) and texel.rugged < 0.5 and texel.water < -1.5:
            cover[CROP, i] = _byte(crop[i])
            # Towards the end of farmable ground a crop thins out, as it does in a hedge's verge.
            verge = (1 - hedge[i] / (5 + size)) * min(_MAX_HEDGE_TEXEL / size, 1.0)
            cover[VERGE, i] = _byte(f32(max(verge, 0.12 + 0.6 * texel.rugged)))
