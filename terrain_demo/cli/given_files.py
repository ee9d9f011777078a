"""Checks the files that the command line names, even for a command that has no use for them."""

from argparse import Namespace
from pathlib import Path

from terrain_demo.api.given_files import check_named_files
from terrain_demo.base.errors import say
from terrain_demo.camera.path_file import read_path
from terrain_demo.settings import DECLARED, Settings
from terrain_demo.world.flight_files import find_path
from terrain_demo.world.tracks.formats import is_track, read_track

_COMMANDS_THAT_FLY = ("fly", "shot", "video", "bench", "tour")


def is_given(setting: str, arguments: Namespace) -> bool:
    """Say whether an option sets this. A cfg file serves many commands, so its settings may go unused."""
    is_set = any(name.upper() == setting for name, _ in arguments.set)
    return is_set or (setting == "PATH" and arguments.path is not None)


def check_given_files(arguments: Namespace, settings: Settings) -> None:
    """Refuse a missing or broken file that an option names, and warn of a path that will not be flown."""
    given = [name for name in DECLARED if is_given(name, arguments)]
    check_named_files(settings, given, getattr(arguments, "land", []))
    if "PATH" in given:
        _check_path(find_path(settings.path, settings.path_folder), arguments)


def _check_path(file: Path, arguments: Namespace) -> None:
    views = [
        name for name in ("camera", "look-at", "fit") if getattr(arguments, name.replace("-", "_"), None)
    ]
    if arguments.command in _COMMANDS_THAT_FLY and not views:
        return
    if not is_track(file):
        read_path(file)
    elif hasattr(arguments, "land"):
        return  # it is read with the land, and drawn on it
    else:
        read_track(file)
    say(f"{file}: is not used, since {f'--{views[0]} gives the view' if views else 'nothing is flown here'}.")
