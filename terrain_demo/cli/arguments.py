"""Parses the command line, and builds the settings from its options and cfg files."""

import argparse
import os
import re
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from terrain_demo import __version__
from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import SHIPPED
from terrain_demo.cli import values
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.interpreter import Console
from terrain_demo.settings import Settings
from terrain_demo.world.places import settings_key


class Subcommand(NamedTuple):
    """A command. Its module has the functions NAME and NAME_options, and is imported only when it runs."""

    module: str
    help: str
    takes_land: bool = True


COMMANDS = {
    "fly": Subcommand("fly", "open the window; this is what happens with no command"),
    "shot": Subcommand("pictures", "save one settled frame; needs no display"),
    "video": Subcommand("pictures", "film a path; needs no display"),
    "bench": Subcommand("bench", "run the timedemo"),
    "compare": Subcommand("bench", "set two timedemos side by side", takes_land=False),
    "info": Subcommand("files", "say what was read from a land"),
    "export": Subcommand("files", "save a land's heights, or a textured mesh"),
    "tour": Subcommand("files", "save a planned tour as a path to edit"),
    "textures": Subcommand("files", "build the texture LOD folders; also -Generate_Texture_LOD", False),
    "serve": Subcommand("serve", "host a shared flight, with no window"),
}


def parse(words: list[str]) -> argparse.Namespace:
    """Parse a command line. The result's `run` is the command's function."""
    words = ["textures" if word.lower() == "-generate_texture_lod" else word for word in words]
    for at in reversed(range(len(words) - 1)):  # or argparse would take a southern latitude for an option
        if words[at] in ("--place", "--look-at") and not words[at + 1].startswith("--"):
            words[at : at + 2] = [f"{words[at]}={words[at + 1]}"]
    # Options may come before the command, so it is the first word that no shared option takes.
    _, rest = _shared_options().parse_known_args(words)
    command = rest[0] if rest and rest[0] in COMMANDS else "fly"
    if rest[:1] == [command]:  # the same word may also be an option's value, as in `--path tour`
        is_a_value = [False, *(_takes_the_next_word(word) for word in words)]
        del words[next(at for at, word in enumerate(words) if word == command and not is_a_value[at])]
    elif rest and _is_mere_word(rest[0]) and (near := get_close_matches(rest[0].lower(), COMMANDS, 1, 0.75)):
        raise UserError(f"{rest[0]}: there is no such command or file. Did you mean {near[0]}?")
    if command == "fly":
        listing = "\n".join(f"  {name:<10}{each.help}" for name, each in COMMANDS.items())
        parser = argparse.ArgumentParser(
            "terrain-demo",
            usage="terrain-demo [COMMAND] [LAND] [options]",
            description=f"Fly over terrain in a window.\n\ncommands, each with its own --help:\n{listing}",
            epilog=f"The usual settings are in {SHIPPED / 'terrain.cfg'}\n"
            "To list them all: terrain-demo info --exec cvarlist",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            parents=[_shared_options()],
        )
        parser.add_argument("--version", action="version", version=f"terrain-demo {__version__}")
    else:
        parser = argparse.ArgumentParser(
            f"terrain-demo {command}", description=COMMANDS[command].help, parents=[_shared_options()]
        )
    if COMMANDS[command].takes_land:
        kinds = "a world file, elevation files or a folder of them, or a track; without it, our own world"
        parser.add_argument("land", nargs="*", type=Path, metavar="LAND", help=kinds)
    module = import_module(f"terrain_demo.cli.{COMMANDS[command].module}")
    getattr(module, f"{command}_options")(parser)
    parser.set_defaults(command=command, run=getattr(module, command))
    arguments = parser.parse_intermixed_args(words)
    if not COMMANDS[command].takes_land and (arguments.place is not None or arguments.radius):
        parser.error(f"{command} takes no land, and so no --place or --radius")
    for land in getattr(arguments, "land", ()):
        if _is_mere_word(str(land)):
            raise UserError(f'{land}: there is no such file. To download a place, give --place "{land}".')
    return arguments


def _is_mere_word(text: str) -> bool:
    """Return whether this reads as a name, such as Mont Blanc, and no file or folder has it."""
    return bool(re.fullmatch(r"[^\W\d_]+(?:[ ,'-]+[^\W\d_]+)*", text)) and not os.path.lexists(text)


def _takes_the_next_word(word: str) -> bool:
    return word.startswith("--") and "=" not in word and word not in ("--overwrite", "--fit")


def console_from(arguments: argparse.Namespace) -> Console:
    """Return a console that holds the settings, and has not started.

    Each of these overrides the one before: the defaults, ./terrain.cfg or --config, the options, --exec.
    """
    settings = Settings()
    console = new_console(settings)
    if not arguments.config and Path("terrain.cfg").is_file():
        console.run_cfg(Path("terrain.cfg"), is_trusted=False)
    if arguments.command in ("shot", "video"):
        settings.draw_stats = False  # a still has no frame rate, so they show only when asked for
    if arguments.config:
        console.run_cfg(arguments.config)
    console.lands.start(settings_key(arguments.place) if arguments.place else getattr(arguments, "land", []))

    options = [("--path", "PATH", arguments.path)] if arguments.path is not None else []
    if arguments.size:
        options += [
            ("--size", "SCREEN_WIDTH", arguments.size[0]),
            ("--size", "SCREEN_HEIGHT", arguments.size[1]),
        ]
    options += [("--set", name, value) for name, value in arguments.set]
    for option, name, value in options:
        try:
            settings.set(name, value, source=option)
        except UserError as error:
            raise UserError(f"{option}: {error}") from None
    for script in arguments.exec:
        console.run_script(script, "--exec")
    return console


def _shared_options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("terrain-demo", add_help=False, allow_abbrev=False)
    add = parser.add_argument_group("options for every command").add_argument
    add("--config", type=Path, metavar="F", help="read this instead of ./terrain.cfg")
    add("--place", metavar="NAME|LAT,LON", help="download this place, instead of LAND")
    add("--radius", type=values.radius, metavar="KM", help="from a place to its edges; 20 suits most")
    add("--path", metavar="F", help="the flight, a .pth file, or a track such as GPX, KML or FIT")
    add("--size", type=values.size, metavar="WxH", help="the picture's size in pixels")
    setting = "change a setting, as in WEATHER=rain; repeat it for more"
    add("--set", type=values.assignment, action="append", default=[], metavar="KEY=VALUE", help=setting)
    add("--overwrite", action="store_true", help="replace an output that terrain-demo did not write")
    add("--exec", action="append", default=[], metavar='"COMMANDS"', help="console commands, with ; between")
    return parser
