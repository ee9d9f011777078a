"""A size-limited cache on disk, shared by threads and programs, that evicts the least recently used.

An entry is a file or a folder, named by a hash of the inputs and the source code that made it. It is written
under a random draft name and renamed when it is whole, so nothing is locked and a program may be killed at
any time. An entry's modification time records its last use.
"""

import hashlib
import math
import os
import re
import shutil
import threading
import time
import uuid
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from msgspec import msgpack
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray

from terrain_demo.base.folders import user_cache

Arrays = Sequence[NDArray[Any]]
_Value = TypeVar("_Value")
_Stored = tuple[Any, list[int], bool, bytearray]  # an array: dtype, shape, whether it is deflated, and bytes

_ENTRY_NAME = re.compile(r"\.?[0-9a-f]{32}")  # anything else in the folder is left alone
_DRAFT_SUFFIX = ".part"
_ABANDONED_SECONDS = 3600  # a draft that has not changed for this long was left by a killed program
_WRITERS = 4  # this many programs can write at once without passing the limit
_CHECKSUM_BYTES = 4
_BARE_DEFLATE = -15  # for zlib: no header, and no second checksum
_described = cache(dtype_to_descr)
_pinned: set[str] = set()  # keys that this program never evicts
_allowance_lock = threading.Lock()


@dataclass(frozen=True)
class Fingerprinted(Generic[_Value]):
    """An input that has no useful repr, such as a land, with the hash that stands for it in a key."""

    value: _Value = field(repr=False)
    fingerprint: str


class _Usage(NamedTuple):
    """When an entry was last used, in seconds since 1970, and how many bytes it takes."""

    last_used: float
    size: int
    name: str


