"""What each pass costs at each QUALITY, and what a frame at a new hour costs beside a settled one.

Each pass is waited for, which is the only way to time it in software. On a GPU, `bench --live` gives the same
from timer queries.
"""

import argparse
import time
from collections import defaultdict
from contextlib import closing

from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.engine import Engine
from terrain_demo.quality import QUALITIES
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.render.gl.timers import PassTimers
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world

PLACES = ("Default", 0), ("Default", 14), ("Canyon", 10), ("Farm_Loop", 15), ("Mountains", 10)
PASSES = "light", "shadows", "world", "clouds", "sky", "water", "effects", "tone map", "overlay"


class WaitingTimers(PassTimers):
    """Adds up each pass's seconds by the clock."""

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine.renderer.device)
        self.seconds: dict[str, float] = defaultdict(float)
        self._finish, self._name, self._started = engine.finish, "", 0.0

    def start(self, name: str) -> None:
        self._finish()
        self.seconds[self._name] += time.perf_counter() - self._started
        self._name, self._started = name, time.perf_counter()

    def stop(self) -> None:
        self.start("")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=3, help="at each of five places")
    frames, context = parser.parse_args().frames, offscreen_context()
    print(f"| ms | {' | '.join(PASSES)} | whole frame |\n" + "|---" * (len(PASSES) + 2) + "|")
    for quality in QUALITIES:
        settings = Settings(quality=quality, draw_stats=False)
        world = open_world(None, settings)
        with closing(Engine(context, world, settings)) as engine:
            timers = {"still": WaitingTimers(engine), "a new hour": WaitingTimers(engine)}
            whole = dict.fromkeys(timers, 0.0)
            for name, seconds in PLACES:
                pose, settings.time_of_day = Flight(path_for(world, name), world.land).pose(seconds), 16.6
                engine.renderer.timers = WaitingTimers(engine)
                engine.draw_settled(pose, settings.size)
                engine.wait_for_workers()
                for sun, engine.renderer.timers in timers.items():
                    started = time.perf_counter()
                    for frame in range(frames):
                        settings.time_of_day = 16.6 if sun == "still" else 16.5 - frame / 10
                        engine.draw_settled(pose, settings.size)
                    whole[sun] += time.perf_counter() - started
        for sun, each in timers.items():
            totals = [*(each.seconds[name] for name in PASSES), whole[sun]]
            cells = " | ".join(f"{1000 * total / frames / len(PLACES):.0f}" for total in totals)
            print(f"| {quality}, {sun} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
