"""How a window spends the seconds until a new scene is first complete."""

import math

from terrain_demo.engine import FrameReport

_FIRST_PATIENCE = 0.25  # seconds that a scene's first picture waits for finer tiles
_LONGEST, _SLOW_FRAME, _PATIENCE = 20.0, 0.08, 1.2
_LONGEST_HOLD = 10.0


class WarmUp:
    def __init__(self) -> None:
        self._seconds = self._drawing_seconds = 0.0
        self._until, self._hold_until = -math.inf, _LONGEST_HOLD

    @property
    def holds_path(self) -> bool:
        """At launch, the flight waits at its opening view, or that would be gone before it was sharp."""
        return self._seconds < self._hold_until

    def timeout(self, is_first: bool, is_in_use: bool) -> float:
        """A slow renderer leaves most of the processor to the tiles, unless a key wants an answer."""
        if is_first:
            return _FIRST_PATIENCE
        is_starved = self._seconds < self._until and self._drawing_seconds > _SLOW_FRAME
        return _PATIENCE if is_starved and not is_in_use else 0.0

    def note(self, report: FrameReport, seconds: float, is_first: bool) -> None:
        """Of a frame that took `seconds` to draw and show."""
        self._drawing_seconds = seconds - report.loading_seconds
        if is_first:
            self._until = self._seconds + _LONGEST
        if report.settled:
            self._until = self._hold_until = -math.inf

    def step(self, seconds: float) -> None:
        self._seconds += seconds
