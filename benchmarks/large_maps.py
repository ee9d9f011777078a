"""Time and memory as a map grows: preparing it, opening it again, and drawing it.

Each figure comes from a fresh process. Every size goes through the disk cache, so that they can be
compared, though the program keeps maps of up to 4097 x 4097 in memory. 16385 needs 2 GB of disk.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

CELL, PERIOD = 10.0, 1024


def write_map(file: Path, side: int) -> None:
    """The same mountains over and over, so that every size has the same view."""
    import rasterio

    north, east = np.meshgrid(np.fft.fftfreq(PERIOD), np.fft.rfftfreq(PERIOD), indexing="ij")
    spectrum = np.fft.rfft2(np.random.default_rng(1).normal(size=(PERIOD, PERIOD)))
    block = np.fft.irfft2(spectrum / (np.hypot(north, east) + 0.002) ** 2.3)
    band = np.tile((block - block.min()) / np.ptp(block) * 1200 + 200, side // PERIOD + 1)[:, :side]
    place = {"crs": "EPSG:32632", "transform": rasterio.Affine(CELL, 0, 420_000, 0, -CELL, 5_200_000)}
    options = {"dtype": "float32", "tiled": True, "compress": "deflate", "predictor": 3, "zlevel": 1}
    with rasterio.open(file, "w", "GTiff", side, side, 1, **place, **options) as dataset:
        for top in range(0, side, PERIOD):
            rows = band[: side - top].astype(np.float32)
            dataset.write(rows, 1, window=((top, top + len(rows)), (0, side)))


def measured_program(words: list[str]) -> None:
    """Runs terrain-demo, and prints its own peak memory last."""
    from terrain_demo.bench.results import peak_rss_mb
    from terrain_demo.cli import main
    from terrain_demo.terrain.dem import cache

    cache.MAX_IN_MEMORY = 0
    if status := main(words):
        sys.exit(status)
    print(peak_rss_mb())


def run(folder: Path, *words: object) -> tuple[float, str]:
    command = [sys.executable, "-m", "benchmarks.large_maps", *map(str, words)]
    started = time.perf_counter()
    output = subprocess.check_output(command, env={**os.environ, "XDG_CACHE_HOME": str(folder)}, text=True)
    return time.perf_counter() - started, output.rstrip().rpartition("\n")[2]


def measure(folder: Path, side: int, frames: int, size: str) -> str:
    file, path, results = folder / "map.tif", folder / "line.pth", folder / "results.json"
    run(folder, "--write", file, "--sides", side)  # apart, since a child inherits its parent's peak memory
    end = (side - 1) * CELL
    view = "heading: 45, pitch: -12"
    path.write_text(
        f"keys: [{{t: 0, at: [0, 0, 1700], {view}}}, {{t: 60, at: [{end}, {end}, 1700], {view}}}]"
    )
    preparing, preparing_mb = run(folder, "--measured", "info", file)
    reopening, _ = run(folder, "--measured", "info", file)
    # The smallest map must fill the view too.
    flight = ["--path", path, "--frames", frames, "--size", size, "--set", "VIEW_DISTANCE=8000"]
    _, flying_mb = run(folder, "--measured", "bench", file, "--headless", "--json", results, *flight)
    drawn = json.loads(results.read_text())
    return (
        f"| {side}² | {preparing:.1f} s | {preparing / side**2 * 1e9:.0f} ns | {float(preparing_mb):.0f} MB "
        f"| {reopening:.2f} s | {drawn['frame_ms_median']:.1f} ms | {float(flying_mb):.0f} MB |"
    )


def main() -> None:
    if sys.argv[1:2] == ["--measured"]:
        measured_program(sys.argv[2:])
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sides", type=int, nargs="+", default=[1025, 4097, 16385])
    parser.add_argument("--frames", type=int, default=100, help="from corner to corner")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--write", type=Path, metavar="F.tif", help="only save a map of the first size")
    arguments = parser.parse_args()
    if arguments.write:
        write_map(arguments.write, arguments.sides[0])
        return
    print("| Samples | Preparing | A sample | Peak | Reopening | Median frame | Peak in flight |")
    print("|---" * 7 + "|")
    for side in arguments.sides:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(Path(folder), side, arguments.frames, arguments.size), flush=True)


if __name__ == "__main__":
    main()
