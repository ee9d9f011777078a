"""A colour image laid over a map. It is kept as a mipmap of its own pixels, and each page samples that."""

import hashlib
import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from terrain_demo.base.geometry import Colours, Floats
from terrain_demo.terrain.dem import cache
from terrain_demo.terrain.dem.colours import to_rgba
from terrain_demo.terrain.dem.formats.bands import Bands
from terrain_demo.terrain.dem.formats.formats import open_image
from terrain_demo.terrain.dem.overlay import Overlay
from terrain_demo.terrain.dem.placement import Placement
from terrain_demo.terrain.dem.pyramid import levels_of
from terrain_demo.terrain.dem.raster_buffer import NewBuffer, RasterBuffer, in_memory, strips

_KNOTS = 18  # along a page's side: the projection is exact at these, and linear between them


class _Mipmap(NamedTuple):
    """An image at every size. Each pixel is premultiplied RGBA in one uint32."""

    levels: list[RasterBuffer]
    digest: str  # of the pixels
    notes: list[str]


class Drape:
    """A colour image, placed by its coordinates or stretched to fit the map."""

    def __init__(
        self, file: Path, samples: tuple[int, int], cell: tuple[float, float], metres: Placement | None
    ) -> None:
        """`metres` places the land's x and y, if the map has coordinates."""
        picture, self.files = open_image(file)
        self._overlay = overlay = Overlay(file, "DRAPE", picture, samples, cell, metres)
        self._levels, digest, colour_notes = _mipmap(picture, self.files)
        self.notes = [f"{file.name} {overlay.how}.", *picture.metadata.notes, *colour_notes]
        self.fingerprint = repr((digest, *overlay.placements))

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        """Return RGBA for a square page, shape (side, side, 4), or None if the image misses it.

        `corner` is the page's south-west corner and `texel` the size of one texel, both in metres.
        """
        knots = np.linspace(0.5, side - 0.5, _KNOTS)
        places = self._overlay.pixels(*np.meshgrid(*(corner[:, None] + texel[:, None] * knots)))
        steps = np.hstack([np.hypot(*np.diff(places, axis=axis)).ravel() for axis in (1, 2)])
        if np.isnan(steps).all():
            return None
        footprint = np.nanpercentile(steps, 75) / (knots[1] - knots[0])  # pixels across a texel
        level = min(int(math.log2(max(footprint, 1))), len(self._levels) - 1)

        before, share = np.divmod(np.linspace(0, _KNOTS - 1 - 1e-9, side), 1)
        for _ in range(2):
            start, end = places[..., before.astype(int)], places[..., before.astype(int) + 1]
            places = (start + (end - start) * share).swapaxes(1, 2)
        places = np.nan_to_num(places, nan=-1e9)
        inside = np.minimum(places, self._overlay.size[:, None, None] - places).min(axis=0)
        covered = (
            np.ones_like(inside) if self._overlay.is_stretched else np.clip(inside / footprint + 0.5, 0, 1)
        )
        if not covered.any():
            return None
        colour = _bilinear(self._levels[level], places / 2**level - 0.5)
        colour[..., :3] *= 255 / np.maximum(colour[..., 3:], 1)
        colour[..., 3] *= covered
        return np.asarray(np.minimum(colour + 0.5, 255), np.uint8)


def _bilinear(image: RasterBuffer, places: Floats) -> Floats:
    """Sample packed RGBA at fractional columns and rows."""
    last = np.array(image.shape[::-1])[:, None, None] - 1
    first, share = np.divmod(np.clip(places, 0, last), 1)
    columns, rows = np.minimum(first.astype(np.int64) + np.arange(2)[:, None, None, None], last).swapaxes(
        0, 1
    )
    corners = np.ascontiguousarray(image[rows[:, None], columns[None]])[..., None].view(np.uint8)
    across, down = share.astype(np.float32)[..., None]
    upper, lower = corners[:, 0] * (1 - across) + corners[:, 1] * across
    return np.asarray(upper + (lower - upper) * down)


def _mipmap(picture: Bands, files: list[Path]) -> _Mipmap:
    """Build the mipmap in memory, or find or build it in the cache if it is large."""
    count = picture.shape[0] * picture.shape[1]
    if count <= cache.MAX_IN_MEMORY:
        return _make_levels(picture, in_memory)

    def make(new: NewBuffer) -> dict[str, Any]:
        _, digest, notes = _make_levels(picture, new)
        return {"digest": digest, "notes": notes}

    key = cache.key_of(files, "drape")
    entry = cache.find(key) or cache.build(key, str(picture.source), count * 4 * 4 / 3, make)
    return _Mipmap(levels_of("colours", entry.sheets), **entry.about)


def _make_levels(picture: Bands, new: NewBuffer) -> _Mipmap:
    levels, digest = [new("colours0", picture.shape, np.uint32)], hashlib.sha256()
    read, notes = to_rgba(picture)
    for rows in strips(picture.shape, "reading the drape"):
        # Alpha is multiplied in, so that clear pixels lend no colour to their neighbours.
        pixels = np.asarray(Image.fromarray(read(rows)).convert("RGBa"))
        digest.update(pixels.data)
        levels[0][rows] = pixels.view(np.uint32)[..., 0]
    while max((finer := levels[-1]).shape) > 1:
        levels.append(new(f"colours{len(levels)}", tuple(-(-side // 2) for side in finer.shape), np.uint32))
        for rows in strips(finer.shape, "shrinking the drape"):
            strip = finer[rows]
            half = np.asarray(Image.frombytes("RGBa", strip.shape[::-1], strip.tobytes()).reduce(2))
            levels[-1][rows.start // 2 : rows.start // 2 + len(half)] = half.view(np.uint32)[..., 0]
    return _Mipmap(levels, digest.hexdigest(), notes)
