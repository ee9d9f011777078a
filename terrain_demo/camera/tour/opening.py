"""Choosing a tour's first view, which is also the default still: the main relief, lit from the side.

Cameras are tried all round each main peak, the boldest slopes and the steepest shore. Each is scored by
casting rays across the picture that it would take. Low hills show only against the sky, so looking up counts.
"""

import cmath
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Bools, Floats
from terrain_demo.camera.tour.grid import MARGIN, ComplexPoints, PlanningGrid, ground_at
from terrain_demo.camera.tour.views import BEARINGS, sample_terrain, turn_between
from terrain_demo.terrain.heightfield import Land

# These four are in multiples of the grid's scale.
_DISTANCES = np.array([1.5, 2.2, 3.0, 4.0, 5.3, 7.0])  # from the subject
_NEAR_DISTANCES = np.array([1.3, 1.7, 2.2, 2.8])  # from a given place, which must be plain to see
_LIFTS = np.array([0.0, 0.3, 0.7])  # above the cruising height
_RANGES = np.geomspace(0.3, 16, 32)

_FAN = np.radians([-42, -28, -14, 0, 14, 28, 42])  # the rays' directions across the picture
_DEPTH = np.radians(43)  # from the skyline to the picture's foot
_ISLAND_SCALES = 6.0  # the radius of the largest island that is shown whole
_BOLD_PLACES = 4
_PEAK_BONUS = 0.3  # for the most prominent peak, where the boldest slope weighs 1
_SIGHT_PROBES, _OWN_PART = 200, 0.05  # along the line of sight to a given place
_SIGHT_MARGIN = 0.03  # radians by which that line clears the ground


class Opening(NamedTuple):
    """The first camera: its position, its altitude in metres, and the position that it looks at."""

    place: complex
    altitude: float
    subject: complex

    @property
    def bearing(self) -> float:
        """The direction of the view, in radians."""
        return cmath.phase(self.subject - self.place)


def find_opening(grid: PlanningGrid, cruising: Floats) -> Opening:
    """Return the best first camera. `cruising` is the usual altitude over each of the grid's samples."""
    most_interesting = grid.places.take(grid.blurred(grid.interest, 2 * grid.scale).argmax())
    subjects = np.concatenate([grid.peaks, _boldest_places(grid), [most_interesting]])
    weights = grid.jut.take(grid.nearest(subjects)) / max(float(grid.jut.max()), 1e-9)
    weights[: len(grid.peaks)] += _PEAK_BONUS * grid.peak_weights
    if grid.is_water.any():
        by_water = grid.blurred(grid.is_water.astype(np.float64), grid.scale)
        cliffs = by_water * grid.blurred(np.maximum(grid.interest, 0), 0.5 * grid.scale) ** 2
        subjects = np.append(subjects, grid.places.take(cliffs.argmax()))
        weights = np.append(weights, 1.0 + 2 * grid.gentleness)
    if grid.has_edge:  # a map's edge fades into mist, so subjects near it count less
        weights = weights * np.clip(grid.whole.inset(subjects) / (1.5 * grid.scale), 0, 1)
    return _best_camera(grid, cruising, subjects, weights, _DISTANCES, if_hidden=0.25)


def opening_on(subject: complex, land: Land, grid: PlanningGrid, cruising: Floats) -> Opening:
    """Return the best first camera for a given place, high enough that no ground hides it."""
    best = _best_camera(grid, cruising, np.array([subject]), np.ones(1), _NEAR_DISTANCES, if_hidden=0.01)
    parts = np.linspace(0, 1, _SIGHT_PROBES + 1)
    ground = ground_at(land, subject + parts * (best.place - subject))
    # What rises right beside the place is part of it.
    sight = ((ground - ground[0])[parts > _OWN_PART] / parts[parts > _OWN_PART]).max()
    needed = ground[0] + sight + _SIGHT_MARGIN * abs(best.place - subject)
    return best._replace(altitude=max(best.altitude, float(needed)))


def _boldest_places(grid: PlanningGrid) -> ComplexPoints:
    """Return the places with the most jut, each well away from the others."""
    jut, found = grid.jut, []
    for _ in range(_BOLD_PLACES):
        found.append(grid.places.take(jut.argmax()))
        jut = np.where(np.abs(grid.places - found[-1]) < 2 * grid.scale, 0, jut)
    return np.array(found)


