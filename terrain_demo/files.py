"""Finding our own files, and writing a user's safely."""

import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import platformdirs

from terrain_demo.errors import UserError

_PACKAGE = Path(__file__).parent
# A wheel carries data/ and paths/ inside the package; a checkout has them beside it.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent


def user_cache(part: str) -> Path:
    return platformdirs.user_cache_path("terrain-demo", appauthor=False) / part


def check_outputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    """Refuse a hopeless or harmful output before any time is spent on what goes into it."""
    taken = [file.resolve() for file in inputs if file]
    for file in filter(None, outputs):
        if file.is_dir():
            raise UserError(f"{file}: is a folder. Give a file name.")
        if not file.parent.is_dir():
            raise UserError(f"{file}: cannot be written: there is no folder {file.parent}.")
        if file.resolve() in taken:
            raise UserError(f"{file}: this command already reads or writes that file. Give another name.")
        taken.append(file.resolve())


@contextmanager
def replacing(file: Path, durably: bool = False) -> Iterator[BinaryIO]:
    """Write a file whole or not at all. `durably` also waits until it would outlive a power cut."""
    try:
        if file.exists() and not file.is_file():  # a pipe or a device, such as /dev/stdout
            with file.open("wb") as stream:
                yield stream
            return
        target = file.resolve()
        draft = target.with_name(f".{target.name[:50]}.{uuid.uuid4().hex[:8]}.part")
        try:
            with draft.open("wb") as stream:
                yield stream
                if durably:
                    stream.flush()
                    os.fsync(stream.fileno())
            draft.replace(target)
            if durably and sys.platform != "win32":  # its new name is not on the disk until its folder is
                folder = os.open(target.parent, os.O_RDONLY)
                try:
                    os.fsync(folder)
                finally:
                    os.close(folder)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"{file}: cannot be written: {error.strerror}.") from error
