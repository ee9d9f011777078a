"""A land with its edits applied. The picture, collisions and export all read heights through this."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from terrain_demo.base.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.terrain.cover import Parcels, Patch
from terrain_demo.terrain.edits import EDIT_EXTENT, Edit, EditIndex, Edits, flatness
from terrain_demo.terrain.heightfield import TILE_CELLS, Land, TileBounds, TileKey, height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.last_block import LastBlock
from terrain_demo.terrain.procedural.noise import smoothstep
from terrain_demo.terrain.scorch import scorched

_SHORE_HEIGHT = 2.5  # metres above water within which digging fades out, so that no lake is left with a wall
# Where a tile's error is measured in an edit: its centre and three rings, as complex offsets in radii.
_PROBES = np.append(0, np.outer((0.6, 1.0 * 1j**0.5, 1.4), 1j ** np.arange(4)))


class EditedLand:
    """A Land that applies a list of edits to a base land, which itself never changes."""

    def __init__(self, base: Land, edits: Edits = ()) -> None:
        self.base = base
        self.cell, self.samples, self.climate = base.cell, base.samples, base.climate
        self.view_distance, self.has_trees, self.is_draped = (
            base.view_distance,
            base.has_trees,
            base.is_draped,
        )
        self.set_edits(edits)

    def set_edits(self, edits: Edits) -> None:
        """Replace the list of edits, and drop all that was cached from the old one."""
        self.edits = edits
        vars(self).pop("_index", None)
        self._last_block = LastBlock(16)

    @cached_property
    def _index(self) -> EditIndex:
        """The edits' bounding boxes, built on first use, since a script may add thousands in a row."""
        return EditIndex(self.edits)

    def edits_within(self, low: Floats, high: Floats) -> Edits:
        """Return, in order, the edits that may change the ground in the box with these corners (x, y)."""
        return self._index.within(low, high)

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        if not self._index.edits:
            return self.base.heights(columns, rows)
        return self._last_block.heights(columns, rows, self._on_lattice)

    def ground(self, x: Floats, y: Floats) -> Floats:
        heights = self.base.ground(x, y)
        if len(at := self._edited_points(x, y)):
            heights[at] = self.patch(x[at], y[at]).height
        return heights

    def patch(self, x: Floats, y: Floats) -> Patch:
        patch = self.base.patch(x, y)
        for edit, at, distances in self._edits_at(x, y):
            _apply(edit, patch, at, distances)
        return patch

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        return self.base.parcels(x, y)

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        under = self.base.paint(corner, texel, side)
        return scorched(under, self.edits_within(corner, corner + texel * side), corner, texel, side)

    def bounds(self, key: TileKey, heights: Floats32) -> TileBounds:
        """Return the base land's bounds and error, widened by what the tile's samples miss of each edit."""
        corner, spacing = np.multiply(key.origin, self.cell), np.multiply(key.stride, self.cell)
        edits = self.edits_within(corner, corner + spacing * TILE_CELLS)
        if not edits:
            return self.base.bounds(key, heights)
        steps = np.arange(TILE_CELLS + 1) * key.stride
        unedited = self.base.bounds(
            key, self.base.heights(key.origin[0] + steps, key.origin[1] + steps[:, None])
        )
        places = np.array([complex(each.x, each.y) + each.radius * _PROBES for each in edits])
        columns, rows = (
            np.clip(np.rint(axis / cell).astype(np.int64), first, first + key.span)
            for axis, cell, first in zip((places.real, places.imag), self.cell, key.origin, strict=True)
        )
        true = self._on_lattice(columns, rows)
        moved = np.abs(true - self.base.heights(columns, rows)).max(axis=1).tolist()
        curvature_error = max(
            (by if edit.kind == "flatten" else edit.relief) * edit.sampling_error(spacing.max())
            for edit, by in zip(edits, moved, strict=True)
        )
        drawn = Heightmap(heights[::-1], (key.stride, key.stride))
        probe_error = float(
            np.abs(true - height_at(drawn, columns - key.origin[0], rows - key.origin[1])).max()
        )
        return TileBounds(
            min(unedited.low, float(heights.min()), float(true.min())) - curvature_error,
            max(unedited.high, float(heights.max()), float(true.max())) + curvature_error,
            max(unedited.error + curvature_error, probe_error),
            max(
                unedited.lod_error,
                curvature_error,
                probe_error * (unedited.lod_error + 1e-9) / (unedited.error + 1e-9),
            ),
        )

    def _on_lattice(self, columns: Ints, rows: Ints) -> Floats32:
        if self.samples:
            columns, rows = np.clip(columns, 0, self.samples[0] - 1), np.clip(rows, 0, self.samples[1] - 1)
        heights = self.base.heights(columns, rows).flatten()
        x, y = columns.ravel() * self.cell[0], rows.ravel() * self.cell[1]
        if len(at := self._edited_points(x, y)):
            heights[at] = self.patch(x[at], y[at]).height
        return heights.reshape(columns.shape)

    def _edited_points(self, x: Floats, y: Floats) -> Ints:
        """Return the indices of the points that any edit may change."""
        is_edited = np.zeros(len(x), np.bool_)
        for _, at, _ in self._edits_at(x, y):
            is_edited[at] = True
        return np.flatnonzero(is_edited)

    def _edits_at(self, x: Floats, y: Floats) -> Iterator[tuple[Edit, Ints, Floats]]:
        """Yield each edit, with the indices of the points near it and their distances in its radii.

        The points are sorted by x once, so that each edit finds its own by binary search.
        """
        if not (len(x) and self._index.edits):
            return
        edits = self.edits_within(np.array([x.min(), y.min()]), np.array([x.max(), y.max()]))
        order = x.argsort(kind="stable") if edits else np.empty(0, np.int64)
        ends = x[order].searchsorted(
            [each.x + side * EDIT_EXTENT * each.radius for each in edits for side in (-1, 1)]
        )
        for edit, (first, last) in zip(edits, ends.reshape(-1, 2).tolist(), strict=True):
            at = order[first:last]
            at = at[np.abs(y[at] - edit.y) < EDIT_EXTENT * edit.radius]
            if len(at):
                yield edit, at, np.hypot(x[at] - edit.x, y[at] - edit.y) / edit.radius


def _apply(edit: Edit, patch: Patch, at: Ints, distances: Floats) -> None:
    """Apply an edit to the patch's points `at`, in place.

    Water keeps its level. Its bed may be raised, even into an island, but is never dug.
    """
    water = patch.water[at].astype(np.float64)
    depth = np.maximum(water, 0)
    bed = patch.height[at] - depth
    change = edit.applied(bed, distances) - bed
    change = np.where(change < 0, change * smoothstep(-water / _SHORE_HEIGHT), change)
    patch.height[at] += np.where(depth > 0, np.maximum(change - depth, 0), change)
    patch.water[at] = water - np.maximum(change, 0)
    if edit.kind != "raise":
        cleared = flatness(distances / 1.1 if edit.kind == "crater" else distances)
        patch.cleared[at] = np.maximum(patch.cleared[at], cleared)
        patch.forest[at] *= 1 - cleared
        patch.road[at] *= 1 - cleared
