"""A tile's mesh: its triangles with skirts, sorted into clusters, in the vertex format of ground.vert.glsl.

Neighbours share their edge samples but may keep different ones, so each edge gets a skirt (Ulrich, "Rendering
Massive Terrains using Chunked Level of Detail Control", 2002). `visibility/builder.py` sets how far skirts
hang, from the worst `edge_error` in sight, and the vertex shader applies that.

Triangles are in Morton order. That keeps a cluster compact, and lets a GPU reuse the vertices that it has
just shaded. Triangles that touch water come last, because they cost more to shade.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats, Floats32, Ints, Records
from terrain_demo.base.kernels import kernel
from terrain_demo.lod.mesh import CLUSTER, GROUND, WATER, Mesh, morton_code
from terrain_demo.lod.triangulation import BETWEEN_SAMPLES, Corners, triangulate
from terrain_demo.terrain.heightfield import Land, refined
from terrain_demo.terrain.tiles import Tile

# Whole lattice coordinates make shared vertices identical, and the shader's subtraction of the eye exact.
# They may wrap round, since only differences are used.
TILE_VERTEX = np.dtype([("place", "<u4", 2), ("height", "<f4"), ("tag", "<u4")])
# The tag's low bits are the tile's quadtree node, which the page table maps to a page. Then come two bits
# that mark the tile's east and north edges, and last the side whose skirt it is the hem of, or 0.
NODE_BITS, EAST_BIT, NORTH_BIT, HEM_SHIFT = 12, 12, 13, 14
_SOUTH, _EAST, _NORTH, _WEST = range(1, 5)

_WET = 1 << 12  # in a triangle's sort key, above its Morton code
SKIRT_LEAN, SKIRT_DROP = 0.01, 0.1  # of the tile's width: the room that a hem needs


@dataclass(frozen=True, eq=False)
class GroundMesh(Mesh):
    """One tile's ground at one level of detail."""

    detail: float  # as `rules.mesh_detail` gives it: the further from zero, the coarser
    edge_error: float  # the most metres that its edges stray from the full-resolution ground
    sag: float  # the most metres that it strays from the tile's own samples


