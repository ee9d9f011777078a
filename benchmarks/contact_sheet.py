"""Frames spread over a path, on one sheet: for looking at after any change to the picture."""

import argparse
from contextlib import closing
from pathlib import Path

from PIL import Image

from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world

COLUMNS, ROWS, CELL = 3, 2, (640, 360)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("paths", nargs="+", help=f"each gets {ROWS} rows")
    arguments, settings = parser.parse_args(), Settings(draw_stats=False)
    world = open_world(None, settings)
    sheet = Image.new("RGB", (COLUMNS * CELL[0], len(arguments.paths) * ROWS * CELL[1]))
    with closing(Engine(offscreen_context(), world, settings)) as engine:
        for number, name in enumerate(arguments.paths):
            flight = Flight(path_for(world, name), world.land)
            for index in range(COLUMNS * ROWS):
                seconds = flight.path.duration * index / (COLUMNS * ROWS)
                engine.draw_settled(engine.follow(flight, seconds), settings.size, seconds)
                row, column = divmod(number * COLUMNS * ROWS + index, COLUMNS)
                sheet.paste(Image.fromarray(engine.picture()).resize(CELL), (column * CELL[0], row * CELL[1]))
    sheet.save(arguments.output)


if __name__ == "__main__":
    main()
