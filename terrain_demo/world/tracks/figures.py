"""A track's distance, height, climb and time, as they were on the real ground, without a receiver's noise."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Bools, Floats
from terrain_demo.terrain.dem.ellipsoid import to_cartesian, to_degrees
from terrain_demo.world.tracks.smoothing import blurred, lengths_along, low_pass, resampled, travelled_line
from terrain_demo.world.tracks.track import Track

MAX_PAUSE_GAP = 200.0  # metres; a segment that starts this near the last one's end goes on from it
_STEP, _MIN_SAMPLES, _MAX_SAMPLES = 5.0, 16, 60_000  # metres between samples of the heights, and their number
_HEIGHT_SIGMA, _DRIFT_SIGMA = 30.0, 400.0  # metres of the way
_NOISY = 0.35  # metres by which heights usually stray from their smoothed selves
_CLEAN_RISE, _MAP_RISE, _NOISY_RISE = 2.0, 5.0, 10.0  # metres; a rise or a dip of less is not counted
_HEIGHT_LIMITS = -12_000.0, 100_000.0  # metres; devices write numbers beyond these for "unknown"
_MAX_CLOCK_ERROR, _MAX_ELAPSED = 86_400.0, 999 * 86_400.0  # seconds

Ground = Callable[[Floats, Floats], Floats]  # real heights at latitudes and longitudes; NaN off the map


class Figures(NamedTuple):
    """The figures at one place, or arrays of them. All are in metres, but for the time."""

    distance: float
    height: float
    climb: float
    elapsed: float  # seconds, rests included; NaN if the track has no times


class Measured(NamedTuple):
    """The line that was travelled, with a vertex at each bend and every few metres."""

    latitudes: Floats
    longitudes: Floats
    figures: Floats  # shape (n, 4), as in Figures
    is_joined: Bools  # shape (n - 1,); whether the way from each vertex to the next was recorded


def measure(track: Track, ground: Ground, is_flown: bool, has_fine_map: bool) -> Measured:
    """Measure a track that moves. Distance is over the ellipsoid, as on a map, and leaves out gaps."""
    fixes = track.fixes
    points = to_cartesian(fixes["latitude"], fixes["longitude"])
    steps = np.diff(points, axis=0)
    is_gap = (np.diff(fixes["segment"]) != 0) & (np.linalg.norm(steps, axis=1) >= MAX_PAUSE_GAP)
    # The gaps are closed while the line is found, and opened again afterwards.
    shifts = np.vstack([np.zeros(3), np.cumsum(steps[is_gap], axis=0)])
    closed = points - shifts[np.r_[0, np.cumsum(is_gap)]]
    line, places = (closed, lengths_along(closed)) if track.is_route else travelled_line(closed)
    bends, breaks = lengths_along(line), places[1:][is_gap]
    even = np.linspace(0, bends[-1], int(np.clip(bends[-1] / _STEP, _MIN_SAMPLES, _MAX_SAMPLES)))
    along = np.sort(np.r_[np.unique(np.r_[even, bends]), breaks - 1e-3, breaks + 1e-3]).clip(0, bends[-1])
    pieces = np.searchsorted(breaks, along)
    vertices = np.column_stack([np.interp(along, bends, each) for each in line.T]) + shifts[pieces]
    latitudes, longitudes = to_degrees(vertices)

    on_even = np.searchsorted(along, even).clip(max=len(along) - 1)
    floor = ground(latitudes[on_even], longitudes[on_even])
    own = _own_heights(fixes["elevation"], places / even[1], len(even))
    if own is not None and track.is_above_ground:
        own += _filled(floor)
    # The height that is gained across a gap was not climbed, so it is closed in the same way.
    leaps = np.diff(_filled(floor) if own is None else own, prepend=np.nan)
    is_leap = np.convolve(np.diff(pieces[on_even], prepend=0), np.ones(3), "same")[1:] > 0
    leaps = np.r_[0, np.cumsum(leaps[1:] * is_leap)]
    uses_map = has_fine_map and not is_flown and bool(np.isfinite(floor).all())
    heights, climbs = _profile(own if own is None else own - leaps, _filled(floor) - leaps, even[1], uses_map)
    figures = along, np.interp(along, even, heights + leaps), np.interp(along, even, climbs)
    elapsed = _elapsed(fixes["time"], places, along)
    return Measured(latitudes, longitudes, np.column_stack([*figures, elapsed]), np.diff(pieces) == 0)


def _profile(own: Floats | None, floor: Floats, step: float, uses_map: bool) -> tuple[Floats, Floats]:
    """Return the heights, and the climb so far, from the track's heights and the map's, `step` m apart."""
    if own is None:
        return floor, _climbed(floor, _MAP_RISE)
    limit = len(own) / 4
    smooth = low_pass(own, min(max(_HEIGHT_SIGMA / step, 1), limit))
    if np.median(np.abs(own - smooth)) < _NOISY:
        return own, _climbed(own, _CLEAN_RISE)
    choices = [(smooth, _climbed(smooth, _NOISY_RISE))]
    if uses_map:
        # A receiver's height drifts, and a map knows nothing of bridges. Either fault can only add climb.
        steadied = floor + blurred(own - floor, min(_DRIFT_SIGMA / step, limit))
        choices.append((steadied, _climbed(steadied, _MAP_RISE)))
    return min(choices, key=lambda each: each[1][-1])


def _climbed(heights: Floats, min_rise: float) -> Floats:
    """Return the climb up to each height. A rise counts whole, from its foot, if it reaches `min_rise`."""
    climbs, listed = np.zeros(len(heights)), heights.tolist()
    foot = top = 0
    for index, height in enumerate([*listed, -np.inf]):
        has_risen = listed[top] - listed[foot] >= min_rise
        if has_risen and height <= listed[top] - min_rise:
            climbs[foot + 1 : top + 1] = np.diff(np.maximum.accumulate(heights[foot : top + 1]))
            foot = top = index
        elif not has_risen and height < listed[foot]:
            foot = top = index
        elif height > listed[top]:
            top = index
    return np.cumsum(climbs)


def _own_heights(elevations: Floats, places: Floats, count: int) -> Floats | None:
    """Return the file's heights at even steps, or None if it has too few or they never change."""
    is_known = (elevations > _HEIGHT_LIMITS[0]) & (elevations < _HEIGHT_LIMITS[1])
    if is_known.any() and np.median(np.abs(elevations[is_known])) > 50:
        is_known &= elevations != 0  # what many devices write until they know
    known = elevations[is_known]
    if len(known) < 2 or not np.ptp(known) or np.ptp(places[is_known]) < count / 2:
        return None
    if len(known) > 2 * count / _HEIGHT_SIGMA * _STEP:  # where fixes are this close, a lone spike is no hill
        known = _running_median(known)
    return resampled(places[is_known], known, count)


def _elapsed(times: Floats, places: Floats, along: Floats) -> Floats:
    """Return the seconds since the start at each distance `along`, or NaNs. They never run backwards."""
    is_known = np.isfinite(times)
    if is_known.sum() > 4:
        is_known[is_known] = np.abs(times[is_known] - _running_median(times[is_known])) < _MAX_CLOCK_ERROR
    elapsed = np.cumsum(np.diff(times[is_known], prepend=times[is_known][:1]).clip(min=0))
    if not elapsed.any() or elapsed[-1] > _MAX_ELAPSED:
        return np.full(len(along), np.nan)
    return np.concatenate([[0], np.interp(along[1:-1], places[is_known], elapsed), elapsed[-1:]])


def _running_median(values: Floats) -> Floats:
    padded = np.pad(values, 2, "reflect")
    return np.median(np.lib.stride_tricks.sliding_window_view(padded, 5), axis=1)


def _filled(values: Floats) -> Floats:
    """Return the values with straight lines in place of NaNs, or zeros if that is all they are."""
    known = np.flatnonzero(np.isfinite(values))
    return np.interp(np.arange(len(values)), known, values[known]) if len(known) else np.zeros(len(values))
