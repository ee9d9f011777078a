"""Walking: the camera as the eye of a body on its feet.

The body is set down at once under the camera, and the eye swoops down to it. From then on the eye rides on
a spring, which rounds off steps and bends the knees on landing, but does not lag on a steady slope.
"""

import math
from dataclasses import replace

import numpy as np

from terrain_demo.base.easing import easing, smoothstep
from terrain_demo.base.geometry import Point, Pose
from terrain_demo.camera.body import MAX_STEP_SECONDS, Body, within_map
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.steering import MAX_FRAME_SECONDS, Steering
from terrain_demo.terrain.heightfield import Land, height_at
from terrain_demo.terrain.points import grid_points
from terrain_demo.world.collision.solids import Solids
from terrain_demo.world.collision.trunks import Trunks

EYE_HEIGHT, SWIMMING_EYE_HEIGHT = 1.7, 0.6  # metres above the feet, and above deep water
MIN_EYE_HEIGHT = 0.3  # metres above the ground or the water, whatever happens
WALKING_SPEED, RUNNING_SPEED = 3.0, 7.5  # m/s
_SWIMMING_PACE = 0.5  # of those
_MAX_SINK = EYE_HEIGHT - SWIMMING_EYE_HEIGHT
_SINK_LAG = 0.25  # seconds
_EARLY_JUMP = 0.12  # seconds before landing in which a jump still counts
_JUMP_LIFT = 0.5  # of the lift control's travel
_SPRING = 18.0  # radians a second; it is critically damped
_MAX_SAG, _MAX_STRETCH = 0.45, 0.15  # metres that the eye may be below its place, and above it
_AT_REST = 1e-4  # metres
_MIN_SWOOP, _MAX_SWOOP, _SWOOP_PER_DECADE = 0.3, 3.0, 0.75  # seconds
_SWOOP_SCALE = 3.0  # metres: from further off, the distance shrinks by a steady ratio
_LANDING_PITCH = -3.0  # degrees


class Walker:
    """Integrates the controls into the pose of someone who walks, runs, jumps and swims."""

    def __init__(self, pose: Pose, solids: Solids) -> None:
        self.pose, self._solids = pose, solids
        self._steering = Steering(turn_rate=130.0, max_roll=0.0, turn_lag=0.06, mouse_lag=0.0, roll_lag=0.2)
        self._body = body = Body(_footing(pose.position, solids), solids)
        self._swoop = _Swoop(pose, (body.x, body.y, body.z + EYE_HEIGHT))
        self._spring = self._eye_speed = 0.0  # metres above its place, and m/s upwards
        self._water, self._sink = _Water(solids.land), 0.0  # the feet's metres under it
        self._jump_seconds = 0.0  # for which a jump is still wanted

    @property
    def destination(self) -> Pose | None:
        """Where the eye will land, while it swoops down."""
        body = self._body
        landed = Pose((body.x, body.y, body.z + EYE_HEIGHT), self.pose.heading, _LANDING_PITCH)
        return landed if self._swoop.left else None

    def change_solids(self, solids: Solids) -> None:
        """Walk on in another world, as high above its ground as above the last one's."""
        body = self._body
        height = body.z - float(height_at(self._solids.land, body.x, body.y))
        body.change_solids(solids)
        body.z = float(height_at(solids.land, body.x, body.y)) + height
        self._solids, self._water = solids, _Water(solids.land)

    def step(
        self, seconds: float, controls: Controls, noclip: bool = False, trunks: Trunks | None = None
    ) -> Pose:
        """Advance by one frame of `seconds`, and return the pose. `noclip` leaves only the ground solid."""
        self._body.noclip, self._body.trunks = noclip, trunks
        self._body.rise_with_ground()
        self._steering.look(*controls.look)
        if controls.jump:
            self._jump_seconds = _EARLY_JUMP
        seconds = min(seconds, MAX_FRAME_SECONDS)
        steps = math.ceil(seconds / MAX_STEP_SECONDS)
        for _ in range(steps):
            heading, pitch, roll = self._steering.step(self.pose, seconds / steps, controls)
            self._move(seconds / steps, Controls() if self._swoop.is_far else controls, heading)
            pitch = min(max(pitch + self._swoop.step(seconds / steps), -90.0), 90.0)
            self.pose = Pose(self.pose.position, heading, pitch, roll)
        self.pose = replace(self.pose, position=self._eye())
        return self.pose

    def _move(self, seconds: float, controls: Controls, heading: float) -> None:
        body, before = self._body, self._body.z
        if controls.lift > _JUMP_LIFT:
            self._jump_seconds = max(self._jump_seconds, seconds)
        if self._jump_seconds > 0 and self._sink < 0.8 * _MAX_SINK and body.jump():
            self._jump_seconds = 0.0
        self._jump_seconds -= seconds
        speed = RUNNING_SPEED if controls.fast else WALKING_SPEED
        speed *= 1 - (1 - _SWIMMING_PACE) * self._sink / _MAX_SINK
        speed /= max(math.hypot(controls.strafe, controls.forward), 1.0)
        east, north = speed * math.sin(math.radians(heading)), speed * math.cos(math.radians(heading))
        body.step(
            seconds,
            east * controls.forward + north * controls.strafe,
            north * controls.forward - east * controls.strafe,
        )
        self._follow_feet(seconds, (body.z - before) / seconds)
        self._wade(seconds)

    def _follow_feet(self, seconds: float, feet_speed: float) -> None:
        """Advance the eye's spring exactly, while the feet rise at a steady `feet_speed` in m/s."""
        decay, rate = math.exp(-_SPRING * seconds), self._eye_speed - feet_speed + _SPRING * self._spring
        spring = (self._spring + rate * seconds) * decay
        self._spring = min(max(spring, -_MAX_SAG), _MAX_STRETCH)
        self._eye_speed = feet_speed + rate * decay - _SPRING * spring
        if abs(spring) + abs(self._eye_speed) < _AT_REST:
            self._spring = self._eye_speed = 0.0
        elif self._spring != spring:  # the knees can do no more
            self._eye_speed = self._body.vz

    def _wade(self, seconds: float) -> None:
        """Sink into any water, whose surface is the ground, until it is deep enough to swim."""
        body = self._body
        depth = min(max(self._water.depth(body.x, body.y), 0.0), _MAX_SINK) if body.is_on_ground else 0.0
        gap = depth - self._sink
        self._sink += gap * easing(seconds, _SINK_LAG) if abs(gap) > _AT_REST else gap

    def _eye(self) -> Point:
        body, (east, north, up) = self._body, self._swoop.offset
        x, y, z = body.x + east, body.y + north, body.z + EYE_HEIGHT + self._spring - self._sink + up
        return x, y, max(z, float(height_at(self._solids.land, x, y)) + MIN_EYE_HEIGHT)


