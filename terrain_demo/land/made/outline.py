"""Distances to a marker's centre, or to the smooth line through its places."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from terrain_demo.geometry import Floats, Floats32, Ints
from terrain_demo.land.made.plan import Marker

_RUN = 6  # segments that are measured together
_MOST_SEGMENTS = 4000


@dataclass(frozen=True)
class Near:
    """Those of some points that are within reach."""

    index: Ints
    x: Floats
    y: Floats
    distance: Floats32  # in radii
    along: Floats32  # from 0 at the line's start to 1 at its end


class Outline:
    def __init__(self, marker: Marker, reach: float, step: float = 0.6) -> None:
        """`reach`, and `step`, the length of a segment, are in radii."""
        self._radius, self.reach = marker.radius, reach * marker.radius
        self.points = _smoothed(np.array(marker.places, np.float64), max(step * marker.radius, 16.0))
        self._steps = np.diff(self.points, axis=0)
        lengths = np.hypot(*self._steps.T)
        self.along = np.append(0, lengths.cumsum()) / max(lengths.sum(), 1e-9)
        self._shares = np.diff(self.along)

    def near(self, x: Floats, y: Floats) -> Near:
        if len(self.points) == 1:
            east, north = (
                (x - self.points[0, 0]).astype(np.float32),
                (y - self.points[0, 1]).astype(np.float32),
            )
            squared, along = east * east + north * north, np.zeros(len(x), np.float32)
        else:
            squared, along = self._to_line(x, y)
        at = np.flatnonzero(squared < self.reach**2)
        kept = slice(None) if len(at) == len(x) else at
        return Near(at, x[kept], y[kept], np.sqrt(squared[kept]) / self._radius, along[kept])

    def _to_line(self, x: Floats, y: Floats) -> tuple[Floats32, Floats32]:
        squared, along = np.full(len(x), np.inf, np.float32), np.zeros(len(x), np.float32)
        index = _within(x, y, self.points, self.reach)
        if not len(index):
            return squared, along
        x, y = x[index], y[index]
        candidates = self._candidates(x, y)
        for first in range(0, len(candidates), _RUN):
            run = candidates[first : first + _RUN]
            some = _within(x, y, self.points[run[0] : run[-1] + 2], self.reach)
            if len(some):
                gaps, parts = self._gaps(run, x[some], y[some])
                places = (self.along[run, None] + parts * self._shares[run, None]).astype(np.float32)
                at = index[some]
                gap = np.minimum(gaps.min(axis=0), squared[at])
                # Of segments that are equally near, the last counts, however they were grouped.
                place = np.where(gaps == gap, places, -1).max(axis=0)
                squared[at], along[at] = gap, np.where(place < 0, along[at], place)
        return squared, along

    def _candidates(self, x: Floats, y: Floats) -> Ints:
        """The segments that could be nearest to any of the points."""
        low, high = np.array([[x.min()], [y.min()]]), np.array([[x.max()], [y.max()]])
        spread = float(np.linalg.norm(high - low)) / 2 + 1
        distances = np.sqrt(self._gaps(np.arange(len(self._steps)), *(low + high) / 2)[0][:, 0])
        return np.flatnonzero(distances <= min(distances.min() + spread, self.reach) + spread)

    def _gaps(self, segments: Ints, x: Floats, y: Floats) -> tuple[Floats32, Floats32]:
        """For each segment and point: the squared distance, and how far along the nearest place is."""
        east = (x - self.points[segments, :1]).astype(np.float32)
        north = (y - self.points[segments, 1:]).astype(np.float32)
        step_east, step_north = self._steps[segments].astype(np.float32).T[..., None]
        part = np.clip((east * step_east + north * step_north) / (step_east**2 + step_north**2 + 1e-9), 0, 1)
        return (east - part * step_east) ** 2 + (north - part * step_north) ** 2, part


class Outlines:
    """Many markers, of which only those that come near the points cost anything."""

    def __init__(self, outlines: list[Outline]) -> None:
        self._outlines = outlines
        self._low = np.reshape([each.points.min(axis=0) - each.reach for each in outlines], (-1, 2))
        self._high = np.reshape([each.points.max(axis=0) + each.reach for each in outlines], (-1, 2))

    def near(self, x: Floats, y: Floats) -> Iterator[tuple[int, Near]]:
        """In their order, each that reaches any of the points, by its number."""
        touches = (self._low <= (x.max(), y.max())) & (self._high >= (x.min(), y.min()))
        for number in np.flatnonzero(touches.all(axis=1)).tolist():
            near = self._outlines[number].near(x, y)
            if len(near.index):
                yield number, near


def _within(x: Floats, y: Floats, points: Floats, reach: float) -> Ints:
    (west, south), (east, north) = points.min(axis=0) - reach, points.max(axis=0) + reach
    return np.flatnonzero((x >= west) & (x <= east) & (y >= south) & (y <= north))


def _smoothed(places: Floats, step: float) -> Floats:
    """A curve through the places. Its tangents are short enough that it keeps close to their polygon."""
    if len(places) == 1:
        return places
    chords = np.diff(places, axis=0)
    lengths = np.hypot(*chords.T)[:, None] + 1e-9
    sides = np.clip(np.arange(-1, len(chords) + 1), 0, len(chords) - 1)
    before, after = sides[:-1], sides[1:]
    tangents = ((chords / lengths)[before] + (chords / lengths)[after]) / 2
    tangents *= np.minimum(np.minimum(lengths[before], lengths[after]), 25 * step)
    step = max(step, lengths.sum() / _MOST_SEGMENTS)
    pieces = []
    for index, chord in enumerate(chords):
        u = np.linspace(0, 1, int(lengths[index, 0] / step) + 2)[:-1, None]
        bend = u * (1 - u) * ((1 - u) * tangents[index] - u * tangents[index + 1])
        pieces.append(places[index] + chord * u * u * (3 - 2 * u) + bend)
    return np.vstack([*pieces, places[-1:]])
