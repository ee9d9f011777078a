"""Time to the first picture, and peak memory, of the real program in a window. Linux with X11 only."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import ImageGrab


def measure(words: list[str], seconds: float) -> tuple[float, float]:
    """From launch until the (otherwise black) screen shows a picture, and peak MB after `seconds`."""
    with tempfile.TemporaryDirectory() as caches:  # so that the driver's shader cache is cold
        started = time.perf_counter()
        command = [sys.executable, "-m", "terrain_demo", *words]
        with subprocess.Popen(command, env={**os.environ, "XDG_CACHE_HOME": caches}) as program:
            try:
                while not np.asarray(ImageGrab.grab((300, 500, 400, 600))).any():
                    if program.poll() is not None:
                        raise SystemExit("the program ended before it drew anything")
                    time.sleep(0.05)
                first_picture = time.perf_counter() - started
                time.sleep(seconds)
                status = Path(f"/proc/{program.pid}/status").read_text()
            finally:
                program.kill()
    time.sleep(0.2)  # for its window to go
    return first_picture, int(status.split("VmHWM:")[1].split()[0]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=150, help="of flight before memory is read")
    arguments, words = parser.parse_known_args()
    runs = [measure(words, seconds) for seconds in (0, 0, arguments.seconds)]
    print(f"first picture: {statistics.median(first for first, _ in runs):.2f} s (median of three)")
    print(f"peak resident after {arguments.seconds:g} s: {runs[-1][1]:.0f} MB")


if __name__ == "__main__":
    main()
