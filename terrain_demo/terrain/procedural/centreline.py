"""Distance fields of markers: the distance to a marker's centre, or to the spline through its places."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy import float32 as f32

from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.base.kernels import Record, Records, inlined, kernel
from terrain_demo.terrain.points import MAX_RUN, boxes_near, min_distance, overlaps_box, run_boxes
from terrain_demo.terrain.procedural.noise import Real, clamp
from terrain_demo.terrain.procedural.plan import Marker

_MAX_SEGMENTS = 4000

# The box that a line affects, its marker's radius and extent, and its longest segment, all in metres.
_LINE = np.dtype(
    [(name, "f8") for name in ("west", "south", "east", "north", "radius", "extent", "longest")], align=True
)
# A segment's start and step are in metres. Its `along` and `fraction` are the same as parts of the line.
_SEGMENT = np.dtype(
    [("x", "f8"), ("y", "f8"), ("along", "f8"), ("fraction", "f8"), ("east", "f4"), ("north", "f4")],
    align=True,
)
_HIT = np.dtype(
    [
        ("index", "i8"),  # into the points that were asked about
        ("distance", "f4"),  # from the centreline, in the marker's radii
        ("along", "f4"),  # from 0 at the line's start to 1 at its end
    ],
    align=True,
)


class NearPoints(NamedTuple):
    """The points that lie within a marker's extent. Every array has shape (n,)."""

    hits: Records  # with the fields index, distance and along
    x: Floats
    y: Floats


class Centreline:
    """A marker's centre point, or its spline as a polyline.

    `points` (n, 2) are its vertices, and `along` (n,) their arc length as a fraction of the whole. `low` and
    `high` are the corners (x, y) of the box that it affects.
    """

    def __init__(self, marker: Marker, extent: float, step: float = 0.6) -> None:
        """`extent` is how far the marker has any effect, and `step` a segment's length, both in radii."""
        extent *= marker.radius
        self.points = _hermite_polyline(np.array(marker.places, np.float64), max(step * marker.radius, 16.0))
        self.low, self.high = self.points.min(axis=0) - extent, self.points.max(axis=0) + extent
        steps = np.diff(self.points, axis=0)
        lengths = np.hypot(*steps.T)
        self.along = np.append(0, lengths.cumsum()) / max(lengths.sum(), 1e-9)
        self._line = np.array([(*self.low, *self.high, marker.radius, extent, lengths.max(initial=1))], _LINE)
        # A centre point is one segment of no length.
        self._segments = segments = np.zeros(max(len(steps), 1), _SEGMENT)
        segments["x"], segments["y"] = self.points[: len(segments)].T
        if len(steps):
            segments["east"], segments["north"] = steps.T
            segments["along"], segments["fraction"] = self.along[:-1], np.diff(self.along)

    def near(self, x: Floats, y: Floats, runs: Records) -> NearPoints:
        """Return those of the points (n,) that lie within the extent. `runs` are their `run_boxes`."""
        hits, near_x, near_y = np.empty(len(x), _HIT), np.empty(len(x)), np.empty(len(x))
        scratch = np.empty((2, MAX_RUN), f32)
        count = _find_near(self._line, self._segments, x, y, runs, scratch, hits, near_x, near_y)
        return NearPoints(hits[:count], near_x[:count], near_y[:count])


class Centrelines:
    """Many centrelines, culled by their bounding boxes so that distant markers cost nothing."""

    def __init__(self, centrelines: list[Centreline]) -> None:
        self._centrelines = centrelines
        self._low = np.reshape([each.low for each in centrelines], (-1, 2)).T.copy()
        self._high = np.reshape([each.high for each in centrelines], (-1, 2)).T.copy()

    def near(self, x: Floats, y: Floats) -> Iterator[tuple[int, NearPoints]]:
        """Yield, in order, the index of each centreline that reaches any of the points, and those points."""
        if not self._centrelines:
            return
        runs = run_boxes(x, y)
        for number in boxes_near(runs, self._low, self._high).tolist():
            near = self._centrelines[number].near(x, y, runs)
            if len(near.hits):
                yield number, near


_Segment = tuple[float, float, Real, Real]  # its start (x, y) and its step (east, north)


@inlined
def _loaded(segment: Record) -> _Segment:
    """Return a segment as a tuple. A loop can keep that in registers, and so use SIMD."""
    return segment.x, segment.y, segment.east, segment.north


@inlined
def _to_segment(segment: _Segment, x: float, y: float) -> tuple[Real, Real]:
    """Return a point's squared distance from a segment in m², and how far along it the nearest place is.

    This must stay float32: its rounding decides which side of a bend sets the level of a river or a road.
    """
    start_x, start_y, step_east, step_north = segment
    east, north = f32(x - start_x), f32(y - start_y)
    length_squared = step_east * step_east + step_north * step_north + f32(1e-9)
    part = clamp((east * step_east + north * step_north) / length_squared, f32(0), f32(1))
    east, north = east - part * step_east, north - part * step_north
    return east * east + north * north, part


