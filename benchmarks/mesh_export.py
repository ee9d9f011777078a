"""Time, size and true error of `export -o land.glb` as a map grows. 16385 needs 2 GB of disk."""

import argparse
import os
import re
import tempfile
import time
from pathlib import Path

import numpy as np
import trimesh
from matplotlib.tri import LinearTriInterpolator, Triangulation

import terrain_demo as td
from benchmarks.large_maps import CELL, write_map

PROBES = 200_000


def measure(folder: Path, side: int, error: float | None) -> str:
    write_map(folder / "map.tif", side)
    file, seconds = folder / "land.glb", []
    with td.Terrain(folder / "map.tif") as land:
        land.export(file, region=(0, 0, 100, 100), texture=0)  # loads the kernels
        for texture in (0, None):
            started = time.perf_counter()
            printed = land.export(file, error=error, texture=texture)
            seconds.append(time.perf_counter() - started)
        mesh = trimesh.load(file, force="mesh", process=False)
        east, up, south = mesh.vertices.T
        x, y = CELL * np.random.default_rng(0).integers(0, side, (2, PROBES))
        surface = LinearTriInterpolator(Triangulation(east, -south, mesh.faces), up)
        worst = np.abs(surface(x, y) - land.height(x, y)).max()
    claim = re.search(r"within (.+?) samples", printed)[1]
    figures = f"{len(mesh.faces):,}", claim, f"{worst:.2f}", *(f"{each:.1f}" for each in seconds)
    return f"| {side:,}² | {' | '.join(figures)} | {file.stat().st_size / 1e6:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sides", type=int, nargs="+", default=[1025, 4097, 16385])
    parser.add_argument("--error", type=float, help="metres; without it, the export chooses")
    arguments = parser.parse_args()
    print("| Map | Triangles | Within | Worst of the map's samples, m | Mesh, s | With its texture, s | MB |")
    print("|---" * 7 + "|")
    for side in arguments.sides:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_CACHE_HOME"] = os.environ["XDG_STATE_HOME"] = folder
            print(measure(Path(folder), side, arguments.error), flush=True)


if __name__ == "__main__":
    main()
