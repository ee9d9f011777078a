"""Finding a tour's loop on the map.

A loop is a short Fourier series. Random loops are improved by an evolution strategy, scored by their
views, the peaks and valleys that they visit, and their smoothness.
"""

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.camera.tour.grid import MARGIN, ComplexPoints, PlanningGrid
from terrain_demo.camera.tour.opening import Opening
from terrain_demo.camera.tour.views import BEARING_COUNT, BEARINGS, turn_between, views_from

_HARMONICS = np.array([1, -1, 2, -2, 3, -3, 4, -4])  # the turns that each term makes in a lap
_LOOP_SAMPLES = 48
_FIRST_LOOPS, _ROUNDS, _FAMILIES, _CHILDREN = 800, 36, 10, 20
_LENGTH = 32.0  # in multiples of the grid's scale; a longer loop earns no more
_MAX_OPENING_ANGLE = np.radians(70)  # between the opening view and the direction of flight
_VIEWPOINT_STRIDE = 6  # in the grid's samples

# The cost of looking along one bearing (row) while flying along another (column). A good view scores 1.
_ASIDE = np.abs(turn_between(BEARINGS, BEARINGS[:, None]))
SIDE_VIEW_COST = np.where(np.radians(95) > _ASIDE, 0.08 * _ASIDE**2, np.inf)


def cruising_height(grid: PlanningGrid) -> Floats:
    """Return an altitude for each sample: clear of nearby ground, and partway up the sides of a valley."""
    near, wide = (grid.blurred(grid.heights, radius * grid.scale) for radius in (0.3, 1.5))
    above = 0.27 + 0.06 * grid.coarseness + 0.9 * grid.flatness  # such land is best seen as a map
    return np.asarray(np.maximum(np.maximum(near, wide) + above * grid.scale, grid.lowest))


def find_route(grid: PlanningGrid, altitudes: Floats, opening: Opening) -> ComplexPoints:
    """Return 1,024 positions round the best loop, starting at the opening's."""
    scorer = _LoopScorer(grid, altitudes, opening.bearing)
    random = np.random.RandomState(0)  # unlike a Generator's, its numbers are the same in every numpy

    def scatter(*shape: int) -> ComplexPoints:
        return np.asarray(
            random.normal(size=(*shape, len(_HARMONICS), 2)) @ [1, 1j] / (1 + np.abs(_HARMONICS))
        )

    radii = np.minimum(0.3 * grid.extent, 5 * grid.scale)
    loops = 0.25 * scatter(_FIRST_LOOPS) * np.linspace(0, 1, _FIRST_LOOPS)[:, None]
    loops[::2, 0] += 1
    loops[1::2, 1] += 1
    loops *= np.exp(2j * np.pi * np.outer(random.uniform(size=_FIRST_LOOPS), _HARMONICS))  # where each starts

    def on_map(loops: ComplexPoints, count: int = _LOOP_SAMPLES) -> ComplexPoints:
        unit = np.einsum(
            "...i,ij", loops, np.exp(2j * np.pi * np.outer(_HARMONICS, np.arange(count) / count))
        )
        unit -= unit[..., :1]
        return np.asarray(opening.place + unit.real * radii[0] + 1j * unit.imag * radii[1])

    loops = loops[np.argsort(-scorer.scores(on_map(loops)), kind="stable")[:_FAMILIES]]
    for mutation_size in np.geomspace(0.16, 0.025, _ROUNDS):
        children = (
            loops[:, None]
            + mutation_size * scatter(_FAMILIES, _CHILDREN) * np.linspace(0, 1, _CHILDREN)[:, None]
        )
        scores = scorer.scores(on_map(children))
        loops = children[np.arange(_FAMILIES), scores.argmax(axis=1)]
    return on_map(loops[scores.max(axis=1).argmax()], 1024)


class _LoopScorer:
    """Scores candidate loops, using views that are rated once from a sparse grid of viewpoints."""

    def __init__(self, grid: PlanningGrid, altitudes: Floats, first_gaze: float) -> None:
        self._grid, self._altitudes, self._first_gaze = grid, altitudes, first_gaze
        some = np.s_[_VIEWPOINT_STRIDE // 2 :: _VIEWPOINT_STRIDE]
        viewpoints = grid.places[some, some]
        score = views_from(grid, viewpoints.ravel(), altitudes[some, some].ravel()).score
        score /= max(float(np.percentile(score.max(axis=1), 95)), 0.02)
        # The best view from each viewpoint (row) on each course (column).
        self._view_scores = np.maximum((score[:, :, None] - SIDE_VIEW_COST).max(axis=1), -2)
        rows, columns = (
            np.minimum(np.arange(count) // _VIEWPOINT_STRIDE, fewer - 1)
            for count, fewer in zip(grid.places.shape, viewpoints.shape, strict=True)
        )
        self._viewpoint = rows[:, None] * viewpoints.shape[1] + columns

    def scores(self, loops: ComplexPoints) -> Floats:
        """Score loops, shape (..., samples). Higher is better."""
        grid = self._grid
        steps = (np.roll(loops, -1, axis=-1) - loops) / grid.scale
        lengths, nearest = np.abs(steps), grid.nearest(loops)
        length = lengths.sum(axis=-1)
        courses = np.rint(np.angle(steps) / BEARINGS[1]).astype(np.int64) % BEARING_COUNT
        score = self._view_scores[self._viewpoint.take(nearest), courses]
        # A short loop is flown slowly, so bends are measured by the lap and not by the metre.
        bends = np.angle(steps / np.roll(steps, 1, axis=-1)) / lengths * length[..., None] / (2 * np.pi)
        climbs = np.diff(self._altitudes.take(nearest), append=self._altitudes.take(nearest[..., :1]))
        along = (
            score
            - 1.5 * np.maximum(0.2 - score, 0)  # a dull stretch is not made up for elsewhere
            + 0.2 * grid.valleys.take(nearest)
            - 0.012 * bends**2
            - 0.6 * np.minimum((climbs / grid.scale / lengths) ** 2, 4)
        )
        to_peaks = np.abs(loops[..., None] - grid.peaks).min(axis=-2) / (2.5 * grid.scale)
        visits = (
            np.exp(-(np.maximum(to_peaks - 1, 0) ** 2))
            @ grid.peak_weights
            / max(float(grid.peak_weights.sum()), 1e-9)
        )
        straying = np.maximum(MARGIN - grid.inset(loops).min(axis=-1) / grid.scale, 0)
        opening_angle = np.abs(turn_between(np.angle(steps[..., 0]), np.asarray(self._first_gaze)))
        return np.asarray(
            (along * lengths).sum(axis=-1) / length
            - 3 * np.maximum(opening_angle - _MAX_OPENING_ANGLE, 0)
            + 0.35 * visits
            - 0.5 * np.log(length / _LENGTH) ** 2
            - 0.05 * np.maximum(np.abs(bends).max(axis=-1) - 4, 0)
            - 30 * straying
        )
