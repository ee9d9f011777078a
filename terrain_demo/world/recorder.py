"""Turning a flight into a path of few keys."""

import math
from dataclasses import replace

import numpy as np

from terrain_demo.errors import UserError
from terrain_demo.geometry import Bools, Ints, Pose
from terrain_demo.land.edits import Edits, shared_start
from terrain_demo.world.earthworks import BLAST_SECONDS
from terrain_demo.world.path import Event, FlightPath, Key

MOST_RECORDED_KEYS = 8000  # with the most events too, the file is still short enough to open
_LEAST_GAP = 1 / 30  # seconds between samples
_METRES, _SECONDS_OF_FLIGHT, _DEGREES = 0.3, 0.03, 0.8  # that a replay may stray


class Recorder:
    def __init__(self, pose: Pose, edits: Edits) -> None:
        """Edits that are already there become events at the start, so that a replay has the same land."""
        self.seconds = 0.0
        self._samples = [_key(0.0, pose)]
        self._marks: list[tuple[float, Key]] = []  # each with the time at which it was marked
        self._edits, self._events = edits, [Event(0.0, edit) for edit in edits]

    def step(self, seconds: float, pose: Pose, edits: Edits) -> None:
        if edits is not self._edits:
            same = shared_start(edits, self._edits)
            self._events[same:] = [Event(max(round(self.seconds, 2), 0.01), edit) for edit in edits[same:]]
            self._edits = edits
        self.seconds += seconds
        if self.seconds >= self._samples[-1].t + _LEAST_GAP:
            self._samples.append(_key(self.seconds, pose))

    def mark(self, pose: Pose, gap: float | None) -> int:
        """Once a view is marked, only marked views are kept. Returns how many there are."""
        if len(self._marks) == MOST_RECORDED_KEYS:
            raise UserError(f"a recording may have {MOST_RECORDED_KEYS:,} keys.")
        t = 0.0
        if self._marks:
            last = self._marks[-1][1]
            t = last.t + (gap or round(max(0.3 * math.sqrt(math.dist(last.at, pose.position)), 2), 1))
        self._marks.append((self.seconds, _key(t, pose)))
        return len(self._marks)

    def path(self, pose: Pose) -> FlightPath:
        if self._marks:
            keys, marked_at = [key for _, key in self._marks], [seconds for seconds, _ in self._marks]
            times = np.interp([event.t for event in self._events], marked_at, [key.t for key in keys])
            events = [
                Event(round(t, 2), each.edit) for t, each in zip(times.tolist(), self._events, strict=True)
            ]
        else:
            keys, events = _fewest([*self._samples, _key(self.seconds + _LEAST_GAP, pose)]), self._events
        # The last blast must be seen out.
        if events and events[-1].t > 0 and events[-1].t + BLAST_SECONDS > keys[-1].t:
            keys.append(replace(keys[-1], t=round(events[-1].t + BLAST_SECONDS + 0.01, 3)))
        return FlightPath("a recording", keys, loop=False, events=events)


def _key(t: float, pose: Pose) -> Key:
    x, y, z, heading, pitch, roll = (
        round(each, 2) for each in (*pose.position, pose.heading, pose.pitch, pose.roll)
    )
    return Key(round(t, 3), (x, y, z), heading, pitch, roll)


def _fewest(samples: list[Key]) -> list[Key]:
    """Halve each piece of the spline that strays too far, then drop the keys that turn out to be spare."""
    flown = FlightPath("", samples, loop=False)
    speeds = np.linalg.norm(np.gradient(flown.values[:, :3], flown.times, axis=0), axis=1)

    def strays(kept: Ints) -> Bools:
        """For each piece."""
        path = FlightPath("", [samples[index] for index in kept], loop=False)
        missed = path.sample(flown.times) - flown.values
        is_off = np.linalg.norm(missed[:, :3], axis=1) > _METRES + _SECONDS_OF_FLIGHT * speeds
        is_off |= np.abs(missed[:, 3:]).max(axis=1) > _DEGREES
        return np.asarray(np.logical_or.reduceat(is_off, kept[:-1]))

    kept = np.array([0, len(samples) - 1])
    while len(kept) < len(more := np.union1d(kept, (kept[:-1] + kept[1:])[strays(kept)] // 2)):
        if len(more) > MOST_RECORDED_KEYS:
            break
        kept = more
    for turn in range(15):  # a key shapes two pieces on each side, so every fifth is tried at once
        tried = kept[1 + turn % 5 : -1 : 5]
        rest = np.setdiff1d(kept, tried)
        is_needed = np.convolve(strays(rest), np.ones(3))[rest.searchsorted(tried)] > 0
        kept = np.union1d(rest, tried[is_needed])
    return [samples[index] for index in kept]
