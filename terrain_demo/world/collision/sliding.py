"""Collide and slide: where a moving sphere is stopped, and the direction in which it can go on."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.world.collision.shapes import dot, face_normals, nearest_points, sphere_hits

SKIN = 1e-3  # metres that a sphere stops short, so that a flat wall's seams do not catch it as it slides
_EPSILON = 1e-9
_GRAZING_SINE = 1e-7  # a shallower approach is only the rounding error of a slide along the wall


class Contact(NamedTuple):
    """The first place at which a swept sphere is blocked."""

    fraction: float  # how much of the move can be made
    normal: Floats  # of unit length, pointing away from the wall


def first_contact(triangles: Floats, move: Floats, radius: float) -> Contact | None:
    """Sweep a sphere from the origin through triangles (n, 3, 3). Return its first contact, or None.

    A sphere that already overlaps something may move in any direction but deeper.
    """
    distances = np.linalg.norm(nearest_points(triangles), axis=1)
    is_solid = distances > SKIN / 10  # a centre that lies on a triangle may leave by either side
    if distances.min() < radius - 10 * SKIN:
        is_behind = dot(face_normals(triangles), triangles[:, 0]) > 0
        if is_behind[distances.argmin()]:  # it is inside a wall, and must pass through a face to get out
            is_solid &= ~(is_behind & (distances < 2 * radius))
    radius = min(radius, distances.min(where=distances > SKIN / 10, initial=np.inf) - _EPSILON)
    length = np.linalg.norm(move)
    triangles = triangles[is_solid & (distances <= radius + length)]
    if not len(triangles):
        return None
    fractions = sphere_hits(triangles, move, radius)
    triangles, fractions = triangles[fractions <= 1], fractions[fractions <= 1]
    normals = -nearest_points(triangles - fractions[:, None, None] * move)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    closing = -normals @ move
    if not len(blocking := np.flatnonzero(closing > _GRAZING_SINE * length)):
        return None
    first = blocking[fractions[blocking].argmin()]
    return Contact(max(float(fractions[first] - SKIN / closing[first]), 0.0), normals[first])


def deflected(wish: Floats, walls: list[Floats]) -> Floats:
    """Return the move nearest to `wish` (3,) that goes into none of the walls, given by their unit normals.

    The candidates are a slide along each wall and along the crease of each pair, as in Quake's player
    movement. The result never opposes the wish, so nothing bounces to and fro in a corner.
    """
    if not walls:
        return wish
    creases = [np.cross(a, b) for a, b in combinations(walls, 2)]
    moves = np.array(
        [
            np.zeros(3),
            wish,
            *(wish - wall * (wall @ wish) for wall in walls),
            *(each * (each @ wish) / (each @ each) for each in creases if each @ each > _EPSILON**2),
        ]
    )
    moves = moves[(moves @ np.transpose(walls)).min(axis=1) >= -_EPSILON * np.linalg.norm(moves, axis=1)]
    best: Floats = moves[np.argmax(moves @ wish)]
    return best
