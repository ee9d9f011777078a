"""Tiles kept on disk, named by everything that they were made from.

It is only a cache: whatever goes wrong with it, the tile is simply made again. Files are whole or
absent, and have checksums, so any number of programs may share the folder.
"""

import hashlib
import io
import os
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from terrain_demo.base.atomic_write import atomic_write
from terrain_demo.base.errors import UserError
from terrain_demo.base.folders import user_cache
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edits
from terrain_demo.terrain.heightfield import Land, TileKey
from terrain_demo.terrain.tiles import PackedTile, PageSource, Tile, TileOptions, generate, unpack

_SUFFIX = ".tile"


def cache_folder() -> Path:
    return user_cache("tiles")


class TileCache:
    def __init__(self, land: Land, fingerprint: str, options: TileOptions, max_bytes: int) -> None:
        self._land, self._recipe, self._max_bytes = land, options, max_bytes
        self._folder = cache_folder()
        self._made_from = repr((fingerprint, options, _code_digest()))
        self._room = 0  # bytes that may be written before the folder is looked at again

    def tile(self, key: TileKey, edits: Edits = ()) -> tuple[Tile, PageSource]:
        name = hashlib.sha256(f"{self._made_from} {key} {edits}".encode()).hexdigest()[:32]
        file = self._folder / (name + _SUFFIX)
        packed = self._read(file)
        if packed is None:
            packed = generate(EditedLand(self._land, edits), self._recipe, key)
            self._write(file, packed)
        return unpack(self._land, key, packed)

    def _read(self, file: Path) -> PackedTile | None:
        try:
            data = file.read_bytes()
        except OSError:
            return None
        if data[:4] != _checksum(file, data[4:]):
            return None
        with suppress(OSError):
            os.utime(file)  # the oldest go first
        stream = io.BytesIO(data[4:])
        packed = PackedTile(*(np.load(stream) for _ in PackedTile._fields))
        return packed._replace(cover=np.frombuffer(zlib.decompress(packed.cover.data), np.uint8))

    def _write(self, file: Path, packed: PackedTile) -> None:
        stream = io.BytesIO()
        # The cover is most of the bytes, and the only part that is worth compressing.
        for array in packed._replace(cover=np.frombuffer(zlib.compress(packed.cover.data, 1), np.uint8)):
            np.save(stream, array)
        data = stream.getvalue()
        with suppress(OSError, UserError):
            self._folder.mkdir(parents=True, exist_ok=True)
            if self._make_room(len(data) + 4):
                with atomic_write(file) as output:
                    output.writelines([_checksum(file, data), data])

    def _make_room(self, size: int) -> bool:
        if self._room < size:
            # A small share each time, since other workers and programs are writing too.
            share = self._max_bytes // 50
            self._room = min(self._max_bytes - self._trim(self._max_bytes - 8 * share), max(share, size))
        self._room -= size
        return self._room >= 0

    def _trim(self, max_bytes: float) -> int:
        """Delete the files unused for longest. Returns the bytes left."""
        files = []
        for entry in os.scandir(self._folder):
            with suppress(OSError):
                if _SUFFIX in entry.name:  # drafts that a killed program left count too
                    files.append((entry.stat().st_mtime, entry.stat().st_size, entry.name))
        total = sum(size for _, size, _ in files)
        for _, size, name in sorted(files):
            if total <= max_bytes:
                break
            (self._folder / name).unlink(missing_ok=True)
            total -= size
        return total


@cache
def _code_digest() -> str:
    """Any change to the code that makes land makes the old tiles stale, with no version to remember."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(
        b"".join(file.read_bytes() for file in sources) + np.__version__.encode()
    ).hexdigest()


def _checksum(file: Path, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(file.name.encode())).to_bytes(4)
