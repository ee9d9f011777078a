"""Writes the files that `benchmarks.commands` works on: python -m benchmarks.command_inputs FOLDER

They are unlike those that the program was tuned on: oblong, of odd sizes, and with a sea and holes.
"""

import json
import sys
from pathlib import Path

import numpy as np
import rasterio
from PIL import Image

from art import hike

STEP = 1 / 3600  # degrees between samples
CRATERS, FIXES, MARKERS, KEYS = 1000, 200_000, 300, 3000


def hills(rows, columns, seed):
    """Return filtered noise from -100 to 1,500 m, mirrored to fill any size."""
    frequency = np.hypot(*np.meshgrid(np.fft.rfftfreq(900), np.fft.fftfreq(900)))
    noise = np.fft.rfft2(np.random.default_rng(seed).normal(size=(900, 900)))
    block = np.fft.irfft2(noise / (frequency + 0.004) ** 2.2)[:rows, :columns].astype(np.float32)
    block = (block - block.min()) / np.ptp(block) * 1600 - 100
    return np.pad(block, [(0, rows - len(block)), (0, columns - block.shape[1])], "reflect")


def write_map(file, heights):
    """Write a GeoTIFF in degrees, with a hole, whose middle is where the made-up hike is."""
    rows, columns = heights.shape
    heights[rows // 5 : rows // 4, columns // 5 : columns // 4] = -9999
    west, north = hike.ORIGIN[1] - STEP * columns / 2, hike.ORIGIN[0] + STEP * rows / 2
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(STEP, 0, west, 0, -STEP, north)}
    with rasterio.open(file, "w", "GTiff", columns, rows, 1, dtype="float32", nodata=-9999, **place) as out:
        out.write(heights, 1)


def write_track(file, fixes, radius):
    """Write a wavy loop, with a fix for each second."""
    turn = np.linspace(0, 2 * np.pi, fixes)
    line = radius * (1 + 0.1 * np.sin(23 * turn)) * np.exp(1j * turn)
    places = np.column_stack([line.real, line.imag, np.zeros(fixes)])
    file.write_text(hike.gpx(hike.with_noise(places), waypoints=()))


def write_all(folder):
    random = np.random.default_rng(5)
    for name, shape, fixes, radius in (
        ("small", (203, 331), 2000, 1500),
        ("large", (3701, 5303), 20_000, 9e3),
    ):
        np.save(folder / f"{name}.npy", heights := hills(*shape, seed=len(shape) + fixes))
        write_map(folder / f"{name}.tif", heights)
        write_track(folder / f"{name}.gpx", fixes, radius)
    write_track(folder / "tenfold.gpx", FIXES, 40_000)

    kinds = {"mountain": {"height": 700}, "hills": {"height": 120}, "lake": {}, "forest": {}, "fields": {}}
    markers = [
        {"kind": kind, "at": random.integers(-15_000, 15_000, 2).tolist(), "radius": 900, **more}
        for kind, more in [*kinds.items()] * (MARKERS // len(kinds))
    ]
    (folder / "tenfold.yaml").write_text(json.dumps({"seed": 8, "markers": markers}))
    craters = [{"crater": [*at, 300, 20]} for at in random.integers(2000, 5000, (CRATERS, 2)).tolist()]
    (folder / "tenfold.edits").write_text(json.dumps({"edits": craters}))
    keys = [{"t": t, "at": [40 * t, 50_000, 2000], "heading": 90, "pitch": -10} for t in range(KEYS)]
    (folder / "tenfold.pth").write_text(json.dumps({"keys": keys}))

    for name, count, side in (("small", 4, 300), ("large", 1, 3000), ("tenfold", 40, 300)):
        (textures := folder / f"{name}-textures" / "LOD1").mkdir(parents=True)
        for number in range(count):
            grey = np.uint8((hills(side, side, number % 2) + 100) / 6.3)
            Image.fromarray(grey).convert("RGB").save(textures / f"{number}.png", compress_level=1)


if __name__ == "__main__":
    write_all(Path(sys.argv[1]))
