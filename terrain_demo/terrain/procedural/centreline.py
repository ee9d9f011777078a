"""Distance fields of markers: the distance to a marker's centre, or to the spline through its places."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32, Ints
from terrain_demo.terrain.procedural.plan import Marker

_SEGMENTS_PER_BATCH = 6
_MAX_SEGMENTS = 4000


@dataclass(frozen=True)
class NearPoints:
    """The points that lie within a marker's extent. Every array has shape (n,)."""

    index: Ints  # into the points that were asked about
    x: Floats
    y: Floats
    distance: Floats32  # from the centreline, in the marker's radii
    along: Floats32  # from 0 at the line's start to 1 at its end


class Centreline:
    """A marker's centre point, or its spline as a polyline.

    `points` (n, 2) are its vertices, and `along` (n,) their arc length as a fraction of the whole.
    """

    def __init__(self, marker: Marker, extent: float, step: float = 0.6) -> None:
        """`extent` is how far the marker has any effect, and `step` a segment's length, both in radii."""
        self._radius, self.extent = marker.radius, extent * marker.radius
        self.points = _hermite_polyline(np.array(marker.places, np.float64), max(step * marker.radius, 16.0))
        self._segments = np.diff(self.points, axis=0)
        lengths = np.hypot(*self._segments.T)
        self.along = np.append(0, lengths.cumsum()) / max(lengths.sum(), 1e-9)
        self._segment_fractions = np.diff(self.along)

    def near(self, x: Floats, y: Floats) -> NearPoints:
        """Return those of the points (n,) that lie within the extent, with their distances."""
        if len(self.points) == 1:
            east, north = (
                (x - self.points[0, 0]).astype(np.float32),
                (y - self.points[0, 1]).astype(np.float32),
            )
            squared, along = east * east + north * north, np.zeros(len(x), np.float32)
        else:
            squared, along = self._nearest_on_line(x, y)
        at = np.flatnonzero(squared < self.extent**2)
        kept = slice(None) if len(at) == len(x) else at
        return NearPoints(at, x[kept], y[kept], np.sqrt(squared[kept]) / self._radius, along[kept])

    def _nearest_on_line(self, x: Floats, y: Floats) -> tuple[Floats32, Floats32]:
        """Return each point's squared distance in m², and the fraction along the line of its nearest place.

        A point beyond the extent may get an infinite distance.
        """
        squared, along = np.full(len(x), np.inf, np.float32), np.zeros(len(x), np.float32)
        index = _in_bounding_box(x, y, self.points, self.extent)
        if not len(index):
            return squared, along
        x, y = x[index], y[index]
        candidates = self._candidates(x, y)
        for first in range(0, len(candidates), _SEGMENTS_PER_BATCH):
            batch = candidates[first : first + _SEGMENTS_PER_BATCH]
            in_box = _in_bounding_box(x, y, self.points[batch[0] : batch[-1] + 2], self.extent)
            if len(in_box):
                to_segments, parts = self._segment_distances(batch, x[in_box], y[in_box])
                into_segment = parts * self._segment_fractions[batch, None]
                places = (self.along[batch, None] + into_segment).astype(np.float32)
                at = index[in_box]
                nearest = np.minimum(to_segments.min(axis=0), squared[at])
                # A tie goes to the later segment, so that the result does not depend on the batches.
                place = np.where(to_segments == nearest, places, -1).max(axis=0)
                squared[at], along[at] = nearest, np.where(place < 0, along[at], place)
        return squared, along

    def _candidates(self, x: Floats, y: Floats) -> Ints:
        """Return the indices of the segments that could be nearest to any of the points."""
        low, high = np.array([[x.min()], [y.min()]]), np.array([[x.max()], [y.max()]])
        half_diagonal = float(np.linalg.norm(high - low)) / 2 + 1
        squared, _ = self._segment_distances(np.arange(len(self._segments)), *(low + high) / 2)
        distances = np.sqrt(squared[:, 0])
        return np.flatnonzero(distances <= min(distances.min() + half_diagonal, self.extent) + half_diagonal)

    def _segment_distances(self, segments: Ints, x: Floats, y: Floats) -> tuple[Floats32, Floats32]:
        """Return the squared distances, and the nearest fractions along each segment: (segments, points)."""
        east = (x - self.points[segments, :1]).astype(np.float32)
        north = (y - self.points[segments, 1:]).astype(np.float32)
        step_east, step_north = self._segments[segments].astype(np.float32).T[..., None]
        part = np.clip((east * step_east + north * step_north) / (step_east**2 + step_north**2 + 1e-9), 0, 1)
        return (east - part * step_east) ** 2 + (north - part * step_north) ** 2, part


class Centrelines:
    """Many centrelines, culled by their bounding boxes so that distant markers cost nothing."""

    def __init__(self, centrelines: list[Centreline]) -> None:
        self._centrelines = centrelines
        self._low = np.reshape([each.points.min(axis=0) - each.extent for each in centrelines], (-1, 2))
        self._high = np.reshape([each.points.max(axis=0) + each.extent for each in centrelines], (-1, 2))

    def near(self, x: Floats, y: Floats) -> Iterator[tuple[int, NearPoints]]:
        """Yield, in order, the index of each centreline that reaches any of the points, and those points."""
        touches = (self._low <= (x.max(), y.max())) & (self._high >= (x.min(), y.min()))
        for number in np.flatnonzero(touches.all(axis=1)).tolist():
            near = self._centrelines[number].near(x, y)
            if len(near.index):
                yield number, near


def _in_bounding_box(x: Floats, y: Floats, points: Floats, extent: float) -> Ints:
    """Return the indices of the x and y that lie within `extent` metres of the box round `points` (n, 2)."""
    (west, south), (east, north) = points.min(axis=0) - extent, points.max(axis=0) + extent
    return np.flatnonzero((x >= west) & (x <= east) & (y >= south) & (y <= north))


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
