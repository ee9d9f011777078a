"""Flying a path over a land without passing under the ground."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from terrain_demo.base.geometry import Floats, Pose
from terrain_demo.camera.path import FlightPath
from terrain_demo.terrain.heightfield import Land, height_at

_PROBES_PER_SECOND = 20
_MAX_PROBES = 20_000


class Flight:
    """A path, lifted wherever it would meet the ground. The same time always gives the same pose."""

    def __init__(self, path: FlightPath, land: Land) -> None:
        self.path, self._land = path, land
        count = int(np.clip(path.duration * _PROBES_PER_SECOND, 2 * _PROBES_PER_SECOND, _MAX_PROBES))
        self._times = np.linspace(0, path.duration, count + 1)
        x, y, z = path.sample(self._times)[:, :3].T
        self._lift = _smooth_lift(np.maximum(height_at(land, x, y) + path.clearance - z, 0), path.loop)
        self._is_lifted = bool(self._lift.any())

    def pose(self, seconds: float) -> Pose:
        """Return the camera's pose at a time. A loop repeats, and any other path holds its ends."""
        if self.path.loop:
            seconds %= self.path.duration
        pose = self.path.pose(seconds)
        x, y, z = pose.position
        if self._is_lifted:
            z += float(np.interp(seconds, self._times, self._lift))
        # A spike can stand between two probes.
        z = max(z, float(height_at(self._land, x, y)) + self.path.clearance)
        return Pose((x, y, z), pose.heading, pose.pitch, pose.roll)


def _smooth_lift(needed: Floats, loop: bool) -> Floats:
    """Return a smooth curve that is nowhere below `needed`, so that the camera climbs before a ridge."""
    radius = _PROBES_PER_SECOND // 2
    padded = np.pad(needed[:-1], (2 * radius, 2 * radius + 1), "wrap") if loop else np.pad(needed, 2 * radius)
    highest = sliding_window_view(padded, 2 * radius + 1).max(axis=1)
    window = np.hanning(2 * radius + 1)
    return np.convolve(highest, window / window.sum(), mode="valid").astype(np.float64)
