"""Turns a choice of labels, which changes by jumps, into opacities, which do not.

A film knows where its camera has been and will be, so it needs no memory of earlier frames. The window
cannot know, and remembers instead.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np

from terrain_demo.base.geometry import Floats, View
from terrain_demo.labels.drawing import Label
from terrain_demo.labels.placement import FADING_GAP, gaps_between, gaps_to_edges
from terrain_demo.world.landmarks import Landmark

FADE_SECONDS = 0.5
_TICK_SECONDS = 0.2  # between the views for which a film chooses its labels
_MIN_TICKS = 9  # a label that would not stay for so many in a row is not shown at all
_LIVE_WAIT = 0.3  # seconds for which a label must be chosen before it begins to show
_MAX_STEP = 0.25  # seconds that one slow frame counts for

Shown = list[tuple[Label, float]]  # with opacities


class FilmFades:
    """Labels along a flight. Each fades in and out within a run of ticks at all of which it is chosen."""

    def __init__(self, choose: Callable[[float], list[Label]], duration: float) -> None:
        """`choose` gives the labels at a time on the path."""
        # A whole number of ticks, so that a loop ends as it began.
        self._tick = duration / max(round(duration / _TICK_SECONDS), 1)
        self._fade = FADE_SECONDS / self._tick  # in ticks
        self._chosen = lru_cache(4 * _MIN_TICKS)(
            lambda tick: {each.landmark: each for each in choose(tick * self._tick)}
        )

    def at(self, seconds: float) -> Shown:
        tick, shown = math.floor(ticks := seconds / self._tick), Shown()
        for landmark, label in self._chosen(tick).items():
            before, after = (self._run(landmark, tick, step) for step in (-1, 1))
            if after and before + after + 1 >= _MIN_TICKS:
                inside = min(ticks - (tick - before), tick + after - ticks)
                shown.append((label, min(inside / self._fade, 1.0)))
        return shown

    def _run(self, landmark: Landmark, tick: int, step: int) -> int:
        """Count the ticks in a row, one way from this one, at which a landmark is chosen."""
        ticks = range(tick + step, tick + step * _MIN_TICKS, step)
        return len(list(takewhile(lambda each: landmark in self._chosen(each), ticks)))


class LiveFades:
    """Labels in the window. Each moves towards shown or hidden at a fixed rate."""

    def __init__(self) -> None:
        # A level is an opacity. Below zero, a label that has been chosen is still waiting.
        self._levels: dict[Landmark, tuple[Label, float]] = {}
        self._seconds = 0.0

    @property
    def landmarks(self) -> frozenset[Landmark]:
        return frozenset(self._levels)

    def step(self, chosen: Sequence[Label], seconds: float) -> Shown:
        change = min(max(seconds - self._seconds, 0), _MAX_STEP) / FADE_SECONDS
        old, self._levels, self._seconds = self._levels, {}, seconds
        for label in chosen:
            level = old.pop(label.landmark, (label, -_LIVE_WAIT / FADE_SECONDS))[1]
            self._levels[label.landmark] = label, min(level + change, 1.0)
        self._levels |= {
            key: (label, level - change) for key, (label, level) in old.items() if level > change
        }
        # The strongest come first, so that a new label waits for the room that an old one is leaving.
        return sorted((each for each in self._levels.values() if each[1] > 0), key=lambda each: -each[1])

    def hold_down(self, label: Label, opacity: float) -> None:
        """Note that a label was drawn fainter for lack of room, so that it does not jump back."""
        self._levels[label.landmark] = label, opacity


def room_for(boxes: Floats, view: View, panels: Floats) -> Floats:
    """Return the most opacity that each label may have, so that it touches no edge, panel or earlier label.

    Labels are chosen with room to spare, but move before they are chosen again. `panels` has rows of a box
    and an opacity.
    """
    room: Floats = np.minimum(gaps_to_edges(boxes, view) / FADING_GAP, 1).clip(0)
    if len(panels):
        nearness = (1 - gaps_between(boxes, panels[:, :4]) / FADING_GAP).clip(0, 1)
        room = np.minimum(room, 1 - (nearness * np.minimum(2 * panels[:, 4], 1)).max(axis=1))
    gaps = gaps_between(boxes, boxes) / FADING_GAP
    for later, earlier in np.argwhere(gaps < 1).tolist():
        if earlier < later:
            room[later] = min(room[later], max(gaps[later, earlier], 0))
    return room
