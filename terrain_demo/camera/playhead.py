"""Where a frame stands on a path. That decides its sky, its minimap, a route's cards and how labels fade."""

from typing import NamedTuple

from terrain_demo.base.geometry import Pose
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import FlightPath
from terrain_demo.sky.conditions import NO_KEYS, Conditions, Keyed


class Playhead(NamedTuple):
    """A path and a time on it. Only a film or a still of a flight has the last two fields."""

    path: FlightPath | None = None
    seconds: float | None = None  # None while the camera is off the path
    flight: Flight | None = None
    pace: float = 1.0  # the path's seconds to one of a film's

    def flight_through(self, pose: Pose, seconds: float) -> Flight | None:
        """Return the flight, if this is its pose at this time."""
        return self.flight if self.flight and self.flight.pose(seconds) == pose else None

    def keyed_sky(self, seconds: float) -> Keyed:
        return self.path.sky.at(seconds) if self.path else NO_KEYS

    def under_clouds(self, sky: Conditions) -> Conditions:
        """Return a sky whose clouds stay above a route's camera."""
        return sky._replace(cloud_floor=self.path.cloud_floor) if self.path and self.path.progress else sky
