"""The heightfield that every land is, its quadtree of tiles, and the Land interface.

Sample (column, row) stands at x = column * cell[0], y = row * cell[1], so in arrays here rows run from south
to north. Each cell is two triangles, and its diagonal joins the corner whose column and row are both even to
the corner where both are odd. These alternating diagonals are the finest level of a right-triangulated
irregular network (Evans, Kirkpatrick and Townsend, 2001).

That surface is the full-resolution ground. The picture, the pixel error and the camera's clearance all refer
to it.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol, cast

import numpy as np
from numpy.typing import ArrayLike

from terrain_demo.base.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.terrain.cover import Climate, Parcels, Patch

TILE_CELLS = 128
FINEST_LEVEL = -6  # a tile of two cells, the smallest that keeps the diagonals' pattern


class TileKey(NamedTuple):
    """The address of a tile in the quadtree.

    Level 0 has every sample, and each level above has every other sample of the one below. Levels below 0
    cover fewer cells: they add no heights, only a sharper surface page.
    """

    level: int
    column: int
    row: int

    @property
    def span(self) -> int:
        """The number of full-resolution cells along one side of the tile."""
        return int(TILE_CELLS * 2.0**self.level)

    @property
    def stride(self) -> int:
        """The number of full-resolution cells between two of the tile's samples."""
        return 1 << max(self.level, 0)

    @property
    def origin(self) -> tuple[int, int]:
        """The column and row of the tile's south-west sample."""
        return self.column * self.span, self.row * self.span

    @property
    def parent(self) -> "TileKey":
        return TileKey(self.level + 1, self.column >> 1, self.row >> 1)

    @property
    def quadrant(self) -> int:
        """The tile's place in its parent: 0 south-west, 1 south-east, 2 north-west or 3 north-east."""
        return (self.column & 1) + 2 * (self.row & 1)

    def child(self, quadrant: int) -> "TileKey":
        return TileKey(self.level - 1, 2 * self.column + (quadrant & 1), 2 * self.row + (quadrant >> 1))


class TileBounds(NamedTuple):
    """The height bounds and geometric error of a tile, against the full-resolution ground, in metres."""

    low: float  # the lowest height
    high: float  # the highest
    error: float  # the greatest vertical distance from it to the tile's own triangles
    split_error: float  # what decides when it splits: the same on a map, and elsewhere less a few outliers


class Land(Protocol):
    """A source of heights and ground cover: a map, procedural terrain, or either with something added.

    Positions and heights are in metres.
    """

    @property
    def cell(self) -> tuple[float, float]:
        """The metres between samples, east and north."""

    @property
    def samples(self) -> tuple[int, int] | None:
        """The number of columns and rows, or None for endless land."""

    @property
    def climate(self) -> Climate:
        """The land's tree line and snow line."""

    @property
    def biome(self) -> str:
        """One of `biome.BIOMES`, which chooses the ground's colours and the species of plants."""

    @property
    def view_distance(self) -> float:
        """The draw distance in metres that is used unless VIEW_DISTANCE is set."""

    @property
    def has_trees(self) -> bool:
        """Whether trees stand in the land's forests, which are otherwise only a texture."""

    @property
    def is_draped(self) -> bool:
        """Whether `paint` holds a user's image, to which no detail texture may be added."""

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        """Return the heights of samples, broadcasting the indices. Past an edge, they are clamped to it."""

    def ground(self, x: Floats, y: Floats) -> Floats:
        """Return heights at any points (n,), in the quickest way.

        They agree with `heights` at the samples. Between samples, use `height_at` for the drawn surface.
        """

    def patch(self, x: Floats, y: Floats, with_cover: bool = True) -> Patch:
        """Return the same heights as `ground`, together with the cover masks.

        Without cover it is quicker, and only the heights and the water come out right.
        """

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        """Return the farmland at the points (n,), or None if there is none at any of them."""

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        """Return the colour laid over the ground's own (a drape or scorch marks), or None.

        It covers a square of `side` texels, each of size `texel` (x, y), whose south-west corner is `corner`.
        The shape is (side, side, 4), south row first: sRGB with straight alpha.
        """

    def bounds(self, key: TileKey, heights: Floats32) -> TileBounds:
        """Return the bounds and error of a tile above level 0, given its own samples (129, 129)."""


