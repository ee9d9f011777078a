"""From the selected tiles and the props to a draw list, in four steps.

1. Octrees cull whole tiles and props to the frustum.
2. Their clusters are culled to it one by one.
3. The horizon drops the clusters that nearer ground hides.
4. The rest are queued by material.

The models near the eye are culled and queued by `near_field.py`, and are drawn first, since they hide the
most.
"""

import numpy as np

from terrain_demo.assets.materials import SHADERS, Material
from terrain_demo.assets.textures.cache import MipRequests
from terrain_demo.base.geometry import Floats, Ints, Records, View
from terrain_demo.base.kernels import frame_kernel
from terrain_demo.lod.boxes import INSIDE, box_distance
from terrain_demo.lod.ground_mesh import SKIRT_DROP, SKIRT_LEAN
from terrain_demo.lod.mesh import CLUSTER, WATER
from terrain_demo.lod.quadtree import Quadtree
from terrain_demo.lod.selection import LodSelection, page_table
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.tiles import PLANT_RANGE
from terrain_demo.visibility.draw_list import Batch, DrawList
from terrain_demo.visibility.horizon import Horizon
from terrain_demo.visibility.mip_requests import mip_requests
from terrain_demo.visibility.near_field import NearField
from terrain_demo.visibility.octree import Octree, Sides
from terrain_demo.visibility.prop_meshes import PropMeshes
from terrain_demo.visibility.queues import SPAN, gather_clusters, queue_by_material, round_up_pixels

_MIN_NEAR_PLANE = 0.1  # metres
_NEAREST_PLANT = 0.7  # metres; a branch any nearer may be cut by the near plane


