"""A walker's body: an upright cylinder under gravity, on the ground, on props and among trees.

Only the part above the knee meets walls. Whatever is lower is a floor, which the feet are set on, so steps
need no case of their own. A floor that is too steep is a wall too: the body falls, and is pushed off it.
Lengths are in metres. Everything here is plain floats, as numpy would cost more than the sums do.
"""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.base.easing import easing
from terrain_demo.base.geometry import WORLD_LIMIT, Floats, Point
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.world.collision.cylinder import floor_and_ceiling, push_out
from terrain_demo.world.collision.solids import Solids
from terrain_demo.world.collision.trunks import Trunks

RADIUS, HEIGHT, STEP_HEIGHT = 0.4, 1.9, 0.5
TRUNK_CLEARANCE = 0.6  # more than the radius, so that the near plane does not cut into bark
MAX_SLOPE = 1.0  # rise over run
MAX_STEP_SECONDS = 1 / 120  # so that no step is as long as the radius
JUMP_HEIGHT = 1.0
_GRAVITY = 16.0  # m/s². The true figure feels like floating, with no legs in sight
_MAX_FALL_SPEED, _MAX_SLIDE_SPEED = 55.0, 10.0  # m/s
_GROUND_LAG, _AIR_LAG = 0.08, 0.6  # seconds to close most of the gap to the wanted velocity
_LATE_JUMP = 0.12  # seconds after leaving an edge in which a jump still counts
_REST_SPEED, _BRACED_SPEED = 1e-3, 0.5  # m/s
# The props' triangles are gathered this far round the body, and again when it has moved this far.
_GATHER_RADIUS, _GATHER_AGAIN = 4.0, 1.5
_NUDGE = 1e-3
_NO_TRIANGLES: Floats = np.empty((0, 3, 3))


class _Floor(NamedTuple):
    """What is underfoot at a place, with its slopes east and north, and what is overhead."""

    height: float
    east: float
    north: float
    ceiling: float
    is_steep: bool
    is_ground: bool


