"""Image files as repeating, mipmapped textures. The top of an image is v = 1."""

from collections.abc import Sequence
from pathlib import Path

import moderngl
from PIL import Image

from terrain_demo.errors import UserError
from terrain_demo.gl.device import Device

_LAYER_SIZE = (512, 512)
_LARGEST = 4096  # pixels a side


class Textures:
    """Each is loaded when first asked for."""

    def __init__(self, device: Device, anisotropy: int) -> None:
        self._device, self._anisotropy = device, anisotropy
        # On a software renderer, blending two mip levels doubles the cost of a fetch.
        self._filter = moderngl.LINEAR_MIPMAP_LINEAR if anisotropy > 1 else moderngl.LINEAR_MIPMAP_NEAREST
        self.loads = 0  # files, so far
        self._flat: dict[Path | int, moderngl.Texture] = {}
        self._stacked: dict[tuple[Path, ...], moderngl.TextureArray] = {}

    def image(self, source: Path | Image.Image | None) -> moderngl.Texture:
        """With no source, plain white."""
        key = source if isinstance(source, Path) else id(source)
        if key not in self._flat:
            image = (
                _open(source) if isinstance(source, Path) else _upright(source or Image.new("L", (1, 1), 255))
            )
            texture = self._device.context.texture(image.size, 4, image.tobytes())
            texture.build_mipmaps()
            texture.filter, texture.anisotropy = (self._filter, moderngl.LINEAR), self._anisotropy
            self._flat[key] = self._device.own(texture)
            self.loads += 1
        return self._flat[key]

    def forget_models(self) -> None:
        """Free the textures that came with models."""
        self._device.free(*(self._flat.pop(key) for key in list(self._flat) if not isinstance(key, Path)))

    def stack(self, files: Sequence[Path]) -> moderngl.TextureArray:
        key = tuple(files)
        if key not in self._stacked:
            data = b"".join(_open(file).resize(_LAYER_SIZE).tobytes() for file in files)
            texture = self._device.context.texture_array((*_LAYER_SIZE, len(files)), 4, data)
            texture.build_mipmaps()
            texture.filter = self._filter, moderngl.LINEAR
            self._stacked[key] = self._device.own(texture)
            self.loads += len(files)
        return self._stacked[key]


def _upright(image: Image.Image) -> Image.Image:
    upright = image.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    upright.thumbnail((_LARGEST, _LARGEST))
    return upright


def _open(file: Path) -> Image.Image:
    try:
        with Image.open(file) as image:
            return _upright(image)
    except OSError as error:
        raise UserError(f"{file}: cannot be read as a texture: {error}.") from error
