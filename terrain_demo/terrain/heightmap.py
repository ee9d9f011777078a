"""A land made of one grid of heights."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.base.kernels import kernel
from terrain_demo.terrain.biome import HABITS, TEMPERATE
from terrain_demo.terrain.cover import Climate, Parcels, Patch
from terrain_demo.terrain.dem.climate import climate_for
from terrain_demo.terrain.dem.pyramid import Pyramid
from terrain_demo.terrain.dem.water import Water
from terrain_demo.terrain.heightfield import TILE_CELLS, Land, TileBounds, TileKey, height_at, refined
from terrain_demo.terrain.map_cover import MapCover
from terrain_demo.terrain.points import as_points

Paint = Callable[[Floats, Floats, int], Colours | None]

_SLOPE_METRES = 12.0  # each way: plants do not heed the bumps of a fine survey
_MAX_SLOPE_SAMPLES = 8192  # a side. A larger map's slopes come from a coarser level, to spare the disk
_RIDGE_METRES, _RIDGE_SLOPE = 200.0, 0.16
_DENSE = 6  # samples in a window for each that is wanted, up to which reading all of it is quicker
_ON_LATTICE = 1e-9  # cells


class _Form(NamedTuple):
    """The shape of the ground at n points, as far as it decides what grows there."""

    height: Floats32
    water: Floats32  # as in Patch
    ridge: Floats32  # as in Patch
    slope: Floats32  # the gradient's length
    rise_north: Floats32


class Heightmap:
    """A finite land whose heights are the samples of a grid, with optional water and a drape."""

    has_trees = False  # until `dress` says otherwise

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
        self.cover = MapCover(TEMPERATE, HABITS[TEMPERATE]._replace(tree_line=self.climate.tree_line))

    @property
    def biome(self) -> str:
        return self.cover.biome

    def dress(self, cover: MapCover, climate: Climate, has_trees: bool) -> None:
        """Give the map its look, which is chosen by sampling it. Call this before anything is drawn."""
        self.cover, self.climate, self.has_trees = cover, climate, has_trees

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        return self._flooded(self._bed.at(columns, rows))

    def ground(self, x: Floats, y: Floats) -> Floats:
        return surface_at(self, x, y)

    def patch(self, x: Floats, y: Floats, with_cover: bool = True) -> Patch:
        """Return the ground and its cover at x and y. Without cover, water is the nearest sample's."""
        x, y = as_points(x, y)
        columns, rows, is_exact = _nearest(self.cell, x, y)
        if not with_cover:
            bed = self._bed.at(columns, rows)
            patch = Patch(x, y, self._flooded(bed) if is_exact else height_at(self, x, y))
            patch.water[:] = self._water.depth(bed, columns, rows)
            return patch
        form = self._form_at(columns, rows) if is_exact else self._form_between(x, y)
        patch = Patch(x, y, form.height if is_exact else height_at(self, x, y))
        patch.water[:], patch.ridge[:] = form.water, form.ridge
        self.cover.fill(patch, form.slope, form.rise_north)
        if not is_exact:  # nothing may stand in the air beside the map
            east, north = np.subtract(self.samples, 1) * self.cell
            patch.cleared[:] = (x < 0) | (y < 0) | (x > east) | (y > north)
        return patch

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        return self.cover.parcels(x, y)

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

    def _form_at(self, columns: Ints, rows: Ints) -> _Form:
        """Return the ground's form at samples."""
        radius, wide = self._radius(_SLOPE_METRES), self._radius(_RIDGE_METRES)
        beside = self._neighbours(columns, rows, wide)
        bed = beside(0, 0)
        water = self._water.depth(bed, columns, rows)
        around = beside(wide, 0) + beside(-wide, 0) + beside(0, wide) + beside(0, -wide)
        ridge = np.tanh((bed - around / 4) / (_RIDGE_SLOPE * wide * max(self.cell)))
        rise_east = (beside(radius, 0) - beside(-radius, 0)) / (2 * radius * self.cell[0])
        rise_north = (beside(0, radius) - beside(0, -radius)) / (2 * radius * self.cell[1])
        slope = np.sqrt(rise_east * rise_east + rise_north * rise_north)
        parts = self._flooded(bed), water, ridge * (water < 0), slope, rise_north
        return _Form._make(np.asarray(each, np.float32) for each in parts)

    def _radius(self, metres: float) -> int:
        """Return a length in samples. It is a power of two, so that finer tiles find them in their level."""
        radius = 1 << min(max(round(math.log2(metres / max(self.cell))), 0), 5)
        return max(radius, 1 << ((max(self.samples) - 2) // _MAX_SLOPE_SAMPLES).bit_length())

    def _neighbours(self, columns: Ints, rows: Ints, margin: int) -> Callable[[int, int], Floats32]:
        """Return a function for the bed up to `margin` samples east and north of each of these, shape (n,).

        Samples that lie close together share their neighbours, which are then read only once.
        """
        if len(columns):
            west, south = int(columns.min()) - margin, int(rows.min()) - margin
            width, height = int(columns.max()) + margin + 1 - west, int(rows.max()) + margin + 1 - south
            if width * height < _DENSE * len(columns):
                window = self._bed.at(west + np.arange(width), south + np.arange(height)[:, None]).ravel()
                places = (rows - south) * width + columns - west
                return lambda east, north: window.take(places + (north * width + east))
        return lambda east, north: self._bed.at(columns + east, rows + north)

    def _form_between(self, x: Floats, y: Floats) -> _Form:
        """Return the ground's form at any points, by bilinear interpolation."""
        across, up = x / self.cell[0], y / self.cell[1]
        columns, rows = np.floor(across).astype(np.int64), np.floor(up).astype(np.int64)
        west, south = int(columns.min()), int(rows.min())
        width, height = int(columns.max()) - west + 2, int(rows.max()) - south + 2
        if width * height < 4 * len(x):  # points that share their cells share those cells' corners
            corner_rows, corner_columns = np.divmod(np.arange(width * height), width)
            form = self._form_at(corner_columns + west, corner_rows + south)
            firsts, row_length = (rows - south) * width + columns - west, width
        else:
            form = self._form_at(
                (columns[:, None] + (0, 1, 0, 1)).ravel(), (rows[:, None] + (0, 0, 1, 1)).ravel()
            )
            firsts, row_length = 4 * np.arange(len(x)), 2
        between = np.empty((len(form), len(x)), np.float32)
        _interpolate(np.array(form), firsts, row_length, across - columns, up - rows, between)
        return _Form._make(between)

    def _flooded(self, bed: Floats32) -> Floats32:
        return bed if self._water.floor == -np.inf else np.maximum(bed, np.float32(self._water.floor))


@kernel
def _interpolate(
    corners: Floats32, firsts: Ints, row_length: int, u: Floats, v: Floats, between: Floats32
) -> None:
    """Interpolate each row of `corners` in the cells whose south-west corners are at `firsts`."""
    for part in range(len(corners)):
        values = corners[part]
        for i in range(len(firsts)):
            below, above = firsts[i], firsts[i] + row_length
            south = values[below] + (values[below + 1] - values[below]) * u[i]
            north = values[above] + (values[above + 1] - values[above]) * u[i]
            between[part, i] = south + (north - south) * v[i]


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