class DrawListBuilder:
    """Builds the draw lists of one scene."""

    def __init__(
        self,
        tree: Quadtree,
        props: PropMeshes,
        materials: dict[str, Material],
        near_field: NearField | None,
        settings: Settings,
        built_with: Settings,
    ) -> None:
        self._tree, self._props, self._settings = tree, props, settings
        self._is_textured = built_with.texture_0
        # A cluster's material is an index into these two lists.
        self.materials = [materials["ground"], materials["water"], materials["plants"], *props.materials]
        self.pools = [tree.pool] * 3 + props.pools
        self._order = sorted(
            range(len(self.materials)), key=lambda at: SHADERS.index(self.materials[at].shader)
        )
        self._shows_water = built_with.draw_water and (built_with.texture_0 or built_with.v_shading)
        self._sky, self._near_field = materials["sky"], near_field
        self.tile_octree = Octree(props.low[:0], props.high[:0])
        self.prop_octree = Octree(props.low, props.high)
        self._boxes = self._sizes = b""  # what the tiles' octree and the requests were last made from
        self._requests: MipRequests = {}
        self._gathered, self._horizon = np.empty(0, CLUSTER), Horizon(tree)

    def build(self, selection: LodSelection) -> DrawList:
        tree, props, view, cull = self._tree, self._props, selection.view, self._settings.cull
        most = len(selection.order)
        drawn, low, high = np.empty(most, np.int64), np.empty((most, 3)), np.empty((most, 3))
        drawn = drawn[
            : _drawn_tiles(tree.nodes, selection.choices, selection.order, tree.overhang, drawn, low, high)
        ]
        low, high = low[: len(drawn)], high[: len(drawn)]
        if self._boxes != (key := low.tobytes() + high.tobytes()):
            self.tile_octree, self._boxes = Octree(low, high), key
        tile_in_sight = self.tile_octree.sides(view.planes)

        clearance = view.pose.position[2] - float(height_at(tree.land, *view.pose.position[:2]))
        first_radius = max(abs(clearance) / 4, min(tree.land.cell))
        spans = np.empty(2 * len(drawn), SPAN)
        span_count, to_tiles, skirt_slope, skirt_limit, sag, is_above = _survey_tiles(
            tree.nodes, selection.choices, drawn, tile_in_sight, cull, clearance, first_radius, spans
        )

        if len(self._gathered) < len(tree.pool.clusters) + len(props.clusters):
            self._gathered = np.empty(len(tree.pool.clusters) + len(props.clusters), CLUSTER)
        sizes, count = np.zeros(len(self.materials)), 0
        # With fewer pages, tiles are coarser and list fewer plants, so every draw distance shrinks to match.
        frustum = view.eye, view.planes, selection.rule.page_range / PLANT_RANGE, cull, self._gathered
        count = gather_clusters(tree.pool.clusters, spans[:span_count], *frustum, count, sizes)
        spans, prop_in_sight = np.empty(len(props.spans), SPAN), self.prop_octree.sides(view.planes)
        span_count, to_props = _survey_props(
            props.spans, props.low, props.high, prop_in_sight, cull, view.eye, spans
        )
        if span_count:
            count = gather_clusters(props.clusters, spans[:span_count], *frustum, count, sizes)
        clusters = self._gathered[:count]

        is_hidden = np.zeros(count, np.bool_)
        if is_above and self._may_occlude(view):
            self._horizon.hide(clusters, selection, first_radius, sag, is_hidden)

        ranges, queues = queue_by_material(clusters, is_hidden, len(self.materials))
        filled, batches = queues.tolist(), []
        for at in self._order:
            start, stop, indices = filled[at]
            if indices and (at != WATER or self._shows_water):
                batches.append(Batch(self.materials[at], self.pools[at], ranges, start, stop, indices // 3))
        table, in_sight = page_table(tree, selection), drawn.compress(tile_in_sight) if cull else drawn
        near = self._near_field.batches(selection, in_sight, cull) if self._near_field else []
        return DrawList(
            view,
            self._near_plane(view, to_tiles, to_props),
            skirt_slope,
            skirt_limit,
            selection.rule.page_range,
            table,
            in_sight,
            [*(batch for batch, _ in near), *batches],
            self._mip_requests(sizes, near, view),
            view.pose.position,
            self._near_field.mesh_range if self._near_field else 0.0,
        )

    def _may_occlude(self, view: View) -> bool:
        """Through a wireframe, or from beside a map, the ground is not sure to hide anything."""
        land, (x, y, _) = self._tree.land, view.pose.position
        is_over = not land.samples or (
            0 <= x <= (land.samples[0] - 1) * land.cell[0] and 0 <= y <= (land.samples[1] - 1) * land.cell[1]
        )
        return is_over and self._settings.occlusion and not self._settings.wireframe

    def _near_plane(self, view: View, to_tiles: float, to_props: float) -> float:
        """Return a near plane as far out as it can be, for the depth buffer's sake."""
        nearest = min(max(to_tiles - self._tree.overhang, min(to_tiles, _NEAREST_PLANT)), to_props)
        return min(max(0.8 * nearest / view.corner_secant, _MIN_NEAR_PLANE), view.far / 2)

    def _mip_requests(self, angles: Floats, near: list[tuple[Batch, float]], view: View) -> MipRequests:
        materials = self.materials
        if near:
            materials = [*materials, *(batch.material for batch, _ in near)]
            angles = np.array([*angles.tolist(), *(angle for _, angle in near)])
        round_up_pixels(angles, view.focal)
        sky = float(self._settings.draw_sky)
        if self._sizes != (key := angles.tobytes() + f"{sky}{materials[-1].name}".encode()):
            sizes = [*zip(materials, angles.tolist(), strict=True), (self._sky, sky)]
            self._sizes, self._requests = key, mip_requests(sizes, self._is_textured)
        return self._requests


@frame_kernel
def _drawn_tiles(
    nodes: Records, choices: Records, order: Ints, overhang: float, drawn: Ints, low: Floats, high: Floats
) -> int:
    """List the nodes to draw, and their boxes with room for skirts and plants. Return their number."""
    count = 0
    for index in order:
        if choices[index].is_drawn:
            node, drawn[count] = nodes[index], index
            plants = overhang if node.plant_clusters else 0.0
            around = SKIRT_LEAN * node.width + 0.6 * plants
            for axis in range(3):
                low[count, axis] = node.low[axis] - around - (SKIRT_DROP * node.width if axis == 2 else 0.0)
                high[count, axis] = node.high[axis] + (1.1 * plants if axis == 2 else around)
            count += 1
    return count


@frame_kernel
def _survey_tiles(
    nodes: Records,
    choices: Records,
    drawn: Ints,
    in_sight: Sides,
    cull: bool,
    clearance: float,
    first_radius: float,
    spans: Records,
) -> tuple[int, float, float, float, float, bool]:
    """List the spans of clusters to draw, and take the worst of the tiles in sight.

    Return the spans' count, the nearest tile's distance, the skirts' slope and limit, the meshes' sag for
    each metre of distance, and whether an eye with this clearance is sure to be above them.
    """
    count, nearest, skirt_slope, skirt_limit, sag, is_above = 0, np.inf, 0.0, 0.0, 0.0, clearance > 0.5
    for place, index in enumerate(drawn):
        node = nodes[index]
        if in_sight[place] or not cull:
            ground, plants = spans[count], spans[count + 1]
            ground["first"], ground["count"] = node.first_ground_cluster, node.ground_clusters
            plants["first"], plants["count"] = node.first_plant_cluster, node.plant_clusters
            ground.is_inside = plants.is_inside = in_sight[place] == INSIDE
            count += 2
        if in_sight[place]:  # the picture must not depend on what is out of sight, even when that is drawn
            distance = max(choices[index].distance, _MIN_NEAR_PLANE)
            nearest = min(nearest, distance)
            # Where two tiles meet, each is off by at most its error, and is no further away than that place.
            skirt_slope = max(skirt_slope, 2 * node.edge_error / distance)
            skirt_limit = max(skirt_limit, 2 * node.edge_error)
            sag = max(sag, node.sag / max(distance, first_radius))
            is_above &= distance >= clearance or clearance > 2 * (node.sag + node.max_error)
    return count, nearest, skirt_slope, skirt_limit, sag, is_above


@frame_kernel
def _survey_props(
    all_spans: Records, low: Floats, high: Floats, in_sight: Sides, cull: bool, eye: Floats, spans: Records
) -> tuple[int, float]:
    """List the spans of clusters to draw. Return their count, and the nearest distance of a prop in sight."""
    count, nearest = 0, np.inf
    for prop in range(len(all_spans)):
        if in_sight[prop] or not cull:
            spans[count] = all_spans[prop]
            spans[count].is_inside = in_sight[prop] == INSIDE
            count += 1
        if in_sight[prop]:
            nearest = min(nearest, box_distance(low[prop], high[prop], eye))
    return count, nearest
