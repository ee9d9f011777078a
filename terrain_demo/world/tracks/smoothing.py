"""Finding the line that was travelled, among fixes that wander round it.

A receiver's error adds length at every fix, and most of all during a rest. Smoothing enough to take that out
would cut the corners off switchbacks. So the fixes are smoothed only as far as they jitter, each rest is
drawn together into one place, and the wandering that is left is dropped by Douglas and Peucker's method,
which keeps corners. A clean line has no jitter, and comes through as it is.
"""

import math

import numpy as np

from terrain_demo.base.geometry import Bools, Floats, Ints
from terrain_demo.base.kernels import kernel

_STRIDE = 30  # fixes over which the speed is measured
_MAX_JITTER = 8.0  # metres
_MIN_TOLERANCE, _MAX_TOLERANCE, _TOLERANCE_PER_JITTER = 0.3, 11.0, 9.0
_REST_RADIUS, _REST_REACH = 12.0, 40.0  # metres; a rest's fixes stray this far, and come back
_REST_RATIO = 5  # a rest takes this many times the fixes of passing through its circle
_MAX_SPAN = 2000  # points in a chord, which bounds the worst case of Douglas and Peucker


def lengths_along(points: Floats) -> Floats:
    """Return the distance along a polyline, shape (n, k), to each of its points."""
    return np.r_[0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))]


def travelled_line(fixes: Floats) -> tuple[Floats, Floats]:
    """Return the line through fixes in metres, shape (n, 3), and how far along it each of them lies."""
    points, jitter = fixes - fixes[0], 0.0
    if len(points) > 2 * _STRIDE:
        steps = np.linalg.norm(points[_STRIDE:] - points[:-_STRIDE], axis=1) / _STRIDE
        step = max(float(np.percentile(steps, 75)), 1e-3)
        jitter = _jitter(points) if step < _REST_RADIUS else 0.0  # the bends of a sparse line are real
        sigma = min(1.2 * jitter / step, _STRIDE)
        points = np.column_stack([low_pass(each, sigma) for each in points.T])
        passing = np.median(np.diff(np.flatnonzero(_gather_rests(points.copy(), len(points))), prepend=-1))
        rested = points.copy()
        _gather_rests(rested, max(int(_REST_RATIO * passing), 8))
        points = rested if np.ptp(rested, axis=0).max() > _REST_RADIUS else points
    tolerance = min(max(_TOLERANCE_PER_JITTER * jitter, _MIN_TOLERANCE), _MAX_TOLERANCE)
    kept = np.flatnonzero(simplified(points, tolerance))
    return points[kept] + fixes[0], _places(points, kept)


def low_pass(values: Floats, sigma: float) -> Floats:
    """Blur by `sigma` samples, and add back the blur of what that took, so that bends are hardly cut."""
    first = blurred(values, sigma)
    return first + blurred(values - first, sigma)


def blurred(values: Floats, sigma: float) -> Floats:
    """Filter with a Gaussian of `sigma` samples. Past each end, the values are mirrored."""
    radius = math.ceil(3.5 * sigma)
    weights = np.exp(-0.5 * (np.arange(-radius, radius + 1) / max(sigma, 1e-6)) ** 2)
    return np.convolve(np.pad(values, radius, "symmetric"), weights / weights.sum(), "valid")


@kernel
def simplified(points: Floats, tolerance: float) -> Bools:
    """Mark the points, shape (n, 3), to keep so that none lies over `tolerance` from the line that is left."""
    is_kept = np.zeros(len(points), np.bool_)
    is_kept[::_MAX_SPAN] = is_kept[-1] = True
    first = 0
    while first < len(points) - 1:
        last = first + 1
        while not is_kept[last]:
            last += 1
        worst, worst_square = first, tolerance**2
        for index in range(first + 1, last):
            if (square := _square_off_chord(points, first, last, index)) > worst_square:
                worst, worst_square = index, square
        is_kept[worst] = True
        first = last if worst == first else first
    return is_kept


@kernel
def _square_off_chord(points: Floats, first: int, last: int, index: int) -> float:
    chord = offset = dot = 0.0
    for axis in range(3):
        along, to = points[last, axis] - points[first, axis], points[index, axis] - points[first, axis]
        chord, offset, dot = chord + along * along, offset + to * to, dot + along * to
    share = min(max(dot / max(chord, 1e-12), 0.0), 1.0)
    return offset - 2 * share * dot + share * share * chord


@kernel
def _gather_rests(points: Floats, min_fixes: int) -> Bools:
    """Cut the points into runs that stay near their own middle, and move each long run to that middle.

    Return a mark for the last point of each run.
    """
    first, middle, ends_run = 0, np.empty(3), np.zeros(len(points), np.bool_)
    while first < len(points):
        for axis in range(3):
            middle[axis] = points[first, axis]
        last, count = first, 1
        for index in range(first + 1, len(points)):
            square = 0.0
            for axis in range(3):
                square += (points[index, axis] - middle[axis]) ** 2
            if square < _REST_RADIUS**2:
                last, count = index, count + 1
                for axis in range(3):
                    middle[axis] += (points[index, axis] - middle[axis]) / count
            elif count < min_fixes or square > _REST_REACH**2 or index - last > count:
                break
        for index in range(first, last + 1 if count >= min_fixes else first):
            for axis in range(3):
                points[index, axis] = middle[axis]
        first, ends_run[last] = last + 1, True
    return ends_run


def _jitter(points: Floats) -> float:
    """Return the usual metres by which a fix is out of step with its neighbours. Steady curves add little."""
    changes = np.linalg.norm(np.diff(points, 3, axis=0), axis=1)
    return min(float(np.median(changes)) / 3, _MAX_JITTER)


def _places(points: Floats, kept: Ints) -> Floats:
    """Return the distance along the line through the kept points to the foot of every point. It never falls."""
    along = lengths_along(points[kept])
    chord = np.minimum(np.searchsorted(kept, np.arange(len(points)), "right") - 1, len(kept) - 2)
    steps, lengths = np.diff(points[kept], axis=0)[chord], np.diff(along)[chord]
    feet = np.einsum("ij,ij->i", points - points[kept[chord]], steps) / np.maximum(lengths, 1e-9)
    return np.maximum.accumulate(along[chord] + np.clip(feet, 0, lengths))
