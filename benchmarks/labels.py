"""What labels cost the frame thread in a live flight, with none, with summits, and with 100,000 named points.

GALLIUM_NOOP=1 python -m benchmarks.labels N44W072.hgt
"""

import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.engine import Engine
from terrain_demo.live.process import smooth_process
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.landmarks import NamedPoints
from terrain_demo.world.world import open_world

SECONDS, FPS, POINTS = 15, 60, 100_000


def main() -> None:
    world, context = open_world([Path(each) for each in sys.argv[1:]], Settings()), offscreen_context()
    flight = Flight(path_for(world), world.land)
    points = np.random.default_rng(0).uniform(world.bounds[0], world.bounds[1], (POINTS, 2))
    crowded = replace(world, named_points=(NamedPoints([f"Spring {n}" for n in range(POINTS)], points),))
    print("| Labels | Frame thread's CPU in ms: median | p99 | worst |\n|---|---|---|---|")
    for name, land, labels in (("none", world, False), ("summits", world, True), ("crowd", crowded, True)):
        settings, costs = Settings(labels=labels, draw_stats=False, quality="low"), []
        with closing(Engine(context, land, settings)) as engine, smooth_process():
            engine.draw_settled(flight.pose(0), settings.size, is_timed=True)
            for frame in range(SECONDS * FPS):
                due, started = time.perf_counter() + 1 / FPS, time.thread_time()
                engine.draw_live(flight.pose(frame / FPS), settings.size, frame / FPS)
                costs.append(1000 * (time.thread_time() - started))
                engine.finish()
                time.sleep(max(due - time.perf_counter(), 0))
        print(
            f"| {name} | " + " | ".join(f"{each:.2f}" for each in np.percentile(costs, (50, 99, 100))) + " |"
        )


if __name__ == "__main__":
    main()
