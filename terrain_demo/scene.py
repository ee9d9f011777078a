"""One world as the CPU holds it: its loaded tiles and its props, and the steps that a frame takes.

A scene makes no OpenGL call, so it can be built on another thread, and tested with no GPU.
"""

import math
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from terrain_demo.assets.flora import impostors
from terrain_demo.assets.materials import Material
from terrain_demo.assets.textures.texture import Texture
from terrain_demo.base.geometry import Ints, Point, Pose, View
from terrain_demo.lod.invalidation import TileInvalidator
from terrain_demo.lod.quadtree import NO_PAGE, Quadtree
from terrain_demo.lod.requests import Forecast
from terrain_demo.lod.rules import TooMuchDetail, lod_rule
from terrain_demo.lod.selection import LodSelection, select
from terrain_demo.lod.streaming import Streamer, StreamStatus, TileMaker
from terrain_demo.quality import Quality
from terrain_demo.settings import Settings
from terrain_demo.shadows.caster import ShadowCaster
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.painted import PaintedLand
from terrain_demo.terrain.tile_cache import TileCache
from terrain_demo.terrain.tiles import TileOptions, make_tile
from terrain_demo.terrain.undergrowth import has_undergrowth
from terrain_demo.terrain.vegetation import flora_of
from terrain_demo.visibility.builder import DrawListBuilder
from terrain_demo.visibility.draw_list import DrawList
from terrain_demo.visibility.near_field import NearField
from terrain_demo.visibility.prop_meshes import PropMeshes
from terrain_demo.world.layers.crowding import far_strokes
from terrain_demo.world.world import World

_ROOTS_AHEAD = 1.2  # roots are loaded out to this many times the view distance
# From 12 km up, flat land that ends at this distance meets the round Earth's horizon exactly.
_FAR_PER_HEIGHT, _MAX_FAR = 16.0, 200_000.0
_ALONG = 0.0, 1 / 3, 2 / 3, 1.0  # parts of the way to the pose ahead
_BARE_RANGE = 0.625  # of the page range, when no page is seen. Fewer tiles have fewer skirts
_NO_NODES = np.empty(0, np.int64)
_DONE = True, True  # at full detail, and exact

_view = lru_cache(1)(View)  # the view ahead stays the same for some frames


class Ahead(NamedTuple):
    """Where the camera will be in a second or so. On a path that is certain, and in free flight a guess."""

    pose: Pose
    is_certain: bool


