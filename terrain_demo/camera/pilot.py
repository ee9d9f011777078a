"""Who has the camera: a path, or a person."""

from dataclasses import replace

from terrain_demo.base.geometry import Pose
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.free_flight import FreeFlight
from terrain_demo.camera.path import FlightPath
from terrain_demo.camera.recorder import Recorder
from terrain_demo.sky.conditions import NO_KEYS, Keyed
from terrain_demo.world.world import World


class Pilot:
    """Moves the camera along a path or by the controls, and feeds the recorder."""

    def __init__(self, world: World, path: FlightPath) -> None:
        self.world = world
        self.recorder: Recorder | None = None
        self.handovers = 0  # counts each start of a path or of free flight
        self.starts = 0  # counts each start of a path
        self._free: FreeFlight | None = None
        self._velocity = [0.0, 0.0, 0.0]  # in free flight
        self.play(path)

    @property
    def on_path(self) -> bool:
        return self._free is None

    @property
    def keyed_sky(self) -> Keyed:
        """What the path's keys say of the sky now. In free flight they say nothing."""
        return self.flight.path.sky.at(self.seconds) if self.on_path else NO_KEYS

    def play(self, path: FlightPath) -> None:
        """Fly a path from its start."""
        self.world.history.play(path.events, 0.0)
        self.flight = Flight(path, self.world.land)
        self.restart()

    def restart(self) -> None:
        """Fly the path that is loaded from its start."""
        self.world.history.play(self.flight.path.events, 0.0)
        self._free, self.seconds, self.pose = None, 0.0, self.flight.pose(0.0)
        self.handovers += 1
        self.starts += 1

    def change_world(self, world: World, flight: Flight) -> None:
        """Go on as before, over other ground."""
        self.world, self.flight = world, flight
        self._free = self._free and FreeFlight(self.pose, world.solids)

    def pose_after(self, seconds: float) -> Pose:
        """Return where the camera will be on its path, or in free flight if it holds its course."""
        if self._free is None:
            return self.flight.path.pose((self.seconds + seconds) % self.flight.path.duration)
        x, y, z = (at + seconds * speed for at, speed in zip(self.pose.position, self._velocity, strict=True))
        return replace(self.pose, position=(x, y, z))

    def take_over(self, pose: Pose | None = None) -> None:
        """Start free flight, from `pose` or from where the camera is."""
        if pose or self._free is None:
            self.pose = pose or self.pose
            self._free = FreeFlight(self.pose, self.world.solids)
            self.world.history.leave_path()
        self.handovers += 1

    def step(
        self, seconds: float, controls: Controls, speed_factor: float = 1.0, noclip: bool = False
    ) -> bool:
        """Move the camera on, and say whether that ended a lap of the path."""
        laps = 0.0
        if self._free is not None:
            before, self.pose = self.pose.position, self._free.step(seconds, controls, speed_factor, noclip)
            self._velocity = [
                (b - a) / (seconds or 1) for a, b in zip(before, self.pose.position, strict=True)
            ]
        else:
            laps, self.seconds = divmod(self.seconds + seconds, self.flight.path.duration)
            self.world.history.play(self.flight.path.events, self.seconds)
            self.pose = self.flight.pose(self.seconds)
        if self.recorder:
            self.recorder.step(seconds, self.pose, self.world.land.edits)
        return laps > 0
