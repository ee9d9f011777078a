"""Who has the camera: a path, or a person in flight or on foot."""

from dataclasses import replace

from terrain_demo.base.geometry import Pose
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.free_flight import FreeFlight
from terrain_demo.camera.path import FlightPath
from terrain_demo.camera.recorder import Recorder
from terrain_demo.camera.tour.planner import TOUR_NAME
from terrain_demo.camera.walker import Walker
from terrain_demo.sky.conditions import NO_KEYS, Keyed
from terrain_demo.world.collision.trunks import Trunks
from terrain_demo.world.world import World

_TAKE_OFF = 4.0  # metres that the camera rises as it leaves its feet


class Pilot:
    """Moves the camera along a path or by the controls, and feeds the recorder."""

    def __init__(self, world: World, path: FlightPath) -> None:
        self.world, self._trunks = world, Trunks(world.land)
        self.recorder: Recorder | None = None
        self.handovers = 0  # counts each start of a path, of free flight or of a walk
        self.starts = 0  # counts each start of a path
        self._free: FreeFlight | Walker | None = None
        self._velocity = [0.0, 0.0, 0.0]  # off the path
        self._tour = _if_planned(path)
        self.play(path)

    @property
    def on_path(self) -> bool:
        return self._free is None

    @property
    def on_foot(self) -> bool:
        return isinstance(self._free, Walker)

    @property
    def keyed_sky(self) -> Keyed:
        """What the path's keys say of the sky now. In free flight they say nothing."""
        return self.flight.path.sky.at(self.seconds) if self.on_path else NO_KEYS

    def play(self, path: FlightPath) -> None:
        """Fly a path from its start."""
        self.world.history.play(path.events, 0.0)
        self.flight = Flight(path, self.world.land)
        self.restart()

    def play_tour(self) -> None:
        """Fly the world's default path. One that was planned is kept, since planning takes many frames."""
        path = self._tour or path_for(self.world)
        self._tour = _if_planned(path)
        self.play(path)

    def restart(self) -> None:
        """Fly the path that is loaded from its start."""
        self.world.history.play(self.flight.path.events, 0.0)
        self._free, self.seconds, self.pose = None, 0.0, self.flight.pose(0.0)
        self.handovers += 1
        self.starts += 1

    def change_world(self, world: World, flight: Flight) -> None:
        """Go on as before, over other ground."""
        # A path that is carried over was planned for the old ground.
        self._tour = None if flight.path is self.flight.path else _if_planned(flight.path)
        self.world, self.flight, self._trunks = world, flight, Trunks(world.land)
        if isinstance(self._free, Walker):
            self._free.change_solids(world.solids)
        elif self._free:
            self._free = FreeFlight(self.pose, world.solids)

    def change_flight(self, flight: Flight) -> None:
        """Go on from the same time, along another plan of the same path."""
        self.flight, self.seconds = flight, min(self.seconds, flight.path.duration)
        self.pose = flight.pose(self.seconds) if self.on_path else self.pose

    def pose_after(self, seconds: float) -> Pose:
        """Return where the camera will be on its path, or off it if it holds its course."""
        if self._free is None:
            return self.flight.path.pose((self.seconds + seconds) % self.flight.path.duration)
        if isinstance(self._free, Walker) and (destination := self._free.destination):
            return destination
        x, y, z = (at + seconds * speed for at, speed in zip(self.pose.position, self._velocity, strict=True))
        return replace(self.pose, position=(x, y, z))

    def take_over(self, pose: Pose | None = None) -> None:
        """Start free flight from `pose`. With none, leave any path where the camera is; a walk goes on."""
        self._hand_to(
            self._free if self._free and not pose else FreeFlight(pose or self.pose, self.world.solids)
        )

    def walk(self) -> None:
        """Come down to the ground under the camera, and go on foot."""
        self._hand_to(self._free if isinstance(self._free, Walker) else Walker(self.pose, self.world.solids))

    def fly(self) -> None:
        """Go on in free flight, with a take-off if the camera is on foot."""
        if self.on_foot:
            self._hand_to(FreeFlight(self.pose, self.world.solids, _TAKE_OFF))
        else:
            self.take_over()

    def _hand_to(self, free: FreeFlight | Walker) -> None:
        if free is not self._free:
            self._free, self.pose = free, free.pose
            self.world.history.leave_path()
        self.handovers += 1

    def step(
        self,
        seconds: float,
        controls: Controls,
        speed_factor: float = 1.0,
        noclip: bool = False,
        has_trunks: bool = True,
    ) -> bool:
        """Move the camera on, and say whether that ended a lap of the path."""
        laps = 0.0
        if self._free is not None:
            before, trunks = self.pose.position, self._trunks if has_trunks else None
            if isinstance(self._free, Walker):
                self.pose = self._free.step(seconds, controls, noclip, trunks)
            else:
                self.pose = self._free.step(seconds, controls, speed_factor, noclip, trunks)
            self._velocity = [
                (b - a) / (seconds or 1) for a, b in zip(before, self.pose.position, strict=True)
            ]
        else:
            laps, self.seconds = divmod(self.seconds + seconds, self.flight.path.duration)
            self.world.history.play(self.flight.path.events, self.seconds)
            self.pose = self.flight.pose(self.seconds)
        if self.recorder:
            self.recorder.step(seconds, self.pose, self.world.land.edits, self.on_foot)
        return laps > 0


def _if_planned(path: FlightPath) -> FlightPath | None:
    return path if path.name == TOUR_NAME else None
