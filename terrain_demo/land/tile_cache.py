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
import platformdirs

from terrain_demo.errors import UserError
from terrain_demo.files import replacing
from terrain_demo.land.ground import Land, Survey, TileKey
from terrain_demo.land.tiles import Recipe, Relief, Tile, make_tile

_SUFFIX = ".tile"


def cache_folder() -> Path:
    return platformdirs.user_cache_path("terrain-demo", appauthor=False) / "tiles"


class TileCache:
    def __init__(self, land: Land, fingerprint: str, recipe: Recipe, most_bytes: int) -> None:
        self._land, self._recipe, self._most_bytes = land, recipe, most_bytes
        self._folder = cache_folder()
        self._made_from = repr((fingerprint, recipe, _code_digest()))
        self._room = 0  # bytes that may be written before the folder is looked at again

    def tile(self, key: TileKey) -> tuple[Tile, Relief]:
        name = hashlib.sha256(f"{self._made_from} {key}".encode()).hexdigest()[:32]
        file = self._folder / (name + _SUFFIX)
        with suppress(OSError):
            data = file.read_bytes()
            if data[:4] == _checksum(name, memoryview(data)[4:]):
                with suppress(OSError):
                    os.utime(file)  # the oldest go first
                return _unpack(key, data)
        made = make_tile(self._land, self._recipe, key)
        with suppress(OSError, UserError):
            data = _pack(*made)
            self._folder.mkdir(parents=True, exist_ok=True)
            if self._make_room(len(data) + 4):
                with replacing(file) as stream:
                    stream.writelines([_checksum(name, memoryview(data)), data])
        return made

    def _make_room(self, size: int) -> bool:
        if self._room < size:
            # A small share each time, since other workers and programs are writing too.
            share = self._most_bytes // 50
            self._room = min(self._most_bytes - self._trim(self._most_bytes - 8 * share), max(share, size))
        self._room -= size
        return self._room >= 0

    def _trim(self, most_bytes: float) -> int:
        """Delete the files unused for longest. Returns the bytes left."""
        files = []
        for entry in os.scandir(self._folder):
            with suppress(OSError):
                if _SUFFIX in entry.name:  # drafts that a killed program left count too
                    files.append((entry.stat().st_mtime, entry.stat().st_size, Path(entry.path)))
        total = sum(size for _, size, _ in files)
        for _, size, file in sorted(files):
            if total <= most_bytes:
                break
            file.unlink(missing_ok=True)
            total -= size
        return total


@cache
def _code_digest() -> str:
    """Any change to the code that makes land makes the old tiles stale, with no version to remember."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(
        b"".join(file.read_bytes() for file in sources) + np.__version__.encode()
    ).hexdigest()


def _checksum(name: str, data: memoryview) -> bytes:
    return zlib.crc32(data, zlib.crc32(name.encode())).to_bytes(4)


def _pack(tile: Tile, relief: Relief) -> bytes:
    stream = io.BytesIO()
    for array in tile.heights, tile.survey, tile.wet, tile.plants, relief.shape, relief.cover, relief.plants:
        np.save(stream, array)
    return stream.getvalue()


def _unpack(key: TileKey, data: bytes) -> tuple[Tile, Relief]:
    stream = io.BytesIO(data)
    stream.seek(4)
    heights, survey, wet, plants, *relief = (np.load(stream) for _ in range(7))
    return Tile(key, heights, Survey(*survey.tolist()), wet, plants), Relief(*relief)
