"""The off-screen framebuffers that frames are drawn into. Unlike a window's, their bit depths are ours."""

from dataclasses import dataclass
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.errors import UserError
from terrain_demo.render.gl import raw
from terrain_demo.render.gl.device import UNITS, Device, Releasable

# The far end of the world's depth range. Even at 16 bits it is in front of the sky, which is at 1.
WORLD_DEPTH = 1 - 2 / 65535


@dataclass(frozen=True)
class Format:
    """A size in pixels, the GL internal formats of colour and depth, and the MSAA samples (0 for none)."""

    size: tuple[int, int]
    colour: int
    depth: int
    samples: int = 0


class Target:
    """A framebuffer whose depth is in the texture `depth`, and its colour, after `resolve`, in `colour`.

    A new size needs a new Target. That is cheap: under a millisecond in software.
    """

    def __init__(self, device: Device, format: Format) -> None:
        self._device, self.format = device, format
        self._parts: list[Releasable] = []
        max_size: int = device.context.info["GL_MAX_RENDERBUFFER_SIZE"]
        if max(format.size) > max_size:
            raise UserError(f"this OpenGL draws at most {max_size} pixels a side. Give a smaller --size.")
        samples = min(format.samples, device.context.max_samples)
        self.depth = self._depth_texture(samples)
        self.depth_step = 2.0**-16 if format.depth == raw.DEPTH16 else 2.0**-24
        self.colour = self._colour_texture(0)
        self._drawn = self._colour_texture(samples) if samples else self.colour
        self.framebuffer = self._framebuffer(self._drawn, self.depth)
        self.resolved = self._framebuffer(self.colour, None) if samples else self.framebuffer
        self._spare: moderngl.Framebuffer | None = None

    def close(self) -> None:
        self._device.free(*self._parts)

    def with_spare_depth(self) -> moderngl.Framebuffer:
        """Return a framebuffer with the same colour and another depth, for a pass that samples `depth`."""
        if self._spare is None:
            colour = self._drawn
            depth = self._device.context.depth_renderbuffer(colour.size, samples=colour.samples)
            self._parts.append(self._device.own(depth))
            self._spare = self._framebuffer(colour, depth)
        return self._spare

    def resolve(self) -> None:
        """Average the MSAA samples, so that `colour`, `copy_to` and `read` see the frame."""
        if self.resolved is not self.framebuffer:
            size = self.format.size
            self._device.raw.copy_colour(self.framebuffer.glo, size, self.resolved.glo, size)

    def copy_to(self, framebuffer: int, size: tuple[int, int]) -> None:
        """Copy the colour to a framebuffer, scaled to `size`. Framebuffer 0 is the window."""
        self._device.raw.copy_colour(self.resolved.glo, self.format.size, framebuffer, size)

    def read(self, components: int, dtype: str) -> NDArray[Any]:
        """Return the colour, shape (rows, columns, components), top row first. `dtype` is "f1" or "f4"."""
        data = self.resolved.read(components=components, dtype=dtype)
        pixels = np.frombuffer(data, np.uint8 if dtype == "f1" else np.float32)
        return pixels.reshape(*self.format.size[::-1], components)[::-1].copy()

    def _colour_texture(self, samples: int) -> moderngl.Texture:
        context, storage = self._device.context, self.format.colour
        if storage == raw.RGB565 and not _has_rgb565(context):
            storage = raw.RGB5  # OpenGL 3.3's own 16-bit format
        texture = context.texture(self.format.size, 4, samples=samples)
        if not samples:
            texture.repeat_x = texture.repeat_y = False
        return self._with_storage(texture, storage, raw.RGBA)

    def _depth_texture(self, samples: int) -> moderngl.Texture:
        texture = self._device.context.depth_texture(self.format.size, samples=samples)
        if not samples:
            texture.compare_func, texture.filter = "", (moderngl.NEAREST, moderngl.NEAREST)
        return self._with_storage(texture, self.format.depth, raw.DEPTH)

    def _with_storage(self, texture: moderngl.Texture, storage: int, channels: int) -> moderngl.Texture:
        """Own a texture and reallocate it in a GL internal format, which moderngl may not offer."""
        gl, size = self._device.raw, texture.size
        self._parts.append(self._device.own(texture))
        texture.use(UNITS["scratch"])
        if texture.samples:
            gl.texture_image_multisample(raw.TEXTURE_2D_MULTISAMPLE, texture.samples, storage, *size, True)
        else:
            gl.texture_image_2d(raw.TEXTURE_2D, 0, storage, *size, 0, channels, raw.UNSIGNED_BYTE, None)
        return texture

    def _framebuffer(
        self, colour: moderngl.Texture, depth: moderngl.Texture | moderngl.Renderbuffer | None
    ) -> moderngl.Framebuffer:
        framebuffer = self._device.own(self._device.context.framebuffer(colour, depth))
        self._parts.append(framebuffer)
        return framebuffer


class Buffer2D:
    """A texture that one pass draws and others sample, by the name `sampler`. `dtype` is moderngl's."""

    def __init__(self, device: Device, sampler: str, dtype: str, channels: int = 4) -> None:
        self._device, self._unit, self._dtype, self._channels = device, UNITS[sampler], dtype, channels
        self._size = (0, 0)

    def fit(self, size: tuple[int, int]) -> "Buffer2D":
        """Give it a size, which it must have before any other use. A new size loses what it held."""
        if size != self._size:
            device = self._device
            if any(self._size):
                device.free(self.framebuffer, self.texture)
            self.texture: moderngl.Texture = device.own(
                device.context.texture(size, self._channels, dtype=self._dtype)
            )
            self.texture.repeat_x = self.texture.repeat_y = False
            self.framebuffer: moderngl.Framebuffer = device.own(device.context.framebuffer(self.texture))
            self._size = size
        return self

    def fill(self, program: moderngl.Program) -> None:
        """Draw a program over all of it, and bind the result."""
        self.framebuffer.use()
        self._device.draw(program, 3)
        self.use()

    def use(self) -> None:
        self.texture.use(self._unit)


def _has_rgb565(context: moderngl.Context) -> bool:
    return context.version_code >= 410 or "GL_ARB_ES2_compatibility" in context.extensions
