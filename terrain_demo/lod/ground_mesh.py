"""A tile's mesh: its triangles, with skirts, in the vertex format of ground.vert.glsl.

Neighbours share their edge samples but may keep different ones, so each edge gets a skirt. The vertex
shader decides how far skirts hang, each frame, from the worst edge error in sight.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Bools, Floats32, Ints
from terrain_demo.lod.clusters import clustered, morton_codes
from terrain_demo.lod.mesh import Mesh
from terrain_demo.lod.triangulation import triangulate
from terrain_demo.terrain.heightfield import FINEST_LEVEL, Land, TileKey, refined
from terrain_demo.terrain.tiles import Tile

# Whole lattice coordinates make shared vertices identical, and the shader's subtraction of the eye exact.
# They may wrap round: only differences are used. ground.vert unpacks `tag`.
GROUND_VERTEX = np.dtype([("column", "<u4"), ("row", "<u4"), ("height", "<f4"), ("tag", "<u4")])
_LEVEL_SHIFT, _EAST_SHIFT, _NORTH_SHIFT, _SKIRT_SHIFT = 12, 17, 18, 19
_MESHERS_SLACK = 2.5  # times its tolerance, since neither mesher measures everywhere


@dataclass(frozen=True)
class Page:
    """The surface page that a mesh is drawn with: its tile's own, or an ancestor's."""

    key: TileKey
    slot: int


@dataclass(frozen=True)
class TileMesh:
    dry: Mesh
    wet: Mesh | None  # the triangles that touch water, which cost more to shade
    errors: tuple[
        float, float
    ]  # the most metres that its edges stray from the ground, and it from its samples

    @property
    def triangles(self) -> int:
        return self.dry.triangles + (self.wet.triangles if self.wet else 0)


def mesh_tile(tile: Tile, page: Page, land: Land, stride: int, tolerance: float) -> TileMesh:
    """It uses every `stride`-th sample, and leaves out those within `tolerance` metres of the surface
    without them; a negative tolerance keeps all. At most 32,768 triangles, and 1,024 of skirt.
    """
    stride = min(stride, len(tile.heights) // 2)
    across, up, triangles = triangulate(tile.heights[::stride, ::stride], tolerance, tile.key.level <= 0)
    last, samples = len(tile.heights) - 1, land.samples
    order = morton_codes(across * stride, up * stride, last).argsort(kind="stable")
    across, up, triangles = (
        across[order] * stride,
        up[order] * stride,
        order.argsort().astype(np.uint32)[triangles],
    )
    west, south = tile.key.origin
    columns, rows = west + across * tile.key.stride, south + up * tile.key.stride
    heights = tile.heights[up, across]

    east, north = west + tile.key.span, south + tile.key.span
    inner = [True] * 4
    if samples:
        # The shader clips what straddles the map's edge. What lies past it is not even sent.
        if east >= samples[0] or north >= samples[1]:
            on_map = (columns < samples[0] - 1)[triangles].any(1) & (rows < samples[1] - 1)[triangles].any(1)
            triangles = triangles[on_map]
        inner = [south > 0, east < samples[0] - 1, north < samples[1] - 1, west > 0]

    # Each edge runs anticlockwise round the tile: south, east, north, west.
    edges = [
        (up == 0, across, tile.heights[0]),
        (across == last, up, tile.heights[:, -1]),
        (up == last, last - across, tile.heights[-1, ::-1]),
        (across == 0, last - up, tile.heights[::-1, 0]),
    ]
    sources, skirt_of, faces = [np.arange(len(heights))], [0], [triangles]
    edge_error = 0.0
    for side, (on_edge, along, profile) in enumerate(edges):
        if inner[side]:
            tops = np.flatnonzero(on_edge)
            tops = tops[along[tops].argsort()]
            edge_error = max(edge_error, _straying(along[tops], profile))
            faces.append(_skirt(tops, first_hem=sum(map(len, sources))))
            sources.append(tops)
            skirt_of.append(side + 1)

    source = np.concatenate(sources)
    page_west, page_south = page.key.origin
    tags = (
        (page.slot | (page.key.level - FINEST_LEVEL) << _LEVEL_SHIFT)
        | (columns == page_west + page.key.span) << _EAST_SHIFT
        | (rows == page_south + page.key.span) << _NORTH_SHIFT
    )
    vertices = np.empty(len(source), GROUND_VERTEX)
    vertices["column"], vertices["row"], vertices["height"] = columns[source], rows[source], heights[source]
    vertices["tag"] = tags[source] | np.repeat(skirt_of, list(map(len, sources))) << _SKIRT_SHIFT
    triangles = np.concatenate(faces)
    across, up = across[source], up[source]
    is_wet = _touch_water(tile.wet, across, up, triangles)
    codes = morton_codes(across[triangles.T].sum(axis=0), up[triangles.T].sum(axis=0), 3 * last)
    points = np.array([columns[source] * land.cell[0], rows[source] * land.cell[1], heights[source]])
    # Room for the skirts, which hang and lean.
    room = np.array([0, 0, -0.01, -0.01, -0.1, 0.01, 0.01, 0]) * tile.key.span * max(land.cell)

    def part(chosen: Bools) -> Mesh:
        indices, clusters = clustered(triangles[chosen], codes[chosen], points)
        return Mesh(vertices, indices, clusters + room)

    sag = _MESHERS_SLACK * tolerance if tolerance >= 0 else _grid_error(tile.heights, stride)
    return TileMesh(
        part(~is_wet), part(is_wet) if is_wet.any() else None, (edge_error + tile.bounds.error, sag)
    )


def _grid_error(heights: Floats32, stride: int) -> float:
    drawn = heights[::stride, ::stride]
    while len(drawn) < len(heights):
        drawn = refined(drawn)
    return float(np.abs(drawn - heights).max())


def _touch_water(wet: Bools, across: Ints, up: Ints, triangles: NDArray[np.uint32]) -> Bools:
    """Whether each triangle's box holds a wet cell, from a table of sums. A skirt's is the cell above it."""
    if not len(wet):
        return np.zeros(len(triangles), np.bool_)
    sums = np.pad(wet.cumsum(axis=0).cumsum(axis=1), (1, 0))
    columns, rows = across[triangles.T], up[triangles.T]
    west, south = (np.minimum(each.min(axis=0), len(wet) - 1) for each in (columns, rows))
    east, north = (np.maximum(each.max(axis=0), 1) for each in (columns, rows))
    return np.asarray(sums[north, east] + sums[south, west] > sums[north, west] + sums[south, east])


def _straying(kept: Ints, profile: Floats32) -> float:
    return float(np.abs(np.interp(np.arange(len(profile)), kept, profile[kept]) - profile).max())


def _skirt(tops: Ints, first_hem: int) -> NDArray[np.uint32]:
    hems = np.arange(first_hem, first_hem + len(tops))
    quads = np.array([tops[:-1], hems[:-1], tops[1:], tops[1:], hems[:-1], hems[1:]], dtype=np.uint32)
    return quads.T.reshape(-1, 3)
