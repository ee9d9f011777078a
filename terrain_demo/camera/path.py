"""A flight path: timed keys, joined by a smooth spline."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from terrain_demo.base.geometry import Floats, Point, Pose, aim
from terrain_demo.world.edit_history import Event


@dataclass(frozen=True)
class Key:
    """A camera at time `t` in seconds. Its position is in metres and its angles are in degrees."""

    t: float
    at: Point
    heading: float | None = None  # with no heading and no look_at, the camera looks where it is going
    pitch: float | None = None
    roll: float = 0.0
    look_at: Point | None = None


class FlightPath:
    """A camera's course through timed keys. Time starts at the first key, and a loop leads back to it."""

    def __init__(self, name: str, keys: list[Key], loop: bool, events: Iterable[Event] = ()) -> None:
        self.name, self.keys, self.loop = name, keys, loop
        self.events = tuple(
            Event(each.t - keys[0].t, each.edit) for each in sorted(events, key=lambda each: each.t)
        )
        if loop and len(keys) > 1:
            keys = _closed(keys)
        if len(keys) == 1:
            keys = [keys[0], replace(keys[0], t=keys[0].t + 1)]
        self.times = np.array([key.t - keys[0].t for key in keys])
        self.duration = float(self.times[-1])

        positions = np.array([key.at for key in keys], dtype=np.float64)
        velocities = _tangents(self.times, positions, loop)
        angles = np.array([_angles(key, velocity) for key, velocity in zip(keys, velocities, strict=True)])
        angles = np.unwrap(angles, period=360, axis=0)  # from 350 to 10 is the short way round
        turns = [_tangents(self.times, angle[:, None], loop) for angle in angles.T]
        self.values = np.hstack([positions, angles])
        tangents, lengths = np.hstack([velocities, *turns]), np.diff(self.times)[:, None]
        change, leaving, arriving = (
            np.diff(self.values, axis=0),
            tangents[:-1] * lengths,
            tangents[1:] * lengths,
        )
        # Each piece of the cubic Hermite spline, as the factors of 1, u, u² and u³.
        self._cubics = np.stack(
            [self.values[:-1], leaving, 3 * change - 2 * leaving - arriving, leaving + arriving - 2 * change],
            axis=1,
        )
        self._starts = self.times[:-1].tolist()

    def sample(self, seconds: ArrayLike) -> Floats:
        """Return x, y, z, heading, pitch and roll at any times, shape (..., 6)."""
        t = np.clip(seconds, 0.0, self.duration)
        piece = np.minimum(np.searchsorted(self.times, t, side="right") - 1, len(self.times) - 2)
        u = ((t - self.times[piece]) / (self.times[piece + 1] - self.times[piece]))[..., None]
        return np.asarray(_cubic(u, *np.moveaxis(self._cubics[piece], -2, 0)))

    def pose(self, seconds: float) -> Pose:
        """Return the pose at one time. It is `sample` without the overhead of numpy."""
        t = min(max(seconds, 0.0), self.duration)
        piece = bisect_right(self._starts, t) - 1
        start, end = self.times[piece : piece + 2].tolist()
        u = (t - start) / (end - start)
        x, y, z, heading, pitch, roll = [_cubic(u, *factors) for factors in self._cubics[piece].T.tolist()]
        return Pose((x, y, z), heading % 360, pitch, roll)


def _cubic(u: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    return a + u * (b + u * (c + u * d))


def spread(path: FlightPath, frames: int, span: float | None = None) -> list[float]:
    """Return times spread evenly over a path, or over its first `span` seconds."""
    span = min(span or math.inf, path.duration)
    steps = frames if path.loop else max(frames - 1, 1)  # the end of a loop is its start again
    return [span * index / steps for index in range(frames)]


def _closed(keys: list[Key]) -> list[Key]:
    """Return the keys with a copy of the first at the end.

    A last key that is already at the first one's position gives the copy its time.
    """
    first, last = keys[0], keys[-1]
    gap = float(np.linalg.norm(np.subtract(first.at, last.at)))
    if gap < 0.01 and any(key.at != first.at for key in keys):
        return [*keys[:-1], replace(first, t=last.t)]
    flown = float(np.linalg.norm(np.diff([key.at for key in keys], axis=0), axis=1).sum())
    share = gap / flown if flown else 1 / (len(keys) - 1)
    return [*keys, replace(first, t=last.t + (last.t - first.t) * share)]


def _tangents(times: Floats, values: Floats, loop: bool) -> Floats:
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


def _angles(key: Key, velocity: Floats) -> tuple[float, float, float]:
    """Return a key's heading, pitch and roll, taking those that it lacks from its target or its velocity."""
    heading, pitch = aim(np.subtract(key.look_at, key.at) if key.look_at else velocity)
    if key.heading is not None:
        heading, pitch = np.array([key.heading, 0.0])
    return float(heading), float(pitch if key.pitch is None else key.pitch), key.roll
