"""Opening the files that users give, and decoding text however their editor saved it."""

import stat
from io import BufferedReader
from pathlib import Path

from bs4.dammit import UnicodeDammit

from terrain_demo.base.errors import UserError

TEXT_LIMIT = 2 * 2**20  # bytes


def open_regular(file: Path) -> BufferedReader:
    """Open a regular file for reading, and refuse anything else.

    Use it for every file that another file may name, since reading a pipe or a terminal could wait for ever.
    """
    if not stat.S_ISREG(file.stat().st_mode):
        raise UserError(f"{file}: is not a file.")
    return file.open("rb")


def read_start(file: Path, max_bytes: int, allow_pipe: bool = False) -> bytes:
    """Return up to `max_bytes` from the start of a file, or of a pipe such as a shell's <(command)."""
    try:
        with file.open("rb") if allow_pipe else open_regular(file) as stream:
            return stream.read(max_bytes)
    except OSError as error:
        raise UserError(f"{file}: cannot be read: {error.strerror}.") from error


def read_text(file: Path, allow_pipe: bool = False) -> str:
    """Read and decode a text file of up to TEXT_LIMIT bytes. Allow a pipe only if the user typed the name."""
    data = read_start(file, TEXT_LIMIT + 1, allow_pipe)
    if len(data) > TEXT_LIMIT:
        raise UserError(f"{file}: is over the limit of {TEXT_LIMIT // 2**20} MB for a text file.")
    text = decode(data)
    if "\0" in text:
        raise UserError(f"{file}: is not a text file. Save it as UTF-8.")
    return text


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, and turn every kind of line end into a newline."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    assert text is not None, "as a last resort it replaces what it cannot read"
    text = text.removesuffix("\x1a")  # Ctrl-Z, with which DOS editors and Windows' `copy` end a file
    return text.replace("\r\n", "\n").replace("\r", "\n")
