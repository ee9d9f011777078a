"""One texture, and how to get its pixels at any of the five levels."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from PIL import Image

from terrain_demo.assets.textures.folders import COARSEST, FINEST, Source
from terrain_demo.assets.textures.images import Kind, halvings, kind_of, opened, plain, read_image
from terrain_demo.base.errors import UserError, say
from terrain_demo.base.geometry import Colours

# What a texture holds. "specular" is one channel of plain numbers, and "data" is four.
Role = Literal["colour", "normal", "specular", "data"]
Wrap = Literal["repeat", "clamp", "mirror"]
# Mip levels down to one texel, each (layers, rows, columns, channels), bottom row first.
Chain = list[Colours]

_PLACEHOLDER_SIZE = (64, 64)
_PLACEHOLDERS: dict[Role, list[list[tuple[int, int, int]]]] = {
    "colour": [[(255, 0, 255), (40, 40, 40)], [(40, 40, 40), (255, 0, 255)]],
    "normal": [[(128, 128, 255)]],
    "specular": [[(0, 0, 0)]],
}


@dataclass(frozen=True)
class Sampler:
    """How a texture is read beyond its edges and between its texels."""

    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"
    magnifies_nearest: bool = False
    minifies_nearest: bool = False


class Texture:
    """An image on disk or in memory, which can be loaded at any level.

    With several images it is an array texture, whose layers change level together and have the first one's
    size.
    """

    def __init__(
        self, name: str, role: Role, *images: Source | Image.Image, sampler: Sampler | None = None
    ) -> None:
        self.name, self.role, self.images = name, role, images
        self.sampler = sampler or Sampler()
        self.channels = 1 if role == "specular" else 4
        self.is_shape = False  # as the clouds' map is. TEXTURE_LOD would change that, and not just blur it
        self._warned: set[Source] = set()

    @cached_property
    def size(self) -> tuple[int, int]:
        """Its width and height at LOD1, from the first image that can be opened."""
        for image in self.images:
            if not isinstance(image, Source):
                return image.size
            with suppress(UserError), opened(image.file()) as header:
                return header.size
        return _PLACEHOLDER_SIZE

    def size_at(self, level: int) -> tuple[int, int]:
        """Return its width and height at a level."""
        return max(self.size[0] >> level - 1, 1), max(self.size[1] >> level - 1, 1)

    @cached_property
    def texels(self) -> float:
        """The texels across one copy at LOD1: the geometric mean of its sides."""
        return math.sqrt(math.prod(self.size))

    @cached_property
    def bytes_at(self) -> dict[int, int]:
        """The bytes that each level takes on the GPU, with its mip levels."""
        texel = self.channels * len(self.images)
        return {
            level: texel * sum(math.prod(self.size_at(each)) for each in self._chain_levels(level))
            for level in range(FINEST, COARSEST + 1)
        }

    @cached_property
    def coarsest(self) -> Chain:
        """Its pixels at the coarsest level, which is always loaded."""
        return self.load(COARSEST)

    def level_for(self, pixels: float) -> int:
        """Return the coarsest level that has a texel for every pixel, when one copy spans `pixels`."""
        return min(max(math.frexp(self.texels / max(pixels, 1e-9))[1], FINEST), COARSEST)

    def load(self, level: int) -> Chain:
        """Decode a level with its mip levels.

        Those are the coarser levels' own images, so a fine level can stand in exactly for any coarser one.
        """
        sizes = [self.size_at(each) for each in self._chain_levels(level)]
        chain = [
            np.empty((len(self.images), rows, columns, self.channels), np.uint8) for columns, rows in sizes
        ]
        for layer, source in enumerate(self.images):
            images = self._images(source, level)
            for index, mip in enumerate(chain):
                _copy(images[min(index, len(images) - 1)], mip[layer])
        return chain

    def _chain_levels(self, level: int) -> range:
        """Return the levels from this one down to a single texel."""
        return range(level, max(max(self.size).bit_length(), level) + 1)

    def _images(self, source: Source | Image.Image, level: int) -> list[Image.Image]:
        """Return one layer's images from a level down.

        They come from the LOD folders if those are up to date, or else from LOD1, or else from a placeholder.
        """
        kind: Kind = "data" if self.role == "specular" else self.role
        if not isinstance(source, Source):
            return _from_whole(plain(source), kind, level)
        if self.role == "colour":
            kind = kind_of(source.name)
        if all(map(source.is_current, range(max(level, FINEST + 1), COARSEST + 1))):
            with suppress(UserError):
                images = [read_image(source.file(each)) for each in range(level, COARSEST + 1)]
                return images + halvings(images[-1], kind)
        try:
            return _from_whole(read_image(source.file()), kind, level)
        except UserError as error:
            if source not in self._warned:
                self._warned.add(source)
                say(f"{error} A placeholder is drawn in its stead.")
            pattern = Image.fromarray(np.tile(np.array(_PLACEHOLDERS[self.role], np.uint8), (2, 2, 1)))
            return _from_whole(pattern.resize(self.size, Image.Resampling.NEAREST), kind, level)


def _from_whole(image: Image.Image, kind: Kind, level: int) -> list[Image.Image]:
    """Downsample a full-size image, and return its levels from `level` down."""
    images = [image, *halvings(image, kind)]
    return images[min(level, len(images)) - 1 :]


def _copy(image: Image.Image, target: Colours) -> None:
    """Write an image into an array (rows, columns, channels), bottom row first, resized if need be.

    Pasting releases the GIL. `tobytes` would hold it, and stall the frame thread.
    """
    mode, size = "L" if target.shape[2] == 1 else "RGBA", (target.shape[1], target.shape[0])
    if image.size != size:
        image = image.resize(size, Image.Resampling.BICUBIC)
    view = Image.frombuffer(mode, size, target.data, "raw", mode, 0, -1)  # type: ignore[arg-type]
    view.readonly = 0
    view.paste(image)
