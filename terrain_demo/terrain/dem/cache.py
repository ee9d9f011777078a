"""Large maps and drapes in the disk cache. Each is a folder of raster buffers, with an index in JSON."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import DTypeLike

from terrain_demo.base.disk_cache import DiskCache
from terrain_demo.base.errors import UserError
from terrain_demo.terrain.dem.raster_buffer import DiskBuffer, NewBuffer, RasterBuffer

MAX_IN_MEMORY = 4097**2  # samples; anything larger goes into the cache
MAX_BYTES = 8 * 2**30
_PROBES, _PROBE_BYTES = 32, 1024  # the parts of a file that its key covers
_INDEX = "index.json"


class Entry(NamedTuple):
    """A cached map or drape: whatever its maker returned, and its buffers by name."""

    about: dict[str, Any]
    buffers: dict[str, RasterBuffer]


def map_cache() -> DiskCache:
    """Return the cache for all that is prepared from large maps."""
    return DiskCache("maps", MAX_BYTES, Path(__file__).parents[1])


def key_of(files: list[Path], *options: object) -> str:
    """Return the key for what is made by reading these files with these options."""
    return map_cache().key([_stamp(file) for file in files], options)


def _stamp(file: Path) -> tuple[object, ...]:
    """Return values that tell one version of a file from another, without reading all of it.

    Programs can set the modification time back, but not the status change time. Windows reports the creation
    time in its place, so parts from all over the file are hashed as well.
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
    """Open an entry and pin it, or return None if it is absent or damaged."""
    cache = map_cache()
    folder = cache.folder / key
    try:
        index = json.loads((folder / _INDEX).read_bytes())
        buffers: dict[str, RasterBuffer] = {}
        for name, (shape, dtype) in index["buffers"].items():
            buffers[name] = DiskBuffer((folder / name).open("rb"), tuple(shape), dtype)
            if (folder / name).stat().st_size != buffers[name].nbytes:
                return None
    except (OSError, ValueError):
        return None
    cache.pin(key)  # so that room for a drape is not made at the cost of its map
    return Entry(index["about"], buffers)


def build(key: str, name: str, size: float, make: Callable[[NewBuffer], dict[str, Any]]) -> Entry:
    """Make an entry of about `size` bytes, and open it. `name` is the file to blame in messages.

    `make` creates and fills the buffers, and returns whatever else is to be kept, in a form fit for JSON.
    """
    cache = map_cache()
    problem = f"{name}: cannot be prepared in {cache.folder}"
    advice = f"It needs {size / 2**20:,.0f} MB there. Make room, or set XDG_CACHE_HOME to another folder."
    try:
        cache.make_room(size)
        if shutil.disk_usage(cache.folder).free < size:
            raise UserError(f"{problem}: the disk is too full. {advice}")
        with cache.draft(key) as draft:
            _fill(draft, make)
            if not find(key):  # a damaged entry must make way, but not one that another program just made
                shutil.rmtree(cache.folder / key, ignore_errors=True)
    except OSError as error:
        raise UserError(f"{problem}: {error.strerror}. {advice}") from error
    if not (entry := find(key)):
        raise UserError(f"{name}: was prepared in {cache.folder}, but removed again. Try once more.")
    return entry


def _fill(folder: Path, make: Callable[[NewBuffer], dict[str, Any]]) -> None:
    """Create an entry's folder, with its buffers and its index."""
    folder.mkdir()
    buffers: dict[str, DiskBuffer] = {}

    def new(name: str | None, shape: tuple[int, ...], dtype: DTypeLike) -> RasterBuffer:
        if name is None:
            return DiskBuffer(tempfile.TemporaryFile(dir=folder), shape, dtype)
        buffers[name] = DiskBuffer((folder / name).open("w+b"), shape, dtype)
        return buffers[name]

    try:
        about = make(new)
    finally:
        for buffer in buffers.values():
            buffer.close()
    layouts = {name: (buffer.shape, buffer.dtype.str) for name, buffer in buffers.items()}
    (folder / _INDEX).write_text(json.dumps({"about": about, "buffers": layouts}))
    for file in folder.iterdir():  # too large for a checksum, so a power cut must not leave them hollow
        with file.open("r+b") as stream:
            os.fsync(stream.fileno())
