"""The menu's row for going to another place on the Earth."""

from collections.abc import Callable

from terrain_demo.app.menu_items import Options
from terrain_demo.camera.pilot import Pilot
from terrain_demo.console.interpreter import Console, Line
from terrain_demo.world.world import BUILT_IN

_TYPED, _BUILT_IN = "Type a name…", "Built-in world"
_SIGHTS = ("Matterhorn", "Grand Canyon", "Mount Fuji", "Yosemite Valley", "Kauai", "Milford Sound")


class Places(Options):
    """The land that is open, a name to type, some sights for those who hold a gamepad, and the way back."""

    def __init__(self, console: Console, pilot: Pilot, start_typing: Callable[[str], None]) -> None:
        super().__init__("Place", "place NAME: Download any place on the Earth. Enter opens the list.")
        self._console, self._pilot, self._start_typing = console, pilot, start_typing
        self._shown = 0

    def refresh(self) -> None:
        self._shown = 0

    @property
    def options(self) -> tuple[str, ...]:
        if self._pilot.world.given == [BUILT_IN]:
            return _BUILT_IN, _TYPED, *_SIGHTS
        return self._pilot.world.name, _TYPED, *_SIGHTS, _BUILT_IN

    @property
    def chosen(self) -> int:
        return min(self._shown, len(self.options) - 1)  # another land may have been opened

    def nudge(self, way: int) -> None:
        """Only show the next option, so that a stray key never starts a download."""
        self._shown = (self._shown + way) % len(self.options)

    def choose(self, index: int) -> None:
        self._shown = 0
        if index == 1:
            self._start_typing("place ")
        elif index:
            name = self.options[index]
            self._console.submit(Line("open" if name == _BUILT_IN else f"place {name}"))
