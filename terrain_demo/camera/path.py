"""A flight path: timed keys, joined by a smooth spline."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from terrain_demo.base.geometry import Floats, Point, Pose, aim
from terrain_demo.camera.progress import Progress
from terrain_demo.camera.route.brief import Brief
from terrain_demo.camera.sky_keys import SkyKeys
from terrain_demo.camera.spline import Spline, limited_tangents
from terrain_demo.world.edit_history import Event

CLEARANCE = 1.5  # metres that the camera keeps above the ground in flight
_HEADROOM = 300.0  # metres


@dataclass(frozen=True)
class Key:
    """A camera at time `t` in seconds. Its position is in metres and its angles are in degrees."""

    t: float
    at: Point
    heading: float | None = None  # with no heading and no look_at, the camera looks where it is going
    pitch: float | None = None
    roll: float = 0.0
    look_at: Point | None = None
    hour: float | None = None
    weather: str | None = None  # a name in WEATHERS
    progress: float | None = None  # of the marker along a track, from 0 to 1


class FlightPath:
    """A camera's course through timed keys. Time starts at the first key, and a loop leads back to it."""

    def __init__(
        self,
        name: str,
        keys: list[Key],
        loop: bool,
        events: Iterable[Event] = (),
        clearance: float = CLEARANCE,
        track: Path | None = None,
        brief: Brief | None = None,
    ) -> None:
        """`clearance` is the least height in metres above the ground at which it is flown.

        `track` is drawn under it. If it has just been planned for that, `brief` says how.
        """
        self.track, self.brief = track, brief
        self.name, self.keys, self.loop, self.clearance = name, keys, loop, clearance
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
        velocities = limited_tangents(self.times, positions, loop)
        angles = np.array([_angles(key, velocity) for key, velocity in zip(keys, velocities, strict=True)])
        angles = np.unwrap(angles, period=360, axis=0)  # from 350 to 10 is the short way round
        turns = [limited_tangents(self.times, angle[:, None], loop) for angle in angles.T]
        self.values = np.hstack([positions, angles])
        self._spline = Spline(self.times, self.values, np.hstack([velocities, *turns]))
        self.sky = SkyKeys(
            [(key.t - keys[0].t, key.hour) for key in self.keys if key.hour is not None],
            [(key.t - keys[0].t, key.weather) for key in self.keys if key.weather],
            self.duration if loop else None,
        )
        marks = [(key.t - keys[0].t, key.progress) for key in self.keys if key.progress is not None]
        self.progress = Progress(marks) if marks else None
        # The clouds stay above a route's film, or they would hide its land.
        self.cloud_floor = float(positions[:, 2].max()) + _HEADROOM if marks else -math.inf

    def sample(self, seconds: ArrayLike) -> Floats:
        """Return x, y, z, heading, pitch and roll at any times, shape (..., 6)."""
        return self._spline.sample(seconds)

    def pose(self, seconds: float) -> Pose:
        """Return the pose at one time."""
        x, y, z, heading, pitch, roll = self._spline.at(seconds)
        return Pose((x, y, z), heading % 360, pitch, roll)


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


def _angles(key: Key, velocity: Floats) -> tuple[float, float, float]:
    """Return a key's heading, pitch and roll, taking those that it lacks from its target or its velocity."""
    heading, pitch = aim(np.subtract(key.look_at, key.at) if key.look_at else velocity)
    if key.heading is not None:
        heading, pitch = np.array([key.heading, 0.0])
    return float(heading), float(pitch if key.pitch is None else key.pitch), key.roll
