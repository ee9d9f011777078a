"""The colour of a region as one picture, pieced together from the pages that the ground is drawn with."""

import itertools
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import numpy as np
from PIL import Image

from terrain_demo.base.geometry import Colours, Floats
from terrain_demo.base.progress import progress_bar
from terrain_demo.capture.glb_file import Maps
from terrain_demo.capture.offscreen import Offscreen
from terrain_demo.lod.workers import WORKERS
from terrain_demo.render.surface_cache.albedo import BATCH, AlbedoBaker
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import FINEST_LEVEL, TILE_CELLS, TileKey
from terrain_demo.terrain.tiles import PageSource, TileOptions, make_tile
from terrain_demo.world.world import World

_MAX_STRETCH = 1.25  # pages may be enlarged this much, since the next level has four times as many
_WATER_ROUGHNESS, _ROUGHNESS_DIVISOR = 0.15, 2


def bake_maps(world: World, corner: Floats, extent: Floats, side: int, settings: Settings) -> Maps:
    """Return the textures of a region, first row north, with `side` pixels along its longer side."""
    cell = np.array(world.land.cell)
    wide, high = (max(side >> round(math.log2(extent.max() / each)), 4) for each in extent)
    texel = _MAX_STRETCH * (extent / cell).max() / max(side, 2 * TILE_CELLS)  # in cells
    level = max(math.floor(math.log2(texel)), FINEST_LEVEL)
    low, top = (np.array([corner, corner + extent]) / (cell * 2.0**level)).round(6)  # in texels
    first, end = np.floor(low / TILE_CELLS).astype(int), np.ceil(top / TILE_CELLS).astype(int)
    keys = [TileKey(level, *each) for each in itertools.product(*map(range, first.tolist(), end.tolist()))]
    pixels = np.empty((*(TILE_CELLS * (end - first))[::-1], 4), np.uint8)

    def keep(key: TileKey, page: Colours) -> None:
        column, row = TILE_CELLS * (key[1:] - first)
        pixels[row : row + TILE_CELLS, column : column + TILE_CELLS] = page

    # A context of its own, so that no engine finds its bindings changed.
    with closing(Offscreen()) as offscreen:
        offscreen.run(partial(_bake, offscreen, world, settings, keys, keep))
    box = tuple(np.hstack([low, top]) - np.tile(TILE_CELLS * first, 2))

    def fitted(channels: Colours, divisor: int, resampling: Image.Resampling) -> Image.Image:
        picture = Image.fromarray(channels).resize((wide // divisor, high // divisor), resampling, box)
        return picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    wetness = fitted(pixels[..., 3], _ROUGHNESS_DIVISOR, Image.Resampling.BILINEAR)
    roughness = wetness.point([round(255 - (1 - _WATER_ROUGHNESS) * each) for each in range(256)])
    return Maps(
        fitted(pixels[..., :3], 1, Image.Resampling.BICUBIC), roughness if wetness.getbbox() else None
    )


def _bake(
    offscreen: Offscreen,
    world: World,
    settings: Settings,
    keys: list[TileKey],
    keep: Callable[[TileKey, Colours], None],
    end_if_cancelled: Callable[[], None],
) -> None:
    """Bake each page, while threads make the next batch's tiles."""

    def source_of(key: TileKey) -> PageSource:
        return make_tile(world.land.base, TileOptions(with_plants=False), key, world.land.edits)[1]

    batches = [keys[first : first + BATCH] for first in range(0, len(keys), BATCH)]
    with (
        closing(AlbedoBaker(offscreen.context(), world, settings)) as baker,
        ThreadPoolExecutor(WORKERS, thread_name_prefix="tiles") as pool,
        progress_bar("baking the texture", len(keys), "pages") as bar,
    ):
        coming = pool.map(source_of, batches[0])
        for batch, following in itertools.pairwise([*batches, []]):
            sources, coming = coming, pool.map(source_of, following)
            for key, page in zip(batch, baker.bake(batch, list(sources)), strict=True):
                keep(key, page)
            bar.update(len(batch))
            end_if_cancelled()
