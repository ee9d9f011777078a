"""Where a film's time goes: the whole of `video`, beside the encoder alone and beside drawing alone.

GALLIUM_NOOP=1 python -m benchmarks.film [LAND]     # the encoder should set the pace
python -m benchmarks.film --frames 12 [LAND]        # in software, drawing should
"""

import argparse
import itertools
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.capture import video_mp4
from terrain_demo.capture.video import DEFAULT_ANTIALIAS, DEFAULT_FPS, Film, render_film
from terrain_demo.engine import Engine
from terrain_demo.quality import quality_for_film
from terrain_demo.render.gl.context import is_software, offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world

SIZE = 1920, 1080


def seconds_of(function, *arguments):
    began = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("land", nargs="?", type=Path)
    parser.add_argument("--frames", type=int, default=300)
    arguments = parser.parse_args()
    context, count = offscreen_context(), arguments.frames
    in_software = is_software(context.info["GL_RENDERER"])
    settings = Settings(draw_stats=False, quality=quality_for_film(in_software), cache_mb=0)
    world = open_world(arguments.land, settings)
    flight = Flight(path_for(world), world.land)
    with closing(Engine(context, world, settings)) as engine, tempfile.TemporaryDirectory() as folder:
        # The first frame loads the whole view, which a film of any length does once.
        render_film(Film(Path(folder, "first.mp4"), SIZE, part=(0, 0)), engine, flight, settings)
        film = Film(Path(folder, "film.mp4"), SIZE, part=(1, count))
        whole = seconds_of(render_film, film, engine, flight, settings)
        print(f"video          {1000 * whole / count:7.1f} ms a frame")
        if not in_software:
            last = itertools.repeat(np.pad(engine.picture(), ((0, 0), (0, 0), (0, 1))), count)
            alone = seconds_of(video_mp4.write, Path(folder, "alone.mp4"), last, SIZE, DEFAULT_FPS, None, 0)
            print(f"encoder alone  {1000 * alone / count:7.1f} ms, {alone / whole:.0%} of that")
            return

        def draw(seconds):
            engine.draw_settled(flight.pose(seconds), SIZE, seconds, samples=DEFAULT_ANTIALIAS)
            engine.finish_off_screen()

        settings.lod_error *= DEFAULT_ANTIALIAS
        draw(middle := count / 2 / DEFAULT_FPS)
        alone = np.median([seconds_of(draw, middle) for _ in range(3)])
        print(f"drawing alone  {1000 * alone:7.1f} ms, {alone * count / whole:.0%} of that")


if __name__ == "__main__":
    main()
