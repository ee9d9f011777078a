"""One view at each hour in each weather, on one sheet: for looking at after any change to the light."""

import argparse
import itertools
from pathlib import Path

from PIL import Image

import terrain_demo as td
from terrain_demo.sky.weather import WEATHERS

HOURS, CELL = ("sunrise", 12, "golden", 19.4, 23), (384, 216)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("land", nargs="?", help="default: the built-in world")
    parser.add_argument("--at", type=float, default=0, help="seconds along the land's flight")
    parser.add_argument("--quality", default="high")
    arguments = parser.parse_args()
    sheet = Image.new("RGB", (len(HOURS) * CELL[0], len(WEATHERS) * CELL[1]))
    with td.Terrain(arguments.land, quality=arguments.quality) as land:
        for (row, weather), (column, hour) in itertools.product(enumerate(WEATHERS), enumerate(HOURS)):
            picture = land.render(at=arguments.at, size=CELL, weather=weather, time_of_day=hour)
            sheet.paste(picture, (column * CELL[0], row * CELL[1]))
    sheet.save(arguments.output)


if __name__ == "__main__":
    main()
