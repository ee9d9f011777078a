"""Normals for a mesh that came without them."""

import numpy as np

from terrain_demo.base.geometry import Floats, Ints

CREASE = np.cos(np.radians(35))  # faces that meet more sharply keep a hard edge
MAX_NEIGHBOURS = 12  # other faces at a vertex that each face is compared with, either way


def flat_normals(positions: Floats, triangles: Ints) -> tuple[Ints, Floats, Ints]:
    """Give each triangle three vertices of its own with its normal. Returns what `creased_normals` does."""
    sides = _unit(np.diff(positions[triangles], axis=1))
    normals = np.repeat(_unit(np.cross(sides[:, 0], sides[:, 1])), 3, axis=0)
    normals[~normals.any(axis=1)] = (0, 0, 1)  # faces with no area
    return triangles.ravel(), normals, np.arange(triangles.size).reshape(-1, 3)


def creased_normals(positions: Floats, triangles: Ints) -> tuple[Ints, Floats, Ints]:
    """Smooth the normals over gentle folds, and split the vertices along sharp ones.

    Returns each new vertex's old index (n,), its normal (n, 3), and the renumbered triangles (m, 3).
    Faces are weighted by their angle at the vertex (Thürmer and Wüthrich, 1998).
    """
    corners = positions[triangles]
    sides = _unit(np.roll(corners, -1, axis=1) - corners)
    facing = np.repeat(_unit(np.cross(sides[:, 0], sides[:, 1])), 3, axis=0)
    # With these weights it does not matter how a quad was cut.
    angles = np.arccos(np.clip(-(sides * np.roll(sides, 1, axis=1)).sum(axis=2), -1, 1)).reshape(-1, 1)

    # Faces are matched by position and not by index, or every seam in the texture would become an edge.
    place = _distinct_rows(positions)[1][triangles.ravel()]
    order = np.argsort(place, kind="stable")
    place, facing = place[order], facing[order]
    pull = facing * angles[order]
    normals = pull.copy()
    for step in range(1, MAX_NEIGHBOURS + 1):
        a = np.flatnonzero(place[step:] == place[:-step])
        a = a[np.einsum("ij,ij->i", facing[a], facing[a + step]) > CREASE]
        normals[a] += pull[a + step]
        normals[a + step] += pull[a]
    normals[order] = _unit(normals)
    normals[~normals.any(axis=1)] = (0, 0, 1)  # faces with no area

    kept, renumbered = _distinct_rows(np.column_stack([triangles.ravel(), np.rint(normals * 1000)]))
    return triangles.ravel()[kept], normals[kept], renumbered.reshape(-1, 3)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30))


def _distinct_rows(rows: Floats) -> tuple[Ints, Ints]:
    """Return the index and inverse that np.unique gives along axis 0, several times faster."""
    order = np.lexsort(rows.T)
    is_new = np.concatenate([[True], np.diff(rows[order], axis=0).any(axis=1)])
    inverse = np.empty_like(order)
    inverse[order] = np.cumsum(is_new) - 1
    return order[is_new], inverse
