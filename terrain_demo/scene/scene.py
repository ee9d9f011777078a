"""From a view to a draw list: choose tiles, cull them and the props, and queue what is left by material."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from terrain_demo.geometry import Floats, Ints, Point, View, box_distances
from terrain_demo.land.tile_cache import TileCache
from terrain_demo.land.tiles import PLANT_REACH, Recipe, make_tile
from terrain_demo.land.workers import Workers
from terrain_demo.scene.choice import Choice, choose
from terrain_demo.scene.demands import CLOUD_HEIGHT, PageTextures, add_demands
from terrain_demo.scene.draw_list import DrawList, Mesh, PageOrder
from terrain_demo.scene.lod import TooMuchDetail, lod_rule
from terrain_demo.scene.mesh_cache import MeshCache
from terrain_demo.scene.meshing import Page, TileMesh, mesh_tile
from terrain_demo.scene.octree import Octree
from terrain_demo.scene.plant_meshes import mesh_plants
from terrain_demo.scene.prop_meshes import PropMeshes
from terrain_demo.scene.quality import Quality
from terrain_demo.scene.queues import MaterialQueue
from terrain_demo.scene.revisions import Revisions
from terrain_demo.scene.streaming import Streamer
from terrain_demo.scene.tile_tree import MOST_TILES, NO_PAGE, TileTree
from terrain_demo.settings import Settings
from terrain_demo.textures.cache import Demands
from terrain_demo.textures.texture import Texture
from terrain_demo.world.materials import SHADERS, Material
from terrain_demo.world.world import World

_NEAREST_PLANE = 0.1
_NEAREST_PLANT = 1.0  # metres; a branch any nearer may be cut by the near plane


@dataclass(frozen=True)
class Progress:
    pages: list[PageOrder]  # to be painted before the next draw
    can_draw: bool  # all the land in range is there, however coarsely
    settled: bool  # nothing in sight is waiting for anything finer


class Drawn(NamedTuple):
    """The tiles of the last draw list, in its order."""

    rows: Ints
    page_owners: Ints
    meshes: list[TileMesh]


class Scene:
    def __init__(self, world: World, sun: Point, quality: Quality, settings: Settings) -> None:
        self._settings, self._quality, self.materials = settings, quality, world.materials
        self.far = settings.view_distance or world.land.view_distance
        self.tree = TileTree(world.land, self.far, quality.page_slots)
        casts = settings.shadows and settings.v_shading and sun[2] > -0.04
        recipe = Recipe(sun if casts else None, with_plants=settings.draw_props)
        if world.is_made and settings.cache_mb:
            maker = TileCache(world.land.base, world.fingerprint, recipe, settings.cache_mb * 2**20).tile
        else:  # a heightmap's tiles are as quick to make as to read
            maker = partial(make_tile, world.land.base, recipe)
        self._revisions = Revisions(world.land, self.tree, recipe.sun)
        workers = Workers(maker, in_processes=world.is_made)
        self._streamer = Streamer(self.tree, workers, self._revisions.edits_for)
        self.props = PropMeshes(
            world.props if settings.draw_props else [], world.land, self.materials, recipe.sun
        )
        layers = self.materials["ground"].layers
        assert layers is not None
        self.layers, self.page_textures = layers, PageTextures(self.tree, layers, quality.page_scale)
        self._finest_page = self.tree.finest_level
        self._ground_meshes: MeshCache[TileMesh] = MeshCache()
        self._plant_meshes: MeshCache[Mesh] = MeshCache()
        self._queues: dict[Material, MaterialQueue] = {}
        self.octree = Octree(self.props.low, self.props.high)
        self._in_octree = np.empty(0, np.int64)
        self._choice: Choice | None = None
        self._is_stalled = False

    def close(self) -> None:
        self._streamer.close()

    @property
    def textures(self) -> list[Texture]:
        """All that may be drawn with."""
        materials = [material for material in self.materials.values() if material.shader != "prop"]
        materials += [material for meshes in self.props.meshes for material, _ in meshes]
        return [
            *self.layers.textures,
            *dict.fromkeys(each for material in materials for each in material.maps),
        ]

    def page_demands(self) -> Demands:
        return self.page_textures.demands(self._finest_page) if self._settings.texture_0 else {}

    def advance(self, view: View, most_pages: int, in_flight: bool) -> Progress:
        """Take in finished tiles, choose among those loaded, and send for better ones.

        Unless `in_flight`, it waits for a tile if its last call had nothing to go on with.
        """
        if changed := self._revisions.catch_up():
            self._streamer.outdate(lambda key: bool(self._revisions.edits_for(key, changed)))
            self._is_stalled = False
        self._streamer.take_in(block=self._is_stalled and not in_flight)
        self._rule = lod_rule(self._settings, view, self.tree.land)
        if not self._streamer.request_roots(view):
            self._is_stalled = True
            return Progress([], can_draw=False, settled=False)
        choose_now = partial(
            choose, self.tree, view, self._rule, self._quality.reach_for(view), self._settings.cull
        )
        self._choice = choose_now(in_flight)
        if self._is_too_much(self._choice):
            raise TooMuchDetail(self._settings)
        pages, settled = self._streamer.serve(self._choice, view, most_pages, look_round=in_flight)
        if pages:  # slots have changed hands
            self._choice = choose_now(in_flight)
        self._is_stalled = not (settled or pages)
        self._finest_page = self._foresee_finest_page(self._choice, view)
        is_bare = self._choice.needs_page & (self.tree.page[: self.tree.end] == NO_PAGE)
        return Progress(pages, not (is_bare & self.tree.is_root()).any(), settled)

    def _foresee_finest_page(self, choice: Choice, view: View) -> int:
        """Its level, before its tile is loaded, so that its textures rise in one step and in good time."""
        nearest = float(choice.distance[choice.drawn].min(initial=view.far))
        foreseen = self.tree.level_at(nearest / self._quality.reach_for(view))
        return int(self.tree.level[: self.tree.end][choice.wants_page].min(initial=foreseen))

    def draw_list(self, view: View) -> DrawList:
        choice, cull = self._choice, self._settings.cull
        assert choice is not None, "advance comes first"
        tiles_in_sight, props_in_sight = self._cull(choice.drawn, view)
        rows = self._near_to_far(tiles_in_sight if cull else choice.drawn, choice)
        ground = self._ground(rows, choice)
        self.drawn = Drawn(rows, choice.page_owner[rows], ground)

        queued: dict[Material, list[Mesh]] = defaultdict(list)
        queued[self.materials["ground"]] = [each.dry for each in ground]
        queued[self.materials["water"]] = [each.wet for each in ground if each.wet]
        queued[self.materials["plants"]] = self._plants(rows, choice, view)
        for prop in props_in_sight.tolist() if cull else range(len(self.props.meshes)):
            for material, mesh in self.props.meshes[prop]:
                queued[material].append(mesh)
        batches = [
            self._queue(material).batch(queued[material], resend=not self._settings.cva)
            for material in sorted(queued, key=lambda material: SHADERS.index(material.shader))
            if queued[material]
        ]

        # The picture must not depend on what is out of sight, even when that is drawn.
        seen = slice(None) if cull else np.isin(rows, tiles_in_sight)
        edge_errors = np.array([each.edge_error for each in ground])[seen]
        # Where two tiles meet, each is off by at most its error, and is no further away than that place.
        distances = np.maximum(choice.distance[rows[seen]], _NEAREST_PLANE)
        return DrawList(
            view,
            near=self._near_plane(view, distances, props_in_sight),
            skirt_slope=2 * float((edge_errors / distances).max(initial=0)),
            skirt_limit=2 * float(edge_errors.max(initial=0)),
            page_reach=self._quality.reach_for(view),
            batches=batches,
            demands=self._demands(view, choice, tiles_in_sight, props_in_sight),
        )

    def _demands(self, view: View, choice: Choice, tiles: Ints, props: Ints) -> Demands:
        demands, settings, tree = self.page_demands(), self._settings, self.tree
        nearest = {"sky": CLOUD_HEIGHT} if settings.draw_sky else {}
        for name, rows in (
            ("ground", tiles if settings.texture_0 else tiles[:0]),
            ("water", tiles[tree.has_water[tiles]]),
            ("plants", tiles[tree.has_plants[tiles]]),
        ):
            if len(rows):
                nearest[name] = max(float(choice.distance[rows].min()) - tree.overhang, _NEAREST_PLANE)
        for name, distance in nearest.items():
            add_demands(demands, self.materials[name], view.focal / distance)
        if len(props) and settings.texture_0:
            distances = (
                box_distances(view.eye, self.props.low[props], self.props.high[props]) + _NEAREST_PLANE
            )
            for prop, distance in zip(props.tolist(), distances.tolist(), strict=True):
                for (material, _), metres in zip(
                    self.props.meshes[prop], self.props.repeats[prop], strict=True
                ):
                    add_demands(demands, material, view.focal / distance, metres)
        return demands

    def _is_too_much(self, choice: Choice) -> bool:
        if not choice.needs_children.any():
            return False
        tree, rows = self.tree, np.flatnonzero(choice.needs_children)
        rows = rows[choice.distance[rows] > tree.width[rows]]  # a nearer one's distance says too little
        foreseen = self._rule.tiles_foreseen(tree.level[rows], tree.error[rows], choice.distance[rows])
        in_use = np.count_nonzero(choice.wanted & choice.in_sight[tree.parent[: tree.end]])
        return bool(foreseen > 2 * MOST_TILES or in_use > MOST_TILES - 128)

    def _cull(self, rows: Ints, view: View) -> tuple[Ints, Ints]:
        if not np.array_equal(self.tree.serial[rows], self._in_octree):
            low, high = self.tree.drawn_boxes(rows)
            self.octree = Octree(np.vstack([low, self.props.low]), np.vstack([high, self.props.high]))
            self._in_octree = self.tree.serial[rows]
        items = self.octree.touching(view.planes)
        return rows[items[items < len(rows)]], items[items >= len(rows)] - len(rows)

    def _near_to_far(self, rows: Ints, choice: Choice) -> Ints:
        """Near enough for the depth test, and the order seldom changes."""
        return rows[
            np.lexsort((self.tree.low[rows, 0], self.tree.low[rows, 1], _rings(choice.distance[rows])))
        ]

    def _ground(self, rows: Ints, choice: Choice) -> list[TileMesh]:
        tree, rule = self.tree, self._rule
        grades, owners = rule.grades(tree.level[rows], choice.distance[rows]), choice.page_owner[rows]

        def make(index: int) -> TileMesh:
            page = Page(tree.tiles[owners[index]].key, int(tree.page[owners[index]]))
            return mesh_tile(
                tree.tiles[rows[index]], page, tree.land.samples, *rule.recipe(int(grades[index]))
            )

        mode = np.full(len(rows), hash(type(rule)))
        names = np.column_stack([tree.serial[rows], grades, mode, tree.level[owners], tree.page[owners]])
        meshes = self._ground_meshes.get(names, make)
        if meshes is None:
            raise TooMuchDetail(self._settings)
        return meshes

    def _plants(self, rows: Ints, choice: Choice, view: View) -> list[Mesh]:
        rows = rows[self.tree.has_plants[rows]]
        # With fewer pages, tiles are coarser and list fewer plants, so every reach is shortened to match.
        rings = np.maximum(_rings(choice.distance[rows] * PLANT_REACH / self._quality.reach_for(view)), 16)
        names = np.column_stack([self.tree.serial[rows], rings])
        meshes = self._plant_meshes.get(
            names, lambda index: mesh_plants(self.tree.tiles[rows[index]].plants, 2 ** (rings[index] / 2) - 1)
        )
        return meshes or []

    def _queue(self, material: Material) -> MaterialQueue:
        if material not in self._queues:
            self._queues[material] = MaterialQueue(material)
        return self._queues[material]

    def _near_plane(self, view: View, to_tiles: Floats, props: Ints) -> float:
        """As far out as it can be, for the depth buffer's sake."""
        nearest = float(to_tiles.min(initial=view.far))
        nearest = max(nearest - self.tree.overhang, min(nearest, _NEAREST_PLANT))
        nearest = box_distances(view.eye, self.props.low[props], self.props.high[props]).min(initial=nearest)
        return min(max(0.8 * float(nearest) / view.corner_secant, _NEAREST_PLANE), view.far / 2)


def _rings(distances: Floats) -> Ints:
    """Half octaves."""
    return np.asarray(2 * np.log2(distances + 1), np.int64)
