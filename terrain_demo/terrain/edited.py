"""A land with its edits applied. The picture, collisions and export all read heights through this."""

from functools import cached_property

import numpy as np

from terrain_demo.base.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.base.kernels import Records
from terrain_demo.terrain.brushes import apply_brushes, mark_reached
from terrain_demo.terrain.cover import Parcels, Patch, lake_depth
from terrain_demo.terrain.edits import FLATTEN, EditIndex, Edits, sampling_error
from terrain_demo.terrain.heightfield import TILE_CELLS, Land, TileBounds, TileKey, height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.points import as_points, boxes_near, run_boxes
from terrain_demo.terrain.scorch import scorched

# The camera asks for one point at a time, and a small block of samples costs little more than one does.
_BLOCK_CELLS, _MAX_BLOCKS = 8, 64
# Where a tile's error is measured in an edit: its centre and three rings, as complex offsets in radii.
_PROBES = np.append(0, np.outer((0.6, 1.0 * 1j**0.5, 1.4), 1j ** np.arange(4)))
_WIDE_SAMPLES, _MAX_WIDE_PROBED = 4, 64  # in a wide edit's radius, and how many such edits a tile probes


class _Revision:
    """One list of edits and all that is cached from it, so that threads see the two replaced together."""

    def __init__(self, edits: Edits) -> None:
        self.edits = edits
        self.blocks: dict[tuple[int, int], list[list[float]]] = {}

    @cached_property
    def index(self) -> EditIndex:
        """The edits' bounding boxes, built on first use, since a script may add thousands in a row."""
        return EditIndex(self.edits)

    def brushes_near(self, runs: Records) -> Records:
        """Return, in order, the BRUSH records of the edits that may reach any of the runs of points."""
        return self.index.brushes.take(boxes_near(runs, self.index.low, self.index.high))


