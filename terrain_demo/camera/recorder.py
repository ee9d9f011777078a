"""Recording a flight, and fitting a path of few keys to it."""

import math
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from terrain_demo.base.errors import UserError, counted
from terrain_demo.base.geometry import Bools, Ints, Pose
from terrain_demo.base.journal import Lists, common_prefix
from terrain_demo.base.outputs import unused_name
from terrain_demo.camera.path import CLEARANCE, FlightPath, Key
from terrain_demo.camera.path_file import write_path
from terrain_demo.camera.recorded_sky import SeenSky, with_sparse_sky
from terrain_demo.camera.walker import MIN_EYE_HEIGHT
from terrain_demo.sky.weather import WEATHERS, Weather, nearest_name
from terrain_demo.terrain.edits import Edit, Edits, checked_edit
from terrain_demo.world.edit_history import BLAST_SECONDS, Event

MAX_RECORDED_KEYS = 8000  # with a full list of events too, the file stays within TEXT_LIMIT
_MIN_GAP = 1 / 30  # seconds between samples
_MAX_ERROR_METRES, _MAX_ERROR_SECONDS, _MAX_ERROR_DEGREES = 0.3, 0.03, 0.8  # of a replay from the flight
_MAX_ERROR_HOURS = 0.03
_MAX_ERROR_ON_FOOT = 0.06  # metres, since the ground and walls are so near


class Sample(NamedTuple):
    """The camera and the sky at one moment, rounded as a path file holds it."""

    t: float
    x: float
    y: float
    z: float
    heading: float
    pitch: float
    roll: float
    hour: float | None = None
    weather: str | None = None  # None while one blends into the next
    on_foot: bool = False

    @classmethod
    def of(cls, t: float, pose: Pose, sky: SeenSky, on_foot: bool = False) -> "Sample":
        numbers = *pose.position, pose.heading, pose.pitch, pose.roll
        x, y, z, heading, pitch, roll = (round(float(each), 2) for each in numbers)
        return cls(round(t, 3), x, y, z, heading, pitch, roll, *sky, on_foot)

    @property
    def key(self) -> Key:
        return Key(
            self.t,
            (self.x, self.y, self.z),
            self.heading,
            self.pitch,
            self.roll,
            None,
            self.hour,
            self.weather,
        )


class Recorder:
    """Collects the camera's poses, the sky, the views that the user marks, and the edits with their times."""

    def __init__(self, name: str, pose: Pose, edits: Edits) -> None:
        """Edits that are already there become events at the start, so that a replay has the same land."""
        self.name, self.seconds, self._pose = name, 0.0, pose
        self._samples = [Sample.of(0.0, pose, SeenSky())]
        self._sky = SeenSky()
        self._marks: list[tuple[float, Sample]] = []  # each with the time at which it was marked
        self._edits, self._events = edits, [(0.0, edit) for edit in edits]

    @classmethod
    def restored(cls, work: Lists) -> "Recorder":
        """Return the recorder that `work` came from, as of its last sample."""
        samples = [Sample(*each) for each in work["samples"]]
        numbers = np.array([each[:7] for each in samples], float)
        times = [each[0] for name in ("marks", "events") for each in work.get(name, ())]
        if not ((np.abs([*numbers.flat, *times]) < 1e12).all() and (np.diff(numbers[:, 0]) > 0).all()):
            raise ValueError("no flight has such times or places")
        last = samples[-1].key
        recorder = cls(
            work["recording"][0], Pose(last.at, samples[-1].heading, samples[-1].pitch, last.roll), ()
        )
        recorder.seconds, recorder._samples, recorder._sky = last.t, samples, SeenSky(last.hour, last.weather)
        recorder._marks = [(seconds, Sample(*mark)) for seconds, mark in work.get("marks", ())]
        recorder._events = [(seconds, checked_edit(*edit)) for seconds, edit in work.get("events", ())]
        return recorder

    def work(self) -> Lists:
        """Return a copy of all that has been recorded, for the journal. Any thread may call this."""
        return {
            "recording": [self.name],
            "samples": self._samples.copy(),
            "marks": self._marks.copy(),
            "events": self._events.copy(),
        }

    def step(self, seconds: float, pose: Pose, edits: Edits, on_foot: bool = False) -> None:
        """Take in one frame, which lasted `seconds`."""
        if edits is not self._edits:
            same = common_prefix(edits, self._edits)
            self._events[same:] = [(max(round(self.seconds, 2), 0.01), edit) for edit in edits[same:]]
        self.seconds, self._pose, self._edits = self.seconds + seconds, pose, edits
        if self.seconds >= self._samples[-1].t + _MIN_GAP:
            self._samples.append(Sample.of(self.seconds, pose, self._sky, on_foot))

    def see(self, hour: float, weather: Weather) -> None:
        """Take in the sky that is on screen."""
        name = nearest_name(weather)
        if self._sky.hour is None:
            self._samples = [each._replace(hour=round(hour, 3), weather=name) for each in self._samples]
        # The live hour drops a day at midnight, or several when it is set. A path's must run on.
        last = self._samples[-1].hour or 0.0
        self._sky = SeenSky(
            round(last + (hour - last + 12) % 24 - 12, 3), name if weather == WEATHERS[name] else None
        )

    def mark(self, pose: Pose, gap: float | None) -> int:
        """Mark a view as a key, `gap` seconds after the last or timed by distance. Return their count."""
        if len(self._marks) == MAX_RECORDED_KEYS:
            raise UserError(f"a recording may have {MAX_RECORDED_KEYS:,} keys.")
        t = 0.0
        if self._marks:
            last = self._marks[-1][1].key
            t = last.t + (gap or round(max(0.3 * math.sqrt(math.dist(last.at, pose.position)), 2), 1))
        self._marks.append((self.seconds, Sample.of(t, pose, self._sky)))
        return len(self._marks)

    def save(self, file: Path) -> str:
        """Write the path, and return a sentence about it.

        If views were marked, they are the path, and the flight as it was flown goes in a second file.
        """
        samples = [*self._samples, Sample.of(round(self.seconds, 3) + _MIN_GAP, self._pose, self._sky)]
        on_foot = np.array([sample.on_foot for sample in samples])
        clearance = MIN_EYE_HEIGHT if on_foot.any() else CLEARANCE
        flown = _path(_fit_keys([sample.key for sample in samples], on_foot), self._events, clearance)
        if not self._marks:
            return _save(file, flown)
        keys, marked_at = [mark.key for _, mark in self._marks], [seconds for seconds, _ in self._marks]
        times = np.interp([t for t, _ in self._events], marked_at, [key.t for key in keys]).round(2)
        events = [(t, edit) for t, (_, edit) in zip(times.tolist(), self._events, strict=True)]
        said = _save(file, _path(keys, events))
        write_path(second := unused_name(file.with_stem(f"{file.stem}-flown")), flown)
        return f"{said} Those are the views that you marked. The whole flight is in {second.resolve()}"


