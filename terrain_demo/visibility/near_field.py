"""What is drawn as models near the eye: the trees of the nearest tiles, and the undergrowth.

Trees come from the same tiles as their impostors, so the two always agree. A thread keeps the undergrowth's
blocks round the eye, with an octree of them.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from terrain_demo.assets import flora
from terrain_demo.assets.materials import Material
from terrain_demo.base.background import Latest
from terrain_demo.base.geometry import Floats, Ints, Point, Records
from terrain_demo.base.kernels import frame_kernel
from terrain_demo.base.memory import weakly
from terrain_demo.lod.boxes import OUTSIDE, classify_box
from terrain_demo.lod.plant_mesh import MAX_MESH_RANGE, PlantMesh
from terrain_demo.lod.quadtree import Quadtree
from terrain_demo.lod.selection import LodSelection
from terrain_demo.lod.undergrowth_blocks import Block, Order, UndergrowthBlocks, joined, order_for
from terrain_demo.quality import Quality
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.undergrowth import SOLID_TIER, TIERS
from terrain_demo.terrain.vegetation import flora_of
from terrain_demo.visibility.draw_list import Batch
from terrain_demo.visibility.instances import GROUP, WHOLE, InstanceQueue
from terrain_demo.visibility.octree import Octree
from terrain_demo.world.world import World

_NO_PAGES, _ORIGIN = np.empty((0, 5)), np.zeros(3)
_MAX_LAG = 8  # steps of an order


class Undergrowth(NamedTuple):
    """The blocks round one place."""

    order: Order | None
    items: Records
    groups: Records  # one for each block
    octree: Octree
    solids: frozenset[Block]  # the blocks of boulders and logs
    solid_groups: Records


class NearField:
    """Call `stream` for each frame, and then `batches`."""

    def __init__(self, world: World, tree: Quadtree, quality: Quality, is_textured: bool) -> None:
        """Without textures there is no undergrowth, which takes its colour from the pages."""
        self._land = world.land
        self._tree = tree
        self._scale = quality.undergrowth
        self._is_textured = is_textured
        self.mesh_range = quality.mesh_range if flora.is_shipped(world.materials["plants"]) else 0.0
        self.trees = InstanceQueue(flora.trees(flora_of(world.land)))
        self.undergrowth = InstanceQueue(flora.undergrowth())
        self._blocks = UndergrowthBlocks(world.land.base, self._scale, world.solids.are_over)
        self.latest = Latest(weakly(self._make), _undergrowth(None, []))
        self._aspect = math.sqrt(tree.land.cell[0] / tree.land.cell[1])

    @property
    def materials(self) -> list[Material]:
        return [self.trees.material, self.undergrowth.material]

    def stream(self, eye: Point, speed: float) -> tuple[bool, bool]:
        """Send for what an eye at this speed needs. Return whether that has full detail, and is exact."""
        if not self._is_textured:
            return True, True
        order = order_for(eye, eye[2] - float(height_at(self._land, eye[0], eye[1])), speed, self._land.edits)
        if self.latest.update(order):
            return True, True
        # Following a moving eye is no lack of detail, but a start, a leap or an edit is.
        made = self.latest.result.order
        return bool(
            made and made.edits == order.edits and math.dist(made.middle, eye) < _MAX_LAG * order.width
        ), False

    def batches(self, selection: LodSelection, tiles: Ints, cull: bool) -> list[tuple[Batch, float]]:
        """Return the batches, and the angle that each one's largest item covers. `tiles` are those drawn."""
        tree, view, batches, made = self._tree, selection.view, [], self.latest.result
        near = tiles[selection.choices["distance"][tiles] < MAX_MESH_RANGE * self.mesh_range + tree.overhang]
        if len(near):
            tables = ((mesh.items, WHOLE) for node in near.tolist() if (mesh := tree.plants.get(node)))
            items, angle = self.trees.gather(tables, view.eye, view.planes, self.mesh_range, cull)
            if len(items):
                batches.append((self.trees.batch(items, self.mesh_range, _NO_PAGES), angle))
        if len(made.items):
            groups = made.groups.compress(made.octree.sides(view.planes)) if cull else made.groups
            items, angle = self.undergrowth.gather(
                [(made.items, groups)], view.eye, view.planes, self._scale, cull
            )
            if len(items):
                pages, distance = np.empty((len(selection.order), 5)), self._scale * TIERS[-1].draw_distance
                count = _list_pages(
                    tree.nodes, selection.choices, selection.order, self._aspect, distance, pages
                )
                batches.append((self.undergrowth.batch(items, self._scale, pages[:count]), angle))
        return batches

    def casters(self, trees: Iterable[PlantMesh], planes: Floats) -> list[Batch]:
        """Return batches of the trees, boulders and logs that are within some planes, at any distance."""
        batches, made = [], self.latest.result
        woods = [(each.items, WHOLE) for each in trees if touches(each, planes)]
        for queue, tables in ((self.trees, woods), (self.undergrowth, [(made.items, made.solid_groups)])):
            items, _ = queue.gather(tables, _ORIGIN, planes, math.inf, True)
            if len(items):
                batches.append(queue.batch(items, 1.0, _NO_PAGES))
        return batches

    def _make(self, order: Order) -> Undergrowth:
        return _undergrowth(order, self._blocks.make(order))


def touches(group: PlantMesh | Block, planes: Floats) -> bool:
    """Return whether any of a group's items may be within some planes."""
    return classify_box(group.low, group.high, 0.0, 0.0, planes) != OUTSIDE


def _undergrowth(order: Order | None, blocks: list[Block]) -> Undergrowth:
    low, high = (
        np.array([getattr(block, end) for block in blocks]).reshape(-1, 3) for end in ("low", "high")
    )
    groups = np.zeros(len(blocks), GROUP)
    groups["count"], groups["low"], groups["high"] = [len(block.items) for block in blocks], low, high
    groups["first"] = groups["count"].cumsum() - groups["count"]
    groups["draw_distance"] = [TIERS[block.tier].draw_distance for block in blocks]
    return Undergrowth(
        order,
        joined(blocks),
        groups,
        Octree(low, high),
        frozenset(block for block in blocks if block.tier == SOLID_TIER),
        groups.compress([block.tier == SOLID_TIER for block in blocks]),
    )


@frame_kernel
def _list_pages(
    nodes: Records, choices: Records, order: Ints, aspect: float, distance: float, pages: Floats
) -> int:
    """List the pages in sight within a distance, for `InstanceQueue.batch`. Return their number."""
    count = 0
    for turn in range(2):  # a page that stands in for finer ones must come after any of those
        for place in range(len(order)):
            index = order[len(order) - 1 - place if turn else place]
            node, choice = nodes[index], choices[index]
            if (
                choice.page_owner == index
                and choice.in_sight
                and choice.distance < distance
                and choice.is_drawn != turn
            ):
                pages[count, 0], pages[count, 2] = node.low[0], node.low[0] + node.width * aspect
                pages[count, 1], pages[count, 3] = node.low[1], node.low[1] + node.width / aspect
                pages[count, 4] = max(node.page, 0)
                count += 1
    return count
