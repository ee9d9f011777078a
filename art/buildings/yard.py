"""What stands about in a yard: wells, hay, carts, barrels and fences."""

import math
from collections.abc import Sequence
from itertools import pairwise

from art.buildings import finishes
from art.buildings.finishes import GREY_WOOD, OAK, Finish
from art.buildings.houses import slope
from art.buildings.mesh import Mesh, Spot, cuts
from art.buildings.shapes import beam, box, girdle, lathe, rectangle


def well(mesh: Mesh, roof: Finish) -> None:
    lathe(mesh, finishes.STONE, [(1.1, -1), (1.1, 0.9), (0.8, 0.9), (0.8, 0.3)], 10)
    lathe(mesh, finishes.DARKNESS, [(0.8, 0.3), (0, 0.3)], 10)
    beam(mesh, OAK, (-1.2, 0, 1.6), (1.2, 0, 1.6), 0.11, ends=True)
    beam(mesh, finishes.IRON, (0, 0, 0.3), (0, 0, 1.6), 0.04)
    for turn in (0, 180):
        with mesh.at(0, 0, turn=turn):
            beam(mesh, OAK, (0.95, 0, 0.9), (0.95, 0, 2.9), 0.22)
            slope(mesh, roof, 1.35, (-1.1, 2.1), (0, 2.9))


def haystack(mesh: Mesh, x: float, y: float, size: float) -> None:
    shape = [(0.8, -0.5), (0.85, 0), (1, 0.6), (0.93, 1.0), (0.68, 1.45), (0.33, 1.82), (0, 2.0)]
    with mesh.at(x, y):
        lathe(mesh, finishes.STRAW, [(r * size, z * size) for r, z in shape], 12)
        beam(mesh, OAK, (0, 0, 1.9 * size), (0.1, 0, 2 * size + 0.8), 0.1)


def barrel(mesh: Mesh, x: float, y: float) -> None:
    with mesh.at(x, y):
        lathe(mesh, OAK, [(0.3, -0.2), (0.43, 0.5), (0.35, 1), (0, 1)], 7)


def woodpile(mesh: Mesh) -> None:
    for layer, count in enumerate((7, 6, 4)):
        for log in range(count):
            x, z = 0.36 * (log - count / 2), 0.15 + 0.3 * layer
            y = 0.12 * math.sin(5 * log + 2 * layer)
            beam(
                mesh,
                OAK if (log + layer) % 3 else GREY_WOOD,
                (x, y - 0.6, z),
                (x, y + 0.6, z),
                0.3,
                ends=True,
            )


def trough(mesh: Mesh) -> None:
    girdle(mesh, finishes.STONE, (2.6, 0.9), [(0, -1), (0, 0.6), (-0.14, 0.6), (-0.14, 0.4)])
    mesh.face(finishes.LEAD, [(*spot, 0.45) for spot in rectangle(2.4, 0.7)])


def cart(mesh: Mesh) -> None:
    box(mesh, GREY_WOOD, (-1.5, -0.75, 0.75), (1.5, 0.75, 1.3), floor=True)
    with mesh.at(0, 0, 1.3):
        for x in (-0.65, 0.6):
            with mesh.at(x, 0):
                lathe(mesh, finishes.STRAW, [(0.7, 0), (0.85, 0.3), (0.55, 0.7), (0, 0.85 + x / 5)], 7)
    for y in (-0.9, 0.9):
        beam(mesh, OAK, (1.4, y * 0.6, 0.85), (3.7, y * 0.5, 0.05), 0.1, ends=True)
        rim = [
            (0.66 * math.cos(math.tau * i / 10), y, 0.68 + 0.66 * math.sin(math.tau * i / 10))
            for i in range(11)
        ]
        for start, end in pairwise(rim):
            beam(mesh, finishes.DARK_OAK, start, end, 0.15, ends=True)
        for spoke in range(5):
            beam(mesh, OAK, rim[spoke], rim[spoke + 5], 0.04)


def fence(mesh: Mesh, line: Sequence[Spot]) -> None:
    for start, end in pairwise(line):
        with mesh.along(start, end) as length:
            for fraction in cuts(length, 3.2)[: None if end == line[-1] != line[0] else -1]:
                x = fraction * length
                # No two posts of an old fence lean alike.
                lean, tall = 0.05 * math.sin(7 * x + length), 1.4 + 0.07 * math.sin(3 * x)
                beam(mesh, GREY_WOOD, (x - lean, 0, -1), (x + lean, 0, tall), 0.22, ends=True)
            for z in (0.55, 1.1):
                beam(mesh, GREY_WOOD, (0, 0, z), (length, 0, z), 0.11)
