"""Land cover and satellite colour from ESA WorldCover, whose files each hold a few whole degrees."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terrain_demo.base.errors import counted
from terrain_demo.download.cog import Block, Overview, head_request, read_overviews
from terrain_demo.download.credits import WORLDCOVER
from terrain_demo.download.fetcher import Fetcher
from terrain_demo.download.place import Box, wrapped
from terrain_demo.download.services import ServiceError, filled, host_of
from terrain_demo.download.store import Layer
from terrain_demo.terrain.dem.placement import WGS84, Placement

_SOUTH, _NORTH = -60, 84  # the latitudes that it covers
_MAX_PIXELS = 4097**2  # the largest raster that is held in memory
_CLASSES = (0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 100)
_FULL_REFLECTANCE = 10_000
_GAIN = 2.6  # woods reflect 4% of green light, which would look black beside our own ground
_MIN_SHARE = 0.1  # of the width, for a finer middle to be worth having


class Product(NamedTuple):
    """One of WorldCover's sets of files."""

    what: str
    file_name: str  # after an address that has no {tile}
    degrees: int  # a side of each file
    bands: int
    budget_mb: float
    file_mb: float  # of a file's directories and its smallest overview

    def corners(self, box: Box) -> list[tuple[int, int]]:
        """Return the latitude and longitude of the south-west corner of each file under an area."""
        step, south, north = self.degrees, max(box.south, _SOUTH), min(box.north, _NORTH)
        return [
            (latitude, longitude)
            for latitude in range(math.floor(south / step) * step, math.ceil(north), step)
            for longitude in range(math.floor(box.west / step) * step, math.ceil(box.east), step)
        ]

    def estimated_mb(self, box: Box) -> float:
        return max(self.budget_mb, len(self.corners(box)) * self.file_mb)

    def url(self, address: str, latitude: int, longitude: int) -> str:
        longitude = int(wrapped(longitude))
        row = f"{'NS'[latitude < 0]}{abs(latitude):02}"
        template = address if "{tile}" in address else f"{address.rstrip('/')}/{self.file_name}"
        return filled(template, row=row, tile=f"{row}{'EW'[longitude < 0]}{abs(longitude):03}")


COVER = Product("land cover", "ESA_WorldCover_10m_2021_v200_{tile}_Map.tif", 3, 1, 8, 0.2)
IMAGERY = Product("satellite colour", "{row}/ESA_WorldCover_10m_2021_v200_{tile}_S2RGBNIR.tif", 1, 3, 60, 3.5)


class _Selection(NamedTuple):
    """An area, and the overview of each file that it is to be read from."""

    box: Box
    overviews: list[Overview]
    bands: int

    @classmethod
    def all_over(cls, box: Box, files: list[list[Overview]], bands: int) -> Iterator["_Selection"]:
        """Yield the choices for an area, the finest first."""
        for level in range(max(map(len, files))):
            yield cls(box, [each[min(level, len(each) - 1)] for each in files], bands)

    @property
    def pixel(self) -> float:
        return min(each.pixel for each in self.overviews)

    @property
    def pixels(self) -> float:
        """How many the area has at this size, with the rim that aligns it."""
        return ((self.box.east - self.box.west) / self.pixel + 2) * (
            (self.box.north - self.box.south) / self.pixel + 2
        )

    @property
    def megabytes(self) -> float:
        return sum(len(block.request.span or ()) for _, block in self.blocks()) / 1e6

    def blocks(self) -> list[tuple[Overview, Block]]:
        return [(each, block) for each in self.overviews for block in each.blocks(self.box, self.bands)]


def fetch_cover(box: Box, fetcher: Fetcher) -> Layer:
    """Return WorldCover's classes over an area, as finely as memory and the budget allow. 0 is unknown."""
    if not (files := _open(COVER, fetcher.services.cover, box, fetcher)):
        return Layer(None, None, (), (f"WorldCover has no {COVER.what} this near the pole.",))
    chosen = _finest(box, files, COVER, COVER.budget_mb)
    classes, placement = _mosaic(chosen, COVER, fetcher)
    if classes.dtype != np.uint8 or not np.isin(classes[:, ::7, ::7], _CLASSES).all():
        raise ServiceError(
            f"{host_of(chosen.overviews[0].url)} sent values that are not WorldCover's classes"
        )
    return Layer(classes, placement, (WORLDCOVER,))


