"""The castle: a ring of walls and towers about a keep, a hall and one tall tower."""

import numpy as np

from art.buildings import defences, finishes
from art.buildings.finishes import CRIMSON, GOLD, SLATE, STONE, TILE, WARM_STONE, WHITEWASH
from art.buildings.fittings import chimney, loophole, opening, pennant
from art.buildings.gatehouse import gatehouse
from art.buildings.houses import House, dormer, gable_frame, lean_to, timber_frame
from art.buildings.mesh import FOOTING, Mesh, centres, cuts, grid
from art.buildings.shapes import edges, girdle, lathe, rectangle
from art.buildings.yard import well

COURT = 0.3
GATE_Y = -33.0
TALL_TOWER = (9.0, 17.0)
# Anticlockwise from the gate, each with the height of the wall-walk that leaves it.
CORNERS = [
    ((7.5, GATE_Y), 10.0),
    ((38.0, -28.0), 10.5),
    ((48.0, 1.0), 11.5),
    ((35.0, 30.0), 12.5),
    ((-4.0, 34.0), 13.0),
    ((-40.0, 27.0), 12.0),
    ((-49.0, -3.0), 10.5),
    ((-35.0, -28.0), 10.0),
    ((-7.5, GATE_Y), 0.0),
]


def castle() -> Mesh:
    mesh = Mesh()
    _walls(mesh)
    _court(mesh)
    with mesh.at(0, GATE_Y):
        gatehouse(mesh, COURT)
    with mesh.at(-15, 12, turn=6):
        _keep(mesh)
    with mesh.at(*TALL_TOWER):
        _tall_tower(mesh)
    with mesh.at(25, 14, turn=-14):
        _hall(mesh)
    _outbuildings(mesh)
    return mesh


def _walls(mesh: Mesh) -> None:
    spots = [spot for spot, _ in CORNERS]
    for (start, walk), end in zip(CORNERS, spots[1:], strict=False):
        defences.curtain_wall(mesh, start, end, walk)
    defences.roofed_tower(mesh, spots[1], 5.8, 17, SLATE, GOLD)
    defences.open_tower(mesh, spots[2], 4.8, 18)
    defences.roofed_tower(mesh, spots[3], 5.4, 22, SLATE, CRIMSON)
    defences.open_tower(mesh, spots[4], 4.6, 19)
    defences.roofed_tower(mesh, spots[5], 5.8, 23, SLATE, GOLD)
    defences.roofed_tower(mesh, spots[6], 4.3, 16, TILE)
    defences.open_tower(mesh, spots[7], 6.4, 19)
    defences.turret(mesh, (spots[7][0] + 2, spots[7][1] + 2), 2.2, 20, 25.5, SLATE)


def _court(mesh: Mesh) -> None:
    # Its rim lies inside the walls and under the gate.
    rim = [
        np.array(start) + (np.array(end) - start) * fraction
        for start, end in edges([spot for spot, _ in CORNERS])
        for fraction in cuts(4, 1)[:-1]
    ]
    rings = (0.985, 0.88, 0.74, 0.6, 0.45, 0.3, 0.15, 0.0)
    points = np.array([(*spot * ring, COURT) for ring in rings for spot in [*rim, rim[0]]])
    mesh.flat(finishes.PAVING, points, grid(len(rim) + 1, len(rings)))
    with mesh.at(9, -10, COURT):
        well(mesh, SLATE)


def _keep(mesh: Mesh) -> None:
    size, walk = (23.0, 19.0), 31.0
    girdle(mesh, WARM_STONE, size, [(1.6, FOOTING), (1.1, 0.3), *((0, z) for z in (5, 12, 20, 27, walk - 1))])
    for z in (12.5, 20.5):
        girdle(mesh, finishes.DRESSED_STONE, size, [(0, z), (0.25, z + 0.1), (0, z + 0.55)], step=30)
    defences.square_battlements(mesh, WARM_STONE, size, walk)
    for start, end in edges(rectangle(*size)):
        defences.turret(mesh, start, 2.5, 23, walk + 6, SLATE)
        with mesh.along(start, end) as length:
            for x in centres(length - 5, 5.5):
                loophole(mesh, x + 2.5, 8.5)
                opening(mesh, (x + 2.5, 15), (1.3, 3.2), 4)
                for light in (-0.7, 0.7):
                    opening(mesh, (x + 2.5 + light, 23.3), (0.85, 2.5))
    with mesh.at(0, 0, walk):
        attic = House((16.5, 12.5), 2.6, 11.5, WARM_STONE, SLATE, base=0)
        attic.build(mesh)
        for width in attic.walls(mesh, "EW"):
            opening(mesh, (width / 2, 4.5), (1.1, 2.4))
        for turn in (0, 180):
            with mesh.at(0, 0, turn=turn):
                chimney(mesh, 6.2, 1.8, 8, 13)
                for x in (-3.2, 3.2):
                    dormer(mesh, x, -5.2, 4.1, SLATE)
    with mesh.at(0, -12.4, turn=90):
        porch = House((6.4, 6.0), 7.0, 10.5, WARM_STONE, SLATE)
        porch.build(mesh)
        for width in porch.walls(mesh, "W"):
            opening(mesh, (width / 2, COURT), (2.4, 4), 6, finishes.OAK, border=0.45)
            opening(mesh, (width / 2, 6), (0.8, 1.7))


