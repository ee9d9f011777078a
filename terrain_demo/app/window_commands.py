"""The console commands that need the window."""

import itertools
from collections.abc import Callable
from pathlib import Path

from terrain_demo.app.input_router import InputRouter
from terrain_demo.app.messages import Messages
from terrain_demo.assets.textures.listing import listing
from terrain_demo.base.atomic_write import atomic_write
from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Pose
from terrain_demo.base.pictures import check_picture_file, write_picture
from terrain_demo.console.interpreter import Console, Origin, Statement
from terrain_demo.console.keys import EXIT_KEYS
from terrain_demo.engine import Engine


class WindowCommands:
    """Each `do_NAME` method is the console command NAME."""

    def __init__(
        self,
        console: Console,
        engine: Engine,
        router: InputRouter,
        messages: Messages,
        redraw: Callable[[bool], Pose],
    ) -> None:
        """`redraw` draws the frame again without overlays, and settled if it is given True."""
        self._console, self._engine, self._router = console, engine, router
        self._messages, self._redraw = messages, redraw

    def do_screenshot(self, statement: Statement, name: str = "") -> None:
        numbered = (Path(f"screenshot-{number:04}.png") for number in itertools.count(1))
        file = Origin().file(name) if name else next(each for each in numbered if not each.exists())
        file = file if file.suffix else Path(f"{file}.png")
        check_picture_file(file)
        if file.exists():
            raise UserError(f"{file}: exists. Give another name.")
        pose = self._redraw(bool(statement.origin.where))  # a script can wait for detail
        with atomic_write(file) as stream:
            write_picture(self._engine.picture(), file, stream)
        camera = ",".join(f"{value:.2f}" for value in (*pose.position, pose.heading, pose.pitch, pose.roll))
        self._console.print(f"{file} --camera={camera}")

    def do_textures(self, _: Statement) -> None:
        self._console.print("\n".join(listing(self._engine.textures)))

    def do_menu(self, _: Statement) -> None:
        self._router.toggle_menu()

    def do_toggleconsole(self, _: Statement) -> None:
        self._router.toggle_console()

    def do_clear(self, _: Statement) -> None:
        self._console.log.clear()

    def do_showkeys(self, _: Statement) -> None:
        self._messages.shows_help = not self._messages.shows_help

    def do_freemouse(self, _: Statement) -> None:
        """Whoever presses Escape with nothing to close is probably looking for the way out."""
        if not (self._router.has_mouse or self._messages.shows_help):
            self._messages.show(f"{EXIT_KEYS} exits.")
        self._messages.shows_help = False
        self._router.grab_mouse(False)
