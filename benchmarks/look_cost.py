"""What the default look costs beside the bare terrain: the same timedemo frames of each path, in turn."""

import argparse
from contextlib import closing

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
    parser.add_argument("--places", type=int, default=12, help="spread over each path")
    places = parser.parse_args().places
    default = Settings()
    bare = Settings(texture_0=False, draw_sky=False, draw_props=False, shadows=False)
    world, context = open_world(None, default), offscreen_context()
    print("| Path | Default | Bare | Ratio | Triangles |\n" + "|---" * 5 + "|")
    with closing(Engine(context, world, default)) as full, closing(Engine(context, world, bare)) as plain:
        for file in sorted(SHIPPED_PATHS.glob("*.pth")):
            flight = Flight(path_for(world, file.name), world.land)
            times = spread(flight.path, places)
            demos = [Timedemo(engine, flight, times) for engine in (full, plain)]
            while not demos[0].is_done:
                for demo in demos:
                    demo.step(default.size)
            ours, theirs = (figures(demo.samples) for demo in demos)
            print(
                f"| {file.name} | {1000 / ours['fps']:.0f} ms | {1000 / theirs['fps']:.0f} ms "
                f"| {theirs['fps'] / ours['fps']:.2f} | {ours['triangles_mean'] / 1000:.0f}k |",
                flush=True,
            )


if __name__ == "__main__":
    main()
