"""The real program in a real window: start-up, steadiness and memory. Linux only.

It is started with empty caches, the driver's included, and then again with what that run left in them.
Arguments that are not listed here go to terrain-demo.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np


def watched_program(words: list[str]) -> None:
    """Runs terrain-demo, and prints for each frame on screen the time and whether it had full detail."""
    from terrain_demo.app.screen import Screen
    from terrain_demo.cli import main
    from terrain_demo.engine import Engine

    draw, show, reports = Engine.draw_live, Screen.show, []

    def noting_draw(*arguments):
        reports[:] = [draw(*arguments)]
        return reports[0]

    def noting_show(*arguments):
        show(*arguments)
        print(time.time(), int(reports[0].full_detail), flush=True)

    Engine.draw_live, Screen.show = noting_draw, noting_show
    main(words)


def resident_mb(pid: int, field: str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def fly(words: list[str], caches: str, seconds: float) -> None:
    command = [sys.executable, "-m", "benchmarks.flight", "--watched", *words]
    with tempfile.TemporaryFile("w+") as log:
        started = time.time()
        with subprocess.Popen(command, env={**os.environ, "XDG_CACHE_HOME": caches}, stdout=log) as program:
            try:
                over_time = []
                for _ in range(10):
                    time.sleep(seconds / 10)
                    over_time.append(resident_mb(program.pid, "VmRSS"))
                peak = resident_mb(program.pid, "VmHWM")
            finally:
                program.kill()
        log.seek(0)
        shown, settled = np.loadtxt(log).T
    shown -= started
    full = f"{shown[settled.argmax()]:.1f} s" if settled.any() else "never"
    flying = slice(settled.argmax(), None)  # start-up has its own figures
    frames = np.diff(shown[flying]) * 1000
    median, p99 = np.percentile(frames, [50, 99])
    print(
        f"  first picture {shown[0]:.1f} s, full detail {full}; {settled[flying].mean():.0%} of later frames"
    )
    print(f"  later frames: median {median:.0f} ms, 99th percentile {p99:.0f} ms, ratio {p99 / median:.2f}")
    print(
        f"  resident: {peak:.0f} MB at most, and at each tenth of the flight",
        *(f"{each:.0f}" for each in over_time),
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--seconds", type=float, default=30, help="of flight with cold caches")
    parser.add_argument(
        "--straight", type=float, metavar="KM", help="fly this far in a line, in those seconds"
    )
    parser.add_argument("--watched", action="store_true", help=argparse.SUPPRESS)
    arguments, words = parser.parse_known_args()
    if arguments.watched:
        watched_program(words)
        return
    with tempfile.TemporaryDirectory() as caches:
        if arguments.straight:
            line = Path(caches) / "line.pth"
            end = f"{{t: {arguments.seconds}, at: [{-1000 * arguments.straight}, 0, 900], pitch: -8}}"
            line.write_text(f"keys: [{{t: 0, at: [0, 0, 900], pitch: -8}}, {end}]")
            words += ["--path", str(line)]
        print("cold caches")
        fly(words, caches, arguments.seconds)
        print("warm caches")
        fly(words, caches, 12)


if __name__ == "__main__":
    main()
