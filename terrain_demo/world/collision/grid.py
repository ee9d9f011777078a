"""The broad phase: a sparse uniform 2D grid whose cells list the triangles that overlap them.

See Ericson, "Real-Time Collision Detection", 2005, chapter 7. Most queries are answered in batches.
"""

from collections.abc import Callable

import numpy as np

from terrain_demo.base.geometry import Floats, Ints
from terrain_demo.world.collision.cells import Runs, cells_under, unrolled
from terrain_demo.world.collision.shapes import box_interval, dot, nearest_points, segment_hits

_MAX_CELLS_PER_SIDE = 1 << 20
_ENTRIES_PER_TRIANGLE, _MAX_ENTRIES = 32, 4_000_000  # a rough budget, which is met by enlarging the cells
_BINNING_BATCH = 1 << 15  # triangles; more would only fall out of the processor's cache
_FIRST_STEP = 2.0  # cells that a segment advances before its first test; each later step doubles


class Grid:
    """A uniform grid over a fixed set of triangles, seen from above.

    Only occupied cells are stored, sorted by row and column, so a run of cells is one slice of `entries`.
    """

    def __init__(
        self,
        triangles: Floats,
        cell: float | None = None,
        binning: Callable[[Floats, Ints], Runs] = cells_under,
    ) -> None:
        """Bin one or more triangles (n, 3, 3), keeping their dtype. By default `cell` suits their sizes."""
        self.triangles = triangles
        a, b, c = triangles.transpose(1, 0, 2)
        self._lows, self._highs = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        low, high = self._lows.min(axis=0).astype(np.float64), self._highs.max(axis=0).astype(np.float64)
        self.cell = cell or self._choose_cell_size(float((high - low).max()))
        self._low, self._high = low - self.cell / 2, high + self.cell / 2
        self._size = self._in_cells(self._high).astype(np.int64) + 1

        keys, listed = [], []
        for first in range(0, len(triangles), _BINNING_BATCH):
            runs = binning(self._in_cells(triangles[first : first + _BINNING_BATCH]), self._size)
            run, key = unrolled(runs.row * self._size[0] + runs.first, runs.last - runs.first + 1)
            keys.append(key)
            listed.append((first + runs.shape[run]).astype(np.int32))
        key = np.concatenate(keys)
        order = np.argsort(key)
        key, self.entries = key[order], np.concatenate(listed)[order]
        starts = np.flatnonzero(np.diff(key, prepend=-1))
        self._keys, self._starts = key[starts], np.append(starts, len(key))

    def first_hits(self, starts: Floats, ends: Floats) -> tuple[Floats, Ints]:
        """Cast segments from `starts` to `ends`, both (n, 3).

        Return the fraction of each at its first hit, and the triangle's index: inf and -1 for a miss.
        """
        moves = ends - starts
        fractions, found = np.full(len(starts), np.inf), np.full(len(starts), -1)
        walked, leave = box_interval(starts, moves, self._low, self._high)
        step = _FIRST_STEP / np.maximum(np.hypot(*moves.T[:2]) / self.cell, 1.0)
        active = np.flatnonzero(walked <= leave)
        while len(active):
            span = np.column_stack([walked[active], np.minimum(walked + step, leave)[active]])
            which, triangle = self._candidates(
                starts[active, None] + span[..., None] * moves[active, None], 0.0
            )
            query = active[which]
            crossed = segment_hits(self._relative(triangle, starts, query), moves.take(query, axis=0))
            np.minimum.at(fractions, query, crossed)
            is_first = np.isfinite(crossed) & (crossed == fractions[query])
            found[query[is_first]] = triangle[is_first]
            # A hit beyond the cells walked so far is not final: a later cell may hold a nearer one.
            walked[active] = span[:, 1]
            active = active[walked[active] < np.minimum(fractions, leave)[active]]
            step *= 2
        return fractions, found

    def touching(self, centres: Floats, radii: Floats) -> tuple[Ints, Ints, Floats]:
        """Find every overlap of a triangle with one of the spheres: `centres` (n, 3) and `radii` (n,).

        Return, for each pair, the sphere's index, the triangle's, and the vector from the centre to the
        triangle's nearest point.
        """
        query, triangle = self._candidates(centres[:, None], radii)
        centre = centres.take(query, axis=0)
        gap = np.clip(centre, self._lows.take(triangle, axis=0), self._highs.take(triangle, axis=0)) - centre
        is_close = dot(gap, gap) <= radii[query] ** 2
        query, triangle = query[is_close], triangle[is_close]
        steps = nearest_points(self._relative(triangle, centres, query))
        does_touch = dot(steps, steps) <= radii[query] ** 2
        return query[does_touch], triangle[does_touch], steps[does_touch]

    def closest(self, points: Floats, max_distance: float) -> tuple[Floats, Ints]:
        """Return the nearest point on a triangle to each of the points (n, 3), and that triangle's index.

        The search radius doubles until it finds one. With none within `max_distance`, the result is NaN and
        -1.
        """
        nearest, found = np.full(points.shape, np.nan), np.full(len(points), -1)
        min_squares = np.full(len(points), np.inf)
        to_box = np.linalg.norm(np.clip(points, self._low, self._high) - points, axis=1)
        active, beyond = np.flatnonzero(to_box <= max_distance), self.cell / 2
        while len(active):
            radii = np.minimum(to_box[active] + beyond, max_distance)
            which, triangle, steps = self.touching(points[active], radii)
            query, squares = active[which], dot(steps, steps)
            np.minimum.at(min_squares, query, squares)
            is_nearest = squares == min_squares[query]
            query = query[is_nearest]
            nearest[query], found[query] = points[query] + steps[is_nearest], triangle[is_nearest]
            active = active[(found[active] < 0) & (radii < max_distance)]
            beyond *= 2
        return nearest, found

    def near_segment(self, start: Floats, end: Floats, radius: float) -> Ints:
        """Return the indices of all triangles within `radius` of a segment, and of some a little further."""
        _, triangle = self._candidates(np.array([[start, end]]), radius)
        low, high = self._lows[triangle] - start, self._highs[triangle] - start
        enter, leave = box_interval(np.zeros(3), end - start, low - radius, high + radius)
        return triangle[enter <= leave]

    def _candidates(self, corners: Floats, margin: Floats | float) -> tuple[Ints, Ints]:
        """Return the indices of each shape (n, corners, 3) and triangle that share a cell, each pair once."""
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
        """Return the chosen triangles (n, 3, 3), each relative to the point of its query."""
        # `take` gathers rows several times as fast as indexing does.
        return self.triangles.take(triangle, axis=0) - points.take(query, axis=0)[:, None]

    def _in_cells(self, points: Floats) -> Floats:
        places: Floats = (points[..., :2] - self._low[:2]) / self.cell
        return places

    def _choose_cell_size(self, extent: float) -> float:
        """Return the median triangle's size, or more if large triangles would then fill too many cells."""
        wide, deep, _ = (self._highs - self._lows).T.astype(np.float64)
        allowed = min(_ENTRIES_PER_TRIANGLE * len(wide), _MAX_ENTRIES)
        for_size = max(np.sqrt(wide @ deep / allowed), (wide + deep).sum() / allowed)
        return float(max(np.median(np.maximum(wide, deep)), for_size, extent / _MAX_CELLS_PER_SIDE)) or 1.0
