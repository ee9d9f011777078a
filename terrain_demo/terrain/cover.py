"""Land cover: the masks for forest, water, rock and roads from which the ground is textured and planted."""

from dataclasses import dataclass

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.base.kernels import Record, Records, inlined, kernel
from terrain_demo.terrain.procedural.noise import Noise, Real, smoothstep

DRY = -4.0  # the value of Patch.water far from any water


@dataclass(frozen=True)
class Climate:
    """The heights in metres at which forest ends and snow begins.

    A land's fingerprint hashes this class's repr, so its name and fields must stay as they are.
    """

    tree_line: float
    snow_line: float


# One point of a patch.
GROUND = np.dtype(
    [
        ("height", "f4"),  # metres: the ground, or the surface of any water on it
        ("detail", "f4"),  # metres: the part of a procedural height that is fine detail
        ("forest", "f4"),  # 0 to 1; trees close into a canopy at 0.5
        ("ridge", "f4"),  # from -1 in a gully to 1 on a crest
        ("strata", "f4"),  # 0 to 1: how much the rock is banded sandstone
        ("water", "f4"),  # metres of depth; on a shore, minus the metres above the water
        ("road", "f4"),  # 1 on a road's centreline, 0.5 at its edge
        ("cleared", "f4"),  # 0 to 1: no crop, hedge or tree grows here
        ("rugged", "f4"),  # 0 to 1: too steep or wild to farm
        ("scrub", "f4"),  # 0 to 1: the density of bushes on open ground
        ("bare", "f4"),  # 0 to 1: rock, sand, ice or paving, where nothing grows
        ("marsh", "f4"),  # 0 to 1: waterlogged ground, with reeds
        ("town", "f4"),  # 0 to 1: how densely it is built on
        ("ice", "f4"),  # 0 to 1: glacier or lasting snow, whatever the snow line
        ("sand", "f4"),  # 0 to 1: the part of the ground that is bare sand
        ("dirt", "f4"),  # 0 to 1: the part that is bare earth
        ("lake", "f4"),  # 0 to 1: water that a cover raster shows, from 0.5; see `lake_depth`
    ],
    align=True,
)


class Patch:
    """The height and cover masks of a land at n points. Every array has shape (n,).

    Kernels take `points`, an array of GROUND records. The other arrays are views of its fields, so change
    them only in place. The masks are smooth, so they can be interpolated between samples.
    """

    def __init__(self, x: Floats, y: Floats, height: Floats32 | Floats) -> None:
        """Start as dry ground with the given heights and no cover. x and y are as `as_points` gives them."""
        self.x, self.y = x, y
        self.points = points = np.zeros(len(x), GROUND)
        self.height: Floats32 = points["height"]
        self.detail: Floats32 = points["detail"]
        self.forest: Floats32 = points["forest"]
        self.ridge: Floats32 = points["ridge"]
        self.strata: Floats32 = points["strata"]
        self.water: Floats32 = points["water"]
        self.road: Floats32 = points["road"]
        self.cleared: Floats32 = points["cleared"]
        self.rugged: Floats32 = points["rugged"]
        self.scrub: Floats32 = points["scrub"]
        self.bare: Floats32 = points["bare"]
        self.marsh: Floats32 = points["marsh"]
        self.lake: Floats32 = points["lake"]
        self.height[:], self.water[:] = height, DRY


@inlined
def unfarmable(point: Record) -> Real:
    """Return a mask from 0 to 1 of ground that is cleared, steep or rocky. Farmland ends at 0.5."""
    return np.maximum(np.maximum(point["cleared"], point["rugged"]), point["strata"])


def lake_depth(lake: Floats32) -> Floats32:
    """Return the depth that a cover raster's lake is drawn with, as Patch.water holds it.

    Such a lake is only a surface on the ground. No marker or edit sees it, so it changes no height.
    """
    offshore = lake - np.float32(0.45)
    return np.asarray(np.maximum(offshore * 9 + np.square(np.maximum(offshore, 0)) * 45, DRY), np.float32)


@dataclass
class Parcels:
    """Farmland at n points. Fields have sharp edges, so these values are never interpolated."""

    crop: Floats32  # 0 outside fields; in one, a constant from 0.1 to 1 that selects its crop
    hedge: Floats32  # metres to the nearest edge of a field
    furrow: Floats32  # metres, measured across the direction of ploughing


def forest_noise(noise: Noise, x: Floats, y: Floats) -> Floats32:
    """Return a signed forest value from fBm, shape (n,): positive in woods, and zero at their edge."""
    return noise.fractal(x, y, 1700.0, 4, gain=0.55)


@kernel
def grow_forest(points: Records, ridge_bias: float, tree_line: float) -> None:
    """Turn each point's signed forest value into a density from 0 to 1, in place.

    Crests gain `ridge_bias`, and gullies lose it. Forest ends at water and cleared ground, and fades out at
    the tree line. The thickest woods climb highest, which makes the line ragged.
    """
    for i in range(len(points)):
        point = points[i]
        wooded = point.forest + ridge_bias * point.ridge
        wooded = min(wooded, (tree_line - point.height) * (1 / 500) + 0.55 * (wooded - 0.4))
        point.forest = smoothstep(0.5 + 4 * wooded) * (1 - point.cleared) * smoothstep(-0.8 - point.water)
