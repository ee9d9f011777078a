"""A path as a fixed set of settled frames, timed until the GPU has finished each one."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from terrain_demo.frame import Frame
from terrain_demo.world.flight import Flight

DEFAULT_FRAMES = 600
_WARM_UP_FRAMES = 3  # a driver compiles shaders on their first use


@dataclass(frozen=True)
class Sample:
    path_seconds: float
    seconds: float  # waiting for tiles is left out, so that a cold start times the same as a warm one
    cpu_seconds: float
    loading_seconds: float
    triangles: int
    draw_calls: int
    texture_loads: int


class Timedemo:
    def __init__(self, frame: Frame, flight: Flight, frames: int, span: float | None = None) -> None:
        """The frames are spread evenly over the path, or over its first `span` seconds."""
        self._frame, self._flight = frame, flight
        span = min(span or math.inf, flight.path.duration)
        # The end of a loop is its start again.
        steps = frames if flight.path.loop else max(frames - 1, 1)
        self.times = [span * index / steps for index in range(frames)]
        self.samples: list[Sample] = []
        self._warm_up = _WARM_UP_FRAMES

    @property
    def is_done(self) -> bool:
        return len(self.samples) == len(self.times)

    def step(self, size: tuple[int, int], present: Callable[[], None] = lambda: None) -> None:
        frame, at = self._frame, self.times[len(self.samples)]
        loads = frame.renderer.textures.loads
        started = time.perf_counter()
        pose = self._flight.pose(at)
        posing = time.perf_counter() - started
        report = frame.draw(pose, size, patience=math.inf, seconds=at)
        present()
        frame.renderer.finish()
        seconds = time.perf_counter() - started - report.loading_seconds
        if self._warm_up:
            self._warm_up -= 1
            return
        triangles = report.draw_list.triangles
        frame.statistics.record(seconds, triangles)
        self.samples.append(
            Sample(
                at,
                seconds,
                posing + report.cpu_seconds,
                report.loading_seconds,
                triangles,
                report.draw_calls,
                frame.renderer.textures.loads - loads,
            )
        )
