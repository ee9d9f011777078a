"""The command line's grammar, and the settings that it adds up to."""

import argparse
import math
import re
from pathlib import Path

import numpy as np

from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.interpreter import Console
from terrain_demo.errors import UserError
from terrain_demo.files import SHIPPED
from terrain_demo.geometry import WORLD_LIMIT, Floats, Pose
from terrain_demo.settings import Settings

COMMANDS = {
    "shot": "save one settled frame; needs no display",
    "bench": "run the timedemo",
    "info": "say what was read from a land",
    "export": "save a land's heights",
    "textures": "build the texture LOD folders; also -Generate_Texture_LOD",
}


def parse(words: list[str]) -> argparse.Namespace:
    words = ["textures" if word.lower() == "-generate_texture_lod" else word for word in words]
    # Options may come before the command, so it is the first word that no shared option takes.
    _, rest = _shared_options().parse_known_args(words)
    command = rest[0] if rest and rest[0] in COMMANDS else "fly"
    if command == "fly":
        listing = "\n".join(f"  {name:<10}{purpose}" for name, purpose in COMMANDS.items())
        parser = argparse.ArgumentParser(
            "terrain-demo",
            usage="terrain-demo [COMMAND] [LAND] [options]",
            description=f"Fly over terrain in a window.\n\ncommands, each with its own --help:\n{listing}",
            epilog=f"Every setting is described in {SHIPPED / 'terrain.cfg'}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            parents=[_shared_options()],
        )
    else:
        words = words.copy()
        words.remove(command)
        parser = argparse.ArgumentParser(
            f"terrain-demo {command}", description=COMMANDS[command], parents=[_shared_options()]
        )
    parser.set_defaults(command=command)
    add = parser.add_argument
    if command == "textures":
        add("folder", nargs="?", type=Path, metavar="DIR", help="it holds LOD1; without it, here or our own")
    else:
        kinds = "a world file, or elevation files or a folder of them; without it, our own world"
        add("land", nargs="*", type=Path, metavar="LAND", help=kinds)
    if command == "shot":
        add("-o", "--output", type=Path, required=True, metavar="F.png", help="the picture")
        add("--depth", type=Path, metavar="F.npy", help="also save metres along the view axis")
        where = parser.add_mutually_exclusive_group().add_argument
        where("--camera", type=_camera, metavar="X,Y,Z,HEADING,PITCH", help="write it as --camera=...")
        where("--at", type=_seconds, default=0.0, metavar="SECONDS", help="a time on the path (default 0)")
    elif command == "bench":
        add("--headless", action="store_true", help="draw off screen")
        add("--frames", type=_frames, metavar="N", help="spread evenly over the path")
        add("--json", type=Path, metavar="F", help="save the figures")
        add("--csv", type=Path, metavar="F", help="save a row for each frame")
    elif command == "info":
        add("--json", action="store_true", help="print JSON")
    elif command == "export":
        add("-o", "--output", type=Path, required=True, metavar="F.npy", help="metres, first row north")
        add("--region", type=_region, metavar="X0,Y0,X1,Y1", help="write it as --region=...")
        add("--step", type=_step, metavar="M", help="metres between samples")
    return parser.parse_intermixed_args(words)


def console_from(arguments: argparse.Namespace) -> Console:
    """Later wins: the defaults, ./terrain.cfg or --config, the options, --exec."""
    settings = Settings()
    console = new_console(settings)
    if not arguments.config and Path("terrain.cfg").is_file():
        console.run_cfg(Path("terrain.cfg"), is_trusted=False)
    if arguments.command in ("shot", "video"):
        settings.draw_stats = False  # a still has no frame rate, so they show only when asked for
    if arguments.config:
        console.run_cfg(arguments.config)

    options = [("--path", "PATH", arguments.path)] if arguments.path is not None else []
    if arguments.size:
        options += [
            ("--size", "SCREEN_WIDTH", arguments.size[0]),
            ("--size", "SCREEN_HEIGHT", arguments.size[1]),
        ]
    options += [("--set", name, value) for name, value in arguments.set]
    for option, name, value in options:
        try:
            settings.set(name, value)
        except UserError as error:
            raise UserError(f"{option}: {error}") from None
    for script in arguments.exec:
        console.run_script(script, "--exec")
    return console


def _shared_options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("terrain-demo", add_help=False, allow_abbrev=False)
    add = parser.add_argument
    add("--config", type=Path, metavar="F", help="read this instead of ./terrain.cfg")
    add("--path", metavar="F", help="the flight, a .pth file")
    add("--size", type=_size, metavar="WxH", help="the picture's size in pixels")
    add("--set", type=_assignment, action="append", default=[], metavar="KEY=VALUE", help="repeatable")
    add("--exec", action="append", default=[], metavar='"COMMANDS"', help="console commands, with ; between")
    return parser


def _size(text: str) -> tuple[str, str]:
    match = re.fullmatch(r"(\d+)[xX](\d+)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 1280x720")
    return match[1], match[2]


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE, such as LOD_ERROR=1")
    return name.strip(), value.strip().strip('"')


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _camera(text: str) -> Pose:
    values = [_number(part) for part in text.split(",")]
    if len(values) not in (5, 6) or not all(abs(value) <= WORLD_LIMIT for value in values):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not X,Y,Z,HEADING,PITCH: five numbers within {WORLD_LIMIT:,.0f}, or six with ROLL"
        )
    return Pose((values[0], values[1], values[2]), *values[3:])


def _region(text: str) -> Floats:
    values = [_number(part) for part in text.split(",")]
    if len(values) != 4 or not all(abs(value) <= WORLD_LIMIT for value in values):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not X0,Y0,X1,Y1: four numbers within {WORLD_LIMIT:,.0f}"
        )
    return np.sort(np.reshape(values, (2, 2)), axis=0)


def _step(text: str) -> float:
    if not 0.001 <= _number(text) <= WORLD_LIMIT:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of metres, 0.001 or more")
    return float(text)


def _seconds(text: str) -> float:
    if not 0 <= _number(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds, 0 or more")
    return float(text)


def _frames(text: str) -> int:
    if not (1 <= _number(text) <= 1_000_000 and _number(text).is_integer()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 1,000,000")
    return int(_number(text))
