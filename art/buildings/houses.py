"""Gabled buildings, lean-tos and timber framing. Ridges run along x."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from art.buildings import finishes
from art.buildings.finishes import Finish
from art.buildings.fittings import opening, strip
from art.buildings.mesh import FOOTING, Mesh, Spot, cuts
from art.buildings.shapes import beam, edges, girdle, rectangle

ROOF_THICKNESS = 0.22


@dataclass(frozen=True)
class House:
    size: Spot
    eaves: float
    ridge: float
    wall: Finish
    roof: Finish
    base: float = FOOTING
    overhang: float = 0.55
    verge: Finish = finishes.DARK_OAK

    def build(self, mesh: Mesh) -> None:
        length, half = self.size[0], self.size[1] / 2
        levels = [self.base, *(z for z in (0.2, 1.6, self.eaves - 1.3) if self.base < z < self.eaves - 1)]
        girdle(mesh, self.wall, self.size, [(0, z) for z in sorted({*levels, self.eaves})], step=5)
        drop = self.overhang * (self.ridge - self.eaves) / half
        reach = length / 2 + self.overhang
        for turn in (0, 180):
            with mesh.at(0, 0, turn=turn):
                x = length / 2
                mesh.face(self.wall, [(x, -half, self.eaves), (x, half, self.eaves), (x, 0, self.ridge)])
                slope(
                    mesh,
                    self.roof,
                    reach,
                    (-half - self.overhang, self.eaves - drop),
                    (0, self.ridge),
                    self.verge,
                )
        capping = finishes.RIDGE_TILE if self.roof.material == "tile" else finishes.LEAD
        top = self.ridge + ROOF_THICKNESS - 0.05
        beam(mesh, capping, (-reach - 0.06, 0, top), (reach + 0.06, 0, top), 0.26, ends=True)

    def walls(self, mesh: Mesh, which: str = "SENW") -> Iterator[float]:
        """Stand at the left end of each chosen wall in turn, and give its length."""
        for name, (start, end) in zip("SENW", edges(rectangle(*self.size)), strict=True):
            if name in which:
                with mesh.along(start, end) as length:
                    yield length


def slope(
    mesh: Mesh, finish: Finish, reach: float, foot: Spot, head: Spot, verge: Finish = finishes.DARK_OAK
) -> None:
    """A slab of roof from x = -reach to reach, whose underside climbs from foot to head, each (y, z)."""
    under = [(-reach, *foot), (reach, *foot), (reach, *head), (-reach, *head)]
    over = [(x, y, z + ROOF_THICKNESS) for x, y, z in under]
    mesh.sheet(finish, over, cuts(2 * reach, 4), cuts(head[0] - foot[0], 3))
    mesh.face(finishes.DARK_OAK, under[::-1])
    for a, b in ((3, 0), (0, 1), (1, 2)):
        grain = [q - p for p, q in zip(under[a], under[b], strict=True)]
        mesh.face(verge, [under[a], under[b], over[b], over[a]], grain)


def lean_to(mesh: Mesh, size: Spot, low: float, high: float, wall: Finish, roof: Finish) -> None:
    """Its back is against y = 0, and its front at y = -depth."""
    length, depth = size
    with mesh.at(0, -depth / 2):
        girdle(mesh, wall, size, [(0, FOOTING), (0, 0.2), (0, 1.5), (0, low)])
    for x, order in ((length / 2, 1), (-length / 2, -1)):
        mesh.face(wall, [(x, -depth, low), (x, 0, low), (x, 0, high)][::order])
    slope(mesh, roof, length / 2 + 0.4, (-depth - 0.5, low - 0.5 * (high - low) / depth), (0, high))


def dormer(mesh: Mesh, x: float, y: float, z: float, roof: Finish) -> None:
    """Its window faces -y, at the point of the roof given."""
    house = House((3.0, 1.7), 1.7, 2.7, finishes.WHITEWASH, roof, base=0, overhang=0.25)
    with mesh.at(x, y + 1.5, z, turn=90):
        house.build(mesh)
        for width in house.walls(mesh, "W"):
            opening(mesh, (width / 2, 0.6), (0.8, 0.95), 1, surround=finishes.DARK_OAK, border=0.12)


def timber_frame(mesh: Mesh, length: float, low: float, high: float, bays: int) -> None:
    """One storey of posts and rails, with braces in the end bays."""
    posts = [0.11 + (length - 0.22) * i / bays for i in range(bays + 1)]
    for z in (low + 0.13, high - 0.13):
        strip(mesh, finishes.DARK_OAK, (-0.06, z), (length + 0.06, z), 0.26, 0.06)
    for x in posts:
        width = 0.34 if x in (posts[0], posts[-1]) else 0.2
        strip(mesh, finishes.DARK_OAK, (x, low + 0.26), (x, high - 0.26), width, 0.06)
    for left, right in pairwise(posts[1:-1]):
        strip(mesh, finishes.DARK_OAK, (left + 0.1, low + 0.85), (right - 0.1, low + 0.85), 0.16, 0.06)
    for corner, inner in ((posts[0], posts[1]), (posts[-1], posts[-2])):
        strip(mesh, finishes.DARK_OAK, (inner, low + 0.2), (corner, high - 0.3), 0.18, 0.12)


def gable_frame(mesh: Mesh, width: float, eaves: float, ridge: float) -> None:
    collar = (eaves + ridge) / 2
    strip(mesh, finishes.DARK_OAK, (width / 4, collar), (3 * width / 4, collar), 0.22, 0.06)
    strip(mesh, finishes.DARK_OAK, (width / 2, collar + 0.11), (width / 2, ridge - 0.1), 0.2, 0.06)
    for post, foot in ((0.36, 0.14), (0.64, 0.86)):
        strip(mesh, finishes.DARK_OAK, (width * post, eaves), (width * post, collar - 0.11), 0.2, 0.06)
        strip(mesh, finishes.DARK_OAK, (width * foot, eaves), (width * post, collar - 0.2), 0.18, 0.12)
