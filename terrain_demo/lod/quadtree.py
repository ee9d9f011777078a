"""The tiles that are loaded: a quadtree in one array of records, which kernels can walk.

A node is an index into that array. Every node has a mesh, so any of them can be drawn at any time.
"""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from terrain_demo.base.geometry import Floats, Ints, Records
from terrain_demo.base.kernels import frame_kernel
from terrain_demo.base.memory import give_back_free_memory
from terrain_demo.lod.ground_mesh import NODE_BITS, TILE_VERTEX, GroundMesh, mesh_ground
from terrain_demo.lod.mesh_pool import MeshPool
from terrain_demo.lod.plant_mesh import PlantMesh
from terrain_demo.terrain.heightfield import FINEST_LEVEL, TILE_CELLS, Land, TileKey
from terrain_demo.terrain.occluders import OCCLUDER_BLOCKS
from terrain_demo.terrain.tiles import Tile
from terrain_demo.terrain.vegetation import MAX_PLANT_HEIGHT

MAX_TILES = 1 << NODE_BITS  # 270 MB of heights
MISSING, OFF_MAP = -1, -2  # in place of a child
NO_PARENT = NO_PAGE = -1
_FINEST_TEXEL = 0.5  # metres; the detail texture does the rest
_POOL_VERTICES, _POOL_INDICES = 1 << 20, 1 << 22  # 16 MB each, which most flights never outgrow

NODE = np.dtype(
    [
        ("low", "f8", 3),  # the box round its full-resolution ground
        ("high", "f8", 3),
        ("width", "f8"),  # metres
        ("max_error", "f8"),  # as in TileBounds
        ("split_error", "f8"),
        ("detail", "f8"),  # of its mesh, as in GroundMesh
        ("edge_error", "f8"),
        ("sag", "f8"),
        ("last_used", "i8"),  # by the streamer's clock
        ("page_last_used", "i8"),
        ("level", "i8"),
        ("parent", "i4"),
        ("children", "i4", 4),  # south-west, south-east, north-west, north-east
        ("page", "i4"),  # its slot in the surface cache
        ("first_ground_cluster", "i4"),  # in the pool's table
        ("ground_clusters", "i4"),
        ("first_plant_cluster", "i4"),
        ("plant_clusters", "i4"),
        ("is_loaded", "?"),
        ("is_stale", "?"),  # an edit has changed it. It is still drawn, until it has been generated again
        ("page_is_stale", "?"),
    ],
    align=True,
)


