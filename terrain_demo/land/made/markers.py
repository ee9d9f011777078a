"""All of a plan's markers, applied in their order to whatever land lies under them."""

import numpy as np

from terrain_demo.geometry import Floats32
from terrain_demo.land.cover import Patch
from terrain_demo.land.ground import Land, Survey, TileKey, height_at, refined
from terrain_demo.land.heightmap import Heightmap
from terrain_demo.land.made.landforms import LANDFORMS, Landform, Site
from terrain_demo.land.made.outline import Near, Outlines
from terrain_demo.land.made.patchwork import Patchwork
from terrain_demo.land.made.plan import Plan
from terrain_demo.land.made.uplift import Uplift
from terrain_demo.land.noise import Noise, ease

_OUTLIER_SLACK = 3.0  # how much further off the one worst place in a tile may be
_NEXT_LEVELS_ERROR = 0.5  # a tile's own error, as a part of what the level above it would miss
_SHORE_DEPTH = 0.2  # metres of water in which banks fade out, so that they do not end in a wall


class Markers:
    def __init__(self, plan: Plan, noise: Noise) -> None:
        self._plan, self._uplift = plan, Uplift(plan, noise)
        self.patchwork = Patchwork(plan.markers, plan.seed)
        deep = [marker for marker in plan.markers if marker.height or marker.depth]
        self._centres = np.reshape([(*place, each.radius) for each in deep for place in each.places], (-1, 3))
        self._landforms: list[Landform] = []
        self._outlines = Outlines([])
        self._is_laid_out = False

    def lay_out(self, site: Site) -> None:
        """Once the land that holds these can be asked for its ground."""
        for kind, landform in LANDFORMS.items():
            # Those of one kind all settle on the same ground, so their order does not matter.
            self._landforms += [
                landform(marker, site) for marker in self._plan.markers if marker.kind == kind
            ]
            self._outlines = Outlines([each.outline for each in self._landforms])
        self._is_laid_out = True

    def shape(self, patch: Patch, rough: Floats32, water_level: Floats32 | None) -> None:
        """Apply every marker to a patch, in place.

        `rough` (n,) is the part of its height that is small detail. `water_level` (n,) is the height of the
        sea, or of a map's own lake, at each point: -inf where there is none, or None if there is none at all.
        """
        rough += self._uplift.apply(patch)
        for number, near in self._outlines.near(patch.x, patch.y):
            landform = self._landforms[number]
            # Levels are taken from ground that is not yet trimmed at the shore. Otherwise trimming a river
            # would move the dry part of a road or a building that touches its banks.
            if landform.ends_at_shore and water_level is not None and self._is_laid_out:
                _shape_up_to_shore(landform, patch, rough, near, water_level[near.index])
            else:
                landform.shape(patch, rough, near)

    def survey(self, land: Land, key: TileKey, heights: Floats32, probes: list[np.ndarray]) -> Survey:
        """An estimate from a tile's own roughness, checked at small markers and at more places (2, n)."""
        misses = np.abs(refined(heights[::2, ::2]) - heights)
        error = float(misses.max())
        telling = _NEXT_LEVELS_ERROR * max(float(np.percentile(misses, 99)), error / _OUTLIER_SLACK)
        low, high = float(heights.min()) - error, float(heights.max()) + error
        corner = np.multiply(key.origin, land.cell)
        end = corner + np.multiply(key.span, land.cell)
        places = self._centres[((self._centres[:, :2] >= corner) & (self._centres[:, :2] <= end)).all(axis=1)]
        x, y = np.hstack([places[places[:, 2] < 4 * key.stride * land.cell[0], :2].T, *probes])
        if len(x):
            own = Heightmap(heights[::-1], (key.stride * land.cell[0], key.stride * land.cell[1]))
            drawn, true = height_at(own, x - corner[0], y - corner[1]), land.ground(x, y)
            low, high, missed = min(low, true.min()), max(high, true.max()), float(np.abs(true - drawn).max())
            error, telling = max(error, missed), max(telling, missed)
        return Survey(float(low), float(high), error, telling)


def _shape_up_to_shore(
    landform: Landform, patch: Patch, rough: Floats32, near: Near, level: Floats32
) -> None:
    """Apply a landform, but let it add no ground, water or road where water stands at `level` (n,) already.

    It may still cut into the bed there, so that a river's channel runs on through the shallows.
    """
    at, layers = near.index, (patch.height, patch.water, patch.road)
    before = [layer[at] for layer in layers]
    depth = level - patch.height[at]
    offshore = ease(depth / _SHORE_DEPTH) * (depth >= patch.water[at])  # a higher lake is not the sea
    landform.shape(patch, rough, near)
    for layer, old in zip(layers, before, strict=True):
        layer[at] -= np.maximum(layer[at] - old, 0) * offshore
