"""pyglet's macOS window, corrected to behave as the other systems' windows do."""

from typing import Any

import pyglet.app
from pyglet.app.cocoa import _AppDelegate_Implementation
from pyglet.window.cocoa import CocoaWindow

_NS_TERMINATE_CANCEL = 0


@_AppDelegate_Implementation._AppDelegate.method("Q@")  # type: ignore[untyped-decorator]
def applicationShouldTerminate_(_delegate: object, _sender: object) -> int:
    """Turn Cmd+Q and the Dock's Quit into closing the window. Cocoa would exit, and run no `finally`."""
    for window in list(pyglet.app.windows):
        window.dispatch_event("on_close")
    return _NS_TERMINATE_CANCEL


class MacWindow(CocoaWindow):
    """A window whose mouse events have the units and signs that they have on Windows and X11."""

    def dispatch_event(self, *event: Any) -> None:
        match event:
            case "on_mouse_motion" as name, x, y, dx, dy:
                # pyglet gives plain motion in pixels and drags in points. Points suit every display.
                scale = self.scale
                event = name, x, y, dx / scale, dy / scale
            case "on_mouse_scroll" as name, x, y, right, down:
                event = name, x, y, right, -down
        super().dispatch_event(*event)

    def set_fullscreen(self, *args: Any, **kwargs: Any) -> None:
        """Keep the mouse captured. pyglet makes a new window, and closing the old one frees the mouse."""
        is_exclusive = self._mouse_exclusive
        super().set_fullscreen(*args, **kwargs)
        self.set_exclusive_mouse(is_exclusive)

    def close(self) -> None:
        """Release a fullscreen display, which pyglet leaves black until the process ends."""
        if self.fullscreen:
            self.screen.release_display()  # type: ignore[attr-defined]
        super().close()
