"""Timing a fixed set of settled frames along a path, each as it would cost in flight.

The frames lie far apart, and a jump finds the caches cold, which a flight never does. So each timed frame
follows an untimed lead-in, a sixtieth of a second earlier on the path. See docs/timedemo-method.md.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

from terrain_demo.base.geometry import Pose
from terrain_demo.camera.flight import Flight
from terrain_demo.engine import Engine, FrameReport
from terrain_demo.render.gl.context import is_software
from terrain_demo.render.gl.fences import Fences, unseen

DEFAULT_FRAMES = 600
LEAD_IN = 1 / 60  # seconds
_WARM_UP_FRAMES = 3  # a driver compiles shaders on their first use
_NOWHERE = Pose((0.0, 0.0, 0.0))

Present = Callable[[], None]


@dataclass(frozen=True)
class Sample:
    """The measurements of one timed frame."""

    path_seconds: float
    seconds: float  # waiting for tiles is left out, so that a cold start times the same as a warm one
    cpu_seconds: float  # our own work before the driver's
    loading_seconds: float  # all that was left out: the warm-up, the lead-in, and any waiting
    triangles: int
    draw_calls: int
    texture_loads: int
    submit_seconds: float = 0.0  # until the frame's last OpenGL call had returned
    pose: Pose = _NOWHERE


class Timedemo:
    """Times one frame at each of `times`, in seconds along a flight.

    Every step begins and ends with the GPU idle, so nothing that happens between steps is counted.
    """

    def __init__(self, engine: Engine, flight: Flight, times: list[float], warm_up: bool = True) -> None:
        self._engine, self._flight, self.times = engine, flight, times
        self.samples: list[Sample] = []
        self._warm_up = _WARM_UP_FRAMES if warm_up else 0
        # A software renderer draws on the cores that do our own work, so overlap would only slow both.
        self.overlaps = not is_software(engine.renderer_name)

    @property
    def is_done(self) -> bool:
        return len(self.samples) == len(self.times)

    def step(self, size: tuple[int, int], present: Present = lambda: None) -> FrameReport:
        """Draw and time the next frame, and add it to `samples`. `present` shows it in a window."""
        engine, at, begun = self._engine, self.times[len(self.samples)], time.perf_counter()
        before = abs(at - LEAD_IN)  # the first frame's lead-in lies just after it
        loads = self._lead_in(before, size, present)

        fences = Fences(engine.renderer) if self.overlaps else None
        if fences:  # as behind a swap chain, the GPU is still drawing the last frame when the next begins
            self._draw(before, size)
            present()
            last_frame = fences.place()
        started = time.perf_counter()
        pose = engine.follow(self._flight, at)
        posing = time.perf_counter() - started
        report = engine.draw_settled(pose, size, at, is_timed=True)
        present()
        submitted = time.perf_counter()
        started += report.loading_seconds
        if fences:
            this_frame = fences.place()
            fences.wait(last_frame)
            handed_over = time.perf_counter()
            fences.wait(this_frame)
        engine.finish()
        drained = time.perf_counter()
        # The slower of two stages sets a pipeline's pace.
        seconds = max(handed_over - started, drained - handed_over) if fences else drained - started

        triangles, cpu_seconds = report.draw_list.triangles, posing + report.cpu_seconds
        engine.statistics.record(seconds, triangles, report.stages)
        self.samples.append(
            Sample(
                path_seconds=at,
                seconds=seconds,
                cpu_seconds=cpu_seconds,
                loading_seconds=drained - begun - seconds,
                triangles=triangles,
                draw_calls=report.draw_calls,
                texture_loads=max(loads, report.texture_loads),
                submit_seconds=submitted - started,
                pose=pose,
            )
        )
        return report

    def _lead_in(self, at: float, size: tuple[int, int], present: Present) -> int:
        """Draw the untimed frame and let all work finish. Return the most textures loaded in one frame."""
        engine = self._engine
        engine.follow_settings()
        for _ in range(0 if self.samples else self._warm_up):
            self._draw(at, size)
            present()
        with unseen(engine.renderer):
            loads = self._draw(at, size).texture_loads
        engine.wait_for_workers()  # or they would take cores from the timed frame
        engine.finish()
        return loads

    def _draw(self, at: float, size: tuple[int, int]) -> FrameReport:
        return self._engine.draw_settled(self._engine.follow(self._flight, at), size, at, is_timed=True)
