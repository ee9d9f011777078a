"""A tile's plants as impostors: one quad each, which plant.vert.glsl turns to face the eye."""

import numpy as np

from terrain_demo.base.geometry import Records
from terrain_demo.lod.ground_mesh import TILE_VERTEX
from terrain_demo.lod.mesh import PLANTS, Mesh, clusters_of, fixed_point
from terrain_demo.terrain.vegetation import MAX_DRAW_DISTANCE, MAX_PLANT_HEIGHT

# The fields of a vertex's tag: each one's lowest bit, and its number of bits.
PLANT_TAG = {
    "CORNER": (0, 2),
    "SPECIES": (2, 3),
    "SIZE": (5, 7),
    "TINT": (12, 6),
    "RANGE": (18, 9),
}
_QUAD = np.array([0, 1, 2, 2, 1, 3], np.uint32)
_BELOW, _ABOVE = np.array([1, 1, 0.4]), np.array([1, 1, 1.35])  # in sizes from its foot, however it faces
_CLUSTERS_A_SIDE, _MIN_CLUSTER_PLANTS = 4, 24


def mesh_plants(plants: Records) -> Mesh:
    """Mesh one or more plants. They are clustered by draw distance, in half octaves, and then by place."""
    feet = np.column_stack([plants["x"], plants["y"], plants["z"]])
    side = min(_CLUSTERS_A_SIDE, 1 + int(np.sqrt(len(plants) / (4 * _MIN_CLUSTER_PLANTS))))
    across, up = ((feet - feet.min(axis=0)) * side / (np.ptp(feet, axis=0) + 1)).astype(np.int64).T[:2]
    bands = (2 * np.log2(2 * MAX_DRAW_DISTANCE / plants["draw_distance"])).astype(np.int64)
    groups = (bands * side + up) * side + across
    order = groups.argsort(kind="stable")
    plants, feet, sizes = plants[order], feet[order], plants["size"][order, None]
    clusters = clusters_of(groups[order], feet - sizes * _BELOW, feet + sizes * _ABOVE, len(_QUAD))
    clusters["material"], clusters["texture_size"] = PLANTS, 1.0
    clusters["draw_distance"] = np.maximum.reduceat(
        plants["draw_distance"], clusters["first_index"] // len(_QUAD)
    )

    tags = plants["species"].astype(np.uint32) << PLANT_TAG["SPECIES"][0]
    for name, fraction in (
        ("SIZE", plants["size"] / MAX_PLANT_HEIGHT),
        ("TINT", plants["tint"]),
        ("RANGE", plants["draw_distance"] / MAX_DRAW_DISTANCE),
    ):
        shift, bits = PLANT_TAG[name]
        tags |= (np.minimum(fraction, 1) * (2**bits - 1)).astype(np.uint32) << shift
    vertices = np.empty((len(plants), 4), TILE_VERTEX)
    vertices["place"], vertices["height"] = fixed_point(feet[:, :2])[:, None], plants["z"][:, None]
    vertices["tag"] = tags[:, None] | np.arange(4, dtype=np.uint32)
    indices = np.arange(len(plants), dtype=np.uint32)[:, None] * 4 + _QUAD
    return Mesh(vertices.ravel(), indices.ravel(), clusters)
