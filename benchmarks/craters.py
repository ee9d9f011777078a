"""How soon a crater shows, and what a thousand of them cost a frame.

Two copies of the built-in world, one dug and one not, are drawn in turn from the same places.
"""

import time
from contextlib import closing

import numpy as np

from terrain_demo.base.geometry import Pose
from terrain_demo.bench.results import figures
from terrain_demo.bench.timedemo import Timedemo
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.terrain.edits import checked_edit
from terrain_demo.world.shots import shot_from
from terrain_demo.world.world import open_world

FARM, SPREAD, CRATERS = (-1050, -1365), 800, 1000


def shots(engine: Engine, settings: Settings) -> None:
    rows, history = [], engine.world.history
    for turn in range(6):
        pose = Pose((FARM[0] + 300, FARM[1], 220), 60 * turn, -30)
        report = engine.draw_settled(pose, settings.size)
        before = engine.depth(report)
        started = time.perf_counter()
        history.dig(shot_from(pose, engine.world.solids))
        report = engine.draw_live(pose, settings.size)
        engine.finish()
        first, frames = time.perf_counter() - started, 1
        deeper = (engine.depth(report) - before)[settings.size[1] // 2, settings.size[0] // 2]
        started = time.perf_counter()
        while not engine.draw_live(pose, settings.size).full_detail:
            engine.finish()
            frames += 1
        rows.append((deeper, 1000 * first, frames + 1, first + time.perf_counter() - started))
        history.replace(())
    line = "The first frame after a shot is {:.1f} m deeper there, and takes {:.0f} ms with the shot. "
    print(
        (line + "All light and cover have followed by frame {:.0f}, in {:.1f} s.\n").format(
            *np.median(rows, axis=0)
        )
    )


def main() -> None:
    settings, context, luck = Settings(), offscreen_context(), np.random.default_rng(1)
    worlds = [open_world(None, settings) for _ in range(2)]
    with (
        closing(Engine(context, worlds[0], settings)) as clean,
        closing(Engine(context, worlds[1], settings)) as dug,
    ):
        shots(dug, settings)
        places = FARM + luck.uniform(-SPREAD, SPREAD, (CRATERS, 2))
        worlds[1].history.add([checked_edit("crater", x, y, 11, 4) for x, y in places], with_blast=False)
        flight = Flight(path_for(worlds[0], "Farm_Loop"), worlds[0].land)
        times = [flight.path.duration * place / 6 + step / 10 for place in range(6) for step in range(5)]
        demos = [Timedemo(engine, flight, times) for engine in (clean, dug)]
        while not demos[0].is_done:
            for demo in demos:
                demo.step(settings.size)
    before, after = (figures(demo.samples) for demo in demos)
    for name, each in (("No craters", before), (f"{CRATERS:,} craters", after)):
        print(
            f"{name}: {1000 / each['fps']:.1f} ms, {each['cpu_ms_median']:.2f} ms ours, "
            f"{each['triangles_mean']:,.0f} triangles"
        )
    print(f"A frame takes {before['fps'] / after['fps'] - 1:+.1%}")


if __name__ == "__main__":
    main()
