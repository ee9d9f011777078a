"""The help page, and notices that show for a while."""

import textwrap
import time

from terrain_demo.errors import say
from terrain_demo.scene.overlay import WHITE, Panel

HELP = {
    "F1": "load and fly the default path",
    "F2": "take the controls",
    "F3": "restart the path",
    "F6": "statistics",
    "F8": "wireframe",
    "F11": "fullscreen",
    "F12": "screenshot",
    "H": "this help",
    "mouse, arrows": "look",
    "W A S D": "move",
    "Space, C": "rise, sink",
    "Q, E": "roll",
    "Shift": "go faster",
    "Esc": "free the mouse; a click takes it back",
    "Alt+F4": "exit",
}
_NOTICE_SECONDS = 5.0
_COLUMNS = 90


class Messages:
    def __init__(self) -> None:
        self.shows_help = False
        self._notice, self._until = "", 0.0

    def show(self, text: str, seconds: float = _NOTICE_SECONDS) -> None:
        self._notice, self._until = text, time.monotonic() + seconds

    def complain(self, error: Exception, seconds: float = 3 * _NOTICE_SECONDS) -> None:
        say(error)
        self.show(str(error), seconds)

    def panels(self) -> list[Panel]:
        panels = []
        if self.shows_help:
            panels.append(Panel("top left", [(f"{keys}\t{action}", WHITE) for keys, action in HELP.items()]))
        if time.monotonic() < self._until:
            panels.append(
                Panel("bottom left", [(line, WHITE) for line in textwrap.wrap(self._notice, _COLUMNS)])
            )
        return panels
