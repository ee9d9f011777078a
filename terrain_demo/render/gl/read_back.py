"""Reading frames back without waiting for them: each is copied into a pixel buffer, and collected later."""

import ctypes
from collections import deque

import moderngl
import numpy as np

from terrain_demo.base.geometry import Colours
from terrain_demo.render.gl import raw
from terrain_demo.render.gl.device import Device
from terrain_demo.render.gl.target import Target

_PIXEL_PACK_BUFFER = 0x88EB


class ReadBack:
    """A queue of frames on their way from the GPU. moderngl's own reads would wait with the GIL held."""

    def __init__(self, device: Device) -> None:
        self._device, function, number = device, device.raw.function, ctypes.c_int
        self._bind = function("glBindBuffer", [number, number])
        self._read = function("glReadPixels", [*[number] * 6, ctypes.c_void_p], is_slow=True)
        self._fetch = function(
            "glGetBufferSubData", [number, ctypes.c_ssize_t, ctypes.c_ssize_t, ctypes.c_void_p], is_slow=True
        )
        self._started: deque[tuple[moderngl.Buffer, tuple[int, int]]] = deque()
        self._spare: list[moderngl.Buffer] = []

    def start(self, target: Target) -> None:
        """Have the GPU copy a target's colour, once it has drawn it."""
        device, (width, height) = self._device, target.format.size
        spare = self._spare.pop() if self._spare else None
        buffer = spare or device.own(device.context.buffer(reserve=4 * width * height, dynamic=True))
        device.raw.bind_framebuffer(raw.READ_FRAMEBUFFER, target.resolved.glo)
        self._bind(_PIXEL_PACK_BUFFER, buffer.glo)
        self._read(0, 0, width, height, raw.RGBA, raw.UNSIGNED_BYTE, None)  # RGB would need a conversion
        self._bind(_PIXEL_PACK_BUFFER, 0)
        self._started.append((buffer, (height, width)))

    def collect(self) -> Colours:
        """Return the oldest frame as RGB and an unused byte, shape (rows, columns, 4), top row first."""
        buffer, shape = self._started.popleft()
        pixels = np.empty((*shape, 4), np.uint8)
        self._bind(_PIXEL_PACK_BUFFER, buffer.glo)
        self._fetch(_PIXEL_PACK_BUFFER, 0, pixels.nbytes, pixels.ctypes.data)
        self._bind(_PIXEL_PACK_BUFFER, 0)
        self._spare.append(buffer)
        return pixels[::-1]

    def clear(self) -> None:
        """Drop any frames and free the buffers, as must be done before the size changes."""
        self._device.free(*self._spare, *(buffer for buffer, _ in self._started))
        self._spare.clear()
        self._started.clear()
