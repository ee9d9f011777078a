"""The castle's gate, between twin towers. Its passage runs along y."""

from itertools import pairwise

import numpy as np

from art.buildings import defences
from art.buildings.finishes import CRIMSON, DRESSED_STONE, GOLD, IRON, PAVING, SLATE, STONE
from art.buildings.fittings import arch, opening, panel, strip
from art.buildings.mesh import FOOTING, Mesh
from art.buildings.shapes import box

HALF_WIDTH = 5.5
HALF_DEPTH = 4.0
TOP = 15.0
TOWER_X = 7.5


def gatehouse(mesh: Mesh, court: float) -> None:
    for x in (-TOWER_X, TOWER_X):
        defences.roofed_tower(mesh, (x, -1.2), 3.9, 17.5, SLATE, CRIMSON)
    defences.square_battlements(mesh, STONE, (2 * HALF_WIDTH, 2 * HALF_DEPTH), TOP + 1)
    for turn in (0, 180):
        with mesh.at(0, 0, turn=turn):
            side = [(-HALF_DEPTH, FOOTING), (HALF_DEPTH, FOOTING), (HALF_DEPTH, TOP), (-HALF_DEPTH, TOP)]
            mesh.face(STONE, [(HALF_WIDTH, y, z) for y, z in side])
            with mesh.at(0, -HALF_DEPTH):
                _front(mesh)
        with mesh.at(0, 1.2 - HALF_DEPTH, turn=turn):
            _portcullis(mesh)
    _approach(mesh, court + 0.06)


def _front(mesh: Mesh) -> None:
    """One face, and the half of the passage behind it."""
    way, ring = ([*outline[1:], outline[0]] for outline in (arch(4.6, 7.0, 8), arch(6.0, 7.7, 8)))
    pier = [(ring[0][0], 0), (HALF_WIDTH, 0), (HALF_WIDTH, TOP), (ring[0][0], TOP)]
    panel(mesh, STONE, pier, 0)
    panel(mesh, STONE, [(-x, z) for x, z in reversed(pier)], 0)
    for a, b in pairwise(ring[1:-1]):
        panel(mesh, STONE, [b, a, (a[0], TOP), (b[0], TOP)], 0)
    for (a, b), (c, d) in zip(pairwise(ring), pairwise(way), strict=True):
        panel(mesh, DRESSED_STONE, [a, b, d, c], 0)
        mesh.face(STONE, [(x, y, z) for (x, z), y in ((c, 0), (d, 0), (d, HALF_DEPTH), (c, HALF_DEPTH))])
    for x in (-1.9, 1.9):
        opening(mesh, (x, 10.3), (0.8, 2.0))
    panel(mesh, CRIMSON, [(0, 8.6), (0.8, 9.4), (0.8, 12.8), (-0.8, 12.8), (-0.8, 9.4)], 0.1)
    panel(mesh, GOLD, [(0, 10), (0.5, 10.9), (0, 11.8), (-0.5, 10.9)], 0.17)


def _portcullis(mesh: Mesh) -> None:
    for x in np.linspace(-1.8, 1.8, 7):
        strip(mesh, IRON, (x, 3.8), (x, 7), 0.14, 0.04)
    for z in (4.4, 5.1, 5.8, 6.5):
        strip(mesh, IRON, (-2.3, z), (2.3, z), 0.14, 0.1)


def _approach(mesh: Mesh, sill: float) -> None:
    near, far = -HALF_DEPTH - 1, -HALF_DEPTH - 9
    box(mesh, PAVING, (0.2 - HALF_WIDTH, near, FOOTING), (HALF_WIDTH - 0.2, HALF_DEPTH + 0.5, sill))
    # Steep enough to meet the ground in a clean line.
    mesh.face(PAVING, [(-3, far, -0.5), (3, far, -0.5), (3, near, sill), (-3, near, sill)])
    for x in (-3.3, 3.3):
        box(mesh, STONE, (x - 0.35, far + 2, FOOTING), (x + 0.35, near + 0.2, 1.1))
