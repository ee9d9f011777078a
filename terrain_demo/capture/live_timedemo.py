"""The console's `timedemo`: one run in a window that is already flying, a frame for each of its ticks."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from pathlib import Path

from terrain_demo.capture.timedemo import DEFAULT_FRAMES, Present, spread
from terrain_demo.capture.trials import Runs
from terrain_demo.errors import UserError
from terrain_demo.frame import Frame
from terrain_demo.settings import Settings
from terrain_demo.world.path import FlightPath
from terrain_demo.world.world import World

_MOST_FRAMES = 1_000_000


def read_request(
    words: tuple[str, ...], world: World, playing: FlightPath, folder: Path
) -> tuple[FlightPath, int]:
    """The path and the frames of `timedemo [FILE] [FRAMES]`. Either may stand alone."""
    names, frames = list(words), str(DEFAULT_FRAMES)
    if len(names) == 2 or (names and names[0].lstrip("+-").replace(".", "", 1).isdecimal()):
        frames = names.pop()
    if not (frames.isdecimal() and len(frames) < 10 and 1 <= int(frames) <= _MOST_FRAMES):
        raise UserError(f"FRAMES must be a whole number from 1 to {_MOST_FRAMES:,}, not {frames!r:.40}.")
    return world.path(names[0], folder) if names else playing, int(frames)


class LiveTimedemo:
    def __init__(
        self,
        frame: Frame,
        settings: Settings,
        path: FlightPath,
        frames: int,
        size: tuple[int, int],
        present: Present,
        set_vsync: Callable[[bool], None],
    ) -> None:
        """`size` is the window's, and holds for the whole run. `settings` is only read."""
        if min(size) < 1:
            raise UserError("a minimised window cannot run a timedemo.")
        self._frame, self._settings, self._set_vsync = frame, settings, set_vsync
        self._world, self._works = frame.world, copy(frame.world.works)
        self._begun_with, self._frames, self._drawn = copy(settings), frames, 0
        lifted = replace(settings, screen_width=size[0], screen_heigth=size[1], vsync=False, max_fps=0)
        self._runs = Runs(frame, lifted, path, present, spread(path, frames))
        self._steps = self._runs.steps()
        set_vsync(False)

    @property
    def progress(self) -> str:
        return f"timedemo, frame {self._drawn} of {self._frames}"

    def step(self) -> str | None:
        """In place of the window's own frame. It is over once it returns its summary, or raises."""
        is_same_land = self._frame.world is self._world and self._world.works.own == self._works.own
        try:
            if not (is_same_land and self._settings == self._begun_with):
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
        """Put back vsync, and the land as it was before the path's events."""
        self._set_vsync(self._settings.vsync)
        works = self._frame.world.works
        self._works.own, self._works.send = works.own, works.send  # what was dug meanwhile stays
        works.leave_path()
        works.take_from(self._works)
        self._frame.statistics.start_lap()
