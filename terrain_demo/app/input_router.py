"""Sends keyboard, mouse and joystick input to the console or the menu while open, or else to the bindings."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

from pyglet.window import BaseWindow, key, mouse

from terrain_demo.app.console_input import ConsoleInput
from terrain_demo.app.menu import Menu
from terrain_demo.app.pad_buttons import Press
from terrain_demo.app.sticks import Sticks
from terrain_demo.camera.controls import AT_REST, Controls
from terrain_demo.console.interpreter import Console, Line
from terrain_demo.console.keys import KEYS, MOTIONS

if TYPE_CHECKING:
    from terrain_demo.app.x11_window import X11Window

_X11_LEFT_OF_1 = key.user_key(49)  # on layouts where that key is not a backquote
_KEY_NAMES = {
    **{getattr(key, name): name for name in KEYS if hasattr(key, name)},
    **{getattr(key, f"_{digit}"): digit for digit in "0123456789"},
    **{getattr(key, side + name): name for side in "LR" for name in ("SHIFT", "CTRL", "ALT")},
    key.LOPTION: "ALT",
    key.ROPTION: "ALT",
    key.NUM_ENTER: "ENTER",
    key.ASCIITILDE: "GRAVE",
    _X11_LEFT_OF_1: "GRAVE",
}
# macOS names a digit's or sign's release by what Shift makes of it, so a press of 1 can end as `!`.
_SHIFTABLE = {name for symbol, name in _KEY_NAMES.items() if key.SPACE < symbol < key.A}
_BUTTON_NAMES = {mouse.LEFT: "MOUSE1", mouse.RIGHT: "MOUSE2", mouse.MIDDLE: "MOUSE3"}
_AXES = ("forward", "strafe", "lift", "turn", "pitch", "roll", "sun")
_ARROWS = {"LEFT": (-1, 0), "RIGHT": (1, 0), "UP": (0, -1), "DOWN": (0, 1)}  # right and down, in the menu
_ARROW_MOTIONS = {getattr(key, f"MOTION_{name}"): name for name in _ARROWS}
_IDLE_SECONDS = 3.0
_ROWS_PER_NOTCH = 3


class InputRouter:
    """Handles a window's input events.

    Events are queued, and run in order by `act` between frames, because a bound command may replace the
    window that is dispatching them, as going fullscreen does.
    """

    def __init__(self, window: BaseWindow, console: Console) -> None:
        self._window, self._console, self._settings = window, console, console.settings
        self.sticks = Sticks(console.settings)
        self.console_input = ConsoleInput(console, window.get_clipboard_text)
        self.menu = Menu()
        self._arrow: str | None = None  # that has acted in the menu, and is still down
        self._events: list[partial[None]] = []
        self._held: set[str] = set()
        self._look = (0.0, 0.0)  # degrees right and up, since the last `read`
        self._last_used = -math.inf
        self._wheel = 0.0  # notches turned but not yet acted on
        self._opening_key: int | None = None  # while it is down, its character is not typed
        self._has_jumped = False  # since the last `read`, so that a slow frame loses no tap
        self.has_controls = False  # the user steers the camera, in flight or on foot
        self.is_on_foot = self.has_mouse = False
        self.on_escape: Callable[[], None] | None = None  # while set, no other key does anything
        window.push_handlers(self)

    @property
    def is_idle(self) -> bool:
        """Whether the console and the menu are closed, and no control has been used for a few seconds."""
        return not self._needs_pointer and time.monotonic() > self._last_used + _IDLE_SECONDS

    @property
    def _needs_pointer(self) -> bool:
        return self.console_input.is_open or self.menu.is_open

    @property
    def _is_in_menu(self) -> bool:
        """Whether input goes to the menu. The console and a timedemo come before it."""
        return self.menu.is_open and not self.console_input.is_open and not self.on_escape

    def act(self) -> None:
        """Run the events that have been queued since the last call."""
        self._events += [partial(self._press_pad, press) for press in self.sticks.presses()]
        while self._events:
            self._events.pop(0)()

    def read(self) -> Controls:
        """Return the controls from held keys and joysticks, and the mouse's turn since the last call."""
        controls = AT_REST if self.menu.is_open else self.sticks.read()
        if controls is AT_REST and not (self._held or self._has_jumped or any(self._look)):
            return controls
        pushes = dict.fromkeys((*_AXES, "fast"), 0)
        lines = {line.text.lower() for name in self._held if (line := self._console.bindings.get(name))}
        for name, sign in (MOTIONS[line] for line in lines & MOTIONS.keys()):
            pushes[name] += sign
        axes = {name: max(-1.0, min(1.0, getattr(controls, name) + pushes[name])) for name in _AXES}
        look, self._look = self._look, (0.0, 0.0)
        jump, self._has_jumped = self._has_jumped, False
        if any(look) or any(axes.values()):
            self._last_used = time.monotonic()
        return replace(controls, **axes, fast=controls.fast or bool(pushes["fast"]), look=look, jump=jump)

    def grab_mouse(self, grab: bool) -> None:
        """Capture or free the mouse. It is captured only off the path, with no console or menu open."""
        self.has_mouse = grab and self.has_controls and not self._needs_pointer
        self._window.set_exclusive_mouse(self.has_mouse)

    def toggle_console(self) -> None:
        self.console_input.is_open = not self.console_input.is_open
        self.release_keys()
        self.grab_mouse(True)

    def start_typing(self, text: str) -> None:
        """Leave the menu for the console, with the start of a command typed."""
        self.toggle_menu()
        self.toggle_console()
        self.console_input.replace_line(text)

    def toggle_menu(self) -> None:
        """Open or close the menu. The console closes as it opens, or it would keep the keys."""
        self.menu.toggle()
        self.console_input.is_open &= not self.menu.is_open
        self._held -= _ARROWS.keys()
        self.grab_mouse(True)

    def release_keys(self) -> None:
        """Treat every key and button as released, because the real release may not reach this window."""
        self._held.clear()
        self.menu.release()

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        """Queue a key press. Return whether it is handled, as pyglet expects."""
        if symbol is None:  # macOS has no symbol for a key outside ASCII; its text still arrives
            return True
        if symbol == key.F4 and modifiers & key.MOD_ALT:
            return False  # Screen closes the window
        if symbol == key.TAB and modifiers & (key.MOD_ALT | key.MOD_COMMAND):
            return True  # it is meant for the desktop
        if symbol == _X11_LEFT_OF_1 and self._toggles_console(symbol, modifiers):
            # A German ^ is a dead key, and would turn the first e into ê. Only X11Window sends this symbol.
            cast("X11Window", self._window).cancel_dead_key()
        # macOS sends a key's text before its press, and the other systems after. The press goes first here.
        last = self._events[-1] if self._events else None
        follows_its_text = last is not None and last.func == self._type and _is_text_of(symbol, *last.args)
        self._events.insert(len(self._events) - follows_its_text, partial(self._press_key, symbol, modifiers))
        return True

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        self._events.append(partial(self._release_key, symbol))

    def on_text(self, text: str) -> None:
        self._events.append(partial(self._type, text))

    def on_text_motion(self, motion: int) -> None:
        self._events.append(partial(self._move_cursor, motion))

    on_text_motion_select = on_text_motion  # with Shift down

    def on_deactivate(self) -> None:
        self._events.append(partial(self.release_keys))

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._events.append(partial(self._click, _BUTTON_NAMES.get(button, ""), x, y))

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._events.append(partial(self._release_button, _BUTTON_NAMES.get(button, "")))

    def on_mouse_scroll(self, x: int, y: int, across: float, up: float) -> None:
        """Act on whole notches. A touchpad sends many small fractions of one."""
        self._wheel += up
        notches = math.trunc(self._wheel)
        self._wheel -= notches
        if self.console_input.is_open:
            self.console_input.scroll(_ROWS_PER_NOTCH * notches)
        elif self._is_in_menu:
            self._events.append(partial(self.menu.scroll, notches))
        elif notches:
            self._events.append(partial(self._run_binding, "MWHEELUP" if notches > 0 else "MWHEELDOWN"))

    def on_mouse_motion(self, x: int, y: int, dx: float, dy: float) -> None:
        if self.has_mouse:
            speed = self._settings.mouse_speed
            rise = -dy if self._settings.mouse_invert else dy
            self._look = self._look[0] + dx * speed, self._look[1] + rise * speed
        elif self.menu.is_open or self._events:  # which may be about to open it
            self._events.append(partial(self._point, x, y))

    def on_mouse_drag(self, x: int, y: int, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, dx, dy)

    def _toggles_console(self, symbol: int, modifiers: int) -> bool:
        if symbol == key.ESCAPE and (self.console_input.is_open or modifiers & key.MOD_SHIFT):
            return True
        bound = self._console.bindings.get(_KEY_NAMES.get(symbol, ""))
        return bound is not None and bound.text.lower() == "toggleconsole" and not modifiers & key.MOD_SHIFT

    def _press_key(self, symbol: int, modifiers: int) -> None:
        self._last_used = time.monotonic()
        name, is_open = _KEY_NAMES.get(symbol, ""), self.console_input.is_open
        if self.on_escape:
            if name == "ESCAPE":
                self.on_escape()
        elif self._toggles_console(symbol, modifiers):
            self.toggle_console()
        elif self._is_in_menu and name in (*_ARROWS, "ENTER", "ESCAPE"):
            if name not in _ARROWS:  # those act by their motions, which repeat
                self._press_in_menu(Press("a" if name == "ENTER" else "b"))
        elif not is_open:
            self._held.add(name)
            self._run_binding(name)
        elif key.F1 <= symbol <= key.F12:
            self._run_binding(name)
        else:
            self.console_input.press(symbol, modifiers)
        self._opening_key = symbol if self.console_input.is_open and not is_open else None

    def _release_key(self, symbol: int | None) -> None:
        self._arrow = None
        if symbol == self._opening_key:
            self._opening_key = None
        if symbol in (key.LCOMMAND, key.RCOMMAND):  # macOS sends no release of a key while Cmd is down
            self.release_keys()
        elif symbol in _KEY_NAMES:
            self._held.discard(_KEY_NAMES[symbol])
        else:
            self._held -= _SHIFTABLE

    def _type(self, text: str) -> None:
        opened_it = self._opening_key == _X11_LEFT_OF_1 or _is_text_of(self._opening_key, text)
        if self.console_input.is_open and not opened_it and not self.on_escape:
            self.console_input.type(text)

    def _move_cursor(self, motion: int) -> None:
        if self.console_input.is_open:
            self.console_input.motion(motion)
        elif self._is_in_menu and (name := _ARROW_MOTIONS.get(motion)):
            self.menu.move(*_ARROWS[name], is_repeat=name == self._arrow)
            self._arrow = name

    def _press_pad(self, press: Press) -> None:
        if press.button == "start" and not self.on_escape:
            self.toggle_menu()
        elif self._is_in_menu:
            self._press_in_menu(press)
        elif press.button == "y" and not self.on_escape:
            self._console.submit(Line("fly" if self.is_on_foot else "walk"))
        elif press.button == "x":
            self._has_jumped = True

    def _press_in_menu(self, press: Press) -> None:
        if press.button == "a":
            self.menu.accept()
        elif press.button == "b":
            self.menu.close_list() if self.menu.has_open_list else self.toggle_menu()
        else:
            self.menu.move(press.right, press.down, press.is_repeat)

    def _in_picture(self, x: int, y: int) -> tuple[float, float, tuple[int, int]]:
        """Return a place in the window as pixels from the picture's top left, with the picture's size."""
        (width, height), (across, up) = self._window.get_framebuffer_size(), self._window.get_size()
        return x * width / max(across, 1), height - y * height / max(up, 1), (width, height)

    def _point(self, x: int, y: int) -> None:
        if self._is_in_menu:
            self.menu.point(*self._in_picture(x, y))

    def _release_button(self, name: str) -> None:
        self._held.discard(name)
        self.menu.release()

    def _click(self, name: str, x: int, y: int) -> None:
        """Run a button's binding. A click that only captures the mouse runs nothing."""
        self._last_used = time.monotonic()
        if self._is_in_menu:
            if name == "MOUSE1":
                self.menu.press(*self._in_picture(x, y))
        elif self.has_mouse:
            self._held.add(name)
            self._run_binding(name)
        else:
            self.grab_mouse(True)

    def _run_binding(self, name: str) -> None:
        """Run the command bound to a key. Motions such as +forward are left to `read`."""
        line = self._console.bindings.get(name)
        if not line or self.on_escape:
            return
        if line.text.lower() not in MOTIONS:
            self._console.submit(line)
        self._has_jumped |= line.text.lower() == "+moveup"


def _is_text_of(symbol: int | None, text: str) -> bool:
    """Return whether a key types this text. pyglet's symbol for an ASCII key is its lower-case code."""
    return [symbol] == [ord(each) for each in text.lower()]
