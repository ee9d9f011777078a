"""The timedemo's commands."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from terrain_demo.capture import results
from terrain_demo.capture.timedemo import DEFAULT_FRAMES, Timedemo, spread
from terrain_demo.cli import values
from terrain_demo.cli.lands import inputs, open_land
from terrain_demo.console.interpreter import Console
from terrain_demo.desktop.screen import NoDisplay, Screen
from terrain_demo.errors import say
from terrain_demo.files import check_outputs
from terrain_demo.frame import Frame
from terrain_demo.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.flight import Flight
from terrain_demo.world.path import FlightPath
from terrain_demo.world.world import World


def bench_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--headless", action="store_true", help="draw off screen")
    add("--frames", type=values.frames, metavar="N", help="spread evenly over the path")
    add("--json", type=Path, metavar="F", help="save the figures")
    add("--csv", type=Path, metavar="F", help="save a row for each frame")


def bench(arguments: Namespace, console: Console) -> None:
    settings, world = console.settings, open_land(arguments, console)
    path = world.path(settings.path, settings.path_folder)
    check_outputs([arguments.json, arguments.csv], inputs(arguments, world))
    screen = None if arguments.headless else screen_if_any(settings)
    frames = arguments.frames or DEFAULT_FRAMES
    timedemo(world, path, settings, screen, frames, json_file=arguments.json, csv_file=arguments.csv)


def screen_if_any(settings: Settings) -> Screen | None:
    try:
        return Screen(settings.size, settings.fullscreen, vsync=False)
    except NoDisplay as error:
        say(f"{error} Drawing off screen.")
        return None


def timedemo(
    world: World,
    path: FlightPath,
    settings: Settings,
    screen: Screen | None,
    frames: int,
    span: float | None = None,
    json_file: Path | None = None,
    csv_file: Path | None = None,
) -> None:
    settings.vsync, settings.max_fps = False, 0
    if screen and settings.fullscreen:
        settings.screen_width, settings.screen_heigth = screen.size
    with closing(Frame(screen.context if screen else offscreen_context(), world, settings)) as frame:
        demo = Timedemo(frame, Flight(path, world.land), spread(path, frames, span))
        say(f"timing {frames} frames of {path.name}...")
        if screen:
            screen.run(
                lambda: demo.step(settings.size, lambda: screen.show(frame.renderer)), lambda: demo.is_done
            )
            if not demo.is_done:
                raise KeyboardInterrupt  # the window was closed, and part of a run measures nothing
        while not demo.is_done:
            demo.step(settings.size)
        result = results.results(
            demo.samples, world, path, settings, frame.renderer.name, frame.renderer.driver
        )
    print(results.summary(result))
    if json_file:
        results.write_json(result, json_file)
    if csv_file:
        results.write_csv(demo.samples, csv_file)
