"""Importing this makes pyglet run its own macOS code, over a stand-in for Cocoa on a Retina display.

It must come before any other use of pyglet, so it needs a process of its own.
"""

import ctypes
import sys
from collections import defaultdict, deque
from importlib import import_module
from pathlib import Path
from types import ModuleType
from types import SimpleNamespace as Struct
from unittest.mock import MagicMock, patch

import pyglet

POINTS, SCALE = (1440, 900), 2
SHIFT, OPTION, COMMAND = 1 << 17, 1 << 19, 1 << 20
_methods = defaultdict(dict)  # of the Objective-C classes that pyglet defines, by class and name


class Terminated(BaseException):
    """Stands for Cocoa's call of exit()."""


def in_callback(function):
    """Call as Cocoa does: through ctypes, which drops any exception."""
    ctypes.CFUNCTYPE(None)(function)()


def rect(x, y, width, height):
    return Struct(origin=Struct(x=x, y=y), size=Struct(width=width, height=height))


class Subclass:
    def __init__(self, superclass, name):
        self._name = name

    def method(self, encoding):
        return lambda function: _methods[self._name].setdefault(function.__name__, function)


class Instance:
    """Has the methods that pyglet gave its class. Any other message is accepted and ignored."""

    def __init__(self, name):
        self._name, self._others = name, MagicMock()

    def __getattr__(self, name):
        method = _methods[self._name].get(name)
        return method.__get__(self) if method else getattr(self._others, name)

    def associate(self, name, value):
        setattr(self, name, value)

    def performKeyEquivalent_(self, event):
        return False


class Window(Instance):
    def initWithContentRect_styleMask_backing_defer_(self, content, *_):
        application.window, self.content = self, content
        return self

    def frame(self):
        return self.content

    def contentRectForFrameRect_(self, frame):
        return frame

    frameRectForContentRect_ = contentRectForFrameRect_

    def backingScaleFactor(self):
        return float(SCALE)

    def screen(self):
        return MagicMock(**{"frame.return_value": rect(0, 0, *POINTS)})

    def setContentView_(self, view):
        self.view = view

    def setDelegate_(self, delegate):
        self.delegate = delegate

    def setFrame_display_animate_(self, frame, *_):
        self.content = frame
        self.view.setFrameSize_(frame.size)  # an animated resize counts as a live one

    def close(self):
        if self.delegate:
            self.delegate.windowDidResignKey_(None)


class Application(Instance):
    """NSApp. Its loop runs one of `events`, then pyglet's timer, until it is stopped."""

    def __init__(self):
        super().__init__("NSApplication")
        self.events, self.is_running = deque(), False

    def isRunning(self):
        return self.is_running

    def setDelegate_(self, delegate):
        self.delegate = delegate

    def nextEventMatchingMask_untilDate_inMode_dequeue_(self, *_):
        return None

    def run(self):
        self.is_running = True
        for _ in range(100):
            if self.events:
                in_callback(self.events.popleft())
            in_callback(self.delegate.updatePyglet_)
            if not self.is_running:
                return
        raise AssertionError("the loop was never stopped")

    def stop_(self, sender):
        self.is_running = False

    def terminate_(self, sender):
        if self.delegate.applicationShouldTerminate_(self):  # a delegate that lacks this agrees
            raise Terminated


def _objc_class(name):
    kind = Window if name == "PygletWindow" else Instance
    return MagicMock(alloc=lambda: kind(name), sharedApplication=lambda: application)


def _new_context(*_):
    def in_pixels(bounds):
        return rect(0, 0, bounds.size.width * SCALE, bounds.size.height * SCALE)

    view = Struct(bounds=lambda: application.window.content, convertRectToBacking_=in_pixels)
    return MagicMock(**{"_nscontext.view.return_value": view, "config.screen": screen})


def _module(name, **names):
    module = sys.modules[name] = ModuleType(name)
    others = MagicMock()
    vars(module).update(names, __getattr__=lambda name: getattr(others, name))
    return module


application = Application()
screen = MagicMock(x=0, y=0, width=POINTS[0], height=POINTS[1], get_scale=lambda: SCALE)
screen.get_best_config.return_value.create_context = _new_context
_cocoa = {
    "__path__": [str(Path(pyglet.__file__).parent / "libs" / "darwin")],
    "AutoReleasePool": MagicMock(**{"return_value.__exit__.return_value": False}),
    "ObjCSubclass": Subclass,
    "ObjCClass": _objc_class,
    "ObjCInstance": lambda instance: instance,
    "send_super": lambda instance, *_, **__: instance,
    "cfstring_to_string": str,
    "NSMakeRect": rect,
    **dict.fromkeys(["PyObjectEncoding", "NSRectEncoding", "NSSizeEncoding", "NSUIntegerEncoding"], b""),
    **dict.fromkeys(["NSAlphaShiftKeyMask", "NSControlKeyMask", "NSFunctionKeyMask"], 0),
    **dict.fromkeys(["NSShiftKeyMask", "NSLeftShiftKeyMask"], SHIFT),
    **dict.fromkeys(["NSAlternateKeyMask", "NSLeftAlternateKeyMask"], OPTION),
    **dict.fromkeys(["NSCommandKeyMask", "NSLeftCommandKeyMask"], COMMAND),
}
pyglet.compat_platform = "darwin"
_module("pyglet.libs.darwin", cocoapy=_module("pyglet.libs.darwin.cocoapy", **_cocoa), **_cocoa)
_module("pyglet.libs.darwin.cocoapy.runtime", get_chip_model=lambda: "Apple M3")
_module("pyglet.gl.lib_agl", link_GL=lambda *_, **__: lambda *_: 0)
_module("pyglet.gl.cocoa", CocoaConfig=lambda **_: Struct(is_complete=lambda: False))
_module(
    "pyglet.display.cocoa",
    CocoaDisplay=lambda: Struct(get_default_screen=lambda: screen),
    CocoaCanvas=lambda *_: MagicMock(),
)
_module("pyglet.input.macos")

import_module("terrain_demo.app")  # which sets pyglet's options
import_module("pyglet.graphics")
with patch("ctypes.c_void_p"):  # pyglet's window delegate reads a constant out of AppKit with it
    import_module("pyglet.window").BaseWindow._create_projection = lambda window: None
pyglet.window.BaseWindow._on_internal_resize = lambda *_: None
