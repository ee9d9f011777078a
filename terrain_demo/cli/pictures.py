"""The commands that draw with no display."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from terrain_demo.base.errors import UserError
from terrain_demo.base.pictures import check_picture_file
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.moods import module_file, mood_on_path
from terrain_demo.capture.shot import shoot
from terrain_demo.capture.video import DEFAULT_ANTIALIAS, DEFAULT_FPS, Film, check_film, render_film
from terrain_demo.cli import values
from terrain_demo.cli.lands import check_files, open_land
from terrain_demo.console.interpreter import Console
from terrain_demo.engine import Engine
from terrain_demo.music.soundtrack import render_soundtrack
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.location import camera_pose
from terrain_demo.world.world import World


def shot_options(parser: ArgumentParser) -> None:
    add, where = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("-o", "--output", type=Path, required=True, metavar="F.png", help="the picture")
    add("--depth", type=Path, metavar="F.npy", help="also save metres along the view axis")
    where(
        "--camera",
        type=values.camera,
        metavar="X,Y,Z,HEADING,PITCH",
        help="or LAT,LON,...; write it as --camera=...",
    )
    where("--at", type=values.seconds, default=0.0, metavar="SECONDS", help="a time on the path (default 0)")


def shot(arguments: Namespace, console: Console) -> None:
    check_picture_file(arguments.output)
    settings, world = console.settings, open_land(arguments, console)
    check_files(arguments, world, arguments.output, arguments.depth)
    path = None if arguments.camera else path_for(world, settings.path, settings.path_folder)
    camera = arguments.camera and camera_pose(world, arguments.camera)
    with closing(Engine(offscreen_context(), world, settings)) as engine:
        pose = engine.follow(Flight(path, world.land), arguments.at) if path else camera
        shoot(
            engine, pose, arguments.at, settings.size, arguments.output, arguments.depth, arguments.overwrite
        )


def video_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="F.mp4|F.webp|DIR", help="a folder gets PNGs")
    add("--fps", type=float, default=DEFAULT_FPS, metavar="N", help=f"default {DEFAULT_FPS}")
    add("--frames", type=values.frames, metavar="N", help="spread evenly over the path; else its own speed")
    add("--range", type=values.span, metavar="FIRST-LAST", help="only these frames, counted from 0")
    add("--antialias", type=int, default=DEFAULT_ANTIALIAS, metavar="N", help="N by N samples a pixel")
    add("--music", action="store_true", help="lay MUSIC under an MP4")


def video(arguments: Namespace, console: Console) -> None:
    settings, world = console.settings, open_land(arguments, console)
    film = Film(
        arguments.output, settings.size, arguments.fps, arguments.frames, arguments.range, arguments.antialias
    )
    film = replace(film, overwrite=arguments.overwrite)
    check_files(arguments, world, film.output if film.kind else None)
    check_film(film)
    flight = Flight(path_for(world, settings.path, settings.path_folder), world.land)
    with ExitStack() as stack:
        if arguments.music:
            folder = stack.enter_context(TemporaryDirectory(prefix="terrain-demo-"))
            film = _with_music(film, flight, world, settings, Path(folder) / "music.wav")
        with closing(Engine(offscreen_context(), world, settings)) as engine:
            print(render_film(film, engine, flight, settings))


def _with_music(film: Film, flight: Flight, world: World, settings: Settings, sound: Path) -> Film:
    module, times = module_file(settings), film.times(flight.path)
    if module is None or film.kind != ".mp4":
        raise UserError('--music needs an output that ends in .mp4, and a MUSIC that is not "none".')
    mood_at = partial(mood_on_path, flight, world)
    render_soundtrack(
        module,
        lambda seconds: mood_at(times[min(int(seconds * film.fps), len(times) - 1)]),
        len(times) / film.fps,
        sound,
        settings.music_volume,
    )
    return replace(film, soundtrack=sound)