def _tall_tower(mesh: Mesh) -> None:
    radius, gallery, lantern, eaves = 3.9, 45.0, 3.1, 53.5
    defences.shaft(mesh, WARM_STONE, radius, gallery)
    for z in (20.3, 35.3):
        lathe(mesh, finishes.DRESSED_STONE, [(radius, z), (radius + 0.25, z + 0.1), (radius, z + 0.55)])
    defences.round_battlements(mesh, WARM_STONE, radius, gallery, jut=1.1)
    lathe(mesh, WARM_STONE, [(lantern, gallery + 1), (lantern, eaves - 2), (lantern, eaves)], 12)
    for side in range(0, 12, 2):
        with defences.facet(mesh, lantern, side, 12):
            opening(mesh, (0, eaves - 3.6), (0.85, 2.3))
    defences.spire(mesh, SLATE, lantern, eaves, 11)
    pennant(mesh, eaves + 11, 5.5)


def _hall(mesh: Mesh) -> None:
    hall = House((27.0, 12.0), 14.0, 22.5, WARM_STONE, TILE)
    hall.build(mesh)
    for length in hall.walls(mesh, "SN"):
        for bay, x in enumerate(centres(length, 5.4)):
            opening(mesh, (x, 6.5), (1.7, 5), 4, border=0.35)
            if bay == 2:
                opening(mesh, (x, COURT), (2.2, 3.6), 6, finishes.OAK, border=0.4)
            if bay:
                _buttress(mesh, x - 2.7)
    for width in hall.walls(mesh, "E"):
        for x, height in ((-2.2, 3), (0, 4.2), (2.2, 3)):
            opening(mesh, (width / 2 + x, 13), (1.1, height))
    for x in (-6.5, 0, 6.5):
        dormer(mesh, x, -4.7, 15.9, TILE)
    chimney(mesh, 10.5, 1.6, 19, 24.3)
    chimney(mesh, -3, 2.2, 18, 24)


def _buttress(mesh: Mesh, x: float) -> None:
    side = [(0, 0), (-1.5, 0), (-1.5, 5), (0, 12)]
    left, right = ([(x + dx, y, z) for y, z in side] for dx in (-0.45, 0.45))
    mesh.face(STONE, left)
    mesh.face(STONE, right[::-1])
    for i in (1, 2):
        mesh.face(STONE, [left[i], right[i], right[i + 1], left[i + 1]])


def _outbuildings(mesh: Mesh) -> None:
    for wall, roof, finish in ((0, TILE, WHITEWASH), (1, SLATE, finishes.GREY_WOOD), (7, TILE, WHITEWASH)):
        with mesh.along(CORNERS[wall][0], CORNERS[wall + 1][0]) as length, mesh.at(length / 2, 2.6, turn=180):
            lean_to(mesh, (14, 5), 3.8, 7, finish, roof)
            chimney(mesh, 4.5, -2.2, 5, 8.6)
            with mesh.at(-7, -5):
                timber_frame(mesh, 14, COURT, 3.8, 7)
                opening(mesh, (7, COURT), (1.3, 2.4), 1, finishes.OAK, finishes.DARK_OAK, 0.12)
                for x in (3, 11):
                    opening(mesh, (x, 1.6), (1.0, 1.1), 1, surround=finishes.DARK_OAK, border=0.12)
    with mesh.at(-36, 9, turn=73):
        _lodging(mesh)


def _lodging(mesh: Mesh) -> None:
    lodging = House((17.0, 8.0), 14.0, 19.5, WHITEWASH, TILE, base=10.5)
    girdle(mesh, STONE, lodging.size, [(0, z) for z in (FOOTING, COURT, 3, lodging.base)])
    lodging.build(mesh)
    for length in lodging.walls(mesh):
        bays = 9 if length > 10 else 5
        timber_frame(mesh, length, lodging.base, lodging.eaves, bays)
        for x in centres(length, length / bays)[1::2]:
            opening(mesh, (x, 11.7), (0.9, 1.3), 1, surround=finishes.DARK_OAK, border=0.12)
            opening(mesh, (x, 6), (0.8, 1.7))
    for width in lodging.walls(mesh, "EW"):
        gable_frame(mesh, width, lodging.eaves, lodging.ridge)
    chimney(mesh, -4, 1, 17, 21)
