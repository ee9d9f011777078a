"""Things fixed to walls and roofs. A wall runs along x and faces -y."""

import math
from collections.abc import Sequence

import numpy as np

from art.buildings import finishes
from art.buildings.finishes import Finish
from art.buildings.mesh import Mesh, Spot
from art.buildings.shapes import beam, box, edges, girdle, lathe

WIND = 25.0  # degrees anticlockwise from east that every pennant streams towards


def panel(mesh: Mesh, finish: Finish, outline: Sequence[Spot], proud: float) -> None:
    mesh.face(finish, [(x, -proud, z) for x, z in outline])


def arch(width: float, height: float, steps: int) -> list[Spot]:
    """A doorway's outline from its bottom left: square with 1 step, pointed with 2, rounder with more."""
    radius = width / 2
    spring = height if steps == 1 else height - radius
    angles = [math.pi * i / steps for i in range(steps + 1)]
    return [
        (-radius, 0),
        (radius, 0),
        *((radius * math.cos(a), spring + radius * math.sin(a)) for a in angles),
    ]


def opening(
    mesh: Mesh,
    place: Spot,
    size: Spot,
    steps: int = 2,
    fill: Finish = finishes.GLASS,
    surround: Finish = finishes.DRESSED_STONE,
    border: float = 0.25,
) -> None:
    """A window or door in a chamfered surround. `place` is the middle of its sill."""
    inner = arch(*size, steps)
    outer = [(x, z - border) for x, z in arch(size[0] + 2 * border, size[1] + 2.2 * border, steps)]
    with mesh.at(place[0], 0, place[1]):
        panel(mesh, _glazing(mesh, fill), inner, 0.16)
        for (a, b), (c, d) in zip(edges(outer), edges(inner), strict=True):
            mesh.face(surround, [(a[0], 0, a[1]), (b[0], 0, b[1]), (d[0], -0.16, d[1]), (c[0], -0.16, c[1])])


def _glazing(mesh: Mesh, fill: Finish) -> Finish:
    """Light about three windows in five, each a little differently, by the number of faces so far."""
    chance = len(mesh.patches) * 0.618034 % 1
    if fill is not finishes.GLASS or chance > 0.6:
        return fill
    return Finish("lit_window", (0.07 + 0.14 * chance, 0.1 + 0.1 * chance, 0.15))


def loophole(mesh: Mesh, x: float, z: float) -> None:
    panel(
        mesh,
        finishes.DARKNESS,
        [(x - 0.15, z), (x + 0.15, z), (x + 0.15, z + 1.7), (x - 0.15, z + 1.7)],
        0.07,
    )


def strip(mesh: Mesh, finish: Finish, start: Spot, end: Spot, width: float, proud: float) -> None:
    """A board lying on the wall. Boards that cross need `proud` to differ by 5 cm."""
    a, b = np.array(start), np.array(end)
    run = (b - a) / math.dist(start, end)
    side = np.array([-run[1], run[0]]) * width / 2
    corners = [(x, -proud, z) for x, z in (a - side, b - side, b + side, a + side)]
    mesh.face(finish, corners, grain=(run[0], 0, run[1]))


def corbel(mesh: Mesh, x: float, top: float, reach: float) -> None:
    left, right = (
        [(x + dx, 0.1, top - 1.9 * reach), (x + dx, -reach, top), (x + dx, 0.1, top)] for dx in (-0.25, 0.25)
    )
    mesh.face(finishes.WARM_STONE, [left[0], right[0], right[1], left[1]])
    mesh.face(finishes.STONE, left)
    mesh.face(finishes.STONE, right[::-1])


def chimney(mesh: Mesh, x: float, y: float, low: float, high: float) -> None:
    with mesh.at(x, y):
        girdle(mesh, finishes.STONE, (1.0, 1.3), [(0, low), (0, high - 0.35)])
        box(mesh, finishes.DRESSED_STONE, (-0.62, -0.77, high - 0.35), (0.62, 0.77, high), floor=True)
        for pot in (-0.33, 0.33):
            with mesh.at(0, pot):
                lathe(mesh, finishes.RIDGE_TILE, [(0.22, high), (0.17, high + 0.6)], 5)
                lathe(mesh, finishes.DARKNESS, [(0.17, high + 0.6), (0, high + 0.6)], 5)


def pennant(mesh: Mesh, base: float, length: float, cloth: Finish = finishes.CRIMSON) -> None:
    top = base + 0.85 * length
    beam(mesh, finishes.IRON, (0, 0, base - 0.5), (0, 0, top + 0.2), 0.14)
    with mesh.at(0, 0, top - 0.18 * length, WIND):
        along = np.linspace(0, 1, 6)
        spine = np.column_stack([along, 0.11 * np.sin(8 * along) * along**0.5, -0.1 * along**2]) * length
        hoist = np.outer(1 - 0.9 * along, (0, 0, 0.17 * length))
        low, high = spine - hoist, spine + hoist
        for i in range(len(along) - 1):
            corners = np.array([low[i], low[i + 1], high[i + 1], high[i]])
            # Its two sides stand apart, so that they do not fight where back faces are drawn too.
            mesh.face(cloth, corners - (0, 0.04, 0))
            mesh.face(cloth, corners[::-1] + np.array((0, 0.04, 0)))
