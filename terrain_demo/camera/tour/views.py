"""Scoring the view from a position in each direction, by casting rays over the planning grid."""

from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.camera.tour.grid import ComplexPoints, PlanningGrid

BEARING_COUNT = 24
BEARINGS = np.arange(BEARING_COUNT) * 2 * np.pi / BEARING_COUNT
_RANGES = np.geomspace(0.25, 16, 26)  # in multiples of the grid's scale
# Ground counts most in the middle distance. Any nearer, it is a blur that hides the rest.
_RANGE_WEIGHTS = np.interp(np.log(_RANGES), np.log([0.25, 0.7, 1.6, 4, 16]), [0, 0.1, 0.9, 1.6, 1.2])
_FRAME_BOTTOM = np.radians(-35)
_HEADROOM = np.radians(7)  # how far a summit may stand above the rest of the skyline
_EDGE_COST, _WALL_COST = 10.0, 1.2


class Views(NamedTuple):
    """The score and the skyline of each view, shape (places, BEARING_COUNT)."""

    score: Floats
    skyline: Floats  # radians above the horizontal


def views_from(grid: PlanningGrid, places: ComplexPoints, altitudes: Floats) -> Views:
    """Rate the view along each of BEARINGS from cameras at these positions and altitudes."""
    seen = places[:, None, None] + np.exp(1j * BEARINGS)[:, None] * (_RANGES * grid.scale)
    heights, interest = sample_terrain(grid, seen)
    angles = np.arctan((heights - altitudes[:, None, None]) / (_RANGES * grid.scale))
    horizons = np.maximum.accumulate(np.maximum(angles, _FRAME_BOTTOM), axis=-1)
    shares = np.diff(horizons, prepend=_FRAME_BOTTOM)  # the vertical angle that each sample fills
    skyline = horizons[..., -1]

    # What rises above the eye impresses more than what lies below it.
    grandeur = np.interp(angles, [-0.35, -0.05, 0.05], [0.5, 1, 2.5])
    rays = (shares * interest * _RANGE_WEIGHTS * grandeur).sum(axis=-1)
    rays -= _WALL_COST * np.maximum(horizons[..., _RANGES < 1][..., -1] + 0.05, 0)
    rays -= _EDGE_COST * np.isinf(heights[..., -1]) * np.maximum(-skyline, 0)
    # A summit that stands out from the skyline on either side gives the picture a subject.
    subject = 1.0 * np.maximum(_mean_over_view(skyline, 1.0) - _mean_over_view(skyline, 3.5), 0)
    score = _mean_over_view(rays, 3.8) + subject
    light = 0.7 + 0.3 * np.sin(BEARINGS - grid.sun_bearing) ** 2  # a sun at the side shows relief
    highest = np.max([np.roll(skyline, shift, axis=-1) for shift in range(-2, 3)], axis=0)
    return Views(
        np.where(score > 0, score * light, score),
        np.maximum(_mean_over_view(skyline, 2.5), highest - _HEADROOM),
    )


def sample_terrain(grid: PlanningGrid, seen: ComplexPoints) -> tuple[Floats, Floats]:
    """Return the height and the interest at any positions. Past a map's edge the height is -inf."""
    on_grid, nearest = grid.inset(seen) >= 0, grid.nearest(seen)
    heights, interest = grid.heights.take(nearest), np.where(on_grid, grid.interest.take(nearest), 0)
    beyond = seen[~on_grid]
    heights[~on_grid] = np.where(
        grid.has_edge & (grid.whole.inset(beyond) < 0),
        -np.inf,
        grid.whole.heights.take(grid.whole.nearest(beyond)),
    )
    return heights, interest


def turn_between(bearing: Floats, other: Floats) -> Floats:
    """Return the shortest signed turn from `bearing` to `other`, in radians."""
    return (other - bearing + np.pi) % (2 * np.pi) - np.pi


def _mean_over_view(rays: Floats, radius: float) -> Floats:
    """Average each ray with those up to `radius` rays to either side, about a picture's width."""
    apart = turn_between(BEARINGS, BEARINGS[:, None]) / BEARINGS[1]
    weights = np.maximum(1 - (apart / (radius + 0.5)) ** 2, 0)
    return np.asarray(np.einsum("...i,ij", rays, weights / weights.sum(axis=0)))
