"""The markers of a plan, applied in order to the land under them."""

import numpy as np

from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.cover import Patch
from terrain_demo.terrain.heightfield import Land, TileBounds, TileKey, height_at, refined
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.procedural.centreline import Centrelines, NearPoints
from terrain_demo.terrain.procedural.farmland import Farmland
from terrain_demo.terrain.procedural.landforms import LANDFORMS, Landform, LayoutContext
from terrain_demo.terrain.procedural.noise import Noise, smoothstep
from terrain_demo.terrain.procedural.plan import Plan
from terrain_demo.terrain.procedural.uplift import Uplift

_OUTLIER_FACTOR = 3.0  # a tile's worst sample may exceed its LOD error by this factor
_ERROR_RATIO = 0.5  # a tile's error, as a fraction of the error of the next coarser level
_SHORE_DEPTH = 0.2  # metres of water in which banks fade out, so that they do not end in a wall


class MarkerStack:
    """All of a plan's markers. Call `lay_out` once, and then `shape` for each patch."""

    def __init__(self, plan: Plan, noise: Noise) -> None:
        self._plan, self._uplift = plan, Uplift(plan, noise)
        self.farmland = Farmland(plan.markers, plan.seed)
        with_relief = [marker for marker in plan.markers if marker.height or marker.depth]
        self._centres = np.reshape(
            [(*place, each.radius) for each in with_relief for place in each.places], (-1, 3)
        )
        self._all = self._shaping = _indexed([])
        self._is_laid_out = False

    def lay_out(self, context: LayoutContext) -> None:
        """Create the landforms, kind by kind. Each may sample the ground that the earlier kinds leave."""
        landforms: list[Landform] = []
        for kind, landform in LANDFORMS.items():
            # All markers of one kind sample the same ground, so their order in the file does not matter.
            landforms += [landform(marker, context) for marker in self._plan.markers if marker.kind == kind]
            self._all = _indexed(landforms.copy())
            self._shaping = _indexed([each for each in landforms if not each.is_only_cover])
        self._is_laid_out = True

    def shape(self, patch: Patch, water_level: Floats32 | None, with_cover: bool = True) -> None:
        """Apply every marker to a patch, in place.

        `water_level` (n,) is the height of the sea, or of a map's own lake, at each point: -inf where there
        is none, or None if there is none at all. Without cover, only the heights and water come out right.
        """
        self._uplift.apply(patch)
        landforms, centrelines = self._all if with_cover else self._shaping
        for number, near in centrelines.near(patch.x, patch.y):
            landform = landforms[number]
            # Levels are taken from ground that is not yet trimmed at the shore. Otherwise trimming a river
            # would move the dry part of a road or a building that touches its banks.
            if landform.ends_at_shore and water_level is not None and self._is_laid_out:
                _shape_up_to_shore(landform, patch, near, water_level[near.hits["index"]])
            else:
                landform.shape(patch, near)

    def bounds(self, land: Land, key: TileKey, heights: Floats32, probes: list[np.ndarray]) -> TileBounds:
        """Estimate a tile's height range and error, without evaluating the ground at full resolution.

        The error is extrapolated from what halving the tile's own samples would lose. That can miss a small
        feature, so the ground is also measured at the centres of small markers, and at `probes`, which
        are arrays (2, n) of x and y.
        """
        residuals = np.abs(refined(heights[::2, ::2]) - heights)
        error = float(residuals.max())
        rank = 0.99 * (residuals.size - 1)
        worst = np.partition(residuals.ravel(), int(rank))[int(rank) :]
        percentile_99 = float(worst[0] + (worst[1:].min() - worst[0]) * (rank % 1))
        split_error = _ERROR_RATIO * max(percentile_99, error / _OUTLIER_FACTOR)
        low, high = float(heights.min()) - error, float(heights.max()) + error
        corner = np.multiply(key.origin, land.cell)
        end = corner + np.multiply(key.span, land.cell)
        places = self._centres[((self._centres[:, :2] >= corner) & (self._centres[:, :2] <= end)).all(axis=1)]
        x, y = np.hstack([places[places[:, 2] < 4 * key.stride * land.cell[0], :2].T, *probes])
        if len(x):
            tile = Heightmap(heights[::-1], (key.stride * land.cell[0], key.stride * land.cell[1]))
            drawn, true = height_at(tile, x - corner[0], y - corner[1]), land.ground(x, y)
            low, high = min(low, true.min()), max(high, true.max())
            probe_error = float(np.abs(true - drawn).max())
            error, split_error = max(error, probe_error), max(split_error, probe_error)
        return TileBounds(float(low), float(high), error, split_error)


def _indexed(landforms: list[Landform]) -> tuple[list[Landform], Centrelines]:
    """Return the landforms, together with their centrelines for culling."""
    return landforms, Centrelines([each.centreline for each in landforms])


def _shape_up_to_shore(landform: Landform, patch: Patch, near: NearPoints, level: Floats32) -> None:
    """Apply a landform, but let it add no ground or water where water stands at `level` (n,) already.

    It may still cut into the bed there, so that a river's channel runs on through the shallows.
    """
    at, layers = near.hits["index"], (patch.height, patch.water)
    before = [layer[at] for layer in layers]
    depth = level - patch.height[at]
    offshore = smoothstep(depth / _SHORE_DEPTH) * (depth >= patch.water[at])  # a higher lake is not the sea
    landform.shape(patch, near)
    for layer, old in zip(layers, before, strict=True):
        layer[at] -= np.maximum(layer[at] - old, 0) * offshore
