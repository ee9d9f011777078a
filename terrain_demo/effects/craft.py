"""Other players: a small glider each, with its shadow on the ground."""

import colorsys
import math
from collections.abc import Sequence

import numpy as np

from terrain_demo.assets.materials import Material
from terrain_demo.base.geometry import Floats, Point
from terrain_demo.effects.decals import Decal, shadow_on_ground
from terrain_demo.lod.mesh import CLUSTER, Mesh, fixed_point
from terrain_demo.lod.mesh_pool import MeshPool
from terrain_demo.terrain.heightfield import Land
from terrain_demo.visibility.draw_list import Batch, DrawRanges
from terrain_demo.visibility.prop_meshes import PROP_VERTEX
from terrain_demo.world.visitor import Visitor

RADIUS = 6.0  # metres round the eye of its pilot
_MATERIAL = Material("craft", "prop", None)
_STEPS = np.append(
    0, np.geomspace(3, 3000, 20)
)  # metres along the sun's rays at which the ground is looked for

# Its right half, in metres right, up and forward. Each face has a paint: 0 white, 1 the pilot's own, 2 glass.
_NOSE, _TAIL, _KEEL, _SPINE = (0, -0.1, 3.6), (0, 0.1, -3.2), (0, -0.65, 0.6), (0, 0.6, 0.2)
_SCREEN, _CHEEK, _ROOT, _HIP = (0, 0.5, 1.9), (0.55, 0, 1.7), (0.6, 0.05, 1.0), (0.4, 0.05, -1.3)
_ELBOW, _WRIST, _TIP, _BEHIND_TIP = (3.9, 0.3, -0.3), (3.9, 0.3, -1.6), (5.6, 0.8, -1.6), (5.5, 0.8, -2.1)
_FIN, _BEHIND_FIN, _FIN_FOOT = (1.4, 1.4, -3.1), (1.4, 1.4, -3.7), (0.1, 0.2, -1.8)
_FACES = [
    (1, _NOSE, _SCREEN, _CHEEK), (2, _SCREEN, _SPINE, _CHEEK), (2, _CHEEK, _SPINE, _ROOT),
    (0, _ROOT, _SPINE, _HIP), (1, _SPINE, _TAIL, _HIP),
    (0, _NOSE, _CHEEK, _KEEL), (0, _CHEEK, _ROOT, _KEEL), (0, _ROOT, _HIP, _KEEL), (0, _HIP, _TAIL, _KEEL),
    (0, _ROOT, _HIP, _ELBOW), (1, _HIP, _WRIST, _ELBOW), (1, _ELBOW, _WRIST, _TIP),
    (1, _WRIST, _BEHIND_TIP, _TIP), (1, _FIN_FOOT, _TAIL, _FIN), (0, _TAIL, _BEHIND_FIN, _FIN),
]  # fmt: skip
# Its outline from above, in triangles that do not overlap, or the shadow would be darker where they did.
_OUTLINE = [
    (_NOSE, _TAIL, _HIP), (_NOSE, _HIP, _ROOT), (_NOSE, _ROOT, _CHEEK), (_ROOT, _HIP, _ELBOW),
    (_HIP, _WRIST, _ELBOW), (_ELBOW, _WRIST, _TIP), (_WRIST, _BEHIND_TIP, _TIP), (_TAIL, _BEHIND_FIN, _FIN),
]  # fmt: skip


def _both_halves(half: Sequence[object]) -> Floats:
    return np.concatenate([np.array(half), np.array(half) * (-1, 1, 1)])


_BODY, _SILHOUETTE = _both_halves([face[1:] for face in _FACES]), _both_halves(_OUTLINE)
_PAINTS = np.tile([face[0] for face in _FACES], 2)


def colour_of(visitor: Visitor) -> Point:
    return colorsys.hsv_to_rgb(visitor.number * 0.618034 % 1, 0.75, 1.0)


class Craft:
    """Meshes the other players' gliders afresh for each frame."""

    def __init__(self, land: Land) -> None:
        self._land, self._pool = land, MeshPool(PROP_VERTEX)

    def drawn(self, visitors: Sequence[Visitor], eye: Floats, sun: Point | None) -> tuple[Batch, list[Decal]]:
        """Return the gliders as one batch, and their shadows. With no sun, they have none."""
        places = np.array([each.pose.position for each in visitors], float)
        axes = np.array([each.pose.axes() for each in visitors])
        shadows = []
        if sun:
            towards, away = self._heights_along(places, np.array(sun))
            casts = (towards > 0).all(axis=1) & (away <= 0).any(axis=1)
            if casts.any():
                shadows = [self._shadows(places[casts], axes[casts], away[casts], np.array(sun))]

        corners = _BODY @ axes[:, None] + places[:, None, None]
        normals = np.cross(corners[:, :, 1] - corners[:, :, 0], corners[:, :, 2] - corners[:, :, 0])
        # A wing is one sheet, so each face is lit on the side that is seen.
        sides = np.sign(np.einsum("...i,...i", normals, eye - corners[:, :, 0]))
        normals *= (sides / np.linalg.norm(normals, axis=-1))[..., None]
        paints = np.array([((0.9, 0.9, 0.88), colour_of(each), (0.16, 0.24, 0.32)) for each in visitors])
        vertices = np.zeros(corners.shape[:3], PROP_VERTEX)
        vertices["place"], vertices["height"] = fixed_point(corners[..., :2]), corners[..., 2]
        vertices["normal"][..., :3] = np.rint(normals * 127.5 + 127.5)[:, :, None]
        vertices["colour"][..., :3] = np.rint(225 * paints[:, _PAINTS, None])
        for old in list(self._pool.slots):
            self._pool.remove(old)
        mesh = Mesh(vertices.ravel(), np.arange(vertices.size, dtype=np.uint32), np.zeros(1, CLUSTER))
        slot = self._pool.add(mesh, owner=0)
        ranges = DrawRanges.of([slot.first_index], [vertices.size], [slot.first_vertex])
        return Batch(_MATERIAL, self._pool, ranges, 0, 1, mesh.triangles), shadows

    def _heights_along(self, places: Floats, sun: Floats) -> Floats:
        """Return the clearance at each step from each place, towards the sun and away from it."""
        points = places[:, None] + np.array([_STEPS, -_STEPS])[:, None, :, None] * sun
        x, y, z = points.reshape(-1, 3).T
        return np.asarray((z - self._land.ground(x, y)).reshape(points.shape[:3]))

    def _shadows(self, places: Floats, axes: Floats, above: Floats, sun: Floats) -> Decal:
        under = (above <= 0).argmax(axis=1)
        before, after = (above[np.arange(len(above)), step] for step in (under - 1, under))
        throws = _STEPS[under - 1] + np.diff(_STEPS)[under - 1] * before / (before - after)
        outline = _SILHOUETTE @ axes[:, None]
        x, y, _ = (
            (
                outline
                - outline[..., 2:] * sun / max(sun[2], 0.2)
                + (places - throws[:, None] * sun)[:, None, None]
            )
            .reshape(-1, 3)
            .T
        )
        # The sun's width blurs a shadow away, some hundreds of metres from what casts it.
        faintness = np.minimum(throws / 700, 1).repeat(math.prod(_SILHOUETTE.shape[:2]))
        return shadow_on_ground(np.column_stack([x, y, self._land.ground(x, y)]), faintness)
