"""A land made of one grid of heights."""

import math
from collections.abc import Callable

import numpy as np

from terrain_demo.base.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.terrain.biome import TEMPERATE
from terrain_demo.terrain.cover import Climate, Patch, forest_noise, grow_forest
from terrain_demo.terrain.dem.climate import climate_for
from terrain_demo.terrain.dem.pyramid import Pyramid
from terrain_demo.terrain.dem.water import Water
from terrain_demo.terrain.heightfield import TILE_CELLS, Land, TileBounds, TileKey, height_at, refined
from terrain_demo.terrain.points import as_points
from terrain_demo.terrain.procedural.noise import Noise

Paint = Callable[[Floats, Floats, int], Colours | None]

_WOODS = Noise(0)
_RIDGE_METRES, _RIDGE_SLOPE = 200.0, 0.16
_ON_LATTICE = 1e-9  # cells


class Heightmap:
    """A finite land whose heights are the samples of a grid, with optional water and a drape."""

    biome = TEMPERATE
    has_trees = False

    def __init__(
        self,
        heights: Floats32 | Pyramid,
        cell: tuple[float, float],
        climate: Climate | None = None,
        water: Water | None = None,
        paint: Paint | None = None,
    ) -> None:
        """`heights` is in metres, with its first row north, as files have it."""
        self._bed = heights if isinstance(heights, Pyramid) else Pyramid([heights])
        self._water, self._paint = water or Water(), paint
        sheet = self._bed.levels[0]
        self.cell = cell
        self.is_draped = paint is not None
        self.samples = sheet.shape[1], sheet.shape[0]
        self.climate = climate or climate_for(float(sheet[:].min()), float(sheet[:].max()))
        self.view_distance = max(45_000.0, 400 * max(cell))

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        return self._flooded(self._bed.at(columns, rows))

    def ground(self, x: Floats, y: Floats) -> Floats:
        return surface_at(self, x, y)

    def patch(self, x: Floats, y: Floats, with_cover: bool = True) -> Patch:
        """Return the ground and its cover at x and y. Water and ridges are the nearest sample's."""
        x, y = as_points(x, y)
        columns, rows, is_exact = _nearest(self.cell, x, y)
        bed = self._bed.at(columns, rows)
        patch = Patch(x, y, self._flooded(bed) if is_exact else height_at(self, x, y))
        patch.water[:] = self._water.depth(bed, columns, rows)
        if not with_cover:
            return patch
        patch.ridge[:] = self._ridge(bed, columns, rows) * (patch.water < 0)
        patch.forest[:] = forest_noise(_WOODS, x, y) + 0.3
        grow_forest(patch.points, -0.3, float(self.climate.tree_line))
        return patch

    def parcels(self, x: Floats, y: Floats) -> None:
        return None

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        return self._paint(corner, texel, side) if self._paint else None

    def bounds(self, key: TileKey, heights: Floats32) -> TileBounds:
        """Return a tile's exact height bounds and LOD error, by comparing it with every sample under it."""
        west, south = key.origin
        strip = max(2, TILE_CELLS * 4 // key.stride)  # even, to keep the diagonals' pattern
        columns, rows = (
            min(TILE_CELLS, (count - 1 - start) // key.stride + 1)
            for count, start in zip(self.samples, key.origin, strict=True)
        )
        low, high, error = float(heights.min()), float(heights.max()), 0.0
        for first in range(0, rows, strip):
            drawn = heights[first : min(first + strip, rows) + 1, : columns + 1]
            for _ in range(key.level):
                drawn = refined(drawn)
            row = south + first * key.stride
            true = self._flooded(self._heights[row : row + drawn.shape[0], west : west + drawn.shape[1]])
            low, high = min(low, float(true.min())), max(high, float(true.max()))
            error = max(error, float(np.abs(drawn[: true.shape[0], : true.shape[1]] - true).max()))
        return TileBounds(low, high, error, error)

    @property
    def _heights(self) -> Floats32:
        """Return all the heights without water, south row first. Do not use it on a map that is on disk."""
        return self._bed.levels[0][:][::-1]

    def _ridge(self, bed: Floats32, columns: Ints, rows: Ints) -> Floats32:
        """Return -1 in a gully to 1 on a crest, from how far the ground stands above its surroundings."""
        # A power of two, so that finer tiles find these samples in their own level of a pyramid.
        radius = 1 << min(max(round(math.log2(_RIDGE_METRES / max(self.cell))), 0), 5)
        steps = (radius, 0), (-radius, 0), (0, radius), (0, -radius)
        around = sum(self._bed.at(columns + east, rows + north) for east, north in steps) / 4
        return np.asarray(np.tanh((bed - around) / (_RIDGE_SLOPE * radius * max(self.cell))), np.float32)

    def _flooded(self, bed: Floats32) -> Floats32:
        return bed if self._water.floor == -np.inf else np.maximum(bed, np.float32(self._water.floor))


def surface_at(land: Land, x: Floats, y: Floats) -> Floats:
    """Return heights as `height_at` does, but exactly and faster if all the points are samples."""
    columns, rows, is_exact = _nearest(land.cell, x, y)
    return land.heights(columns, rows).astype(np.float64) if is_exact else height_at(land, x, y)


def _nearest(cell: tuple[float, float], x: Floats, y: Floats) -> tuple[Ints, Ints, bool]:
    """Return the nearest columns and rows, and whether all the points lie exactly on them."""
    across, up = np.divide(x, cell[0]), np.divide(y, cell[1])
    columns, rows = np.rint(across), np.rint(up)
    is_exact = (np.abs(across - columns) < _ON_LATTICE).all() and (np.abs(up - rows) < _ON_LATTICE).all()
    return columns.astype(np.int64), rows.astype(np.int64), bool(is_exact)
