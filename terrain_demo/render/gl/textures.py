"""The texture cache's store: mipmapped textures on the GPU. The top of an image is v = 1."""

from dataclasses import dataclass

import moderngl

from terrain_demo.assets.textures.folders import COARSEST
from terrain_demo.assets.textures.texture import Chain, Role, Texture, Wrap
from terrain_demo.render.gl import raw
from terrain_demo.render.gl.device import UNITS, Device

_NEUTRAL: dict[Role, bytes] = {
    "colour": b"\xff\xff\xff\xff",
    "normal": b"\x80\x80\xff\xff",
    "specular": bytes(4),
}
_TEXTURE_WRAP_S, _TEXTURE_WRAP_T = 0x2802, 0x2803
_WRAPS: dict[Wrap, int] = {"repeat": 0x2901, "clamp": 0x812F, "mirror": 0x8370}


@dataclass
class Resident:
    """A texture on the GPU. `level` is the level of detail that its finest mip level holds."""

    object: moderngl.Texture | moderngl.TextureArray
    target: int
    level: int
    mip_levels: int
    base: int = 0  # the finest mip level that is sampled


class Textures:
    """Holds each texture's coarsest level of detail, and at most one finer level beside it."""

    def __init__(self, device: Device, anisotropy: int) -> None:
        self._device, self._anisotropy = device, anisotropy
        # On a software renderer, blending two mip levels doubles the cost of a fetch.
        self._filter = moderngl.LINEAR_MIPMAP_LINEAR if anisotropy > 1 else moderngl.LINEAR_MIPMAP_NEAREST
        self._neutral = {
            role: device.own(device.context.texture((1, 1), 4, each)) for role, each in _NEUTRAL.items()
        }
        self.coarsest: dict[Texture, Resident] = {}
        self.finer: dict[Texture, Resident] = {}

    def upload(self, texture: Texture, level: int, chain: Chain) -> None:
        """Upload a mip chain that starts at `level`, in place of any finer copy of the texture."""
        self.release(texture)  # first, or the two together could pass the budget
        context, gl, is_array = self._device.context, self._device.raw, len(texture.images) > 1
        # Sized only once its filter is set, or the driver allocates it twice: without mip levels, then with.
        made = context.texture_array((1, 1, 1), 4) if is_array else context.texture((1, 1), 4)
        sampler, target = texture.sampler, raw.TEXTURE_2D_ARRAY if is_array else raw.TEXTURE_2D
        made.filter = (
            moderngl.NEAREST_MIPMAP_NEAREST if sampler.minifies_nearest else self._filter,
            moderngl.NEAREST if sampler.magnifies_nearest else moderngl.LINEAR,
        )
        # Some drivers smooth any texture that is anisotropic.
        made.anisotropy = 1 if sampler.minifies_nearest or sampler.magnifies_nearest else self._anisotropy
        made.use(UNITS["scratch"])
        gl.texture_parameter(target, _TEXTURE_WRAP_S, _WRAPS[sampler.wrap_u])
        gl.texture_parameter(target, _TEXTURE_WRAP_T, _WRAPS[sampler.wrap_v])
        stored, given = (raw.R8, raw.RED) if texture.channels == 1 else (raw.RGBA8, raw.RGBA)
        gl.pixel_store(raw.UNPACK_ALIGNMENT, 1)
        for index, mip in enumerate(chain):
            layers, rows, columns, _ = mip.shape
            pixels = 0, given, raw.UNSIGNED_BYTE, mip.ctypes.data
            if is_array:
                gl.texture_image_3d(raw.TEXTURE_2D_ARRAY, index, stored, columns, rows, layers, *pixels)
            else:
                gl.texture_image_2d(raw.TEXTURE_2D, index, stored, columns, rows, *pixels)
        residents = self.coarsest if level == COARSEST else self.finer
        residents[texture] = Resident(self._device.own(made), target, level, len(chain))

    def release(self, texture: Texture) -> None:
        """Free a texture's finer copy, if it has one. The coarsest stays."""
        if texture in self.finer:
            self._device.free(self.finer.pop(texture).object)

    def use(self, texture: Texture, sampler: str, level: int) -> None:
        """Bind a texture to a sampler's unit, with the mip levels finer than `level` hidden."""
        resident = self.finer.get(texture) or self.coarsest[texture]
        resident.object.use(UNITS[sampler])
        base = min(max(level - resident.level, 0), resident.mip_levels - 1)
        if base != resident.base:
            self._device.raw.texture_parameter(resident.target, raw.TEXTURE_BASE_LEVEL, base)
            resident.base = base

    def use_neutral(self, role: Role, sampler: str) -> None:
        """Bind a neutral one-texel texture, for a material that lacks a map."""
        self._neutral[role].use(UNITS[sampler])
