"""Runs frames in pyglet's event loop, so that every way of ending returns to the caller.

On macOS, and on Windows while the window is dragged, the system calls Python through ctypes callbacks.
An exception that leaves such a callback is printed and dropped. So a frame's exception is caught and raised
again after the loop, and a signal that arrives between frames waits for the next frame.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

import pyglet


class EventLoop:
    """Calls a function once a frame until it is stopped or the function raises."""

    def __init__(self) -> None:
        self._is_stopped = self._is_in_frame = False
        self._error: BaseException | None = None
        self._signal_handlers: dict[int, Any] = {}
        self._pending_signals: list[int] = []

    def run(self, draw_frame: Callable[[], None]) -> None:
        """Return when `stop` is called, or raise what a frame raised or `stop` was given."""

        def step(_seconds: float) -> None:
            if not self._is_in_frame:  # macOS calls again from inside a frame that resizes the window
                self._step(draw_frame)

        pyglet.clock.schedule(step)
        try:
            with restoring_signal_handlers() as self._signal_handlers:
                for number in self._signal_handlers:
                    signal.signal(number, self._on_signal)
                pyglet.app.run(None)
        finally:
            pyglet.clock.unschedule(step)
        if self._error:
            raise self._error
        self._handle_pending_signals()

    def stop(self, error: BaseException | None = None) -> None:
        """End the loop before the next frame. `run` raises the first error that is given."""
        self._is_stopped, self._error = True, self._error or error

    def _step(self, draw_frame: Callable[[], None]) -> None:
        try:
            self._is_in_frame = True
            if not self._is_stopped:
                self._handle_pending_signals()
                draw_frame()
            self._is_in_frame = False
        except BaseException as error:
            self._is_in_frame = False
            self.stop(error)
        if self._is_stopped:
            pyglet.app.exit()

    def _on_signal(self, number: int, _frame: FrameType | None) -> None:
        self._pending_signals.append(number)
        if self._is_in_frame:  # a frame that waits for tiles can be long, so it is interrupted
            self._handle_pending_signals()

    def _handle_pending_signals(self) -> None:
        while self._pending_signals:
            number = self._pending_signals.pop(0)
            self._signal_handlers[number](number, None)


@contextmanager
def restoring_signal_handlers() -> Iterator[dict[int, Any]]:
    """Yield the process's Python signal handlers by signal number, and install them again afterwards."""
    is_main = threading.current_thread() is threading.main_thread()  # no other thread may set a handler
    numbers = signal.valid_signals() if is_main else ()
    handlers = {int(number): signal.getsignal(number) for number in numbers}
    try:
        yield {number: handler for number, handler in handlers.items() if callable(handler)}
    finally:
        for number, handler in handlers.items():
            if handler is not None and signal.getsignal(number) != handler:
                signal.signal(number, handler)
