"""The help page, and notices that show for a while."""

import textwrap
import time

from terrain_demo.console.interpreter import Console
from terrain_demo.console.keys import key_help
from terrain_demo.overlay.canvas import WHITE, YELLOW, Overlay
from terrain_demo.overlay.panels import Panel

_NOTICE_SECONDS = 5.0
_COLUMNS, _MOST_LINES = 90, 8


class Messages:
    def __init__(self, console: Console) -> None:
        self._console = console
        self.shows_help = False
        self._notices: list[tuple[str, bool, float]] = []  # a line, whether it is an error, and when it goes

    def show(self, text: str, is_error: bool = False, seconds: float = 0.0) -> None:
        until = time.monotonic() + (seconds or _NOTICE_SECONDS * (3 if is_error else 1))
        lines = [part for line in text.split("\n")[-_MOST_LINES:] for part in textwrap.wrap(line, _COLUMNS)]
        self._notices = [*self._notices, *((line, is_error, until) for line in lines)][-_MOST_LINES:]

    def clear(self) -> None:
        self._notices = []

    def overlays(self) -> list[Overlay]:
        overlays: list[Overlay] = []
        if self.shows_help:
            rows = key_help({name: line.text for name, line in self._console.bindings.items()})
            lines = [(f"{keys:<20}{doing}", WHITE) for keys, doing in rows.items()]
            overlays.append(Panel("top left", lines, backing=0.96))  # it may lie over a legend or the map
        self._notices = [notice for notice in self._notices if time.monotonic() < notice[2]]
        if self._notices:
            overlays.append(
                Panel("bottom left", [(text, YELLOW if bad else WHITE) for text, bad, _ in self._notices])
            )
        return overlays
