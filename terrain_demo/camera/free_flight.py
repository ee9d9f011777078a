"""Free flight: the camera under the user's control, with inertia and collisions."""

import math

import numpy as np

from terrain_demo.base.geometry import WORLD_LIMIT, Floats, Pose
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.flight import CLEARANCE
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.world.collision.sliding import deflected
from terrain_demo.world.collision.solids import Solids

RADIUS = 0.6  # metres that the camera keeps from props
_MAX_STEP_SECONDS = 1 / 30
_MAX_FRAME_SECONDS = 1.0  # after a longer stall, the camera does not leap ahead
_MAX_CELLS = 8192  # ground cells crossed in one frame; each is tested, so more would slow the next frame
_TURN_RATE = 75.0  # degrees a second at full tilt
_MAX_ROLL = 45.0  # degrees
_FAST_FACTOR = 5.0
_CEILING = 0.3  # of the usual far limit; the camera coasts on to about twice that, where the haze closes in
# Seconds to close most of the gap to what the pilot asks for.
_MOVE_LAG, _TURN_LAG, _MOUSE_LAG, _ROLL_LAG = 0.25, 0.12, 0.035, 0.5


class FreeFlight:
    """Integrates the flight controls into a pose, sliding along the ground and props."""

    def __init__(self, pose: Pose, solids: Solids) -> None:
        self.pose, self._solids = pose, solids
        self._velocity = np.zeros(3)
        self._turning = np.zeros(2)  # degrees a second of heading and pitch
        self._pending_look = np.zeros(2)  # degrees of mouse movement that are not yet applied

    def step(self, seconds: float, controls: Controls, speed_factor: float, noclip: bool = False) -> Pose:
        """Advance by one frame of `seconds`, and return the new pose. `noclip` turns collisions off."""
        self._pending_look += controls.look
        seconds = min(seconds, _MAX_FRAME_SECONDS)
        steps = math.ceil(seconds / _MAX_STEP_SECONDS)
        for _ in range(steps):
            position, height = self._start_of_step(noclip)
            self._accelerate(seconds / steps, controls, speed_factor, height)
            end = np.clip(position + self._velocity * (seconds / steps), -WORLD_LIMIT, WORLD_LIMIT)
            x, y, z = (end if noclip else self._collide(position, end, _MAX_CELLS / steps)).tolist()
            self.pose = Pose((x, y, z), *self._turn(seconds / steps, controls))
        return self.pose

    def _start_of_step(self, noclip: bool) -> tuple[Floats, float]:
        """Return the position, lifted out of any ground that has risen, and its height above ground."""
        if not noclip:
            return self._solids.lift_above_ground(self.pose.position, RADIUS, CLEARANCE)
        x, y, z = self.pose.position
        return np.array([x, y, z]), abs(z - float(height_at(self._solids.land, x, y)))

    def _accelerate(self, seconds: float, controls: Controls, speed_factor: float, height: float) -> None:
        right, _, forward = Pose(self.pose.position, self.pose.heading, self.pose.pitch).axes()
        wish = right * controls.strafe + forward * controls.forward + (0, 0, controls.lift)
        wish /= max(1.0, float(np.linalg.norm(wish)))
        if height > _CEILING * self._solids.land.view_distance:
            wish[2] = min(wish[2], 0.0)
        # The ground should slide by at much the same rate from any height.
        speed = 10 + 0.7 * min(height, 2000 * max(self._solids.land.cell))
        speed *= speed_factor * (_FAST_FACTOR if controls.fast else 1.0)
        self._velocity += (wish * speed - self._velocity) * _easing(seconds, _MOVE_LAG)

    def _collide(self, start: Floats, end: Floats, max_cells: float) -> Floats:
        """Return where a move really ends, and remove the velocity that points into what it hit."""
        if (cells := math.hypot(*(end - start)[:2] / self._solids.land.cell)) > max_cells:
            end = start + (end - start) * (max_cells / cells)
        glide = self._solids.glide(start, end, RADIUS, CLEARANCE)
        self._velocity[:] = deflected(self._velocity, glide.walls)
        if glide.was_lifted:
            self._velocity[2] = max(self._velocity[2], 0.0)
        return glide.end

    def _turn(self, seconds: float, controls: Controls) -> tuple[float, float, float]:
        """Apply the turning controls, and return the new heading, pitch and roll in degrees."""
        asked = np.array([controls.turn, controls.pitch]) * _TURN_RATE
        self._turning += (asked - self._turning) * _easing(seconds, _TURN_LAG)
        looked = self._pending_look * _easing(seconds, _MOUSE_LAG)
        self._pending_look -= looked
        turn, tilt = (self._turning * seconds + looked).tolist()
        roll = (self.pose.roll + 180) % 360 - 180
        roll += (controls.roll * _MAX_ROLL - roll) * _easing(seconds, _ROLL_LAG)
        return (self.pose.heading + turn) % 360, min(max(self.pose.pitch + tilt, -90.0), 90.0), roll


def _easing(seconds: float, lag: float) -> float:
    """Return the share of a gap that exponential smoothing with time constant `lag` closes in `seconds`."""
    return -math.expm1(-seconds / lag)
