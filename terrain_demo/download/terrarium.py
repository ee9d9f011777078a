"""A service of Terrarium elevation tiles, in which a tile that is missing stands for part of its parent."""

import hashlib
import io
from collections.abc import Iterable
from typing import TypeGuard

import numpy as np
from PIL import Image

from terrain_demo.base.geometry import Floats32
from terrain_demo.download.fetcher import Fetcher
from terrain_demo.download.request import Damaged, Request
from terrain_demo.download.services import filled
from terrain_demo.download.tiling import Tile
from terrain_demo.terrain.dem.formats.encodings import decoded

_SIDES = (128, 256, 512, 1024)  # pixels
_MAX_BYTES = 4 * 2**20
_LOWEST, _HIGHEST = -11_500.0, 9_000.0  # metres, a little beyond the Earth's
_MAX_SPIKE_SHARE = 0.05


class TerrariumTiles:
    """The tiles of one service that have been loaded. Only a 404 counts as missing: any failure raises."""

    def __init__(self, template: str, fetcher: Fetcher) -> None:
        self.template, self._fetcher = template, fetcher
        self._loaded: dict[Tile, Floats32 | None] = {}

    @property
    def tile_pixels(self) -> int:
        """The side of the service's tiles, or 0 while it has given no height."""
        return next((len(each) for each in self._loaded.values() if _has_heights(each)), 0)

    def load(self, tiles: Iterable[Tile]) -> None:
        """Fetch tiles, and the ancestors of any that are missing or have holes."""
        wanted = dict.fromkeys(tiles)
        while wanted := dict.fromkeys(each for each in wanted if each not in self._loaded):
            replies = self._fetcher.get_all([self._request(each) for each in wanted], "elevation")
            self._loaded |= zip(wanted, replies, strict=True)
            lacking = (
                each for each in wanted if (kept := self._loaded[each]) is None or np.isnan(kept).any()
            )
            wanted = dict.fromkeys(each.parent for each in lacking if each.parent)
        if self.tile_pixels:  # a server that has nothing at all is broken, and its word is not kept
            self._fetcher.note_missing(
                self._request(each) for each, kept in self._loaded.items() if kept is None
            )

    def count_unfetched(self, tiles: Iterable[Tile]) -> int:
        return sum(not self._fetcher.has(self._request(each)) for each in tiles)

    def finest_zoom(self, tile: Tile) -> int | None:
        """Return the zoom of this tile or else of its nearest ancestor that exists, or None if none does."""
        self.load([tile])
        ancestor: Tile | None = tile
        while ancestor and not _has_heights(self._loaded[ancestor]):
            ancestor = ancestor.parent
        return ancestor.zoom if ancestor else None

    def heights(self, tile: Tile, side: int) -> Floats32:
        """Return a loaded tile's metres, shape (side, side), with NaN where no ancestor has any either."""
        heights = np.full((side, side), np.nan, np.float32)
        ancestor: Tile | None = tile
        while ancestor and (holes := np.isnan(heights)).any():
            if (kept := self._loaded[ancestor]) is not None:
                parts = 2 ** (tile.zoom - ancestor.zoom)
                x, y, step = tile.x % parts, tile.y % parts, len(kept) / parts
                if (parts, len(kept)) != (1, side):
                    box = x * step, y * step, (x + 1) * step, (y + 1) * step
                    enlarged = np.asarray(
                        Image.fromarray(kept).resize((side, side), Image.Resampling.BICUBIC, box)
                    )
                    kept = np.maximum(enlarged, np.fmin.reduce(kept, axis=None))  # no overshoot under the sea
                np.copyto(heights, kept, where=holes)
            ancestor = ancestor.parent
        return heights

    def digest(self) -> str:
        """Return a hash of the loaded tiles' heights."""
        hashed = hashlib.sha256()
        for tile in sorted(self._loaded):
            if (heights := self._loaded[tile]) is not None:
                hashed.update(repr(tuple(tile)).encode() + heights.tobytes())
        return hashed.hexdigest()

    def _request(self, tile: Tile) -> Request[Floats32]:
        return Request(filled(self.template, z=tile.zoom, x=tile.x, y=tile.y), decode_tile, _MAX_BYTES)


def decode_tile(data: bytes) -> Floats32:
    """Return a PNG or WebP tile's metres, with NaN for pixels that are black, clear or impossible."""
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "WEBP")) as image:
            image.verify()  # loading does not test a PNG's checksums
        with Image.open(io.BytesIO(data), formats=("PNG", "WEBP")) as image:
            if image.width != image.height or image.width not in _SIDES:
                raise Damaged(f"a picture of {image.width} x {image.height} pixels in place of a tile")
            channels = np.moveaxis(np.asarray(image.convert("RGBA")), 2, 0)
    except (OSError, SyntaxError, ValueError, IndexError, Image.DecompressionBombError):
        raise Damaged("something that is not a whole PNG or WebP tile") from None
    heights = decoded(channels[:3], "terrarium")
    is_blank = (channels[3] == 0) | (heights == -32768)
    is_impossible = (heights < _LOWEST) | (heights > _HIGHEST)
    if np.mean(is_impossible & ~is_blank) > _MAX_SPIKE_SHARE:
        raise Damaged("a picture whose colours are not Terrarium heights")
    heights[is_blank | is_impossible] = np.nan
    return heights


def _has_heights(tile: Floats32 | None) -> TypeGuard[Floats32]:
    return tile is not None and not np.isnan(tile).all()
