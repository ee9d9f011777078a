"""`bench --live`: a path in real time, as a person sees it, with streaming and everything else counted."""

import numpy as np

from terrain_demo.base.errors import counted, printable
from terrain_demo.base.stopwatch import STAGES
from terrain_demo.bench import results
from terrain_demo.bench.results import Result
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.path import FlightPath
from terrain_demo.camera.pilot import Pilot
from terrain_demo.engine import Engine
from terrain_demo.live.frames import LiveFrame, LiveFrames
from terrain_demo.live.process import smooth_process
from terrain_demo.settings import Settings

_FIGURES = "frame_ms", "busy_ms", "cpu_ms"
_ROW = np.dtype(
    [(name, "f8") for name in (*_FIGURES, "render_scale", "triangles", "full_detail", "held", *STAGES)]
)


class LiveBench:
    """Collects a live flight's frames until the path has run for `seconds`."""

    def __init__(self, engine: Engine, settings: Settings, path: FlightPath, seconds: float | None) -> None:
        self._engine, self._settings, self._path = engine, settings, path
        self._seconds, self._flown = seconds or path.duration, 0.0
        self._rows: list[tuple[float, ...]] = []  # plain numbers, which the garbage collector passes over
        self._size = settings.size
        # A software renderer's timer queries miss the time that it spends on pixels.
        engine.renderer.timers.is_on = not engine.is_software

    @property
    def is_done(self) -> bool:
        return self._flown >= self._seconds

    def record(self, frame: LiveFrame) -> None:
        report = frame.report
        times = (1000 * frame.seconds, 1000 * frame.busy_seconds, 1000 * frame.cpu_seconds)
        stages = [1000 * each for each in report.stages.values()]
        self._rows.append(
            (*times, frame.scale, report.draw_list.triangles, report.full_detail, frame.is_held, *stages)
        )
        self._flown += 0 if frame.is_held else frame.seconds

    def run_off_screen(self) -> None:
        """Fly with no window. Each frame waits for the GPU, as a swap would."""
        engine = self._engine
        frames = LiveFrames(engine, Pilot(engine.world, self._path), self._settings)
        frames.on_frame = self.record
        frames.draw(self._size, engine.finish_off_screen)
        with smooth_process():
            while not self.is_done:
                frames.move(frames.begin(), Controls())
                frames.draw(self._size, engine.finish_off_screen)

    def rows(self) -> list[Result]:
        return [dict(zip(_ROW.names or (), row, strict=True)) for row in np.array(self._rows, _ROW).tolist()]

    def result(self, window_size: tuple[int, int] | None) -> Result:
        """Return the figures. Frame times include the warm-up; rates and shares do not."""
        engine, frames = self._engine, np.array(self._rows, _ROW)
        flown, is_sharp = frames[frames["held"] == 0], frames["full_detail"] > 0
        weights, seconds = flown["frame_ms"], float(flown["frame_ms"].sum()) / 1000
        ranks = {"median": 50, "p99": 99, "max": 100}
        return {
            "version": results.VERSION,
            "kind": "live",
            "land": engine.world.name,
            "path": self._path.name,
            "size": window_size or self._size,
            "window": window_size is not None,
            "renderer": engine.renderer_name,
            "driver": engine.renderer.driver,
            "settings": self._settings.listing(),
            "quality": engine.quality_name,
            "frames": len(flown),
            "seconds": seconds,
            "fps": len(flown) / seconds,
            **{
                f"{name}_{rank}": float(np.percentile(frames[name], at))
                for name in _FIGURES
                for rank, at in ranks.items()
            },
            "cpu_ms_mean": float(flown["cpu_ms"].mean()),
            "full_detail_share": float(np.average(flown["full_detail"], weights=weights)),
            "seconds_to_full_detail": float(frames["frame_ms"][: is_sharp.argmax() + 1].sum()) / 1000
            if is_sharp.any()
            else None,
            "render_scale_mean": float(np.average(flown["render_scale"], weights=weights)),
            "triangles_mean": float(flown["triangles"].mean()),
            "stage_ms_mean": {name: float(flown[name].mean()) for name in STAGES},
            "gpu_pass_ms_mean": {
                name: 1000 * each for name, each in engine.renderer.timers.mean_seconds.items() if each
            },
            "peak_rss_mb": results.peak_rss_mb(),
        }


def summary(result: Result) -> str:
    """Return a live result as text."""

    def listed(times: dict[str, float]) -> str:
        return ", ".join(f"{name} {each:.2f}" for name, each in times.items())

    sharp = result["seconds_to_full_detail"]
    lines = [
        f"{counted(result['frames'], 'frame')} in {{seconds:.1f}} s of live flight: {{fps:.1f}} fps",
        "frame time: median {frame_ms_median:.2f} ms, 99% {frame_ms_p99:.2f}, worst {frame_ms_max:.2f}",
        "the frame thread's CPU: median {cpu_ms_median:.2f} ms, 99% {cpu_ms_p99:.2f}, worst {cpu_ms_max:.2f}",
        "at full detail {full_detail_share:.1%} of the time"
        + ("" if sharp is None else f", and first after {sharp:.1f} s"),
        'QUALITY "{quality}" at a mean render scale of {render_scale_mean:.2f}',
        "{triangles_mean:,.0f} polygons a frame; {peak_rss_mb:.0f} MB resident",
        f"stages, in ms a frame: {listed(result['stage_ms_mean'])}",
    ]
    if result["gpu_pass_ms_mean"]:
        lines.append(f"passes on the GPU: {listed(result['gpu_pass_ms_mean'])}")
    return "\n".join([*results.heading(result), "", *(printable(line.format(**result)) for line in lines)])
