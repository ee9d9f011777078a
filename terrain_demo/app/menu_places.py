"""The menu's row for going to another place on the Earth."""

from collections.abc import Callable

from terrain_demo.app.menu_items import Options
from terrain_demo.camera.pilot import Pilot
from terrain_demo.console.interpreter import Console, Line
from terrain_demo.hud.menu import ListRow

_TYPED = "Type a name…"
_SIGHTS = ("Matterhorn", "Grand Canyon", "Mount Fuji", "Yosemite Valley", "Kauai", "Milford Sound")


class Places(Options):
    """The land that is open, a name to type, and some sights for those who hold a gamepad."""

    def __init__(self, console: Console, pilot: Pilot, start_typing: Callable[[str], None]) -> None:
        self._console, self._pilot, self._start_typing = console, pilot, start_typing
        self._shown = 0
        self.help = "place NAME: Download any place on the Earth. Enter opens the list."

    def refresh(self) -> None:
        self._shown = 0

    @property
    def options(self) -> tuple[str, ...]:
        return self._pilot.world.name, _TYPED, *_SIGHTS

    @property
    def chosen(self) -> int:
        return self._shown

    def row(self) -> ListRow:
        return ListRow("Place", self.options, self._shown)

    def nudge(self, way: int) -> None:
        """Only show the next option, so that a stray key never starts a download."""
        self._shown = (self._shown + way) % len(self.options)

    def choose(self, index: int) -> None:
        self._shown = 0
        if index == 1:
            self._start_typing("place ")
        elif index:
            self._console.submit(Line(f"place {self.options[index]}"))
