"""A path as a fixed set of settled frames, timed until the GPU has finished each one."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from terrain_demo.frame import Frame
from terrain_demo.world.flight import Flight
from terrain_demo.world.path import FlightPath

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


def spread(path: FlightPath, frames: int, span: float | None = None) -> list[float]:
    """Times spread evenly over a path, or over its first `span` seconds."""
    span = min(span or math.inf, path.duration)
    steps = frames if path.loop else max(frames - 1, 1)  # the end of a loop is its start again
    return [span * index / steps for index in range(frames)]


class Timedemo:
    def __init__(self, frame: Frame, flight: Flight, times: list[float]) -> None:
        self._frame, self._flight, self.times = frame, flight, times
        self.samples: list[Sample] = []
        self._warm_up = _WARM_UP_FRAMES

    @property
    def is_done(self) -> bool:
        return len(self.samples) == len(self.times)

    def step(self, size: tuple[int, int], present: Callable[[], None] = lambda: None) -> None:
        frame, at = self._frame, self.times[len(self.samples)]
        started = time.perf_counter()
        pose = frame.follow(self._flight, at)
        posing = time.perf_counter() - started
        report = frame.draw(pose, size, patience=math.inf, seconds=at)
        present()
        frame.renderer.finish()
        seconds = time.perf_counter() - started - report.loading_seconds
        if self._warm_up:
            self._warm_up -= 1
            return
        triangles = report.draw_list.triangles
        frame.statistics.record(seconds, triangles, report.cpu_seconds)
        self.samples.append(
            Sample(
                at,
                seconds,
                posing + report.cpu_seconds,
                report.loading_seconds,
                triangles,
                report.draw_calls,
                report.texture_loads,
            )
        )
