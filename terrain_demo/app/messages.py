"""The on-screen key help, and notices that disappear after a while."""

import textwrap
import time
from typing import NamedTuple

from terrain_demo.console.interpreter import Console
from terrain_demo.console.keys import key_help
from terrain_demo.hud.canvas import WHITE, YELLOW, Overlay
from terrain_demo.hud.panels import Panel

_NOTICE_SECONDS = 5.0
_COLUMNS, _MAX_LINES = 90, 8


class _Notice(NamedTuple):
    """One line of a notice."""

    text: str
    is_error: bool
    expires: float  # by time.monotonic


class Messages:
    """The help panel at the top left and the notices at the bottom left."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self.shows_help = False
        self._notices: list[_Notice] = []

    def show(self, text: str, is_error: bool = False, seconds: float = 0.0) -> None:
        """Show a notice for `seconds`, or by default for a few, and longer if it is an error."""
        until = time.monotonic() + (seconds or _NOTICE_SECONDS * (3 if is_error else 1))
        lines = [part for line in text.split("\n")[-_MAX_LINES:] for part in textwrap.wrap(line, _COLUMNS)]
        self.withdraw(*lines)  # one that is repeated stays longer, and does not pile up
        self._notices = [*self._notices, *(_Notice(line, is_error, until) for line in lines)][-_MAX_LINES:]

    def withdraw(self, *lines: str) -> None:
        self._notices = [notice for notice in self._notices if notice.text not in lines]

    def clear(self) -> None:
        self._notices = []

    def overlays(self) -> list[Overlay]:
        """Drop the notices that have expired, and return the panels to draw."""
        overlays: list[Overlay] = []
        if self.shows_help:
            rows = key_help({name: line.text for name, line in self._console.bindings.items()})
            width = max(map(len, rows)) + 2
            lines = [(keys.ljust(width) + action, WHITE) for keys, action in rows.items()]
            overlays.append(Panel("top left", lines, backing=0.96))  # it may cover a legend or the map
        self._notices = [notice for notice in self._notices if time.monotonic() < notice.expires]
        if self._notices:
            overlays.append(
                Panel(
                    "bottom left",
                    [(text, YELLOW if is_error else WHITE) for text, is_error, _ in self._notices],
                )
            )
        return overlays
