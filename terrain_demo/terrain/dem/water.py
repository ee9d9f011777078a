"""A map's water: a sea that floods it to a level, and the lakes and seas that it holds as level ground."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from terrain_demo.base.geometry import Floats32, Ints
from terrain_demo.terrain.cover import DRY
from terrain_demo.terrain.dem.pyramid import Pyramid

WATER_MARGIN = 32  # samples that can affect one's apparent depth
_CORE = 2  # water is level this many samples each way from some point
_CREEKS = 6  # and is followed this far from there
_SHELF = 2.5  # samples over which it deepens
_MIN_DEPTH, _MAX_DEPTH = 1.5, 20.0  # metres
_STEPS_A_METRE = 10
_DRAINED = -0.3  # metres: the depth that shows a bare bed, as on procedural land


@dataclass(frozen=True)
class Water:
    """A map's sea level in metres, and its lakes and level seas. When drained, only their beds show."""

    level: float = -math.inf
    sheets: Pyramid | None = None  # the `apparent_depths` of level water
    is_drained: bool = False

    @property
    def floor(self) -> float:
        """Return the lowest height at which the ground is drawn, in metres."""
        return -math.inf if self.is_drained else self.level

    def depth(self, bed: Floats32, columns: Ints, rows: Ints) -> Floats32:
        """Return the water's depth in metres at these samples, negative on land, as Patch.water holds it."""
        depth = np.maximum(np.float32(self.level) - bed, np.float32(DRY))
        depth[depth == 0] = _MIN_DEPTH  # or a plain at just that level would be neither land nor water
        if self.sheets:
            apparent = self.sheets.at(columns, rows) / np.float32(_STEPS_A_METRE)
            depth = np.where(apparent > 0, np.maximum(depth, apparent), depth)
        return np.asarray(np.minimum(depth, _DRAINED) if self.is_drained else depth)


def apparent_depths(heights: Floats32, with_lakes: bool) -> NDArray[np.uint8]:
    """Return depths in tenths of a metre for level water, and 0 on land.

    A survey sees no bed under water, so the depth is made up from the distance to the shore.
    """
    is_water = np.ones(heights.shape, bool) if with_lakes else heights == 0
    across, down = heights[:, 1:] == heights[:, :-1], heights[1:] == heights[:-1]
    for _ in range(_CORE):
        for inside, level in ((is_water, across), (is_water.T, down.T)):
            joined = inside[:, 1:] & inside[:, :-1] & level
            inside[:, 1:] &= joined
            inside[:, :-1] &= joined
    if not is_water.any():
        return is_water.view(np.uint8)
    for _ in range(_CREEKS):
        for inside, level in ((is_water, across), (is_water.T, down.T)):
            joined = (inside[:, 1:] | inside[:, :-1]) & level
            inside[:, 1:] |= joined
            inside[:, :-1] |= joined
    openness = np.asarray(Image.fromarray(is_water * np.uint8(255)).filter(ImageFilter.GaussianBlur(_SHELF)))
    depths = _STEPS_A_METRE * (_MIN_DEPTH + (_MAX_DEPTH - _MIN_DEPTH) * np.linspace(0, 1, 256) ** 4)
    return np.asarray(depths.astype(np.uint8)[openness] * is_water)
