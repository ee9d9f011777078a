"""Writes frames to a folder of numbered PNGs, which several runs of one film may share."""

import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from terrain_demo.base.atomic_write import atomic_write, check_writable
from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Colours
from terrain_demo.capture.overlap import consume

_NAME = re.compile(r"frame-\d{6}\.png")
_IGNORED = re.compile(r"\..*|Thumbs\.db|desktop\.ini")  # system files, and other runs' unfinished frames
_HASH_KEY = "terrain-demo film"  # a text chunk in each PNG, so that the folder needs no index
_THREADS = min(os.cpu_count() or 1, 8)  # a GPU draws several frames while one is compressed


def check(folder: Path) -> None:
    """Refuse a folder that cannot be made, or that holds anything but frames."""
    if folder.is_dir():
        _frames(folder)
    elif folder.exists():
        raise UserError(f"{folder}: is a file, not a folder. Give another name.")
    else:
        check_writable(folder)


def write(folder: Path, pictures: Iterator[Colours], first: int, film: str) -> None:
    """Write frames numbered from `first`. `film` is a hash that frames already there must have too."""
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise UserError(f"{folder}: cannot be made: {error.strerror}.") from error
    for file in _frames(folder):
        if _film_of(file) != film:
            raise UserError(
                f"{folder}: {file.name} is from a film of another land, scenery, path, length, size or "
                "settings. Empty the folder, or give a new one."
            )
    notes = PngInfo()
    notes.add_text(_HASH_KEY, film)

    def save(numbered: tuple[int, Colours]) -> None:
        number, picture = numbered
        Image.fromarray(picture).convert("RGB").save(
            packed := io.BytesIO(), "PNG", pnginfo=notes, compress_level=3
        )
        with atomic_write(folder / f"frame-{number:06}.png") as stream:
            stream.write(packed.getbuffer())

    consume(save, enumerate(pictures, first), _THREADS)


def _frames(folder: Path) -> list[Path]:
    """Return the folder's frames, and refuse it if it holds other files."""
    try:
        files = sorted(file for file in folder.iterdir() if not _IGNORED.fullmatch(file.name))
    except OSError as error:
        raise UserError(f"{folder}: cannot be read: {error.strerror}.") from error
    for file in files:
        if not _NAME.fullmatch(file.name):
            raise UserError(f"{folder}: holds other files, such as {file.name}. Give a new or empty folder.")
    return files


def _film_of(file: Path) -> object:
    """Return the film's hash that a frame holds, or None."""
    try:
        with Image.open(file) as picture:
            return picture.info.get(_HASH_KEY)
    except (OSError, Image.DecompressionBombError):
        return None
