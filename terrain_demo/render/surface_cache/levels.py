"""The levels of the ground's textures that pages need, and those that each page was baked from."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from terrain_demo.assets.materials import Layers
from terrain_demo.assets.textures.cache import MipRequests
from terrain_demo.assets.textures.folders import COARSEST
from terrain_demo.assets.textures.texture import Texture
from terrain_demo.base.geometry import Ints
from terrain_demo.base.memory import weakly
from terrain_demo.lod.streaming import PageRequest
from terrain_demo.quality import Quality
from terrain_demo.terrain.heightfield import FINEST_LEVEL, Land
from terrain_demo.visibility.mip_requests import SLANT, VARIATION_PERIOD

_CLOSE_TEXEL = 0.25  # metres
LevelOf = Callable[[Texture], int]  # the finest level that may be drawn with


class PageLevels:
    """Notices when a page was baked from other levels than it would be now."""

    def __init__(self, layers: Layers, land: Land, quality: Quality) -> None:
        self._layers, self._finest_texel = layers, math.sqrt(math.prod(land.cell)) / quality.page_scale
        self._needed: Ints = np.full((quality.page_slots, len(layers.textures)), COARSEST)
        self._baked = self._needed.copy()
        self._checked_for: list[int] = []
        self.requests = cache(weakly(self._requests))

    def choose(self, page: PageRequest, level_of: LevelOf) -> list[int]:
        """Return the level of each layer texture to bake a page from, and remember them."""
        requests = self.requests(page.key.level)
        self._needed[page.slot] = needed = [texture.level_for(pixels) for texture, pixels in requests.items()]
        self._baked[page.slot] = baked = list(map(max, needed, map(level_of, requests)))
        return baked

    def expired(self, level_of: LevelOf, texture_lod: int) -> Ints:
        """Return the slots whose pages would now be baked otherwise, if the levels have changed."""
        on_offer = list(map(level_of, self._layers.textures))
        if self._checked_for == [*on_offer, texture_lod]:
            return self._baked[:0, 0]
        self._checked_for = [*on_offer, texture_lod]
        differs = (self._baked > np.maximum(self._needed, on_offer)) | (self._baked < texture_lod)
        return np.flatnonzero(differs.any(axis=1))

    def colour_levels(self) -> Ints:
        """Return, for each slot, the level of the layers' colours that its page was baked from."""
        return self._baked[:, 0]

    def _requests(self, tile_level: int) -> MipRequests:
        texel = self._finest_texel * 2.0**tile_level
        if tile_level <= FINEST_LEVEL:  # however coarse the map, its layers are drawn close up from here
            texel = min(texel, _CLOSE_TEXEL)
        sizes = [max(self._layers.sizes)] * 3 + [VARIATION_PERIOD]
        return {each: SLANT * size / texel for each, size in zip(self._layers.textures, sizes, strict=True)}
