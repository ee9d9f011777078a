"""Choosing a tour's first view, which is also the default still: the main relief, lit from the side.

Cameras are tried all round each main peak and the steepest shore. Each is scored by casting rays across
the picture that it would take.
"""

from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.camera.tour.grid import MARGIN, ComplexPoints, PlanningGrid
from terrain_demo.camera.tour.views import BEARINGS, sample_terrain, turn_between

# These three are in multiples of the grid's scale.
_DISTANCES = np.array([2.2, 3.0, 4.0, 5.3, 7.0])  # from the subject
_LIFTS = np.array([0.0, 0.3, 0.7])  # above the cruising height
_RANGES = np.geomspace(0.3, 16, 32)

_FAN = np.radians([-42, -28, -14, 0, 14, 28, 42])  # the rays' directions across the picture
_DEPTH = np.radians(43)  # from the skyline to the picture's foot
_ISLAND_SCALES = 6.0  # the radius of the largest island that is shown whole


class Opening(NamedTuple):
    """The first camera: its position, its altitude in metres and its bearing in radians."""

    place: complex
    altitude: float
    bearing: float


def find_opening(grid: PlanningGrid, cruising: Floats) -> Opening:
    """Return the best first camera. `cruising` is the usual altitude over each of the grid's samples."""
    most_interesting = grid.places.take(grid.blurred(grid.interest, 2 * grid.scale).argmax())
    subjects, weights = np.append(grid.peaks, most_interesting), np.append(grid.peak_weights, 0.3)
    if grid.is_water.any():
        by_water = grid.blurred(grid.is_water.astype(np.float64), grid.scale)
        cliffs = by_water * grid.blurred(np.maximum(grid.interest, 0), 0.5 * grid.scale) ** 2
        subjects, weights = np.append(subjects, grid.places.take(cliffs.argmax())), np.append(weights, 1.0)
    if grid.has_edge:  # a map's edge fades into mist, so subjects near it count less
        weights = weights * np.clip(grid.whole.inset(subjects) / (1.5 * grid.scale), 0, 1)
    away = (np.exp(1j * BEARINGS)[:, None] * _DISTANCES * grid.scale).ravel()
    places = grid.kept_inside(subjects[:, None] - away, 1.5 * MARGIN * grid.scale).ravel()
    subjects, weights = (np.repeat(each, len(away)) for each in (subjects, weights))
    bearings = np.angle(subjects - places)
    altitudes = cruising.take(grid.nearest(places)) + _LIFTS[:, None] * grid.scale

    score = _picture_scores(grid, places, bearings, altitudes, subjects)
    score *= (
        (0.35 + weights)
        * (0.4 + np.sin(bearings - grid.sun_bearing) ** 2)
        * _island_factor(grid, places, bearings)
    )
    lift, best = np.unravel_index(score.argmax(), score.shape)
    return Opening(complex(places[best]), float(altitudes[lift, best]), float(bearings[best]))


def _picture_scores(
    grid: PlanningGrid, places: ComplexPoints, bearings: Floats, altitudes: Floats, subjects: ComplexPoints
) -> Floats:
    """Score the picture that each camera would take of its subject, shape (lifts, places)."""
    ranges = _RANGES * grid.scale
    heights, interest = sample_terrain(
        grid, places[:, None, None] + np.exp(1j * (bearings[:, None] + _FAN))[..., None] * ranges
    )
    horizons = np.maximum.accumulate(np.arctan((heights - altitudes[..., None, None]) / ranges), axis=-1)
    skyline = horizons[..., -1]
    foot = skyline.max(axis=-1)[..., None, None] - _DEPTH
    shares = np.diff(np.maximum(horizons, foot), prepend=np.broadcast_to(foot, (*skyline.shape, 1))) / _DEPTH

    # The square root makes much good ground at a fair size beat a little that fills the picture.
    shown = (np.sqrt(shares) * np.maximum(interest, 0) * np.minimum(_RANGES, 4)).sum(axis=-1).mean(axis=-1)
    blur = shares[..., 1 + grid.coarseness > _RANGES].sum(axis=-1).mean(axis=-1)
    sea = (shares * (interest < 0)).sum(axis=-1).mean(axis=-1)
    void = (np.isinf(heights[..., -1]) * np.maximum(-skyline, 0)).mean(axis=-1)

    distances = np.maximum(np.abs(subjects - places), 1e-9)
    top = np.arctan((grid.heights.take(grid.nearest(subjects)) - altitudes) / distances)
    middle = horizons[:, :, len(_FAN) // 2]
    before = np.where(ranges < 0.85 * distances[:, None], middle, -np.pi / 2).max(axis=-1)
    is_in_sight = (top > before - 0.01) & (top > foot[..., 0, 0]) & (distances > 1.5 * grid.scale)
    towering = np.clip(top - np.median(skyline, axis=-1), -0.1, 0.12)
    shore = np.interp(sea, [0, 0.3, 0.45, 1], [0, 1.2, 1.1, -0.5])  # some water sets the land off
    return np.asarray(
        (shown + 1e-3) * np.exp(6 * towering - 2 * blur + shore - 9 * void) * (0.3 + is_in_sight)
    )


def _island_factor(grid: PlanningGrid, places: ComplexPoints, bearings: Floats) -> Floats:
    """Return a factor for each camera, which is small if it would cut off a small island's ends."""
    dry = grid.places[::3, ::3][~grid.is_water[::3, ::3]]
    if not len(dry) or np.abs(dry - dry.mean()).max() > _ISLAND_SCALES * grid.scale:
        return np.ones(len(places))
    aside = np.abs(turn_between(bearings[:, None], np.angle(dry - places[:, None])))
    return np.asarray(np.exp(-12 * (aside > _FAN[-1] - 0.05).mean(axis=1)))
