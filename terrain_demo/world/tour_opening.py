"""A tour's first view, which must also do as a still: the land's main relief, whole and lit from the side.

Cameras are tried all round each main peak, and the boldest shore. Rays are cast across the picture
that each would take.
"""

from typing import NamedTuple

import numpy as np

from terrain_demo.geometry import Floats
from terrain_demo.world.tour_chart import MARGIN, SUN_BEARING, Chart, Places
from terrain_demo.world.tour_views import BEARINGS, sights, turn_between

# In the chart's scales:
_DISTANCES = np.array([2.2, 3.0, 4.0, 5.3, 7.0])  # from the subject
_LIFTS = np.array([0.0, 0.3, 0.7])  # above the cruising height
_RANGES = np.geomspace(0.3, 16, 32)

_FAN = np.radians([-42, -28, -14, 0, 14, 28, 42])  # across the picture
_DEPTH = np.radians(43)  # from the skyline to the picture's foot
_ISLAND_SCALES = 6.0  # the reach of the largest that is shown whole


class Opening(NamedTuple):
    place: complex
    altitude: float
    bearing: float


def find_opening(chart: Chart, cruising: Floats) -> Opening:
    """`cruising` is the usual altitude over each of the chart's samples."""
    heart = chart.places.take(chart.blurred(chart.worth, 2 * chart.scale).argmax())
    subjects, weights = np.append(chart.peaks, heart), np.append(chart.peak_weights, 0.3)
    if chart.is_water.any():
        by_water = chart.blurred(chart.is_water.astype(np.float64), chart.scale)
        cliffs = by_water * chart.blurred(np.maximum(chart.worth, 0), 0.5 * chart.scale) ** 2
        subjects, weights = np.append(subjects, chart.places.take(cliffs.argmax())), np.append(weights, 1.0)
    if chart.has_edge:  # which fades into mist
        weights = weights * np.clip(chart.whole.inset(subjects) / (1.5 * chart.scale), 0, 1)
    away = (np.exp(1j * BEARINGS)[:, None] * _DISTANCES * chart.scale).ravel()
    places = chart.kept_inside(subjects[:, None] - away, 1.5 * MARGIN * chart.scale).ravel()
    subjects, weights = (np.repeat(each, len(away)) for each in (subjects, weights))
    bearings = np.angle(subjects - places)
    altitudes = cruising.take(chart.nearest(places)) + _LIFTS[:, None] * chart.scale

    merit = _pictured(chart, places, bearings, altitudes, subjects)
    merit *= (
        (0.35 + weights) * (0.4 + np.sin(bearings - SUN_BEARING) ** 2) * _wholeness(chart, places, bearings)
    )
    lift, best = np.unravel_index(merit.argmax(), merit.shape)
    return Opening(complex(places[best]), float(altitudes[lift, best]), float(bearings[best]))


def _pictured(chart: Chart, places: Places, bearings: Floats, altitudes: Floats, subjects: Places) -> Floats:
    """The merit of each lift (a row) at each place."""
    ranges = _RANGES * chart.scale
    heights, worth = sights(
        chart, places[:, None, None] + np.exp(1j * (bearings[:, None] + _FAN))[..., None] * ranges
    )
    horizons = np.maximum.accumulate(np.arctan((heights - altitudes[..., None, None]) / ranges), axis=-1)
    skyline = horizons[..., -1]
    foot = skyline.max(axis=-1)[..., None, None] - _DEPTH
    shares = np.diff(np.maximum(horizons, foot), prepend=np.broadcast_to(foot, (*skyline.shape, 1))) / _DEPTH

    # By the root, much good ground at a fair size beats a little that fills the picture.
    shown = (np.sqrt(shares) * np.maximum(worth, 0) * np.minimum(_RANGES, 4)).sum(axis=-1).mean(axis=-1)
    blur = shares[..., 1 + chart.coarseness > _RANGES].sum(axis=-1).mean(axis=-1)
    sea = (shares * (worth < 0)).sum(axis=-1).mean(axis=-1)
    void = (np.isinf(heights[..., -1]) * np.maximum(-skyline, 0)).mean(axis=-1)

    distances = np.maximum(np.abs(subjects - places), 1e-9)
    top = np.arctan((chart.heights.take(chart.nearest(subjects)) - altitudes) / distances)
    middle = horizons[:, :, len(_FAN) // 2]
    before = np.where(ranges < 0.85 * distances[:, None], middle, -np.pi / 2).max(axis=-1)
    is_in_sight = (top > before - 0.01) & (top > foot[..., 0, 0]) & (distances > 1.5 * chart.scale)
    towering = np.clip(top - np.median(skyline, axis=-1), -0.1, 0.12)
    shore = np.interp(sea, [0, 0.3, 0.45, 1], [0, 1.2, 1.1, -0.5])  # some water sets the land off
    return np.asarray(
        (shown + 1e-3) * np.exp(6 * towering - 2 * blur + shore - 9 * void) * (0.3 + is_in_sight)
    )


def _wholeness(chart: Chart, places: Places, bearings: Floats) -> Floats:
    """A factor against cutting off the ends of a small island."""
    dry = chart.places[::3, ::3][~chart.is_water[::3, ::3]]
    if not len(dry) or np.abs(dry - dry.mean()).max() > _ISLAND_SCALES * chart.scale:
        return np.ones(len(places))
    aside = np.abs(turn_between(bearings[:, None], np.angle(dry - places[:, None])))
    return np.asarray(np.exp(-12 * (aside > _FAN[-1] - 0.05).mean(axis=1)))
