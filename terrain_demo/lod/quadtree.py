"""The tiles that are loaded: a quadtree held in flat arrays, one row for each tile."""

import math

import numpy as np

from terrain_demo.base.geometry import Bools, Floats, Ints
from terrain_demo.terrain.heightfield import FINEST_LEVEL, TILE_CELLS, Land, TileKey
from terrain_demo.terrain.occluders import OCCLUDER_BLOCKS
from terrain_demo.terrain.tiles import Tile
from terrain_demo.terrain.vegetation import MAX_PLANT_HEIGHT

MAX_TILES = 4096  # 270 MB of heights
MISSING, OFF_MAP, NO_PAGE = -1, -2, -1
_FINEST_TEXEL = 0.5  # metres; the detail texture does the rest


class Quadtree:
    def __init__(self, land: Land, far: float, page_slots: int) -> None:
        self.land, self.page_slots = land, page_slots
        self._cell = math.sqrt(land.cell[0] * land.cell[1])
        cells_across = max(land.samples) - 1 if land.samples else 2 * far / min(land.cell)
        self.root_level = max(0, math.ceil(math.log2(cells_across / TILE_CELLS)))
        self.finest_level = min(0, max(FINEST_LEVEL, round(math.log2(_FINEST_TEXEL / self._cell))))

        self.overhang = MAX_PLANT_HEIGHT if land.has_trees else 0.0  # of what stands on a tile, past its box

        self.rows: dict[TileKey, int] = {}
        self.tiles: dict[int, Tile] = {}
        self.end = 0  # no row from here on has been used
        self._free_rows: list[int] = []
        self._free_slots = list(range(page_slots))[::-1]
        self._serials = 0
        self.changes = 0  # counts all that could alter a choice

        self.serial = np.zeros(MAX_TILES, np.int64)  # never used twice; 0 in a free row
        self.level = np.zeros(MAX_TILES, np.int64)
        self.width = np.ones(MAX_TILES)
        self.low, self.high = np.zeros((2, MAX_TILES, 3))
        self.error, self.worst_error = np.zeros((2, MAX_TILES))
        self.occluders = np.zeros((MAX_TILES + 1, OCCLUDER_BLOCKS, OCCLUDER_BLOCKS), np.float32)
        self.occluders[MAX_TILES] = -np.inf  # for where there is no tile
        self.parent = np.arange(MAX_TILES)  # a root is its own parent
        self.children = np.full((MAX_TILES, 4), MISSING)
        self.is_whole = np.zeros(MAX_TILES, np.bool_)  # no child is missing
        self.has_plants, self.has_water = np.zeros((2, MAX_TILES), np.bool_)
        self.page = np.full(MAX_TILES, NO_PAGE)
        # What is stale is still drawn, until it has been made again.
        self.is_stale, self.page_is_stale = np.zeros((2, MAX_TILES), np.bool_)

    @property
    def free_pages(self) -> int:
        return len(self._free_slots)

    def is_root(self) -> Bools:
        """For each row up to `end`. Free rows count too."""
        return np.asarray(self.parent[: self.end] == np.arange(self.end))

    def drawn_boxes(self, rows: Ints) -> tuple[Floats, Floats]:
        """With room for skirts below, and for plants above and around."""
        skirts = self.width[rows, None] * (0.01, 0.01, 0.1)
        plants = self.has_plants[rows, None] * self.overhang * np.array([0.6, 0.6, 1.1])
        return self.low[rows] - skirts - plants, self.high[rows] + skirts * (1, 1, 0) + plants

    def level_at(self, width: float) -> int:
        """Of the largest tiles that are no wider."""
        level = math.floor(math.log2(max(width, 1e-9) / (TILE_CELLS * self._cell)))
        return min(max(level, self.finest_level), self.root_level)

    def roots(self, eye: Floats, reach: float) -> list[TileKey]:
        if self.land.samples:
            return [TileKey(self.root_level, 0, 0)]
        span = TILE_CELLS << self.root_level
        columns, rows = (
            range(
                math.floor((centre - reach) / (span * cell)), math.floor((centre + reach) / (span * cell)) + 1
            )
            for centre, cell in zip(eye[:2].tolist(), self.land.cell, strict=True)
        )
        return [TileKey(self.root_level, column, row) for row in rows for column in columns]

    def add(self, tile: Tile) -> int | None:
        """Its row, or None if its parent was dropped while it was being made."""
        key = tile.key
        if key in self.rows:
            if self.is_stale[self.rows[key]]:
                self.put(self.rows[key], tile)
            return self.rows[key]
        is_root = key.level == self.root_level
        if len(self.rows) == MAX_TILES or not (is_root or key.parent in self.rows):
            return None
        row = self._free_rows.pop() if self._free_rows else self.end
        self.end = max(self.end, row + 1)
        self.rows[key], self.level[row], self.width[row] = row, key.level, key.span * self._cell
        far_corner = np.add(key.origin, key.span)
        if self.land.samples:
            far_corner = np.minimum(far_corner, np.subtract(self.land.samples, 1))
        self.low[row, :2], self.high[row, :2] = np.array([key.origin, far_corner]) * self.land.cell
        self.children[row] = [MISSING if self._on_map(key.child(each)) else OFF_MAP for each in range(4)]
        self.is_whole[row] = False
        self.put(row, tile)
        if not is_root:
            self.parent[row] = self.rows[key.parent]
            self._link(row, key, row)
        return row

    def put(self, row: int, tile: Tile) -> None:
        """In place of an older tile of the same key."""
        self._serials += 1
        self.tiles[row], self.serial[row], self.is_stale[row] = tile, self._serials, False
        self.low[row, 2], self.high[row, 2], self.worst_error[row], self.error[row] = tile.bounds
        if len(tile.occluders):
            self.occluders[row] = tile.occluders
        self.changes += 1
        self.has_plants[row], self.has_water[row] = len(tile.plants) > 0, len(tile.wet) > 0

    def drop(self, row: int) -> None:
        """Forget a tile that has no children loaded."""
        key = self.tiles.pop(row).key
        del self.rows[key]
        if self.parent[row] != row:
            self._link(row, key, MISSING)
        self.drop_page(row)
        self.serial[row], self.parent[row], self.is_stale[row] = 0, row, False
        self._free_rows.append(row)

    def give_page(self, row: int) -> int:
        if self.page[row] == NO_PAGE:
            self.page[row] = self._free_slots.pop()
        self.page_is_stale[row] = False
        self.changes += 1
        return int(self.page[row])

    def drop_page(self, row: int) -> None:
        if self.page[row] != NO_PAGE:
            self._free_slots.append(int(self.page[row]))
            self.page[row] = NO_PAGE

    def childless(self) -> Ints:
        return np.flatnonzero((self.children[: self.end] < 0).all(axis=1) & (self.serial[: self.end] > 0))

    def _link(self, row: int, key: TileKey, target: int) -> None:
        parent = self.parent[row]
        self.children[parent, key.quadrant] = target
        self.is_whole[parent] = MISSING not in self.children[parent]

    def _on_map(self, key: TileKey) -> bool:
        samples = self.land.samples
        return samples is None or (key.origin[0] < samples[0] - 1 and key.origin[1] < samples[1] - 1)
