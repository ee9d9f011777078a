"""Segments, points and moving spheres against triangles (n, 3, 3), each given relative to its query.

Triangles have two sides. One with no area is still three edges, which only a segment can slip past.
"""

import numpy as np

from terrain_demo.geometry import Bools, Floats

_SEAM = 1e-9  # a triangle grows by this part of itself, so that no segment gets between two neighbours
_NO_ANGLE = 1e-10  # the sine below which two directions are one
_NEXT = [1, 2, 0]


def dot(a: Floats, b: Floats) -> Floats:
    product: Floats = np.einsum("...i,...i->...", a, b)
    return product


def face_normals(triangles: Floats) -> Floats:
    """Of unit length, on the side that sees the corners anticlockwise; zero where there is no area."""
    first, second = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    normals = np.cross(first, second)
    squares = dot(normals, normals)
    has_area = squares > _NO_ANGLE**2 * dot(first, first) * dot(second, second)
    return normals / np.sqrt(np.where(has_area, squares, np.inf))[:, None]


def box_spans(start: Floats, move: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The fractions of a move at which it enters and leaves a box. It misses if they are out of order."""
    still = move == 0
    ends = [(side - start) / np.where(still, 1.0, move) for side in (low, high)]
    enter = np.where(still, np.where((low <= start) & (start <= high), 0.0, np.inf), np.minimum(*ends))
    leave = np.where(still, 1.0, np.maximum(*ends))
    return enter.max(axis=-1, initial=0.0), leave.min(axis=-1, initial=1.0)


def crossings(triangles: Floats, moves: Floats) -> Floats:
    """The fraction of its move at which a point from the origin goes through each triangle, or inf."""
    corner = triangles[:, 0]
    first, second = triangles[:, 1] - corner, triangles[:, 2] - corner
    normals, swept = np.cross(first, second), np.cross(corner, moves)
    closing = dot(normals, moves)
    is_across = closing**2 > _NO_ANGLE**2 * dot(first, first) * dot(second, second) * dot(moves, moves)
    closing = np.where(is_across, closing, np.nan)
    u, v = dot(second, swept) / closing, -dot(first, swept) / closing
    fraction = dot(normals, corner) / closing
    is_within = (u >= -_SEAM) & (v >= -_SEAM) & (u + v <= 1 + _SEAM)
    return np.where(is_within & (fraction >= 0) & (fraction <= 1), fraction, np.inf)


def nearest_points(triangles: Floats) -> Floats:
    """The point of each triangle that is nearest to the origin."""
    edges, normals = triangles[:, _NEXT] - triangles, face_normals(triangles)
    on_edges = triangles + edges * np.clip(_ratio(-dot(triangles, edges), dot(edges, edges)), 0, 1)[..., None]
    on_rim = on_edges[np.arange(len(triangles)), dot(on_edges, on_edges).argmin(axis=1)]
    on_plane = normals * dot(normals, triangles[:, 0])[:, None]
    return np.where(_is_over_face(triangles, edges, normals)[:, None], on_plane, on_rim)


def touches(triangles: Floats, move: Floats, radius: float) -> Floats:
    """The fraction of its move at which a sphere from the origin first touches each triangle, or inf.

    It must start clear of them all.
    """
    edges, normals = triangles[:, _NEXT] - triangles, face_normals(triangles)
    depth = dot(normals, triangles[:, 0])
    closing = normals @ move * np.sign(depth)
    on_face = _ratio(np.abs(depth) - radius, closing)
    meets_face = (closing > 0) & _is_over_face(triangles - on_face[:, None, None] * move, edges, normals)

    # Seen along an edge, it is a point, and so the same problem as a corner.
    squares = dot(edges, edges)
    offset, rate = _ratio(dot(triangles, edges), squares), _ratio(edges @ move, squares)
    on_edge, meets_line = _approach(
        triangles - edges * offset[..., None], move - edges * rate[..., None], radius
    )
    along = rate * on_edge - offset
    on_corner, meets_corner = _approach(triangles, move, radius)

    fractions = np.column_stack([on_face, on_edge, on_corner])
    meets = np.column_stack([meets_face, meets_line & (along >= 0) & (along <= 1), meets_corner])
    first: Floats = np.where(meets & (fractions >= 0) & (fractions <= 1), fractions, np.inf).min(axis=1)
    return first


def _approach(points: Floats, moves: Floats, radius: float) -> tuple[Floats, Bools]:
    """When a move from the origin comes within `radius` of a point, and whether it ever does."""
    squares = dot(moves, moves)
    abreast = _ratio(dot(points, moves), squares)
    miss = points - moves * abreast[..., None]
    spare = radius**2 - dot(miss, miss)
    return abreast - np.sqrt(_ratio(np.maximum(spare, 0), squares)), (spare > 0) & (abreast > 0)


def _is_over_face(triangles: Floats, edges: Floats, normals: Floats) -> Bools:
    is_inside = (dot(np.cross(triangles, edges), normals[:, None]) >= 0).all(axis=1)
    return np.logical_and(is_inside, normals.any(axis=1))


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """Zero in place of a division by zero."""
    return top / np.where(bottom == 0, np.inf, bottom)
