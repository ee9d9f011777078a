"""The peak search: raising the polygons in a frame until polygons a second stop growing."""

import math
from collections.abc import Iterator

from terrain_demo.base.errors import UserError
from terrain_demo.bench import results
from terrain_demo.bench.results import Result
from terrain_demo.bench.timedemo import LEAD_IN, Present, Sample, Timedemo
from terrain_demo.bench.trials import Trial, changed
from terrain_demo.camera.path import FlightPath, spread
from terrain_demo.engine import Engine
from terrain_demo.lod.rules import TooMuchDetail
from terrain_demo.settings import Settings

PEAK_FRAMES = 8  # at each load
_PLACES = 4  # views tried along the path; the one with the most polygons is used
_FIRST_RADIUS = (
    32  # cells at full resolution; each load has √2 times the radius, and about twice the polygons
)
_MAX_LOADS = 16
_MIN_LOAD_RATIO = 1.25  # a load is skipped unless it has this many times the last one's polygons
_MIN_GAIN = 1.05  # throughput must grow by this factor to count
_MAX_FLAT_LOADS = 2  # the search ends after this many loads with no gain
ENDINGS = {
    "levelled": "Throughput stopped growing.",
    "land": "Throughput had not levelled off when the land in sight ran out of polygons. Try a larger land.",
    "memory": "Throughput had not levelled off at the most polygons that a frame may hold.",
}


def has_levelled(rates: list[float]) -> bool:
    """Return whether the last few throughputs gain too little on the best before them."""
    return len(rates) > _MAX_FLAT_LOADS and max(rates[-_MAX_FLAT_LOADS:]) < _MIN_GAIN * max(
        rates[:-_MAX_FLAT_LOADS]
    )


class Peak(Trial):
    """Times the same few frames with ever finer regular grids, and reports the highest throughput."""

    def __init__(
        self, engine: Engine, settings: Settings, path: FlightPath, present: Present | None, frames: int
    ) -> None:
        super().__init__(engine, settings, path, present)
        self._frames, self._start, self._ending = frames, 0.0, "land"
        self._loads: dict[float, list[Sample]] = {}  # by SCALE_DISTANCE
        first = _FIRST_RADIUS * max(engine.land.cell)
        radii = (float(f"{first * math.sqrt(2) ** load:.3g}") for load in range(_MAX_LOADS))
        self._radii = list(dict.fromkeys(min(radius, engine.view_distance) for radius in radii))

    def steps(self) -> Iterator[None]:
        places = self._demo(spread(self._path, _PLACES))
        while not places.is_done:
            self._step_at(self._radii[0], places)
            yield
        fullest = max(places.samples, key=lambda sample: sample.triangles)
        if not fullest.triangles:
            raise UserError(f"{self._path.name}: shows no ground within VIEW_DISTANCE. Give another --path.")
        self._start = fullest.path_seconds
        try:
            yield from self._raise_load([self._start + index * LEAD_IN for index in range(self._frames)])
        except TooMuchDetail:
            self._ending = "memory"

    def _raise_load(self, times: list[float]) -> Iterator[None]:
        """Time the frames at each radius in turn, until throughput levels off. Yield after each frame."""
        polygons = 0
        for radius in self._radii:
            demo = self._demo(times, warm_up=False)
            self._step_at(radius, demo)
            yield
            if (
                demo.samples[0].triangles < _MIN_LOAD_RATIO * polygons
            ):  # or a small land would seem to level off
                continue
            while not demo.is_done:
                self._step_at(radius, demo)
                yield
            self._loads[radius], polygons = demo.samples, demo.samples[0].triangles
            if has_levelled([row["triangles_per_second"] for row in self.rows()]):
                self._ending = "levelled"
                return

    def _step_at(self, radius: float, demo: Timedemo) -> None:
        with changed(self._settings, lod="distance", scale_distance=radius):
            self._step(demo)

    def rows(self) -> list[Result]:
        names = ("triangles_mean", "triangles_per_second", "fps", "frame_ms_median", "cpu_ms_median")
        loads = {radius: results.figures(samples) for radius, samples in self._loads.items()}
        return [
            {"scale_distance": radius} | {name: figures[name] for name in names}
            for radius, figures in loads.items()
        ]

    def result(self) -> Result:
        rows = self.rows()
        peak = max(rows, key=lambda row: row["triangles_per_second"])
        return self._metadata("peak", self._loads[peak["scale_distance"]]) | {
            "frames": self._frames,
            "path_seconds": self._start,
            "triangles_per_second": peak["triangles_per_second"],
            "peak": peak,
            "ending": self._ending,
            "points": rows,
        }

    @staticmethod
    def summary(result: Result) -> str:
        head = ("SCALE_DISTANCE", "polygons", "mean frame", "polygons a second")
        rows = [
            (
                f"{point['scale_distance']:g}",
                f"{point['triangles_mean']:,.0f}",
                f"{1000 / point['fps']:.2f} ms",
                f"{point['triangles_per_second']:,.0f}",
            )
            for point in result["points"]
        ]
        peak = "peak: {triangles_per_second:,.0f} polygons a second, at {triangles_mean:,.0f} a frame"
        ending = [peak.format(**result["peak"]), ENDINGS[result["ending"]]]
        table = results.table([head, *rows])
        return "\n".join([*results.heading(result), "", *table, "", *ending, *results.notes(result)])
