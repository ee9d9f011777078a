"""pyglet's X11 window, with corrections to its keyboard, its drag and drop, and the loss of the display."""

from ctypes import CFUNCTYPE, byref, c_void_p
from typing import Any

from pyglet.libs.x11 import xlib
from pyglet.window.xlib import XlibWindow

_IOErrorExitHandler = CFUNCTYPE(None, c_void_p, c_void_p)
_say_nothing = xlib.XIOErrorHandler(lambda _display: 0)


class X11Window(XlibWindow):
    """A window that dispatches `on_context_lost` if the X server goes away."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._pressed_symbols: dict[int, int] = {}  # by keycode
        self._is_display_lost = False
        self.pressed_keys: set[int] = set()  # pyglet makes this only where the server detects auto-repeat
        super().__init__(*args, **kwargs)
        # Xlib calls exit() when its connection breaks, which runs no `finally`. libX11 1.7 lets us go on.
        self._exit_handler = _IOErrorExitHandler(self._on_display_lost)
        self._set_io_error_handlers(_say_nothing, self._exit_handler)

    def close(self) -> None:
        """Close the window, unless the X server has gone, when pyglet would crash."""
        if self._window:
            xlib.XSync(self._x_display, False)  # a broken connection is only noticed when it is used
            if not self._is_display_lost:
                super().close()
                self._set_io_error_handlers(xlib.XIOErrorHandler(), None)

    def cancel_dead_key(self) -> None:
        """Forget an accent that is waiting for its letter."""
        if self._x_ic:
            xlib.XmbResetIC(self._x_ic)

    def set_mouse_position(self, x: int, y: int) -> None:
        """Ignore the move to a corner that pyglet makes on going fullscreen, which would turn the camera."""
        if (x, y) != (0, 0):
            super().set_mouse_position(x, y)

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        self._finish_drop()

    def on_deactivate(self) -> None:
        """Forget held keys. Their releases go elsewhere, so the next press would pass for a repeat."""
        self.pressed_keys.clear()

    def _set_io_error_handlers(self, report: object, exit: object) -> None:
        if hasattr(xlib._lib, "XSetIOErrorExitHandler"):
            xlib.XSetIOErrorHandler(report)
            xlib._lib.XSetIOErrorExitHandler(self._x_display, exit, None)

    def _on_display_lost(self, _display: int, _data: int) -> None:
        self._is_display_lost = True
        self.dispatch_event("on_context_lost")

    def _event_text_symbol(self, ev: Any) -> tuple[str | None, int]:
        """Keep a key's symbol while it is held. With Shift, pyglet would press 1 and release `!`."""
        try:
            text, symbol = super()._event_text_symbol(ev)
        except TypeError:  # pyglet cannot take a composed letter of several code points
            return None, 0
        keycode = ev.xkey.keycode
        if self._pressed_symbols.get(keycode) not in self.pressed_keys:
            self._pressed_symbols[keycode] = symbol
        return text, self._pressed_symbols[keycode]

    def _event_drag_enter(self, ev: Any) -> None:
        """Accept a drag that offers fewer than four formats, where pyglet raises TypeError."""
        source, flags, *formats = ev.xclient.data.l
        if flags & 1:  # there are more formats than fit in the message
            super()._event_drag_enter(ev)
            return
        files = self._xdnd_atoms["text/uri-list"]
        self._xdnd_source, self._xdnd_version = source, flags >> 24
        self._xdnd_format = files if files in formats else None

    def _event_drag_drop(self, ev: Any) -> None:
        """Decline a drop of anything but files, where pyglet raises TypeError."""
        if self._xdnd_format:
            super()._event_drag_drop(ev)
        else:
            self._finish_drop()

    def _finish_drop(self) -> None:
        """Send XdndFinished, which pyglet omits, so that the drag's source stops waiting."""
        event, is_taken = xlib.XEvent(), bool(self._xdnd_format)
        message, atoms = event.xclient, self._xdnd_atoms
        message.type, message.message_type, message.format = xlib.ClientMessage, atoms["XdndFinished"], 32
        message.window = self._xdnd_source
        message.data.l[:3] = self._window, is_taken, atoms["XdndActionCopy"] * is_taken
        xlib.XSendEvent(self._x_display, self._xdnd_source, False, xlib.NoEventMask, byref(event))
        xlib.XFlush(self._x_display)
