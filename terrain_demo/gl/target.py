"""The framebuffer that a frame is drawn into. It is our own, so its bits are the ones asked for."""

from dataclasses import dataclass
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from terrain_demo.errors import UserError
from terrain_demo.gl import raw
from terrain_demo.gl.device import Device, Releasable


@dataclass(frozen=True)
class Format:
    size: tuple[int, int]
    colour: int
    depth: int
    samples: int = 0


class Target:
    def __init__(self, device: Device, format: Format) -> None:
        self._device, self.format = device, format
        self._parts: list[Releasable] = []
        largest: int = device.context.info["GL_MAX_RENDERBUFFER_SIZE"]
        if max(format.size) > largest:
            raise UserError(f"this OpenGL draws at most {largest} pixels a side. Give a smaller --size.")
        samples = min(format.samples, device.context.max_samples)
        self.framebuffer = self._resolved = self._framebuffer(samples, has_depth=True)
        if samples:
            self._resolved = self._framebuffer(0, has_depth=False)

    def close(self) -> None:
        self._device.free(*self._parts)

    def resolve(self) -> None:
        if self._resolved is not self.framebuffer:
            size = self.format.size
            self._device.raw.copy_colour(self.framebuffer.glo, size, self._resolved.glo, size)

    def copy_to(self, framebuffer: int, size: tuple[int, int]) -> None:
        """Framebuffer 0 is the window."""
        self._device.raw.copy_colour(self._resolved.glo, self.format.size, framebuffer, size)

    def read(self, components: int, dtype: str) -> NDArray[Any]:
        """Top row first. `dtype` is moderngl's: f1 for bytes, f4 for floats."""
        data = self._resolved.read(components=components, dtype=dtype)
        pixels = np.frombuffer(data, np.uint8 if dtype == "f1" else np.float32)
        return pixels.reshape(*self.format.size[::-1], components)[::-1].copy()

    def _framebuffer(self, samples: int, has_depth: bool) -> moderngl.Framebuffer:
        context, gl = self._device.context, self._device.raw
        size = self.format.size
        buffers = {self.format.colour: context.renderbuffer(size, samples=samples)}
        if has_depth:
            buffers[self.format.depth] = context.depth_renderbuffer(size, samples=samples)
        for storage, buffer in buffers.items():  # moderngl only makes 8-bit colour and 24-bit depth
            gl.bind_renderbuffer(raw.RENDERBUFFER, buffer.glo)
            gl.renderbuffer_storage(raw.RENDERBUFFER, samples, storage, *size)
        framebuffer = context.framebuffer(*buffers.values())
        self._parts += [self._device.own(framebuffer), *map(self._device.own, buffers.values())]
        return framebuffer
