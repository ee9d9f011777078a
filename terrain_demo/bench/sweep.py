"""The sweep: measured pixel error against frame time, for each LOD mode and tolerance on one path."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats
from terrain_demo.bench import results
from terrain_demo.bench.pixel_error import sampled_errors
from terrain_demo.bench.results import Result
from terrain_demo.bench.timedemo import Present, Timedemo
from terrain_demo.bench.trials import Trial, changed
from terrain_demo.camera.path import FlightPath
from terrain_demo.engine import Engine
from terrain_demo.lod.rules import TooMuchDetail
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import height_at

SWEEP_FRAMES = 8
GROUND_ONLY: dict[str, Any] = {"draw_props": False, "freeze": False}  # a tree is not an error in the ground
_TOLERANCES = (16.0, 8.0, 4.0, 2.0, 1.0)  # pixels
_RADII = (16, 32, 64, 128, 256)  # cells at full resolution
_MEASURED_PIXELS = 400_000  # for each setting, shared among its frames
_MIN_PIXELS = 2_000  # of a frame


@dataclass
class _Setting:
    """One LOD setting under test, with its timed frames and measured errors."""

    changes: dict[str, Any]
    demo: Timedemo
    errors: list[Floats] = field(default_factory=list)
    refusal: str = ""  # why it cannot be drawn, if it needs too many triangles

    @property
    def named(self) -> Result:
        return {name: self.changes.get(name) for name in ("lod", "lod_error", "scale_distance")}


class Sweep(Trial):
    """Times every LOD setting. They take turns at each frame, so a drift in speed affects them alike."""

    def __init__(
        self,
        engine: Engine,
        settings: Settings,
        path: FlightPath,
        present: Present | None,
        times: list[float],
    ) -> None:
        """`settings` must already include GROUND_ONLY."""
        super().__init__(engine, settings, path, present)
        cell = max(engine.land.cell)
        changes: list[dict[str, Any]] = [
            *({"lod": "error", "lod_error": pixels} for pixels in _TOLERANCES),
            *({"lod": "distance", "scale_distance": float(f"{cells * cell:.3g}")} for cells in _RADII),
            {"lod": "off"},
        ]
        self._times = times
        self._tried = [_Setting(each, self._demo(times, warm_up=each is changes[0])) for each in changes]
        self.step_count = len(times) * len(changes)

    def steps(self) -> Iterator[None]:
        for _ in self._times:
            for setting in self._tried:
                if not setting.refusal:
                    self._measure(setting)
                yield

    def _measure(self, setting: _Setting) -> None:
        """Time a setting's next frame, and measure its pixel error."""
        try:
            with changed(self._settings, **setting.changes):
                report = self._step(setting.demo)
        except TooMuchDetail as error:
            setting.refusal = str(error)
            return
        ground, pixels = partial(height_at, self._engine.land), _MEASURED_PIXELS // len(self._times)
        depth, view = self._engine.depth(report), report.draw_list.view
        setting.errors.append(sampled_errors(depth, view, ground, max(pixels, _MIN_PIXELS)))

    def rows(self) -> list[Result]:
        rows = []
        for setting in self._tried:
            if not setting.refusal and len(errors := np.concatenate(setting.errors)):
                figures = results.figures(setting.demo.samples)
                rows.append(
                    setting.named
                    | {
                        "error_px_p99": float(np.percentile(errors, 99)),
                        "error_px_p99_9": float(np.percentile(errors, 99.9)),
                        "frame_ms_mean": 1000 / figures["fps"],
                    }
                    | {name: figures[name] for name in ("frame_ms_median", "fps", "triangles_mean")}
                )
        return rows

    def result(self) -> Result:
        if not (rows := self.rows()):
            if all(setting.refusal for setting in self._tried):
                raise UserError(self._tried[0].refusal)
            raise UserError(f"{self._path.name}: shows no ground within VIEW_DISTANCE. Give another --path.")
        samples = [sample for setting in self._tried for sample in setting.demo.samples]
        return self._metadata("sweep", samples) | {
            "frames": len(self._times),
            "points": rows,
            "refused": [each.named | {"reason": each.refusal} for each in self._tried if each.refusal],
        }

    @staticmethod
    def summary(result: Result) -> str:
        head = ("", "error: 99%", "99.9%", "mean frame", "polygons")
        rows = [
            (
                label(point),
                f"{point['error_px_p99']:.2f} px",
                f"{point['error_px_p99_9']:.2f} px",
                f"{point['frame_ms_mean']:.2f} ms",
                f"{point['triangles_mean']:,.0f}",
            )
            for point in result["points"]
        ]
        skipped = [f"Skipped {label(each)}: too many triangles on this land." for each in result["refused"]]
        table = results.table([head, *rows])
        return "\n".join([*results.heading(result), "", *table, *skipped, *results.notes(result)])


def label(point: Result) -> str:
    """Return a point's LOD setting as it would be typed."""
    forms = {"error": "LOD_ERROR {lod_error:g}", "distance": "SCALE_DISTANCE {scale_distance:g}"}
    return forms.get(point["lod"], 'LOD "off"').format(**point)
