"""How much detail a tile needs at a distance. Only the eye's place counts, so turning changes nothing.

There is no hysteresis: the choice is a pure function of the view, so a frame is the same however
it was reached. Meshes are kept, which makes crossing a threshold back and forth free.
"""

import math
from dataclasses import dataclass

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Bools, Floats, Ints, View
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import Land

MAX_TRIANGLES = 32_000_000  # about 2 GB, with their vertices and the copies on the way to the GPU
_NEAREST = 0.25  # metres; inside a tile's box, the distance to it counts as this


class TooMuchDetail(UserError):
    def __init__(self, settings: Settings) -> None:
        cause, mend = {
            "error": (f"LOD_ERROR {settings.lod_error:g}", "Raise LOD_ERROR"),
            "distance": ('LOD "distance"', "Lower SCALE_DISTANCE"),
            "off": ('LOD "off"', 'Use LOD "error"'),
        }[settings.lod]
        super().__init__(
            f"{cause} needs more triangles on this land than memory holds (the limit is {MAX_TRIANGLES:,}). "
            f"{mend}, or lower VIEW_DISTANCE."
        )


@dataclass(frozen=True)
class ByError:
    """Adaptive meshes, held to LOD_ERROR. A mesh's grade counts half octaves of its tolerance."""

    allowance: float  # metres of height error for each metre of distance

    def too_coarse(self, levels: Ints, errors: Floats, distances: Floats) -> Bools:
        return errors > self.allowance * np.maximum(distances, _NEAREST)

    def tiles_foreseen(self, levels: Ints, errors: Floats, distances: Floats) -> float:
        """Roughly. A tile that is n times too coarse becomes n along a cliff, and n² on rough ground."""
        return float(np.minimum((errors / (self.allowance * distances)) ** 1.5, 4.0**levels).sum())

    def grades(self, levels: Ints, distances: Floats) -> Ints:
        return np.asarray(2 * np.log2(self.allowance * np.maximum(distances, _NEAREST)) // 1, np.int64)

    def options(self, grade: int) -> tuple[int, float]:
        return 1, 2 ** (grade / 2)


@dataclass(frozen=True)
class ByDistance:
    """Regular grids. A mesh's grade is how many times its tile's grid is halved."""

    full_resolution: float  # metres; infinite for LOD "off"

    def _halvings(self, distances: Floats) -> Ints:
        return np.asarray(np.log2(np.maximum(2 * distances / self.full_resolution, 1)), np.int64)

    def too_coarse(self, levels: Ints, errors: Floats, distances: Floats) -> Bools:
        return levels > self._halvings(distances)

    def tiles_foreseen(self, levels: Ints, errors: Floats, distances: Floats) -> float:
        return float((4.0 ** (levels - self._halvings(distances) - 1)).sum())

    def grades(self, levels: Ints, distances: Floats) -> Ints:
        return np.maximum(self._halvings(distances) - np.maximum(levels, 0), 0)

    def options(self, grade: int) -> tuple[int, float]:
        return 1 << grade, -1.0


Rule = ByError | ByDistance


def lod_rule(settings: Settings, view: View, land: Land) -> Rule:
    if settings.lod == "error":
        # A metre covers most pixels in a corner of the picture, and any tile may be turned into one:
        # the secant times more across the radius, and its square along it. Little ground is ever that
        # unlucky; three quarters of it held the bound over a thousand random views of awkward lands.
        stretch = view.corner_secant * max(1.0, 0.75 * view.corner_secant)
        return ByError(settings.lod_error / (view.focal * stretch))
    reach = math.inf if settings.lod == "off" else settings.scale_distance or 100 * max(land.cell)
    radius = min(reach, view.far)
    cells = math.pi * radius**2 / (land.cell[0] * land.cell[1])
    cells *= 1 + 0.75 * math.log2(view.far / radius)  # each ring outside has 3/4 as many again
    if 2 * min(cells, math.prod(land.samples) if land.samples else math.inf) > MAX_TRIANGLES:
        raise TooMuchDetail(settings)
    return ByDistance(reach)
