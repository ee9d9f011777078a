"""Reading text files as people save them."""

import logging
import os
from pathlib import Path

from bs4.dammit import UnicodeDammit

from terrain_demo.errors import UserError

TEXT_LIMIT = 2 * 2**20  # bytes
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # or a binary file draws a line that names no file


def check_is_no_pipe(file: Path) -> None:
    """For a file that another file may name: reading a pipe or a terminal could wait for ever."""
    if os.path.exists(file) and not file.is_file():  # noqa: PTH110 - Path's own can raise
        raise UserError(f"{file}: is not a file.")


def read_start(file: Path, most: int) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        raise UserError(f"{file}: cannot be read: {error.strerror}.") from error


def read_text(file: Path) -> str:
    """A text file saved as UTF-8, UTF-16 or Windows-1252, with any line ends."""
    data = read_start(file, TEXT_LIMIT + 1)
    if len(data) > TEXT_LIMIT:
        raise UserError(f"{file}: is over the limit of {TEXT_LIMIT // 2**20} MB for a text file.")
    text = decode(data)
    if "\0" in text:
        raise UserError(f"{file}: is not a text file. Save it as UTF-8.")
    return text


def decode(data: bytes) -> str:
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    assert text is not None, "as a last resort it replaces what it cannot read"
    text = text.removesuffix("\x1a")  # Ctrl-Z, with which DOS editors and Windows' `copy` end a file
    return text.replace("\r\n", "\n").replace("\r", "\n")