class _Swoop:
    """The eye's way from a pose to its place on the body, on which it also comes to look ahead."""

    def __init__(self, pose: Pose, end: Point) -> None:
        self._way = [start - stop for start, stop in zip(pose.position, end, strict=True)]
        self._length = math.hypot(*self._way)
        self._folds = math.log1p(self._length / _SWOOP_SCALE)
        self._seconds = min(_MIN_SWOOP + _SWOOP_PER_DECADE * self._folds / math.log(10), _MAX_SWOOP)
        # A short drop keeps its view.
        self._turn = (_LANDING_PITCH - pose.pitch) * min(self._length / 20, 1.0)
        self._time = 0.0
        self.left = 1.0  # the part of it that is still to go

    @property
    def offset(self) -> list[float]:
        """The metres east, north and up from the end to the eye."""
        share = math.expm1(self._folds * self.left) / math.expm1(self._folds) if self._folds else 0.0
        return [each * share for each in self._way]

    @property
    def is_far(self) -> bool:
        """Whether the eye is still more than a few metres from the body."""
        return self._folds * self.left > 1

    def step(self, seconds: float) -> float:
        """Advance, and return the degrees by which the view pitches up."""
        self._time += seconds
        before, self.left = self.left, 1 - smoothstep(self._time / self._seconds)
        return self._turn * (before - self.left)


class _Water:
    """The water's depth, interpolated between a land's samples as the picture's shores are."""

    def __init__(self, land: Land) -> None:
        self._land = land
        self._cell: tuple[int, int, float] | None = None  # with its height, which an edit changes
        self._corners: list[float] = []

    def depth(self, x: float, y: float) -> float:
        """Return the depth in metres, which is negative on dry land."""
        width, length = self._land.cell
        (column, east), (row, north) = divmod(x / width, 1), divmod(y / length, 1)
        cell = (
            int(column),
            int(row),
            float(height_at(self._land, (column + 0.5) * width, (row + 0.5) * length)),
        )
        if cell != self._cell:
            corners = grid_points(np.array([column, column + 1]) * width, np.array([row, row + 1]) * length)
            self._cell, self._corners = cell, self._land.patch(*corners, with_cover=False).water.tolist()
        a, b, c, d = self._corners
        return (a + (b - a) * east) * (1 - north) + (c + (d - c) * east) * north


def _footing(eye: Point, solids: Solids) -> Point:
    """Return the first solid place under the eye, or on the map's edge if the eye is beyond that."""
    x, y = within_map(solids, *eye[:2])
    ground = float(height_at(solids.land, x, y))
    hit = solids.shoot((x, y, eye[2]), (0, 0, -1), eye[2] - ground) if eye[2] > ground else None
    return x, y, float(hit.point[2]) if hit else ground
