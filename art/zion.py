"""Renders the manual's picture of Zion: python -m art.zion FOLDER, which holds srtm.tif and zion.gpkg."""

import argparse
from pathlib import Path

from PIL import Image

import terrain_demo as td
from terrain_demo.base.folders import SHIPPED

_SIZE, _SUPERSAMPLING = (1120, 700), 2
_CAMERA = 16000, -5500, 24500, 0, -50.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    boundary = {
        "file": folder / "zion.gpkg",
        "colour": "#2038e0",
        "width": 2.5,
        "outline": "white",
        "fill": "none",
    }
    with td.Terrain(folder / "srtm.tif", drape="height", contours=100, layers=[boundary]) as land:
        size = [_SUPERSAMPLING * each for each in _SIZE]
        picture = land.render(_CAMERA, size=size, fov=56, weather="clear", labels=False)
    small = picture.resize(_SIZE, Image.Resampling.LANCZOS)
    small.save(SHIPPED / "docs" / "pictures" / "zion.jpg", quality=84, optimize=True)


if __name__ == "__main__":
    main()
