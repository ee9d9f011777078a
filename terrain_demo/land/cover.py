"""What lies on the ground, as smooth fields that can be interpolated between samples."""

from dataclasses import dataclass

import numpy as np

from terrain_demo.geometry import Floats, Floats32
from terrain_demo.land.noise import Noise, ease

DRY = -4.0  # the `water` of land that is well clear of any


@dataclass(frozen=True)
class Climate:
    """Heights in metres at which the ground's cover changes."""

    tree_line: float
    snow_line: float


@dataclass
class Patch:
    """The land at some points. Every array has an entry for each."""

    x: Floats
    y: Floats
    height: Floats32
    forest: Floats32  # 0 to 1; trees close into a canopy at a half
    ridge: Floats32  # from -1 in a gully to 1 on a crest
    strata: Floats32  # 0 to 1: how much the rock is banded sandstone
    water: Floats32  # metres of depth; on a shore, minus the metres above the water
    road: Floats32  # 1 on its centre line, a half at its edge
    cleared: Floats32  # 0 to 1: no crop, hedge or tree grows here
    rugged: Floats32  # 0 to 1: too steep to farm

    @classmethod
    def bare(cls, x: Floats, y: Floats, height: Floats32) -> "Patch":
        forest, ridge, strata, water, road, cleared, rugged = np.zeros((7, len(x)), np.float32)
        return cls(x, y, height, forest, ridge, strata, water + DRY, road, cleared, rugged)

    def unfarmable(self) -> Floats32:
        """From 0 to 1. Farmland ends at a half."""
        return np.asarray(np.maximum(np.maximum(self.cleared, self.rugged), self.strata))


@dataclass
class Parcels:
    """Farmland at some points. Its edges are sharp, so it is worked out for each and never interpolated."""

    crop: Floats32  # 0 where there is no field, and otherwise from 0.1 to 1, the same all over one field
    hedge: Floats32  # metres to the nearest edge of a field
    furrow: Floats32  # metres across the way that it is ploughed


def wild_forest(noise: Noise, x: Floats, y: Floats) -> Floats32:
    """Where woods would stand if nothing stopped them. Positive is wooded, and the edge is at zero."""
    return noise.fractal(x, y, 1700.0, 4, gain=0.55)


def below_tree_line(wooded: Floats32, height: Floats32, climate: Climate) -> Floats32:
    """A forest's density from `wild_forest`'s measure. The thickest woods climb highest."""
    return ease(0.5 + 4 * np.minimum(wooded, (climate.tree_line - height) / 500 + 0.55 * (wooded - 0.4)))
