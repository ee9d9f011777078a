"""The depth mask beside reading back the whole depth buffer, for the same probes, in turn.

Each is timed from a drawn frame until its answers are there. The stall is how long the call holds the
program up when the frame is still being drawn, as it is in a flight.
"""

import math
import time
from contextlib import closing

import numpy as np

from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.effects.depth_mask import DepthMask
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world

TURNS = 15


def main() -> None:
    settings = Settings(flares=False, draw_stats=False, draw_water=False)
    world, luck = open_world(None, settings), np.random.default_rng(0)
    pose = Flight(path_for(world), world.land).pose(0)
    print("| Probes | Mask: cost, stall | Read-back: cost, stall |\n|---|---|---|")
    with closing(Engine(offscreen_context(), world, settings)) as engine:
        renderer, listed = engine.renderer, engine.draw_settled(pose, settings.size).draw_list
        for count in (1, 8, 64):
            mask = DepthMask(listed.view)
            for right, up in luck.uniform(-0.4, 0.4, (count, 2)):
                mask.post(tuple(np.array([right, up, 1]) @ listed.view.axes * 500), 8)

            def examine(mask=mask):
                renderer.glows.measure_probes(mask, renderer.world, listed.near, frozenset())

            def read_back(mask=mask):
                data = renderer.world.framebuffer.read(attachment=-1, dtype="f4")
                depth = np.frombuffer(data, np.float32)[: math.prod(settings.size)].reshape(
                    settings.size[::-1]
                )
                for x, y, radius, _ in np.array(mask.probes).astype(int).tolist():
                    (depth[y - radius : y + radius, x - radius : x + radius] > 0.5).mean()

            def timed(way, is_drawn):
                engine.draw_settled(pose, settings.size)
                if is_drawn:
                    renderer.finish()
                started = time.perf_counter()
                way()
                if is_drawn:
                    renderer.finish()
                return 1000 * (time.perf_counter() - started)

            turns = [
                [timed(way, drawn) for way in (examine, read_back) for drawn in (1, 0)] for _ in range(TURNS)
            ]
            print(
                "| {} | {:.2f}, {:.2f} ms | {:.2f}, {:.1f} ms |".format(count, *np.median(turns, axis=0)),
                flush=True,
            )


if __name__ == "__main__":
    main()
