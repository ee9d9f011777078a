"""Places from 1.7 m, 30 m and 300 m on one sheet, to look at after any change to the ground or plants."""

import argparse
import itertools
from pathlib import Path

from PIL import Image

import terrain_demo as td

CELL, VIEWS = (560, 315), ((1.7, -4), (30, -16), (300, -24))  # metres above the ground, and the pitch
BUILT_IN = (  # x, y and heading: meadow, forest, farm, canyon, shore and summit
    *("-330,-170,10", "-900,870,20", "-710,-930,250"),
    *("4900,-1640,270", "1445,965,310", "1100,6900,170"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("land", nargs="?", help="default: the built-in world")
    parser.add_argument("--place", action="append", metavar="X,Y,HEADING", help="one for each row")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    arguments = parser.parse_args()
    places = [list(map(float, each.split(","))) for each in arguments.place or BUILT_IN]
    settings = {name.lower(): value for name, value in (each.split("=", 1) for each in arguments.set)}
    sheet = Image.new("RGB", (len(VIEWS) * CELL[0], len(places) * CELL[1]))
    with td.Terrain(arguments.land, **settings) as land:
        for (row, (x, y, heading)), (column, (height, pitch)) in itertools.product(
            enumerate(places), enumerate(VIEWS)
        ):
            picture = land.render(camera=(x, y, land.height(x, y) + height, heading, pitch), size=CELL)
            sheet.paste(picture, (column * CELL[0], row * CELL[1]))
    sheet.save(arguments.output)


if __name__ == "__main__":
    main()
