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
from terrain_demo.base.simplify import point_errors

_STRIDE = 8  # fixes over which the speed is measured
_SPARSE_STEP = 15.0  # metres; the bends of a line with longer steps are real
_MIN_TOLERANCE, _MAX_TOLERANCE = 0.3, 13.0  # metres
_CLEAN = 0.05  # metres of jitter
_MANY_FIXES, _MAX_SIGMA = 80, 150  # fixes
_REST_RADIUS, _REST_REACH = 12.0, 40.0  # metres; a rest's fixes stray this far, and come back
_REST_RATIO = 5  # a rest takes this many times the fixes of passing through its circle


def lengths_along(points: Floats) -> Floats:
    """Return the distance along a polyline, shape (n, k), to each of its points."""
    return np.cumsum(np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1))


def travelled_line(fixes: Floats) -> tuple[Floats, Floats]:
    """Return the line through fixes in metres, shape (n, 3), and how far along it each of them lies."""
    points, jitter = fixes - fixes[0], 0.0
    if len(points) > 4 * _STRIDE:
        if np.median(np.diff(lengths_along(points))) < _SPARSE_STEP:
            jitter = float(np.median(np.linalg.norm(np.diff(points, 3, axis=0), axis=1))) / 3
            strides = np.linalg.norm(points[_STRIDE:] - points[:-_STRIDE], axis=1)
            sigma = _STRIDE * min(1.6 * jitter / max(float(np.percentile(strides, 75)), 1e-3), 1)
            points = np.column_stack([low_pass(each, sigma) for each in points.T])
            # Where fixes are a hand's breadth apart, even a slow drift winds round the way.
            if jitter > _CLEAN and (sigma := (_passing(points) - _MANY_FIXES) / 4) > 1:
                points = np.column_stack([blurred(each, min(sigma, _MAX_SIGMA)) for each in points.T])
        points = _without_rests(points)
    tolerance = min(max(9 * math.sqrt(jitter), _MIN_TOLERANCE), _MAX_TOLERANCE)
    tolerance = min(tolerance, np.ptp(points, axis=0).max() / 4)  # or a few steps out and back would vanish
    kept = np.flatnonzero(point_errors(points) > tolerance)
    return points[kept] + fixes[0], _places(points, kept)


def resampled(places: Floats, values: Floats, count: int) -> Floats:
    """Return a polyline's mean round each of `count` whole numbers. Its `places` never fall."""
    places = np.r_[min(places[0], 0) - 1, places, max(places[-1], count) + 1]
    values = np.r_[values[0], values, values[-1]]
    areas = np.r_[0, np.cumsum(np.diff(places) * (values[1:] + values[:-1]) / 2)]
    edges = np.arange(count + 1) - 0.5
    before = np.searchsorted(places, edges, "right") - 1
    parts = (edges - places[before]) * (values[before] + np.interp(edges, places, values)) / 2
    return np.asarray(np.diff(areas[before] + parts))


def low_pass(values: Floats, sigma: float) -> Floats:
    """Blur by `sigma` samples, and add back the blur of what that took, so that bends are hardly cut."""
    first = blurred(values, sigma)
    return first + blurred(values - first, sigma)


def blurred(values: Floats, sigma: float) -> Floats:
    """Filter with a Gaussian of `sigma` samples. Past each end, the values are mirrored."""
    radius = math.ceil(3.5 * sigma)
    weights = np.exp(-0.5 * (np.arange(-radius, radius + 1) / max(sigma, 1e-6)) ** 2)
    return np.convolve(np.pad(values, radius, "symmetric"), weights / weights.sum(), "valid")


def _without_rests(points: Floats) -> Floats:
    """Return the points with each rest at one place, unless that would leave nothing of them."""
    rested = points.copy()
    _gather_rests(rested, max(int(_REST_RATIO * _passing(points)), _STRIDE))
    return rested if np.ptp(rested, axis=0).max() > _REST_RADIUS else points


def _passing(points: Floats) -> float:
    """Return the usual number of fixes that it takes to pass through a rest's circle."""
    return float(np.median(np.diff(np.flatnonzero(_gather_rests(points, len(points) + 1)), prepend=-1)))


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


def _places(points: Floats, kept: Ints) -> Floats:
    """Return how far along the line of the kept points each point's foot lies. It never falls."""
    along = lengths_along(points[kept])
    chord = np.minimum(np.searchsorted(kept, np.arange(len(points)), "right") - 1, len(kept) - 2)
    steps, lengths = np.diff(points[kept], axis=0)[chord], np.diff(along)[chord]
    feet = np.einsum("ij,ij->i", points - points[kept[chord]], steps) / np.maximum(lengths, 1e-9)
    return np.maximum.accumulate(along[chord] + np.clip(feet, 0, lengths))
