"""Few triangles that stay within a tolerance of a grid of heights.

This is greedy insertion (Garland and Heckbert, "Fast Polygonal Approximation of Terrains and Height Fields",
1995): start with two triangles, and keep inserting the sample that is furthest from the mesh, while edge
flips keep the mesh Delaunay. It is changed in two ways:

- The priority queue is replaced by sweeps under a falling threshold, which inserts in nearly the same order.
- The error is also measured wherever an edge crosses one of the ground's own, and a cell's own diagonal wins
  a tie. So the mesh converges on the ground's triangles, and no sliver can slip between its samples.

The mesh is a table of half-edges. Row 3t + i starts at corner i of triangle t, and runs anticlockwise.
A grid of 129 x 129 samples takes about a millisecond for 2,000 triangles.
"""

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Bools, Floats32, Ints, Records
from terrain_demo.base.kernels import Record, inlined, kernel

Corners = NDArray[np.int32]  # shape (3 * triangles, 2): the column and row of each corner

_HALF_EDGE = np.dtype([("x", "i8"), ("y", "i8"), ("twin", "i8")])
_CANDIDATE = np.dtype([("error", "f8"), ("x", "i8"), ("y", "i8")])  # a triangle's worst sample
_BOUNDARY, _UNMEASURED = -1, -1.0
_THRESHOLD_STEP = 0.8
_NO_SEEDS = np.empty((0, 2), np.int64)
BETWEEN_SAMPLES = 1.3  # times its tolerance, a mesh may stray between the samples
# The ground's edges lie along four families of lines. Each has a direction, and a distance between its lines.
_LINES = np.array([[1, 0, 1], [0, 1, 1], [1, 1, 2], [1, -1, 2]])


def triangulate(heights: Floats32, tolerance: float) -> Corners:
    """Return triangles within `tolerance` metres of a square grid. With 0, every sample is kept."""
    if tolerance == 0:
        return _full_grid(len(heights) - 1)
    return _triangles(heights, tolerance, np.zeros(heights.shape, np.bool_), _NO_SEEDS)


def triangulate_inside(heights: Floats32, tolerance: float, rim: Bools) -> Corners:
    """Return triangles within `tolerance` metres of any grid, whose sides have only the vertices in `rim`.

    `rim` has the grid's shape. The lines through those vertices must be within the tolerance themselves.
    """
    is_barred = np.ones(heights.shape, np.bool_)
    is_barred[1:-1, 1:-1] = False
    seeds = np.argwhere(rim)
    is_corner = (seeds % np.subtract(heights.shape, 1) == 0).all(axis=1)
    return _triangles(heights, tolerance, is_barred, seeds[~is_corner].copy())


def _triangles(heights: Floats32, tolerance: float, is_vertex: Bools, seeds: Ints) -> Corners:
    cells = (heights.shape[0] - 1) * (heights.shape[1] - 1)
    edges, candidates = np.empty(6 * cells + 6, _HALF_EDGE), np.empty(2 * cells + 2, _CANDIDATE)
    near_zero = heights - heights[0, 0]  # where float32 is finest
    count = _refine(near_zero, tolerance, is_vertex, seeds, edges, candidates)
    return edges[: 3 * count].view(np.int64).reshape(-1, 3)[:, :2].astype(np.int32)


