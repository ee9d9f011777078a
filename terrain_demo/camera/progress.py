"""What a path's keys say of the marker on a route: where it is, and when it sets off, pauses and arrives."""

from itertools import groupby

import numpy as np

from terrain_demo.camera.spline import Spline, limited_tangents


class Progress:
    """The marker's share of the way, from 0 to 1, through time."""

    def __init__(self, keys: list[tuple[float, float]]) -> None:
        """`keys` are at least one pair of seconds and progress."""
        self.keys = keys
        times, values = np.array(keys if len(keys) > 1 else [keys[0], (keys[0][0] + 1, keys[0][1])]).T
        self._spline = Spline(times, values[:, None], limited_tangents(times, values[:, None], loop=False))
        stays = [[t for t, _ in run] for _, run in groupby(keys, lambda each: each[1])]
        self.start, self.end = stays[0][-1], stays[-1][0]  # seconds
        self.pauses = [(stay[0], stay[-1]) for stay in stays[1:-1] if len(stay) > 1]

    def at(self, seconds: float) -> float:
        return min(max(self._spline.at(seconds)[0], 0.0), 1.0)
