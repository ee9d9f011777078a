"""A colour image laid over a map. It is kept as a mipmap of its own pixels, and each page samples that."""

import hashlib
import math
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from terrain_demo.errors import UserError
from terrain_demo.geometry import Colours, Floats
from terrain_demo.land.files.picture import IMAGE_SUFFIXES, TIFF_SUFFIXES, Picture, open_picture
from terrain_demo.land.files.side_files import looks_like_degrees, side_files
from terrain_demo.land.files.source import Source, check_readable
from terrain_demo.land.maps import cache
from terrain_demo.land.maps.pyramid import levels_of
from terrain_demo.land.maps.sheet import NewSheet, Sheet, in_memory, strips
from terrain_demo.land.placement import WGS84, Placement

_KNOTS = 18  # along a page: a projection is worked out at these, and taken as straight between


class Drape:
    def __init__(
        self, file: Path, samples: tuple[int, int], cell: tuple[float, float], metres: Placement | None
    ) -> None:
        """`metres` places the land's x and y, if the map has coordinates."""
        check_readable(file)
        if file.suffix.lower() not in (suffixes := (*IMAGE_SUFFIXES, *TIFF_SUFFIXES)):
            raise UserError(f"{file}: is not a known kind of image. Give DRAPE one of {', '.join(suffixes)}.")
        picture = open_picture(Source(file))
        self.files = [file, *(side.file for side in side_files(picture.source))]
        self._size = np.array(picture.shape[::-1])
        extent = np.subtract(samples, 1) * cell
        self._is_stretched = not (picture.placement and metres)
        if picture.placement and metres:
            self._land, self._image = metres, picture.placement
            if not self._image.crs and metres.crs and looks_like_degrees(self._image, picture.shape):
                self._image = self._image._replace(crs=WGS84)
            self._check_overlap(file, extent)
            self.note = f"{file.name} is laid by its own coordinates."
        else:
            # With a pixel for each sample, they are centred on one another.
            overhang = 0.5 if tuple(self._size) == samples else 0
            self._land = Placement(1, 0, 0, 0, -1, extent[1])
            across, down = extent / (self._size - 2 * overhang)
            self._image = Placement(across, 0, 0, 0, down, 0).regridded(-overhang, -overhang)
            unplaced = "the map" if picture.placement else "it"
            self.note = f"{file.name} is stretched over the map, as {unplaced} has no coordinates."
        self._levels, digest = _mipmap(picture, self.files)
        self.fingerprint = repr((digest, self._image, self._land))

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        knots = np.linspace(0.5, side - 0.5, _KNOTS)
        places = self._pixels(*np.meshgrid(*(corner[:, None] + texel[:, None] * knots)))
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
        inside = np.minimum(places, self._size[:, None, None] - places).min(axis=0)
        covered = np.ones_like(inside) if self._is_stretched else np.clip(inside / footprint + 0.5, 0, 1)
        if not covered.any():
            return None
        colour = _bilinear(self._levels[level], places / 2**level - 0.5)
        colour[..., :3] *= 255 / np.maximum(colour[..., 3:], 1)
        colour[..., 3] *= covered
        return np.asarray(np.minimum(colour + 0.5, 255), np.uint8)

    def _pixels(self, x: Floats, y: Floats) -> Floats:
        return np.array(self._image.locate(self._land, x, y, self._size[0] / 2))

    def _check_overlap(self, file: Path, extent: Floats) -> None:
        pixels = self._pixels(*np.meshgrid(*np.linspace(0, extent, _KNOTS).T)).reshape(2, -1)
        low, high = np.fmin.reduce(pixels, axis=1), np.fmax.reduce(pixels, axis=1)
        if not ((low < self._size) & (high > 0)).all():
            raise UserError(
                f"{file}: lies outside the map, by its coordinates. Give DRAPE an image of the same place, "
                "or one with no coordinates, which is stretched to fit."
            )


def _bilinear(sheet: Sheet, places: Floats) -> Floats:
    last = np.array(sheet.shape[::-1])[:, None, None] - 1
    first, share = np.divmod(np.clip(places, 0, last), 1)
    columns, rows = np.minimum(first.astype(np.int64) + np.arange(2)[:, None, None, None], last).swapaxes(
        0, 1
    )
    corners = np.ascontiguousarray(sheet[rows[:, None], columns[None]])[..., None].view(np.uint8)
    across, down = share.astype(np.float32)[..., None]
    upper, lower = corners[:, 0] * (1 - across) + corners[:, 1] * across
    return np.asarray(upper + (lower - upper) * down)


def _mipmap(picture: Picture, files: list[Path]) -> tuple[list[Sheet], str]:
    """Each pixel is RGBA in one number, with alpha multiplied in so that clear pixels lend no colour."""
    count = picture.shape[0] * picture.shape[1]
    if count <= cache.MOST_IN_MEMORY:
        return _make_levels(picture, in_memory)

    def make(new: NewSheet) -> dict[str, Any]:
        return {"digest": _make_levels(picture, new)[1]}

    key = cache.key_of(files, "drape")
    entry = cache.find(key) or cache.build(key, str(picture.source), count * 4 * 4 / 3, make)
    return levels_of("colours", entry.sheets), entry.about["digest"]


def _make_levels(picture: Picture, new: NewSheet) -> tuple[list[Sheet], str]:
    levels, read, digest = [new("colours0", picture.shape, np.uint32)], picture.open(), hashlib.sha256()
    for rows in strips(picture.shape, "reading the drape"):
        channels, opacity = read(rows)
        pixels = np.full((*channels.shape[1:], 4), 255, np.uint8)
        if picture.white != 255:
            channels = channels * np.float32(255 / picture.white) + 0.5
        pixels[..., :3] = np.moveaxis(channels, 0, -1)
        if opacity is not None:
            pixels[..., 3] = opacity
            pixels = np.asarray(Image.fromarray(pixels).convert("RGBa"))
        digest.update(pixels.data)
        levels[0][rows] = pixels.view(np.uint32)[..., 0]
    while max((finer := levels[-1]).shape) > 1:
        levels.append(new(f"colours{len(levels)}", tuple(-(-side // 2) for side in finer.shape), np.uint32))
        for rows in strips(finer.shape, "shrinking the drape"):
            strip = finer[rows]
            half = np.asarray(Image.frombytes("RGBa", strip.shape[::-1], strip.tobytes()).reduce(2))
            levels[-1][rows.start // 2 : rows.start // 2 + len(half)] = half.view(np.uint32)[..., 0]
    return levels, digest.hexdigest()
