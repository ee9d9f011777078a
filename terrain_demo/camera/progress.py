"""What a path's keys say of the marker on a route: where it is, and when it sets off, pauses and arrives."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from terrain_demo.base.easing import smoothstep
from terrain_demo.camera.spline import Spline, limited_tangents

_FADE, _TITLE_SECONDS = 0.6, 5.0


class Cues(NamedTuple):
    """What a route's film shows at one time. All but the first are opacities."""

    progress: float | None  # None if there is no marker, and the line is whole
    title: float = 0.0
    running: float = 0.0  # the figures that count up
    pause: float = 0.0
    totals: float = 0.0


class Progress:
    """The marker's share of the way, from 0 to 1, through time."""

    def __init__(self, keys: list[tuple[float, float]]) -> None:
        """`keys` are at least one pair of seconds and progress."""
        self.keys = keys
        times, values = np.array(keys if len(keys) > 1 else [keys[0], (keys[0][0] + 1, keys[0][1])]).T
        self._spline = Spline(times, values[:, None], limited_tangents(times, values[:, None], loop=False))
        stays = [[t for t, _ in run] for _, run in groupby(keys, lambda each: each[1])]
        self.start, self.end = stays[0][-1], max(stays[-1][0], stays[0][-1])  # seconds
        self.pauses = [(stay[0], stay[-1]) for stay in stays[1:-1] if len(stay) > 1]

    def at(self, seconds: float) -> float:
        return min(max(self._spline.at(seconds)[0], 0.0), 1.0)

    def cues(self, seconds: float) -> Cues:
        """Return what a film shows at a time. Each card has as long as the marker stands still for it."""
        fade = min(_FADE, (self.end - self.start) / 8) or _FADE
        # The title leaves a little before the marker does, as the camera comes down.
        title = _ramp(self.start - 0.25 * max(self.start - 2.5, 0) - seconds, fade) if self.start else 0.0
        totals = _ramp(seconds - self.end - fade, fade) if self.end < self.keys[-1][0] else 0.0
        running = _ramp(seconds - self.start + fade, fade) if self.start else 1.0
        pause = max(
            (_ramp(min(seconds - begins, ends - seconds) + 1.5 * fade, fade) for begins, ends in self.pauses),
            default=0.0,
        )
        return Cues(self.at(seconds), title, running, pause, totals)


def _ramp(seconds: float, fade: float) -> float:
    return smoothstep(seconds / fade)


def title_alone(seconds: float) -> Cues:
    """Return what a path with no marker shows at a time: the whole line, and for a while any TITLE."""
    return Cues(None, title=_ramp(_TITLE_SECONDS - seconds, _FADE))
