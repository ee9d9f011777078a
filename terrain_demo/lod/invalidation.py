"""Keeping the loaded tiles in step with a land's edits.

Every tile that a changed edit touches is marked stale, and the streamer generates it again. In a
live frame a small edit also corrects the heights of the tiles in sight at once, so the very next frame has
the new shape and no crack. Normals, cover and shadows follow.
"""

import math
from dataclasses import replace

import numpy as np

from terrain_demo.base.geometry import Bools, Floats, Ints, Records
from terrain_demo.base.kernels import frame_kernel
from terrain_demo.lod.plant_mesh import mesh_plants
from terrain_demo.lod.quadtree import Quadtree
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import EDIT_EXTENT, EditIndex, Edits, changed_edits
from terrain_demo.terrain.heightfield import TileBounds, TileKey
from terrain_demo.terrain.tiles import PAGE_BORDER, SHADING_MARGIN, Tile

# More than this would hold up the frame, and is left to the workers.
_MAX_EDITS_AT_ONCE, _MAX_TILES_AT_ONCE, _MAX_SAMPLES_AT_ONCE, _MAX_TRIANGLES_AT_ONCE = 8, 6, 10_000, 12_000


class TileInvalidator:
    """Knows the edits that each tile is made from, and notices when those change."""

    def __init__(self, land: EditedLand, tree: Quadtree) -> None:
        self._land, self._tree, self._edits = land, tree, land.edits
        self._index = EditIndex(land.edits)

    def edits_for(self, key: TileKey) -> Edits:
        """Return the edits that a tile depends on. Any thread may call this."""
        index, cell = self._index, self._land.cell
        if not index.edits:
            return ()
        low, margin = np.multiply(key.origin, cell), SHADING_MARGIN + PAGE_BORDER * key.stride * max(cell)
        return index.within(low - margin, low + np.multiply(key.span, cell) + margin)

    @property
    def is_behind(self) -> bool:
        return self._edits is not self._land.edits

    def catch_up(self, in_sight: Ints) -> Ints:
        """Take in the edits that have come or gone, and return the nodes that they made stale.

        The heights of the nearest nodes `in_sight` are corrected now, if that is quick.
        """
        changed, self._edits = changed_edits(self._edits, self._land.edits), self._land.edits
        self._index, nodes = EditIndex(self._edits), self._tree.nodes
        moving = EditIndex(changed)
        is_stale, is_moved = np.zeros((2, len(nodes)), np.bool_)
        _mark_touched(
            nodes, moving.low, moving.high, SHADING_MARGIN, PAGE_BORDER * max(self._land.cell), is_stale
        )
        nodes["is_stale"] |= is_stale
        nodes["page_is_stale"] |= is_stale
        _mark_touched(nodes, moving.low, moving.high, 0.0, 0.0, is_moved)
        # Longer skirts close the gaps between tiles that have the change and tiles that lack it.
        nodes["edge_error"][is_moved] += max((edit.relief for edit in moving.edits), default=0.0)
        if len(moving.edits) <= _MAX_EDITS_AT_ONCE:
            self._correct(in_sight[is_moved[in_sight]][:_MAX_TILES_AT_ONCE].tolist(), moving.edits)
        return np.flatnonzero(is_stale)

    def _correct(self, nodes: list[int], edits: Edits) -> None:
        tree = self._tree
        tiles = [tree.tiles[node] for node in nodes]
        places = [self._samples_under(tile, edits) for tile in tiles]
        ends = np.cumsum([len(across) for across, _ in places])
        triangles = sum(map(tree.triangles, nodes))
        if not nodes or ends[-1] > _MAX_SAMPLES_AT_ONCE or triangles > _MAX_TRIANGLES_AT_ONCE:
            return
        lattice = [
            np.array(place) * tile.key.stride + np.c_[list(tile.key.origin)]
            for tile, place in zip(tiles, places, strict=True)
        ]
        corrected = np.split(self._land.heights(*np.hstack(lattice)), ends[:-1])
        for node, tile, (across, up), values in zip(nodes, tiles, places, corrected, strict=True):
            heights, plants = tile.heights.copy(), tile.plants
            heights[up, across] = values
            for edit in edits:  # or they would hang in the air until the tile is generated again
                plants = plants[np.hypot(plants["x"] - edit.x, plants["y"] - edit.y) > 1.5 * edit.radius]
            low, high, *errors = tile.bounds
            bounds = TileBounds(min(low, float(heights.min())), max(high, float(heights.max())), *errors)
            tile = replace(tile, heights=heights, plants=plants, bounds=bounds)
            tree.set_tile(node, tile, mesh_plants(plants) if len(plants) else None)
            tree.set_ground(node, tree.mesh(tile, float(tree.nodes[node]["detail"])))

    def _samples_under(self, tile: Tile, edits: Edits) -> tuple[Ints, Ints]:
        """Return the columns and rows of a tile's samples that lie in the edits' squares."""
        is_under, key = np.zeros(tile.heights.shape, np.bool_), tile.key
        for edit in edits:
            ends = (-EDIT_EXTENT * edit.radius, EDIT_EXTENT * edit.radius)
            columns, rows = (
                slice(*(max(math.ceil(((middle + end) / cell - first) / key.stride), 0) for end in ends))
                for middle, first, cell in zip((edit.x, edit.y), key.origin, self._land.cell, strict=True)
            )
            is_under[rows, columns] = True
        up, across = np.nonzero(is_under)
        return across, up


@frame_kernel
def _mark_touched(
    nodes: Records, low: Floats, high: Floats, margin: float, margin_a_stride: float, is_touched: Bools
) -> None:
    """Mark which nodes' squares, grown by the margins, meet any of some boxes, shape (2, n)."""
    for index, node in enumerate(nodes):
        room = margin + margin_a_stride * (1 << max(node.level, 0))
        for box in range(low.shape[1] if node.is_loaded else 0):
            is_across = low[0, box] <= node.high[0] + room and high[0, box] >= node.low[0] - room
            if is_across and low[1, box] <= node.high[1] + room and high[1, box] >= node.low[1] - room:
                is_touched[index] = True
                break
