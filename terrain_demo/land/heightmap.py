"""A land made of one array of heights."""

import numpy as np

from terrain_demo.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.land.cover import Climate, Patch, below_tree_line, wild_forest
from terrain_demo.land.ground import TILE_CELLS, Survey, TileKey, height_at, refined
from terrain_demo.land.noise import Noise

_WOODS = Noise(0)


class Heightmap:
    has_trees = False  # nothing is put on a user's own land

    def __init__(self, heights: Floats32, cell: tuple[float, float]) -> None:
        """`heights` is in metres, with its first row north, as files have it."""
        self._heights = heights[::-1]
        self.cell = cell
        self.samples = heights.shape[1], heights.shape[0]
        low, high = float(heights.min()), float(heights.max())
        # Low land gets no bare tops, and only real mountains get snow.
        self.climate = Climate(
            tree_line=max(low + 0.55 * (high - low), 1200.0),
            snow_line=max(low + 0.75 * (high - low), 2000.0),
        )
        self.view_distance = max(45_000.0, 400 * max(cell))

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        width, height = self.samples
        return self._heights[np.clip(rows, 0, height - 1), np.clip(columns, 0, width - 1)]

    def ground(self, x: Floats, y: Floats) -> Floats:
        return height_at(self, x, y)

    def patch(self, x: Floats, y: Floats) -> Patch:
        patch = Patch.bare(x, y, self.ground(x, y).astype(np.float32))
        patch.forest = below_tree_line(wild_forest(_WOODS, x, y) + 0.3, patch.height, self.climate)
        return patch

    def parcels(self, x: Floats, y: Floats) -> None:
        return None

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        return None

    def survey(self, key: TileKey, heights: Floats32) -> Survey:
        """Exact: every sample under the tile is compared, a strip at a time to keep memory low."""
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
            true = self._heights[row : row + drawn.shape[0], west : west + drawn.shape[1]]
            low, high = min(low, float(true.min())), max(high, float(true.max()))
            error = max(error, float(np.abs(drawn[: true.shape[0], : true.shape[1]] - true).max()))
        return Survey(low, high, error, error)
