"""Importing this makes pyglet run its own Windows code, over stand-ins for the system's libraries.

It must come before any other use of pyglet, so it needs a process of its own.
"""

import ctypes
import sys
from collections import defaultdict, deque
from importlib import import_module
from unittest.mock import MagicMock

import pyglet

DPI = 192
gl = defaultdict(lambda: MagicMock(return_value=0))  # each OpenGL and WGL function, by name
events = deque()  # functions that the message loop calls, one after each frame


def in_callback(function):
    """Call as Windows does: through ctypes, which drops any exception."""
    ctypes.CFUNCTYPE(None)(function)()


def _wait_for_messages(*_):
    if events:
        in_callback(events.popleft())
    return 258  # WAIT_TIMEOUT


def _one_format(device, wanted, floats, room, formats, count):
    formats[0], count.value = 1, 1


libraries = defaultdict(MagicMock)
user32, gdi32 = libraries["user32"], libraries["gdi32"]
user32.MsgWaitForMultipleObjects.side_effect = _wait_for_messages
user32.GetKeyState.return_value = user32.LoadImageW.return_value = gdi32.GetStockObject.return_value = 0
user32.GetDC.return_value = gdi32.ChoosePixelFormat.return_value = 1
gl[
    "wglGetExtensionsStringEXT"
].return_value = b"WGL_ARB_pixel_format WGL_ARB_create_context WGL_EXT_swap_control"
gl["wglChoosePixelFormatARB"].side_effect = _one_format
gl["glGetString"].return_value = b"4.6"
gl["wglCreateContext"].return_value, gl["wglCreateContextAttribsARB"].return_value = "legacy", "core"

pyglet.compat_platform = "win32"
sys.getwindowsversion = lambda: (10, 0, 22000)
ctypes.WINFUNCTYPE, ctypes.HRESULT, ctypes.WinError = ctypes.CFUNCTYPE, ctypes.c_long, OSError
ctypes.WinDLL = lambda name, **_: libraries[name]
ctypes.windll = ctypes.oledll = MagicMock()
sys.modules["pyglet.input.win32"] = MagicMock()
sys.modules["pyglet.libs.win32.com"] = MagicMock(GUID=ctypes.c_int, pIUnknown=ctypes.c_void_p)
sys.modules["pyglet.gl.lib_wgl"] = MagicMock(
    link_GL=lambda name, *_, **__: gl[name], link_WGL=lambda name, *_, **__: gl[name]
)

import_module("terrain_demo.app")  # which sets pyglet's options
import_module("pyglet.window").BaseWindow._create_projection = lambda window: None
pyglet.window.BaseWindow._on_internal_resize = lambda *_: None
_display = import_module("pyglet.display.win32")
_screen = _display.Win32Screen.__new__(_display.Win32Screen)
vars(_screen).update(display=None, x=0, y=0, width=3840, height=2160, get_dpi=lambda: DPI)
_display.Win32Display.get_default_screen = lambda display: _screen