class DiskCache:
    """The folder `name` in the user's cache, holding up to `max_bytes` of results of the package in `source`.

    `call` caches small results. Large ones are folders, which the caller fills in a `draft`.
    `call` frees `headroom` bytes at a time, so that a cache with many small entries is seldom listed. With
    `deflates`, it compresses arrays of bytes. Arrays of floats would hardly shrink.
    With no `source`, the entries depend on no code of ours, and outlive an upgrade.
    """

    def __init__(
        self, name: str, max_bytes: int, source: Path | None, headroom: int = 0, deflates: bool = False
    ) -> None:
        self.folder = user_cache(name)
        self._max_bytes, self._headroom, self._deflates = max_bytes, headroom, deflates
        self._code_digest = _code_digest(source) if source else ""
        self._allowance = 0  # bytes that may be written before the folder is listed again

    def key(self, *inputs: object) -> str:
        """Return the name of the entry for these inputs, whose reprs must tell their values apart."""
        return hashlib.sha256(repr((self._code_digest, inputs)).encode()).hexdigest()[:32]

    def call(self, function: Callable[..., Arrays], *inputs: object) -> Arrays:
        """Return a pure function's arrays, from the cache if it has them. A disk fault costs only time."""
        key = self.key(function.__module__, function.__qualname__, *inputs)
        if (arrays := self.read(key)) is None:
            arrays = function(*inputs)
            self.write(key, arrays)
        return arrays

    def read(self, key: str) -> Arrays | None:
        """Return the arrays that `write` kept, or None if they are absent or damaged."""
        try:
            data = (self.folder / key).read_bytes()
        except OSError:
            return None
        if data[:_CHECKSUM_BYTES] != _checksum(key, packed := data[_CHECKSUM_BYTES:]):
            return None
        self.touch(key)
        return [_unpacked(*each) for each in msgpack.decode(packed, type=list[_Stored])]

    def write(self, key: str, arrays: Arrays) -> None:
        """Keep some arrays, as far as the disk allows."""
        with suppress(OSError):
            self._write(key, arrays)

    def remove(self, key: str) -> None:
        _remove(self.folder / key)

    def touch(self, key: str) -> None:
        """Mark an entry as used just now."""
        with suppress(OSError):  # a read-only cache can still be read
            os.utime(self.folder / key)

    def pin(self, key: str) -> None:
        """Mark an entry as used just now, and keep this program from evicting it, whatever its size."""
        _pinned.add(key)
        self.touch(key)

    @contextmanager
    def draft(self, key: str) -> Iterator[Path]:
        """Yield an unused path for a file or a folder, which becomes the entry unless the block raises."""
        # Not tempfile, which tries one name after another in a folder that Windows will not write to.
        draft = self.folder / f"{key}.{uuid.uuid4().hex}{_DRAFT_SUFFIX}"
        try:
            yield draft
            with suppress(OSError):  # another program was quicker, and its entry is as good
                draft.replace(self.folder / key)
        finally:
            _remove(draft)

    def make_room(self, size: float) -> int:
        """Evict entries until `size` more bytes fit within the limit, and return how many bytes are free."""
        self.folder.mkdir(parents=True, exist_ok=True)
        entries = []
        for entry in self._list():
            if not entry.name.endswith(_DRAFT_SUFFIX):
                entries.append(entry)
            elif time.time() - entry.last_used > _ABANDONED_SECONDS:
                _remove(self.folder / entry.name)
        free = self._max_bytes - sum(entry.size for entry in entries)
        for entry in sorted(entries):
            if free < size and entry.name not in _pinned:
                _remove(self.folder / entry.name)
                free += entry.size
        return free

    def _list(self) -> Iterator[_Usage]:
        for entry in list(os.scandir(self.folder)):
            if _ENTRY_NAME.match(entry.name):
                with suppress(OSError):  # another program may be removing it
                    stats = [each.stat() for each in [entry, *(os.scandir(entry) if entry.is_dir() else ())]]
                    last_used = max(each.st_mtime for each in stats)
                    yield _Usage(last_used, sum(each.st_size for each in stats), entry.name)

    def _write(self, key: str, arrays: Arrays) -> None:
        # Not .npy, whose reader parses Python. On 3.11 that can fail when two threads do it at once.
        packed = msgpack.encode([_packed(each, self._deflates and each.dtype == np.uint8) for each in arrays])
        data = _checksum(key, packed) + packed
        if len(data) > self._max_bytes:
            return
        self.folder.mkdir(parents=True, exist_ok=True)  # the user may delete it at any time
        with _allowance_lock:
            if self._allowance < len(data):
                self._allowance = self.make_room(max(len(data), self._headroom)) // _WRITERS
            self._allowance -= len(data)
        with self.draft(key) as draft:
            draft.write_bytes(data)


def _packed(array: NDArray[Any], deflates: bool) -> tuple[object, ...]:
    """Return an array as the fields of `_Stored`."""
    values = array.tobytes()
    if deflates:  # Looking only for runs takes two thirds of the time, and a tile's cover shrinks as much.
        deflater = zlib.compressobj(1, wbits=_BARE_DEFLATE, strategy=zlib.Z_RLE)
        values = deflater.compress(values) + deflater.flush()
    return _described(array.dtype), array.shape, deflates, values


def _unpacked(kind: Any, shape: list[int], is_deflated: bool, values: bytearray) -> NDArray[Any]:
    if is_deflated:
        values = bytearray(zlib.decompress(values, _BARE_DEFLATE, math.prod(shape)))
    return np.frombuffer(values, descr_to_dtype(kind)).reshape(shape)


def _remove(path: Path) -> None:
    """Delete a file or a folder, as far as the system allows."""
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()


@cache
def _code_digest(source: Path) -> str:
    """Hash a package's code, so that any change makes its entries stale with no version to remember."""
    code = b"".join(file.read_bytes() for file in [Path(__file__), *sorted(source.rglob("*.py"))])
    return hashlib.sha256(code + np.__version__.encode()).hexdigest()


def _checksum(key: str, data: bytes) -> bytes:
    """Return a CRC-32 that also covers the key, so that an entry under the wrong name counts as damaged."""
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(_CHECKSUM_BYTES)