class Body:
    """Its feet are at `x`, `y` and `z`. With `noclip` it meets only the ground, and climbs any slope."""

    def __init__(self, feet: Point, solids: Solids) -> None:
        self.noclip = False
        self.trunks: Trunks | None = None
        self.x, self.y, self.z = feet
        self.vx = self.vy = self.vz = 0.0
        self._seconds_aloft, self._is_wedged = 0.0, False
        self.change_solids(solids)

    def change_solids(self, solids: Solids) -> None:
        """Go on in another world, from the nearest place that is on its map."""
        self._solids, self._land = solids, solids.land
        self._gathered_at, self._triangles = (math.inf, math.inf, math.inf), _NO_TRIANGLES
        self.x, self.y = within_map(solids, self.x, self.y)
        self._floor = self._floor_at(self.x, self.y)

    @property
    def is_standing(self) -> bool:
        return self._seconds_aloft == 0

    @property
    def is_on_ground(self) -> bool:
        """Whether it stands on the land or its water, and not on a prop."""
        return self.is_standing and self._floor.is_ground

    def jump(self) -> bool:
        """Jump, if there is anything to jump from. Return whether there was."""
        if self._seconds_aloft > _LATE_JUMP:
            return False
        self.vz, self._seconds_aloft = math.sqrt(2 * _GRAVITY * JUMP_HEIGHT), math.inf
        return True

    def rise_with_ground(self) -> None:
        """Come out on top of ground that has risen, and of any prop that the body is then in."""
        self.z = max(self.z, self._ground(self.x, self.y))
        while (ceiling := self._floor_at(self.x, self.y).ceiling) < self.z + HEIGHT - STEP_HEIGHT:
            self.z = ceiling

    def step(self, seconds: float, east: float, north: float) -> None:
        """Advance by at most MAX_STEP_SECONDS, trying to go at these speeds in m/s."""
        if not (east or north) and self._is_braced():
            self.vx = self.vy = 0.0
            return
        before = self.vx, self.vy, self.vz
        self._accelerate(seconds, east, north)
        x, y = self.x + (before[0] + self.vx) * seconds / 2, self.y + (before[1] + self.vy) * seconds / 2
        z = self.z + (before[2] + self.vz) * seconds / 2
        x, y = self._out_of_walls(x, y)
        floor = self._floor_at(x, y)
        is_sliding = floor.is_steep and floor.height > z
        if is_sliding:
            x, y = self._out_of_walls(*self._slide(x, y, floor, floor.height - z))
            floor = self._floor_at(x, y)
        self.x, self.y, self._floor, self._is_wedged = x, y, floor, is_sliding and floor.is_steep

        # Feet follow the ground downhill and down steps. Wedged between steep floors, they stand too.
        reach = STEP_HEIGHT if self.is_standing else 0.0
        if floor.height > (z + _NUDGE if floor.is_steep else z - reach - _NUDGE**2):
            self.z = floor.height
            if self.vz <= 0:  # a jump goes on over ground that rises with it
                self.vz = self._seconds_aloft = 0.0
        else:
            self.z, self._seconds_aloft = max(z, floor.height), self._seconds_aloft + seconds
            if self.z + HEIGHT > floor.ceiling and self.vz > 0:
                self.z, self.vz = max(floor.ceiling - HEIGHT - _NUDGE, floor.height), 0.0

    def _is_braced(self) -> bool:
        """Return whether it has all but stopped between steep floors, where it would slip to and fro."""
        is_slow = self.is_standing and self._is_wedged and math.hypot(self.vx, self.vy) < _BRACED_SPEED
        return is_slow and self._floor_at(self.x, self.y) == self._floor

    def _accelerate(self, seconds: float, east: float, north: float) -> None:
        if self.is_standing:
            if (speed := math.hypot(east, north)) and not self.noclip:  # the pace is measured along the slope
                rise = min(abs(self._floor.east * east + self._floor.north * north) / speed, MAX_SLOPE)
                east, north = east / math.hypot(1, rise), north / math.hypot(1, rise)
            share = easing(seconds, _GROUND_LAG)
        else:
            share = easing(seconds, _AIR_LAG) if east or north else 0.0
            self.vz = max(self.vz - _GRAVITY * seconds, -_MAX_FALL_SPEED)
        self.vx, self.vy = self.vx + (east - self.vx) * share, self.vy + (north - self.vy) * share
        if not (east or north) and math.hypot(self.vx, self.vy) < _REST_SPEED:
            self.vx = self.vy = 0.0

    def _slide(self, x: float, y: float, floor: _Floor, depth: float) -> tuple[float, float]:
        """Return the place downhill where a steep floor is `depth` lower, and turn the velocity along it."""
        slope = math.hypot(floor.east, floor.north)
        east, north = floor.east / slope, floor.north / slope
        uphill = self.vx * east + self.vy * north
        # Of the speed along the fall line, only that downhill is kept: a run is no way up a cliff.
        along = max(min(uphill, 0.0) + min(self.vz, 0.0) * slope, -_MAX_SLIDE_SPEED * math.hypot(1, slope))
        along /= 1 + slope**2
        if uphill * slope > self.vz:
            self.vx, self.vy = self.vx + (along - uphill) * east, self.vy + (along - uphill) * north
            self.vz = along * slope if self.vz <= 0 else self.vz
        push = min(depth / slope, RADIUS / 2)
        return x - east * push, y - north * push

    def _out_of_walls(self, x: float, y: float) -> tuple[float, float]:
        """Return the nearest free place, and drop the part of the velocity that leads away from it."""
        free = x, y
        if self.trunks and not self.noclip:
            free = self.trunks.push_out(*free, self.z, TRUNK_CLEARANCE)
        if len(triangles := self._near()):
            free = push_out(triangles, *free, self.z + STEP_HEIGHT + _NUDGE**2, self.z + HEIGHT, RADIUS)
        free = within_map(self._solids, *free)
        east, north = free[0] - x, free[1] - y
        if (into := self.vx * east + self.vy * north) < 0:
            into /= east**2 + north**2
            self.vx, self.vy = self.vx - into * east, self.vy - into * north
        return free

    def _floor_at(self, x: float, y: float) -> _Floor:
        ground, ceiling = self._ground(x, y), math.inf
        if len(triangles := self._near()):
            height, east, north, ceiling = floor_and_ceiling(
                triangles, x, y, self.z + STEP_HEIGHT, RADIUS, MAX_SLOPE
            )
            if height > ground:
                return _Floor(height, east, north, ceiling, math.hypot(east, north) > MAX_SLOPE, False)
        east = (self._ground(x + _NUDGE, y) - ground) / _NUDGE
        north = (self._ground(x, y + _NUDGE) - ground) / _NUDGE
        is_steep = (slope := math.hypot(east, north)) > MAX_SLOPE and not self.noclip
        if is_steep:  # unless it is only a step's riser, or the last of a climb
            run = STEP_HEIGHT / MAX_SLOPE / slope
            is_steep = self._ground(x + east * run, y + north * run) > ground + STEP_HEIGHT
        return _Floor(ground, east, north, ceiling, is_steep, True)

    def _ground(self, x: float, y: float) -> float:
        boulder = self.trunks.boulder_height(x, y) if self.trunks and not self.noclip else 0.0
        return float(height_at(self._land, x, y)) + boulder

    def _near(self) -> Floats:
        """Return the props' triangles that the body could touch, shape (n, 3, 3)."""
        if self.noclip:
            return _NO_TRIANGLES
        if math.dist(middle := (self.x, self.y, self.z + HEIGHT / 2), self._gathered_at) > _GATHER_AGAIN:
            self._gathered_at, self._triangles = middle, self._solids.near(middle, _GATHER_RADIUS)
        return self._triangles


def within_map(solids: Solids, x: float, y: float) -> tuple[float, float]:
    """Return the nearest place to (x, y) at which a body is wholly on the land."""

    def clamped(place: float, axis: int) -> float:
        if (samples := solids.land.samples) is None:
            return min(max(place, -WORLD_LIMIT), WORLD_LIMIT)
        end = (samples[axis] - 1) * solids.land.cell[axis]
        margin = min(RADIUS, end / 2)
        return float(min(max(place, margin), end - margin))

    return clamped(x, 0), clamped(y, 1)
