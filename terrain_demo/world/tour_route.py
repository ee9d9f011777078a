"""A tour's loop on the map: a sum of a few circles, bred for its views, its peaks and its valleys."""

import numpy as np

from terrain_demo.geometry import Floats
from terrain_demo.world.tour_chart import MARGIN, Chart, Places
from terrain_demo.world.tour_opening import Opening
from terrain_demo.world.tour_views import BEARINGS, WAYS, turn_between, views_from

_TURNS = np.array([1, -1, 2, -2, 3, -3, 4, -4])  # that each circle makes in a lap
_STATIONS = 48
_FIRST_LOOPS, _ROUNDS, _FAMILIES, _CHILDREN = 800, 36, 10, 20
_LENGTH = 32.0  # in the chart's scales; a longer loop earns no more
_MOST_FIRST_GLANCE = np.radians(70)  # between the opening view and the way of flight
_VIEWPOINT_STRIDE = 6  # in the chart's samples

# What it costs to look one way (a row) while flying another, as a part of a good view's merit.
_ASIDE = np.abs(turn_between(BEARINGS, BEARINGS[:, None]))
GLANCE_COST = np.where(np.radians(95) > _ASIDE, 0.08 * _ASIDE**2, np.inf)


def cruising_height(chart: Chart) -> Floats:
    """For each sample: clear of the ground nearby, and in a valley part of the way up its sides."""
    near, wide = (chart.blurred(chart.heights, reach * chart.scale) for reach in (0.3, 1.5))
    above = 0.27 + 0.06 * chart.coarseness + 0.9 * chart.flatness  # such land is best seen as a map
    return np.asarray(np.maximum(near, wide) + above * chart.scale)


def find_route(chart: Chart, altitudes: Floats, opening: Opening) -> Places:
    """Many places round the loop, in order from the opening's."""
    judge = _Judge(chart, altitudes, opening.bearing)
    random = np.random.RandomState(0)  # unlike a Generator's, its numbers are the same in every numpy

    def scatter(*shape: int) -> Places:
        return np.asarray(random.normal(size=(*shape, len(_TURNS), 2)) @ [1, 1j] / (1 + np.abs(_TURNS)))

    radii = np.minimum(0.3 * chart.extent, 5 * chart.scale)
    loops = 0.25 * scatter(_FIRST_LOOPS) * np.linspace(0, 1, _FIRST_LOOPS)[:, None]
    loops[::2, 0] += 1
    loops[1::2, 1] += 1
    loops *= np.exp(2j * np.pi * np.outer(random.uniform(size=_FIRST_LOOPS), _TURNS))  # where each starts

    def on_map(loops: Places, count: int = _STATIONS) -> Places:
        unit = np.einsum("...i,ij", loops, np.exp(2j * np.pi * np.outer(_TURNS, np.arange(count) / count)))
        unit -= unit[..., :1]
        return np.asarray(opening.place + unit.real * radii[0] + 1j * unit.imag * radii[1])

    loops = loops[np.argsort(-judge.scores(on_map(loops)), kind="stable")[:_FAMILIES]]
    for boldness in np.geomspace(0.16, 0.025, _ROUNDS):
        children = (
            loops[:, None] + boldness * scatter(_FAMILIES, _CHILDREN) * np.linspace(0, 1, _CHILDREN)[:, None]
        )
        scores = judge.scores(on_map(children))
        loops = children[np.arange(_FAMILIES), scores.argmax(axis=1)]
    return on_map(loops[scores.max(axis=1).argmax()], 1024)


class _Judge:
    def __init__(self, chart: Chart, altitudes: Floats, first_gaze: float) -> None:
        self._chart, self._altitudes, self._first_gaze = chart, altitudes, first_gaze
        some = np.s_[_VIEWPOINT_STRIDE // 2 :: _VIEWPOINT_STRIDE]
        viewpoints = chart.places[some, some]
        merit = views_from(chart, viewpoints.ravel(), altitudes[some, some].ravel()).merit
        merit /= max(float(np.percentile(merit.max(axis=1), 95)), 0.02)
        self._merit = np.maximum((merit[:, :, None] - GLANCE_COST).max(axis=1), -2)  # by viewpoint and way
        rows, columns = (
            np.minimum(np.arange(count) // _VIEWPOINT_STRIDE, fewer - 1)
            for count, fewer in zip(chart.places.shape, viewpoints.shape, strict=True)
        )
        self._viewpoint = rows[:, None] * viewpoints.shape[1] + columns

    def scores(self, loops: Places) -> Floats:
        chart = self._chart
        steps = (np.roll(loops, -1, axis=-1) - loops) / chart.scale
        lengths, nearest = np.abs(steps), chart.nearest(loops)
        length = lengths.sum(axis=-1)
        ways = np.rint(np.angle(steps) / BEARINGS[1]).astype(np.int64) % WAYS
        merit = self._merit[self._viewpoint.take(nearest), ways]
        # A short loop is flown slowly, so bends are measured by the lap and not by the metre.
        bends = np.angle(steps / np.roll(steps, 1, axis=-1)) / lengths * length[..., None] / (2 * np.pi)
        climbs = np.diff(self._altitudes.take(nearest), append=self._altitudes.take(nearest[..., :1]))
        along = (
            merit
            - 1.5 * np.maximum(0.2 - merit, 0)  # a dull stretch is not made up for elsewhere
            + 0.2 * chart.valleys.take(nearest)
            - 0.012 * bends**2
            - 0.6 * np.minimum((climbs / chart.scale / lengths) ** 2, 4)
        )
        to_peaks = np.abs(loops[..., None] - chart.peaks).min(axis=-2) / (2.5 * chart.scale)
        visits = (
            np.exp(-(np.maximum(to_peaks - 1, 0) ** 2))
            @ chart.peak_weights
            / max(float(chart.peak_weights.sum()), 1e-9)
        )
        straying = np.maximum(MARGIN - chart.inset(loops).min(axis=-1) / chart.scale, 0)
        first_glance = np.abs(turn_between(np.angle(steps[..., 0]), np.asarray(self._first_gaze)))
        return np.asarray(
            (along * lengths).sum(axis=-1) / length
            - 3 * np.maximum(first_glance - _MOST_FIRST_GLANCE, 0)
            + 0.35 * visits
            - 0.5 * np.log(length / _LENGTH) ** 2
            - 0.05 * np.maximum(np.abs(bends).max(axis=-1) - 4, 0)
            - 30 * straying
        )
