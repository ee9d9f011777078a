"""How much detail a tile needs at a distance. Only the eye's place counts, so turning changes nothing.

Detail comes in two steps, as in chunked LOD (Ulrich, 2002). A tile that is too coarse for its distance splits
into four. The tile that is drawn then gets a mesh with only as many triangles as that distance needs.
"""

import math
from typing import NamedTuple

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import View
from terrain_demo.base.kernels import frame_kernel
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import Land

MAX_TRIANGLES = 32_000_000  # about 2 GB, with their vertices and the GPU's copy
_MIN_DISTANCE = 0.25  # metres; inside a tile's box, the distance to it counts as this
_WITHOUT_END = 1e30  # metres of full resolution, for LOD "off"
_STEPS_AN_OCTAVE = 2  # of tolerance, at each of which a tile is meshed again


class LodRule(NamedTuple):
    """The settings' level of detail, worked out for one view. Just one of the first two fields is not 0."""

    error_slope: float  # LOD "error": metres of height error allowed for each metre of distance
    full_resolution: float  # otherwise: metres within which every sample is drawn
    page_range: float  # a tile's page gives way to four finer ones within this many of its widths
    finest_level: int


class TooMuchDetail(UserError):
    """The settings ask for more triangles or tiles than memory holds."""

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


def lod_rule(settings: Settings, view: View, land: Land, page_range: float, finest_level: int) -> LodRule:
    if settings.lod == "error":
        # A metre covers most pixels in a corner of the picture, and any tile may be turned into one:
        # the secant times more across the radius, and its square along it. Little ground is ever that
        # unlucky; three quarters of it held the bound over a thousand random views of awkward lands.
        stretch = view.corner_secant * max(1.0, 0.75 * view.corner_secant)
        return LodRule(settings.lod_error / (view.focal * stretch), 0.0, page_range, finest_level)
    full = _WITHOUT_END if settings.lod == "off" else settings.scale_distance or 100 * max(land.cell)
    radius = min(full, view.far)
    cells = math.pi * radius**2 / (land.cell[0] * land.cell[1])
    cells *= 1 + 0.75 * math.log2(view.far / radius)  # each ring outside has 3/4 as many again
    if 2 * min(cells, math.prod(land.samples) if land.samples else math.inf) > MAX_TRIANGLES:
        raise TooMuchDetail(settings)
    return LodRule(0.0, float(full), page_range, finest_level)


@frame_kernel
def page_distance(rule: LodRule, level: int, width: float) -> float:
    """Return the metres within which a tile's children get pages of their own, whatever the LOD mode."""
    return rule.page_range * width if level > rule.finest_level else 0.0


@frame_kernel
def split_distance(rule: LodRule, level: int, width: float, split_error: float) -> float:
    """Return the metres within which a tile gives way to its children, for their pages or their samples."""
    if rule.error_slope:
        too_coarse = split_error / rule.error_slope
    else:
        too_coarse = rule.full_resolution * 2.0**level / 2 if level > 0 else 0.0
    return max(too_coarse if too_coarse > _MIN_DISTANCE else 0.0, page_distance(rule, level, width))


@frame_kernel
def mesh_detail(rule: LodRule, level: int, width: float, split_error: float, distance: float) -> float:
    """Return the mesh that a tile needs: a tolerance in metres, or -n for a grid of every nth sample.

    A tile that should split only stands in for its children, so it gets no finer mesh than it had before
    that.
    """
    distance = max(distance, split_distance(rule, level, width, split_error), _MIN_DISTANCE)
    if rule.error_slope:
        steps = math.floor(_STEPS_AN_OCTAVE * math.log2(rule.error_slope * distance))
        return float(2.0 ** (steps / _STEPS_AN_OCTAVE))
    halvings = math.floor(math.log2(max(2 * distance / rule.full_resolution, 1.0)))
    return float(-(2.0 ** min(max(halvings - max(level, 0), 0), 6)))


@frame_kernel
def tiles_foreseen(rule: LodRule, level: int, split_error: float, distance: float) -> float:
    """Return roughly how many tiles this one will become, so that a hopeless setting is refused at once."""
    if rule.error_slope:  # a tile that is n times too coarse becomes n along a cliff, and n² on rough ground
        return float(min((split_error / (rule.error_slope * distance)) ** 1.5, 4.0**level))
    return float(4.0 ** (level - math.floor(math.log2(max(2 * distance / rule.full_resolution, 1.0))) - 1))
