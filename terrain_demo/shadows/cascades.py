"""Cascaded shadow maps (Engel, 2006): nested squares as the light sees them, and what to draw into each.

A cascade holds a ball round the eye. It moves in steps, and by whole texels, so its shadows never swim.
"""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.assets.materials import Material
from terrain_demo.base.geometry import Floats, Point, Records
from terrain_demo.lod.mesh import CLUSTER, FIRST_PROP_MATERIAL, PLANTS
from terrain_demo.lod.mesh_pool import MeshPool
from terrain_demo.visibility.draw_list import Batch
from terrain_demo.visibility.prop_meshes import PropMeshes
from terrain_demo.visibility.queues import SPAN, gather_clusters, queue_by_material

RADII = tuple(26.0 * 4**each for each in range(4))  # metres from the eye that each is used to
ROOF_RADIUS = 160.0  # of one more square, which looks straight down on the props for ambient occlusion
MARGIN = 1.25  # a square's half side, in radii
DEPTH = 4096.0  # metres before and behind its centre
_STEP = 0.25  # radii


class Cascade(NamedTuple):
    """One square of the shadow map. It is drawn again whenever it is another object."""

    centre: Point
    axes: Floats  # across, up, and away from the light, as rows
    radius: float
    planes: Floats  # round all that may shade it, as a View has them
    batches: list[Batch]


def light_axes(light: Point) -> Floats:
    across = np.cross((1e-6, 0, 1), light)
    across /= np.linalg.norm(across)
    return np.array([across, np.cross(light, across), np.negative(light)])


def stepped(eye: Point, radius: float) -> Point:
    """Return the place near the eye that a cascade of this radius is centred on."""
    step = _STEP * radius
    return round(eye[0] / step) * step, round(eye[1] / step) * step, round(eye[2] / step) * step


def leading(eye: Point, centre: Point, radius: float) -> Point:
    """Return a live cascade's centre: the old one while it serves, and then one ahead of the moving eye."""
    slack, gap = 0.95 * (MARGIN - 1) * radius, math.dist(eye, centre)
    if gap <= slack:
        return centre
    x, y, z = (at + (at - was) * 0.9 * slack / gap for at, was in zip(eye, centre, strict=True))
    return x, y, z


class CascadeBuilder:
    """Culls the props and some trees to a cascade."""

    def __init__(self, props: PropMeshes, plants: Material, trees: MeshPool, texels: int) -> None:
        """`texels` is the number along a cascade's side."""
        self._props, self._trees, self._texels = props, trees, texels
        self._casters = {PLANTS: (plants, trees)} | dict(
            enumerate(zip(props.materials, props.pools, strict=True), FIRST_PROP_MATERIAL)
        )
        self._all_props = np.array([(0, len(props.clusters), False)], SPAN)

    def build(self, near: Point, axes: Floats, radius: float, tree_spans: Records) -> Cascade:
        half_side, seen = MARGIN * radius, axes @ near
        texel = 2 * half_side / self._texels
        seen[:2] = np.rint(seen[:2] / texel) * texel
        centre = seen @ axes
        # Four sides, and a floor: what is below the ball cannot shade it.
        planes = np.empty((5, 4))
        planes[:2, :3], planes[2:4, :3], planes[4, :3] = axes[:2], -axes[:2], (0, 0, 1)
        planes[:, 3] = half_side - planes[:, :3] @ centre

        materials = FIRST_PROP_MATERIAL + len(self._props.materials)
        clusters, count = np.empty(len(self._props.clusters) + tree_spans["count"].sum(), CLUSTER), 0
        for table, spans in ((self._props.clusters, self._all_props), (self._trees.clusters, tree_spans)):
            count = gather_clusters(
                table, spans, centre, planes, np.inf, True, clusters, count, np.zeros(materials)
            )
        batches = []
        if count:
            ranges, queues = queue_by_material(clusters[:count], np.zeros(count, np.bool_), materials)
            batches = [
                Batch(*self._casters[number], ranges, start, stop, indices // 3)
                for number, (start, stop, indices) in enumerate(queues.tolist())
                if indices
            ]
        x, y, z = centre.tolist()
        return Cascade((x, y, z), axes, radius, planes, batches)
