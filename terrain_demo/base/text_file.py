"""Reading text files as people save them."""

import logging
import os
import select
import sys
from pathlib import Path

from bs4.dammit import UnicodeDammit

from terrain_demo.base.errors import UserError

TEXT_LIMIT = 2 * 2**20  # bytes
WRITER_SECONDS = 2.0  # for a named pipe to get one
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # or a binary file draws a line that names no file


def check_is_no_pipe(file: Path) -> None:
    """For a file that another file may name: reading a pipe or a terminal could wait for ever."""
    if os.path.exists(file) and not file.is_file():  # noqa: PTH110 - Path's own can raise
        raise UserError(f"{file}: is not a file.")


def read_start(file: Path, most: int) -> bytes:
    """Of a file, or of a pipe such as a shell's <(command)."""
    try:
        if sys.platform != "win32" and file.is_fifo():
            return _read_pipe(file, most)
        if (file.is_char_device() or file.is_block_device()) and file != Path(os.devnull):
            raise UserError(f"{file}: is a device, not a file.")
        with file.open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        raise UserError(f"{file}: cannot be read: {error.strerror}.") from error


def _read_pipe(file: Path, most: int) -> bytes:
    """A writer may take as long as it likes, but there must be one."""
    with os.fdopen(os.open(file, os.O_RDONLY | os.O_NONBLOCK), "rb") as stream:
        has_written = select.select([stream], [], [], WRITER_SECONDS)[0]
        os.set_blocking(stream.fileno(), True)
        data = stream.read(most)  # with no writer, this ends at once
    if not (data or has_written):
        raise UserError(f"{file}: is a pipe that nothing writes to. Start its writer first, or give a file.")
    return data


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
