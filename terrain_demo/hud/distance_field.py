"""A word as a signed distance field, from which a shader draws it at any size, with an outline or a halo.

The method is that of Green, "Improved Alpha-Tested Magnification for Vector Textures and Special Effects".
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from terrain_demo.base.geometry import Floats32
from terrain_demo.hud.font_choice import sized_font
from terrain_demo.hud.typesetting import Word

FIELD_REACH = 0.3  # ems outside the ink, at which a texel is 0
FIELD_DEPTH = 0.1  # ems inside it, at which a texel is 255
MAX_FIELD_WIDTH, MAX_FIELD_HEIGHT = 2040, 500  # texels
_RESOLUTIONS = (32, 64, 128)  # texels to the em
_SUPERSAMPLING = 2  # halves what hinting does to the shapes


class Field(NamedTuple):
    """A word's distance field, and where it lies from the start of the word's baseline."""

    texels: NDArray[np.uint8]  # shape (rows, columns), top row first
    box: tuple[float, float, float, float]  # left, top, width and height in ems


def resolution_for(size: float) -> int:
    """Return the texels to the em that type of `size` pixels needs."""
    return next((each for each in _RESOLUTIONS if size <= each), _RESOLUTIONS[-1])


def distance_field(word: Word, resolution: int) -> Field:
    """Return a word's field. One that would be too large gets fewer texels to the em."""
    while True:
        font, margin = sized_font(word.font, resolution * _SUPERSAMPLING), math.ceil(FIELD_REACH * resolution)
        left, top, right, bottom = (each / _SUPERSAMPLING for each in font.getbbox(word.text, anchor="ls"))
        left, top = math.floor(left) - margin, math.floor(top) - margin
        width, height = math.ceil(right) + margin - left, math.ceil(bottom) + margin - top
        if (width <= MAX_FIELD_WIDTH and height <= MAX_FIELD_HEIGHT) or resolution == 1:
            break
        resolution //= 2
    ink = Image.new("L", (width * _SUPERSAMPLING, height * _SUPERSAMPLING))
    origin = -left * _SUPERSAMPLING, -top * _SUPERSAMPLING
    ImageDraw.Draw(ink).text(origin, word.text, fill=255, font=font, anchor="ls")
    cover = np.asarray(ink.reduce(_SUPERSAMPLING), np.float32) / 255
    outside = _distance_to(cover, margin) - _distance_to(1 - cover, math.ceil(FIELD_DEPTH * resolution))
    levels = (FIELD_REACH - outside / resolution) / (FIELD_REACH + FIELD_DEPTH)
    texels = np.rint(255 * levels.clip(0, 1)).astype(np.uint8)[:MAX_FIELD_HEIGHT, :MAX_FIELD_WIDTH]
    return Field(texels, (left / resolution, top / resolution, width / resolution, height / resolution))


def _distance_to(cover: Floats32, reach: int) -> Floats32:
    """Return each texel's distance to a shape, up to `reach` texels. `cover` is its share of each texel."""
    # The edge is taken to run through the middle of a texel that is half covered.
    squares = np.where(cover > 0, (1 - cover) ** 2, np.float32((reach + 1) ** 2))
    for _ in range(2):
        nearest = squares.copy()
        for step in range(1, reach + 1):
            further = squares + step * step
            np.minimum(nearest[step:], further[:-step], out=nearest[step:])
            np.minimum(nearest[:-step], further[step:], out=nearest[:-step])
        squares = nearest.T.copy()
    distance: Floats32 = np.maximum(np.sqrt(squares) - 0.5, 0)
    return distance
