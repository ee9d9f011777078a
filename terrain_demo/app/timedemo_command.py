"""The console's `timedemo`, which takes the window over until it is done."""

from terrain_demo.app.input_router import InputRouter
from terrain_demo.app.screen import TITLE, Screen
from terrain_demo.base.errors import UserError
from terrain_demo.bench.console_timedemo import ConsoleTimedemo, read_request
from terrain_demo.camera.pilot import Pilot
from terrain_demo.console.interpreter import Console, Statement
from terrain_demo.engine import Engine


class TimedemoCommand:
    """Runs a timedemo in the open window, a step each frame."""

    def __init__(
        self, console: Console, screen: Screen, engine: Engine, pilot: Pilot, router: InputRouter
    ) -> None:
        self._console, self._screen, self._engine = console, screen, engine
        self._pilot, self._router = pilot, router
        self._demo: ConsoleTimedemo | None = None

    @property
    def is_running(self) -> bool:
        return self._demo is not None

    def do_timedemo(self, statement: Statement, *words: str) -> None:
        """Start a timedemo of the path and the number of frames that `words` give."""
        pilot, screen, engine = self._pilot, self._screen, self._engine
        if self._demo or pilot.recorder or pilot.world.history.is_shared:
            raise UserError("a timedemo cannot run during another, a recording or a shared flight.")
        path, frames = read_request(words, pilot.world, pilot.flight.path, statement.origin.folder)
        settings, set_vsync = self._console.settings, screen.window.set_vsync
        self._demo = ConsoleTimedemo(
            engine, settings, path, frames, screen.size, lambda: screen.show(engine), set_vsync
        )
        self._router.on_escape = self._cancel
        self._console.wait(1)  # scripts pause while it runs, so `timedemo; quit` waits for it

    def step(self) -> None:
        """Advance the timedemo, and print its summary when it ends."""
        assert self._demo
        self._screen.window.set_caption(f"{TITLE}: {self._demo.progress}. Escape ends it")
        try:
            if summary := self._demo.step():
                self._end(summary)
        except UserError as error:
            self._end(str(error), is_error=True)

    def _cancel(self) -> None:
        assert self._demo
        self._demo.cancel()
        self._end("The timedemo was ended, and part of a run measures nothing.", is_error=True)

    def _end(self, text: str, is_error: bool = False) -> None:
        self._demo = self._router.on_escape = None
        self._pilot.handovers += 1
        self._console.print(text, is_error)
