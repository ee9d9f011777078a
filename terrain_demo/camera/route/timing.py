"""The acts of a route's film, and the marker's progress at each key."""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.base.easing import smoothstep
from terrain_demo.base.geometry import Floats
from terrain_demo.camera.route.brief import Brief
from terrain_demo.world.tracks.route import Route
from terrain_demo.world.tracks.smoothing import blurred, lengths_along

_TITLE, _SWOOP, _PAUSE, _RISE, _TOTALS = 2.5, 3.5, 3.0, 3.5, 3.5  # seconds
_MAX_STILL_SHARE = 0.5  # of a short film, for all of those
_MIN_TRAVEL, _MAX_TRAVEL, _TRAVEL_FOR_1_KM = 10.0, 240.0, 11.0  # seconds; it grows as the root of the length
_KEY_SECONDS, _MIN_KEYS, _MAX_KEYS = 0.5, 48, 2400
_EASE = 1.5  # seconds in which the marker gets up to speed
_PACE_SAMPLES = 4000
_NEAR_AN_END = 0.02  # of the way; a summit there is taken for the end
_smoothstep = np.vectorize(smoothstep, [float])


class Timing(NamedTuple):
    """Evenly spaced keys. Each array has a value for each."""

    times: Floats
    progress: Floats
    opening: Floats  # how much of the opening overview is in the camera, from 1 down to 0
    closing: Floats  # and of the closing one, from 0 up to 1
    is_paused: Floats  # 1 at the summit, and otherwise 0

    @property
    def step(self) -> float:
        return float(self.times[1])


def plan_timing(route: Route, brief: Brief) -> Timing:
    """Share out the film's seconds. A short film gives up travel sooner than its title and its totals."""
    summit = route.summit if brief.has_pause else None
    moves = brief.has_overview
    acts = np.array([_TITLE, _SWOOP * moves, _PAUSE * (summit is not None), _RISE * moves, _TOTALS])
    kilometres = lengths_along(route.points[:, :2])[-1] / 1000
    travel = min(max(_TRAVEL_FOR_1_KM * math.sqrt(kilometres), _MIN_TRAVEL), _MAX_TRAVEL)
    seconds = brief.seconds or float(round(travel + acts.sum()))
    if (shrink := _MAX_STILL_SHARE * seconds / acts.sum()) < 1 and brief.seconds:
        acts = acts * (1, 1, math.sqrt(shrink), 1, 1)
        acts *= _MAX_STILL_SHARE * seconds / acts.sum()
    count = int(np.clip(round(seconds / _KEY_SECONDS), _MIN_KEYS, _MAX_KEYS))
    step, keys = seconds / count, np.arange(count + 1)
    title, swoop, pause, rise, totals = np.ceil(acts / step - 1e-6).astype(int).tolist()
    moving = count - title - swoop - pause - rise - totals

    places, pace = _pace(route, moving * step)
    top = 1.0 if summit is None else float(np.interp(summit, places, pace))
    top = 1.0 if top > 1 - _NEAR_AN_END else top
    up = moving if top == 1 else int(np.clip(round(moving * top), 2, moving - 2))
    start, end = title + swoop, count - rise - totals
    paced = top * _eased(keys - start, up, _EASE / step)
    if up < moving:
        paced += (1 - top) * _eased(keys - start - up - pause, moving - up, _EASE / step)
    is_paused = (keys >= start + up) & (keys < start + up + pause)
    return Timing(
        keys * step,
        np.interp(paced, pace, places),
        moves * (1 - _smoothstep((keys - title) / max(swoop, 1))),
        moves * _smoothstep((keys - end) / max(rise, 1)),
        is_paused.astype(float),
    )


def _pace(route: Route, seconds: float) -> tuple[Floats, Floats]:
    """Return values of progress, and the share of the travelling time at which each is reached.

    The marker hurries over gaps, and a little through switchbacks, so that the camera's speed changes less.
    """
    places = np.linspace(0, 1, _PACE_SAMPLES)
    points = route.points_at(places)
    calm = np.column_stack([blurred(each, _PACE_SAMPLES / max(seconds, 8)) for each in points.T])
    steps = 0.6 * np.diff(lengths_along(points)) + 0.4 * np.diff(lengths_along(calm)) + 1e-9
    is_joined = route.is_joined[np.searchsorted(route.progress, (places[1:] + places[:-1]) / 2) - 1]
    pace = np.r_[0, np.cumsum(blurred(steps * np.where(is_joined, 1, 0.5), _PACE_SAMPLES / 400))]
    return places, pace / pace[-1]


def _eased(keys: Floats, length: int, ease: float) -> Floats:
    """Go from 0 to 1 in `length` keys at a steady speed, which is reached and lost over `ease` keys."""
    middles = np.arange(length) + 0.5
    speeds = _smoothstep(np.minimum(middles, length - middles) / min(ease, length / 2))
    shares = np.r_[0, np.cumsum(speeds)]
    return np.asarray(np.interp(keys, np.arange(length + 1), shares / shares[-1]))
