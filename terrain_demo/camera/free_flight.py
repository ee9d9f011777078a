"""Free flight: the camera under the user's control, with inertia and collisions."""

import math

import numpy as np

from terrain_demo.base.easing import easing
from terrain_demo.base.geometry import WORLD_LIMIT, Floats, Pose
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.path import CLEARANCE
from terrain_demo.camera.steering import MAX_FRAME_SECONDS, Steering
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.vegetation import MAX_PLANT_HEIGHT
from terrain_demo.world.collision.sliding import deflected
from terrain_demo.world.collision.solids import Solids
from terrain_demo.world.collision.trunks import Trunks

RADIUS = 0.6  # metres that the camera keeps from props
_MAX_STEP_SECONDS = 1 / 30
_MAX_CELLS = 8192  # ground cells crossed in one frame; each is tested, so more would slow the next frame
_FAST_FACTOR = 5.0
_CEILING = 0.3  # of the usual far limit; the camera coasts on to about twice that, where the haze closes in
_MOVE_LAG = 0.25  # seconds to close most of the gap to the speed that the pilot asks for
_TRUNK_GAP, _MAX_TRUNK_TESTS = 0.3, 40  # metres between tests, and their most in one step


class FreeFlight:
    """Integrates the flight controls into a pose, sliding along the ground, props and trunks."""

    def __init__(self, pose: Pose, solids: Solids, hop: float = 0.0) -> None:
        """It starts by coasting up `hop` metres."""
        self.pose, self._solids = pose, solids
        self._velocity = np.array([0.0, 0.0, hop / _MOVE_LAG])
        self._steering = Steering(turn_rate=75.0, max_roll=45.0, turn_lag=0.12, mouse_lag=0.035, roll_lag=0.5)

    def step(
        self,
        seconds: float,
        controls: Controls,
        speed_factor: float,
        noclip: bool = False,
        trunks: Trunks | None = None,
    ) -> Pose:
        """Advance by one frame of `seconds`, and return the new pose. `noclip` turns collisions off."""
        self._steering.look(*controls.look)
        seconds = min(seconds, MAX_FRAME_SECONDS)
        steps = math.ceil(seconds / _MAX_STEP_SECONDS)
        for _ in range(steps):
            position, height = self._start_of_step(noclip)
            self._accelerate(seconds / steps, controls, speed_factor, height)
            end = np.clip(position + self._velocity * (seconds / steps), -WORLD_LIMIT, WORLD_LIMIT)
            if trunks and not noclip and height < MAX_PLANT_HEIGHT:
                end = _round_trunks(position, end, trunks)
            x, y, z = (end if noclip else self._collide(position, end, _MAX_CELLS / steps)).tolist()
            self.pose = Pose((x, y, z), *self._steering.step(self.pose, seconds / steps, controls))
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
        self._velocity += (wish * speed - self._velocity) * easing(seconds, _MOVE_LAG)

    def _collide(self, start: Floats, end: Floats, max_cells: float) -> Floats:
        """Return where a move really ends, and remove the velocity that points into what it hit."""
        if (cells := math.hypot(*(end - start)[:2] / self._solids.land.cell)) > max_cells:
            end = start + (end - start) * (max_cells / cells)
        glide = self._solids.glide(start, end, RADIUS, CLEARANCE)
        self._velocity[:] = deflected(self._velocity, glide.walls)
        if glide.was_lifted:
            self._velocity[2] = max(self._velocity[2], 0.0)
        return glide.end


def _round_trunks(start: Floats, end: Floats, trunks: Trunks) -> Floats:
    """Return where a move ends that slips round the trunks in its way. A very fast one ignores them.

    The velocity is left as it is, so that a wood does not knock the camera off its course.
    """
    tests = max(math.ceil(math.dist(start, end) / _TRUNK_GAP), 1)
    if tests > _MAX_TRUNK_TESTS:
        return end
    (x, y, _), (east, north, _), z = start.tolist(), ((end - start) / tests).tolist(), float(end[2])
    for _ in range(tests):
        x, y = trunks.push_out(x + east, y + north, z, RADIUS)
    return np.array([x, y, z])
