"""The commands that draw with no display: `shot` and `video`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from terrain_demo.base.pictures import check_picture_file
from terrain_demo.capture.video import DEFAULT_ANTIALIAS, DEFAULT_FPS
from terrain_demo.cli import values
from terrain_demo.cli.lands import open_terrain
from terrain_demo.console.interpreter import Console


def shot_options(parser: ArgumentParser) -> None:
    """Add the options of `shot` to its parser."""
    add, where = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("-o", "--output", type=Path, required=True, metavar="F.png", help="the picture")
    add("--depth", type=Path, metavar="F.npy", help="also save metres along the view axis")
    where(
        "--camera",
        type=values.camera,
        metavar="X,Y,Z,HEADING,PITCH",
        help="or LAT,LON,...; write it as --camera=...",
    )
    where("--at", type=values.seconds, metavar="SECONDS", help="a time on the path (default 0)")
    where(
        "--look-at", type=values.point, metavar="LAT,LON", help="or X,Y; a good view of that point is chosen"
    )
    where("--fit", action="store_true", help="show the whole map")
    add("--heading", type=values.number, metavar="DEGREES", help="which way --look-at or --fit faces")
    add("--distance", type=values.step, metavar="METRES", help="from the point of --look-at")


def shot(arguments: Namespace, console: Console) -> None:
    """Save one settled frame."""
    check_picture_file(arguments.output)  # before a large land is opened
    with open_terrain(arguments, console) as land:
        land.shot(
            arguments.output,
            arguments.camera,
            at=arguments.at,
            look_at=arguments.look_at,
            fit=arguments.fit,
            heading=arguments.heading,
            distance=arguments.distance,
            depth=arguments.depth,
            overwrite=arguments.overwrite,
        )


def video_options(parser: ArgumentParser) -> None:
    """Add the options of `video` to its parser."""
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="F.mp4|F.webp|DIR", help="a folder gets PNGs")
    add("--fps", type=float, metavar="N", help=f"default {DEFAULT_FPS}")
    add("--frames", type=values.frames, metavar="N", help="spread evenly over the path; else its own speed")
    add("--seconds", type=values.length, metavar="N", help="the whole path in a film of this length")
    add("--range", type=values.span, metavar="FIRST-LAST", help="only these frames, counted from 0")
    add("--antialias", type=int, metavar="N", help=f"N by N samples a pixel; default {DEFAULT_ANTIALIAS}")
    add("--preview", action="store_true", help="a small, plain film that is quick to make")
    add("--music", action="store_true", help="lay MUSIC under an MP4")


def video(arguments: Namespace, console: Console) -> None:
    """Film the path."""
    with open_terrain(arguments, console) as land:
        summary = land.video(
            arguments.output,
            fps=arguments.fps,
            frames=arguments.frames,
            seconds=arguments.seconds,
            range=arguments.range,
            antialias=arguments.antialias,
            preview=arguments.preview,
            with_music=arguments.music,
            overwrite=arguments.overwrite,
        )
    print(summary)
