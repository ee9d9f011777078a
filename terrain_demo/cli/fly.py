"""The window."""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from terrain_demo.app.screen import NoDisplay, Screen
from terrain_demo.base.errors import say
from terrain_demo.bench.timedemo import DEFAULT_FRAMES
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.moods import module_file
from terrain_demo.camera.unsaved_work import recover
from terrain_demo.cli.bench import screen_if_any, timedemo
from terrain_demo.cli.lands import start
from terrain_demo.console.interpreter import Console
from terrain_demo.engine import Engine
from terrain_demo.music.check import check_module
from terrain_demo.world.world import open_world

_SHORT_FRAMES, _SHORT_SECONDS = 60, 4.0


def fly_options(parser: ArgumentParser) -> None:
    parser.add_argument("--connect", metavar="HOST:PORT", help="join a shared flight")


def fly(arguments: Namespace, console: Console) -> None:
    settings = console.settings
    world = open_world(arguments.land, settings)
    path = path_for(world, settings.path, settings.path_folder)
    try:
        screen = None if settings.time_demo else Screen(settings.size, settings.fullscreen, settings.vsync)
    except NoDisplay as error:
        say(
            f"{error} Running a short timedemo off screen instead.\n"
            "With no display, `terrain-demo shot -o view.png` saves a picture, "
            "and `terrain-demo video -o film.mp4` a film."
        )
        for text in recover():
            say(text)
        start(console, world)
        timedemo(world, path, settings, None, _SHORT_FRAMES, _SHORT_SECONDS)
        return
    if screen is None:
        start(console, world)
        timedemo(world, path, settings, screen_if_any(settings), DEFAULT_FRAMES)
        return
    if module := module_file(settings):
        check_module(module, world.cues)
    from terrain_demo.app.flythrough import Flythrough  # it loads X11, which a server may lack

    with closing(screen), closing(Engine(screen.context, world, settings)) as engine:
        Flythrough(screen, engine, path, console).run(arguments.connect)
