"""Peak polygon throughput, beside a bare loop that draws the same triangles from one static buffer.

It finds the load as `bench --peak` does, with nothing but the ground in the picture. Real frames, with the
camera moving, then take turns with the bare loop, which has the same shaders and state and only clears and
draws. The aim is 90% of the bare loop.
"""

import argparse
import time
from collections.abc import Callable
from contextlib import closing
from ctypes import c_int32, c_ssize_t
from pathlib import Path
from unittest.mock import patch

import numpy as np

from terrain_demo.base.progress import progress_bar
from terrain_demo.bench.peak import Peak
from terrain_demo.bench.results import figures
from terrain_demo.bench.timedemo import LEAD_IN, Timedemo
from terrain_demo.bench.trials import changed
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.cli import values
from terrain_demo.engine import Engine, FrameReport
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world

ONLY_GROUND = dict.fromkeys(("draw_sky", "draw_props", "draw_water", "draw_stats", "flares"), False)
MIN_SECONDS = 0.2  # of the bare loop in each turn, so that a GPU's queue is full for most of it


def bare_loop(engine: Engine, redraw: Callable[[], FrameReport]) -> tuple[int, float]:
    """Its triangles and seconds.

    The last frame is drawn again to copy its draws. The loop runs within the last of them, in its state.
    """
    calls = len(redraw().draw_list.batches)  # a frame after a move may also draw the sky's tables
    device = engine.loaded.resources.device
    target = engine.renderer.target.framebuffer
    real = engine.picture()
    context, real_draw = device.context, device.draw_ranges
    draws, buffers, background, timed = [], [], [], []

    def loop(frames: int) -> float:
        started = time.perf_counter()
        for _ in range(frames):
            target.clear(*background)
            for array, count in draws:
                array.render(vertices=count)
        context.finish()
        return time.perf_counter() - started

    def copying(array, addresses, start, stop):
        if not draws:
            background.extend(np.frombuffer(target.read((0, 0, 1, 1), components=4), np.uint8) / 255)
        pool_buffers = engine.loaded.resources.buffers(engine.loaded.scene.tree.pool)
        ((vertices, *layout),), pool = (
            pool_buffers.content,
            np.frombuffer(pool_buffers.indices.read(), np.uint32),
        )
        counts, offsets, bases = (
            (kind * stop).from_address(address)[start:]
            for kind, address in zip((c_int32, c_ssize_t, c_int32), addresses, strict=True)
        )
        listed = np.concatenate(
            [pool[at // 4 :][:count] + base for count, at, base in zip(counts, offsets, bases, strict=True)]
        )
        buffers.extend([context.buffer(vertices.read()), context.buffer(listed)])
        content = [(buffers[-2], *layout)]
        draws.append(
            (context.vertex_array(array.program, content, buffers[-1], skip_errors=True), len(listed))
        )
        if len(draws) < calls:
            real_draw(array, addresses, start, stop)
        else:
            frames = max(2, round(MIN_SECONDS / loop(1)))  # and that one is its warm-up
            timed.append((frames * sum(count for _, count in draws) // 3, loop(frames)))

    with patch.object(device, "draw_ranges", copying):
        redraw()
    for each in (*(array for array, _ in draws), *buffers):
        each.release()
    assert np.abs(engine.picture().astype(int) - real).max() <= 1, "the bare loop drew another picture"
    return timed[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("land", nargs="*", type=Path)
    parser.add_argument("--size", type=values.size, default="1280x720")
    parser.add_argument("--turns", type=values.frames, default=3, help="of three real frames and a bare loop")
    arguments = parser.parse_args()
    width, height = map(int, arguments.size)
    settings = Settings(screen_width=width, screen_heigth=height, vsync=False, max_fps=0, **ONLY_GROUND)
    world = open_world(arguments.land, settings)
    path = path_for(world)
    with closing(Engine(offscreen_context(), world, settings)) as engine:
        search = Peak(engine, settings, path, None, frames=2)
        with progress_bar("finding the peak", 0, "frames") as bar:
            for _ in search.steps():
                bar.update()
        found = search.result()
        print(search.summary(found), flush=True)

        times = [found["path_seconds"] + index * LEAD_IN for index in range(3 * arguments.turns)]
        demo, bare = Timedemo(engine, Flight(path, world.land), times, warm_up=False), []

        def redraw() -> FrameReport:
            return engine.draw_settled(demo.samples[-1].pose, settings.size, demo.samples[-1].path_seconds)

        with changed(settings, lod="distance", scale_distance=found["peak"]["scale_distance"]):
            while not demo.is_done:
                for _ in range(3):
                    demo.step(settings.size)
                bare.append(bare_loop(engine, redraw))
    real, (triangles, seconds) = figures(demo.samples), np.sum(bare, axis=0)
    ours, theirs = real["triangles_per_second"], triangles / seconds
    print(
        "\n| Triangles in a frame | Real frame, a second | Bare loop, a second | Share |\n" + "|---" * 4 + "|"
    )
    print(f"| {real['triangles_mean']:,.0f} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.0%} |")


if __name__ == "__main__":
    main()