class Scene:
    """Update, select, stream and cull, for one world under the settings that it was built with."""

    def __init__(self, world: World, quality: Quality, settings: Settings, built_with: Settings) -> None:
        """`settings` are read every frame. Those that need a new scene are read once, from `built_with`."""
        self.world, self.quality, self._settings = world, quality, settings
        self.far = built_with.view_distance or world.land.view_distance
        self.tree = Quadtree(world.land, self.far, quality.page_slots, quality.culls_finely)
        self.contours, with_plants = world.contour_interval(built_with), world.shows_plants(built_with)
        has_plants = with_plants and has_undergrowth(world.land)
        self._shows_pages = built_with.v_shading or built_with.texture_0 or has_plants or self.contours > 0
        options = TileOptions(with_plants, self._shows_pages)
        self.far_strokes = far_strokes(world.layers, world.land.cell[0], quality.ribbon_segments)
        land = (
            PaintedLand(world.land.base, [*self.far_strokes.values()])
            if self.far_strokes
            else world.land.base
        )
        maker: TileMaker = partial(make_tile, land, options)
        if world.is_procedural and built_with.cache_mb:  # a heightmap's tiles are as quick to make as to read
            painted = world.fingerprint + "".join(world.layer_fingerprints)
            painted += "".join(f" {each.min_texel} {len(each.points)}" for each in self.far_strokes.values())
            maker = TileCache(land, painted, options, built_with.cache_mb * 2**20).tile
        self._invalidator = TileInvalidator(world.land, self.tree)
        props = world.props if built_with.draw_props else []
        self.props = PropMeshes(props, world.materials)
        materials = world.materials | {"plants": impostors(flora_of(world.land), world.materials["plants"])}
        self.near_field = NearField(world, self.tree, quality, built_with.texture_0) if has_plants else None
        self.builder = DrawListBuilder(
            self.tree, self.props, materials, self.near_field, settings, built_with
        )
        self.colour_scale = world.colour_scale if built_with.texture_0 else None
        self._widens, self.caster = built_with.view_distance is None, None
        if built_with.shadows and built_with.v_shading:
            self.caster = ShadowCaster(
                world.land, self.far, self.props, materials["plants"], self.near_field, quality
            )
        self._in_sight = _NO_NODES
        self._missing_roots: list[TileKey] = []
        self._streamer = Streamer(self.tree, maker, self._invalidator)  # last, since it starts threads
        self.workers = self._streamer.workers

    def close(self) -> None:
        """End the workers, and free the tiles. On another thread, that never keeps the GIL for long."""
        self.workers.close()
        if self.caster:
            self.caster.close()
        if self.near_field:
            self.near_field.latest.close()
        self.tree.clear()

    def wait(self, timeout: float) -> None:
        """Wait until a tile is ready or, with none to come, until the shadows and the undergrowth are."""
        if self.workers.is_busy:
            self.workers.wait(timeout)
        else:
            self.wait_for_surroundings(timeout)

    def wait_for_surroundings(self, timeout: float | None = None) -> None:
        """Wait for the threads that follow the eye with the shadows and the undergrowth."""
        if self.caster:
            self.caster.wait(timeout)
        if self.near_field:
            self.near_field.latest.wait(timeout)

    def far_from(self, height: float) -> float:
        """Return the draw distance for an eye at a height. From high up, the land goes on to the horizon."""
        height -= self.world.site.floor
        if not self._widens or height > _MAX_FAR:
            return self.far
        return max(self.far, min(_FAR_PER_HEIGHT * height, _MAX_FAR))

    @property
    def materials(self) -> list[Material]:
        """All that batches may have. The ground's is first."""
        return [*self.builder.materials, *(self.near_field.materials if self.near_field else ())]

    @property
    def textures(self) -> list[Texture]:
        """All that may be drawn with."""
        materials = [*self.materials, self.world.materials["sky"]]
        layers = materials[0].layers.textures if materials[0].layers else ()
        return list(dict.fromkeys([*layers, *(each for material in materials for each in material.maps)]))

    def update(self, deadline: float, is_live: bool) -> None:
        """Take in the land's new edits, and finished tiles until `time.perf_counter` passes the deadline."""
        if self._invalidator.is_behind:
            stale = self._invalidator.catch_up(self._in_sight if is_live else _NO_NODES)
            self._streamer.forget_sources(stale.tolist())
        self._streamer.collect(deadline)

    def select(self, view: View, is_live: bool) -> LodSelection:
        """Choose among the loaded tiles."""
        tree, (x, y, _) = self.tree, view.pose.position
        keys = tree.roots_within(x, y, _ROOTS_AHEAD * view.far)
        self._missing_roots = [key for key in keys if key not in tree.by_key]
        roots = np.array([tree.by_key[key] for key in keys if key in tree.by_key], np.int64)
        page_range = self.quality.range_for(view) * (1.0 if self._shows_pages else _BARE_RANGE)
        rule = lod_rule(self._settings, view, tree.land, page_range, tree.finest_level)
        return select(tree, roots, view, rule, is_live)

    def stream(
        self, selection: LodSelection, ahead: Ahead | None, light: Point, max_pages: int
    ) -> StreamStatus:
        """Send for what the selection lacks and, given `ahead`, for what the camera will need next."""
        view = selection.view
        if not ahead or ahead.pose == view.pose:
            forecast = Forecast(view.eye[None], view.planes, bool(ahead))
        else:
            later = _view(ahead.pose, view.size, view.fov, view.far)
            (x, y, z), (to_x, to_y, to_z) = view.pose.position, ahead.pose.position
            eyes = np.array([(x + t * (to_x - x), y + t * (to_y - y), z + t * (to_z - z)) for t in _ALONG])
            forecast = Forecast(eyes, later.planes, not ahead.is_certain)
        status = self._streamer.stream(
            selection, self._missing_roots, forecast, self._settings.cull, max_pages
        )
        if status.is_too_much:
            raise TooMuchDetail(self._settings)
        speed = math.dist(view.pose.position, ahead.pose.position) if ahead else 0.0
        for is_sharp, is_exact in (
            self.caster.stream(view.pose.position, light) if self.caster else _DONE,
            self.near_field.stream(view.pose.position, speed) if self.near_field else _DONE,
        ):
            if not is_exact:
                status = status._replace(full_detail=status.full_detail and is_sharp, is_exact=False)
        if not (status.full_detail or self._can_draw(selection)):
            return status._replace(can_draw=False, full_detail=False)
        return status

    def cull(self, selection: LodSelection) -> DrawList:
        draw_list = self.builder.build(selection)
        self._in_sight = draw_list.tiles
        return draw_list

    def expire_pages(self, slots: Ints) -> bool:
        """Have the pages in these slots of the surface cache baked again. Return whether any is in use."""
        nodes = self.tree.nodes
        is_expired = np.isin(nodes["page"], slots) & nodes["is_loaded"]
        nodes["page_is_stale"] |= is_expired
        return bool(is_expired.any())

    def _can_draw(self, selection: LodSelection) -> bool:
        """Return whether all the land in range is there, however coarsely."""
        tree, view, roots = self.tree, selection.view, selection.roots
        if self._missing_roots and set(self._missing_roots) & set(
            tree.roots_within(*view.pose.position[:2], view.far)
        ):
            return False
        return not (selection.choices["shows_page"][roots] & (tree.nodes["page"][roots] == NO_PAGE)).any()
