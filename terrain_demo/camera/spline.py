"""Cubic Hermite splines through timed values."""

from bisect import bisect_right
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from terrain_demo.base.geometry import Floats


class Spline:
    """A smooth curve through `values`, shape (times, n), with these tangents. It holds its ends."""

    def __init__(self, times: Floats, values: Floats, tangents: Floats) -> None:
        lengths, change = np.diff(times)[:, None], np.diff(values, axis=0)
        leaving, arriving = tangents[:-1] * lengths, tangents[1:] * lengths
        # Each piece as the factors of 1, u, u² and u³.
        self._cubics = np.stack(
            [values[:-1], leaving, 3 * change - 2 * leaving - arriving, leaving + arriving - 2 * change],
            axis=1,
        )
        self._times, self._listed = times, times.tolist()

    def sample(self, seconds: ArrayLike) -> Floats:
        """Return the values at any times, shape (..., n)."""
        times = self._times
        t = np.clip(seconds, times[0], times[-1])
        piece = np.minimum(np.searchsorted(times, t, side="right") - 1, len(times) - 2)
        u = ((t - times[piece]) / (times[piece + 1] - times[piece]))[..., None]
        return np.asarray(_cubic(u, *np.moveaxis(self._cubics[piece], -2, 0)))

    def at(self, seconds: float) -> list[float]:
        """Return the values at one time. It is `sample` without the overhead of numpy."""
        piece, u = locate(self._listed, seconds)
        return [_cubic(u, *factors) for factors in self._cubics[piece].T.tolist()]


def locate(times: list[float], seconds: float) -> tuple[int, float]:
    """Return which interval of two or more times a moment is in or nearest to, and its part of the way."""
    t = min(max(seconds, times[0]), times[-1])
    piece = bisect_right(times, t, hi=len(times) - 1) - 1
    return piece, (t - times[piece]) / (times[piece + 1] - times[piece])


def limited_tangents(times: Floats, values: Floats, loop: bool) -> Floats:
    """Return the rate of change at each key: that of a parabola through it and its neighbours.

    Each is limited to three times the rate on its slower side (Fritsch and Carlson, 1980), so that a pause
    stays still and a short step beside a long one does not swing backwards.
    """
    lengths = np.diff(times)[:, None]
    rates = np.diff(values, axis=0) / lengths
    ends = np.arange(-1, len(rates) + 1)
    pieces = ends % len(rates) if loop else np.clip(ends, 0, len(rates) - 1)
    before, after = pieces[:-1], pieces[1:]
    tangents = (rates[before] * lengths[after] + rates[after] * lengths[before]) / (
        lengths[before] + lengths[after]
    )
    speeds = np.linalg.norm(rates, axis=1)
    limit = 3 * np.minimum(speeds[before], speeds[after])
    held: Floats = tangents * np.minimum(1, limit / (np.linalg.norm(tangents, axis=1) + 1e-12))[:, None]
    return held


def _cubic(u: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    return a + u * (b + u * (c + u * d))
