"""A 2D grid whose cells list the triangles that overlap them. Queries come many at a time."""

from collections.abc import Callable

import numpy as np

from terrain_demo.geometry import Floats, Ints
from terrain_demo.world.collision.cells import Runs, cells_under, unrolled
from terrain_demo.world.collision.shapes import box_spans, crossings, dot, nearest_points

_MOST_CELLS_A_SIDE = 1 << 20
_ENTRIES_EACH, _MOST_ENTRIES = 32, 4_000_000  # roughly; large triangles that would need more get larger cells
_BINNED_AT_ONCE = 1 << 15  # triangles; more would only fall out of the processor's cache
_FIRST_STRETCH = 2.0  # cells that a segment walks before it first asks whether it has hit


class Grid:
    """Only occupied cells are kept, sorted by row and column, so a run of cells is one slice of `entries`."""

    def __init__(
        self,
        triangles: Floats,
        cell: float | None = None,
        binning: Callable[[Floats, Ints], Runs] = cells_under,
    ) -> None:
        """For one triangle or more (n, 3, 3), which it keeps in the precision that they come in."""
        self.triangles = triangles
        a, b, c = triangles.transpose(1, 0, 2)
        self._lows, self._highs = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        low, high = self._lows.min(axis=0).astype(np.float64), self._highs.max(axis=0).astype(np.float64)
        self.cell = cell or self._fitting_cell(float((high - low).max()))
        self._low, self._high = low - self.cell / 2, high + self.cell / 2
        self._size = self._in_cells(self._high).astype(np.int64) + 1

        keys, listed = [], []
        for first in range(0, len(triangles), _BINNED_AT_ONCE):
            runs = binning(self._in_cells(triangles[first : first + _BINNED_AT_ONCE]), self._size)
            run, key = unrolled(runs.row * self._size[0] + runs.first, runs.last - runs.first + 1)
            keys.append(key)
            listed.append((first + runs.shape[run]).astype(np.int32))
        key = np.concatenate(keys)
        order = np.argsort(key)
        key, self.entries = key[order], np.concatenate(listed)[order]
        starts = np.flatnonzero(np.diff(key, prepend=-1))
        self._keys, self._starts = key[starts], np.append(starts, len(key))

    def first_hits(self, starts: Floats, ends: Floats) -> tuple[Floats, Ints]:
        """For each segment, its fraction before the first triangle, and that triangle; or inf and -1."""
        moves = ends - starts
        fractions, found = np.full(len(starts), np.inf), np.full(len(starts), -1)
        walked, leave = box_spans(starts, moves, self._low, self._high)
        stretch = _FIRST_STRETCH / np.maximum(np.hypot(*moves.T[:2]) / self.cell, 1.0)
        live = np.flatnonzero(walked <= leave)
        while len(live):
            span = np.column_stack([walked[live], np.minimum(walked + stretch, leave)[live]])
            which, triangle = self._listed(starts[live, None] + span[..., None] * moves[live, None], 0.0)
            query = live[which]
            crossed = crossings(self._relative(triangle, starts, query), moves.take(query, axis=0))
            np.minimum.at(fractions, query, crossed)
            is_first = np.isfinite(crossed) & (crossed == fractions[query])
            found[query[is_first]] = triangle[is_first]
            # A hit beyond the cells walked so far may yet be beaten.
            walked[live] = span[:, 1]
            live = live[walked[live] < np.minimum(fractions, leave)[live]]
            stretch *= 2
        return fractions, found

    def touching(self, centres: Floats, radii: Floats) -> tuple[Ints, Ints, Floats]:
        """Each sphere and triangle that touch, and the step from that centre to the triangle."""
        query, triangle = self._listed(centres[:, None], radii)
        centre = centres.take(query, axis=0)
        gap = np.clip(centre, self._lows.take(triangle, axis=0), self._highs.take(triangle, axis=0)) - centre
        is_close = dot(gap, gap) <= radii[query] ** 2
        query, triangle = query[is_close], triangle[is_close]
        steps = nearest_points(self._relative(triangle, centres, query))
        does_touch = dot(steps, steps) <= radii[query] ** 2
        return query[does_touch], triangle[does_touch], steps[does_touch]

    def closest(self, points: Floats, reach: float) -> tuple[Floats, Ints]:
        """For each point, the nearest point on a triangle, and that triangle; or NaN and -1."""
        nearest, found = np.full(points.shape, np.nan), np.full(len(points), -1)
        least = np.full(len(points), np.inf)
        to_box = np.linalg.norm(np.clip(points, self._low, self._high) - points, axis=1)
        live, beyond = np.flatnonzero(to_box <= reach), self.cell / 2
        while len(live):
            radii = np.minimum(to_box[live] + beyond, reach)
            which, triangle, steps = self.touching(points[live], radii)
            query, squares = live[which], dot(steps, steps)
            np.minimum.at(least, query, squares)
            is_least = squares == least[query]
            query = query[is_least]
            nearest[query], found[query] = points[query] + steps[is_least], triangle[is_least]
            live = live[(found[live] < 0) & (radii < reach)]
            beyond *= 2
        return nearest, found

    def along(self, start: Floats, end: Floats, radius: float) -> Ints:
        """All the triangles within `radius` of one segment, among some that are a little further."""
        _, triangle = self._listed(np.array([[start, end]]), radius)
        low, high = self._lows[triangle] - start, self._highs[triangle] - start
        enter, leave = box_spans(np.zeros(3), end - start, low - radius, high + radius)
        return triangle[enter <= leave]

    def _listed(self, corners: Floats, margin: Floats | float) -> tuple[Ints, Ints]:
        """Each shape and triangle that share a cell, once."""
        runs = cells_under(self._in_cells(corners), self._size, margin / self.cell)
        begin, end = (
            self._starts[np.searchsorted(self._keys, runs.row * self._size[0] + column)]
            for column in (runs.first, runs.last + 1)
        )
        run, entry = unrolled(begin, end - begin)
        pairs = np.sort(runs.shape[run] << 32 | self.entries[entry])
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        return pairs >> 32, pairs & 0xFFFFFFFF

    def _relative(self, triangle: Ints, points: Floats, query: Ints) -> Floats:
        # `take` gathers rows several times as fast as indexing does.
        return self.triangles.take(triangle, axis=0) - points.take(query, axis=0)[:, None]

    def _in_cells(self, points: Floats) -> Floats:
        places: Floats = (points[..., :2] - self._low[:2]) / self.cell
        return places

    def _fitting_cell(self, extent: float) -> float:
        """The size of a usual triangle, or more if the largest would then fill too many cells."""
        wide, deep, _ = (self._highs - self._lows).T.astype(np.float64)
        allowed = min(_ENTRIES_EACH * len(wide), _MOST_ENTRIES)
        for_size = max(np.sqrt(wide @ deep / allowed), (wide + deep).sum() / allowed)
        return float(max(np.median(np.maximum(wide, deep)), for_size, extent / _MOST_CELLS_A_SIDE)) or 1.0
