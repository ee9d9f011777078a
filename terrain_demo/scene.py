"""From a view to a draw list. Each step is redone only when what it rests on has changed."""

from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from terrain_demo.assets.textures.cache import MipRequests
from terrain_demo.assets.textures.texture import Texture
from terrain_demo.base.geometry import Point, View
from terrain_demo.lod.invalidation import TileInvalidator
from terrain_demo.lod.quadtree import MAX_TILES, NO_PAGE, Quadtree
from terrain_demo.lod.quantized_view import QuantizedView
from terrain_demo.lod.rules import TooMuchDetail, lod_rule
from terrain_demo.lod.selection import LodSelection, choose, with_pages_of
from terrain_demo.lod.streaming import PageRequest, Streamer
from terrain_demo.lod.workers import Workers
from terrain_demo.quality import Quality
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.tile_cache import TileCache
from terrain_demo.terrain.tiles import TileOptions, make_tile
from terrain_demo.visibility.builder import DrawListBuilder, Drawn
from terrain_demo.visibility.draw_list import DrawList
from terrain_demo.visibility.mip_requests import PageTextures
from terrain_demo.visibility.prop_meshes import PropMeshes
from terrain_demo.world.world import World


@dataclass(frozen=True)
class Progress:
    pages: list[PageRequest]  # to be painted before the next draw
    can_draw: bool  # all the land in range is there, however coarsely
    settled: bool  # nothing in sight is waiting for anything finer


class Scene:
    def __init__(self, world: World, sun: Point, quality: Quality, settings: Settings) -> None:
        self._settings, self._quality, self.materials = settings, quality, world.materials
        self.far = settings.view_distance or world.land.view_distance
        self.tree = Quadtree(world.land, self.far, quality.page_slots)
        casts = settings.shadows and settings.v_shading and sun[2] > -0.04
        self.shadowing_sun = sun if casts else None
        options = TileOptions(self.shadowing_sun, with_plants=settings.draw_props)
        if world.is_procedural and settings.cache_mb:
            maker = TileCache(world.land.base, world.fingerprint, options, settings.cache_mb * 2**20).tile
        else:  # a heightmap's tiles are as quick to make as to read
            maker = partial(make_tile, world.land.base, options)
        self._invalidator = TileInvalidator(world.land, self.tree, options.sun)
        # Props are lit once, so by the land without its edits, which come and go.
        self.props = PropMeshes(
            world.props if settings.draw_props else [], world.land.base, self.materials, options.sun
        )
        layers = self.materials["ground"].layers
        assert layers is not None
        self.layers, self.page_textures = layers, PageTextures(self.tree, layers, quality.page_scale)
        self.builder = DrawListBuilder(self.tree, self.props, self.materials, settings)
        self._page_requests = (
            self.page_textures.requests(self.tree.finest_level) if settings.texture_0 else {}
        )
        self._asked: tuple[object, ...] = ()  # all that the last choice rested on
        self._at_rest: Progress | None = None  # the last progress, if asking again would add nothing
        self._planned: tuple[object, ...] = ()
        self._is_stalled = False
        # Last, so that no failure above leaves workers behind.
        self._streamer = Streamer(self.tree, Workers(maker, world.is_procedural), self._invalidator.edits_for)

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

    @property
    def drawn(self) -> Drawn:
        return self._plan.drawn

    @property
    def jobs(self) -> list[Future[Any]]:
        return list(self._streamer.jobs.values())

    def page_requests(self) -> MipRequests:
        return self._page_requests

    def advance(self, view: View, max_pages: int, in_flight: bool) -> Progress:
        """Take in finished tiles, choose among those loaded, and send for better ones.

        Unless `in_flight`, it waits for a tile if its last call had nothing to go on with.
        """
        if changed := self._invalidator.catch_up():
            self._streamer.outdate(lambda key: bool(self._invalidator.edits_for(key, changed)))
            self._is_stalled = False
        self._streamer.take_in(block=self._is_stalled and not in_flight)
        settings, tree = self._settings, self.tree
        quantized = QuantizedView.of(view, float(height_at(tree.land, *view.pose.position[:2])))
        asked = quantized, settings.lod, settings.lod_error, settings.scale_distance, settings.cull, in_flight
        if self._at_rest and self._asked == (*asked, tree.changes):
            return self._at_rest

        self._vantage, self._at_rest = quantized, None
        self._rule, self._reach = lod_rule(settings, quantized, tree.land), self._quality.range_for(quantized)
        if not self._streamer.request_roots(quantized):
            self._is_stalled = True
            return Progress([], can_draw=False, settled=False)
        selection = choose(tree, quantized, self._rule, self._reach, settings.cull, in_flight)
        if self._is_too_much(selection):
            raise TooMuchDetail(settings)
        pages, settled = self._streamer.serve(selection, quantized, max_pages, look_round=in_flight)
        self._selection = with_pages_of(tree, selection) if pages else selection  # slots have changed hands
        self._asked, self._is_stalled = (*asked, tree.changes), not (settled or pages)
        if settings.texture_0:
            self._page_requests = self.page_textures.requests(self._foresee_finest_page(selection))
        is_bare = selection.needs_page & (tree.page[: tree.end] == NO_PAGE)
        progress = Progress(pages, not (is_bare & tree.is_root()).any(), settled)
        if not pages and (max_pages or (settled and not in_flight)):
            self._at_rest = progress
        return progress

    def draw_list(self, view: View) -> DrawList:
        """For the view of the last `advance`."""
        settings = self._settings
        asked = self._asked, settings.occlusion, settings.wireframe, settings.cva, settings.draw_sky
        if asked != self._planned:
            self._plan = self.builder.plan(self._selection, self._vantage, self._rule, self._reach)
            self._plan.draw_list.requests.update(self._page_requests)
            self._planned = asked
        return self._plan.for_view(view, settings.cull)

    def _foresee_finest_page(self, selection: LodSelection) -> int:
        """Its level, before its tile is loaded, so that its textures rise in one step and in good time."""
        foreseen = self.tree.level_at(
            float(selection.distance[selection.drawn].min(initial=self.far)) / self._reach
        )
        return int(self.tree.level[: self.tree.end][selection.wants_page].min(initial=foreseen))

    def _is_too_much(self, selection: LodSelection) -> bool:
        if not selection.needs_children.any():
            return False
        tree, rows = self.tree, np.flatnonzero(selection.needs_children)
        rows = rows[selection.distance[rows] > tree.width[rows]]  # a nearer one's distance says too little
        foreseen = self._rule.tiles_foreseen(tree.level[rows], tree.error[rows], selection.distance[rows])
        in_use = np.count_nonzero(selection.wanted & selection.in_sight[tree.parent[: tree.end]])
        return bool(foreseen > 2 * MAX_TILES or in_use > MAX_TILES - 128)