def height_at(land: Land, x: ArrayLike, y: ArrayLike) -> Floats:
    """Return the height of the full-resolution triangles in metres, at x and y broadcast together.

    One point, given as two floats, takes a few microseconds on an EditedLand, which caches blocks of samples.
    """
    if isinstance(x, float) and isinstance(y, float) and hasattr(land, "block_at") and abs(x) + abs(y) < 1e15:
        return cast(Floats, np.float64(_height_of_point(land.block_at, x / land.cell[0], y / land.cell[1])))
    return triangles_at(land, x, y)[0]


def triangles_at(land: Land, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """Return the height as `height_at` does, and the triangles' slopes east and north."""
    across, up = np.broadcast_arrays(np.divide(x, land.cell[0]), np.divide(y, land.cell[1]))
    # Measure from the cell's odd corner, where its diagonal starts.
    odd_column, odd_row = (np.floor(each).astype(np.int64) | 1 for each in (across, up))
    u, v = across - odd_column, up - odd_row
    even_column, even_row = odd_column + np.where(u < 0, -1, 1), odd_row + np.where(v < 0, -1, 1)
    u, v = np.abs(u), np.abs(v)
    corners = land.heights(
        np.stack([odd_column, np.where(u > v, even_column, odd_column), even_column], axis=-1),
        np.stack([odd_row, np.where(u > v, odd_row, even_row), even_row], axis=-1),
    )
    start, side, end = np.moveaxis(corners.astype(np.float64), -1, 0)
    height: Floats = start + (side - start) * np.maximum(u, v) + (end - side) * np.minimum(u, v)
    east, north = np.where(u > v, (side - start, end - side), (end - side, side - start))
    return (
        height,
        east * (even_column - odd_column) / land.cell[0],
        north * (even_row - odd_row) / land.cell[1],
    )


def _height_of_point(
    block_at: Callable[[int, int], tuple[list[list[float]], int, int]], across: float, up: float
) -> float:
    """Do as `height_at` does for one point, given in cells, without numpy's cost for each call."""
    odd_column, odd_row = math.floor(across) | 1, math.floor(up) | 1
    u, v = float(across - odd_column), float(up - odd_row)
    block, column, row = block_at(odd_column, odd_row)
    even_column, even_row = column + (-1 if u < 0 else 1), row + (-1 if v < 0 else 1)
    u, v = abs(u), abs(v)
    start, end = block[row][column], block[even_row][even_column]
    side = block[row][even_column] if u > v else block[even_row][column]
    return start + (side - start) * max(u, v) + (end - side) * min(u, v)


def refined(heights: Floats32) -> Floats32:
    """Upsample heights (m, n) to (2m - 1, 2n - 1), on the same triangles.

    The first sample must have an even column and row, or the diagonals would be the wrong ones.
    """
    fine = np.empty((2 * heights.shape[0] - 1, 2 * heights.shape[1] - 1), np.float32)
    fine[::2, ::2] = heights
    fine[::2, 1::2] = (heights[:, :-1] + heights[:, 1:]) / 2
    fine[1::2, ::2] = (heights[:-1] + heights[1:]) / 2
    centres = (heights[:-1, :-1] + heights[1:, 1:]) / 2
    falling = (heights[1:, :-1] + heights[:-1, 1:]) / 2
    centres[::2, 1::2], centres[1::2, ::2] = falling[::2, 1::2], falling[1::2, ::2]
    fine[1::2, 1::2] = centres
    return fine
