"""`bench --live` over a map with large layers: 100,000 features of each kind, and a line of 500,000 points.

python -m benchmarks.layers [--null-driver] LAND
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

from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world

FEATURES, LINE_POINTS = 100_000, 500_000
HEADING = "| Layer | Read in | fps | CPU: median, 99%, worst | Scale | Resident |"
ROW = (
    "| {fps:.1f} | {cpu_ms_median:.1f}, {cpu_ms_p99:.1f}, {cpu_ms_max:.1f} ms | {render_scale_mean:.2f} "
    "| {peak_rss_mb:.0f} MB |"
)


def write_layers(land: Path, folder: Path) -> dict[str, Path]:
    """Write GeoJSON files that are spread over the whole of a map."""
    world, random = open_world(land, Settings()), np.random.default_rng(1)
    size = world.bounds[1]
    places = random.uniform(0, size, (FEATURES, 1, 2))
    turns = np.exp(2j * np.pi * np.arange(7) / 6)
    share = np.linspace(0, 1, LINE_POINTS)[:, None]
    shapes = {
        "points": ("Point", places[:, 0]),
        "lines": (
            "LineString",
            places + random.normal(0, size.min() / 2000, (FEATURES, 8, 2)).cumsum(axis=1),
        ),
        "areas": (
            "Polygon",
            (places + size.min() / 1000 * np.column_stack([turns.real, turns.imag]))[:, None],
        ),
        "one line": (
            "LineString",
            [size * (0.5 + 0.45 * np.sin(share * (41, 53))) + random.normal(0, 2, (LINE_POINTS, 2))],
        ),
    }
    files = {}
    for name, (kind, metres) in shapes.items():
        latitudes, longitudes = world.globe.to_degrees(*np.moveaxis(metres, -1, 0))
        features = [
            {
                "type": "Feature",
                "properties": {"name": f"No. {number}"},
                "geometry": {"type": kind, "coordinates": each},
            }
            for number, each in enumerate(np.stack([longitudes, latitudes], axis=-1).round(6).tolist())
        ]
        files[name] = folder / f"{name}.geojson"
        files[name].write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("land", type=Path, help="a georeferenced map")
    parser.add_argument("--null-driver", action="store_true", help="draw nothing, at 60 frames a second")
    parser.add_argument("--seconds", default="20", help="of each flight")
    arguments = parser.parse_args()
    driver = {"GALLIUM_NOOP": "1"} if arguments.null_driver else {}
    print(HEADING + "\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, layer in {"none": "none", **write_layers(arguments.land, Path(folder))}.items():
            started = time.perf_counter()
            open_world(arguments.land, Settings(layers=str(layer)))
            reading = time.perf_counter() - started
            command = [sys.executable, "-m", "terrain_demo", "bench", "--live", arguments.land]
            command += ["--seconds", arguments.seconds, "--set", f"LAYERS={layer}", "--overwrite"]
            command += [
                "--json",
                file := Path(folder, "live.json"),
                *(["--set", "MAX_FPS=60"] if driver else []),
            ]
            subprocess.run(command, env=os.environ | driver, capture_output=True, check=True)
            print(f"| {name} | {reading:.1f} s " + ROW.format(**json.loads(file.read_text())), flush=True)


if __name__ == "__main__":
    main()
