"""Removing stray fixes: stale positions from before a receiver has locked on, and sudden leaps.

The track is cut into runs at its jumps, which are steps far longer than those round them. A short run is
stray if it lies far from the sound runs on both sides of it, or from the only one at an end of a segment.
A real gap has long runs on both sides, or short ones that lie along its way, so it stays. A sparse track
has no jumps, since all of its steps are long.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from terrain_demo.base.geometry import Bools, Floats, Ints
from terrain_demo.terrain.dem.ellipsoid import to_cartesian
from terrain_demo.world.tracks.track import Fixes

_MIN_JUMP = 100.0  # metres
_JUMP_RATIO = 20  # to the median of the steps round it
_WINDOW = 41  # steps in that median
_RUN_LIMITS = (1, 4, 20)  # fixes in a short run, for each pass; lone spikes go first, so that runs join up
_MAX_OUTAGE = 3600.0  # seconds; across a longer one, a believable speed proves nothing
_MAX_UNTIMED_RUNS = 3  # in a row; with no times to tell, more are taken for a stretch drawn by hand


def without_strays(fixes: Fixes) -> Fixes:
    """Return the fixes that are not stray. At least one is always left."""
    for run_limit in _RUN_LIMITS:
        # A stale position may be repeated for minutes, so repeats count as one fix.
        changes = [np.diff(fixes[name]) != 0 for name in ("latitude", "longitude", "segment")]
        is_new = np.r_[True, np.any(changes, axis=0)]
        distinct = fixes[is_new]
        points = to_cartesian(distinct["latitude"], distinct["longitude"])
        steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
        durations = np.diff(fixes["time"])[is_new[1:]]
        if not len(jumps := _find_jumps(steps, durations)):
            break
        is_stray = _find_strays(distinct, points, steps, jumps, run_limit)
        fixes = fixes[~is_stray[np.cumsum(is_new) - 1]]
    return fixes


def _find_jumps(steps: Floats, durations: Floats) -> Ints:
    """Return the indices of the steps, given in metres and seconds, that were probably never travelled."""
    jumps = np.flatnonzero(steps > _MIN_JUMP)
    if len(jumps):
        jumps = jumps[steps[jumps] > _shortest_jump(steps, jumps)]
    speeds = steps / np.where(durations > 0, durations, np.nan)
    if not len(jumps) or np.isnan(other_speeds := np.delete(speeds, jumps)).all():
        return jumps
    is_outage = (speeds[jumps] <= 3 * np.nanmedian(other_speeds)) & (durations[jumps] <= _MAX_OUTAGE)
    return jumps[~is_outage]


def _find_strays(fixes: Fixes, points: Floats, steps: Floats, jumps: Ints, run_limit: int) -> Bools:
    """Mark the fixes that are in stray runs of up to `run_limit`."""
    segment = fixes["segment"]
    cuts = np.union1d(jumps, np.flatnonzero(np.diff(segment)))
    first, last = np.r_[0, cuts + 1], np.r_[cuts, len(fixes) - 1]  # the fixes at the ends of each run
    counts, runs = last - first + 1, np.arange(len(first))
    is_sound = counts > min(run_limit, counts.max() / 4)
    before = np.maximum.accumulate(np.where(is_sound, runs, -1))  # the nearest sound run on each side
    after = np.minimum.accumulate(np.where(is_sound, runs, len(runs))[::-1])[::-1]
    left, rejoined = np.r_[last, 0][before], np.r_[first, 0][after]  # where the track leaves and rejoins them

    # Where only one of the two is in the run's own segment, the run is at an end of that segment.
    shares_before = (before >= 0) & (segment[left] == segment[first])
    shares_after = (after < len(runs)) & (segment[rejoined] == segment[last])
    has_before = (before >= 0) & (shares_before | ~shares_after)
    has_after = (after < len(runs)) & (shares_after | ~shares_before)
    is_at_end, is_timed = ~(has_before & has_after), np.isfinite(fixes["time"][first])

    def distance(a: Ints, b: Ints) -> Floats:
        return np.asarray(np.linalg.norm(points[a] - points[b], axis=1))

    away = np.minimum(
        np.where(has_before, distance(left, first), np.inf),
        np.where(has_after, distance(last, rejoined), np.inf),
    )
    along = np.r_[0, np.cumsum(steps)]
    is_far = away > _shortest_jump(steps, first)
    is_far &= away > 4 * (along[last] - along[first])  # or it is a real stretch beyond a gap
    is_far &= is_at_end | (away > 3 * distance(left, rejoined))  # or it lies along the way
    is_far &= ~is_at_end | is_timed | (away > 5 * _long_step(steps))  # or it is a planned, straight leg
    is_brief = after - before - 1 <= np.where(is_timed, _RUN_LIMITS[-1], _MAX_UNTIMED_RUNS)
    # Until the last pass, the only run beside an end may itself be a stray one.
    is_judged = ~is_at_end | (run_limit == _RUN_LIMITS[-1])
    return np.repeat(~is_sound & is_far & is_brief & is_judged, counts)


def _shortest_jump(steps: Floats, indices: Ints) -> Floats:
    """Return the length in metres above which a step would be a jump, at each of these indices."""
    windows = sliding_window_view(steps.astype(np.float32), min(_WINDOW, len(steps)))
    nearest = windows[np.clip(indices - _WINDOW // 2, 0, len(windows) - 1)]
    return np.asarray(np.maximum(_JUMP_RATIO * np.median(nearest, axis=1, overwrite_input=True), _MIN_JUMP))


def _long_step(steps: Floats) -> float:
    """Return a length that one step in twenty reaches, leaving out as many as strays could account for."""
    rank = max(len(steps) // 20, 2 * _MAX_UNTIMED_RUNS)
    return float(np.sort(steps)[max(len(steps) - 1 - rank, 0)])