def mesh_ground(tile: Tile, land: Land, detail: float, cluster_triangles: int) -> GroundMesh:
    """Mesh a tile. A positive `detail` is a tolerance in metres, and -n keeps every nth sample.

    Its clusters have at least `cluster_triangles` on average.
    """
    cells, key = len(tile.heights) - 1, tile.key
    stride = min(int(-detail), cells // 2) if detail < 0 else 1
    corners = triangulate(tile.heights[::stride, ::stride], max(detail, 0.0)) * np.int32(stride)

    # The map's edges, in the tile's own samples. They get no skirt, and the shader clips what straddles them.
    edges = np.array([-1.0, -1.0, np.inf, np.inf])
    if land.samples:
        edges = (np.array([0, 0, *np.subtract(land.samples, 1)]) - key.origin * 2) / key.stride
    wet_sums = np.zeros((cells + 1, cells + 1), np.int32)
    if len(tile.wet):
        wet_sums[1:, 1:] = tile.wet.cumsum(axis=0).cumsum(axis=1)
    triangles = np.empty((len(corners) // 3 + 8 * cells, 3, 3), np.int32)
    keys = np.empty(len(triangles), np.uint16)
    count, edge_error = _add_skirts(corners, tile.heights, wet_sums, edges, triangles, keys)

    halvings = min(max((count // cluster_triangles).bit_length() - 1, 0) // 2, 3)
    vertices = np.empty(min(3 * count, (cells + 5) ** 2), TILE_VERTEX)
    indices = np.empty(3 * count, np.uint32)
    clusters = np.zeros(2 * 4**halvings, CLUSTER)
    order, groups = keys[:count].argsort(kind="stable"), keys >> np.uint16(12 - 2 * halvings)
    place = *key.origin, key.stride, float(land.cell[0]), float(land.cell[1])
    vertex_count, cluster_count = _index(
        triangles, order, groups, tile.heights, *place, vertices, indices, clusters
    )
    clusters = clusters[:cluster_count]
    clusters["material"] = np.where(keys[order[clusters["first_index"] // 3]] >= _WET, WATER, GROUND)
    sag = BETWEEN_SAMPLES * detail if detail > 0 else _grid_error(tile.heights, stride)
    return GroundMesh(
        vertices[:vertex_count].copy(), indices, clusters, detail, edge_error + tile.bounds.error, sag
    )


def _grid_error(heights: Floats32, stride: int) -> float:
    drawn = heights[::stride, ::stride]
    while len(drawn) < len(heights):
        drawn = refined(drawn)
    return float(np.abs(drawn - heights).max())


@kernel
def _add_skirts(
    corners: Corners,
    heights: Floats32,
    wet_sums: NDArray[np.int32],
    map_edges: Floats,
    triangles: NDArray[np.int32],
    keys: NDArray[np.uint16],
) -> tuple[int, float]:
    """Copy the triangles that are on the map, each followed by its skirts, and give each a sort key.

    A corner in `triangles` is a column, a row and a hem. Return their count, and the edges' worst error.
    """
    map_west, map_south, map_east, map_north = map_edges[0], map_edges[1], map_edges[2], map_edges[3]
    last, count, edge_error = len(heights) - 1, 0, 0.0
    for first in range(0, len(corners), 3):
        x0, x1, x2 = corners[first, 0], corners[first + 1, 0], corners[first + 2, 0]
        y0, y1, y2 = corners[first, 1], corners[first + 1, 1], corners[first + 2, 1]
        west, east, south, north = min(x0, x1, x2), max(x0, x1, x2), min(y0, y1, y2), max(y0, y1, y2)
        if west >= map_east or south >= map_north:
            continue
        key = morton_code((x0 + x1 + x2) * 64 // (3 * last + 1), (y0 + y1 + y2) * 64 // (3 * last + 1), 6)
        if wet_sums[north, east] + wet_sums[south, west] > wet_sums[north, west] + wet_sums[south, east]:
            key += _WET
        for corner in range(3):
            triangles[count, corner, 0] = corners[first + corner, 0]
            triangles[count, corner, 1] = corners[first + corner, 1]
            triangles[count, corner, 2] = 0
        keys[count] = key
        count += 1

        for corner in range(3):
            ax, ay = corners[first + corner, 0], corners[first + corner, 1]
            bx, by = corners[first + (corner + 1) % 3, 0], corners[first + (corner + 1) % 3, 1]
            if ay == by == 0 and map_south < 0:
                side = _SOUTH
            elif ax == bx == last and map_east > last:
                side = _EAST
            elif ay == by == last and map_north > last:
                side = _NORTH
            elif ax == bx == 0 and map_west < 0:
                side = _WEST
            else:
                continue
            length = abs(bx - ax) + abs(by - ay)
            for step in range(1, length):
                drawn = heights[ay, ax] + (heights[by, bx] - heights[ay, ax]) * step / length
                true = heights[ay + (by - ay) * step // length, ax + (bx - ax) * step // length]
                edge_error = max(edge_error, abs(drawn - true))
            for end in range(6):  # a, a's hem, b; and b, a's hem, b's hem
                is_b, is_hem = end in (2, 3, 5), end in (1, 4, 5)
                triangles[count + end // 3, end % 3, 0] = bx if is_b else ax
                triangles[count + end // 3, end % 3, 1] = by if is_b else ay
                triangles[count + end // 3, end % 3, 2] = side if is_hem else 0
            keys[count] = keys[count + 1] = key
            count += 2
    return count, edge_error


@kernel
def _index(
    triangles: NDArray[np.int32],
    order: Ints,
    groups: NDArray[np.uint16],
    heights: Floats32,
    first_column: int,
    first_row: int,
    stride: int,
    cell_x: float,
    cell_y: float,
    vertices: Records,
    indices: NDArray[np.uint32],
    clusters: Records,
) -> tuple[int, int]:
    """Number the vertices as they are first used, and start a cluster with each group. Return both counts."""
    last = len(heights) - 1
    width = last * stride * max(cell_x, cell_y)
    numbers = np.zeros((last + 5, last + 1), np.int32)  # one more than each vertex's number
    vertex_count, cluster_count = 0, 0
    for place in range(len(order)):
        triangle = order[place]
        if place == 0 or groups[triangle] != groups[order[place - 1]]:
            new = clusters[cluster_count]
            new.first_index, new.draw_distance, new.texture_size = 3 * place, np.inf, 1.0
            for axis in range(3):
                new.low[axis], new.high[axis] = np.inf, -np.inf
            cluster_count += 1
        cluster = clusters[cluster_count - 1]
        cluster.index_count += 3
        for corner in range(3):
            x = triangles[triangle, corner, 0]
            y = triangles[triangle, corner, 1]
            hem = triangles[triangle, corner, 2]
            column, row = first_column + x * stride, first_row + y * stride
            up = last + hem if hem else y  # each side's hems have a row of their own
            across = y if hem in (_EAST, _WEST) else x
            if not numbers[up, across]:
                vertex = vertices[vertex_count]
                vertex.place[0], vertex.place[1], vertex.height = column, row, heights[y, x]
                vertex.tag = (x == last) << EAST_BIT | (y == last) << NORTH_BIT | hem << HEM_SHIFT
                vertex_count += 1
                numbers[up, across] = vertex_count
            indices[3 * place + corner] = numbers[up, across] - 1
            point = column * cell_x, row * cell_y, np.float64(heights[y, x])
            for axis in range(3):
                room = width * (SKIRT_DROP if axis == 2 else SKIRT_LEAN) if hem else 0.0
                cluster.low[axis] = min(cluster.low[axis], point[axis] - room)
                cluster.high[axis] = max(cluster.high[axis], point[axis] + (0.0 if axis == 2 else room))
    return vertex_count, cluster_count
