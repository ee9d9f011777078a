"""The OpenGL that only a timedemo needs: marks in the GPU's queue, and frames that fill no pixels."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

from terrain_demo.render.renderer import Renderer

_COMMANDS_COMPLETE, _FLUSH_COMMANDS, _TIMEOUT_EXPIRED = 0x9117, 1, 0x911B
_PATIENCE = 10**9  # nanoseconds


class Fences:
    """Marks in the GPU's queue of commands, which can be waited for."""

    def __init__(self, renderer: Renderer) -> None:
        function, fence, flags = renderer.device.raw.function, ctypes.c_void_p, ctypes.c_uint
        self._place = function("glFenceSync", [flags, flags])
        self._wait = function("glClientWaitSync", [fence, flags, ctypes.c_uint64], is_slow=True)
        self._delete = function("glDeleteSync", [fence])
        self._flush = function("glFlush", [])
        self._place.restype, self._wait.restype = fence, flags  # type: ignore[attr-defined]

    def place(self) -> object:
        """Behind all that was asked for, which the GPU then starts on."""
        fence: object = self._place(_COMMANDS_COMPLETE, 0)
        self._flush()
        return fence

    def wait(self, fence: object) -> None:
        """Until the GPU has passed it. Each is waited for once."""
        outcome: object = _TIMEOUT_EXPIRED
        while outcome == _TIMEOUT_EXPIRED:
            outcome = self._wait(fence, _FLUSH_COMMANDS, _PATIENCE)
        self._delete(fence)


@contextmanager
def unseen(renderer: Renderer) -> Iterator[None]:
    """Frames drawn within do all their work but the pixels', which is most of it in software."""
    targets = {renderer.world, renderer.target}
    for target in targets:
        target.framebuffer.scissor = (0, 0, 1, 1)
    try:
        yield
    finally:
        for target in targets & {renderer.world, renderer.target}:  # a new size or depth replaces them
            target.framebuffer.scissor = None  # type: ignore[assignment]
