"""Battlements, curtain walls and round towers."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from art.buildings import finishes
from art.buildings.finishes import Finish
from art.buildings.fittings import corbel, loophole, opening, pennant
from art.buildings.mesh import FOOTING, Mesh, Spot, centres
from art.buildings.shapes import box, edges, girdle, lathe, prism, rectangle, sweep

BREASTWORK = 1.1  # from the walk to the bottom of a crenel
MERLON = 1.25
PARAPET = 0.6  # its thickness
JUT = 0.7  # of a corbelled parapet


def merlons(mesh: Mesh, finish: Finish, start: float, end: float, y: float, z: float) -> None:
    for x in centres(end - start, 2.6):
        box(mesh, finish, (start + x - 0.8, y, z), (start + x + 0.8, y + PARAPET, z + MERLON))


def curtain_wall(mesh: Mesh, start: Spot, end: Spot, walk: float) -> None:
    """Its outer face is on the right, going from start to end. Towers must hide both ends."""
    sill, jut = walk + BREASTWORK, 0.35
    with mesh.along(start, end) as length:
        outside = [(2.1, FOOTING), (1.3, 0), (0, 4.5), (0, walk - 2.5), (0, walk - 0.6), (jut, walk - 0.6)]
        parapet = [(jut, sill), (jut - PARAPET, sill), (jut - PARAPET, walk)]
        sweep(mesh, finishes.STONE, length, [*outside, *parapet])
        sweep(mesh, finishes.PAVING, length, [parapet[-1], (-2.6, walk)])
        sweep(mesh, finishes.STONE, length, [(-2.6, walk), (-2.6, 3), (-2.6, 0)])
        merlons(mesh, finishes.STONE, 2, length - 2, -jut, sill)
        for x in centres(length, 6.5)[1:-1]:
            loophole(mesh, x, walk - 4.2)
        for x in centres(length - 6, 2.6):
            corbel(mesh, x + 3, walk - 0.6, jut)


def square_battlements(mesh: Mesh, finish: Finish, size: Spot, walk: float) -> None:
    """A corbelled parapet and a flat roof, on walls that end a metre below the walk."""
    sill = walk + BREASTWORK
    rim = [(0, walk - 1), (JUT, walk - 1), (JUT, sill), (JUT - PARAPET, sill), (JUT - PARAPET, walk)]
    girdle(mesh, finish, size, rim)
    floor = rectangle(size[0] + 2 * (JUT - PARAPET), size[1] + 2 * (JUT - PARAPET))
    mesh.sheet(finishes.PAVING, [(*spot, walk) for spot in floor], (0, 0.5, 1), (0, 0.5, 1))
    for start, end in edges(rectangle(*size)):
        with mesh.along(start, end) as length:
            merlons(mesh, finish, 0, length, -JUT, sill)
            for x in centres(length, 1.5):
                corbel(mesh, x, walk - 1, JUT)


@contextmanager
def facet(mesh: Mesh, radius: float, side: int, sides: int) -> Iterator[None]:
    """Build on one flat of a round tower as on a wall. Flat 0 faces east."""
    with mesh.at(0, 0, turn=90 + 360 * side / sides), mesh.at(0, -radius * math.cos(math.pi / sides)):
        yield


def shaft(mesh: Mesh, finish: Finish, radius: float, top: float, sides: int = 16) -> None:
    """The body of a round tower, with a battered foot, loopholes and a ring of windows."""
    foot = [(radius + 2.1, FOOTING), (radius + 1.3, 0), (radius, 5)]
    lathe(mesh, finish, [*foot, *((radius, z) for z in (top / 2 + 1, top - 3, top))], sides)
    for storey, z in enumerate(range(7, int(top) - 7, 5)):
        for side in range(storey % 2 * 2, sides, 4):
            with facet(mesh, radius, side, sides):
                loophole(mesh, 0, z)
    for side in range(0, sides, 4):
        with facet(mesh, radius, side, sides):
            opening(mesh, (0, top - 4.6), (0.8, 1.8))


def corbel_ring(mesh: Mesh, radius: float, z: float, sides: int, reach: float = JUT) -> None:
    for side in range(sides):
        with facet(mesh, radius, side, sides):
            corbel(mesh, 0, z, reach - 0.05)


def round_battlements(
    mesh: Mesh, finish: Finish, radius: float, z: float, sides: int = 16, jut: float = JUT
) -> None:
    outer, walk = radius + jut, z + 1
    inner, sill = outer - PARAPET, walk + BREASTWORK
    corbel_ring(mesh, radius, z, sides, jut)
    lathe(mesh, finish, [(radius, z), (outer, z), (outer, sill), (inner, sill), (inner, walk)], sides)
    lathe(mesh, finishes.PAVING, [(inner, walk), (0, walk)], sides)
    cos, sin = math.cos(math.pi / sides), math.sin(math.pi / sides)
    outline = [(r * cos, r * sin * hand) for r, hand in ((inner, -1), (outer, -1), (outer, 1), (inner, 1))]
    for side in range(0, sides, 2):
        with mesh.at(0, 0, turn=360 * side / sides):
            prism(mesh, finish, outline, sill, sill + MERLON)


def spire(mesh: Mesh, finish: Finish, radius: float, z: float, height: float, sides: int = 16) -> None:
    """A conical roof that flares at the eaves, on a wall of the given radius."""
    eaves = radius + 0.35 + 0.06 * radius
    lathe(mesh, finishes.DARK_OAK, [(radius, z), (eaves, z - 0.15)], sides)
    curve = [(1, -0.15 / height), (0.74, 0.15), (0.38, 0.53), (0.03, 0.97)]
    lathe(mesh, finish, [(eaves * r, z + height * h) for r, h in curve], sides)
    lathe(mesh, finishes.LEAD, [(0.11 * eaves, z + 0.84 * height), (0, z + height + 1.2)], 5)


def open_tower(mesh: Mesh, spot: Spot, radius: float, top: float) -> None:
    with mesh.at(*spot):
        shaft(mesh, finishes.STONE, radius, top)
        round_battlements(mesh, finishes.STONE, radius, top)


def roofed_tower(
    mesh: Mesh, spot: Spot, radius: float, top: float, roof: Finish, flag: Finish | None = None
) -> None:
    """A jutting upper room under a spire."""
    room, eaves, height = radius + JUT, top + 3.2, 2.3 * radius
    with mesh.at(*spot):
        shaft(mesh, finishes.STONE, radius, top)
        corbel_ring(mesh, radius, top, 16)
        lathe(mesh, finishes.WARM_STONE, [(radius, top), (room, top), (room, eaves)])
        for side in range(0, 16, 2):
            with facet(mesh, room, side, 16):
                loophole(mesh, 0, top + 0.8)
        spire(mesh, roof, room, eaves, height)
        if flag:
            pennant(mesh, eaves + height + 0.5, 4.5, flag)


def turret(mesh: Mesh, spot: Spot, radius: float, low: float, high: float, roof: Finish) -> None:
    """A small tower that grows out of a wall."""
    with mesh.at(*spot):
        lathe(
            mesh,
            finishes.WARM_STONE,
            [(0, low - 1.7 * radius), (radius, low), (radius, high - 2), (radius, high)],
            10,
        )
        for side in range(0, 10, 2):
            with facet(mesh, radius, side, 10):
                loophole(mesh, 0, high - 2.5)
        spire(mesh, roof, radius, high, 3.3 * radius, 10)
