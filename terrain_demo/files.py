"""Finding, reading and writing files, with errors that a user can act on."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from bs4.dammit import UnicodeDammit

from terrain_demo.errors import UserError

_PACKAGE = Path(__file__).parent
# A wheel carries data/ and paths/ inside the package; a checkout has them beside it.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

TEXT_LIMIT = 2 * 2**20  # bytes


def read_text(file: Path) -> str:
    """A text file saved as UTF-8, UTF-16 or Windows-1252, with any line ends."""
    try:
        with file.open("rb") as stream:
            data = stream.read(TEXT_LIMIT + 1)
    except OSError as error:
        raise UserError(f"{file}: cannot be read: {error.strerror}.") from error
    if len(data) > TEXT_LIMIT:
        raise UserError(f"{file}: is over the limit of {TEXT_LIMIT // 2**20} MB for a text file.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    if text is None or "\0" in text:
        raise UserError(f"{file}: is not a text file. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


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
def replacing(file: Path) -> Iterator[BinaryIO]:
    """Write a file whole or not at all."""
    try:
        if file.exists() and not file.is_file():  # a pipe or a device, such as /dev/stdout
            with file.open("wb") as stream:
                yield stream
            return
        target = file.resolve()
        draft = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.part")
        try:
            with draft.open("wb") as stream:
                yield stream
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"{file}: cannot be written: {error.strerror}.") from error
