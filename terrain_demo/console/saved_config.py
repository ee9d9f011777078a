"""Writing what has been changed as a cfg file."""

import os
from pathlib import Path

from terrain_demo.console.interpreter import Console, Line
from terrain_demo.console.keys import DEFAULT_BINDINGS
from terrain_demo.errors import UserError
from terrain_demo.files import replacing
from terrain_demo.settings import DECLARED, FileName, OptionalFile, Settings

_HEADING = "; Written by writeconfig, which will write over it. Remove this line to keep it."


def write_config(console: Console, file: Path, overwrite: bool) -> None:
    if file.suffix.lower() != ".cfg":
        raise UserError(f"{file}: the name must end in .cfg.")
    if file.exists() and not overwrite and not (file.is_file() and _is_ours(file)):
        raise UserError(
            f"{file}: exists, and writeconfig did not make it. Give another name, or add `overwrite`."
        )
    now, usual = console.settings.written(), Settings().written()
    changed = (name for name in now if now[name] != usual[name])
    lines = [
        _HEADING,
        *(f"{name} {_moved(name, console.settings, file.parent) or now[name]}" for name in changed),
    ]
    lines += [_definition("alias", name, line) for name, line in console.aliases.items()]
    lines += [f"unbind {key}" for key in DEFAULT_BINDINGS if key not in console.bindings]
    rebound = {key: line for key, line in console.bindings.items() if DEFAULT_BINDINGS.get(key) != line.text}
    lines += [_definition("bind", key, line) for key, line in rebound.items()]
    with replacing(file) as stream:
        stream.write("\n".join([*lines, ""]).encode("utf-8", "replace"))


def _is_ours(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(len(_HEADING)) == _HEADING.encode()


def _moved(name: str, settings: Settings, folder: Path) -> str | None:
    """A file's name, as seen from the folder of the new cfg."""
    if not isinstance(DECLARED[name].metadata["kind"], FileName | OptionalFile):
        return None
    named = (settings.path_folder if name == "PATH" else Path()) / getattr(settings, name.lower())
    if not named.exists():
        return None
    is_near = named.absolute().is_relative_to(folder.absolute())
    return f'"{os.path.relpath(named, folder) if is_near else named.absolute()}"'


def _definition(command: str, name: str, line: Line) -> str:
    # Text with quotes in it was given as separate words, and is read back so.
    text = f"{command} {name} " + (line.text if '"' in line.text else f'"{line.text}"')
    # The new file may come to be trusted, where the one that this came from was not.
    return text if line.origin.is_trusted else f"// From a terrain.cfg that was read unasked: {text}"
