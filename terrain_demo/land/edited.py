"""A land with its edits. The picture, collisions and export all read this one."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from terrain_demo.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.land.cover import Parcels, Patch
from terrain_demo.land.edits import REACH, Edit, EditIndex, Edits, flatness
from terrain_demo.land.ground import TILE_CELLS, Land, Survey, TileKey, height_at
from terrain_demo.land.heightmap import Heightmap
from terrain_demo.land.last_block import LastBlock
from terrain_demo.land.noise import ease
from terrain_demo.land.scorch import scorched

_BANK = 2.5  # metres above water within which digging fades out, so that no lake is left with a wall
# Where an edit is measured against a tile's samples, in radii: its middle, and three rings.
_PROBES = np.append(0, np.outer((0.6, 1.0 * 1j**0.5, 1.4), 1j ** np.arange(4)))


class EditedLand:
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
        self.edits = edits
        vars(self).pop("_index", None)
        self._last_block = LastBlock(16)

    @cached_property
    def _index(self) -> EditIndex:
        """Made when it is needed, since a script may add thousands of edits in a row."""
        return EditIndex(self.edits)

    def edits_within(self, low: Floats, high: Floats) -> Edits:
        """All that may change the ground between two corners."""
        return self._index.within(low, high)

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        if not self._index.edits:
            return self.base.heights(columns, rows)
        return self._last_block.heights(columns, rows, self._on_lattice)

    def ground(self, x: Floats, y: Floats) -> Floats:
        heights = self.base.ground(x, y)
        if len(at := self._reached(x, y)):
            heights[at] = self.patch(x[at], y[at]).height
        return heights

    def patch(self, x: Floats, y: Floats) -> Patch:
        patch = self.base.patch(x, y)
        for edit, at, distances in self._reaching(x, y):
            _apply(edit, patch, at, distances)
        return patch

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        return self.base.parcels(x, y)

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        under = self.base.paint(corner, texel, side)
        return scorched(under, self.edits_within(corner, corner + texel * side), corner, texel, side)

    def survey(self, key: TileKey, heights: Floats32) -> Survey:
        """The land's own, widened by what the tile's samples miss of each edit."""
        corner, spacing = np.multiply(key.origin, self.cell), np.multiply(key.stride, self.cell)
        edits = self.edits_within(corner, corner + spacing * TILE_CELLS)
        if not edits:
            return self.base.survey(key, heights)
        steps = np.arange(TILE_CELLS + 1) * key.stride
        own = self.base.survey(key, self.base.heights(key.origin[0] + steps, key.origin[1] + steps[:, None]))
        places = np.array([complex(each.x, each.y) + each.radius * _PROBES for each in edits])
        columns, rows = (
            np.clip(np.rint(axis / cell).astype(np.int64), first, first + key.span)
            for axis, cell, first in zip((places.real, places.imag), self.cell, key.origin, strict=True)
        )
        true = self._on_lattice(columns, rows)
        moved = np.abs(true - self.base.heights(columns, rows)).max(axis=1).tolist()
        bend = max(
            (by if edit.kind == "flatten" else edit.relief) * edit.missed_by(spacing.max())
            for edit, by in zip(edits, moved, strict=True)
        )
        drawn = Heightmap(heights[::-1], (key.stride, key.stride))
        missed = float(np.abs(true - height_at(drawn, columns - key.origin[0], rows - key.origin[1])).max())
        return Survey(
            min(own.low, float(heights.min()), float(true.min())) - bend,
            max(own.high, float(heights.max()), float(true.max())) + bend,
            max(own.error + bend, missed),
            max(own.telling_error, bend, missed * (own.telling_error + 1e-9) / (own.error + 1e-9)),
        )

    def _on_lattice(self, columns: Ints, rows: Ints) -> Floats32:
        if self.samples:
            columns, rows = np.clip(columns, 0, self.samples[0] - 1), np.clip(rows, 0, self.samples[1] - 1)
        heights = self.base.heights(columns, rows).flatten()
        x, y = columns.ravel() * self.cell[0], rows.ravel() * self.cell[1]
        if len(at := self._reached(x, y)):
            heights[at] = self.patch(x[at], y[at]).height
        return heights.reshape(columns.shape)

    def _reached(self, x: Floats, y: Floats) -> Ints:
        is_reached = np.zeros(len(x), np.bool_)
        for _, at, _ in self._reaching(x, y):
            is_reached[at] = True
        return np.flatnonzero(is_reached)

    def _reaching(self, x: Floats, y: Floats) -> Iterator[tuple[Edit, Ints, Floats]]:
        """Each edit in turn, with the points that it reaches and their distances from it in radii."""
        if not (len(x) and self._index.edits):
            return
        edits = self.edits_within(np.array([x.min(), y.min()]), np.array([x.max(), y.max()]))
        order = x.argsort(kind="stable") if edits else np.empty(0, np.int64)
        ends = x[order].searchsorted(
            [each.x + side * REACH * each.radius for each in edits for side in (-1, 1)]
        )
        for edit, (first, last) in zip(edits, ends.reshape(-1, 2).tolist(), strict=True):
            at = order[first:last]
            at = at[np.abs(y[at] - edit.y) < REACH * edit.radius]
            if len(at):
                yield edit, at, np.hypot(x[at] - edit.x, y[at] - edit.y) / edit.radius


def _apply(edit: Edit, patch: Patch, at: Ints, distances: Floats) -> None:
    """Water keeps its level. Its bed may be raised, into an island, but is never dug."""
    water = patch.water[at].astype(np.float64)
    depth = np.maximum(water, 0)
    bed = patch.height[at] - depth
    change = edit.applied(bed, distances) - bed
    change = np.where(change < 0, change * ease(-water / _BANK), change)
    patch.height[at] += np.where(depth > 0, np.maximum(change - depth, 0), change)
    patch.water[at] = water - np.maximum(change, 0)
    if edit.kind != "raise":
        cleared = flatness(distances / 1.1 if edit.kind == "crater" else distances)
        patch.cleared[at] = np.maximum(patch.cleared[at], cleared)
        patch.forest[at] *= 1 - cleared
        patch.road[at] *= 1 - cleared