@inlined
def _segments_to_skip(excess: float, longest: float) -> int:
    """Return how many further segments the line needs before it can have come `excess` metres nearer."""
    return int(min(excess * (1 / longest), 1e9)) if excess > 0 else 0


@kernel
def _find_near(
    lines: Records,
    segments: Records,
    x: Floats,
    y: Floats,
    runs: Records,
    scratch: Floats32,
    hits: Records,
    near_x: Floats,
    near_y: Floats,
) -> int:
    """Fill the last three arrays with the points within the extent of one line, and return their count."""
    line, nearest, along, count = lines[0], scratch[0], scratch[1], 0
    longest = line.longest
    for run_number in range(len(runs)):
        run = runs[run_number]
        if not overlaps_box(run, line.west, line.south, line.east, line.north):
            continue
        middle_x, middle_y = (run.west + run.east) / 2, (run.south + run.north) / 2
        run_radius = math.sqrt((run.east - middle_x) ** 2 + (run.north - middle_y) ** 2) + 1

        # Only segments within this limit of the run's middle can be nearest to any of its points.
        limit, number = line.extent + run_radius, 0
        has_limit = len(segments) > 1 and run_radius < line.extent
        while has_limit and number < len(segments):
            distance = math.sqrt(_to_segment(_loaded(segments[number]), middle_x, middle_y)[0])
            limit = min(limit, distance + 2 * run_radius)
            number += 1 + _segments_to_skip(distance - limit, longest)

        start = run.start
        run_x, run_y = x[start : run.stop], y[start : run.stop]
        number, margin, is_near = 0, line.extent + longest, False
        while number < len(segments):
            segment = segments[number]
            # How far the segment is from being near enough, by its start alone and then by the limit.
            excess = min_distance(run, segment.x, segment.y) - margin
            if has_limit and not excess > 0:
                excess = math.sqrt(_to_segment(_loaded(segment), middle_x, middle_y)[0]) - limit
            number += 1 + _segments_to_skip(excess, longest)
            if excess > 0:
                continue
            if not is_near:
                is_near = True
                for i in range(len(run_x)):
                    nearest[i], along[i] = np.inf, 0.0
            loaded, first, fraction = _loaded(segment), segment.along, segment.fraction
            for i in range(len(run_x)):
                squared, part = _to_segment(loaded, run_x[i], run_y[i])
                # A tie goes to the later segment. This is arithmetic, since a branch would rule out SIMD.
                is_nearer = f32(squared <= nearest[i])
                along[i] = f32(first + part * fraction) * is_nearer + along[i] * (f32(1) - is_nearer)
                nearest[i] = min(nearest[i], squared)
        if not is_near:
            continue

        radius, max_squared = f32(line.radius), f32(line.extent * line.extent)
        for i in range(len(run_x)):
            nearest[i] = math.sqrt(nearest[i]) / radius if nearest[i] < max_squared else f32(-1)
        for i in range(len(run_x)):
            distance_in_radii, fraction_along, east, north = nearest[i], along[i], run_x[i], run_y[i]
            if distance_in_radii >= 0:
                hit = hits[count]
                hit.index, hit.distance, hit.along = start + i, distance_in_radii, fraction_along
                near_x[count], near_y[count] = east, north
                count += 1
    return count


def _hermite_polyline(places: Floats, step: float) -> Floats:
    """Return a cubic Hermite spline through the places (n, 2), sampled about every `step` metres.

    A tangent is the mean direction of the chords on its two sides, much as in a Catmull-Rom spline. Its
    length is limited, so that the curve keeps close to the chords.
    """
    if len(places) == 1:
        return places
    chords = np.diff(places, axis=0)
    lengths = np.hypot(*chords.T)[:, None] + 1e-9
    sides = np.clip(np.arange(-1, len(chords) + 1), 0, len(chords) - 1)
    before, after = sides[:-1], sides[1:]
    tangents = ((chords / lengths)[before] + (chords / lengths)[after]) / 2
    tangents *= np.minimum(np.minimum(lengths[before], lengths[after]), 25 * step)
    step = max(step, lengths.sum() / _MAX_SEGMENTS)
    pieces = []
    for index, chord in enumerate(chords):
        u = np.linspace(0, 1, int(lengths[index, 0] / step) + 2)[:-1, None]
        bend = u * (1 - u) * ((1 - u) * tangents[index] - u * tangents[index + 1])
        pieces.append(places[index] + chord * u * u * (3 - 2 * u) + bend)
    return np.vstack([*pieces, places[-1:]])