@kernel
def _full_grid(cells: int) -> Corners:
    corners = np.empty((6 * cells * cells, 2), np.int32)
    for cell in range(cells * cells):
        y, x = divmod(cell, cells)
        turn = (x + y) & 1  # so that the diagonal starts at the corner that is even both ways
        for corner in range(6):
            round_the_cell = (corner - corner // 3 + turn) % 4  # 0 1 2, then 2 3 0
            corners[6 * cell + corner, 0] = x + ((round_the_cell + 1) >> 1 & 1)
            corners[6 * cell + corner, 1] = y + (round_the_cell >> 1)
    return corners


@kernel
def _set_edge(edges: Records, edge: int, x: int, y: int, twin: int) -> None:
    edges[edge].x, edges[edge].y, edges[edge].twin = x, y, twin
    if twin != _BOUNDARY:
        edges[twin].twin = edge


@kernel
def _must_flip(ax: int, ay: int, bx: int, by: int, qx: int, qy: int, starts_diagonals: bool) -> bool:
    """Return whether edge a-b must give way to one from the origin, on its left, to q on its right."""
    a, b, q = ax * ax + ay * ay, bx * bx + by * by, qx * qx + qy * qy
    if a == b == 1 and qx == ax + bx and qy == ay + by:  # the four corners of one cell
        return starts_diagonals
    return a * (qx * by - qy * bx) + q * (bx * ay - by * ax) + b * (ax * qy - ay * qx) > 0


@kernel
def _insert(
    edges: Records, candidates: Records, count: int, triangle: int, px: int, py: int, stack: Ints
) -> int:
    """Insert a point into the triangle that holds it, and mark those that change. Return the new count."""
    old = edges[3 * triangle : 3 * triangle + 3].copy()

    # Make a fan round the point. In each new triangle, edge 0 is the one that faces it.
    fan = np.full(3, _BOUNDARY, np.int64)
    pending = 0
    for side in range(3):
        a, b = old[side], old[(side + 1) % 3]
        if a.twin != _BOUNDARY or (b.x - a.x) * (py - a.y) != (b.y - a.y) * (px - a.x):
            fan[side] = 3 * (count + pending - 1 if pending else triangle)
            stack[pending] = fan[side]
            pending += 1
    count += pending - 1
    for side in range(3):
        if fan[side] != _BOUNDARY:
            a, b, after, before = old[side], old[(side + 1) % 3], fan[(side + 1) % 3], fan[(side + 2) % 3]
            _set_edge(edges, fan[side], a.x, a.y, a.twin)
            _set_edge(edges, fan[side] + 1, b.x, b.y, after + 2 if after != _BOUNDARY else _BOUNDARY)
            _set_edge(edges, fan[side] + 2, px, py, before + 1 if before != _BOUNDARY else _BOUNDARY)

    # Lawson's flips. A point on an edge left a flat triangle there, which the first flip removes.
    while pending:
        pending -= 1
        near = stack[pending]
        candidates[near // 3].error = _UNMEASURED
        twin = edges[near].twin
        if twin == _BOUNDARY:
            continue
        far = twin - twin % 3
        a_to_q, q_to_b = edges[far + (twin + 1) % 3], edges[far + (twin + 2) % 3]
        ax, ay, bx, by = edges[near].x, edges[near].y, edges[near + 1].x, edges[near + 1].y
        qx, qy = q_to_b.x, q_to_b.y
        if _must_flip(ax - px, ay - py, bx - px, by - py, qx - px, qy - py, (px + py) % 2 == 0):
            beyond_aq, beyond_qb, beyond_bp = a_to_q.twin, q_to_b.twin, edges[near + 1].twin
            _set_edge(edges, near, ax, ay, beyond_aq)
            _set_edge(edges, far, qx, qy, beyond_qb)
            _set_edge(edges, far + 1, bx, by, beyond_bp)
            _set_edge(edges, far + 2, px, py, near + 1)
            _set_edge(edges, near + 1, qx, qy, far + 2)
            stack[pending], stack[pending + 1] = near, far
            pending += 2
    return count


@kernel
def _worst_sample(edges: Records, triangle: int, heights: Floats32) -> tuple[float, int, int]:
    """Return the error, column and row of the sample that is furthest from a triangle."""
    a, b, c = edges[3 * triangle], edges[3 * triangle + 1], edges[3 * triangle + 2]
    za, zb, zc = heights[a.y, a.x], heights[b.y, b.x], heights[c.y, c.x]
    area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
    east = ((zb - za) * (c.y - a.y) - (zc - za) * (b.y - a.y)) / area
    north = ((zc - za) * (b.x - a.x) - (zb - za) * (c.x - a.x)) / area
    worst, worst_x, worst_y = 0.0, 0, 0
    for y in range(min(a.y, b.y, c.y), max(a.y, b.y, c.y) + 1):
        left, right = 0.0, float(heights.shape[1] - 1)
        for side in range(3):
            start, end = edges[3 * triangle + side], edges[3 * triangle + (side + 1) % 3]
            crossing = start.x + (y - start.y) * (end.x - start.x) / (end.y - start.y)
            if end.y > start.y:
                right = min(right, crossing)
            elif end.y < start.y:
                left = max(left, crossing)
        level = za - a.x * east + (y - a.y) * north
        for x in range(int(left + 0.9999), int(right + 1.0001)):
            error = abs(level + x * east - heights[y, x])
            if error > worst:
                worst, worst_x, worst_y = error, x, y
    return worst, worst_x, worst_y


@inlined
def _check_crossings(a: Record, b: Record, heights: Floats32, is_vertex: Bools, best: Record) -> None:
    """Where edge a-b passes too far from an edge of the ground, make an end of that the `best` candidate."""
    across, up, rise = b.x - a.x, b.y - a.y, heights[b.y, b.x] - heights[a.y, a.x]
    for family in range(len(_LINES)):
        dx, dy, apart = _LINES[family, 0], _LINES[family, 1], _LINES[family, 2]
        first, last = dx * a.y - dy * a.x, dx * b.y - dy * b.x  # the same all along one line
        for line in range((min(first, last) // apart + 1) * apart, max(first, last), apart):
            share = (line - first) / (last - first)
            along = a.x + share * across if dx else a.y + share * up
            whole = int(along)
            past = along - whole
            if 1e-6 < past < 1 - 1e-6:  # or else it is a sample
                x, y = (whole, line + dy * whole) if dx else (-line, whole)
                true = heights[y, x] + past * (heights[y + dy, x + dx] - heights[y, x])
                error = abs(heights[a.y, a.x] + share * rise - true) / BETWEEN_SAMPLES
                if is_vertex[y, x] or (past > 0.5 and not is_vertex[y + dy, x + dx]):
                    x, y = x + dx, y + dy
                if error > best.error and not is_vertex[y, x]:
                    best.error, best.x, best.y = error, x, y


@kernel
def _containing(edges: Records, triangle: int, x: int, y: int) -> int:
    """Walk from a triangle to the one that holds a point."""
    side = 0
    while side < 3:
        a, b = edges[3 * triangle + side], edges[3 * triangle + (side + 1) % 3]
        side += 1
        if (b.x - a.x) * (y - a.y) < (b.y - a.y) * (x - a.x):
            triangle, side = a.twin // 3, 0
    return triangle


@kernel
def _refine(
    heights: Floats32, tolerance: float, is_vertex: Bools, seeds: Ints, edges: Records, candidates: Records
) -> int:
    """Fill the table of half-edges. Return the number of triangles.

    The rows and columns in `seeds` go in first. After that, no sample that starts as `is_vertex` does.
    """
    for edge in range(6):
        corner = (edge - edge // 3) % 4
        x, y = (heights.shape[1] - 1) * ((corner + 1) >> 1 & 1), (heights.shape[0] - 1) * (corner >> 1)
        _set_edge(edges, edge, x, y, 2 if edge == 5 else _BOUNDARY)
        is_vertex[y, x], candidates[edge // 3].error = True, _UNMEASURED

    stack = np.empty(len(candidates), np.int64)
    count, threshold = 2, np.inf
    for seed in range(len(seeds)):
        x, y = seeds[seed, 1], seeds[seed, 0]
        count = _insert(edges, candidates, count, _containing(edges, count - 1, x, y), x, y, stack)
    while True:
        worst = 0.0
        for triangle in range(count):
            best = candidates[triangle]
            if best.error == _UNMEASURED or (best.error > threshold and is_vertex[best.y, best.x]):
                error, x, y = _worst_sample(edges, triangle, heights)
                best.error, best.x, best.y = 0.0 if is_vertex[y, x] else error, x, y
                for side in range(3 if best.error <= tolerance else 0):
                    edge = 3 * triangle + side
                    a, b = edges[edge], edges[3 * triangle + (side + 1) % 3]
                    if (a.x, a.y) < (b.x, b.y):  # its twin runs the other way, and need not be checked too
                        _check_crossings(a, b, heights, is_vertex, best)
            worst = max(worst, best.error)
            if best.error > threshold:
                x, y, best.error = best.x, best.y, _UNMEASURED
                is_vertex[y, x] = True
                count = _insert(edges, candidates, count, _containing(edges, triangle, x, y), x, y, stack)
        if worst <= tolerance:
            return count
        threshold = max(tolerance, _THRESHOLD_STEP * min(worst, threshold))
