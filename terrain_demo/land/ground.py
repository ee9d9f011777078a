"""What every land is: heights on a lattice, joined by triangles.

Sample (column, row) stands at x = column * cell[0], y = row * cell[1], so in arrays here rows run
from south to north. Each cell is two triangles, and its diagonal joins the corner whose column and
row are both even to the corner where both are odd. That surface is the full-resolution ground: the
picture, the pixel error and the camera's clearance all mean it.
"""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from terrain_demo.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.land.cover import Climate, Parcels, Patch

TILE_CELLS = 128
FINEST_LEVEL = -6  # a tile of two cells, the least that keeps the diagonals' pattern


class TileKey(NamedTuple):
    """A square of land. Level 0 has every sample, and each level up has every other one of those.

    Levels below 0 cover fewer cells. They add no heights, only a sharper surface page.
    """

    level: int
    column: int
    row: int

    @property
    def span(self) -> int:
        """Full-resolution cells along one side."""
        return int(TILE_CELLS * 2.0**self.level)

    @property
    def stride(self) -> int:
        """Full-resolution cells between two of its samples."""
        return 1 << max(self.level, 0)

    @property
    def origin(self) -> tuple[int, int]:
        """Column and row of the south-west sample."""
        return self.column * self.span, self.row * self.span

    @property
    def parent(self) -> "TileKey":
        return TileKey(self.level + 1, self.column >> 1, self.row >> 1)

    @property
    def quadrant(self) -> int:
        return (self.column & 1) + 2 * (self.row & 1)

    def child(self, quadrant: int) -> "TileKey":
        return TileKey(self.level - 1, 2 * self.column + (quadrant & 1), 2 * self.row + (quadrant >> 1))


class Survey(NamedTuple):
    """The full-resolution ground under a tile, in metres."""

    low: float
    high: float
    error: float  # the most that the tile's own samples, joined by triangles, differ from it
    telling_error: float  # as much of that as counts towards LOD_ERROR, which lets a few pixels stray


class Land(Protocol):
    @property
    def cell(self) -> tuple[float, float]:
        """Metres between samples, east and north."""

    @property
    def samples(self) -> tuple[int, int] | None:
        """Columns and rows, or None for land without end."""

    @property
    def climate(self) -> Climate: ...

    @property
    def view_distance(self) -> float:
        """A far limit that suits it."""

    @property
    def has_trees(self) -> bool:
        """Whether trees stand in its forests, which are otherwise only painted."""

    @property
    def is_draped(self) -> bool:
        """Whether `paint` holds a user's image, to which no detail texture may be added."""

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        """At lattice points, broadcast together. Past an edge, the edge's heights go on."""

    def ground(self, x: Floats, y: Floats) -> Floats:
        """Heights at any points (n,), in the quickest way. They agree with `heights` on the lattice."""

    def patch(self, x: Floats, y: Floats) -> Patch:
        """The same heights, with the ground's cover."""

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        """None if there is no farmland at any of the points."""

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        """Colour laid over the ground's own, on a square of texels whose south-west corner is given.

        It is (side, side, 4), south row first: sRGB, and alpha that is not multiplied in.
        """

    def survey(self, key: TileKey, heights: Floats32) -> Survey:
        """For a tile above level 0, given its own samples."""


def height_at(land: Land, x: ArrayLike, y: ArrayLike) -> Floats:
    """The full-resolution ground at any points, in metres."""
    across, up = np.broadcast_arrays(np.divide(x, land.cell[0]), np.divide(y, land.cell[1]))
    # Measure from the cell's odd corner, where its diagonal starts.
    odd_column, odd_row = (np.floor(each).astype(np.int64) | 1 for each in (across, up))
    u, v = across - odd_column, up - odd_row
    even_column, even_row = odd_column + np.where(u < 0, -1, 1), odd_row + np.where(v < 0, -1, 1)
    u, v = np.abs(u), np.abs(v)
    start, side, end = land.heights(
        np.stack([odd_column, np.where(u > v, even_column, odd_column), even_column]),
        np.stack([odd_row, np.where(u > v, odd_row, even_row), even_row]),
    ).astype(np.float64)
    height: Floats = start + (side - start) * np.maximum(u, v) + (end - side) * np.minimum(u, v)
    return height


def refined(heights: Floats32) -> Floats32:
    """The same triangles, sampled twice as finely. The first sample must be an even one."""
    fine = np.empty((2 * heights.shape[0] - 1, 2 * heights.shape[1] - 1), np.float32)
    fine[::2, ::2] = heights
    fine[::2, 1::2] = (heights[:, :-1] + heights[:, 1:]) / 2
    fine[1::2, ::2] = (heights[:-1] + heights[1:]) / 2
    centres = (heights[:-1, :-1] + heights[1:, 1:]) / 2
    falling = (heights[1:, :-1] + heights[:-1, 1:]) / 2
    centres[::2, 1::2], centres[1::2, ::2] = falling[::2, 1::2], falling[1::2, ::2]
    fine[1::2, 1::2] = centres
    return fine
