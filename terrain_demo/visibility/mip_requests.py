"""How large each texture is on screen: the pixels that one copy of it spans, where it is nearest."""

import math
from dataclasses import replace

import numpy as np

from terrain_demo.assets.materials import Layers, Material
from terrain_demo.assets.textures.cache import MipRequests, TextureCache
from terrain_demo.base.geometry import Ints
from terrain_demo.lod.quadtree import MAX_TILES, NO_PAGE, Quadtree
from terrain_demo.lod.quantized_view import QuantizedView
from terrain_demo.lod.selection import LodSelection
from terrain_demo.lod.streaming import PageRequest
from terrain_demo.settings import Settings
from terrain_demo.visibility.prop_meshes import PropMeshes

# Metres to one copy of each texture.
VARIATION_PERIOD, RIPPLE_PERIOD, CLOUD_PERIOD, _PLANT_ATLAS = 16384.0, 128.0, 32768.0, 240.0
CLOUD_HEIGHT = 3200.0  # above the eye, however high that is
_NEAREST = 0.1
_DETAIL_PIXELS = 1024.0  # the grain's scale follows the distance, so its size on screen never changes
_SLANT = 1.5  # a surface in a corner of the picture, or a stretched part of it, is this much larger


def mip_requests(
    materials: dict[str, Material],
    tree: Quadtree,
    selection: LodSelection,
    props: PropMeshes,
    tiles: Ints,
    standing: Ints,
    quantized: QuantizedView,
    settings: Settings,
) -> MipRequests:
    """Of the tiles and the props that are in sight, and of the sky."""
    requests: MipRequests = {}
    nearest = {"sky": CLOUD_HEIGHT} if settings.draw_sky else {}
    for name, rows in (
        ("ground", tiles if settings.texture_0 else tiles[:0]),
        ("water", tiles[tree.has_water[tiles]]),
        ("plants", tiles[tree.has_plants[tiles]]),
    ):
        if len(rows):
            nearest[name] = max(float(selection.distance[rows].min()) - tree.overhang, _NEAREST)
    for name, distance in nearest.items():
        _add(requests, materials[name], quantized.focal / distance)
    if len(standing):
        distances = quantized.distances(props.low[standing], props.high[standing]) + _NEAREST
        for prop, distance in zip(standing.tolist(), distances.tolist(), strict=True):
            for (material, _), metres in zip(props.meshes[prop], props.repeats[prop], strict=True):
                if settings.texture_0 or material.has_alpha:  # a cut-out's shape is in its texture
                    _add(requests, material, quantized.focal / distance, metres)
    return requests


def _add(requests: MipRequests, material: Material, pixels_a_metre: float, metres: float = 0.0) -> None:
    """`metres` is what one copy covers on a prop."""
    metres = {"plant": _PLANT_ATLAS, "water": RIPPLE_PERIOD, "sky": CLOUD_PERIOD}.get(material.shader, metres)
    for texture in material.maps:
        is_detail = texture is material.colour and material.shader in ("ground", "water")
        pixels = _DETAIL_PIXELS if is_detail else _SLANT * metres * pixels_a_metre
        requests[texture] = max(requests.get(texture, 0.0), pixels)


class PageTextures:
    """The levels that surface pages need of the ground's layers, and those that each was blended from."""

    def __init__(self, tree: Quadtree, layers: Layers, page_scale: int) -> None:
        self._tree, self._layers = tree, layers
        self._finest_texel = math.sqrt(math.prod(tree.land.cell)) / page_scale
        self._needed, self._painted = np.zeros((2, MAX_TILES, len(layers.textures)), np.int64)
        self._on_offer: list[int] = []
        self._limit = 0

    def requests(self, tile_level: int) -> MipRequests:
        texel = self._finest_texel * 2.0**tile_level
        sizes = [max(self._layers.sizes)] * 3 + [VARIATION_PERIOD]
        return {each: _SLANT * size / texel for each, size in zip(self._layers.textures, sizes, strict=True)}

    def graded(self, order: PageRequest, cache: TextureCache) -> PageRequest:
        """With the levels to paint it from."""
        row, requests = self._tree.rows[order.key], self.requests(order.key.level)
        self._needed[row] = [texture.level_for(pixels) for texture, pixels in requests.items()]
        self._painted[row] = np.maximum(self._needed[row], [cache.shown(each) for each in requests])
        return replace(order, levels=tuple(self._painted[row].tolist()))

    def painted_level(self, row: int) -> int:
        """Of the layers' colours."""
        return int(self._painted[row, 0])

    def expire(self, cache: TextureCache, texture_lod: int) -> bool:
        """Mark the pages that would now be painted otherwise. Returns whether there were any."""
        on_offer = [cache.shown(each) for each in self._layers.textures]
        if (on_offer, texture_lod) == (self._on_offer, self._limit):
            return False
        self._on_offer, self._limit = on_offer, texture_lod
        differs = (self._painted > np.maximum(self._needed, on_offer)) | (self._painted < texture_lod)
        expired = differs.any(axis=1) & (self._tree.page != NO_PAGE)
        self._tree.page_is_stale |= expired
        self._tree.changes += 1
        return bool(expired.any())