def _best_camera(
    grid: PlanningGrid,
    cruising: Floats,
    subjects: ComplexPoints,
    weights: Floats,
    distances: Floats,
    if_hidden: float,
) -> Opening:
    """Try cameras all round each subject. One that cannot see it keeps the part `if_hidden` of its score."""
    away = (np.exp(1j * BEARINGS)[:, None] * distances * grid.scale).ravel()
    places = grid.kept_inside(subjects[:, None] - away, 1.5 * MARGIN * grid.scale).ravel()
    subjects, weights = subjects.repeat(len(away)), weights.repeat(len(away))
    bearings, nearest = np.angle(subjects - places), grid.nearest(places)
    altitudes = np.vstack([grid.lowest.take(nearest), cruising.take(nearest) + _LIFTS[:, None] * grid.scale])

    score, is_in_sight = _picture_scores(grid, places, bearings, altitudes, subjects)
    score *= (
        np.where(is_in_sight, 1, if_hidden)
        * (0.35 + weights)
        * (0.4 + np.sin(bearings - grid.sun_bearing) ** 2)
        * _island_factor(grid, places, bearings)
    )
    lift, best = np.unravel_index(score.argmax(), score.shape)
    return Opening(complex(places[best]), float(altitudes[lift, best]), complex(subjects[best]))


def _picture_scores(
    grid: PlanningGrid, places: ComplexPoints, bearings: Floats, altitudes: Floats, subjects: ComplexPoints
) -> tuple[Floats, Bools]:
    """Return the score of each camera's picture, and whether it shows its subject: each (lifts, places)."""
    ranges = _RANGES * grid.scale
    seen = places[:, None, None] + np.exp(1j * (bearings[:, None] + _FAN))[..., None] * ranges
    heights, interest = sample_terrain(grid, seen)
    horizons = np.maximum.accumulate(np.arctan((heights - altitudes[..., None, None]) / ranges), axis=-1)
    skyline = horizons[..., -1]
    foot = skyline.max(axis=-1)[..., None, None] - _DEPTH
    shares = np.diff(np.maximum(horizons, foot), prepend=np.broadcast_to(foot, (*skyline.shape, 1))) / _DEPTH

    # The square root makes much good ground at a fair size beat a little that fills the picture.
    shown = (np.sqrt(shares) * np.maximum(interest, 0) * np.minimum(_RANGES, 4)).sum(axis=-1).mean(axis=-1)
    blur = shares[..., 1 + grid.coarseness > _RANGES].sum(axis=-1).mean(axis=-1) * (1 - 0.7 * grid.gentleness)
    sea = (shares * (interest < 0)).sum(axis=-1).mean(axis=-1)
    carpet = (shares * grid.woods.take(grid.nearest(seen))).sum(axis=-1).mean(axis=-1)  # of treetops
    void = (np.isinf(heights[..., -1]) * np.maximum(-skyline, 0)).mean(axis=-1)

    distances = np.maximum(np.abs(subjects - places), 1e-9)
    top = np.arctan((grid.heights.take(grid.nearest(subjects)) - altitudes) / distances)
    middle = horizons[:, :, len(_FAN) // 2]
    before = np.where(ranges < 0.85 * distances[:, None], middle, -np.pi / 2).max(axis=-1)
    is_in_sight = (top > before - 0.01) & (top > foot[..., 0, 0]) & (distances > 1.2 * grid.scale)
    towering = np.clip(top - np.median(skyline, axis=-1), -0.1, 0.12)
    shore = np.interp(sea, [0, 0.3, 0.45, 1], [0, 1.2, 1.1, -0.5])  # some water sets the land off
    looking_up = np.clip(top, -0.25, 0.03) * (1 + 1.5 * grid.gentleness) * (1 - grid.flatness)
    merit = 6 * towering + 7 * looking_up - 2 * blur + shore - 9 * void - 1.5 * grid.gentleness * carpet
    return (shown + 1e-3) * np.exp(merit), is_in_sight


def _island_factor(grid: PlanningGrid, places: ComplexPoints, bearings: Floats) -> Floats:
    """Return a factor for each camera, which is small if it would cut off a small island's ends."""
    dry = grid.places[::3, ::3][~grid.is_water[::3, ::3]]
    if not len(dry) or np.abs(dry - dry.mean()).max() > _ISLAND_SCALES * grid.scale:
        return np.ones(len(places))
    aside = np.abs(turn_between(bearings[:, None], np.angle(dry - places[:, None])))
    return np.asarray(np.exp(-12 * (aside > _FAN[-1] - 0.05).mean(axis=1)))
