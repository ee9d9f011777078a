"""Large maps and drapes on disk, each a folder of sheets that is named by all that it was made from.

A folder gets its name only when it is whole, so programs may share the cache and be stopped at any time.
"""

import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import DTypeLike

from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import user_cache
from terrain_demo.terrain.dem.raster_buffer import DiskBuffer, NewBuffer, RasterBuffer

MAX_IN_MEMORY = 4097**2  # samples; anything larger goes into the cache
MAX_BYTES = 8 * 2**30  # the least recently used go first; what is in use stays, whatever its size
_ABANDONED_AFTER = 3600  # seconds in which nothing was written to a draft
_PROBES, _PROBE_BYTES = 32, 1024  # the parts of a file that its key covers
_INDEX, _DRAFT = "index.json", ".part"
_in_use: set[str] = set()  # by this program: room for a drape is not made at the cost of its map


class Entry(NamedTuple):
    about: dict[str, Any]
    sheets: dict[str, RasterBuffer]


def key_of(files: list[Path], *how: object) -> str:
    """Return a key that changes with the files, with `how` and with our code."""
    stamps = [_stamp(file) for file in files]
    code = b"".join(file.read_bytes() for file in sorted(Path(__file__).parents[1].rglob("*.py")))
    return hashlib.sha256(repr((stamps, how)).encode() + code).hexdigest()[:32]


def _stamp(file: Path) -> tuple[object, ...]:
    """Return what tells one version of a file from another, without reading all of it.

    Programs can set the modification time back, but not the status change time. Windows reports the
    creation time in its place, so parts from all over the file are hashed as well.
    """
    status, digest = file.stat(), hashlib.sha256()
    with file.open("rb", buffering=0) as stream:
        for start in range(0, status.st_size, max(status.st_size // _PROBES, _PROBE_BYTES)):
            stream.seek(start)
            digest.update(stream.read(_PROBE_BYTES))
    return (
        file.resolve(),
        status.st_size,
        status.st_mtime_ns,
        status.st_ctime_ns,
        status.st_ino,
        digest.digest(),
    )


def find(key: str) -> Entry | None:
    """None if it is absent or not whole."""
    folder = user_cache("maps") / key
    try:
        index = json.loads((folder / _INDEX).read_bytes())
        sheets: dict[str, RasterBuffer] = {}
        for name, (shape, dtype) in index["sheets"].items():
            sheets[name] = DiskBuffer((folder / name).open("rb"), tuple(shape), dtype)
            if (folder / name).stat().st_size != sheets[name].nbytes:
                return None
    except (OSError, ValueError):
        return None
    with suppress(OSError):
        os.utime(folder)
    _in_use.add(key)
    return Entry(index["about"], sheets)


def build(key: str, name: str, size: float, make: Callable[[NewBuffer], dict[str, Any]]) -> Entry:
    """`make` fills the sheets, of about `size` bytes, and returns what else there is to keep, for JSON."""
    cache = user_cache("maps")
    mend = f"It needs {size / 2**20:,.0f} MB there. Make room, or set XDG_CACHE_HOME to another folder."
    try:
        cache.mkdir(parents=True, exist_ok=True)
        _make_room(cache, size)
        if shutil.disk_usage(cache).free < size:
            raise UserError(f"{name}: cannot be prepared in {cache}: the disk is too full. {mend}")
        with tempfile.TemporaryDirectory(_DRAFT, key, cache, ignore_cleanup_errors=True) as draft:
            _fill(Path(draft), make)
            if not find(key):  # another program may have been quicker
                shutil.rmtree(cache / key, ignore_errors=True)
                with suppress(OSError):  # or be so at this moment
                    Path(draft).rename(cache / key)
    except OSError as error:
        raise UserError(f"{name}: cannot be prepared in {cache}: {error.strerror}. {mend}") from error
    if not (entry := find(key)):
        raise UserError(f"{name}: was prepared in {cache}, but removed again. Try once more.")
    return entry


def _fill(folder: Path, make: Callable[[NewBuffer], dict[str, Any]]) -> None:
    sheets: dict[str, DiskBuffer] = {}

    def new(name: str | None, shape: tuple[int, ...], dtype: DTypeLike) -> RasterBuffer:
        if name is None:
            return DiskBuffer(tempfile.TemporaryFile(dir=folder), shape, dtype)
        sheets[name] = DiskBuffer((folder / name).open("w+b"), shape, dtype)
        return sheets[name]

    try:
        about = make(new)
    finally:
        for sheet in sheets.values():
            sheet.close()
    forms = {name: (sheet.shape, sheet.dtype.str) for name, sheet in sheets.items()}
    (folder / _INDEX).write_text(json.dumps({"about": about, "sheets": forms}))
    for file in folder.iterdir():  # or a power cut could leave a whole folder of hollow files
        with file.open("r+b") as stream:
            os.fsync(stream.fileno())


def _make_room(cache: Path, size: float) -> None:
    entries = []
    for folder in cache.iterdir():
        with suppress(OSError):  # another program may be removing it
            stats = [each.stat() for each in (folder, *folder.iterdir())]
            used = max(each.st_mtime for each in stats)
            if folder.suffix != _DRAFT:
                entries.append((used, sum(each.st_size for each in stats), folder))
            elif time.time() - used > _ABANDONED_AFTER:
                shutil.rmtree(folder)
    total = size + sum(taken for _, taken, _ in entries)
    for _, taken, folder in sorted(entries):
        if total > MAX_BYTES and folder.name not in _in_use:
            shutil.rmtree(folder, ignore_errors=True)
            total -= taken
