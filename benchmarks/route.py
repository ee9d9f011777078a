"""A route's film with tracks of up to 500,000 points: its figures, and what it costs to open and to draw.

GALLIUM_NOOP=1 python -m benchmarks.route N44W072.hgt
"""

import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from art import hike
from terrain_demo.base.geometry import Floats
from terrain_demo.camera.choice import chosen_path
from terrain_demo.camera.flight import Flight
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.tracks.smoothing import lengths_along
from terrain_demo.world.tracks.track import MAX_POINTS
from terrain_demo.world.world import open_world

_FRAMES = 600
_HEADING = (
    "| Track | Points | Distance: found, true | Open | Plan | Overlays: median, 99% | Frame: median, 99% |"
)


def tracks(land: Path) -> dict[str, Floats]:
    """Return the true places of each, with a fix for every second."""
    world = open_world(land, Settings())
    globe = world.globe
    assert globe
    walked = hike.walk(lambda north, east: world.land.ground(*globe.to_map(north, east)))
    dense = np.linspace(0, len(walked) - 1, MAX_POINTS)
    turn = np.linspace(0, 12 * np.pi, MAX_POINTS)
    spiral = (3000 + 500 * turn + 150 * np.sin(90 * turn)) * np.exp(1j * turn)
    heights = world.land.ground(*globe.to_map(*hike.degrees(spiral.real - 12_000, spiral.imag + 20_000)))
    return {
        "A day's walk": walked,
        "The same, slowly": np.column_stack(
            [np.interp(dense, range(len(walked)), each) for each in walked.T]
        ),
        "A long spiral": np.column_stack([spiral.real - 12_000, spiral.imag + 20_000, heights]),
    }


def measure(land: Path, file: Path, true_metres: float) -> str:
    settings, started = Settings(path=str(file), draw_stats=False, quality="high"), time.thread_time()
    world = open_world(land, settings)
    opened = time.thread_time()
    flight = Flight(chosen_path(world, settings), world.land)
    planned, overlays, frames = time.thread_time(), [], []
    with closing(Engine(offscreen_context(), world, settings)) as engine:
        for start in (0, flight.path.duration / 2, flight.path.duration - _FRAMES / 180):
            engine.draw_settled(engine.follow(flight, start), settings.size, start)
            for seconds in start + np.arange(_FRAMES // 3) / 60:
                before = time.thread_time()
                report = engine.draw_live(engine.follow(flight, seconds), settings.size, seconds)
                frames.append(time.thread_time() - before)
                overlays.append(report.stages.get("hud", 0))
                time.sleep(1 / 60)
    assert world.track
    costs = ("{:.2f}, {:.2f} ms".format(*1000 * np.percentile(each, (50, 99))) for each in (overlays, frames))
    return (
        f"{world.track.route.totals.distance / 1000:.2f}, {true_metres / 1000:.2f} km "
        f"| {opened - started:.1f} s | {planned - opened:.2f} s | {' | '.join(costs)}"
    )


def main(land: Path) -> None:
    print(_HEADING + "\n" + "|---" * 7 + "|")
    for name, places in tracks(land).items():
        with TemporaryDirectory() as folder:
            file = Path(folder, "track.gpx")
            file.write_text(hike.gpx(hike.with_noise(places)), encoding="utf-8")
            row = measure(land, file, lengths_along(places[:, :2])[-1])
        print(f"| {name} | {len(places):,} | {row} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