class Quadtree:
    """The loaded tiles of one land, with their meshes and their slots in the surface cache."""

    def __init__(self, land: Land, far: float, page_slots: int, culls_finely: bool) -> None:
        self.land, self.page_slots, self.culls_finely = land, page_slots, culls_finely
        self._cell = math.sqrt(land.cell[0] * land.cell[1])
        cells_across = max(land.samples) - 1 if land.samples else 2 * far / min(land.cell)
        self.root_level = max(0, math.ceil(math.log2(cells_across / TILE_CELLS)))
        self.finest_level = min(0, max(FINEST_LEVEL, round(math.log2(_FINEST_TEXEL / self._cell))))
        self.overhang = MAX_PLANT_HEIGHT if land.has_trees else 0.0  # of what stands on a tile, past its box

        self._all_nodes = np.zeros(MAX_TILES, NODE)
        self.nodes = self._all_nodes[:0]  # those that have ever been used
        self.occluders = np.zeros((MAX_TILES, OCCLUDER_BLOCKS, OCCLUDER_BLOCKS), np.float32)
        self.pool = MeshPool(TILE_VERTEX, _POOL_VERTICES, _POOL_INDICES)
        self.by_key: dict[TileKey, int] = {}
        self.tiles: dict[int, Tile] = {}
        self._ground: dict[int, GroundMesh] = {}
        self.plants: dict[int, PlantMesh] = {}
        self._free_nodes: list[int] = []
        self.free_pages = list(range(page_slots))[::-1]

    def box(self, tile: Tile) -> tuple[Floats, Floats]:
        """Return the two corners of the box round a tile's ground. Any thread may call this."""
        (west, south), span, (cell_x, cell_y) = tile.key.origin, tile.key.span, self.land.cell
        columns, rows = self.land.samples or (math.inf, math.inf)
        east, north = min(west + span, columns - 1), min(south + span, rows - 1)
        low, high = (west * cell_x, south * cell_y), (east * cell_x, north * cell_y)
        return np.array([*low, tile.bounds.low], float), np.array([*high, tile.bounds.high], float)

    def mesh(self, tile: Tile, detail: float) -> GroundMesh:
        """Mesh a tile for this tree. Any thread may call this."""
        return mesh_ground(tile, self.land, detail, 30 if self.culls_finely else 120)

    def width(self, key: TileKey) -> float:
        return key.span * self._cell

    def triangles(self, node: int) -> int:
        return self._ground[node].triangles

    def level_at(self, width: float) -> int:
        """Return the level of the largest tiles that are no wider than this many metres."""
        level = math.floor(math.log2(max(width, 1e-9) / (TILE_CELLS * self._cell)))
        return min(max(level, self.finest_level), self.root_level)

    def roots_within(self, x: float, y: float, radius: float) -> tuple[TileKey, ...]:
        """Return the keys of the coarsest tiles that a square round a place touches, the nearest first."""
        if self.land.samples:
            return (TileKey(self.root_level, 0, 0),)
        across, up = (TILE_CELLS * 2**self.root_level * cell for cell in self.land.cell)
        columns = range(int((x - radius) // across), int((x + radius) // across) + 1)
        rows = range(int((y - radius) // up), int((y + radius) // up) + 1)
        return _nearest_first(self.root_level, columns, rows, int(x // across), int(y // up))

    def add(self, tile: Tile, ground: GroundMesh, plants: PlantMesh | None) -> int | None:
        """Return the tile's new node, or None if there is no room, or its parent has been dropped."""
        key = tile.key
        parent = NO_PARENT if key.level == self.root_level else self.by_key.get(key.parent)
        if parent is None or len(self.by_key) == MAX_TILES:
            return None
        node = self.by_key[key] = self._free_nodes.pop() if self._free_nodes else len(self.nodes)
        self.nodes = self._all_nodes[: max(len(self.nodes), node + 1)]
        record = self.nodes[node]
        record["level"], record["width"], record["parent"] = key.level, self.width(key), parent
        record["children"] = [MISSING if self._is_on_map(key.child(each)) else OFF_MAP for each in range(4)]
        record["page"], record["page_last_used"], record["is_loaded"] = NO_PAGE, 0, True
        if parent != NO_PARENT:
            self.nodes[parent]["children"][key.quadrant] = node
        self.set_tile(node, tile, plants)
        self.set_ground(node, ground)
        return node

    def set_tile(self, node: int, tile: Tile, plants: PlantMesh | None) -> None:
        """Replace a node's tile and plants. Its ground mesh stays until `set_ground`."""
        record = self.nodes[node]
        record["low"], record["high"] = self.box(tile)
        record["max_error"], record["split_error"] = tile.bounds.error, tile.bounds.split_error
        if len(tile.occluders):
            self.occluders[node] = tile.occluders
            tile = replace(tile, occluders=self.occluders[node])  # so that they are not kept twice
        self.tiles[node] = tile
        if node in self.plants:
            self.pool.remove(self.plants.pop(node))
        record["plant_clusters"] = len(plants.clusters) if plants else 0
        if plants:
            self.plants[node] = plants
            record["first_plant_cluster"] = self.pool.add(plants, node).first_cluster

    def set_ground(self, node: int, mesh: GroundMesh) -> None:
        """Replace a node's ground mesh with one that was made for it."""
        if node in self._ground:
            self.pool.remove(self._ground[node])
        mesh.vertices["tag"] |= node  # the worker that made it could not know the node
        record, self._ground[node] = self.nodes[node], mesh
        record["first_ground_cluster"] = self.pool.add(mesh, node).first_cluster
        record["ground_clusters"], record["detail"] = len(mesh.clusters), mesh.detail
        record["edge_error"], record["sag"] = mesh.edge_error, mesh.sag

    def drop(self, node: int) -> None:
        """Forget a tile that has no children loaded."""
        record, key = self.nodes[node], self.tiles.pop(node).key
        del self.by_key[key]
        if record["parent"] != NO_PARENT:
            self.nodes[record["parent"]]["children"][key.quadrant] = MISSING
        self.drop_page(node)
        self.pool.remove(self._ground.pop(node))
        if node in self.plants:
            self.pool.remove(self.plants.pop(node))
        record["is_loaded"] = record["is_stale"] = False
        self._free_nodes.append(node)

    def clear(self) -> None:
        """Drop every tile, one at a time, and give their memory back to the system."""
        for node in self.by_key.copy().values():
            self.drop(node)
        give_back_free_memory()

    def give_page(self, node: int) -> int:
        """Return the slot to bake a node's page into. It must have one already, or one must be free."""
        record = self.nodes[node]
        if record["page"] == NO_PAGE:
            record["page"] = self.free_pages.pop()
        record["page_is_stale"] = False
        return int(record["page"])

    def drop_page(self, node: int) -> None:
        record = self.nodes[node]
        if record["page"] != NO_PAGE:
            self.free_pages.append(int(record["page"]))
            record["page"] = NO_PAGE

    def leaves_unused_since(self, clock: int) -> list[int]:
        """Return the nodes with no children loaded and no use after that time, the longest unused first."""
        leaves = np.empty((len(self.nodes), 2), np.int64)
        return [node for _, node in sorted(leaves[: _list_leaves(self.nodes, clock, leaves)].tolist())]

    def _is_on_map(self, key: TileKey) -> bool:
        samples = self.land.samples
        return samples is None or (key.origin[0] < samples[0] - 1 and key.origin[1] < samples[1] - 1)


@lru_cache(4)
def _nearest_first(level: int, columns: range, rows: range, column: int, row: int) -> tuple[TileKey, ...]:
    places = sorted((abs(c - column) + abs(r - row), c, r) for r in rows for c in columns)
    return tuple(TileKey(level, c, r) for _, c, r in places)


@frame_kernel
def _list_leaves(nodes: Records, last_used: int, leaves: Ints) -> int:
    """Give each leaf that was last used by then a row: that time, and its node. Return their number."""
    count = 0
    for index, node in enumerate(nodes):
        children = node.children
        is_leaf = max(children[0], children[1], children[2], children[3]) < 0
        if node.is_loaded and is_leaf and node.last_used <= last_used:
            leaves[count, 0], leaves[count, 1] = node.last_used, index
            count += 1
    return count
