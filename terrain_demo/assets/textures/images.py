"""Reading a texture's image, and downsampling it as colour, as normals or as plain numbers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Colours, Floats32
from terrain_demo.base.text_file import open_regular

Kind = Literal["colour", "normal", "data"]

FORMATS = {".tga": "TGA", ".bmp": "BMP", ".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG"}
MAX_SIDE, MAX_PIXELS = 16384, 2**27
_NORMAL_NAME = re.compile(r"(normals?|normal_?map|[-_. ](n|nm|nor|nrm|norm))([-_. ]?(gl|dx))?([-_. ]\d+k?)?$")
_DATA_NAME = re.compile(r"(specular|roughness|gloss|[-_. ](s|spec|rough|data|height|mask|ao))([-_. ]\d+k?)?$")
_FRACTIONS = np.arange(256) / 255
_SRGB_TO_LINEAR = np.where(
    _FRACTIONS <= 0.04045, _FRACTIONS / 12.92, ((_FRACTIONS + 0.055) / 1.055) ** 2.4
).astype(np.float32)
_LINEAR_TO_SRGB = np.rint(np.interp(np.arange(65536) / 65535, _SRGB_TO_LINEAR, np.arange(256))).astype(
    np.uint8
)
TOO_LARGE = f"is over the limit of {MAX_SIDE} pixels a side, or {MAX_PIXELS:,} in all"


def kind_of(file: Path) -> Kind:
    """Guess what an image holds from the end of its name, such as `_normal` or `_rough`."""
    name = file.stem.lower()
    return "normal" if _NORMAL_NAME.search(name) else "data" if _DATA_NAME.search(name) else "colour"


def is_too_large(image: Image.Image) -> bool:
    """Return whether an image is over MAX_SIDE or MAX_PIXELS."""
    return max(image.size) > MAX_SIDE or image.width * image.height > MAX_PIXELS


@contextmanager
def opened(file: Path) -> Iterator[Image.Image]:
    """Open an image and read only its header. Failures, here or while it is open, become UserErrors."""
    try:
        with open_regular(file) as stream, Image.open(stream, formats=sorted({*FORMATS.values()})) as image:
            if is_too_large(image):
                raise Image.DecompressionBombError
            yield image
    except Image.DecompressionBombError:
        raise UserError(f"{file}: {TOO_LARGE}.") from None
    except MemoryError:  # a PNG's chunk may claim any length
        raise UserError(f"{file}: is damaged, or there is not enough memory to read it.") from None
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it is cut short, or is not a TGA, BMP, JPEG or PNG image"
        raise UserError(f"{file}: cannot be read: {cause}.") from error


def read_image(file: Path) -> Image.Image:
    """Read an image file as L, LA, RGB or RGBA."""
    with opened(file) as image:
        return plain(image)


def plain(image: Image.Image) -> Image.Image:
    """Convert an image of any mode to 8-bit L, LA, RGB or RGBA."""
    if image.mode.startswith("I"):  # Pillow would clip 16 bits, not scale them
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    is_grey = image.mode != "P" and Image.getmodebase(image.mode) == "L"
    mode = ("L" if is_grey else "RGB") + ("A" if image.has_transparency_data else "")
    image.load()
    return image if image.mode == mode else image.convert(mode)  # which would copy it


def halvings(image: Image.Image, kind: Kind) -> list[Image.Image]:
    """Return the image at a half, a quarter and so on, down to one pixel.

    Sides round down, as mip levels do. Colour is averaged in linear light, and normals get unit length again.
    """
    bands = [np.asarray(band) for band in image.split()]
    alpha = bands.pop() if image.mode.endswith("A") else None
    if kind == "normal" and len(bands) < 3:
        kind = "data"
    decoded = _SRGB_TO_LINEAR if kind == "colour" else _FRACTIONS.astype(np.float32)
    # Colour is weighted by alpha. In other kinds of map, alpha is just another number.
    weight = alpha / np.float32(255) if alpha is not None and kind == "colour" and alpha.any() else None
    sums = [_pyramid(decoded[band] if weight is None else decoded[band] * weight) for band in bands]
    if weight is not None:
        weights = _pyramid(weight)
        sums = [_unweighted(each, weights) for each in sums]
    levels = [_encoded(np.stack(level, axis=-1), kind) for level in zip(*sums, strict=True)]
    if alpha is not None:
        alphas = _pyramid(alpha.astype(np.float32))
        levels = [np.dstack([a, np.rint(b).astype(np.uint8)]) for a, b in zip(levels, alphas, strict=True)]
    return [Image.fromarray(level[..., 0] if level.shape[2] == 1 else level) for level in levels]


def _pyramid(plane: Floats32) -> list[Floats32]:
    """Return box-filtered halvings of one channel (rows, columns), down to one pixel."""
    image, levels = Image.fromarray(plane), []
    while image.size != (1, 1):
        image = image.resize((max(image.width // 2, 1), max(image.height // 2, 1)), Image.Resampling.BOX)
        levels.append(np.asarray(image))
    return levels


def _unweighted(sums: list[Floats32], weights: list[Floats32]) -> list[Floats32]:
    """Divide a pyramid of alpha-weighted colour by its pyramid of alpha.

    Fully clear texels take their colour from the next coarser level, or filtering would bring in black.
    """
    levels: list[Floats32] = []
    for total, weight in zip(sums[::-1], weights[::-1], strict=True):
        level = total / np.maximum(weight, 1e-20)
        if levels:
            around = Image.fromarray(levels[-1]).resize(total.shape[::-1], Image.Resampling.BILINEAR)
            level = np.where(weight > 0, level, np.asarray(around))
        levels.append(level)
    return levels[::-1]


def _encoded(level: Floats32, kind: Kind) -> Colours:
    """Convert a level (rows, columns, channels) from linear floats back to bytes."""
    if kind == "colour":
        return np.asarray(_LINEAR_TO_SRGB[(level.clip(0, 1) * 65535 + 0.5).astype(np.uint16)])
    if kind == "normal":
        vectors = 2 * level - 1
        lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
        level = np.where(lengths > 0.02, vectors / np.maximum(lengths, 0.02), (0, 0, 1)) * 0.5 + 0.5
    return np.asarray(np.rint(level * 255), np.uint8)
