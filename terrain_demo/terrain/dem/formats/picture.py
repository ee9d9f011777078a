"""Reads ordinary images with Pillow, which loads much faster than GDAL."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageOps

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.dem.formats.bands import Bands, ReadStrip, Strip
from terrain_demo.terrain.dem.formats.gdal_file import open_with_gdal, with_side_files
from terrain_demo.terrain.dem.formats.raster import check_size, unreadable
from terrain_demo.terrain.dem.formats.source import Source

MAX_DECODED_WHOLE = 6000**2  # pixels. Pillow cannot read part of an image, so larger ones go to GDAL
_FORMATS = ("PNG", "JPEG", "BMP", "WEBP", "GIF", "TGA")
_PNG_DEPTH_AT = 24  # the bit depth's offset in the file; the colour type follows it
_PNG_GREY, _PNG_PALETTE = 0, 3
_EXIF_ORIENTATION = 0x0112


def open_picture(source: Source) -> Bands:
    """Open an image with Pillow, or with GDAL if it is very large or is 16-bit colour."""
    try:
        with _pillow(source) as image:
            container, mode, (width, height) = str(image.format), image.mode, image.size
            if container == "JPEG" and image.getexif().get(_EXIF_ORIENTATION, 1) > 4:
                width, height = height, width
    except Image.DecompressionBombError:
        return open_with_gdal(source)
    check_size(source, width, height)

    bits, is_deep = 1 if mode == "1" else 8, False
    if container == "PNG":
        depth, colour_type = source.head(_PNG_DEPTH_AT + 2)[_PNG_DEPTH_AT:]
        is_deep = depth == 16 and colour_type != _PNG_GREY  # Pillow would keep only the high bytes
        bits = 8 if colour_type == _PNG_PALETTE else depth
    if is_deep or width * height > MAX_DECODED_WHOLE:
        return open_with_gdal(source)
    kind = "palette" if mode == "P" else "grey" if Image.getmodebase(mode) == "L" else "colour"
    dtype = np.dtype(np.uint16 if bits > 8 else np.uint8)
    return with_side_files(
        Bands(source, (height, width), container, dtype, bits, kind, lambda: _decode(source, kind, bits))
    )


@contextmanager
def _pillow(source: Source) -> Iterator[Image.Image]:
    file = io.BytesIO(source.contents()) if source.is_compressed else source.file
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            yield image
    except MemoryError:  # a PNG's chunk may claim any length
        raise UserError(f"{source}: is damaged, or there is not enough memory to read it.") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise unreadable(source, "an image") from error


def _decode(source: Source, kind: str, bits: int) -> ReadStrip:
    with _pillow(source) as image:
        if image.format == "JPEG":
            ImageOps.exif_transpose(image, in_place=True)  # north is the top as a picture viewer shows it
        if kind != "grey":
            levels = np.moveaxis(np.asarray(image.convert("RGB")), -1, 0)
        elif bits > 8:
            levels = np.asarray(image)[None]
        else:  # Pillow stretches 1, 2 and 4 bits to 8
            levels = np.asarray(image.convert("L"))[None] // (255 // (2**bits - 1))
        alpha = valid = None
        if kind == "grey" and bits >= 8 and "transparency" in image.info:  # a PNG's no-data value
            valid = levels[0] != image.info["transparency"]
        elif image.has_transparency_data:
            alpha = np.asarray(image.convert("RGBA").getchannel("A"))
    return lambda rows: Strip(
        levels[:, rows], *(None if each is None else each[rows] for each in (alpha, valid))
    )
