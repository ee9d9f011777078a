"""Plain solids: boxes, beams, walls and things turned on a lathe."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from art.buildings.finishes import Finish
from art.buildings.mesh import UP, Mesh, Spot, cuts, grid, unit

Point = tuple[float, float, float]
Profile = Sequence[tuple[float, float]]  # (outwards, height), upwards on the outside


def rectangle(width: float, depth: float) -> list[Spot]:
    """Anticlockwise from the south-west corner, about the origin."""
    x, y = width / 2, depth / 2
    return [(-x, -y), (x, -y), (x, y), (-x, y)]


def edges(outline: Sequence[Spot]) -> list[tuple[Spot, Spot]]:
    return list(pairwise([*outline, outline[0]]))


def prism(
    mesh: Mesh, finish: Finish, outline: Sequence[Spot], low: float, high: float, floor: bool = False
) -> None:
    for start, end in edges(outline):
        mesh.face(finish, [(*start, low), (*end, low), (*end, high), (*start, high)])
    mesh.face(finish, [(*spot, high) for spot in outline])
    if floor:
        mesh.face(finish, [(*spot, low) for spot in reversed(outline)])


def box(mesh: Mesh, finish: Finish, low: Point, high: Point, floor: bool = False) -> None:
    outline = [(low[0], low[1]), (high[0], low[1]), (high[0], high[1]), (low[0], high[1])]
    prism(mesh, finish, outline, low[2], high[2], floor)


def beam(mesh: Mesh, finish: Finish, start: Point, end: Point, width: float, ends: bool = False) -> None:
    """A square timber."""
    a, b = np.array(start), np.array(end)
    axis = unit(b - a)
    side = unit(np.cross(axis, UP if abs(axis[2]) < 0.999 else (0, 1, 0))) * width / 2
    other = np.cross(axis, side)
    ring = [side + other, other - side, -side - other, side - other]
    for p, q in pairwise([*ring, ring[0]]):
        mesh.face(finish, [a + p, a + q, b + q, b + p], grain=axis)
    if ends:
        mesh.face(finish, [b + p for p in ring])
        mesh.face(finish, [a + p for p in reversed(ring)])


def sweep(mesh: Mesh, finish: Finish, length: float, profile: Profile, step: float = 6.0) -> None:
    """A profile drawn along x. Outwards is -y."""
    for (out0, z0), (out1, z1) in pairwise(profile):
        corners = [(0, -out0, z0), (length, -out0, z0), (length, -out1, z1), (0, -out1, z1)]
        mesh.sheet(finish, corners, cuts(length, step), (0, 1))


def girdle(mesh: Mesh, finish: Finish, size: Spot, profile: Profile, step: float = 6.0) -> None:
    """A profile drawn round a rectangle, mitred at the corners."""
    for start, end in edges(rectangle(*size)):
        with mesh.along(start, end) as length:
            for (a, low), (b, high) in pairwise(profile):
                corners = [(-a, -a, low), (length + a, -a, low), (length + b, -b, high), (-b, -b, high)]
                mesh.sheet(finish, corners, cuts(length, step), (0, 1))


def lathe(mesh: Mesh, finish: Finish, profile: Profile, sides: int = 16) -> None:
    """A profile of (radius, height) turned about z, shaded smooth round it and over gentle bends."""
    steps = np.diff(np.array(profile, dtype=np.float64), axis=0)
    slopes = unit(steps[:, ::-1] * (1, -1))
    half = math.sin(math.pi / sides)
    climbed = profile[0][1]
    for band, ends in enumerate(pairwise(profile)):
        beside = slopes[[max(band - 1, 0), min(band + 1, len(slopes) - 1)]]
        leans = [unit(slopes[band] + other * (other @ slopes[band] > 0.88)) for other in beside]
        heights = climbed, climbed + float(np.hypot(*steps[band]))
        climbed = heights[1]
        for side in range(sides):
            points, normals, metres = [], [], []
            for (radius, z), (out, up), v in zip(ends, leans, heights, strict=True):
                for edge in (0, 1):
                    angle = math.tau * (side + edge - 0.5) / sides
                    cos, sin = math.cos(angle), math.sin(angle)
                    points.append((radius * cos, radius * sin, z))
                    normals.append((out * cos, out * sin, up))
                    # Each facet is laid flat by itself: one wrap would squeeze a cone's texture to a point.
                    metres.append((half * (side * (ends[0][0] + ends[1][0]) + radius * (2 * edge - 1)), v))
            mesh.add(finish, np.array(points), np.array(normals), np.array(metres), grid(2, 2))
