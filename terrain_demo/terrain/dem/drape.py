"""A colour image or a band of data, laid over a map.

It is kept as a mipmap of its own pixels, and each page samples that. Data is kept as grey levels and coloured
last, so that every blend of two values has a colour of the scale.
"""

import hashlib
import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from terrain_demo.base.geometry import Colours, Floats
from terrain_demo.terrain.colour_scale import Colouring, ColourScale
from terrain_demo.terrain.dem import cache
from terrain_demo.terrain.dem.colours import to_rgba
from terrain_demo.terrain.dem.data_band import is_data, measure, to_levels
from terrain_demo.terrain.dem.formats.bands import Bands
from terrain_demo.terrain.dem.formats.drape_array import DrapeArray, open_npy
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
    extremes: list[float]  # of data, as `measure` gives them


class Drape:
    """A colour image, placed by its coordinates or stretched to fit the map."""

    def __init__(
        self,
        given: str,
        samples: tuple[int, int],
        cell: tuple[float, float],
        metres: Placement | None,
        colouring: Colouring,
    ) -> None:
        """`metres` places the land's x and y, if the map has coordinates."""
        file = Path(given)
        if isinstance(given, DrapeArray):
            picture, self.files = given.bands(), list[Path]()
        else:
            picture, self.files = (
                (open_npy(file), [file]) if file.suffix.lower() == ".npy" else open_image(file)
            )
        self._overlay = overlay = Overlay(file, "DRAPE", picture, samples, cell, metres)
        wanted = colouring if is_data(picture, colouring) else None
        self._levels, digest, colour_notes, extremes = _mipmap(picture, self.files, wanted)
        self.notes = [f"{file.name} {overlay.how}.", *picture.metadata.notes, *colour_notes]
        self.scale = _scale(picture, wanted, extremes) if wanted else None
        if self.scale:
            self.notes.append(f"{file.name} is taken as data, and coloured {self.scale.describe()}")
        elif picture.kind == "grey" and colouring.colours == "auto":
            self.notes.append(f"{file.name} is taken as a grey picture. DRAPE_COLOURS colours it as data.")
        elif colouring.colours not in ("auto", "none"):
            self.notes.append(f"{file.name} has colours of its own, so DRAPE_COLOURS is not used.")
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
        pixels = np.asarray(np.minimum(colour + 0.5, 255), np.uint8)
        if self.scale:
            pixels[..., :3] = self.scale.colours[pixels[..., 0]]
        return pixels


def _scale(data: Bands, colouring: Colouring, extremes: list[float]) -> ColourScale:
    least, most, low, high = extremes
    name = "Value" if data.format == "array" else data.source.path.stem.replace("_", " ")
    unit = data.metadata.unit_name
    return colouring.scale(least, most, (low, high), f"{name} ({unit})" if unit else name)


def _bilinear(image: RasterBuffer, places: Floats) -> Floats:
    """Sample packed RGBA at fractional columns and rows."""
    last = np.array(image.shape[::-1])[:, None, None] - 1
    first, share = np.divmod(np.clip(places, 0, last), 1)
    neighbours = first.astype(np.int64) + np.arange(2)[:, None, None, None]
    columns, rows = np.minimum(neighbours, last).swapaxes(0, 1)
    corners = np.ascontiguousarray(image[rows[:, None], columns[None]])[..., None].view(np.uint8)
    across, down = share.astype(np.float32)[..., None]
    upper, lower = corners[:, 0] * (1 - across) + corners[:, 1] * across
    return np.asarray(upper + (lower - upper) * down)


def _mipmap(picture: Bands, files: list[Path], colouring: Colouring | None) -> _Mipmap:
    """Build the mipmap in memory, or find or build it in the cache if it is large. Data has a `colouring`."""
    count = picture.shape[0] * picture.shape[1]
    if count <= cache.MAX_IN_MEMORY or not files:
        return _make_levels(picture, in_memory, colouring)

    def make(new: NewBuffer) -> dict[str, Any]:
        _, digest, notes, extremes = _make_levels(picture, new, colouring)
        return {"digest": digest, "notes": notes, "extremes": extremes}

    key = cache.key_of(files, f"data {colouring.range}" if colouring else "drape")
    entry = cache.find(key) or cache.build(key, str(picture.source), count * 4 * 4 / 3, make)
    return _Mipmap(levels_of("colours", entry.buffers), **entry.about)


def _make_levels(picture: Bands, new: NewBuffer, colouring: Colouring | None) -> _Mipmap:
    levels, digest = [new("colours0", picture.shape, np.uint32)], hashlib.sha256()
    extremes = measure(picture) if colouring else []
    scale = colouring and _scale(picture, colouring, extremes)
    read, notes = to_levels(picture, scale.low, scale.high) if scale else to_rgba(picture)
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
    return _Mipmap(levels, digest.hexdigest(), notes, extremes)
