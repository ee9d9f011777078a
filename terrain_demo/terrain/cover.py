"""Land cover: the masks for forest, water, rock and roads from which the ground is textured and planted."""

from dataclasses import dataclass

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.terrain.procedural.noise import Noise, smoothstep

DRY = -4.0  # the value of Patch.water far from any water


@dataclass(frozen=True)
class Climate:
    """The heights in metres at which forest ends and snow begins.

    A land's fingerprint hashes this class's repr, so its name and fields must stay as they are.
    """

    tree_line: float
    snow_line: float


@dataclass
class Patch:
    """The height and cover masks of a land at n points. Every array has shape (n,).

    The masks are smooth, so they can be interpolated between samples.
    """

    x: Floats
    y: Floats
    height: Floats32  # metres: the ground, or the surface of any water on it
    forest: Floats32  # 0 to 1; trees close into a canopy at 0.5
    ridge: Floats32  # from -1 in a gully to 1 on a crest
    strata: Floats32  # 0 to 1: how much the rock is banded sandstone
    water: Floats32  # metres of depth; on a shore, minus the metres above the water
    road: Floats32  # 1 on a road's centreline, 0.5 at its edge
    cleared: Floats32  # 0 to 1: no crop, hedge or tree grows here
    rugged: Floats32  # 0 to 1: too steep to farm

    @classmethod
    def bare(cls, x: Floats, y: Floats, height: Floats32) -> "Patch":
        """Return a patch of dry ground with the given heights and no cover."""
        forest, ridge, strata, water, road, cleared, rugged = np.zeros((7, len(x)), np.float32)
        return cls(x, y, height, forest, ridge, strata, water + DRY, road, cleared, rugged)

    def unfarmable(self) -> Floats32:
        """Return a mask from 0 to 1 of ground that is cleared, steep or rocky. Farmland ends at 0.5."""
        return np.asarray(np.maximum(np.maximum(self.cleared, self.rugged), self.strata))


@dataclass
class Parcels:
    """Farmland at n points. Fields have sharp edges, so these values are never interpolated."""

    crop: Floats32  # 0 outside fields; in one, a constant from 0.1 to 1 that selects its crop
    hedge: Floats32  # metres to the nearest edge of a field
    furrow: Floats32  # metres, measured across the direction of ploughing


def forest_noise(noise: Noise, x: Floats, y: Floats) -> Floats32:
    """Return a signed forest value from fBm, shape (n,): positive in woods, and zero at their edge."""
    return noise.fractal(x, y, 1700.0, 4, gain=0.55)


def below_tree_line(wooded: Floats32, height: Floats32, climate: Climate) -> Floats32:
    """Turn a signed forest value into a density from 0 to 1 that fades out at the tree line.

    The thickest woods climb highest, which makes the line ragged.
    """
    return smoothstep(
        0.5 + 4 * np.minimum(wooded, (climate.tree_line - height) / 500 + 0.55 * (wooded - 0.4))
    )
