"""What the timedemo, the sweep and the peak search share, and the plain timedemo as one of them."""

import platform
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from terrain_demo.capture import results
from terrain_demo.capture.limits import forced_rate, limits
from terrain_demo.capture.results import Result
from terrain_demo.capture.timedemo import Present, Sample, Timedemo
from terrain_demo.capture.workload import workload
from terrain_demo.frame import Frame, Report
from terrain_demo.settings import Settings
from terrain_demo.world.flight import Flight
from terrain_demo.world.path import FlightPath


@contextmanager
def changed(settings: Settings, **changes: Any) -> Iterator[None]:
    before = {name: getattr(settings, name) for name in changes}
    try:
        for name, value in changes.items():
            setattr(settings, name, value)
        yield
    finally:
        for name, value in before.items():
            setattr(settings, name, value)


class Trial(ABC):
    """It is run a frame at a time, so that a window can answer in between."""

    def __init__(self, frame: Frame, settings: Settings, path: FlightPath, present: Present | None) -> None:
        """`present` shows the frame in a window, if there is one."""
        self._frame, self._settings, self._path, self._present = frame, settings, path, present
        frame.world.works.play(
            path.events, 0.0
        )  # the camera's clearance is planned over the land as it starts
        self._flight = Flight(path, frame.world.land)

    @property
    @abstractmethod
    def step_count(self) -> int | None: ...

    @abstractmethod
    def steps(self) -> Iterator[None]: ...

    @abstractmethod
    def result(self) -> Result:
        """Once all its steps are taken."""

    @abstractmethod
    def rows(self) -> list[Result]:
        """For CSV and the chart."""

    @staticmethod
    @abstractmethod
    def summary(result: Result) -> str: ...

    def _demo(self, times: list[float], warm_up: bool = True) -> Timedemo:
        return Timedemo(self._frame, self._flight, times, warm_up)

    def _step(self, demo: Timedemo) -> Report:
        return demo.step(self._settings.size, self._present or (lambda: None))

    def _circumstances(self, kind: str, samples: list[Sample]) -> Result:
        """What every result says besides its figures."""
        renderer, cap = self._frame.renderer, None
        if self._present:
            cap = forced_rate(renderer, self._present, [each.seconds for each in samples])
        return {
            "version": results.VERSION,
            "kind": kind,
            "land": self._frame.world.name,
            "path": self._path.name,
            "size": list(self._settings.size),
            "window": self._present is not None,
            "renderer": renderer.name,
            "driver": renderer.driver,
            "system": f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
            "limits": limits(samples, renderer.name, cap),
            "peak_rss_mb": results.peak_rss_mb(),
            "settings": self._settings.listing(),
        }


class Runs(Trial):
    """The timedemo, once or several times."""

    summary = staticmethod(results.summary)

    def __init__(
        self,
        frame: Frame,
        settings: Settings,
        path: FlightPath,
        present: Present | None,
        times: list[float],
        count: int = 1,
    ) -> None:
        super().__init__(frame, settings, path, present)
        self._times, self._count = times, count
        self._runs: list[list[Sample]] = []

    @property
    def step_count(self) -> int:
        return len(self._times) * self._count

    def steps(self) -> Iterator[None]:
        for run in range(self._count):
            if run:  # or it would find meshes that the first run had to make
                self._frame.change_world(self._frame.world)
            demo = self._demo(self._times)
            self._runs.append(demo.samples)
            while not demo.is_done:
                self._step(demo)
                yield

    def result(self) -> Result:
        return {
            **self._circumstances("timedemo", [sample for run in self._runs for sample in run]),
            **workload(self._frame.world, self._path, self._times, self._settings),
            **results.figures_of_runs(self._runs),
        }

    def rows(self) -> list[Result]:
        return results.frame_rows(self._runs)
