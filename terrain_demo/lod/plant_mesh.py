"""A tile's plants as impostors: one quad each, which plant.vert.glsl turns to face the eye."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats, Floats32, Records
from terrain_demo.lod.ground_mesh import TILE_VERTEX
from terrain_demo.lod.mesh import PLANTS, Mesh, clusters_of, fixed_point
from terrain_demo.terrain.undergrowth import ITEM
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
# A tree is a mesh within these parts of a quality's `mesh_range`: the taller it is, the further.
MIN_MESH_RANGE, MESH_RANGE_PER_METRE = 0.45, 1 / 36
MAX_MESH_RANGE = MIN_MESH_RANGE + MESH_RANGE_PER_METRE * MAX_PLANT_HEIGHT


@dataclass(frozen=True, eq=False)
class PlantMesh(Mesh):
    """Impostors, and the plants that they stand for."""

    plants: Records
    low: Floats  # the corners of the box round them
    high: Floats

    @cached_property
    def items(self) -> Records:
        """The plants as ITEM records, with sizes and tints rounded as the impostors' are."""
        plants, items = self.plants, np.zeros(len(self.plants), ITEM)
        items["x"], items["y"], items["z"], items["model"] = (
            plants["x"],
            plants["y"],
            plants["z"],
            plants["species"],
        )
        items["size"] = (
            MAX_PLANT_HEIGHT * _steps("SIZE", plants["size"] / MAX_PLANT_HEIGHT) / _steps("SIZE", 1.0)
        )
        items["tint"] = _steps("TINT", plants["tint"]) / _steps("TINT", 1.0)
        items["radius"] = 0.62 * items["size"]
        items["draw_distance"] = MIN_MESH_RANGE + MESH_RANGE_PER_METRE * items["size"]
        return items


def _steps(field: str, fraction: Floats32 | float) -> NDArray[np.uint32]:
    """Return fractions as a field of the tag holds them."""
    return np.asarray(np.minimum(fraction, 1) * (2 ** PLANT_TAG[field][1] - 1)).astype(np.uint32)


def mesh_plants(given: Records) -> PlantMesh:
    """Mesh one or more plants. They are clustered by draw distance, in half octaves, and then by place."""
    plants, feet = given, np.column_stack([given["x"], given["y"], given["z"]])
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
        tags |= _steps(name, fraction) << PLANT_TAG[name][0]
    vertices = np.empty((len(plants), 4), TILE_VERTEX)
    vertices["place"], vertices["height"] = fixed_point(feet[:, :2])[:, None], plants["z"][:, None]
    vertices["tag"] = tags[:, None] | np.arange(4, dtype=np.uint32)
    indices = np.arange(len(plants), dtype=np.uint32)[:, None] * 4 + _QUAD
    return PlantMesh(
        vertices.ravel(),
        indices.ravel(),
        clusters,
        given,
        clusters["low"].min(axis=0),
        clusters["high"].max(axis=0),
    )
