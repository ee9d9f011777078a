"""Checking the files that the command line names, so that a command that needs none cannot ignore one."""

from argparse import Namespace
from pathlib import Path

from terrain_demo.base.document import read_document
from terrain_demo.base.errors import UserError, say
from terrain_demo.camera.path_file import read_path
from terrain_demo.settings import DECLARED, OptionalFile, Settings
from terrain_demo.world.flight_files import find_path
from terrain_demo.world.tracks.formats import is_track, read_track

_COMMANDS_THAT_FLY = ("fly", "shot", "video", "bench", "tour")


def is_given(setting: str, arguments: Namespace) -> bool:
    """Say whether an option sets this. A cfg file serves many commands, so its settings may go unused."""
    is_set = any(name.upper() == setting for name, _ in arguments.set)
    return is_set or (setting == "PATH" and arguments.path is not None)


def check_given_files(arguments: Namespace, settings: Settings) -> None:
    for name, field in DECLARED.items():
        kind, value = field.metadata["kind"], getattr(settings, field.name)
        is_file_name = isinstance(kind, OptionalFile) and value not in kind.words
        if is_file_name and is_given(name, arguments) and not Path(value).exists():
            raise UserError(f"{value}: there is no such file, for {name}.")
    if is_given("DRAPE", arguments) and settings.drape != "none" and not _has_map(arguments):
        raise UserError(f"{settings.drape}: a drape needs a map to lie on. Give an elevation file as LAND.")
    if is_given("PATH", arguments):
        _check_path(find_path(settings.path, settings.path_folder), arguments)


def _has_map(arguments: Namespace) -> bool:
    lands: list[Path] = getattr(arguments, "land", [])
    return any(
        land.suffix.lower() not in (".yaml", ".yml") or "map" in read_document(land).entries()
        for land in lands
    )


def _check_path(file: Path, arguments: Namespace) -> None:
    has_camera = getattr(arguments, "camera", None) is not None
    if arguments.command in _COMMANDS_THAT_FLY and not has_camera:
        return
    if not is_track(file):
        read_path(file)
    elif hasattr(arguments, "land"):
        return  # it is read with the land, and painted on it
    else:
        read_track(file)
    say(f"{file}: is not used, since {'--camera gives the view' if has_camera else 'nothing is flown here'}.")
