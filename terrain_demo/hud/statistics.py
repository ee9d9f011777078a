"""Frame rate and polygon throughput. A rate is always a count divided by the total time it took."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

from terrain_demo.base.stopwatch import STAGES
from terrain_demo.settings import Settings

HISTORY = 120  # frames in the graph


@dataclass
class Tally:
    """Totals over some frames."""

    frames: int = 0
    triangles: int = 0
    seconds: float = 0.0

    @property
    def fps(self) -> float:
        return self.frames / self.seconds if self.seconds > 0 else 0.0

    @property
    def triangles_a_second(self) -> float:
        return self.triangles / self.seconds if self.seconds > 0 else 0.0

    def add(self, seconds: float, triangles: int, frames: int = 1) -> None:
        self.frames += frames
        self.triangles += triangles
        self.seconds += seconds


class Statistics:
    """The rates of the recent frames and of the last whole lap, and the times that the graph shows."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._queue: deque[tuple[float, int]] = deque()
        self.recent = Tally()
        self.history = deque[tuple[float, ...]](maxlen=HISTORY)  # each frame's seconds, and its stages'
        self.last_lap: Tally | None = None
        self._lap: Tally | None = None

    def record(self, seconds: float, triangles: int, stages: Mapping[str, float] | None = None) -> None:
        """Count a frame, given the seconds from the last one to it and those of its stages."""
        self.history.append((seconds, *(stages.values() if stages else [0.0] * len(STAGES))))
        self._queue.append((seconds, triangles))
        self.recent.add(seconds, triangles)
        while len(self._queue) > self._settings.stats_frames:
            old_seconds, old_triangles = self._queue.popleft()
            self.recent.add(-old_seconds, -old_triangles, frames=-1)
        if self._lap is not None:
            self._lap.add(seconds, triangles)

    def start_lap(self) -> None:
        """Begin a lap, and forget any part of one: only whole laps are reported."""
        self._lap = Tally()

    def end_lap(self) -> None:
        self.last_lap = self._lap
        self.start_lap()
