"""Land without end, as a pure function of a plan: lowland, uplift, landforms, then protected regions."""

import math

import numpy as np

from terrain_demo.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.land.cover import Climate, Parcels, Patch, below_tree_line, wild_forest
from terrain_demo.land.ground import Survey, TileKey
from terrain_demo.land.last_block import LastBlock
from terrain_demo.land.made.landforms import Site
from terrain_demo.land.made.markers import Markers
from terrain_demo.land.made.plan import Plan
from terrain_demo.land.made.regions import Protected
from terrain_demo.land.noise import Noise, ease

_COARSEST_CELL, _FINEST_CELL = 2.0, 0.25


class EndlessLand:
    samples = None
    view_distance = 30_000.0
    has_trees = True
    is_draped = False

    def __init__(self, plan: Plan, with_water: bool = True, height_scale: float = 1.0) -> None:
        """Without water, the ground is the bed of each lake and river, and not its surface."""
        self._plan, self._with_water, self._height_scale = plan, with_water, height_scale
        self.climate = Climate(plan.climate.tree_line * height_scale, plan.climate.snow_line * height_scale)
        finest = min([_COARSEST_CELL, *(min(region.cell) for region in plan.regions)])
        self.cell = (max(2.0 ** math.floor(math.log2(finest)), _FINEST_CELL),) * 2
        self._noise = Noise(plan.seed)
        self._markers = Markers(plan, self._noise)
        self._regions = [Protected(region) for region in plan.regions]
        self._last_block = LastBlock(32)
        site = Site(
            self._noise,
            lowland=lambda x, y: self._lowland(x, y)[0].astype(np.float64),
            ground=lambda x, y: self.ground(x, y) / height_scale,
        )
        self._markers.lay_out(site)

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        return self._last_block.heights(columns, rows, self._on_lattice)

    def ground(self, x: Floats, y: Floats) -> Floats:
        return self._shaped(x, y, with_forest=False).height.astype(np.float64)

    def patch(self, x: Floats, y: Floats) -> Patch:
        patch = self._shaped(x, y, with_forest=True)
        room = (1 - patch.cleared) * ease(-0.8 - patch.water)
        patch.forest = below_tree_line(patch.forest + 0.22 * patch.ridge, patch.height, self.climate) * room
        return patch

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        return self._markers.patchwork.parcels(x, y)

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        return None

    def survey(self, key: TileKey, heights: Floats32) -> Survey:
        corner = np.multiply(key.origin, self.cell)
        end = corner + np.multiply(key.span, self.cell)
        return self._markers.survey(
            self, key, heights, [np.array(each.probes(corner, end)) for each in self._regions]
        )

    def _on_lattice(self, columns: Ints, rows: Ints) -> Floats32:
        x, y = columns.ravel() * self.cell[0], rows.ravel() * self.cell[1]
        return self._shaped(x, y, with_forest=False).height.reshape(columns.shape)

    def _lowland(self, x: Floats, y: Floats) -> tuple[Floats32, Floats32]:
        """Its height, and the part of that which is small detail."""
        rough = self._noise.fractal(x, y, 330.0, 3, gain=0.36) * (self._plan.hills * 0.085)
        return self._noise.fractal(x, y, 2900.0, 2) * self._plan.hills + self._plan.height + rough, rough

    def _shaped(self, x: Floats, y: Floats, with_forest: bool) -> Patch:
        height, rough = self._lowland(x, y)
        patch = Patch.bare(x, y, height)
        if not len(x):
            return patch
        if with_forest:
            patch.forest = wild_forest(self._noise, x, y) - 0.14
        sea_level = self._plan.sea_level if self._with_water else None
        self._markers.shape(patch, rough, None if sea_level is None else np.full_like(height, sea_level))

        if self._plan.sea_level is not None:
            patch.water = np.maximum(patch.water, self._plan.sea_level - patch.height)
        if self._with_water:
            patch.height += np.maximum(patch.water, 0)
        else:
            patch.water = np.minimum(patch.water, -0.3)
        # Every blend first, so that none reaches into a neighbouring region.
        for inside_only in (False, True) if len(self._regions) > 1 else (False,):
            for region in self._regions:
                region.apply(patch, inside_only)
        patch.height *= self._height_scale
        return patch
