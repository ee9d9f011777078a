"""One lap of use in a window, again and again. Memory, threads and GL objects should stay flat. Linux only.

A lap goes through every weather and a whole day, with edits, walking, the menu, labels and three reloads.
It ends as it began, so that laps can be compared. Arguments that are not listed here go to terrain-demo.
It needs a display: xvfb-run -s "-screen 0 1280x720x24" python -m benchmarks.soak
"""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.flight import resident_mb
from terrain_demo import cli
from terrain_demo.app.screen import Screen
from terrain_demo.sky.weather import WEATHERS
from terrain_demo.world.world import BUILT_IN

HEADINGS = "Minute", "Frames", "Resident", "Most resident", "Threads", "Open files", "GL objects", "Most"


class User:
    """Works the window by its keyboard."""

    def __init__(self, window) -> None:
        from pyglet.window import key  # only once the program has set pyglet's options

        self._send, self._key = window.dispatch_event, key

    def hold(self, name: str) -> None:
        self._send("on_key_press", getattr(self._key, name), 0)

    def release(self, name: str) -> None:
        self._send("on_key_release", getattr(self._key, name), 0)

    def tap(self, *names: str) -> None:
        for name in names:
            self.hold(name)
            if motion := getattr(self._key, f"MOTION_{name}", None):
                self._send("on_text_motion", motion)
            self.release(name)

    def run(self, line: str) -> None:
        self.tap("GRAVE")
        self._send("on_text", line)
        self.tap("ENTER", "ESCAPE")


def lap(user: User, world: Path) -> Iterator[float]:
    """Act, and yield the seconds to wait before going on. They come to under a minute."""
    user.run("play Castle; LABELS 1; TIME_OF_DAY 4; TIME_SPEED 80")
    for weather in WEATHERS:
        user.run(f"WEATHER {weather}")
        yield 3
    os.utime(world)
    yield 4

    user.run("TIME_SPEED 0; TIME_OF_DAY 10; goto -400 0 330 0 -40; raise -700 300 200 90")
    for _ in range(4):
        user.run("fire")
        user.tap("F7")
        yield 1
    user.run("DEBUG_VIEW none; DRAW_MAP 1; DRAW_GRAPH 1")
    os.utime(world)
    yield 4
    user.tap(*"ZZZZZ")

    for place in ("-150 330 300 0", "-950 900 260 90"):  # the castle's gate, and a wood
        user.run(f"goto {place}; walk")
        user.hold("W")
        yield 5
        user.tap("SPACE")
        yield 1
        user.release("W")
    user.tap("F", "H", "TAB", "RIGHT", "DOWN", "DOWN", "ENTER", "DOWN")
    yield 2
    user.tap("ENTER", "UP", "UP", "TAB", "H")
    user.run("SCREEN_WIDTH 480; SCREEN_HEIGHT 270")
    user.hold("PERIOD")
    os.utime(world)
    yield 4
    user.release("PERIOD")

    user.run("SCREEN_WIDTH 640; SCREEN_HEIGHT 360; DRAW_MAP 0; DRAW_GRAPH 0; LABELS 0")
    user.run("WEATHER fair; TIME_OF_DAY 16.6; goto -700 215 312 74 -5")
    yield 12  # for unused textures to go


class Soak:
    """Runs the laps from the program's own frames, and prints a row at the end of each."""

    def __init__(self, world: Path, minutes: float, pace: float) -> None:
        self._world, self._minutes, self._pace = world, minutes, pace
        self._lap: Iterator[float] | None = None
        self._started = self._next_step = 0.0
        self._frames: list[tuple[float, int]] = []  # of this lap: resident megabytes, and GL objects

    def after_frame(self, screen: Screen, gl_objects: int) -> None:
        now = time.monotonic()
        self._started = self._started or now
        self._frames.append((resident_mb(os.getpid(), "VmRSS"), gl_objects))
        if now < self._next_step:
            return
        self._lap = self._lap or lap(User(screen.window), self._world)
        if seconds := next(self._lap, None):
            self._next_step = now + seconds / self._pace
            return
        self._print_row(minute := (now - self._started) / 60)
        self._lap, self._frames = None, []
        if minute >= self._minutes:
            screen.stop()

    def _print_row(self, minute: float) -> None:
        megabytes, objects = zip(*self._frames, strict=True)
        counts = [len(list(Path("/proc/self", folder).iterdir())) for folder in ("task", "fd")]
        memory = f"{megabytes[-1]:.0f} MB", f"{max(megabytes):.0f} MB"
        print_cells(f"{minute:.1f}", len(objects), *memory, *counts, objects[-1], max(objects))


def print_cells(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20, help="the lap that passes this is the last")
    parser.add_argument("--pace", type=float, default=1, help="a factor on the speed of each lap")
    options, words = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder  # for the journal
        world, show = Path(shutil.copy(BUILT_IN, folder)), Screen.show
        soak = Soak(world, options.minutes, options.pace)

        def watched(screen, engine):
            show(screen, engine)
            soak.after_frame(screen, engine.renderer.device.object_count)

        Screen.show = watched
        print_cells(*HEADINGS)
        print_cells(*["---"] * len(HEADINGS))
        raise SystemExit(cli.main([str(world), "--size", "640x360", *words]))


if __name__ == "__main__":
    main()
