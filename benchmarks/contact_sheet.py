"""Frames spread over a path, on one sheet: for looking at after any change to the picture."""

import argparse
import math
from contextlib import closing
from pathlib import Path

from PIL import Image

from terrain_demo.frame import Frame
from terrain_demo.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.flight import Flight
from terrain_demo.world.world import open_world

COLUMNS, ROWS, CELL = 3, 2, (640, 360)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("paths", nargs="+", help=f"each gets {ROWS} rows")
    arguments, settings = parser.parse_args(), Settings(draw_stats=False)
    world = open_world(None, settings)
    sheet = Image.new("RGB", (COLUMNS * CELL[0], len(arguments.paths) * ROWS * CELL[1]))
    with closing(Frame(offscreen_context(), world, settings)) as frame:
        for number, name in enumerate(arguments.paths):
            flight = Flight(world.path(name), world.land)
            for index in range(COLUMNS * ROWS):
                seconds = flight.path.duration * index / (COLUMNS * ROWS)
                frame.draw(flight.pose(seconds), settings.size, math.inf, seconds)
                row, column = divmod(number * COLUMNS * ROWS + index, COLUMNS)
                sheet.paste(
                    Image.fromarray(frame.renderer.picture()).resize(CELL), (column * CELL[0], row * CELL[1])
                )
    sheet.save(arguments.output)


if __name__ == "__main__":
    main()
