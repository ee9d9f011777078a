"""pyglet's Windows window, corrected to have a core context, to obey vsync and not to flicker."""

from typing import Any

import pyglet.gl
from pyglet.window.win32 import Win32Window


class WindowsWindow(Win32Window):
    """A window that is swapped only when a frame has been drawn into it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # WGL offers core contexts only while another context is current. pyglet's hidden window holds one.
        if pyglet.gl._shadow_window is None:
            pyglet.options.shadow_window = True
            pyglet.gl._create_shadow_window()
        super().__init__(*args, **kwargs)

    def set_vsync(self, vsync: bool) -> None:
        """Set the swap interval. Outside fullscreen pyglet sets it to 0, and then waits for nothing."""
        super().set_vsync(vsync)
        self.context.set_vsync(vsync)  # type: ignore[attr-defined]

    def draw(self, dt: float) -> None:
        """Do nothing. pyglet calls this while the window is dragged, and would swap in a stale buffer."""

    def get_framebuffer_size(self) -> tuple[int, int]:
        """Return the size in pixels, or (0, 0) while minimised, when no frame needs drawing."""
        return (0, 0) if self._hidden else super().get_framebuffer_size()
