"""Collision queries against all that is solid in a world: the ground, and the props on it."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from terrain_demo.base.geometry import Bools, Floats, box_distances
from terrain_demo.terrain.heightfield import Land, height_at
from terrain_demo.world.collision import surface
from terrain_demo.world.collision.grid import Grid
from terrain_demo.world.collision.shapes import box_interval, face_normals
from terrain_demo.world.collision.sliding import SKIN, Contact, deflected, first_contact
from terrain_demo.world.props import Prop

_MAX_PREPARED_TRIANGLES = 100_000
_MAX_SLIDES = 6  # in one move; what is left of the move after those is dropped
_MIN_MOVE = 1e-9  # metres
_FLOOR, _ROOF = np.array([0, 0, 0.02]), np.array([0, 0, 40.0])  # below and above a point, for what covers it


class Hit(NamedTuple):
    """The place where a ray meets something solid."""

    point: Floats
    normal: Floats  # of unit length, on the side that the shot came from
    is_ground: bool


class Glide(NamedTuple):
    """The result of sliding a sphere through the world."""

    end: Floats
    walls: list[Floats]  # the normals of the surfaces that deflected it
    was_lifted: bool  # whether the ground pushed it up


class Solids:
    """Ray casts, proximity queries and swept spheres. Points have shape (3,), in metres.

    Each prop has its own grid, relative to its origin, which is built when a query first comes near.
    """

    def __init__(self, land: Land, props: Sequence[Prop]) -> None:
        self.land, self._props = land, props
        self._lows = np.reshape([prop.low for prop in props], (-1, 3)) - SKIN
        self._highs = np.reshape([prop.high for prop in props], (-1, 3)) + SKIN
        self._grids: dict[int, Grid] = {}

    def shoot(self, start: ArrayLike, direction: ArrayLike, max_distance: float) -> Hit | None:
        """Return a ray's first hit, or None. The ground is solid only from above, within its map."""
        start, direction = np.asarray(start, np.float64), np.asarray(direction, np.float64)
        move, hit = direction * (max_distance / (math.hypot(*direction) or 1.0)), None
        enter, leave = box_interval(start, move, self._lows, self._highs)
        nearest = 1.0
        for index in np.argsort(enter).tolist():
            if enter[index] <= min(leave[index], nearest):
                grid, origin = self._grid(index)
                local = (start - origin)[None]
                (fraction,), found = grid.first_hits(local, local + move)
                if fraction <= nearest:
                    (normal,) = face_normals(grid.triangles[found].astype(np.float64))
                    nearest = fraction
                    hit = Hit(start + fraction * move, -normal if normal @ move > 0 else normal, False)
        if (before := surface.first_hit(self.land, start, move * nearest)) is None:
            return hit
        point = start + before * nearest * move
        return Hit(point, surface.normal_at(self.land, point), True)

    def near(self, centre: ArrayLike, radius: float) -> Floats:
        """Return the props' triangles that touch a sphere, shape (n, 3, 3)."""
        centre = np.asarray(centre, np.float64)
        close = np.flatnonzero(box_distances(centre, self._lows, self._highs) <= radius)
        found = [
            grid.triangles[grid.touching((centre - origin)[None], np.array([radius], float))[1]] + origin
            for grid, origin in map(self._grid, close.tolist())
        ]
        return np.concatenate([np.empty((0, 3, 3)), *found])

    def are_over(self, points: Floats) -> Bools:
        """Return whether a prop covers each of some points on the ground, shape (n, 3)."""
        is_covered = np.zeros(len(points), np.bool_)
        if len(points):
            low, high = points.min(axis=0) - _FLOOR, points.max(axis=0) + _ROOF
            for index in np.flatnonzero(((self._lows <= high) & (self._highs >= low)).all(axis=1)).tolist():
                under = np.flatnonzero(
                    ((points + _ROOF >= self._lows[index]) & (points - _FLOOR <= self._highs[index])).all(
                        axis=1
                    )
                )
                if len(under):
                    grid, origin = self._grid(index)
                    local = points[under] - origin
                    is_covered[under] |= grid.first_hits(local - _FLOOR, local + _ROOF)[1] >= 0
        return is_covered

    def ground_near(self, centre: ArrayLike, radius: float, max_cells: int = 48) -> Floats:
        """Return the ground's triangles (n, 3, 3) under a circle, coarsened to `max_cells` across."""
        return surface.triangles_under(self.land, np.asarray(centre, np.float64), radius, max_cells)

    def closest(self, point: ArrayLike, max_distance: float) -> Floats | None:
        """Return the nearest point on any prop, or None if there is none within `max_distance`."""
        point, best = np.asarray(point, np.float64), None
        distances = box_distances(point, self._lows, self._highs)
        for index in np.argsort(distances).tolist():
            if distances[index] > max_distance:
                break
            grid, origin = self._grid(index)
            (nearest,), (found,) = grid.closest((point - origin)[None], max_distance)
            if found >= 0:
                best = nearest + origin
                max_distance = math.dist(best, point)
        return best

    def glide(self, start: ArrayLike, end: ArrayLike, radius: float, clearance: float | None = None) -> Glide:
        """Move a sphere, sliding along the props in its way and keeping any `clearance` above the ground.

        It goes by straight legs, each clear of both, so neither the ground nor a prop can push it into the
        other.
        """
        position: Floats = np.array(start, np.float64)
        goal = np.array(end, np.float64)
        wish, was_lifted = goal - position, False
        walls: list[Floats] = []
        for _ in range(_MAX_SLIDES):
            move, before = goal - position, 0.0
            if math.hypot(*move) < _MIN_MOVE:
                break
            for done, corner, is_lifted in self._legs(position, goal, clearance):
                was_lifted |= is_lifted
                if contact := self._first_contact(position, corner, radius):
                    advance = contact.fraction * (corner - position)
                    position = position + advance
                    wish = wish * (1 - before - contact.fraction * (done - before))
                    walls.append(contact.normal)
                    if is_lifted and contact.normal[2] < 0 and math.hypot(*advance) < SKIN:
                        # Wedged under a roof, the ground is a wall like any other.
                        walls.append(surface.normal_at(self.land, position + SKIN * move / math.hypot(*move)))
                    break
                position, before = corner, done
            else:
                break
            goal = position + deflected(wish, walls)
        return Glide(position, walls, was_lifted)

    def lift_above_ground(self, point: ArrayLike, radius: float, clearance: float) -> tuple[Floats, float]:
        """Lift a sphere out of ground that has risen over it. Return its centre and its height above ground.

        If it would then be inside a prop, it goes on up until it is clear.
        """
        point = np.array(point, np.float64)
        ground = float(height_at(self.land, *point[:2]))
        penetration, rise = ground + clearance - point[2], radius / 2
        point[2] = max(point[2], ground + clearance)
        while penetration > SKIN and self.closest(point, radius - SKIN) is not None:
            point[2] += rise
            rise *= 1.5
        return point, float(point[2]) - ground

    def _legs(
        self, start: Floats, end: Floats, clearance: float | None
    ) -> Iterable[tuple[float, Floats, bool]]:
        """Return the legs of a move as `surface.path_over` does, or one straight leg with no clearance."""
        return (
            [(1.0, end, False)] if clearance is None else surface.path_over(self.land, start, end, clearance)
        )

    def _first_contact(self, start: Floats, end: Floats, radius: float) -> Contact | None:
        """Return a swept sphere's first contact with any prop, or None."""
        low, high = np.minimum(start, end) - radius, np.maximum(start, end) + radius
        if not ((self._lows <= high) & (self._highs >= low)).all(axis=1).any():
            return None
        enter, leave = box_interval(start, end - start, self._lows - radius, self._highs + radius)
        found = [
            grid.triangles[grid.near_segment(start - origin, end - origin, radius)] - (start - origin)
            for grid, origin in map(self._grid, np.flatnonzero(enter <= leave).tolist())
        ]
        return first_contact(np.concatenate(found), end - start, radius) if any(map(len, found)) else None

    def prepare(self) -> None:
        """Build the props' grids now, up to a limit on memory, so that no frame has to."""
        room = _MAX_PREPARED_TRIANGLES
        for index, prop in enumerate(self._props):
            room -= sum(len(part.triangles) for part in prop.parts)
            if room >= 0:
                self._grid(index)

    def _grid(self, index: int) -> tuple[Grid, Floats]:
        """Return a prop's grid, building it on first use, and the origin that it is relative to."""
        prop = self._props[index]
        if index not in self._grids:
            self._grids[index] = Grid(np.concatenate([part.positions[part.triangles] for part in prop.parts]))
        return self._grids[index], prop.origin
