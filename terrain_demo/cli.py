"""Arguments in, parts wired together: one small function for each command."""

import json
import signal
import sys
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from terrain_demo import arguments as command_line
from terrain_demo.capture import results
from terrain_demo.capture.export import export_heights
from terrain_demo.capture.shot import shoot
from terrain_demo.capture.timedemo import DEFAULT_FRAMES, Timedemo, spread
from terrain_demo.console.interpreter import Console
from terrain_demo.console.land_commands import LandCommands
from terrain_demo.desktop.screen import NoDisplay, Screen
from terrain_demo.errors import UserError, say
from terrain_demo.files import SHIPPED, check_outputs
from terrain_demo.frame import Frame
from terrain_demo.gl.context import offscreen_context
from terrain_demo.pictures import check_picture_file
from terrain_demo.settings import Settings
from terrain_demo.textures.folders import build_folders, find_root
from terrain_demo.world.flight import Flight
from terrain_demo.world.info import describe
from terrain_demo.world.path import FlightPath
from terrain_demo.world.world import World, open_world

_SHORT_FRAMES, _SHORT_SECONDS = 60, 4.0


def main(words: list[str] | None = None) -> int:
    arguments = command_line.parse(sys.argv[1:] if words is None else words)
    command = {each.__name__: each for each in (fly, shot, bench, info, export, textures)}[arguments.command]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a kill tidies up as Ctrl-C does
    try:
        command(arguments, command_line.console_from(arguments))
    except UserError as error:
        say(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def fly(arguments: Namespace, console: Console) -> None:
    settings = console.settings
    world = open_world(arguments.land, settings)
    path = world.path(settings.path, settings.path_folder)
    try:
        screen = None if settings.time_demo else Screen(settings.size, settings.fullscreen, settings.vsync)
    except NoDisplay as error:
        say(
            f"{error} Running a short timedemo off screen instead.\n"
            "With no display, `terrain-demo shot -o view.png` saves a picture, "
            "and `terrain-demo video -o film.mp4` a film."
        )
        _start(console, world)
        _timedemo(world, path, settings, None, _SHORT_FRAMES, _SHORT_SECONDS)
        return
    if screen is None:
        _start(console, world)
        _timedemo(world, path, settings, _screen_if_any(settings), DEFAULT_FRAMES)
        return
    from terrain_demo.desktop.flythrough import Flythrough  # it loads X11, which a server may lack

    with closing(screen), closing(Frame(screen.context, world, settings)) as frame:
        Flythrough(screen, frame, path, console).run()


def shot(arguments: Namespace, console: Console) -> None:
    check_picture_file(arguments.output)
    settings, world = console.settings, _open(arguments, console)
    check_outputs([arguments.output, arguments.depth], _inputs(arguments, world))
    path = None if arguments.camera else world.path(settings.path, settings.path_folder)
    with closing(Frame(offscreen_context(), world, settings)) as frame:
        pose = frame.follow(Flight(path, world.land), arguments.at) if path else arguments.camera
        shoot(frame, pose, arguments.at, settings.size, arguments.output, arguments.depth)


def bench(arguments: Namespace, console: Console) -> None:
    settings, world = console.settings, _open(arguments, console)
    path = world.path(settings.path, settings.path_folder)
    check_outputs([arguments.json, arguments.csv], _inputs(arguments, world))
    screen = None if arguments.headless else _screen_if_any(settings)
    frames = arguments.frames or DEFAULT_FRAMES
    _timedemo(world, path, settings, screen, frames, json_file=arguments.json, csv_file=arguments.csv)


def info(arguments: Namespace, console: Console) -> None:
    world = _open(arguments, console)
    print(json.dumps(world.facts, indent=2) if arguments.json else describe(world))


def export(arguments: Namespace, console: Console) -> None:
    world = _open(arguments, console)
    check_outputs([arguments.output], _inputs(arguments, world))
    region = world.bounds if arguments.region is None else arguments.region
    if world.land.samples and ((region[0] < -1e-6).any() or (region[1] > world.bounds[1] + 1e-6).any()):
        east, north = world.bounds[1]
        raise UserError(f"--region goes past the map, which is 0,0,{east:.10g},{north:.10g}.")
    print(export_heights(world.land, arguments.output, region, arguments.step))


def textures(arguments: Namespace, console: Console) -> None:
    try:
        root = find_root(arguments.folder or Path())
    except UserError:
        if arguments.folder:
            raise
        root = find_root(SHIPPED)
    outcome = build_folders(root)
    print(f"{root}: {outcome.made} scaled, {outcome.unchanged} up to date, {outcome.removed} removed")
    if outcome.failures:
        raise UserError(f"{len(outcome.failures)} could not be scaled; each is named above.")


def _open(arguments: Namespace, console: Console) -> World:
    world = open_world(arguments.land, console.settings)
    _start(console, world)
    return world


def _start(console: Console, world: World) -> None:
    """Run the commands that were waiting for a land."""
    console.attach(LandCommands(console, lambda: world))
    console.start()


def _inputs(arguments: Namespace, world: World) -> list[Path | None]:
    return [*world.sources, arguments.config, arguments.path and Path(arguments.path), Path("terrain.cfg")]


def _screen_if_any(settings: Settings) -> Screen | None:
    try:
        return Screen(settings.size, settings.fullscreen, vsync=False)
    except NoDisplay as error:
        say(f"{error} Drawing off screen.")
        return None


def _timedemo(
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
