"""A window with an OpenGL 3.3 core context, and the loop that draws into it."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

import pyglet

from terrain_demo.app.event_loop import EventLoop, restoring_signal_handlers
from terrain_demo.base.errors import UserError
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import NoOpenGL, configure_mesa, window_context

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

TITLE = "terrain-demo"


class NoDisplay(UserError):
    """There is no desktop or X server to open a window on."""

    def __init__(self) -> None:
        super().__init__("there is no display to open a window on.")


def _window_class() -> "type[BaseWindow]":
    """Import this system's window class. Each one loads libraries that only its own system has."""
    if pyglet.compat_platform == "darwin":
        from terrain_demo.app.cocoa_window import MacWindow

        return MacWindow
    if pyglet.compat_platform == "win32":
        from terrain_demo.app.win32_window import WindowsWindow

        return WindowsWindow
    from terrain_demo.app.x11_window import X11Window

    return X11Window


class Screen:
    """The program's window, with its moderngl context. Window sizes are points on macOS, else pixels."""

    def __init__(self, size: tuple[int, int], fullscreen: bool, vsync: bool) -> None:
        configure_mesa()
        self._loop = EventLoop()
        try:
            # On macOS, importing pyglet.app makes SIGINT and SIGTERM exit at once, with status 0.
            with restoring_signal_handlers():
                import_module("pyglet.app")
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
        self.window.push_handlers(
            on_close=self.stop, on_key_press=self._on_key_press, on_context_lost=self._on_display_lost
        )

    @property
    def size(self) -> tuple[int, int]:
        """The framebuffer's size in pixels. On a Retina display that is twice the window's size."""
        width, height = self.window.get_framebuffer_size()
        return width, height

    def change(self, size: tuple[int, int] | None, fullscreen: bool, vsync: bool) -> None:
        """Apply new settings to the open window. A size of None keeps the present one."""
        if fullscreen != self.window.fullscreen:
            self.set_fullscreen(fullscreen)
        if size and not fullscreen:
            self.window.set_size(
                min(size[0], self.window.screen.width), min(size[1], self.window.screen.height)
            )
        self.window.set_vsync(vsync)

    def set_fullscreen(self, fullscreen: bool) -> None:
        self.window.set_fullscreen(fullscreen)
        # On X11 that makes a new window, which needs the focus and misses keys released in the old one.
        self.window.activate()
        self.window.dispatch_event("on_deactivate")

    def show(self, engine: Engine) -> None:
        """Put the engine's last frame in the window, and swap buffers."""
        engine.present(self.size)
        self.window.flip()

    def run(self, tick: Callable[[], None], is_done: Callable[[], bool] = lambda: False) -> None:
        """Call `tick` once a frame, until `is_done` returns true or the window is closed."""

        def draw_frame() -> None:
            if is_done():
                self.stop()
            else:
                tick()

        self._loop.run(draw_frame)

    def stop(self) -> bool:
        """Make `run` return before the next frame."""
        self._loop.stop()
        return True  # the event is handled, so pyglet does not destroy a context that is still in use

    def close(self) -> None:
        self.window.close()

    def _on_display_lost(self) -> None:
        self._loop.stop(UserError("the connection to the display was lost."))

    def _on_key_press(self, symbol: int, modifiers: int) -> bool:
        key = pyglet.window.key
        # With no window manager, Alt+F4 is only a key.
        if symbol == key.ESCAPE or (symbol == key.F4 and modifiers & key.MOD_ALT):
            self.stop()
        return True
