"""A gamepad's buttons and directions as presses, with a direction repeating while it is held."""

from collections.abc import Callable
from typing import NamedTuple

from pyglet.input import Controller
from pyglet.math import Vec2

_REPEAT_DELAY, _REPEAT_SECONDS = 0.4, 0.05
_PUSHED, _LET_GO = 0.6, 0.4  # of a stick's travel. Between the two it stays as it was


class Press(NamedTuple):
    """A button by pyglet's name, or else a direction."""

    button: str = ""
    right: int = 0
    down: int = 0
    is_repeat: bool = False


class PadButtons:
    """Collects presses from pyglet's events, so that none is lost between two slow frames."""

    def __init__(self, pad: Controller, clock: Callable[[], float]) -> None:
        self._clock, self._presses = clock, list[Press]()
        self._dpad = self._stick = self._held = (0, 0)  # right and down
        self._repeat_at = 0.0
        pad.push_handlers(on_button_press=self._on_button, on_dpad_motion=self._on_dpad)

    def take(self, right: float, down: float) -> list[Press]:
        """Return the presses since the last call, given the left stick's place from -1 to 1."""
        if (tilt := max(abs(right), abs(down))) > _PUSHED or tilt < _LET_GO:
            self._stick = _direction(right, down) if tilt > _PUSHED else (0, 0)
            self._hold()
        if any(self._held) and self._clock() > self._repeat_at:
            self._presses.append(Press("", *self._held, is_repeat=True))
            self._repeat_at = self._clock() + _REPEAT_SECONDS * (5 if self._held[1] else 1)
        presses, self._presses = self._presses, []
        return presses

    def _on_button(self, _pad: Controller, button: str) -> None:
        self._presses.append(Press(button))

    def _on_dpad(self, _pad: Controller, vector: Vec2) -> None:
        self._dpad = _direction(vector.x, -vector.y)
        self._hold()

    def _hold(self) -> None:
        if (held := self._dpad if any(self._dpad) else self._stick) != self._held:
            self._held, self._repeat_at = held, self._clock() + _REPEAT_DELAY
            self._presses += [Press("", *held)] if any(held) else []


def _direction(right: float, down: float) -> tuple[int, int]:
    """Return the nearest of the four directions, or (0, 0)."""
    return ((right > 0) - (right < 0), 0) if abs(right) > abs(down) else (0, (down > 0) - (down < 0))
