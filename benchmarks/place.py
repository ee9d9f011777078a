"""How soon a downloaded place is on screen, over a slow line on loopback, and how soon it opens again.

    python -m benchmarks.place N44W072.hgt

The tiles are cut from that file, with fine noise so that they are as large as real ones. It needs a display.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from terrain_demo.base.folders import SHIPPED
from terrain_demo.terrain.dem.elevation import read_elevation
from tests.support.services import Services, match

LATENCY, BITS_A_SECOND = 0.05, 20e6
SHOWN = "wait 2; echo SHOWN"  # once the first frames have been drawn


def ground_of(file):
    """Return a function for an elevation file's heights at latitudes and longitudes, and its middle."""
    read = read_elevation(file)
    a, _, c, _, e, f = read.placement[:6]
    rows, columns = read.heights.shape

    def ground(latitude, longitude):
        (row, down), (column, across) = (
            np.divmod(np.clip(each - 0.5, 0, side - 1.001), 1)
            for each, side in (((latitude - f) / e, rows), ((longitude - c) / a, columns))
        )
        corners = [read.heights[row.astype(int) + y, column.astype(int) + x] for y in (0, 1) for x in (0, 1)]
        north, south = (west + (east - west) * across for west, east in (corners[:2], corners[2:]))
        heights = north + (south - north) * down
        return heights + np.random.default_rng(0).normal(0, 0.1, heights.shape)

    return ground, (f + e * rows / 2, c + a * columns / 2)


def timed(words, environment, folder, last_line):
    """Run the window, and return the seconds until it shows land and until it prints `last_line`."""
    command = [sys.executable, "-m", "terrain_demo", *words, "--set", "MUSIC=none", "--exec", SHOWN]
    began, shown = time.perf_counter(), None
    with subprocess.Popen(
        command, env=environment, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as program:
        try:
            for line in program.stdout:
                shown = shown or ("SHOWN" in line and time.perf_counter() - began)
                if shown and last_line in line:
                    return shown, time.perf_counter() - began
        finally:
            program.terminate()
    raise SystemExit(f"the window ended early: {line}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("file", type=Path, help="an elevation file in degrees, at least 40 km wide")
    parser.add_argument("--zoom", type=int, default=15, help="the finest that the server has")
    parser.add_argument("--size", default="1280x720")
    arguments = parser.parse_args()
    ground, middle = ground_of(arguments.file)
    with closing(Services(ground, arguments.zoom)) as server, tempfile.TemporaryDirectory() as folder:
        server.matches, server.cog_side = [match("Summit", *middle)], 4500
        place, size = ["--place", "Summit"], ["--size", arguments.size]
        environment = os.environ | server.environment | {"PYTHONPATH": str(SHIPPED), "no_proxy": "127.0.0.1"}
        environment |= {"XDG_CACHE_HOME": f"{folder}/cache", "XDG_STATE_HOME": f"{folder}/state"}
        cache = Path(folder, "cache", "terrain-demo")

        # One untimed run has the server cut its tiles, and the program compile its kernels and shaders.
        timed([*place, *size], environment, folder, "Downloaded")
        for part in ("places", "downloads", "names"):
            (cache / part).rename(cache / f"old {part}")
        server.latency, server.bytes_a_second, server.sent, server.asked = LATENCY, BITS_A_SECOND / 8, 0, []

        shown, whole = timed([*place, *size], environment, folder, "Downloaded")
        print(f"first start   land on screen {shown:5.1f} s, all downloaded {whole:5.1f} s", end=", ")
        print(f"{server.sent / 1e6:.1f} MB in {len(server.asked)} requests")
        heights, cover = (next(cache.glob(f"places/*/{name}.tif")) for name in ("heights", "cover"))
        asked = len(server.asked)
        for name, words in (("second start", place), ("local files", [heights, "--set", f"COVER={cover}"])):
            shown = min(timed([*words, *size], environment, folder, "SHOWN")[0] for _ in range(2))
            print(f"{name:<14}land on screen {shown:5.1f} s, {len(server.asked) - asked} requests")


if __name__ == "__main__":
    main()
