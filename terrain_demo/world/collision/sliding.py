"""A sphere among triangles: where it is stopped, and which way it can go on."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from terrain_demo.geometry import Floats
from terrain_demo.world.collision.shapes import dot, face_normals, nearest_points, touches

SKIN = 1e-3  # metres that it stops short, so that the seams of a flat wall do not catch it as it slides
_ROUNDING = 1e-9
_GLANCING = 1e-7  # the sine of an approach that is only the rounding of a slide


class Contact(NamedTuple):
    fraction: float  # of the move, that can be made
    normal: Floats  # away from the wall


def first_contact(triangles: Floats, move: Floats, radius: float) -> Contact | None:
    """For a sphere that starts at the origin. One that overlaps something may go anywhere but deeper."""
    distances = np.linalg.norm(nearest_points(triangles), axis=1)
    is_solid = distances > SKIN / 10  # from on a triangle, both ways are out
    if distances.min() < radius - 10 * SKIN:
        is_behind = dot(face_normals(triangles), triangles[:, 0]) > 0
        if is_behind[distances.argmin()]:  # inside a wall, from where the only way out is through a face
            is_solid &= ~(is_behind & (distances < 2 * radius))
    radius = min(radius, distances.min(where=distances > SKIN / 10, initial=np.inf) - _ROUNDING)
    length = np.linalg.norm(move)
    triangles = triangles[is_solid & (distances <= radius + length)]
    if not len(triangles):
        return None
    fractions = touches(triangles, move, radius)
    triangles, fractions = triangles[fractions <= 1], fractions[fractions <= 1]
    normals = -nearest_points(triangles - fractions[:, None, None] * move)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    closing = -normals @ move
    if not len(blocking := np.flatnonzero(closing > _GLANCING * length)):
        return None
    first = blocking[fractions[blocking].argmin()]
    return Contact(max(float(fractions[first] - SKIN / closing[first]), 0.0), normals[first])


def deflected(wish: Floats, walls: list[Floats]) -> Floats:
    """The move nearest to `wish` that goes into none of the walls, given by their normals.

    It never goes against the wish, which is why nothing bounces to and fro in a corner.
    """
    if not walls:
        return wish
    creases = [np.cross(a, b) for a, b in combinations(walls, 2)]
    moves = np.array(
        [
            np.zeros(3),
            wish,
            *(wish - wall * (wall @ wish) for wall in walls),
            *(each * (each @ wish) / (each @ each) for each in creases if each @ each > _ROUNDING**2),
        ]
    )
    moves = moves[(moves @ np.transpose(walls)).min(axis=1) >= -_ROUNDING * np.linalg.norm(moves, axis=1)]
    best: Floats = moves[np.argmax(moves @ wish)]
    return best
