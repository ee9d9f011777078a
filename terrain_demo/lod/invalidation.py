"""Keeping the loaded tiles in step with a land's edits.

The heights under a changed edit are corrected at once, which is quick, so the very next frame has the new
shape and no crack. Light, shadows and cover take a worker, and follow.
"""

import math
from dataclasses import replace

import numpy as np

from terrain_demo.base.geometry import Floats, Point
from terrain_demo.base.journal import common_prefix
from terrain_demo.lod.quadtree import Quadtree
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import EDIT_EXTENT, EditIndex, Edits
from terrain_demo.terrain.heightfield import TileBounds, TileKey
from terrain_demo.terrain.tiles import PAGE_BORDER, SHADING_MARGIN, Tile

_SHADOW_LENGTHS = 2.5  # times its length on level ground, since it may fall down a hill


class TileInvalidator:
    def __init__(self, land: EditedLand, tree: Quadtree, sun: Point | None) -> None:
        self._land, self._tree, self._edits = land, tree, land.edits
        length = -_SHADOW_LENGTHS / max(sun[2], 0.08) if sun else 0.0
        self._throw = (sun[0] * length, sun[1] * length) if sun else (0.0, 0.0)
        self._index = EditIndex(land.edits, self._throw)

    def edits_for(self, key: TileKey, among: EditIndex | None = None) -> Edits:
        """All that a tile is made from, besides the land. Other edits can never make it stale."""
        index = among or self._index
        if not index.edits:
            return ()
        low, high = self._box(key)
        margin = SHADING_MARGIN + PAGE_BORDER * key.stride * max(self._land.cell)
        return index.within(low - margin, high + margin)

    def catch_up(self) -> EditIndex | None:
        """Returns the edits that have come or gone since the last call, if any have."""
        old, new = self._edits, self._land.edits
        if old is new:
            return None
        self._edits, self._index = new, EditIndex(new, self._throw)
        changed = _difference(old, new)
        self._correct(EditIndex(changed))
        return EditIndex(changed, self._throw)

    def _box(self, key: TileKey) -> tuple[Floats, Floats]:
        low = np.multiply(key.origin, self._land.cell)
        return low, low + np.multiply(key.span, self._land.cell)

    def _correct(self, changed: EditIndex) -> None:
        tree = self._tree
        parts = [
            (row, edits, *self._samples_under(tile, edits))
            for row, tile in tree.tiles.items()
            if (edits := changed.within(tree.low[row, :2], tree.high[row, :2]))
        ]
        if not parts:
            return
        # One call for all, since a call to made land costs as much as a thousand samples do.
        lattice = [
            np.array([across, up]) * tree.tiles[row].key.stride + np.c_[list(tree.tiles[row].key.origin)]
            for row, _, across, up in parts
        ]
        middles = np.rint(np.divide([(each.x, each.y) for each in changed.edits], self._land.cell))
        ends = np.cumsum([each.shape[1] for each in lattice])
        *corrected, at_middles = np.split(
            self._land.heights(*np.hstack([*lattice, middles.T.astype(np.int64)])), ends
        )
        peaks = dict(zip(changed.edits, at_middles.tolist(), strict=True))
        for (row, edits, across, up), values in zip(parts, corrected, strict=True):
            heights = tree.tiles[row].heights.copy()
            heights[up, across] = values
            tree.put(
                row, self._with_heights(tree.tiles[row], heights, edits, [peaks[each] for each in edits])
            )

    def _samples_under(self, tile: Tile, edits: Edits) -> tuple[np.ndarray, np.ndarray]:
        is_under = np.zeros(tile.heights.shape, np.bool_)
        corner, spacing = (
            self._box(tile.key)[0].tolist(),
            [tile.key.stride * each for each in self._land.cell],
        )
        for edit in edits:
            columns, rows = (
                slice(
                    *(
                        max(math.ceil((middle + side * edit.radius - start) / gap), 0)
                        for side in (-EDIT_EXTENT, EDIT_EXTENT)
                    )
                )
                for middle, start, gap in zip((edit.x, edit.y), corner, spacing, strict=True)
            )
            is_under[rows, columns] = True
        up, across = np.nonzero(is_under)
        return across, up

    def _with_heights(self, tile: Tile, heights: np.ndarray, edits: Edits, peaks: list[float]) -> Tile:
        """Its samples may miss the `peaks`, but its box must not: only what is in sight is made again."""
        spacing = tile.key.stride * max(self._land.cell)
        bend = (
            max(edit.relief * edit.sampling_error(spacing) for edit in edits) if tile.key.level > 0 else 0.0
        )
        low, high, error, lod_error = tile.bounds
        low, high = (
            min(low, float(heights.min()) - bend, *peaks),
            max(high, float(heights.max()) + bend, *peaks),
        )
        plants = tile.plants
        for edit in edits:  # or they would hang in the air until the tile is made again
            plants = plants[np.hypot(plants["x"] - edit.x, plants["y"] - edit.y) > 1.5 * edit.radius]
        return replace(
            tile,
            heights=heights,
            plants=plants,
            bounds=TileBounds(low, high, error + bend, max(lod_error, bend)),
        )


def _difference(old: Edits, new: Edits) -> Edits:
    """What is left of both when the start and the end that they share are cut off."""
    start = common_prefix(old, new)
    old, new = old[start:][::-1], new[start:][::-1]
    end = common_prefix(old, new)
    return old[end:] + new[end:]
