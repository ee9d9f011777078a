"""What the GPU holds for one scene: its mesh buffers, its textures, its surface cache and its shadow maps."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from terrain_demo.assets.materials import Material
from terrain_demo.assets.textures.cache import MipRequests, TextureCache
from terrain_demo.base.geometry import Ints
from terrain_demo.base.memory import weakly
from terrain_demo.effects.debug_views import TextureLevels
from terrain_demo.lod.mesh_pool import MeshPool
from terrain_demo.lod.streaming import PageRequest
from terrain_demo.render.gl.buffers import PoolBuffers
from terrain_demo.render.gl.device import Device, Switches
from terrain_demo.render.gl.textures import Textures
from terrain_demo.render.light.shadow_maps import ShadowMaps
from terrain_demo.render.passes.material_state import MaterialState
from terrain_demo.render.scene_data import SceneData
from terrain_demo.render.surface_cache.levels import PageLevels
from terrain_demo.render.surface_cache.pages import SurfaceCache
from terrain_demo.render.switches import scene_switches
from terrain_demo.settings import Settings

_NO_SLOTS = np.empty(0, np.int64)


class SceneResources:
    """The GPU's half of a scene. It can be drawn with once `build` has run to its end."""

    def __init__(self, device: Device, data: SceneData, settings: Settings, built_with: Settings) -> None:
        self.device, self.data, self._settings = device.scope(), data, settings
        self.is_lit, self.is_textured = built_with.v_shading, built_with.texture_0
        self._decoders = ThreadPoolExecutor(2, thread_name_prefix="textures")
        self._buffers: dict[MeshPool, PoolBuffers] = {}
        self.switches = scene_switches(data, self.is_lit, self.is_textured)
        self.material_states: dict[tuple[Material, Switches], MaterialState] = {}
        self._page_requests: MipRequests = {}
        self._merged: tuple[MipRequests, ...] = ({}, {}, {})  # the draw list's requests, the pages', and both

    def build(self) -> Iterator[None]:
        """Make the GL objects, in steps that are each short enough for a frame."""
        device, data = self.device, self.data
        layers = data.materials[0].layers
        assert layers is not None
        self.store = Textures(device, data.quality.anisotropy)
        self.textures = TextureCache(data.textures, self.store, self._settings, self._decoders)
        yield
        self.pages = SurfaceCache(
            device, self.store, data.quality, data.land, layers, self.is_textured, data.cartography
        )
        self._levels = PageLevels(layers, data.land, data.quality)
        yield
        for pool in dict.fromkeys(data.props.pools):
            self.upload(pool)
            yield
        if data.shadow_squares is not None:
            self.shadows = ShadowMaps(
                device, weakly(self.buffers), data.quality.shadow_texels, data.shadow_squares
            )
            yield from self.shadows.build(data.materials)

    def close(self, waits: bool = True) -> None:
        self._decoders.shutdown(waits, cancel_futures=True)
        self.device.close()

    def buffers(self, pool: MeshPool) -> PoolBuffers:
        if pool not in self._buffers:
            self._buffers[pool] = PoolBuffers(self.device, pool)
        return self._buffers[pool]

    def upload(self, pool: MeshPool) -> int:
        """Send a pool's new meshes to the GPU. Return the bytes sent."""
        return self.buffers(pool).update()

    @property
    def page_textures_are_rising(self) -> bool:
        return self.textures.is_rising(self._page_requests)

    def bake(self, pages: list[PageRequest], finest_level: int, is_live: bool) -> None:
        """Bake pages, and ask for the textures that pages down to `finest_level` need."""
        if self.is_textured:
            self._page_requests = self._levels.requests(finest_level)
        if pages and (self.is_lit or self.is_textured or self.data.cartography.interval):
            if not is_live:
                self.textures.settle(self._page_requests)
            self.pages.bake([(page, self._levels.choose(page, self.textures.shown)) for page in pages])

    def update_textures(self, requests: MipRequests, is_live: bool) -> tuple[int, bool, Ints]:
        """Take one frame's step towards the levels that a draw list and the pages need.

        Return the number of uploads, whether all are sharp, and the slots of pages that would now be baked
        otherwise.
        """
        wanted = self._with_pages(requests)
        loads = self.textures.update(wanted, exact=not is_live)
        expired = (
            self._levels.expired(self.textures.shown, self._settings.texture_lod)
            if self.is_textured
            else _NO_SLOTS
        )
        return loads, self.textures.is_sharp, expired

    def settle_textures(self, requests: MipRequests) -> int:
        """Wait until all are as sharp as they will get. Return the most uploads in one step."""
        return self.textures.settle(self._with_pages(requests))

    def texture_levels(self) -> TextureLevels:
        levels = {texture: entry.level for texture, entry in self.textures.entries.items()}
        return TextureLevels(levels, self._levels.colour_levels())

    def wait_for_decoders(self) -> None:
        wait(self.textures.jobs)

    def _with_pages(self, requests: MipRequests) -> MipRequests:
        """The result stays the same object while its parts do, which lets the texture cache rest."""
        if self._merged[0] is not requests or self._merged[1] is not self._page_requests:
            self._merged = requests, self._page_requests, requests | self._page_requests
        return self._merged[2]
