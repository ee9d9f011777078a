"""Mouse, keyboard and sticks, added up into one set of controls."""

from dataclasses import replace

from pyglet.window import BaseWindow, key

from terrain_demo.desktop.sticks import Sticks
from terrain_demo.settings import Settings
from terrain_demo.world.controls import Controls

# For each motion, the key that pushes it one way and the key that pushes it the other.
_MOTIONS = {
    "forward": (key.W, key.S),
    "strafe": (key.D, key.A),
    "lift": (key.SPACE, key.C),
    "turn": (key.RIGHT, key.LEFT),
    "pitch": (key.UP, key.DOWN),
    "roll": (key.E, key.Q),
}
_FAST = {key.LSHIFT, key.RSHIFT}


class Hands:
    def __init__(self, window: BaseWindow, settings: Settings) -> None:
        self._window, self._settings = window, settings
        self.sticks = Sticks(settings)
        self._held: set[int] = set()
        self._look = (0.0, 0.0)
        self.has_mouse = False
        window.push_handlers(self)

    def grab_mouse(self, grab: bool) -> None:
        self.has_mouse = grab
        self._window.set_exclusive_mouse(grab)

    def read(self) -> Controls:
        controls = self.sticks.read()
        motions = {
            name: max(-1.0, min(1.0, getattr(controls, name) + (more in self._held) - (less in self._held)))
            for name, (more, less) in _MOTIONS.items()
        }
        look, self._look = self._look, (0.0, 0.0)
        return replace(controls, **motions, fast=controls.fast or bool(self._held & _FAST), look=look)

    def release_keys(self) -> None:
        """For when their release would go to another window."""
        self._held.clear()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        self._held.add(symbol)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._held.discard(symbol)

    def on_deactivate(self) -> None:
        self.release_keys()

    def on_mouse_motion(self, x: int, y: int, dx: float, dy: float) -> None:
        if self.has_mouse:
            speed = self._settings.mouse_speed
            rise = -dy if self._settings.mouse_invert else dy
            self._look = self._look[0] + dx * speed, self._look[1] + rise * speed

    def on_mouse_drag(self, x: int, y: int, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, dx, dy)
