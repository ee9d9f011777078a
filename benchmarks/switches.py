"""What CVA, culling, occlusion and LOD each save: on beside off, over the same frames, in turn.

With LOD "off", no land without end fits in memory, so both sides of that row see only a short way.
"""

import argparse
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from terrain_demo.base.progress import progress_bar
from terrain_demo.bench.results import figures
from terrain_demo.bench.timedemo import Timedemo
from terrain_demo.bench.trials import changed
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import spread
from terrain_demo.cli import values
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world

OFF = {"CVA": False, "CULL": False, "OCCLUSION": False, "LOD": "off"}
SHORT_VIEW = 500  # cells
APART = 0.1  # seconds between the frames at one place, which share most of their tiles


def measure(engine: Engine, settings: Settings, flight: Flight, times: list[float], names: list[str]) -> dict:
    """The figures with each switch off, by its name, and under "" with all on."""
    demos = {name: Timedemo(engine, flight, times, warm_up=not name) for name in ["", *names]}
    order = list(demos)
    with progress_bar(", ".join(names), len(times), "frames") as bar:
        for _ in times:
            for name in order:
                with changed(settings, **({name.lower(): OFF[name]} if name else {})):
                    demos[name].step(settings.size)
            order.append(order.pop(0))  # whichever goes first makes meshes that the others then find
            bar.update()
    return {name: figures(demo.samples) for name, demo in demos.items()}


def row(name: str, on: dict, off: dict) -> str:
    sides = (
        f"{1000 / side['fps']:.1f} ms | {side['cpu_ms_median']:.2f} ms | {side['triangles_mean']:,.0f}"
        for side in (on, off)
    )
    return f"| {name} | {' | '.join(sides)} | {on['fps'] / off['fps']:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("land", nargs="*", type=Path)
    parser.add_argument("--path", default=Settings().path)
    parser.add_argument("--size", type=values.size, default="1280x720")
    parser.add_argument("--places", type=values.frames, default=3, help="spread over the path")
    parser.add_argument("--frames", type=values.frames, default=8, help="at each place")
    arguments = parser.parse_args()
    width, height = map(int, arguments.size)
    usual = Settings(screen_width=width, screen_heigth=height)
    world, context = open_world(arguments.land, usual), offscreen_context()
    flight = Flight(path_for(world, arguments.path), world.land)
    places = spread(flight.path, 2 * arguments.places)[1::2]  # the middles of equal parts
    times = [start + step * APART for start in places for step in range(arguments.frames)]
    short = SHORT_VIEW * max(world.land.cell)
    groups = [
        (usual, [name for name in OFF if name != "LOD"], ""),
        (replace(usual, view_distance=short), ["LOD"], f", within {short:,.0f} m"),
    ]

    lines = ["| Switch | On: frame | Our CPU | Triangles | Off: frame | Our CPU | Triangles | Speed-up |"]
    lines.append("|---" * 8 + "|")
    for settings, names, note in groups:
        with closing(Engine(context, world, settings)) as engine:
            measured = measure(engine, settings, flight, times, names)
        lines += [row(f"`{name}`{note}", measured[""], measured[name]) for name in names]
    print(f"{flight.path.name} over {world.name}, {width}x{height}, on {context.info['GL_RENDERER']}\n")
    print("\n".join(lines))


if __name__ == "__main__":
    main()
