"""Bakes pages with no scene and reads their colour back, for export."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import moderngl
import numpy as np

from terrain_demo.assets.textures.cache import TextureCache
from terrain_demo.base.geometry import Colours
from terrain_demo.lod.streaming import PageRequest
from terrain_demo.quality import QUALITIES
from terrain_demo.render.gl.device import Device
from terrain_demo.render.gl.textures import Textures
from terrain_demo.render.shader_source import shader_source
from terrain_demo.render.surface_cache.cartography import Cartography
from terrain_demo.render.surface_cache.levels import PageLevels
from terrain_demo.render.surface_cache.pages import SurfaceCache
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.page_source import PAINT_ALBEDO, SMOOTH_GROUND
from terrain_demo.terrain.tiles import PAGE_BORDER, PageSource
from terrain_demo.world.world import World

BATCH = 16  # pages at a time
_QUALITY = replace(QUALITIES["medium"], page_slots=BATCH)
_BYTES = np.linspace(0, 1, 256)


class AlbedoBaker:
    """A small surface cache, with only the ground's textures."""

    def __init__(self, context: moderngl.Context, world: World, settings: Settings) -> None:
        layers, land = world.materials["ground"].layers, world.land
        assert layers is not None
        self._device, self._decoders = Device(context, shader_source), ThreadPoolExecutor(2)
        cartography = Cartography.of(world, settings)._replace(interval=0.0)
        store = Textures(self._device, _QUALITY.anisotropy)
        self._textures = TextureCache(layers.textures, store, settings, self._decoders)
        self._pages = SurfaceCache(self._device, store, _QUALITY, land, layers, True, cartography)
        self._levels = PageLevels(layers, land, _QUALITY)
        # This undoes `to_linear` in tone.glsl, and any darkening, so that a drape has its own colours again.
        albedos = (
            _BYTES**2 * (0.7 + 0.3 * _BYTES) * (PAINT_ALBEDO if land.is_draped or cartography.scale else 1)
        )
        self._srgb = np.rint(np.interp(_BYTES**2, albedos, 255 * _BYTES)).astype(np.uint8)
        self._wetness = np.rint(np.interp(_BYTES, (0.04, SMOOTH_GROUND - 0.02), (255, 0))).astype(np.uint8)

    def bake(self, keys: list[TileKey], sources: list[PageSource]) -> list[Colours]:
        """Return up to BATCH pages of one level with no borders, south row first: sRGB, and wetness."""
        self._textures.settle(self._levels.requests(keys[0].level))
        orders = [PageRequest(0, key, slot, sources[slot]) for slot, key in enumerate(keys)]
        self._pages.bake([(each, self._levels.choose(each, self._textures.shown)) for each in orders])
        inner = np.s_[PAGE_BORDER:-PAGE_BORDER, PAGE_BORDER:-PAGE_BORDER]
        pages = (self._pages.material(each.slot)[inner] for each in orders)
        return [np.dstack([self._srgb[each[..., :3]], self._wetness[each[..., 3]]]) for each in pages]

    def close(self) -> None:
        self._decoders.shutdown(cancel_futures=True)
        self._device.close()
