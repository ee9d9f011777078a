"""Flying by hand."""

import math

import numpy as np

from terrain_demo.geometry import WORLD_LIMIT, Pose
from terrain_demo.land.ground import Land, height_at
from terrain_demo.world.controls import Controls
from terrain_demo.world.flight import CLEARANCE

_LONGEST_STEP = 1 / 30
_LONGEST_FRAME = 1.0  # a longer hitch is not flown through blind
_TURN_RATE = 75.0  # degrees a second at full tilt
_FULL_ROLL = 45.0
_FAST = 5.0
# Seconds to close most of the gap to what the pilot asks for.
_MOVE_LAG, _TURN_LAG, _MOUSE_LAG, _ROLL_LAG = 0.25, 0.12, 0.035, 0.5


class FreeFlight:
    def __init__(self, pose: Pose, land: Land) -> None:
        self.pose, self._land = pose, land
        self._velocity = np.zeros(3)
        self._turning = np.zeros(2)  # degrees a second of heading and pitch
        self._unturned = np.zeros(2)  # degrees that the mouse has asked for and not yet got
        self._ground = float(height_at(land, *pose.position[:2]))

    def step(self, seconds: float, controls: Controls, speed_factor: float) -> Pose:
        self._unturned += controls.look
        seconds = min(seconds, _LONGEST_FRAME)
        steps = math.ceil(seconds / _LONGEST_STEP)
        for _ in range(steps):
            self._advance(seconds / steps, controls, speed_factor)
        return self.pose

    def _advance(self, seconds: float, controls: Controls, speed_factor: float) -> None:
        def closed(lag: float) -> float:
            return -math.expm1(-seconds / lag)

        pose = self.pose
        self._turning += (np.array([controls.turn, controls.pitch]) * _TURN_RATE - self._turning) * closed(
            _TURN_LAG
        )
        looked = self._unturned * closed(_MOUSE_LAG)
        self._unturned -= looked
        turn, tilt = (self._turning * seconds + looked).tolist()
        roll = (pose.roll + 180) % 360 - 180
        roll += (controls.roll * _FULL_ROLL - roll) * closed(_ROLL_LAG)

        right, _, forward = Pose(pose.position, pose.heading, pose.pitch).axes()
        wish = right * controls.strafe + forward * controls.forward + (0, 0, controls.lift)
        wish /= max(1.0, float(np.linalg.norm(wish)))
        # The ground should slide by at much the same rate from any height.
        speed = 10 + 0.7 * min(max(pose.position[2] - self._ground, 0.0), 2000 * max(self._land.cell))
        speed *= speed_factor * (_FAST if controls.fast else 1.0)
        self._velocity += (wish * speed - self._velocity) * closed(_MOVE_LAG)

        x, y, z = np.clip(pose.position + self._velocity * seconds, -WORLD_LIMIT, WORLD_LIMIT).tolist()
        if (x, y) != pose.position[:2]:
            self._ground = float(height_at(self._land, x, y))
        if z < self._ground + CLEARANCE:
            z = self._ground + CLEARANCE
            self._velocity[2] = max(self._velocity[2], 0.0)
        self.pose = Pose(
            (x, y, z), (pose.heading + turn) % 360, min(max(pose.pitch + tilt, -90.0), 90.0), roll
        )
