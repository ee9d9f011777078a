"""A user's heightmap with markers applied to it."""

from dataclasses import astuple, replace

import numpy as np

from terrain_demo.base.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.terrain.biome import BARREN
from terrain_demo.terrain.cover import DRY, Climate, Parcels, Patch
from terrain_demo.terrain.heightfield import TILE_CELLS, Land, TileBounds, TileKey
from terrain_demo.terrain.heightmap import surface_at
from terrain_demo.terrain.procedural.landforms import LayoutContext
from terrain_demo.terrain.procedural.markers import MarkerStack
from terrain_demo.terrain.procedural.noise import Noise, smoothstep
from terrain_demo.terrain.procedural.plan import Plan


class MarkedMap:
    """A Land that applies markers to a map. Beyond their extents it keeps the map's heights exactly."""

    def __init__(self, base: Land, plan: Plan, climate: Climate, with_water: bool, has_trees: bool) -> None:
        assert base.samples
        self._base, self._with_water, self._is_marked = base, with_water, bool(plan.markers)
        self.cell, self.samples, self.view_distance = base.cell, base.samples, base.view_distance
        self.climate, self.biome, self.is_draped = climate, base.biome, base.is_draped
        self.has_trees = has_trees and base.biome != BARREN
        noise = Noise(plan.seed)
        self._markers = MarkerStack(replace(plan, mountains=0), noise)
        self._markers.lay_out(LayoutContext(noise, lowland=base.ground, ground=self.ground))

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        if not self._is_marked:
            return self._base.heights(columns, rows)
        columns, rows = np.broadcast_arrays(
            columns.clip(0, self.samples[0] - 1), rows.clip(0, self.samples[1] - 1)
        )
        patch = self.patch(columns.ravel() * self.cell[0], rows.ravel() * self.cell[1], with_cover=False)
        return patch.height.reshape(rows.shape).copy()

    def ground(self, x: Floats, y: Floats) -> Floats:
        return surface_at(self, x, y)

    def patch(self, x: Floats, y: Floats, with_cover: bool = True) -> Patch:
        patch = self._base.patch(x, y, with_cover)
        # Markers work on the bed under any water, and on a signed forest value, as they do on endless land.
        surface, water, forest = patch.height.copy(), patch.water.copy(), patch.forest.copy()
        wild = patch.rugged.copy()
        bed, wooded = surface - np.maximum(water, 0), (forest - 0.5) / 2
        patch.height[:], patch.water[:], patch.forest[:] = bed, DRY, wooded
        self._markers.shape(patch, np.where(water > 0, surface, -np.inf), with_cover)

        marker_water = patch.water if self._with_water else np.minimum(patch.water, -0.3)
        patch.water[:] = np.maximum(marker_water, np.where(water > DRY, water - (patch.height - bed), DRY))
        is_unchanged = (patch.height == bed) & (patch.water == water)
        patch.height[:] = np.where(is_unchanged, surface, patch.height + np.maximum(patch.water, 0))
        if not with_cover:
            return patch
        can_grow = (
            (1 - patch.cleared)
            * smoothstep(-0.8 - patch.water)
            * smoothstep((self.climate.tree_line - patch.height) / 90 + 2)
        )
        is_farmed = self._base.parcels(patch.x[:1], patch.y[:1]) is not None
        planted = 2 * (patch.forest - wooded)
        patch.forest[:] = np.clip(forest + planted, 0, 1) * can_grow
        # Where a marker makes woods, a meadow or a clearing, the map's own cover gives way.
        kept = (1 - smoothstep(np.abs(planted))) * (1 - patch.cleared)
        for name in ("scrub", "bare", "marsh", "town", "sand", "dirt"):
            patch.points[name] *= kept
        patch.lake[:] *= 1 - smoothstep(np.abs(patch.height - surface))
        patch.rugged[:] = np.maximum(patch.rugged, np.maximum(wild, is_farmed * smoothstep(planted)))
        if is_farmed and (fields := self._markers.farmland.parcels(patch.x, patch.y)):
            patch.rugged[fields.crop > 0] = 0
        return patch

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        own, marked = self._base.parcels(x, y), self._markers.farmland.parcels(x, y)
        if not (own and marked):
            return own or marked
        return Parcels(*np.where(marked.crop > 0, astuple(marked), astuple(own)))

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        return self._base.paint(corner, texel, side)

    def bounds(self, key: TileKey, heights: Floats32) -> TileBounds:
        steps = np.arange(TILE_CELLS + 1) * key.stride
        unmarked = self._base.heights(key.origin[0] + steps, key.origin[1] + steps[:, None])
        own, marked = self._base.bounds(key, unmarked), self._markers.bounds(self, key, heights, [])
        if np.array_equal(heights, unmarked) and marked.error <= 2 * own.error:
            return own
        return TileBounds(min(own.low, marked.low), *map(max, own[1:], marked[1:]))
