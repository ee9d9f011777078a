"""Turns a choice of labels, which changes by jumps, into opacities, which do not.

A film knows where its camera has been and will be, so it needs no memory of earlier frames. The window
cannot know, and remembers instead.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats, View
from terrain_demo.base.memory import weakly
from terrain_demo.labels.drawing import Label
from terrain_demo.labels.placement import FADING_GAP, Placer, boxes_of, gaps_between
from terrain_demo.world.landmarks import Landmark

FADE_SECONDS = 0.5
_TICK_SECONDS = 0.2  # between the views for which a film chooses its labels
_MIN_TICKS = 9  # a label that would not stay for so many in a row is not shown at all
_LIVE_WAIT = 0.3  # seconds for which a label must be chosen before it begins to show
_LIVE_REST = 0.6  # seconds for which one that has gone is not taken back
_MAX_STEP = 0.25  # seconds that one slow frame counts for

Shown = list[tuple[Label, float]]  # with opacities


class _Tick(NamedTuple):
    """The labels that are chosen for one view of a film, and their boxes there."""

    labels: dict[Landmark, Label]
    boxes: Floats


class FilmFades:
    """Labels along a flight. Each fades in and out within a run of ticks at all of which it is chosen."""

    def __init__(
        self, placer: Placer, view_at: Callable[[float], View], duration: float, pace: float
    ) -> None:
        """`view_at` takes seconds on the path, and `pace` is those to one of the film's."""
        self._placer, self._view_at = placer, view_at
        # A whole number of ticks, so that a loop ends as it began.
        self._seconds = duration / max(round(duration / (_TICK_SECONDS * pace)), 1)
        self._fade = min(FADE_SECONDS * pace / self._seconds, _MIN_TICKS / 2 - 1)  # in ticks
        self._tick = lru_cache(4 * _MIN_TICKS)(weakly(self._choose))

    def at(self, seconds: float, panels: Floats) -> Shown:
        """Return the labels at a time. They fade before they reach `panels`, as `room_for` takes those."""
        tick, shown = math.floor(now := seconds / self._seconds), Shown()
        caps = self._caps(now, panels) if len(panels) else {}
        for landmark, label in self._tick(tick).labels.items():
            before, after = (self._run(landmark, tick, step) for step in (-1, 1))
            if after and before + after + 1 >= _MIN_TICKS:
                inside = min(now - (tick - before), tick + after - now)
                shown.append((label, min(inside / self._fade, caps.get(landmark, 1.0))))
        return shown

    def _choose(self, tick: int) -> _Tick:
        labels = self._placer.place(view := self._view_at(tick * self._seconds))
        return _Tick({each.landmark: each for each in labels}, boxes_of(labels, view))

    def _run(self, landmark: Landmark, tick: int, step: int) -> int:
        """Count the ticks in a row, one way from this one, at which a landmark is chosen."""
        ticks = range(tick + step, tick + step * _MIN_TICKS, step)
        return len(list(takewhile(lambda each: landmark in self._tick(each).labels, ticks)))

    def _caps(self, now: float, panels: Floats) -> dict[Landmark, float]:
        """Return the most opacity of each label that is under a panel at a tick near this time."""
        caps = dict[Landmark, float]()
        for tick in range(math.ceil(now - self._fade - 1), math.floor(now + self._fade + 1) + 1):
            labels, boxes = self._tick(tick)
            weight = min(1 - (abs(tick - now) - 1) / self._fade, 1)
            for landmark, cover in zip(labels, _covered(boxes, panels).tolist(), strict=True):
                caps[landmark] = min(caps.get(landmark, 1.0), 1 - weight * cover)
        return caps


@dataclass
class _Fade:
    """A label in the window. Its level is its opacity, and is below zero while it waits."""

    label: Label
    level: float = -_LIVE_WAIT / FADE_SECONDS
    is_rising: bool = True


class LiveFades:
    """Labels in the window. A fade that has begun is finished, and what has gone stays away a while."""

    def __init__(self) -> None:
        self._fades: dict[Landmark, _Fade] = {}
        self._seconds = 0.0

    @property
    def landmarks(self) -> frozenset[Landmark]:
        """Those that are shown, or soon will be."""
        return frozenset(key for key, fade in self._fades.items() if fade.is_rising)

    def step(self, labels: Sequence[Label], seconds: float) -> Shown:
        """Go on to a time, given the labels that were last chosen."""
        change = min(max(seconds - self._seconds, 0), _MAX_STEP) / FADE_SECONDS
        chosen, self._seconds = {each.landmark: each for each in labels}, seconds
        for key, label in chosen.items():
            self._fades.setdefault(key, _Fade(label)).label = label
        for key, fade in list(self._fades.items()):
            fade.is_rising &= key in chosen or 0 < fade.level < 1
            fade.level = min(fade.level + (change if fade.is_rising else -change), 1.0)
            if not fade.is_rising and fade.level < -_LIVE_REST / FADE_SECONDS:
                del self._fades[key]
        # The strongest come first, so that a new label waits for the room that an old one is leaving.
        shown = [(each.label, each.level) for each in self._fades.values() if each.level > 0]
        return sorted(shown, key=lambda each: -each[1])

    def hold_down(self, label: Label, opacity: float) -> None:
        """Note that a label has run out of room. It fades on from there, and does not jump back."""
        self._fades[label.landmark] = _Fade(label, opacity, is_rising=False)


def room_for(boxes: Floats, panels: Floats) -> Floats:
    """Return the most opacity that each label may have, so that it touches no panel or earlier label.

    Labels are chosen with room to spare, but move before they are chosen again. `panels` has rows of a box
    and an opacity.
    """
    room = 1 - _covered(boxes, panels) if len(panels) else np.ones(len(boxes))
    gaps = gaps_between(boxes, boxes) / FADING_GAP
    for later, earlier in np.argwhere(gaps < 1).tolist():
        if earlier < later:
            room[later] = min(room[later], max(gaps[later, earlier], 0))
    return room


def _covered(boxes: Floats, panels: Floats) -> Floats:
    """Return 0 for each box that is clear of the panels, up to 1 for one that touches a panel half shown."""
    nearness = (1 - gaps_between(boxes, panels[:, :4]) / FADING_GAP).clip(0, 1)
    return np.asarray((nearness * np.minimum(2 * panels[:, 4], 1)).max(axis=1))
