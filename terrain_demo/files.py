"""Finding our own files, and writing a user's safely."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

import platformdirs

from terrain_demo.drafts import draft_of
from terrain_demo.errors import UserError

_PACKAGE = Path(__file__).parent
# A wheel carries data/ and paths/ inside the package; a checkout has them beside it.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent


def as_path(name: str) -> Path:
    """A name that was written on Windows works anywhere."""
    return Path(PureWindowsPath(name).as_posix())


def user_cache(part: str) -> Path:
    return platformdirs.user_cache_path("terrain-demo", appauthor=False) / part


def check_outputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    """Refuse a hopeless or harmful output before any time is spent on what goes into it."""
    taken = [file for file in inputs if file]
    for file in filter(None, outputs):
        if file.is_dir():
            raise UserError(f"{file}: is a folder. Give a file name.")
        if not file.parent.is_dir():
            raise UserError(f"{file}: cannot be written: there is no folder {file.parent}.")
        if any(_is_same(file, other) for other in taken):
            raise UserError(f"{file}: this command already reads or writes that file. Give another name.")
        if not os.access(file.parent, os.W_OK) and (file.is_file() or not file.exists()):
            raise UserError(f"{file}: cannot be written: its folder is read-only.")
        if _is_read_only(file):
            raise UserError(f"{file}: is read-only. Give another name.")
        taken.append(file)


def check_replaceable(file: Path | None, suffix: str) -> None:
    """For an output that may have any name: `bench --json map.tif` is a slip, and must not cost the map."""
    if file and file.suffix.lower() != suffix and file.is_file() and file.stat().st_size:
        raise UserError(f"{file}: exists, and only a {suffix} file is replaced by this. Give another name.")


def _is_same(a: Path, b: Path) -> bool:
    try:
        return a.samefile(b)  # where the system ignores letter case, names would not tell
    except OSError:
        return os.path.realpath(a) == os.path.realpath(b)


def _is_read_only(file: Path) -> bool:
    return file.is_file() and not file.stat().st_mode & 0o222


@contextmanager
def replacing(file: Path, durably: bool = False) -> Iterator[BinaryIO]:
    """Write a file whole or not at all. `durably` also waits until it would outlive a power cut."""
    try:
        if file.exists() and not file.is_file():  # a pipe or a device, such as /dev/stdout
            with file.open("wb") as stream:
                yield stream
            return
        if _is_read_only(file):  # renaming over it would not ask
            raise UserError(f"{file}: is read-only. Give another name.")
        target = Path(os.path.realpath(file))
        with draft_of(target) as draft:
            with draft.open("xb") as stream:
                yield stream
                with suppress(OSError):  # there is no old file, or this disk has no permissions
                    shutil.copymode(target, draft)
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
    except OSError as error:
        raise UserError(f"{file}: cannot be written: {error.strerror or error}.") from error
