"""Flies over a world in a window. Importing this loads pyglet."""

from contextlib import closing

from terrain_demo.app.screen import Screen
from terrain_demo.camera.moods import module_file
from terrain_demo.camera.path import FlightPath
from terrain_demo.console.interpreter import Console
from terrain_demo.engine import Engine
from terrain_demo.music.check import check_module
from terrain_demo.render.gl.context import restoring_environment
from terrain_demo.world.world import World


def fly_in_window(world: World, path: FlightPath, console: Console, server: str | None = None) -> World:
    """Open the window and run it until it is closed. Return the world that it showed last.

    `console` must not have started. With no display, this raises NoDisplay.
    """
    settings = console.settings
    with restoring_environment():
        screen = Screen(settings.size, settings.fullscreen, settings.vsync)
    with closing(screen):
        if module := module_file(settings):
            check_module(module, world.cues)
        from terrain_demo.app.flythrough import Flythrough  # it loads X11, which a server may lack

        with closing(Engine(screen.context, world, settings)) as engine:
            Flythrough(screen, engine, path, console).run(server)
            return engine.world
