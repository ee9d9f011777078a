"""How good the view is from a place, in each direction: judged by casting rays over the chart."""

from typing import NamedTuple

import numpy as np

from terrain_demo.geometry import Floats
from terrain_demo.world.tour_chart import SUN_BEARING, Chart, Places

WAYS = 24
BEARINGS = np.arange(WAYS) * 2 * np.pi / WAYS  # anticlockwise from east, as np.angle has them
_RANGES = np.geomspace(0.25, 16, 26)  # in the chart's scales
# Ground counts most in the middle distance. Any nearer, it is a blur that hides the rest.
_TELLING = np.interp(np.log(_RANGES), np.log([0.25, 0.7, 1.6, 4, 16]), [0, 0.1, 0.9, 1.6, 1.2])
_FRAME_BOTTOM = np.radians(-35)
_HEADROOM = np.radians(7)  # that a summit may stand above the rest of the skyline
_EDGE_COST, _WALL_COST = 10.0, 1.2


class Views(NamedTuple):
    """For each place and each of BEARINGS."""

    merit: Floats
    skyline: Floats  # radians above the level


def views_from(chart: Chart, places: Places, altitudes: Floats) -> Views:
    seen = places[:, None, None] + np.exp(1j * BEARINGS)[:, None] * (_RANGES * chart.scale)
    heights, worth = sights(chart, seen)
    angles = np.arctan((heights - altitudes[:, None, None]) / (_RANGES * chart.scale))
    horizons = np.maximum.accumulate(np.maximum(angles, _FRAME_BOTTOM), axis=-1)
    shares = np.diff(horizons, prepend=_FRAME_BOTTOM)  # of the picture's height, that each sample fills
    skyline = horizons[..., -1]

    # What rises above the eye impresses more than what lies below it.
    rays = (shares * worth * _TELLING * np.interp(angles, [-0.35, -0.05, 0.05], [0.5, 1, 2.5])).sum(axis=-1)
    rays -= _WALL_COST * np.maximum(horizons[..., _RANGES < 1][..., -1] + 0.05, 0)
    rays -= _EDGE_COST * np.isinf(heights[..., -1]) * np.maximum(-skyline, 0)
    # A summit that stands out from the skyline on either side gives the picture a subject.
    subject = 1.0 * np.maximum(_across(skyline, 1.0) - _across(skyline, 3.5), 0)
    merit = _across(rays, 3.8) + subject
    light = _side_light(BEARINGS)
    highest = np.max([np.roll(skyline, shift, axis=-1) for shift in range(-2, 3)], axis=0)
    return Views(
        np.where(merit > 0, merit * light, merit), np.maximum(_across(skyline, 2.5), highest - _HEADROOM)
    )


def sights(chart: Chart, seen: Places) -> tuple[Floats, Floats]:
    """The height and the worth of any places. Past a map's edge the height is minus infinity."""
    on_chart, nearest = chart.inset(seen) >= 0, chart.nearest(seen)
    heights, worth = chart.heights.take(nearest), np.where(on_chart, chart.worth.take(nearest), 0)
    beyond = seen[~on_chart]
    heights[~on_chart] = np.where(
        chart.has_edge & (chart.whole.inset(beyond) < 0),
        -np.inf,
        chart.whole.heights.take(chart.whole.nearest(beyond)),
    )
    return heights, worth


def _side_light(bearings: Floats) -> Floats:
    """Light from the side shows relief best. From behind the camera it shows none."""
    return np.asarray(0.7 + 0.3 * np.sin(bearings - SUN_BEARING) ** 2)


def turn_between(bearing: Floats, other: Floats) -> Floats:
    """The short way round, in radians."""
    return (other - bearing + np.pi) % (2 * np.pi) - np.pi


def _across(rays: Floats, reach: float) -> Floats:
    """The mean over a picture's width, of up to `reach` rays to either side."""
    apart = turn_between(BEARINGS, BEARINGS[:, None]) / BEARINGS[1]
    weights = np.maximum(1 - (apart / (reach + 0.5)) ** 2, 0)
    return np.asarray(np.einsum("...i,ij", rays, weights / weights.sum(axis=0)))
