"""The base class of the timedemo, the sweep and the peak search, and the plain timedemo itself."""

import platform
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from terrain_demo.bench import results
from terrain_demo.bench.limits import forced_rate, limits
from terrain_demo.bench.results import Result
from terrain_demo.bench.timedemo import Present, Sample, Timedemo
from terrain_demo.bench.workload import workload
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import FlightPath
from terrain_demo.engine import Engine, FrameReport
from terrain_demo.settings import Settings


@contextmanager
def changed(settings: Settings, **changes: Any) -> Iterator[None]:
    """Change some settings for the length of a `with` block."""
    before = {name: getattr(settings, name) for name in changes}
    try:
        for name, value in changes.items():
            setattr(settings, name, value)
        yield
    finally:
        for name, value in before.items():
            setattr(settings, name, value)


class Trial(ABC):
    """A benchmark that runs one frame at a time, so that a window can handle events in between."""

    step_count = 0  # how often `steps` will yield; 0 if that is not known in advance

    def __init__(self, engine: Engine, settings: Settings, path: FlightPath, present: Present | None) -> None:
        """`present` shows the frame in a window, if there is one."""
        self._engine, self._settings, self._path, self._present = engine, settings, path, present
        # The camera's clearance is planned over the land as it is at the path's start.
        engine.world.history.play(path.events, 0.0)
        self._flight = Flight(path, engine.world.land)

    @abstractmethod
    def steps(self) -> Iterator[None]:
        """Run the benchmark, and yield after each frame."""

    @abstractmethod
    def result(self) -> Result:
        """Return the result for the JSON file. Call this once `steps` has finished."""

    @abstractmethod
    def rows(self) -> list[Result]:
        """Return the rows of the CSV file and the chart."""

    @staticmethod
    @abstractmethod
    def summary(result: Result) -> str:
        """Return a result as text for the terminal."""

    def _demo(self, times: list[float], warm_up: bool = True) -> Timedemo:
        return Timedemo(self._engine, self._flight, times, warm_up)

    def _step(self, demo: Timedemo) -> FrameReport:
        return demo.step(self._settings.size, self._present or (lambda: None))

    def _metadata(self, kind: str, samples: list[Sample]) -> Result:
        """Return the fields that every result has: what was run, on which machine, and its limits."""
        renderer, cap = self._engine.renderer, None
        if self._present:
            cap = forced_rate(renderer, self._present, [each.seconds for each in samples])
        return {
            "version": results.VERSION,
            "kind": kind,
            "land": self._engine.world.name,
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
    """The plain timedemo, run `count` times."""

    summary = staticmethod(results.summary)

    def __init__(
        self,
        engine: Engine,
        settings: Settings,
        path: FlightPath,
        present: Present | None,
        times: list[float],
        count: int = 1,
    ) -> None:
        super().__init__(engine, settings, path, present)
        self._times, self._count = times, count
        self._runs: list[list[Sample]] = []
        self.step_count = len(times) * count

    def steps(self) -> Iterator[None]:
        for run in range(self._count):
            if run:  # or it would find meshes that the first run had to make
                self._engine.change_world(self._engine.world)
            demo = self._demo(self._times)
            self._runs.append(demo.samples)
            while not demo.is_done:
                self._step(demo)
                yield

    def result(self) -> Result:
        return {
            **self._metadata("timedemo", [sample for run in self._runs for sample in run]),
            **workload(self._engine.world, self._path, self._times, self._settings),
            **results.figures_of_runs(self._runs),
        }

    def rows(self) -> list[Result]:
        return results.frame_rows(self._runs)
