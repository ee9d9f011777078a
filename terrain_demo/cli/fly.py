"""The `fly` command, which opens the window."""

from argparse import ArgumentParser, Namespace

from terrain_demo.api.window import fly_in_window
from terrain_demo.app.screen import NoDisplay
from terrain_demo.base.errors import say
from terrain_demo.bench.timedemo import DEFAULT_FRAMES
from terrain_demo.camera.choice import chosen_path
from terrain_demo.camera.unsaved_work import recover
from terrain_demo.cli.bench import screen_if_any, timedemo
from terrain_demo.cli.lands import start
from terrain_demo.console.interpreter import Console
from terrain_demo.world.world import open_world

_SHORT_FRAMES, _SHORT_SECONDS = 60, 4.0


def fly_options(parser: ArgumentParser) -> None:
    """Add the options of `fly` to its parser."""
    parser.add_argument("--connect", metavar="HOST:PORT", help="join a shared flight")


def fly(arguments: Namespace, console: Console) -> None:
    """Fly in the window. With TIME_DEMO, or with no display, run a timedemo instead."""
    settings = console.settings
    # A place opens coarse and sharpens in flight, unless it is at once to be timed, shared or pictured.
    needs_all = (
        settings.time_demo or arguments.connect or console.will_run("connect", "screenshot", "timedemo")
    )
    world = open_world(arguments.land, settings, fetching="all" if needs_all else "coarse")
    path = chosen_path(world, settings)
    if settings.time_demo:
        start(console, world)
        timedemo(world, path, settings, screen_if_any(settings), DEFAULT_FRAMES)
        return
    try:
        fly_in_window(world, path, console, arguments.connect)
    except NoDisplay as error:
        say(
            f"{error} Running a short timedemo off screen instead.\n"
            "With no display, `terrain-demo shot -o view.png` saves a picture, "
            "and `terrain-demo video -o film.mp4` a film."
        )
        for text in recover():
            say(text)
        if world.download and world.download.files.lacking:
            world = open_world(arguments.land, settings)
            path = chosen_path(world, settings)
        start(console, world)
        timedemo(world, path, settings, None, _SHORT_FRAMES, _SHORT_SECONDS)