def _save(file: Path, path: FlightPath) -> str:
    write_path(file, path)
    keys, events = counted(len(path.keys), "key"), counted(len(path.events), "event")
    return f"Saved {file.resolve()}: {path.duration:.1f} s, {keys}, {events}."


def _path(keys: list[Key], timed_edits: list[tuple[float, Edit]], clearance: float = CLEARANCE) -> FlightPath:
    keys, events = with_sparse_sky(keys), [Event(t, edit) for t, edit in timed_edits]
    if events and events[-1].t > 0 and events[-1].t + BLAST_SECONDS > keys[-1].t:  # let the last blast end
        keys = [*keys, replace(keys[-1], t=round(events[-1].t + BLAST_SECONDS + 0.01, 3))]
    return FlightPath("a recording", keys, loop=False, events=events, clearance=clearance)


def _fit_keys(samples: list[Key], on_foot: Bools) -> list[Key]:
    """Return few enough of the samples for their spline to stay within the error limits.

    Each piece of the spline that strays too far is split in half. Then the keys that are not needed go.
    """
    flown = FlightPath("", samples, loop=False)
    speeds = np.linalg.norm(np.gradient(flown.values[:, :3], flown.times, axis=0), axis=1)
    max_errors = np.where(on_foot, _MAX_ERROR_ON_FOOT, _MAX_ERROR_METRES + _MAX_ERROR_SECONDS * speeds)

    hours = np.array([key.hour or 0.0 for key in samples])
    weathers = np.array([key.weather or "" for key in samples])
    changes = np.flatnonzero(weathers[:-1] != weathers[1:])
    always = np.union1d([0, len(samples) - 1], np.append(changes, changes + 1)[: MAX_RECORDED_KEYS // 2])

    def strays(kept: Ints) -> Bools:
        """Return whether each piece of the spline through the kept samples passes an error limit."""
        path = FlightPath("", [samples[index] for index in kept], loop=False)
        missed = path.sample(flown.times) - flown.values
        is_off = np.linalg.norm(missed[:, :3], axis=1) > max_errors
        is_off |= np.abs(missed[:, 3:]).max(axis=1) > _MAX_ERROR_DEGREES
        is_off |= np.abs(path.sky.hours(flown.times) - hours) > _MAX_ERROR_HOURS
        return np.asarray(np.logical_or.reduceat(is_off, kept[:-1]))

    kept = always
    while len(kept) < len(more := np.union1d(kept, (kept[:-1] + kept[1:])[strays(kept)] // 2)):
        if len(more) > MAX_RECORDED_KEYS:
            break
        kept = more
    for turn in range(15):  # a key shapes two pieces on each side, so every fifth is tried at once
        tried = np.setdiff1d(kept[1 + turn % 5 : -1 : 5], always)
        rest = np.setdiff1d(kept, tried)
        is_needed = np.convolve(strays(rest), np.ones(3))[rest.searchsorted(tried)] > 0
        kept = np.union1d(rest, tried[is_needed])
    return [samples[index] for index in kept]
