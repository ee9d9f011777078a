"""An engine that draws with no window, on a thread of its own.

An OpenGL context is current on one thread, and a thread has one current context. With a thread for each,
any number of lands can be drawn from any thread, and a context that the host program has made stays current.
Ctrl-C also arrives on the caller's thread, so it never leaves the engine half changed.
"""

import atexit
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from terrain_demo.base.errors import UserError
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import Context, is_software, offscreen_context, restoring_environment
from terrain_demo.settings import Settings
from terrain_demo.world.world import World

Result = TypeVar("Result")

_POLL_SECONDS = 0.1  # on Windows, Ctrl-C cannot end a wait that has no timeout


class Offscreen:
    """A context and an engine, made on first use and kept between frames. Call it from one thread at once."""

    def __init__(self) -> None:
        self.settings = Settings()  # those that the engine reads
        self._context: Context | None = None
        self._engine: Engine | None = None
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name="offscreen", daemon=True)
        self._thread.start()
        atexit.register(self.close)

    @property
    def is_software(self) -> bool:
        """Whether OpenGL draws on the CPU here."""
        return self.run(lambda _: is_software(self.context().info["GL_RENDERER"]))

    def load(self, world: World, settings: Settings, auto_quality: str) -> Engine:
        """Return the engine, set up for a world and settings. Draw with it only inside `run`.

        It keeps what it has loaded, unless the world or a setting that remakes the scene has changed.
        `auto_quality` is what QUALITY "auto" stands for.
        """

        def load(_: object) -> Engine:
            self.settings.take_all(settings)
            if settings.quality == "auto":
                self.settings.quality = auto_quality
            if self._engine is None:
                self._engine = Engine(self.context(), world, self.settings)
            elif self._engine.world is not world:
                self._engine.change_world(world)
            return self._engine

        return self.run(load)

    def run(self, job: Callable[[Callable[[], None]], Result]) -> Result:
        """Run a job where the context is current, and return its result.

        The job is given a function to call while it waits, which ends it if the caller was interrupted.
        """
        result, is_cancelled = Future[Result](), threading.Event()

        def end_if_cancelled() -> None:
            if is_cancelled.is_set():
                raise CancelledError

        # Jupyter finds the cell for a thread's output in the context variables.
        self._jobs.put(
            partial(contextvars.copy_context().run, self._attempt, partial(job, end_if_cancelled), result)
        )
        try:
            self._wait_for(result)
        except BaseException:  # Ctrl-C, or whatever another signal handler raises
            is_cancelled.set()
            self._wait_for(result)
            raise
        return result.result()

    def stop(self) -> None:
        """Have the thread free everything and end. This does not wait, so a finalizer may call it."""
        self._jobs.put(None)

    def close(self) -> None:
        """Free everything, and wait until that is done."""
        self.stop()
        self._thread.join()

    def _wait_for(self, result: Future[Result]) -> None:
        while not wait([result], _POLL_SECONDS).done:
            if not self._thread.is_alive():
                raise UserError("a Terrain cannot draw in a forked process. Open a new one there.")

    def _serve(self) -> None:
        try:
            while job := self._jobs.get():
                job()
                del job  # or its result would be kept until the next one
            self._close_engine()
            if self._context:
                self._context.mglo.__exit__(None, None, None)  # EGL never frees a current context
                self._context.release()
        finally:
            atexit.unregister(self.close)

    def _attempt(self, job: Callable[[], Result], result: Future[Result]) -> None:
        try:
            result.set_result(job())
        except CancelledError as error:
            result.set_exception(error)
        except BaseException as error:
            try:
                self._close_engine()  # it may be half built, so the next frame starts afresh
            finally:
                result.set_exception(error)

    def context(self) -> Context:
        """Return the context, which is made on first use. Call this only inside `run`."""
        if self._context is None:
            with restoring_environment():
                self._context = offscreen_context()
        return self._context

    def _close_engine(self) -> None:
        engine, self._engine = self._engine, None
        if engine:
            engine.close()
