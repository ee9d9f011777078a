"""Who has the camera: a path, or a person."""

from terrain_demo.land.ground import Land
from terrain_demo.world.collision.solids import Solids
from terrain_demo.world.controls import Controls
from terrain_demo.world.flight import Flight
from terrain_demo.world.free_flight import FreeFlight
from terrain_demo.world.path import FlightPath


class Pilot:
    def __init__(self, land: Land, path: FlightPath) -> None:
        self._land = land
        self._free: FreeFlight | None = None
        self.play(path)

    @property
    def on_path(self) -> bool:
        return self._free is None

    def play(self, path: FlightPath) -> None:
        self.flight = Flight(path, self._land)
        self.restart()

    def change_land(self, land: Land) -> None:
        """Go on as before, over other ground."""
        self._land, self.flight = land, Flight(self.flight.path, land)
        self._free = self._free and FreeFlight(self.pose, Solids(land, []))

    def restart(self) -> None:
        self._free = None
        self.seconds = 0.0
        self.pose = self.flight.pose(0.0)

    def take_over(self) -> None:
        if self._free is None:
            self._free = FreeFlight(self.pose, Solids(self._land, []))

    def step(self, seconds: float, controls: Controls, speed_factor: float = 1.0) -> bool:
        """Move the camera on, and say whether that ended a lap of the path."""
        if self._free is not None:
            self.pose = self._free.step(seconds, controls, speed_factor)
            return False
        laps, self.seconds = divmod(self.seconds + seconds, self.flight.path.duration)
        self.pose = self.flight.pose(self.seconds)
        return laps > 0