class EditedLand:
    """A Land that applies a list of edits to a base land, which itself never changes."""

    def __init__(self, base: Land, edits: Edits = ()) -> None:
        self.base = base
        self.cell, self.samples, self.climate, self.biome = base.cell, base.samples, base.climate, base.biome
        self.view_distance = base.view_distance
        self.has_trees = base.has_trees
        self.is_draped = base.is_draped
        self.set_edits(edits)

    @property
    def edits(self) -> Edits:
        """The edits, in the order in which they are applied."""
        return self._revision.edits

    def set_edits(self, edits: Edits) -> None:
        """Replace the list of edits, and drop all that was cached from the old one."""
        self._revision = _Revision(edits)

    def edits_within(self, low: Floats, high: Floats) -> Edits:
        """Return, in order, the edits that may change the ground in the box with these corners (x, y)."""
        return self._revision.index.within(low, high)

    def block_at(self, column: int, row: int) -> tuple[list[list[float]], int, int]:
        """Return a cached block of heights in metres, south row first, and a sample's column and row in it.

        If the sample's column and row are odd, its eight neighbours are in the block too.
        """
        blocks = self._revision.blocks
        west, south = column - column % _BLOCK_CELLS, row - row % _BLOCK_CELLS
        block = blocks.get((west, south))
        if block is None:
            if len(blocks) >= _MAX_BLOCKS:
                blocks.clear()
            steps = np.arange(_BLOCK_CELLS + 1)
            block = blocks[west, south] = self.heights(west + steps, south + steps[:, None]).tolist()
        return block, column - west, row - south

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        if not self.edits:
            return self.base.heights(columns, rows)
        if self.samples:
            columns, rows = np.clip(columns, 0, self.samples[0] - 1), np.clip(rows, 0, self.samples[1] - 1)
        columns, rows = np.broadcast_arrays(columns, rows)
        shape, columns, rows = columns.shape, columns.ravel(), rows.ravel()
        heights, others = self._edited_heights(*as_points(columns * self.cell[0], rows * self.cell[1]))
        if len(others):
            heights[others] = self.base.heights(columns[others], rows[others])
        return heights.astype(np.float32).reshape(shape)

    def ground(self, x: Floats, y: Floats) -> Floats:
        if not self.edits:
            return self.base.ground(x, y)
        x, y = as_points(x, y)
        heights, others = self._edited_heights(x, y)
        if len(others):
            heights[others] = self.base.ground(x[others], y[others])
        return heights

    def patch(self, x: Floats, y: Floats, with_cover: bool = True) -> Patch:
        patch = self.base.patch(x, y, with_cover)
        if self.edits:
            runs = run_boxes(patch.x, patch.y)
            apply_brushes(self._revision.brushes_near(runs), patch.x, patch.y, runs, patch.points)
        if with_cover and self.samples and patch.lake.any():
            np.maximum(patch.water, lake_depth(patch.lake), out=patch.water)
        return patch

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        return self.base.parcels(x, y)

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        under = self.base.paint(corner, texel, side)
        if not self.edits:
            return under
        index = self._revision.index
        return scorched(
            under, index.brushes[index.overlapping(corner, corner + texel * side)], corner, texel, side
        )

    def bounds(self, key: TileKey, heights: Floats32) -> TileBounds:
        """Return the base land's bounds and error, widened by what the tile's samples miss of each edit."""
        corner, spacing = np.multiply(key.origin, self.cell), np.multiply(key.stride, self.cell)
        index = self._revision.index
        near = index.overlapping(corner, corner + spacing * TILE_CELLS)
        if not len(near):
            return self.base.bounds(key, heights)
        steps = np.arange(TILE_CELLS + 1) * key.stride
        unedited = self.base.bounds(
            key, self.base.heights(key.origin[0] + steps, key.origin[1] + steps[:, None])
        )
        # Probes are put in order of place, so that runs of them can be culled together.
        brushes = index.brushes[near]
        near = near[np.lexsort((brushes["x"], brushes["y"] // (8 * spacing[1])))]
        brushes = index.brushes[near]
        relief, is_flat = index.relief[near], brushes["kind"] == FLATTEN
        # The samples follow a wide edit closely, and each probe pays for all the edits that overlap it.
        is_wide = (brushes["radius"] > _WIDE_SAMPLES * spacing.max()) & ~is_flat
        is_probed = ~is_wide | (is_wide.cumsum() % (is_wide.sum() // _MAX_WIDE_PROBED + 1) == 0)
        probed = brushes[is_probed]
        places = (probed["x"] + 1j * probed["y"])[:, None] + probed["radius"][:, None] * _PROBES
        columns, rows = (
            np.clip(np.rint(axis / cell).astype(np.int64), first, first + key.span)
            for axis, cell, first in zip((places.real, places.imag), self.cell, key.origin, strict=True)
        )
        true, flat = self.heights(columns, rows), is_flat[is_probed]
        if flat.any():
            relief[is_flat] = np.abs(true[flat] - self.base.heights(columns[flat], rows[flat])).max(axis=1)
        curvature_error = float((relief * sampling_error(brushes["radius"], spacing.max())).max())
        drawn = Heightmap(heights[::-1], (key.stride, key.stride))
        probe_error = float(
            np.abs(true - height_at(drawn, columns - key.origin[0], rows - key.origin[1])).max()
        )
        return TileBounds(
            min(unedited.low, float(heights.min()), float(true.min())) - curvature_error,
            max(unedited.high, float(heights.max()), float(true.max())) + curvature_error,
            max(unedited.error + curvature_error, probe_error),
            max(
                unedited.split_error,
                curvature_error,
                probe_error * (unedited.split_error + 1e-9) / (unedited.error + 1e-9),
            ),
        )

    def _edited_heights(self, x: Floats, y: Floats) -> tuple[Floats, Ints]:
        """Return heights (n,) that are set only where an edit reaches, and the other points' indices."""
        runs = run_boxes(x, y)
        heights, is_reached = np.empty(len(x)), np.zeros(len(x), np.bool_)
        mark_reached(self._revision.brushes_near(runs), x, y, runs, is_reached)
        if is_reached.any():
            heights[is_reached] = self.patch(x[is_reached], y[is_reached], with_cover=False).height
        return heights, np.flatnonzero(~is_reached)
