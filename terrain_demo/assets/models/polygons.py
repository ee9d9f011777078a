"""Triangulating faces of many corners: a fan if convex, and otherwise ear clipping by Mapbox's earcut."""

import mapbox_earcut
import numpy as np

from terrain_demo.assets.models.piece import BadModel
from terrain_demo.base.geometry import Floats, Ints

MAX_CONCAVE_CORNERS = 10_000  # ear clipping takes quadratic time or worse


def triangulate(positions: Floats, faces: Ints) -> Ints:
    """Return triangles (m, 3) that cover faces (n, corners) with their winding. Both index `positions`."""
    count = faces.shape[1]
    if count == 3:
        return faces
    corners = positions[faces] - positions[faces[:, :1]]
    following = np.roll(corners, -1, axis=1)
    normals = np.cross(corners, following).sum(axis=1)  # Newell's method
    sides = following - corners
    turns = np.einsum("fci,fi->fc", np.cross(np.roll(sides, 1, axis=1), sides), normals)
    is_concave = (turns < 0).any(axis=1)

    fan = np.column_stack([np.zeros(count - 2, int), np.arange(1, count - 1), np.arange(2, count)])
    triangles = [faces[~is_concave][:, fan].reshape(-1, 3)]
    triangles += [
        faces[face][_clip_ears(corners[face], normals[face])] for face in np.flatnonzero(is_concave)
    ]
    return np.concatenate(triangles)


def _clip_ears(corners: Floats, normal: Floats) -> Ints:
    """Triangulate one face (corners, 3), as seen along the axis nearest to its normal."""
    if len(corners) > MAX_CONCAVE_CORNERS:
        raise BadModel(
            f"has a concave face of {len(corners):,} corners, over the limit of {MAX_CONCAVE_CORNERS:,}. "
            "Export it as triangles"
        )
    axis = int(np.abs(normal).argmax())
    flat = np.ascontiguousarray(np.delete(corners, axis, axis=1), np.float64)
    triangles = mapbox_earcut.triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3)
    # earcut does not keep the outline's winding.
    sides = np.diff(corners[triangles], axis=1)
    is_reversed = np.cross(sides[:, 0], sides[:, 1]) @ normal < 0
    return np.where(is_reversed[:, None], triangles[:, ::-1], triangles).astype(np.int64)
