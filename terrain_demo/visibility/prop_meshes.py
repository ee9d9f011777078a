"""Props as meshes, made once. Each prop also has a square of the shadow map to itself."""

import math
from dataclasses import dataclass

import numpy as np

from terrain_demo.assets.appearance import Appearance
from terrain_demo.assets.materials import Material, material_for
from terrain_demo.assets.models.model import Part
from terrain_demo.base.geometry import Floats, Point
from terrain_demo.lod.mesh import CLUSTER, FIRST_PROP_MATERIAL, Mesh, clusters_of, fixed_point
from terrain_demo.lod.mesh_pool import MeshPool
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.shadows import Shadows
from terrain_demo.visibility.queues import SPAN
from terrain_demo.world.props import Prop

SHADOW_MAP_SIZE = 1536
PROP_VERTEX = np.dtype(
    [("place", "<u4", 2), ("height", "<f4"), ("uv", "<f4", 2), ("normal", "u1", 4), ("colour", "u1", 4),
     ("in_shadow_map", "<f4", 3), ("off_surface", "<f4", 3)]
)  # fmt: skip


@dataclass(frozen=True)
class Caster:
    """How to find a place in one prop's square of the shadow map."""

    origin: Floats
    matrix: Floats  # offset from the origin @ matrix + middle: across, up, and depth away from the sun
    middle: Floats
    square: tuple[float, float]  # its middle
    half_side: float
    low: Floats  # the ground that its shadow may fall on
    high: Floats


class PropMeshes:
    """All the props of a scene, meshed and placed in pools. Each part of a prop is one cluster."""

    def __init__(
        self, props: list[Prop], land: Land, materials: dict[str, Material], sun: Point | None
    ) -> None:
        self.low, self.high = (
            np.array([getattr(each, end) for each in props], float).reshape(-1, 3) for end in ("low", "high")
        )
        self.casters: list[Caster] = []
        self.meshes: dict[Material, list[Mesh]] = {}
        self.spans = np.zeros(len(props), SPAN)  # of `clusters`, for each prop
        own_materials: dict[Appearance, Material] = {}
        pools: dict[np.dtype[np.void], MeshPool] = {}
        numbers: dict[Material, int] = {}
        clusters: list[np.void] = []
        for index, prop in enumerate(props):
            shadows, first = None, len(clusters)
            if sun:
                self.casters.append(_caster(prop, sun, index, len(props)))
                shadows = Shadows(land, sun, prop.low[:2], prop.high[:2], np.max(prop.high - prop.low) / 16)
            for part in (each for each in prop.parts if len(each.triangles)):
                material = _material(part, materials, own_materials)
                mesh = _mesh(part, material, prop, self.casters[-1:], shadows)
                mesh.clusters["material"] = numbers.setdefault(material, FIRST_PROP_MATERIAL + len(numbers))
                self.meshes.setdefault(material, []).append(mesh)
                if (vertex := mesh.vertices.dtype) not in pools:
                    pools[vertex] = MeshPool(vertex)
                at = pools[vertex].add(mesh, index).first_cluster
                clusters.append(pools[vertex].clusters[at].copy())
            self.spans[index] = first, len(clusters) - first
        self.clusters = np.array(clusters, CLUSTER)
        self.materials = list(self.meshes)
        self.pools = [pools[meshes[0].vertices.dtype] for meshes in self.meshes.values()]  # for each material


def _material(part: Part, declared: dict[str, Material], own: dict[Appearance, Material]) -> Material:
    """Return a part's material. Parts of equal appearance share the one in `own`, and so a draw call."""
    material = material_for(part.material, part.appearance, declared)
    return own.setdefault(material.appearance, material) if material.appearance else material


def _metres_a_repeat(part: Part) -> float:
    """Return the metres that one copy of a part's maps covers, for the map that is stretched furthest."""
    sides = np.diff(part.positions[part.triangles], axis=1)
    area = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum()
    spans = [np.diff(uv[part.triangles], axis=1) for uv in (part.uv, *part.other_uvs.values())]
    copies = min(
        np.abs(each[:, 0, 0] * each[:, 1, 1] - each[:, 0, 1] * each[:, 1, 0]).sum() for each in spans
    )
    return math.sqrt(area / copies) if copies else math.inf  # a palette, which must not be blurred


def _caster(prop: Prop, sun: Point, index: int, count: int) -> Caster:
    across = np.cross((1e-6, 0, 1), sun)
    across /= np.linalg.norm(across)
    axes = np.column_stack([across, np.cross(sun, across), np.negative(sun)])
    seen = np.concatenate([part.positions for part in prop.parts]) @ axes
    side = math.ceil(math.sqrt(count))
    scale = np.array([0.95 / side, 0.95 / side, 0.95]) / (np.ptp(seen, axis=0) + 1e-3)
    square = (index % side + 0.5) / side, (index // side + 0.5) / side, 0.5
    middle = square - scale * (seen.min(axis=0) + seen.max(axis=0)) / 2
    # Three times its length on level ground, since it may fall down a hill.
    throw = np.negative(sun[:2]) * 3 * (prop.high[2] - prop.low[2]) / max(sun[2], 0.05)
    low, high = prop.low[:2] + np.minimum(throw, 0), prop.high[:2] + np.maximum(throw, 0)
    return Caster(prop.origin, axes * scale, middle, square[:2], 0.49 / side, low, high)


def _extra_attributes(part: Part, appearance: Appearance | None) -> dict[str, Floats]:
    """Return what a material needs of each vertex beyond PROP_VERTEX, by the shader's names."""
    slots = [slot for slot in appearance.maps if slot != "colour"] if appearance else []
    extras = {f"{slot}_uv": part.other_uvs.get(slot, part.uv) for slot in slots}
    return extras if part.alphas is None else extras | {"alpha": part.alphas}


def _mesh(part: Part, material: Material, prop: Prop, casters: list[Caster], shadows: Shadows | None) -> Mesh:
    places = prop.origin + part.positions
    extras = _extra_attributes(part, material.appearance)
    fields = [(name, "<f4", values.shape[1:]) for name, values in extras.items()]
    vertices = np.zeros(len(places), [*PROP_VERTEX.descr, *fields])
    for name, values in extras.items():
        vertices[name] = values
    vertices["place"], vertices["height"], vertices["uv"] = fixed_point(places[:, :2]), places[:, 2], part.uv
    vertices["normal"][:, :3] = np.rint(part.normals * 127.5 + 127.5)
    vertices["colour"][:, :3] = np.rint(np.sqrt(part.colours) * 255)
    vertices["normal"][:, 3] = 255 * shadows.sunlight(*places.T) if shadows else 255
    for caster in casters:
        vertices["in_shadow_map"] = part.positions @ caster.matrix + caster.middle
        # Looked up a little way off the surface, which would otherwise shade itself in stripes.
        texel = 1 / (SHADOW_MAP_SIZE * np.linalg.norm(caster.matrix[:, :2], axis=0).min())
        vertices["off_surface"] = part.normals @ caster.matrix * 1.6 * texel
    indices, low, high = part.triangles.ravel(), places.min(axis=0), places.max(axis=0)
    cluster = clusters_of(np.zeros(1, np.int64), low[None], high[None], len(indices))
    cluster["texture_size"] = _metres_a_repeat(part)
    return Mesh(vertices, indices, cluster)
