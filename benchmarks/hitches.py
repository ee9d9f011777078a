"""The longest frame after each thing that a person may do in flight, until the picture is sharp again.

Run it in a window, on a driver that takes no time:
GALLIUM_NOOP=1 xvfb-run -s "-screen 0 1280x720x24" python -m benchmarks.hitches
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from terrain_demo.app.screen import Screen
from terrain_demo.base.memory import tune_malloc
from terrain_demo.camera.choice import path_for
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.interpreter import Origin
from terrain_demo.engine import Engine
from terrain_demo.live.frames import LiveFrame
from terrain_demo.settings import Settings
from terrain_demo.world.world import BUILT_IN, open_world

SAVE = "saving the world file"
EVENTS = [
    "echo nothing",
    "goto -750 -1365 220",
    "fire",
    "crater -750 -1200 60 15",
    "raise -750 -900 800 200",
    "undo 2",
    "goto 60000 40000",
    "goto -50 385",
    SAVE,
    "TIME_OF_DAY 9",
    "QUALITY medium",
    "QUALITY auto",
    "DRAW_WATER 0",
    "LOD_ERROR 1",
    "FOG 0",
    "WIREFRAME 1",
    "WIREFRAME 0; DEBUG_VIEW lod",
    "DEBUG_VIEW none; DRAW_GRAPH 1",
    "DRAW_MAP 1",
    "RENDER_SCALE 0.5",
    "PATH Canyon",
]
MIN_FRAMES = 90  # a saved file is noticed within a second


def main() -> None:
    folder = tempfile.mkdtemp()
    os.environ.update(XDG_STATE_HOME=folder, XDG_CACHE_HOME=folder)
    tune_malloc()
    console = new_console(settings := Settings(max_fps=60))
    file, frames = Path(shutil.copy(BUILT_IN, folder)), list[LiveFrame]()
    world, screen = open_world(file, settings), Screen(settings.size, False, False)
    from terrain_demo.app.flythrough import Flythrough

    def script() -> Iterator[None]:
        for event in ["", *EVENTS]:
            frames.clear()
            os.utime(file) if event == SAVE else console.run_script(
                event, "event", Origin(folder=Path(folder))
            )
            while len(frames) < MIN_FRAMES or engine.is_rebuilding or not frames[-1].report.full_detail:
                yield
            worst = max(frames, key=lambda each: each.cpu_seconds)
            stage = max(worst.report.stages, key=worst.report.stages.get)
            busy = max(each.busy_seconds for each in frames)
            if event:
                print(
                    f"| {event} | {1000 * worst.cpu_seconds:.1f} | {stage} | {1000 * busy:.1f} |", flush=True
                )

    print("| Event | Worst frame: CPU ms | Its longest stage | Worst frame: elapsed ms |\n|---|---|---|---|")
    with closing(screen), closing(Engine(screen.context, world, settings)) as engine:
        flythrough, steps = Flythrough(screen, engine, path_for(world), console), script()
        flythrough.frames.on_frame = frames.append
        flythrough.run(is_done=lambda: next(steps, True) is True)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