def fetch_imagery(box: Box, fetcher: Fetcher) -> Layer:
    """Return RGBA over an area, and finer in its middle if the budget allows. It is clear where unknown."""
    if not (files := _open(IMAGERY, fetcher.services.imagery, box, fetcher)):
        return Layer(None, None, (), (f"WorldCover has no {IMAGERY.what} this near the pole.",))
    whole = _finest(box, files, IMAGERY, 0.6 * IMAGERY.budget_mb)
    samples, placement = _mosaic(whole, IMAGERY, fetcher)
    picture = _tone_mapped(samples)
    finer = [each for each in _Selection.all_over(box, files, IMAGERY.bands) if each.pixel < whole.pixel]
    if finer and 4 * picture.width * picture.height <= _MAX_PIXELS:
        share, spare = 1.0, IMAGERY.budget_mb - whole.megabytes
        while share > _MIN_SHARE and (middle := finer[-1]._replace(box=box.shrunk(share))).megabytes > spare:
            share *= 0.9
        if share > _MIN_SHARE:
            placement = placement.regridded(0, 0, 0.5, 0.5)
            picture = picture.resize((2 * picture.width, 2 * picture.height), Image.Resampling.BILINEAR)
            samples, inner = _mosaic(middle, IMAGERY, fetcher, placement.a)
            column, row = (round(float(each)) for each in placement.locate(inner, 0, 0))
            picture.alpha_composite(_tone_mapped(samples), (column, row))
    return Layer(np.moveaxis(np.asarray(picture), 2, 0), placement, (WORLDCOVER,))


def _open(product: Product, addresses: tuple[str, ...], box: Box, fetcher: Fetcher) -> list[list[Overview]]:
    """Return the overviews of each file under an area. There are no files for the open sea."""
    if not (corners := product.corners(box)):
        return []
    requests = [head_request(product.url(addresses[0], *each)) for each in corners]
    heads = fetcher.get_all(requests, product.what)
    if not any(heads):
        raise ServiceError(f"{host_of(addresses[0])} has none for this place")
    fetcher.note_missing(request for request, head in zip(requests, heads, strict=True) if not head)
    files = []
    for (_, west), request, head in zip(corners, requests, heads, strict=True):
        if head:
            overviews = read_overviews(request.url, head, fetcher)
            turn, edges = 360 * ((west + 180) // 360), overviews[0].box  # it may lie past the date line
            edges = edges._replace(west=edges.west + turn, east=edges.east + turn)
            files.append([replace(each, box=edges) for each in overviews])
    return files


def _finest(box: Box, files: list[list[Overview]], product: Product, budget_mb: float) -> _Selection:
    choices = [each for each in _Selection.all_over(box, files, product.bands) if each.pixels <= _MAX_PIXELS]
    if not choices:
        raise ServiceError(
            f"{host_of(files[0][0].url)} has no overview that is small enough for so wide a land"
        )
    return next((each for each in choices if each.megabytes <= budget_mb), choices[-1])


def _mosaic(
    chosen: _Selection, product: Product, fetcher: Fetcher, pixel: float | None = None
) -> tuple[NDArray[Any], Placement]:
    """Fetch an area onto the files' own grid of degrees, shape (bands, rows, columns), with 0 for no data."""
    pixel, blocks = pixel or chosen.pixel, chosen.blocks()
    if sizes := [len(each.request.span or ()) for _, each in blocks if not fetcher.has(each.request)]:
        size = max(sum(sizes) / 1e6, 0.1)
        fetcher.tell(f"Downloading {counted(len(sizes), 'block')} of {product.what}, {size:.1f} MB.")
    west, south = (math.floor(each / pixel) for each in chosen.box[:2])
    east, north = (math.ceil(each / pixel) for each in chosen.box[2:])
    longitudes, latitudes = (np.arange(west, east) + 0.5) * pixel, (np.arange(north, south, -1) - 0.5) * pixel
    dtype = np.uint8 if chosen.overviews[0].coding.bits <= 8 else np.uint16
    mosaic = np.zeros((product.bands, len(latitudes), len(longitudes)), dtype)
    replies = fetcher.get_all([block.request for _, block in blocks], product.what)
    for (image, block), samples in zip(blocks, replies, strict=True):
        if samples is None:
            raise ServiceError(f"{host_of(image.url)} has lost a file that it had")
        across = image.shape[1] / (image.box.east - image.box.west)
        rows, to_rows = _within(
            (image.box.north - latitudes) / image.pixel, block.row, samples.shape[1], image.shape[0]
        )
        columns, to_columns = _within(
            (longitudes - image.box.west) * across, block.column, samples.shape[2], image.shape[1]
        )
        bands = samples[: product.bands - block.band].take(rows, 1).take(columns, 2)
        mosaic[block.band : block.band + len(bands), to_rows, to_columns] = bands.clip(0)
    return mosaic, Placement(pixel, 0, west * pixel, 0, -pixel, north * pixel, WGS84)


def _within(positions: NDArray[Any], first: int, count: int, limit: int) -> tuple[NDArray[Any], slice]:
    """Of rising positions in an image, return those in one block, from its start, and which they are."""
    which = slice(*np.searchsorted(positions, (first, min(first + count, limit))))
    return positions[which].astype(np.int64) - first, which


def _tone_mapped(bands: NDArray[Any]) -> Image.Image:
    """Turn red, green and blue reflectance into sRGB, with a shoulder that keeps detail in snow."""
    colours = bands
    if bands.dtype != np.uint8:
        light = -np.expm1(-_GAIN * np.arange(2**16) / _FULL_REFLECTANCE)
        curve = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
        colours = np.rint(255 * curve).astype(np.uint8)[bands]
    return Image.fromarray(np.dstack([*colours, bands.any(axis=0) * np.uint8(255)]))
