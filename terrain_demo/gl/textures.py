"""Image files as repeating, mipmapped textures. The top of an image is v = 1."""

from collections.abc import Sequence
from pathlib import Path

import moderngl
from PIL import Image

from terrain_demo.errors import UserError
from terrain_demo.gl.device import Device

_LAYER_SIZE = (512, 512)


class Textures:
    """Each is loaded when first asked for."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.loads = 0  # files, so far
        self._flat: dict[Path, moderngl.Texture] = {}
        self._stacked: dict[tuple[Path, ...], moderngl.TextureArray] = {}

    def image(self, file: Path) -> moderngl.Texture:
        if file not in self._flat:
            image = _open(file)
            texture = self._device.context.texture(image.size, 4, image.tobytes())
            texture.build_mipmaps()
            self._flat[file] = self._device.own(texture)
            self.loads += 1
        return self._flat[file]

    def stack(self, files: Sequence[Path]) -> moderngl.TextureArray:
        key = tuple(files)
        if key not in self._stacked:
            data = b"".join(_open(file).resize(_LAYER_SIZE).tobytes() for file in files)
            texture = self._device.context.texture_array((*_LAYER_SIZE, len(files)), 4, data)
            texture.build_mipmaps()
            self._stacked[key] = self._device.own(texture)
            self.loads += len(files)
        return self._stacked[key]


def _open(file: Path) -> Image.Image:
    try:
        with Image.open(file) as image:
            return image.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    except OSError as error:
        raise UserError(f"{file}: cannot be read as a texture: {error}.") from error
