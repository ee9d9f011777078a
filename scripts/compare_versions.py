"""Draw one scene with this Python and with another, and fail if the pictures differ.

Usage: compare_versions.py OTHER_PYTHON. The scene is a GeoTIFF with a glTF model and an OBJ model on it, so
it goes through the libraries that read rasters, read models, mesh the ground and draw.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import rasterio
from PIL import Image

MAX_LEVELS = 16  # of 255: a pixel that differs by more than this has changed
MAX_CHANGED_SHARE = 0.002

WORLD = """
map: {file: hills.tif}
props:
  - {model: castle, at: [640, 640]}
  - {model: pyramid.obj, at: [560, 540], heading: 20}
"""
PYRAMID = "v 0 0 0\nv 40 0 0\nv 40 0 40\nv 0 0 40\nv 20 35 20\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n"
# Importing every module finds a name that an old version lacks, even in code that draws nothing.
IMPORT_ALL = """
import importlib, pkgutil, terrain_demo
for module in pkgutil.walk_packages(terrain_demo.__path__, "terrain_demo."):
    if not module.name.endswith(("cocoa_window", "win32_window")):
        importlib.import_module(module.name)
"""


def write_scene(folder: Path) -> None:
    north, east = np.mgrid[:129, :129]
    heights = 100 + 30 * np.sin(east / 9) * np.cos(north / 13) + 4 * np.sin(east * north / 200)
    grid = {"crs": "EPSG:32632", "transform": rasterio.Affine(10, 0, 500_000, 0, -10, 5_000_000)}
    with rasterio.open(folder / "hills.tif", "w", "GTiff", 129, 129, 1, dtype="float32", **grid) as raster:
        raster.write(heights.astype(np.float32), 1)
    (folder / "pyramid.obj").write_text(PYRAMID)
    (folder / "world.yaml").write_text(WORLD)


def draw(python: str, folder: Path, name: str) -> np.ndarray:
    """Return the scene as that Python draws it, shape (rows, columns, 3). Each has a cache of its own."""
    words = f"shot world.yaml -o {name}.png --size 320x180 --camera=600,380,190,0,-18".split()
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder / f"{name}-cache")}
    subprocess.run([python, "-m", "terrain_demo", *words], cwd=folder, env=environment, check=True)
    with Image.open(folder / f"{name}.png") as picture:
        return np.asarray(picture.convert("RGB"), int)


def main(other_python: str) -> None:
    subprocess.run([other_python, "-c", IMPORT_ALL], check=True)
    folder = Path(mkdtemp(prefix="terrain-demo-versions-"))
    write_scene(folder)
    difference = np.abs(draw(sys.executable, folder, "newest") - draw(other_python, folder, "lowest"))
    changed = (difference.max(axis=2) > MAX_LEVELS).mean()
    if changed > MAX_CHANGED_SHARE:
        sys.exit(f"The lowest versions change {changed:.1%} of the picture. See {folder}.")
    print(f"The lowest versions change {changed:.2%} of the picture.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(sys.argv[1])
