"""pyglet's X11 window, with its drag and drop and its fullscreen pointer mended.

pyglet 2.1 raises TypeError when a drag offers under four formats, or drops something other than files. It
also never tells the source that a drop is over, which leaves that waiting.
"""

from ctypes import byref
from typing import Any

from pyglet.libs.x11 import xlib
from pyglet.window.xlib import XlibWindow


class X11Window(XlibWindow):
    def set_mouse_position(self, x: int, y: int) -> None:
        """Fullscreen sends the pointer to a corner, and that would arrive later as a swing of the mouse."""
        if (x, y) != (0, 0):
            super().set_mouse_position(x, y)

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        self._finish_drop()

    def _event_drag_enter(self, ev: Any) -> None:
        source, flags, *formats = ev.xclient.data.l
        if flags & 1:  # there are more formats than fit in the message
            super()._event_drag_enter(ev)
            return
        files = self._xdnd_atoms["text/uri-list"]
        self._xdnd_source, self._xdnd_version = source, flags >> 24
        self._xdnd_format = files if files in formats else None

    def _event_drag_drop(self, ev: Any) -> None:
        if self._xdnd_format:
            super()._event_drag_drop(ev)
        else:
            self._finish_drop()

    def _finish_drop(self) -> None:
        event, is_taken = xlib.XEvent(), bool(self._xdnd_format)
        message, atoms = event.xclient, self._xdnd_atoms
        message.type, message.message_type, message.format = xlib.ClientMessage, atoms["XdndFinished"], 32
        message.window = self._xdnd_source
        message.data.l[:3] = self._window, is_taken, atoms["XdndActionCopy"] * is_taken
        xlib.XSendEvent(self._x_display, self._xdnd_source, False, xlib.NoEventMask, byref(event))
        xlib.XFlush(self._x_display)
