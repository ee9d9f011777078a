"""Lists of points, as kernels take them: x and y in metres, each contiguous float64 of shape (n,)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from terrain_demo.base.geometry import Bools, Floats, Ints
from terrain_demo.base.kernels import Record, Records, inlined, kernel

MIN_RUN, MAX_RUN = 8, 72  # points
# A run of consecutive points: the indices at which it starts and stops, and its box in metres. A slanting row
# fills little of its box, so its points also lie from `right` to `left` metres along a unit normal.
RUN = np.dtype(
    [("start", "i8"), ("stop", "i8")]
    + [(name, "f8") for name in ("west", "south", "east", "north", "normal_x", "normal_y", "right", "left")],
    align=True,
)


def as_points(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Return x and y in the form that kernels take, copying them only if they are not in it already."""
    east, north = _as_axis(x), _as_axis(y)
    if east.ndim != 1 or east.shape != north.shape:
        raise ValueError(f"x and y must both have shape (n,), not {east.shape} and {north.shape}")
    return east, north


def grid_points(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Return every pairing of the x (m,) with the y (n,), row by row, each of shape (m * n,)."""
    east, north = np.empty((2, len(y), len(x)))
    east[:], north[:] = x, y[:, None]
    return east.ravel(), north.ravel()


def run_boxes(x: Floats, y: Floats) -> Records:
    """Split the points into RUN records. A run ends early at a jump, such as that to a grid's next row.

    Consecutive points are mostly neighbours, so one test of its box culls for a whole run. Boxes ignore NaN.
    """
    runs = np.empty(len(x) // MIN_RUN + 1, RUN)
    return runs[: _split_into_runs(x, y, runs)]


def boxes_near(runs: Records, low: Floats, high: Floats) -> Ints:
    """Return the indices of the boxes that overlap any of the runs. Their corners have shape (2, m)."""
    overlaps = np.zeros(low.shape[1], np.bool_)
    _mark_overlaps(runs, low, high, overlaps)
    return overlaps.nonzero()[0]


@inlined
def overlaps_box(box: Record, west: float, south: float, east: float, north: float) -> bool:
    """Return whether a run's box overlaps or touches the box with these limits."""
    return bool((box.west <= east) & (box.east >= west) & (box.south <= north) & (box.north >= south))


@inlined
def min_distance(run: Record, x: float, y: float) -> float:
    """Return a lower bound on the metres from (x, y) to any point of a run. It may be negative."""
    aside = x * run.normal_x + y * run.normal_y
    from_box = max(max(run.west - x, x - run.east), max(run.south - y, y - run.north))
    bound: float = max(from_box, max(run.right - aside, aside - run.left))
    return bound


@kernel
def _split_into_runs(x: Floats, y: Floats, runs: Records) -> int:
    count, i = 0, 0
    while i < len(x):
        west, south, east, north = np.inf, np.inf, -np.inf, -np.inf
        start, stop, jump = i, min(i + MAX_RUN, len(x)), np.inf
        second = min(start + 1, stop - 1)
        normal_x, normal_y = y[start] - y[second], x[second] - x[start]
        length, right, left = math.sqrt(normal_x * normal_x + normal_y * normal_y), np.inf, -np.inf
        normal_x, normal_y = (normal_x / length, normal_y / length) if 0 < length < np.inf else (0.0, 1.0)
        while i < stop:
            if i == start + MIN_RUN:
                jump = east - west + north - south
            if i >= start + MIN_RUN and abs(x[i] - x[i - 1]) + abs(y[i] - y[i - 1]) > jump:
                break
            west, east = x[i] if x[i] < west else west, x[i] if x[i] > east else east
            south, north = y[i] if y[i] < south else south, y[i] if y[i] > north else north
            aside = x[i] * normal_x + y[i] * normal_y
            right, left = aside if aside < right else right, aside if aside > left else left
            i += 1
        run = runs[count]
        run.start, run.stop, run.west, run.south, run.east, run.north = start, i, west, south, east, north
        run.normal_x, run.normal_y, run.right, run.left = normal_x, normal_y, right, left
        count += 1
    return count


@kernel
def _mark_overlaps(runs: Records, low: Floats, high: Floats, overlaps: Bools) -> None:
    west, south, east, north = np.inf, np.inf, -np.inf, -np.inf
    for number in range(len(runs)):
        run = runs[number]
        west, east = min(west, run.west), max(east, run.east)
        south, north = min(south, run.south), max(north, run.north)
    for i in range(len(overlaps)):
        if low[0, i] > east or high[0, i] < west or low[1, i] > north or high[1, i] < south:
            continue
        for number in range(len(runs)):
            if overlaps_box(runs[number], low[0, i], low[1, i], high[0, i], high[1, i]):
                overlaps[i] = True
                break


def _as_axis(values: ArrayLike) -> Floats:
    axis = np.ascontiguousarray(values, np.float64)
    return axis if axis.flags.writeable else axis.copy()  # Numba would compile again for a read-only array
