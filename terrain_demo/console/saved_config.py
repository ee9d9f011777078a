"""The `writeconfig` command: saving the changed settings, aliases and key bindings as a cfg file."""

import os
from pathlib import Path

from terrain_demo.base.atomic_write import atomic_write
from terrain_demo.base.errors import UserError
from terrain_demo.base.setting_kinds import FileName, Files, OptionalFile
from terrain_demo.base.text_file import read_start
from terrain_demo.console.interpreter import Console, Line
from terrain_demo.console.keys import DEFAULT_BINDINGS
from terrain_demo.settings import DECLARED, PER_LAND, Settings

_HEADING = "; Written by writeconfig, which will write over it. Remove this line to keep it."


def write_config(console: Console, file: Path, overwrite: bool) -> None:
    """Save all that differs from the defaults. Replacing a hand-written file needs `overwrite`."""
    if file.suffix.lower() != ".cfg":
        raise UserError(f"{file}: the name must end in .cfg.")
    if file.exists() and not overwrite and read_start(file, len(_HEADING)) != _HEADING.encode():
        raise UserError(
            f"{file}: exists, and writeconfig did not make it. Give another name, or add `overwrite`."
        )
    settings, lands = console.settings, console.lands
    holders = {name: lands.shared if name in PER_LAND else settings for name in DECLARED}
    usual = Settings().written()
    values = {name: _value(name, holder, file.parent) for name, holder in holders.items()}
    lines = [_HEADING, *(f"{name} {value}" for name, value in values.items() if value != usual[name])]
    for files, own in lands.by_land().items():
        names = [_seen_from(file.parent, each) for each in files]
        pairs = [f"{name}={_value(name, holder, file.parent)}" for name, holder in own.items()]
        lines += [" ".join(["landset", *names, *pairs])] if own else []
    lines += [_definition("alias", name, line) for name, line in console.aliases.items()]
    lines += [f"unbind {key}" for key in DEFAULT_BINDINGS if key not in console.bindings]
    rebound = {key: line for key, line in console.bindings.items() if DEFAULT_BINDINGS.get(key) != line.text}
    lines += [_definition("bind", key, line) for key, line in rebound.items()]
    with atomic_write(file) as stream:
        stream.write("\n".join([*lines, ""]).encode("utf-8", "replace"))


def _value(name: str, settings: Settings, folder: Path) -> str:
    """Return a setting's value as a cfg file in `folder` must give it."""
    written, kind = settings.written()[name], DECLARED[name].metadata["kind"]
    if not isinstance(kind, FileName | OptionalFile) or written == Settings().written()[name]:
        return written
    if isinstance(kind, Files):  # what Python gave has no name
        files = (getattr(each, "data", each) for each in settings.layer_entries)
        names = (_seen_from(folder, each).strip('"') for each in files if isinstance(each, Path))
        return f'"{";".join(names) or "none"}"'
    named = (settings.path_folder if name == "PATH" else Path()) / getattr(settings, name.lower())
    return _seen_from(folder, named) if os.path.lexists(named) else written


def _seen_from(folder: Path, file: Path) -> str:
    """Return a file's name in quotes: relative if it is in the folder, so that both can be moved."""
    file, folder = file.absolute(), folder.resolve()
    return f'"{file.relative_to(folder) if file.is_relative_to(folder) else file}"'


def _definition(command: str, name: str, line: Line) -> str:
    """Return the `alias` or `bind` line that defines `line`, commented out if it is untrusted."""
    # Text with quotes in it was given as separate words, and is read back so.
    text = f"{command} {name} " + (line.text if '"' in line.text else f'"{line.text}"')
    # The new file may be given with --config later, which would make an untrusted line trusted.
    return text if line.origin.is_trusted else f"// From a terrain.cfg that was read unasked: {text}"
