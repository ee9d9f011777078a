"""The console's `timedemo` command: one run in the open window, one timed frame for each of its ticks."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from pathlib import Path

from terrain_demo.base.errors import UserError
from terrain_demo.bench.timedemo import DEFAULT_FRAMES, Present
from terrain_demo.bench.trials import Runs
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.path import FlightPath, spread
from terrain_demo.engine import Engine
from terrain_demo.quality import FIXED
from terrain_demo.settings import Settings
from terrain_demo.world.world import World

_MAX_FRAMES = 1_000_000


def read_request(
    words: tuple[str, ...], world: World, playing: FlightPath, folder: Path
) -> tuple[FlightPath, int]:
    """Return the path and the frame count for `timedemo [FILE] [FRAMES]`. The default path is `playing`."""
    names, frames = list(words), str(DEFAULT_FRAMES)
    if len(names) == 2 or (names and names[0].lstrip("+-").replace(".", "", 1).isdecimal()):
        frames = names.pop()
    if not (frames.isdecimal() and len(frames) < 10 and 1 <= int(frames) <= _MAX_FRAMES):
        raise UserError(f"FRAMES must be a whole number from 1 to {_MAX_FRAMES:,}, not {frames!r:.40}.")
    return path_for(world, names[0], folder) if names else playing, int(frames)


class ConsoleTimedemo:
    """A timedemo that borrows the window's engine, and restores its state afterwards."""

    def __init__(
        self,
        engine: Engine,
        settings: Settings,
        path: FlightPath,
        frames: int,
        size: tuple[int, int],
        present: Present,
        set_vsync: Callable[[bool], None],
    ) -> None:
        """`size` is the window's size in pixels, used for the whole run. `settings` is not changed."""
        if min(size) < 1:
            raise UserError("a minimised window cannot run a timedemo.")
        self._engine, self._settings, self._set_vsync = engine, settings, set_vsync
        self._world, self._saved_history = engine.world, copy(engine.world.history)
        self._initial_settings, self._frames, self._drawn = copy(settings), frames, 0
        uncapped = replace(settings, screen_width=size[0], screen_heigth=size[1], vsync=False, max_fps=0)
        self._runs = Runs(engine, uncapped, path, present, spread(path, frames))
        self._steps = self._runs.steps()
        self._auto_quality = engine.set_auto_quality(FIXED)
        set_vsync(False)

    @property
    def progress(self) -> str:
        return f"timedemo, frame {self._drawn} of {self._frames}"

    def step(self) -> str | None:
        """Draw one timed frame in place of the window's own. Return the summary after the last frame.

        The timedemo is over once this returns a summary or raises.
        """
        is_same_land = (
            self._engine.world is self._world and self._world.history.own == self._saved_history.own
        )
        try:
            if not (is_same_land and self._settings == self._initial_settings):
                raise UserError("the timedemo was stopped, since the land or a setting changed.")
            next(self._steps)
            self._drawn += 1
            if self._drawn < self._frames:
                return None
            summary = self._runs.summary(self._runs.result())
        except BaseException:
            self.cancel()
            raise
        self.cancel()
        return summary

    def cancel(self) -> None:
        """Restore vsync and the quality, and undo the edits that the path's events made."""
        self._set_vsync(self._settings.vsync)
        self._engine.set_auto_quality(self._auto_quality)
        history = self._engine.world.history
        # Edits that were made meanwhile stay.
        self._saved_history.own, self._saved_history.send = history.own, history.send
        history.leave_path()
        history.take_from(self._saved_history)
        self._engine.statistics.start_lap()
