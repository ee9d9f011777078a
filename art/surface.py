"""Turn painted colour, height and gloss into texture files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from art.patterns import SIZE, Colour, Field, blur, high_pass, shade

FILE_SIZE = 512
# JPEG's own tables discard fine colour, which in a normal map is the direction itself.
NORMAL_QUANTISATION = [[6] + [14] * 63, [6] + [12] * 63]


@dataclass
class Surface:
    colour: Field  # sRGB, 0 to 255
    height: Field  # in working pixels
    gloss: Field  # 0 to 1

    def darken_cavities(self, radius: float, depth: float, strength: float) -> None:
        """Darken what lies `depth` or more below its surroundings, whichever way the light falls."""
        cavity = np.tanh(np.maximum(-high_pass(self.height, radius), 0) / depth) * strength
        self.colour = shade(self.colour, -cavity)
        self.gloss = self.gloss * np.exp(-2 * cavity)

    def even_out(self, mean: Colour, radius: float = 48) -> None:
        """Bring every part wider than `radius` to one mean colour, as broad patches betray the tiling."""
        local = np.stack([blur(self.colour[..., channel], radius) for channel in range(3)], axis=-1)
        self.colour = self.colour * np.array(mean) / local
        self.height = high_pass(self.height, 1.5 * radius)


def save_surface(surface: Surface, stem: Path, with_specular: bool = True) -> None:
    """Write STEM.jpg, STEM_normal.jpg and, unless told not to, STEM_specular.jpg."""
    _image(_shrink(surface.colour)).save(f"{stem}.jpg", quality=90, optimize=True)
    normals = _normals(surface.height) * 127.5 + 127.5
    # No optimize here: Pillow's buffer for it overflows on busy 4:4:4 images.
    _image(normals).save(f"{stem}_normal.jpg", qtables=NORMAL_QUANTISATION, subsampling="4:4:4")
    if with_specular:
        _image(_shrink(surface.gloss) * 255).save(f"{stem}_specular.jpg", quality=75, optimize=True)


def save_channels(channels: list[Field], stem: Path) -> None:
    """Write one field (grey) or three (RGB), each from 0 to 1, to STEM.png."""
    _image(_shrink(np.stack(channels, axis=-1)).squeeze() * 255).save(f"{stem}.png", optimize=True)


def _normals(height: Field) -> Field:
    """Tangent-space normals at file size: +x right, +y up the image."""
    rise_right = (np.roll(height, -1, 1) - np.roll(height, 1, 1)) / 2
    rise_up = (np.roll(height, 1, 0) - np.roll(height, -1, 0)) / 2
    normals = np.stack([-rise_right, -rise_up, np.ones_like(height)], axis=-1)
    # Normalised before averaging as well, or a sheer step would swamp the flats beside it.
    normals = _unit(normals)
    for axis in (0, 1):  # a broad lean would light up as a patch that repeats with every tile
        normals[..., axis] = high_pass(normals[..., axis], 56)
    return _unit(_shrink(normals))


def _unit(vectors: Field) -> Field:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _shrink(field: Field) -> Field:
    step = SIZE // FILE_SIZE
    samples = [field[row::step, column::step] for row in range(step) for column in range(step)]
    return np.asarray(np.mean(samples, axis=0))


def _image(values: Field) -> Image.Image:
    return Image.fromarray(np.clip(np.rint(values), 0, 255).astype(np.uint8))
