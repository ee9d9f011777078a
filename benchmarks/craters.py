"""How soon a crater shows, and what a thousand of them cost a frame.

Two copies of the built-in world, one dug and one not, are drawn in turn from the same places.
"""

import math
import time
from contextlib import closing

import numpy as np

from terrain_demo.capture.results import figures
from terrain_demo.capture.timedemo import Timedemo
from terrain_demo.frame import Frame
from terrain_demo.geometry import Pose
from terrain_demo.gl.context import offscreen_context
from terrain_demo.land.edits import checked_edit
from terrain_demo.settings import Settings
from terrain_demo.world.flight import Flight
from terrain_demo.world.shots import shot_from
from terrain_demo.world.world import open_world

FARM, SPREAD, CRATERS = (-1050, -1365), 800, 1000


def shots(frame: Frame, settings: Settings) -> None:
    rows, works = [], frame.world.works
    for turn in range(6):
        pose = Pose((FARM[0] + 300, FARM[1], 220), 60 * turn, -30)
        report = frame.draw(pose, settings.size, math.inf)
        before = frame.depth(report)
        started = time.perf_counter()
        works.dig(shot_from(pose, frame.world.solids))
        report = frame.draw(pose, settings.size, 0)
        frame.renderer.finish()
        first, frames = time.perf_counter() - started, 1
        deeper = (frame.depth(report) - before)[settings.size[1] // 2, settings.size[0] // 2]
        started = time.perf_counter()
        while not frame.draw(pose, settings.size, 0).settled:
            frame.renderer.finish()
            frames += 1
        rows.append((deeper, 1000 * first, frames + 1, first + time.perf_counter() - started))
        works.replace(())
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
        closing(Frame(context, worlds[0], settings)) as clean,
        closing(Frame(context, worlds[1], settings)) as dug,
    ):
        shots(dug, settings)
        places = FARM + luck.uniform(-SPREAD, SPREAD, (CRATERS, 2))
        worlds[1].works.add([checked_edit("crater", x, y, 11, 4) for x, y in places], loudly=False)
        flight = Flight(worlds[0].path("Farm_Loop"), worlds[0].land)
        times = [flight.path.duration * place / 6 + step / 10 for place in range(6) for step in range(5)]
        demos = [Timedemo(frame, flight, times) for frame in (clean, dug)]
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
