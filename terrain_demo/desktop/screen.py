"""A window with an OpenGL 3.3 core context, and the loop that draws into it."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import pyglet

from terrain_demo.errors import UserError
from terrain_demo.gl.context import NoOpenGL, spare_a_full_disk, window_context
from terrain_demo.gl.renderer import Renderer

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

TITLE = "terrain-demo"


class NoDisplay(UserError):
    def __init__(self) -> None:
        super().__init__("there is no display to open a window on.")


def _window_class() -> "type[BaseWindow]":
    if sys.platform == "linux":
        from terrain_demo.desktop.x11_window import X11Window

        return X11Window
    return pyglet.window.Window


class Screen:
    def __init__(self, size: tuple[int, int], fullscreen: bool, vsync: bool) -> None:
        spare_a_full_disk()
        pyglet.options.dpi_scaling = "real"  # sizes are pixels, on every system
        try:
            pyglet.display.get_display()
        except Exception as error:  # each platform has its own class for this
            raise NoDisplay from error
        try:
            # No depth buffer: frames are drawn elsewhere and only copied here.
            config = pyglet.gl.Config(  # type: ignore[abstract]
                major_version=3, minor_version=3, forward_compatible=True, double_buffer=True
            )
            self.window: BaseWindow = _window_class()(
                *size, TITLE, resizable=True, vsync=vsync, config=config, file_drops=True
            )
        except Exception as error:  # a missing library, no such config, or a context refused
            raise NoOpenGL(str(error) or type(error).__name__) from error
        if fullscreen:
            self.set_fullscreen(True)
        self.context = window_context()
        self.window.push_handlers(on_close=self.stop, on_key_press=self._on_key_press)

    @property
    def size(self) -> tuple[int, int]:
        """In pixels, which on a dense display may be more than the window's own size."""
        width, height = self.window.get_framebuffer_size()
        return width, height

    def change(self, size: tuple[int, int] | None, fullscreen: bool, vsync: bool) -> None:
        if fullscreen != self.window.fullscreen:
            self.set_fullscreen(fullscreen)
        if size and not fullscreen:
            self.window.set_size(
                min(size[0], self.window.screen.width), min(size[1], self.window.screen.height)
            )
        self.window.set_vsync(vsync)

    def set_fullscreen(self, fullscreen: bool) -> None:
        self.window.set_fullscreen(fullscreen)
        # On X11 that makes a new window. It needs the focus, and never hears of keys let go in the old one.
        self.window.activate()
        getattr(self.window, "pressed_keys", set()).clear()

    def show(self, renderer: Renderer) -> None:
        renderer.target.copy_to(0, self.size)
        self.window.flip()

    def run(self, tick: Callable[[], None], is_done: Callable[[], bool] = lambda: False) -> None:
        """Call `tick` again and again, until it is done or the window is closed."""

        def step(_seconds: float) -> None:
            if is_done():
                self.stop()
            else:
                tick()

        pyglet.clock.schedule(step)
        try:
            pyglet.app.run(None)
        finally:
            pyglet.clock.unschedule(step)

    def stop(self) -> bool:
        pyglet.app.exit()
        return True  # or pyglet destroys the context while we still hold objects in it

    def close(self) -> None:
        self.window.close()

    def _on_key_press(self, symbol: int, modifiers: int) -> bool:
        key = pyglet.window.key
        # With no window manager, Alt+F4 is only a key.
        if symbol == key.ESCAPE or (symbol == key.F4 and modifiers & key.MOD_ALT):
            self.stop()
        return True
