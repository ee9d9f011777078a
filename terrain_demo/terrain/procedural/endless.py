"""Endless procedural terrain: lowland, then markers, then the sea, then protected regions."""

import math

import numpy as np

from terrain_demo.base.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.terrain.cover import Climate, Parcels, Patch, below_tree_line, forest_noise
from terrain_demo.terrain.heightfield import TileBounds, TileKey
from terrain_demo.terrain.last_block import LastBlock
from terrain_demo.terrain.procedural.landforms import LayoutContext
from terrain_demo.terrain.procedural.markers import MarkerStack
from terrain_demo.terrain.procedural.noise import Noise, smoothstep
from terrain_demo.terrain.procedural.plan import Plan
from terrain_demo.terrain.procedural.regions import ProtectedRegion

_MAX_CELL_SIZE, _MIN_CELL_SIZE = 2.0, 0.25  # metres


class EndlessLand:
    """A Land with no edges, whose heights and cover are a pure function of a Plan and a position."""

    samples = None
    view_distance = 30_000.0
    has_trees = True
    is_draped = False

    def __init__(self, plan: Plan, with_water: bool = True, height_scale: float = 1.0) -> None:
        """Without water, heights are those of the beds of seas, lakes and rivers, not their surfaces."""
        self._plan, self._with_water, self._height_scale = plan, with_water, height_scale
        self.climate = Climate(plan.climate.tree_line * height_scale, plan.climate.snow_line * height_scale)
        finest = min([_MAX_CELL_SIZE, *(min(region.cell) for region in plan.regions)])
        self.cell = (max(2.0 ** math.floor(math.log2(finest)), _MIN_CELL_SIZE),) * 2
        self._noise = Noise(plan.seed)
        self._markers = MarkerStack(plan, self._noise)
        self._regions = [ProtectedRegion(region) for region in plan.regions]
        self._last_block = LastBlock(32)
        context = LayoutContext(
            self._noise,
            lowland=lambda x, y: self._lowland(x, y)[0].astype(np.float64),
            ground=lambda x, y: self.ground(x, y) / height_scale,
        )
        self._markers.lay_out(context)

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        return self._last_block.heights(columns, rows, self._on_lattice)

    def ground(self, x: Floats, y: Floats) -> Floats:
        return self._evaluate(x, y, with_forest=False).height.astype(np.float64)

    def patch(self, x: Floats, y: Floats) -> Patch:
        patch = self._evaluate(x, y, with_forest=True)
        can_grow = (1 - patch.cleared) * smoothstep(-0.8 - patch.water)
        patch.forest = (
            below_tree_line(patch.forest + 0.22 * patch.ridge, patch.height, self.climate) * can_grow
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

    def _on_lattice(self, columns: Ints, rows: Ints) -> Floats32:
        x, y = columns.ravel() * self.cell[0], rows.ravel() * self.cell[1]
        return self._evaluate(x, y, with_forest=False).height.reshape(columns.shape)

    def _lowland(self, x: Floats, y: Floats) -> tuple[Floats32, Floats32]:
        """Return the lowland's height, and the part of it that is fine detail: metres, each of shape (n,)."""
        detail = self._noise.fractal(x, y, 330.0, 3, gain=0.36) * (self._plan.hills * 0.085)
        return self._noise.fractal(x, y, 2900.0, 2) * self._plan.hills + self._plan.height + detail, detail

    def _evaluate(self, x: Floats, y: Floats, with_forest: bool) -> Patch:
        """Run every stage at the points (n,). Forest noise is left out when only heights are needed."""
        height, detail = self._lowland(x, y)
        patch = Patch.bare(x, y, height)
        if not len(x):
            return patch
        if with_forest:
            patch.forest = forest_noise(self._noise, x, y) - 0.14
        sea_level = self._plan.sea_level if self._with_water else None
        self._markers.shape(patch, detail, None if sea_level is None else np.full_like(height, sea_level))

        if self._plan.sea_level is not None:
            patch.water = np.maximum(patch.water, self._plan.sea_level - patch.height)
        if self._with_water:
            patch.height += np.maximum(patch.water, 0)
        else:
            patch.water = np.minimum(patch.water, -0.3)
        # A second pass restores each region's interior, which a neighbour's blend may have reached.
        for inside_only in (False, True) if len(self._regions) > 1 else (False,):
            for region in self._regions:
                region.apply(patch, inside_only)
        patch.height *= self._height_scale
        return patch
