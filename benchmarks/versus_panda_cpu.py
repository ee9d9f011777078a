"""The CPU that a moving frame costs us and Panda3D's ShaderTerrainMesh, on a driver that takes no time.

Both fly the same line over the bare White Mountains, off screen, at 60 Hz and 180 m/s, in turn. Each is set
to about 1.5 pixels of measured error, as `versus_panda` found. Panda's cheapest chunk size is reported.
"""

import argparse
import multiprocessing
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.versus_panda import FAR, FOV, SIZE, lands
from terrain_demo.base.geometry import Floats, Pose, View
from terrain_demo.engine import Engine
from terrain_demo.live.process import smooth_process
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.scene import Ahead
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.world import World

FRAMES, RATE, SPEED, ROUNDS = 300, 60, 180, 2
LOD_ERROR, TRIANGLE_WIDTH, CHUNK_SIZES = 3.0, 5.0, (16, 32, 64, 128)
BARE = dict.fromkeys(("v_shading", "shadows", "texture_0", "fog", "draw_sky", "draw_stats"), False)


def pose_at(frame: int) -> Pose:
    along = 5000 + SPEED * frame / RATE / 2**0.5
    return Pose((along, along, 1700.0), 45, -10)


def flown(draw: Callable[[int], None]) -> Floats:
    """The mean milliseconds a frame: of this thread, and of the whole process."""
    before, due = np.array([time.thread_time(), time.process_time()]), time.perf_counter()
    for frame in range(FRAMES):
        draw(frame)
        time.sleep(max(due + (frame + 1) / RATE - time.perf_counter(), 0))
    return ([time.thread_time(), time.process_time()] - before) * 1000 / FRAMES


def ours(samples: Path) -> Floats:
    heights, cell = lands(samples)["N44W072.hgt"]
    settings = Settings(**BARE, quality="low", lod_error=LOD_ERROR, view_distance=FAR)
    with closing(
        Engine(offscreen_context(), World.of_map(Heightmap(heights, (cell, cell))), settings)
    ) as engine:

        def draw(frame: int) -> None:
            engine.draw_live(
                pose_at(frame), SIZE, ahead=Ahead(pose_at(frame // 6 * 6 + RATE), is_certain=True)
            )
            engine.finish()

        engine.draw_settled(pose_at(0), SIZE)
        with smooth_process():
            return flown(draw)


def panda(samples: Path) -> Floats:
    from benchmarks.panda_terrain import PandaTerrain

    terrain, costs = PandaTerrain(*lands(samples)["N44W072.hgt"], SIZE), []
    for chunk in CHUNK_SIZES:
        terrain.configure(chunk, TRIANGLE_WIDTH, lit=False)
        terrain.draw(View(pose_at(0), SIZE, FOV, FAR))
        costs.append(flown(lambda frame: terrain.draw(View(pose_at(frame), SIZE, FOV, FAR))))
    return min(costs, key=lambda cost: cost[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="a folder with N44W072.hgt and panda_heightfield.png")
    samples, os.environ["GALLIUM_NOOP"] = parser.parse_args().samples, "1"
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as process:
        rounds = [[process.submit(each, samples).result() for each in (ours, panda)] for _ in range(ROUNDS)]
    print("| | Ours | ShaderTerrainMesh | Ratio |\n|---|---|---|---|")
    for name, (mine, theirs) in zip(
        ("The frame thread", "All threads"), np.mean(rounds, axis=0).T, strict=True
    ):
        print(f"| {name} | {mine:.2f} ms | {theirs:.2f} ms | {mine / theirs:.2f} |")


if __name__ == "__main__":
    main()
