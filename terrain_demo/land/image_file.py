"""PNG, JPEG, BMP and TGA heightmaps."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from terrain_demo.geometry import Floats32
from terrain_demo.land.gdal_file import read_deep_png
from terrain_demo.land.raster import Raster, check_size, mean_level, too_large, unreadable

_FORMATS = ("PNG", "JPEG", "BMP", "TGA")
_PNG_DEPTH_AT = 24  # the bit depth's offset in the file; the colour type follows it
_PNG_GREY, _PNG_PALETTE = 0, 3


def read_image(file: Path) -> Raster:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            check_size(file, *image.size)
            return _decode(file, image)
    except Image.DecompressionBombError as error:
        raise too_large(file, "too many") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise unreadable(file, "a PNG, JPEG, BMP or TGA image") from error


def _decode(file: Path, image: Image.Image) -> Raster:
    bits = 1 if image.mode == "1" else 8
    if image.format == "PNG":
        with file.open("rb") as stream:
            depth, colour_type = stream.read(_PNG_DEPTH_AT + 2)[_PNG_DEPTH_AT:]
        if depth == 16 and colour_type != _PNG_GREY:
            return read_deep_png(file)  # Pillow would keep only the high bytes
        if colour_type != _PNG_PALETTE:
            bits = depth

    white = 2**bits - 1
    kind = "palette" if image.mode == "P" else "grey" if Image.getmodebase(image.mode) == "L" else "colour"
    ImageOps.exif_transpose(image, in_place=True)  # north is the top as a picture viewer shows it
    return Raster(_levels(image, kind, white), f"{image.format}, {bits}-bit {kind}", white)


def _levels(image: Image.Image, kind: str, white: int) -> Floats32:
    if kind != "grey":
        return mean_level(np.moveaxis(np.asarray(image.convert("RGB")), -1, 0))
    if white > 255:
        return np.asarray(image).astype(np.float32)
    # Pillow stretches 1, 2 and 4 bits to 8.
    return np.asarray(image.convert("L")).astype(np.float32) / np.float32(255 // white)
