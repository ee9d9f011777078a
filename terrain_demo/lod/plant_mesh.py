"""Plants as impostors: one quad each, which plant.vert.glsl turns to face the eye."""

import numpy as np
from numpy.typing import NDArray

from terrain_demo.lod.clusters import clustered, morton_codes
from terrain_demo.lod.mesh import Mesh, fixed_point
from terrain_demo.terrain.vegetation import MAX_DRAW_DISTANCE, MAX_PLANT_HEIGHT

PLANT_VERTEX = np.dtype([("place", "<u4", 2), ("height", "<f4"), ("tag", "<u4")])
_QUAD = np.array([0, 1, 2, 2, 1, 3], np.uint32)
# Where its four corners can be, however it faces: in sizes from its foot, a row for each axis.
_BOUNDS = np.array([[-1, -1, 1, 1], [-1, -1, 1, 1], [-0.4, -0.4, 1.35, 1.35]])


def mesh_plants(plants: NDArray[np.void], nearest: float) -> Mesh:
    """Those that reach at least as far as `nearest`."""
    plants = plants[plants["draw_distance"] > nearest]
    tags = plants["species"].astype(np.uint32) << 2
    for value, shift, bits in (
        (plants["size"] / MAX_PLANT_HEIGHT, 5, 7),
        (plants["tint"], 12, 6),
        (plants["sunlight"], 18, 5),
        (plants["draw_distance"] / MAX_DRAW_DISTANCE, 23, 9),
    ):
        tags |= (np.minimum(value, 1) * (2**bits - 1)).astype(np.uint32) << shift
    vertices = np.empty((len(plants), 4), PLANT_VERTEX)
    vertices["place"] = fixed_point(np.column_stack([plants["x"], plants["y"]]))[:, None]
    vertices["height"], vertices["tag"] = plants["z"][:, None], tags[:, None] | np.arange(4, dtype=np.uint32)
    if not len(plants):
        return Mesh(vertices.ravel(), np.empty(0, np.uint32))

    feet = np.array([plants["x"], plants["y"], plants["z"]])
    points = (feet[..., None] + _BOUNDS[:, None] * plants["size"][:, None]).reshape(3, -1)
    across, up = (feet[:2] - feet[:2].min(axis=1, keepdims=True)).astype(np.int64)
    codes = morton_codes(across, up, max(across.max(), up.max())).repeat(2)
    triangles = (np.arange(len(plants), dtype=np.uint32)[:, None] * 4 + _QUAD).reshape(-1, 3)
    return Mesh(vertices.ravel(), *clustered(triangles, codes, points))
