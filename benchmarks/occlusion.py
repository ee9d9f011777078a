"""What flood visibility removes and saves on each built-in path: the same frames, on and off in turn."""

import argparse
from contextlib import closing

import numpy as np

from terrain_demo.bench.results import figures
from terrain_demo.bench.timedemo import Timedemo
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import spread
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.flight_files import SHIPPED_PATHS
from terrain_demo.world.world import open_world


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", default=sorted(file.name for file in SHIPPED_PATHS.glob("*.pth")))
    parser.add_argument("--places", type=int, default=24, help="spread over each path")
    arguments, settings = parser.parse_args(), Settings()
    world = open_world(None, settings)
    print("| Path | Triangles removed | Frame: on | Off | Our CPU, on: median | Mean |\n" + "|---" * 6 + "|")
    with closing(Engine(offscreen_context(), world, settings)) as engine:
        for name in arguments.paths:
            flight = Flight(path_for(world, name), world.land)
            times = spread(flight.path, arguments.places)
            demos = [(is_on, Timedemo(engine, flight, times)) for is_on in (True, False)]
            for turn in range(len(times)):
                pictures = []
                # The first pays for new meshes, so they take turns at that.
                for settings.occlusion, demo in demos[:: -1 if turn % 2 else 1]:
                    demo.step(settings.size)
                    pictures.append(engine.picture()[settings.size[1] // 5 :])  # under the statistics
                assert np.array_equal(*pictures), f"the pictures differ at {times[turn]} s"
            on, off = (figures(demo.samples) for _, demo in demos)
            mean = 1000 * np.mean([sample.cpu_seconds for sample in demos[0][1].samples])
            print(
                f"| {flight.path.name} | {1 - on['triangles_mean'] / off['triangles_mean']:.0%} "
                f"| {1000 / on['fps']:.0f} ms | {1000 / off['fps']:.0f} ms "
                f"| {on['cpu_ms_median']:.2f} ms | {mean:.1f} ms |",
                flush=True,
            )


if __name__ == "__main__":
    main()
