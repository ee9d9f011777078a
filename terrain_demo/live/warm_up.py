"""How a live flight spends the seconds until a new land is first at full detail."""

import math

from terrain_demo.engine import FrameReport

_FIRST_TIMEOUT = 0.25  # seconds that a land's first picture waits for finer tiles
_MAX_SECONDS, _MAX_HOLD = 20.0, 10.0
_SLOW_FRAME, _SLOW_TIMEOUT = 0.08, 1.2  # seconds: frames that are slower than the first wait for the second


class WarmUp:
    """Holds the path at its opening view, and lets a slow renderer give its time to the tiles."""

    def __init__(self, is_software: bool) -> None:
        self._is_software = is_software
        self._seconds = self._drawing_seconds = 0.0
        self._until, self._hold_until = -math.inf, _MAX_HOLD

    @property
    def holds_path(self) -> bool:
        """At launch, the flight waits at its opening view, or that would be gone before it was sharp."""
        return self._seconds <= self._hold_until

    def timeout(self, is_first: bool, is_in_use: bool) -> float:
        """Return the seconds that the next frame may wait for tiles. One that answers a key never waits."""
        if is_first:
            return _FIRST_TIMEOUT
        is_starved = self._seconds < self._until and self._drawing_seconds > _SLOW_FRAME
        return _SLOW_TIMEOUT if is_starved and not is_in_use else 0.0

    def note(self, report: FrameReport, seconds: float, is_first: bool) -> None:
        """Take in a frame that took `seconds` to draw and show."""
        # A first frame is slow on any GPU, whose driver has shaders to finish.
        is_typical = self._is_software or not is_first
        self._drawing_seconds = seconds - report.loading_seconds if is_typical else 0.0
        if is_first:
            self._until = self._seconds + _MAX_SECONDS
        if report.full_detail:
            # The hold outlasts this frame, which may have been long. The flight would start with a leap.
            self._until, self._hold_until = -math.inf, min(self._hold_until, self._seconds)

    def step(self, seconds: float) -> None:
        self._seconds += seconds
