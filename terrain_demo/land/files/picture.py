"""An image at its full bit depth, whether it holds heights or colours."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from terrain_demo.errors import UserError
from terrain_demo.geometry import Colours
from terrain_demo.land.files.gdal import Dataset, GdalFile, own_placement, window
from terrain_demo.land.files.raster import check_size, unreadable
from terrain_demo.land.files.side_files import placed
from terrain_demo.land.files.source import Source
from terrain_demo.land.placement import Placement

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tga", ".webp", ".pngraw")
TIFF_SUFFIXES = (".tif", ".tiff")
MOST_DECODED_WHOLE = 6000**2  # pixels. Pillow cannot read part of an image, so larger ones go to GDAL
_FORMATS = ("PNG", "JPEG", "BMP", "WEBP", "TGA")
_SIGNATURES = {b"\x89P": "PNG", b"\xff\xd8": "JPEG", b"BM": "BMP", b"RI": "WEBP"}  # TGA has none
_KIND = "a PNG, JPEG, BMP, TGA or WebP image"
_PNG_DEPTH_AT = 24  # the bit depth's offset in the file; the colour type follows it
_PNG_GREY, _PNG_PALETTE = 0, 3
_EXIF_ORIENTATION = 0x0112

# Whole rows: (one or three channels, row, column), and opacity from 0 to 255 if there is any.
Pixels = Callable[[slice], tuple[NDArray[Any], Colours | None]]


@dataclass(frozen=True)
class Picture:
    source: Source
    shape: tuple[int, int]
    container: str
    bits: int
    kind: str  # "grey", "colour" or "palette"
    open: Callable[[], Pixels]
    declares_holes: bool = False  # what is transparent is no data
    placement: Placement | None = None

    @property
    def white(self) -> int:
        return int(2**self.bits - 1)


def open_picture(source: Source) -> Picture:
    if source.suffix in TIFF_SUFFIXES:
        picture = _through_gdal(GdalFile(source, "GTiff", "a TIFF"), "TIFF")
    else:
        picture = _image(source)
    return replace(picture, placement=placed(source, picture.placement))


def _image(source: Source) -> Picture:
    try:
        with _pillow(source) as image:
            container, mode, (width, height) = str(image.format), image.mode, image.size
            if container == "JPEG" and image.getexif().get(_EXIF_ORIENTATION, 1) > 4:
                width, height = height, width
    except Image.DecompressionBombError:
        container = _SIGNATURES.get(source.head(2), "TGA")
        return _through_gdal(GdalFile(source, container, _KIND), container)
    check_size(source, width, height)

    bits, is_deep = 1 if mode == "1" else 8, False
    if container == "PNG":
        depth, colour_type = source.head(_PNG_DEPTH_AT + 2)[_PNG_DEPTH_AT:]
        is_deep = depth == 16 and colour_type != _PNG_GREY  # Pillow would keep only the high bytes
        bits = 8 if colour_type == _PNG_PALETTE else depth
    if is_deep or width * height > MOST_DECODED_WHOLE:
        return _through_gdal(GdalFile(source, container.replace("MPO", "JPEG"), _KIND), container)
    kind = "palette" if mode == "P" else "grey" if Image.getmodebase(mode) == "L" else "colour"
    return Picture(source, (height, width), container, bits, kind, lambda: _decoded(source, kind, bits))


@contextmanager
def _pillow(source: Source) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(source.file, formats=_FORMATS) as image:
            yield image
    except MemoryError:  # a PNG's chunk may claim any length
        raise UserError(f"{source}: is damaged, or there is not enough memory to read it.") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise unreadable(source, _KIND) from error


def _decoded(source: Source, kind: str, bits: int) -> Pixels:
    with _pillow(source) as image:
        if image.format == "JPEG":
            ImageOps.exif_transpose(image, in_place=True)  # north is the top as a picture viewer shows it
        opacity = np.asarray(image.convert("RGBA").getchannel("A")) if image.has_transparency_data else None
        if kind != "grey":
            levels = np.moveaxis(np.asarray(image.convert("RGB")), -1, 0)
        elif bits > 8:
            levels = np.asarray(image)[None]
        else:  # Pillow stretches 1, 2 and 4 bits to 8
            levels = np.asarray(image.convert("L"))[None] // (255 // (2**bits - 1))
    return lambda rows: (levels[:, rows], None if opacity is None else opacity[rows])


def _through_gdal(file: GdalFile, container: str) -> Picture:
    with file.reading(), file.open() as dataset:
        if dataset.dtypes[0] not in ("uint8", "uint16"):
            raise UserError(f"{file.source}: holds {dataset.dtypes[0]} values. Save it with 8 or 16 bits.")
        bits = int(dataset.tags(1, "IMAGE_STRUCTURE").get("NBITS", np.iinfo(dataset.dtypes[0]).bits))
        kind, table = "colour" if dataset.count >= 3 else "grey", None
        if dataset.tags(ns="IMAGE_STRUCTURE").get("MINISWHITE"):
            table = np.arange(2**bits, dtype=np.uint16)[None, ::-1]
        elif dataset.colorinterp[0].name == "palette":
            colours = np.array([rgba[:3] for _, rgba in sorted(dataset.colormap(1).items())], np.uint8)
            if colours.tolist() != [[0, 0, 0], [255, 255, 255]]:  # GDAL makes this one up for 1-bit grey
                table, bits, kind = colours.T, 8, "palette"
        holes, placement = container == "TIFF" and dataset.nodata is not None, own_placement(dataset)
        shape = dataset.height, dataset.width
    if container == "TGA":
        _check_whole_tga(file.source, shape)

    def open_pixels() -> Pixels:
        dataset = file.open()
        return lambda rows: _read(file, dataset, table, rows)

    return Picture(file.source, shape, container, bits, kind, open_pixels, holes, placement)


def _check_whole_tga(source: Source, shape: tuple[int, int]) -> None:
    """GDAL takes what is missing from one as black."""
    header = source.head(18)
    is_packed, depth = header[2] & 8, header[16]
    if not is_packed and source.file.stat().st_size < len(header) + shape[0] * shape[1] * depth // 8:
        raise unreadable(source, _KIND)


def _read(
    file: GdalFile, dataset: Dataset, table: NDArray[Any] | None, rows: slice
) -> tuple[NDArray[Any], Colours | None]:
    with file.reading():
        part, colours = window(dataset, rows), 3 if dataset.count >= 3 else 1
        has_alpha = dataset.count > colours and dataset.colorinterp[colours].name == "alpha"
        # All in one read, since a PNG that is asked for the same rows twice starts again from the top.
        bands = dataset.read(list(range(1, colours + has_alpha + 1)), window=part)
        levels, opacity = bands[:colours], None
        if has_alpha:
            opacity = (bands[-1] >> 8 * (bands.itemsize - 1)).astype(np.uint8)
        elif dataset.nodata is not None:
            opacity = (levels != dataset.nodata).any(axis=0) * np.uint8(255)
        elif file.driver == "GTiff" and dataset.mask_flag_enums[0][0].name == "per_dataset":
            opacity = dataset.read_masks(1, window=part)
    return levels if table is None else table.take(levels[0], axis=1, mode="clip"), opacity
