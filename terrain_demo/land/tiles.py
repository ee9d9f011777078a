"""A tile: all that is made from the land for one key. It is a pure function of the two."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from terrain_demo.geometry import Floats, Floats32
from terrain_demo.land.ground import TILE_CELLS, Land, Survey, TileKey

PAGE_BORDER = 4  # texels shared with each neighbour: enough to filter four mip levels without a seam
PAGE_TEXELS = TILE_CELLS + 2 * PAGE_BORDER


@dataclass(frozen=True)
class Tile:
    key: TileKey
    heights: Floats32  # its samples, edges included
    survey: Survey


def make_tile(land: Land, key: TileKey) -> tuple[Tile, Floats32]:
    """The tile, and its relief: slope east, slope north and height for each texel of its page."""
    cells = key.span // key.stride
    margin = PAGE_BORDER
    steps = np.arange(-margin, cells + margin + 1) * key.stride
    west, south = key.origin
    around = land.heights(west + steps, (south + steps)[:, None])
    heights = around[margin:-margin, margin:-margin].copy()
    if key.level > 0:
        survey = land.survey(key, heights)
    else:
        survey = Survey(float(heights.min()), float(heights.max()), 0.0)

    corners = around.astype(np.float64)
    if key.level < 0:
        spline = _spline_weights(cells)
        corners = np.einsum("ik,jk->ij", np.einsum("ik,kj->ij", spline, corners), spline)
    texel = np.multiply(land.cell, 2.0**key.level)
    return Tile(key, heights, survey), _relief(corners, texel)


def _relief(corners: Floats, texel: Floats) -> Floats32:
    """A texel's slope is the mean over its square, so four of a child's average to one of its parent's."""
    along_x, along_y = corners[:-1] + corners[1:], corners[:, :-1] + corners[:, 1:]
    relief = np.empty((PAGE_TEXELS, PAGE_TEXELS, 3), np.float32)
    relief[..., 0] = np.diff(along_x, axis=1) / (2 * texel[0])
    relief[..., 1] = np.diff(along_y, axis=0) / (2 * texel[1])
    relief[..., 2] = (along_y[:-1] + along_y[1:]) / 4
    return relief


@cache
def _spline_weights(cells: int) -> Floats:
    """Catmull-Rom weights from a few samples to the corners of a page's texels: smooth light, no facets."""
    corners = np.arange(-PAGE_BORDER, TILE_CELLS + PAGE_BORDER + 1) * cells / TILE_CELLS
    t = np.abs(corners[:, None] - np.arange(-PAGE_BORDER, cells + PAGE_BORDER + 1))
    return np.where(t < 1, (1.5 * t - 2.5) * t * t + 1, np.where(t < 2, ((2.5 - 0.5 * t) * t - 4) * t + 2, 0))
