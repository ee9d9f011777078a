"""Endless procedural terrain: lowland, then markers, then the sea, then protected regions."""

import math

import numpy as np

from terrain_demo.base.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.terrain.biome import BARREN, DESERT, HABITS, TEMPERATE, patchiness, spread_plants
from terrain_demo.terrain.cover import Climate, Parcels, Patch, forest_noise, grow_forest
from terrain_demo.terrain.heightfield import TileBounds, TileKey
from terrain_demo.terrain.points import as_points, boxes_near, run_boxes
from terrain_demo.terrain.procedural.landforms import LayoutContext
from terrain_demo.terrain.procedural.markers import MarkerStack
from terrain_demo.terrain.procedural.noise import Noise
from terrain_demo.terrain.procedural.plan import Plan
from terrain_demo.terrain.procedural.regions import ProtectedRegion

_MAX_CELL_SIZE, _MIN_CELL_SIZE = 2.0, 0.25  # metres


class EndlessLand:
    """A Land with no edges, whose heights and cover are a pure function of a Plan and a position."""

    samples = None
    view_distance = 30_000.0
    is_draped = False

    def __init__(
        self, plan: Plan, with_water: bool = True, height_scale: float = 1.0, biome: str = TEMPERATE
    ) -> None:
        """Without water, heights are those of the beds of seas, lakes and rivers, not their surfaces."""
        self._plan, self._with_water, self._height_scale = plan, with_water, height_scale
        self.biome, self.has_trees = biome, biome != BARREN
        self.climate = Climate(plan.climate.tree_line * height_scale, plan.climate.snow_line * height_scale)
        self._habit = HABITS[biome]._replace(tree_line=self.climate.tree_line, marsh=0.0)
        if biome == DESERT:
            self._habit = self._habit._replace(wood_line=0.7 * self.climate.tree_line)
        finest = min([_MAX_CELL_SIZE, *(min(region.cell) for region in plan.regions)])
        self.cell = (max(2.0 ** math.floor(math.log2(finest)), _MIN_CELL_SIZE),) * 2
        self._noise = Noise(plan.seed)
        self._markers = MarkerStack(plan, self._noise)
        self._regions = [ProtectedRegion(region) for region in plan.regions]
        corners = np.reshape([(each.low, each.high) for each in self._regions], (-1, 2, 2))
        self._region_boxes = corners[:, 0].T.copy(), corners[:, 1].T.copy()
        context = LayoutContext(
            self._noise,
            lowland=lambda x, y: self._lowland(*as_points(x, y))[0].astype(np.float64),
            ground=lambda x, y: self.ground(x, y) / height_scale,
        )
        self._markers.lay_out(context)

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        x, y = np.broadcast_arrays(columns * self.cell[0], rows * self.cell[1])
        return self._evaluate(x.ravel(), y.ravel(), with_cover=False).height.reshape(x.shape).copy()

    def ground(self, x: Floats, y: Floats) -> Floats:
        return self._evaluate(x, y, with_cover=False).height.astype(np.float64)

    def patch(self, x: Floats, y: Floats, with_cover: bool = True) -> Patch:
        patch = self._evaluate(x, y, with_cover)
        if with_cover and self.biome == TEMPERATE:
            grow_forest(patch.points, 0.22, float(self.climate.tree_line))
        elif with_cover:  # points do not know their slope here, but rugged ground is sure to have some
            slope = patch.rugged * np.float32(0.33)
            spread_plants(
                self._habit, patch.points, slope, np.zeros_like(slope), patchiness(patch.x, patch.y)
            )
        return patch

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        return self._markers.farmland.parcels(x, y)

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        return None

    def bounds(self, key: TileKey, heights: Floats32) -> TileBounds:
        corner = np.multiply(key.origin, self.cell)
        end = corner + np.multiply(key.span, self.cell)
        return self._markers.bounds(
            self, key, heights, [np.array(each.probes(corner, end)) for each in self._regions]
        )

    def _lowland(self, x: Floats, y: Floats) -> tuple[Floats32, Floats32]:
        """Return the lowland's height, and the part of it that is fine detail: metres, each of shape (n,)."""
        detail = self._noise.fractal(x, y, 330.0, 3, gain=0.36) * (self._plan.hills * 0.085)
        return self._noise.fractal(x, y, 2900.0, 2) * self._plan.hills + self._plan.height + detail, detail

    def _evaluate(self, x: Floats, y: Floats, with_cover: bool) -> Patch:
        """Run every stage at the points (n,). Without cover, only the heights come out right."""
        x, y = as_points(x, y)
        height, detail = self._lowland(x, y)
        patch = Patch(x, y, height)
        patch.detail[:] = detail
        if with_cover:
            patch.forest[:] = forest_noise(self._noise, x, y) - 0.14
        sea_level = self._plan.sea_level if self._with_water else None
        self._markers.shape(patch, None if sea_level is None else np.full_like(height, sea_level), with_cover)

        if self._plan.sea_level is not None:
            np.maximum(patch.water, self._plan.sea_level - patch.height, out=patch.water)
        if self._with_water:
            patch.height += np.maximum(patch.water, 0)
        else:
            np.minimum(patch.water, -0.3, out=patch.water)
        if self._regions:
            self._protect_regions(patch)
        patch.height *= self._height_scale
        return patch

    def _protect_regions(self, patch: Patch) -> None:
        """Put the heights of the regions into a patch, in place."""
        near = boxes_near(run_boxes(patch.x, patch.y), *self._region_boxes).tolist()
        # A second pass restores each region's interior, which a neighbour's blend may have reached.
        for inside_only in (False, True) if len(near) > 1 else (False,):
            for number in near:
                self._regions[number].apply(patch, inside_only)
