"""A long flight in a window, with edits, reloads and resizes. Memory and GL objects should stay flat.

It needs a display: xvfb-run -s "-screen 0 1280x720x24" python -m benchmarks.soak
"""

import argparse
import os
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.flight import resident_mb
from terrain_demo import cli
from terrain_demo.app.screen import Screen
from terrain_demo.world.world import BUILT_IN

SCRIPT = (
    'alias shoot "fire; wait 15; fire; wait 15; fire; wait 15; undo 2; shoot"; shoot;'
    'alias resize "toggle SCREEN_WIDTH 480 640 333; toggle SCREEN_HEIGHT 270 360; wait 40; resize"; resize;'
    'alias views "toggle DEBUG_VIEW; toggle DRAW_MAP; toggle DRAW_GRAPH; wait 70; views"; views;'
    'alias weather "toggle WEATHER; wait 110; weather"; weather; TIME_SPEED 10'
)
RELOAD_EVERY, ROWS = 150.0, 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    seconds, show = 60 * parser.parse_args().minutes, Screen.show
    started = reloaded = time.monotonic()
    seen: list[list[tuple[float, int]]] = [[] for _ in range(ROWS)]

    def watched(screen, engine):
        nonlocal reloaded
        show(screen, engine)
        if (now := time.monotonic()) > started + seconds:
            screen.stop()
            return
        seen[int((now - started) / seconds * ROWS)].append(
            (resident_mb(os.getpid(), "VmRSS")[0], engine.renderer.device.object_count)
        )
        if now > reloaded + RELOAD_EVERY:
            reloaded = now
            os.utime(world)

    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder  # for the edits that quitting rescues
        world, Screen.show = Path(shutil.copy(BUILT_IN, folder)), watched
        status = cli.main([str(world), "--exec", SCRIPT])
    print(
        f"Exit status {status}\n\n| Minute | Frames | Most resident | Most GL objects |\n" + "|---" * 4 + "|"
    )
    for row, frames in enumerate(seen, start=1):
        megabytes, objects = map(max, zip(*frames or [(0, 0)], strict=True))
        print(f"| {row * seconds / ROWS / 60:g} | {len(frames)} | {megabytes:.0f} MB | {objects} |")


if __name__ == "__main__":
    main()
