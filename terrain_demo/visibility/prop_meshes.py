"""Props as meshes, made once."""

import math
from dataclasses import replace

import numpy as np

from terrain_demo.assets.appearance import Appearance
from terrain_demo.assets.materials import Material, material_for
from terrain_demo.assets.models.model import Part
from terrain_demo.base.geometry import Floats
from terrain_demo.lod.mesh import CLUSTER, FIRST_PROP_MATERIAL, Mesh, clusters_of, fixed_point
from terrain_demo.lod.mesh_pool import MeshPool
from terrain_demo.visibility.queues import SPAN
from terrain_demo.world.props import Prop

PROP_VERTEX = np.dtype(
    [("place", "<u4", 2), ("height", "<f4"), ("uv", "<f4", 2), ("normal", "u1", 4), ("colour", "u1", 4)]
)
_WINDOW = "lit_window"  # the name of a model's material that is lit from within at night


class PropMeshes:
    """All the props of a scene, meshed and placed in pools. Each part of a prop is one cluster."""

    def __init__(self, props: list[Prop], materials: dict[str, Material]) -> None:
        self.low, self.high = (
            np.array([getattr(each, end) for each in props], float).reshape(-1, 3) for end in ("low", "high")
        )
        self.meshes: dict[Material, list[Mesh]] = {}
        self.spans = np.zeros(len(props), SPAN)  # of `clusters`, for each prop
        own_materials: dict[Appearance | Material, Material] = {}
        pools: dict[np.dtype[np.void], MeshPool] = {}
        numbers: dict[Material, int] = {}
        clusters: list[np.void] = []
        for index, prop in enumerate(props):
            first = len(clusters)
            for part in (each for each in prop.parts if len(each.triangles)):
                material = _material(part, prop, materials, own_materials)
                mesh = _mesh(part, material, prop)
                mesh.clusters["material"] = numbers.setdefault(material, FIRST_PROP_MATERIAL + len(numbers))
                self.meshes.setdefault(material, []).append(mesh)
                if (vertex := mesh.vertices.dtype) not in pools:
                    pools[vertex] = MeshPool(vertex)
                at = pools[vertex].add(mesh, index).first_cluster
                clusters.append(pools[vertex].clusters[at].copy())
            self.spans[index] = first, len(clusters) - first, False
        self.clusters = np.array(clusters, CLUSTER)
        self.materials = list(self.meshes)
        self.pools = [pools[meshes[0].vertices.dtype] for meshes in self.meshes.values()]  # for each material


def _material(
    part: Part, prop: Prop, declared: dict[str, Material], own: dict[Appearance | Material, Material]
) -> Material:
    """Return a part's material. Parts of equal appearance share the one in `own`, and so a draw call."""
    material = material_for(part.material, part.appearance, declared)
    if material.appearance:
        return own.setdefault(material.appearance, material)
    return own.setdefault(material, replace(material, culls_backs=True)) if prop.is_closed else material


def _metres_a_repeat(part: Part) -> float:
    """Return the metres that one copy of a part's maps covers, for the map that is stretched furthest."""
    sides = np.diff(part.positions[part.triangles], axis=1)
    area = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum()
    spans = [np.diff(uv[part.triangles], axis=1) for uv in (part.uv, *part.other_uvs.values())]
    copies = min(
        np.abs(each[:, 0, 0] * each[:, 1, 1] - each[:, 0, 1] * each[:, 1, 0]).sum() for each in spans
    )
    return math.sqrt(area / copies) if copies else math.inf  # a palette, which must not be blurred


def _extra_attributes(part: Part, appearance: Appearance | None) -> dict[str, Floats]:
    """Return what a material needs of each vertex beyond PROP_VERTEX, by the shader's names."""
    slots = [slot for slot in appearance.maps if slot != "colour"] if appearance else []
    extras = {f"{slot}_uv": part.other_uvs.get(slot, part.uv) for slot in slots}
    return extras if part.alphas is None else extras | {"alpha": part.alphas}


def _mesh(part: Part, material: Material, prop: Prop) -> Mesh:
    places = prop.origin + part.positions
    extras = _extra_attributes(part, material.appearance)
    fields = [(name, "<f4", values.shape[1:]) for name, values in extras.items()]
    vertices = np.zeros(len(places), [*PROP_VERTEX.descr, *fields])
    for name, values in extras.items():
        vertices[name] = values
    vertices["place"], vertices["height"], vertices["uv"] = fixed_point(places[:, :2]), places[:, 2], part.uv
    vertices["normal"][:, :3] = np.rint(part.normals * 127.5 + 127.5)
    vertices["colour"][:, :3] = np.rint(np.sqrt(part.colours) * 255)
    vertices["normal"][:, 3] = 255 * (part.material.lower() == _WINDOW)
    indices, low, high = part.triangles.ravel(), places.min(axis=0), places.max(axis=0)
    cluster = clusters_of(np.zeros(1, np.int64), low[None], high[None], len(indices))
    cluster["texture_size"] = _metres_a_repeat(part)
    return Mesh(vertices, indices, cluster)
