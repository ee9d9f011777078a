"""A console over a land and a pilot, with no window."""

from pathlib import Path

import numpy as np

from terrain_demo.camera.controls import Controls
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.camera.pilot import Pilot
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.flight_commands import FlightCommands
from terrain_demo.console.interpreter import Line
from terrain_demo.console.land_commands import LandCommands
from terrain_demo.settings import Settings
from terrain_demo.world.world import World
from tests.support import lands


class Session:
    def __init__(self, unasked="", land=None):
        self.settings, self.world = Settings(), World.of_map(land or lands.hills())
        self.console = new_console(self.settings)
        if unasked:
            Path("terrain.cfg").write_text(unasked)
            self.console.run_cfg(Path("terrain.cfg"), is_trusted=False)
        self.console.lands.start([])
        self.pilot = Pilot(self.world, FlightPath("still", [Key(0, (1500, 1500, 600), 0, -45)], False))
        self.land = LandCommands(self.console, lambda: self.world)
        self.console.attach(self.land, FlightCommands(self.console, self.pilot, self.land.dig))
        self.console.start(has_frames=True)

    def type(self, line):
        """Returns what was printed."""
        self.console.log.clear()
        self.console.submit(line if isinstance(line, Line) else Line(line))
        return "\n".join(text for text, _ in self.console.log)

    def fly(self, seconds, **controls):
        poses = []
        for _ in range(round(seconds * 30)):
            self.pilot.step(1 / 30, Controls(**controls))
            poses.append(self.pilot.pose)
        return poses

    def heights(self):
        return self.world.land.heights(np.arange(257), np.arange(257)[:, None])
