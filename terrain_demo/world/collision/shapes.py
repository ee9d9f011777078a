"""The narrow phase: segments, points and swept spheres against triangles.

Triangles have shape (n, 3, 3), and are given relative to their query, which therefore starts at the origin.
They are two-sided. A degenerate triangle is still three edges, which stop a sphere but not a segment.
"""

import numpy as np

from terrain_demo.base.geometry import Bools, Floats

_EDGE_TOLERANCE = 1e-9  # in barycentric units, so that no segment slips between two neighbours
_PARALLEL_SINE = 1e-10  # two directions are parallel if the sine of their angle is below this
_NEXT = [1, 2, 0]  # the corner that follows each corner


def dot(a: Floats, b: Floats) -> Floats:
    """Return dot products over the last axis."""
    product: Floats = np.einsum("...i,...i->...", a, b)
    return product


def face_normals(triangles: Floats) -> Floats:
    """Return unit normals (n, 3) on the side that sees the corners anticlockwise, or zero if degenerate."""
    first, second = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    normals = np.cross(first, second)
    squares = dot(normals, normals)
    has_area = squares > _PARALLEL_SINE**2 * dot(first, first) * dot(second, second)
    return normals / np.sqrt(np.where(has_area, squares, np.inf))[:, None]


def box_interval(start: Floats, move: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Return the fractions of a move at which it enters and leaves each axis-aligned box.

    It misses if it leaves before it enters. This is the slab test (Kay and Kajiya, "Ray Tracing Complex
    Scenes", 1986).
    """
    still = move == 0
    ends = [(side - start) / np.where(still, 1.0, move) for side in (low, high)]
    enter = np.where(still, np.where((low <= start) & (start <= high), 0.0, np.inf), np.minimum(*ends))
    leave = np.where(still, 1.0, np.maximum(*ends))
    return enter.max(axis=-1, initial=0.0), leave.min(axis=-1, initial=1.0)


def segment_hits(triangles: Floats, moves: Floats) -> Floats:
    """Return the fraction of each move (n, 3) at which it crosses its triangle, or inf.

    The method is Möller and Trumbore's ("Fast, Minimum Storage Ray-Triangle Intersection", 1997).
    """
    corner = triangles[:, 0]
    first, second = triangles[:, 1] - corner, triangles[:, 2] - corner
    normals, swept = np.cross(first, second), np.cross(corner, moves)
    closing = dot(normals, moves)
    is_across = closing**2 > _PARALLEL_SINE**2 * dot(first, first) * dot(second, second) * dot(moves, moves)
    closing = np.where(is_across, closing, np.nan)
    u, v = dot(second, swept) / closing, -dot(first, swept) / closing
    fraction = dot(normals, corner) / closing
    is_within = (u >= -_EDGE_TOLERANCE) & (v >= -_EDGE_TOLERANCE) & (u + v <= 1 + _EDGE_TOLERANCE)
    return np.where(is_within & (fraction >= 0) & (fraction <= 1), fraction, np.inf)


def nearest_points(triangles: Floats) -> Floats:
    """Return the point of each triangle that is nearest to the origin, shape (n, 3)."""
    edges, normals = triangles[:, _NEXT] - triangles, face_normals(triangles)
    on_edges = (
        triangles + edges * np.clip(_safe_divide(-dot(triangles, edges), dot(edges, edges)), 0, 1)[..., None]
    )
    on_boundary = on_edges[np.arange(len(triangles)), dot(on_edges, on_edges).argmin(axis=1)]
    on_plane = normals * dot(normals, triangles[:, 0])[:, None]
    return np.where(_is_over_face(triangles, edges, normals)[:, None], on_plane, on_boundary)


def sphere_hits(triangles: Floats, move: Floats, radius: float) -> Floats:
    """Return the fraction of a move (3,) at which a swept sphere first touches each triangle, or inf.

    The sphere must start clear of them all. It is tested against the face, the edges and the corners, as in
    Fauerby, "Improved Collision Detection and Response", 2003.
    """
    edges, normals = triangles[:, _NEXT] - triangles, face_normals(triangles)
    depth = dot(normals, triangles[:, 0])
    closing = normals @ move * np.sign(depth)
    on_face = _safe_divide(np.abs(depth) - radius, closing)
    meets_face = (closing > 0) & _is_over_face(triangles - on_face[:, None, None] * move, edges, normals)

    # Projected along itself, an edge is a point, so it takes the same test as a corner.
    squares = dot(edges, edges)
    offset, rate = _safe_divide(dot(triangles, edges), squares), _safe_divide(edges @ move, squares)
    on_edge, meets_line = _point_hits(
        triangles - edges * offset[..., None], move - edges * rate[..., None], radius
    )
    along = rate * on_edge - offset
    on_corner, meets_corner = _point_hits(triangles, move, radius)

    fractions = np.column_stack([on_face, on_edge, on_corner])
    meets = np.column_stack([meets_face, meets_line & (along >= 0) & (along <= 1), meets_corner])
    first: Floats = np.where(meets & (fractions >= 0) & (fractions <= 1), fractions, np.inf).min(axis=1)
    return first


def _point_hits(points: Floats, moves: Floats, radius: float) -> tuple[Floats, Bools]:
    """Return the fraction of a move at which it comes within `radius` of each point, and whether it does."""
    squares = dot(moves, moves)
    closest = _safe_divide(dot(points, moves), squares)
    miss = points - moves * closest[..., None]
    half_chord_squared = radius**2 - dot(miss, miss)
    return closest - np.sqrt(_safe_divide(np.maximum(half_chord_squared, 0), squares)), (
        half_chord_squared > 0
    ) & (closest > 0)


def _is_over_face(triangles: Floats, edges: Floats, normals: Floats) -> Bools:
    """Return whether the origin projects onto the inside of each triangle."""
    is_inside = (dot(np.cross(triangles, edges), normals[:, None]) >= 0).all(axis=1)
    return np.logical_and(is_inside, normals.any(axis=1))


def _safe_divide(top: Floats, bottom: Floats) -> Floats:
    """Divide, with zero as the result of a division by zero."""
    return top / np.where(bottom == 0, np.inf, bottom)
