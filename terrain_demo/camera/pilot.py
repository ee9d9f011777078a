"""Who has the camera: a path, or a person."""

from terrain_demo.base.geometry import Pose
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.free_flight import FreeFlight
from terrain_demo.camera.path import FlightPath
from terrain_demo.camera.recorder import Recorder
from terrain_demo.world.world import World


class Pilot:
    def __init__(self, world: World, path: FlightPath) -> None:
        self.world = world
        self.recorder: Recorder | None = None
        self.handovers = 0  # counts each start of a path or of free flight
        self._free: FreeFlight | None = None
        self.play(path)

    @property
    def on_path(self) -> bool:
        return self._free is None

    def load(self, path: FlightPath) -> None:
        self.flight = Flight(path, self.world.land)

    def play(self, path: FlightPath) -> None:
        self.world.history.play(path.events, 0.0)
        self.load(path)
        self._free, self.seconds, self.pose = None, 0.0, self.flight.pose(0.0)
        self.handovers += 1

    def change_world(self, world: World) -> None:
        """Go on as before, over other ground."""
        self.world = world
        self.load(self.flight.path)
        self._free = self._free and FreeFlight(self.pose, world.solids)

    def take_over(self, pose: Pose | None = None) -> None:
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
            self.pose = self._free.step(seconds, controls, speed_factor, noclip)
        else:
            laps, self.seconds = divmod(self.seconds + seconds, self.flight.path.duration)
            self.world.history.play(self.flight.path.events, self.seconds)
            self.pose = self.flight.pose(self.seconds)
        if self.recorder:
            self.recorder.step(seconds, self.pose, self.world.land.edits)
        return laps > 0
