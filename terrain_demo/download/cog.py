"""Reads blocks of a cloud-optimised GeoTIFF by range requests.

The file's directories say where each block lies. A block is then wrapped as a TIFF of its own, with only tags
that we write, for GDAL to decompress from memory. So GDAL sees neither a URL nor a stranger's metadata.
"""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import TiffImagePlugin as tiff

from terrain_demo.download.fetcher import Fetcher
from terrain_demo.download.place import Box
from terrain_demo.download.request import Damaged, Request
from terrain_demo.download.services import ServiceError, host_of

_CHUNK, _MAX_CHUNKS = 2**16, 24  # bytes of the directories that are asked for at once, and how often
_MAX_DIRECTORIES, _MAX_BANDS = 32, 4
_MIN_BLOCK_SIDE, _MAX_BLOCK_SIDE = 64, 2048
_MAX_STRETCH = 4  # of a pixel's width over its height, in degrees
_INTEGERS = 1, 2  # TIFF's sample formats
_MAX_BLOCK_BYTES = 16 * 2**20
_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_SUBFILE_TYPE, _IS_MASK, _PIXEL_SCALE, _TIE_POINT = 254, 4, 33550, 33922
_TYPES = {3: "H", 4: "I", 12: "d", 16: "Q"}  # TIFF's numbers for them, and struct's letters
_DEFAULTS = {_SUBFILE_TYPE: 0} | dict.fromkeys(
    (tiff.PLANAR_CONFIGURATION, tiff.SAMPLESPERPIXEL, tiff.SAMPLEFORMAT, tiff.COMPRESSION, tiff.PREDICTOR), 1
)
_READ_TAGS = {
    *(*_DEFAULTS, _PIXEL_SCALE, _TIE_POINT, tiff.IMAGELENGTH, tiff.IMAGEWIDTH, tiff.BITSPERSAMPLE),
    *(tiff.TILELENGTH, tiff.TILEWIDTH, tiff.TILEOFFSETS, tiff.TILEBYTECOUNTS),
}
_Tags = dict[int, tuple[float, ...]]


class _Coding(NamedTuple):
    """All that decoding one block needs."""

    byte_order: bytes
    shape: tuple[int, int]
    bands: int
    bits: int
    sample_format: int
    compression: int
    predictor: int


class Block(NamedTuple):
    """A block to fetch: the image's row and column at its corner, and its first band."""

    request: Request[NDArray[Any]]
    row: int
    column: int
    band: int


@dataclass(frozen=True)
class Overview:
    """A remote image at one of its sizes."""

    url: str
    box: Box
    shape: tuple[int, int]
    coding: _Coding
    offsets: tuple[int, ...]
    sizes: tuple[int, ...]

    @property
    def pixel(self) -> float:
        """A pixel's height in degrees."""
        return (self.box.north - self.box.south) / self.shape[0]

    @property
    def is_sound(self) -> bool:
        """Whether its numbers are such that an area takes a bounded number of blocks, of a bounded size."""
        (height, width), coding = self.shape, self.coding
        return (
            min(height, width, *coding[2:]) > 0
            and 1 / _MAX_STRETCH < (self.box.east - self.box.west) / width / self.pixel < _MAX_STRETCH
            and _MIN_BLOCK_SIDE <= min(coding.shape) <= max(coding.shape) <= _MAX_BLOCK_SIDE
            and (coding.bands <= _MAX_BANDS and coding.bits <= 16 and coding.sample_format in _INTEGERS)
            and max(coding[2:]) < 2**16
            and -(-height // coding.shape[0]) * -(-width // coding.shape[1])
            <= len(self.offsets)
            == len(self.sizes)
            and min(*self.offsets, *self.sizes) >= 0
            and max(self.sizes) <= _MAX_BLOCK_BYTES
        )

    def blocks(self, box: Box, bands: int) -> Iterator[Block]:
        """Yield the blocks that hold the first `bands` bands of an area, but for those that are empty."""
        (height, width), (tall, wide) = self.shape, self.coding.shape
        down, across = -(-height // tall), -(-width // wide)
        top, bottom = (int((self.box.north - each) / self.pixel // tall) for each in (box.north, box.south))
        step = (self.box.east - self.box.west) / width
        left, right = (int((each - self.box.west) / step // wide) for each in (box.west, box.east))
        for band in range(min(bands, len(self.offsets) // (down * across))):
            for row in range(max(top, 0), min(bottom + 1, down)):
                for column in range(max(left, 0), min(right + 1, across)):
                    at = (band * down + row) * across + column
                    if span := range(self.offsets[at], self.offsets[at] + self.sizes[at]):
                        decode = partial(_decoded, self.coding, len(span))
                        request = Request(self.url, decode, _MAX_BLOCK_BYTES, span)
                        yield Block(request, row * tall, column * wide, band)


def head_request(url: str) -> Request[bytes]:
    """Return the request for a file's start, which as a rule holds all its directories."""
    return Request(url, _checked_head, _CHUNK, range(_CHUNK))


def read_overviews(url: str, head: bytes, fetcher: Fetcher) -> list[Overview]:
    """Return a remote file's images, the finest first. It must be tiled, and in degrees."""
    file = _RemoteFile(url, head, fetcher)
    try:
        return _overviews(file)
    except (LookupError, ValueError, ArithmeticError, struct.error):
        fetcher.forget(file.requests)
        raise ServiceError(f"{host_of(url)} sent a file that is not a tiled GeoTIFF in degrees") from None


class _RemoteFile:
    """A file on a server, read in chunks."""

    def __init__(self, url: str, head: bytes, fetcher: Fetcher) -> None:
        self.url, self.requests = url, [head_request(url)]
        self._fetcher, self._chunks = fetcher, {0: head}

    def read(self, at: int, count: int) -> bytes:
        first, skipped = divmod(at, _CHUNK)
        data = b"".join(map(self._chunk, range(first, -(-(at + count) // _CHUNK))))
        return data[skipped : skipped + count]

    def _chunk(self, number: int) -> bytes:
        if number not in self._chunks:
            if len(self._chunks) >= _MAX_CHUNKS:
                raise ValueError("the directories are too large")
            self.requests.append(
                Request(self.url, bytes, _CHUNK, range(number * _CHUNK, (number + 1) * _CHUNK))
            )
            self._chunks[number] = self._fetcher.get(self.requests[-1], "an index") or b""
        return self._chunks[number]


def _directories(file: _RemoteFile) -> Iterator[_Tags]:
    """Yield the tags that we use from each directory of a TIFF or a BigTIFF (TIFF 6.0, section 2)."""
    signature = file.read(0, 4)
    order, is_big = "<" if signature.startswith(b"II") else ">", b"+" in signature
    offset, number = (struct.Struct(order + each) for each in ("QQ" if is_big else "IH"))
    entry = struct.Struct(f"{order}HH{offset.format[1]}{offset.size}s")
    at = offset.size  # where the first directory's offset is
    for _ in range(_MAX_DIRECTORIES):
        if not (at := offset.unpack(file.read(at, offset.size))[0]):
            return
        size, tags = number.unpack(file.read(at, number.size))[0] * entry.size, _Tags()
        for tag, kind, count, value in entry.iter_unpack(file.read(at + number.size, size)):
            if tag in _READ_TAGS:
                values = struct.Struct(f"{order}{count}{_TYPES[kind]}")
                is_inline = values.size <= offset.size
                tags[tag] = values.unpack_from(
                    value if is_inline else file.read(offset.unpack(value)[0], values.size)
                )
        yield tags
        at += number.size + size


def _overviews(file: _RemoteFile) -> list[Overview]:
    overviews: list[Overview] = []
    for tags in _directories(file):
        first = _DEFAULTS | {tag: int(values[0]) for tag, values in tags.items()}
        if first[_SUBFILE_TYPE] & _IS_MASK:
            continue
        shape = first[tiff.IMAGELENGTH], first[tiff.IMAGEWIDTH]
        box = overviews[0].box if overviews else _box(tags, shape)
        coding = _Coding(
            file.read(0, 2),
            (first[tiff.TILELENGTH], first[tiff.TILEWIDTH]),
            1 if first[tiff.PLANAR_CONFIGURATION] == 2 else first[tiff.SAMPLESPERPIXEL],
            first[tiff.BITSPERSAMPLE],
            first[tiff.SAMPLEFORMAT],
            first[tiff.COMPRESSION],
            first[tiff.PREDICTOR],
        )
        offsets, sizes = (tuple(map(int, tags[each])) for each in (tiff.TILEOFFSETS, tiff.TILEBYTECOUNTS))
        overviews.append(overview := Overview(file.url, box, shape, coding, offsets, sizes))
        if not overview.is_sound:
            raise ValueError("the blocks make no sense")
    if not overviews:
        raise ValueError("there is no image")
    return sorted(overviews, key=lambda each: each.pixel)


def _box(tags: _Tags, shape: tuple[int, int]) -> Box:
    (across, down, _), (column, row, _, x, y, _) = tags[_PIXEL_SCALE], tags[_TIE_POINT]
    west, north = x - column * across, y + row * down
    box = Box(west, north - shape[0] * down, west + shape[1] * across, north)
    if not (-181 <= box.west < box.east <= 181 and -91 <= box.south < box.north <= 91):
        raise ValueError("it is not in degrees")
    return box


def _checked_head(data: bytes) -> bytes:
    if not data.startswith(_SIGNATURES):
        raise Damaged("something that is not a GeoTIFF")
    return data


def _decoded(coding: _Coding, size: int, data: bytes) -> NDArray[Any]:
    """Return a block's samples, shape (bands, rows, columns)."""
    from rasterio._err import CPLE_BaseError
    from rasterio.errors import RasterioError
    from rasterio.io import MemoryFile

    if len(data) != size:
        raise Damaged("a block of the wrong length")
    tags, stream = tiff.ImageFileDirectory_v2(prefix=coding.byte_order), io.BytesIO()
    tags.update(
        {
            tiff.IMAGELENGTH: coding.shape[0],
            tiff.IMAGEWIDTH: coding.shape[1],
            tiff.ROWSPERSTRIP: coding.shape[0],
            tiff.SAMPLESPERPIXEL: coding.bands,
            tiff.BITSPERSAMPLE: (coding.bits,) * coding.bands,
            tiff.SAMPLEFORMAT: (coding.sample_format,) * coding.bands,
            tiff.COMPRESSION: coding.compression,
            tiff.PREDICTOR: coding.predictor,
            tiff.PHOTOMETRIC_INTERPRETATION: 1,
            tiff.STRIPOFFSETS: 0,  # Pillow counts this from the directory's end
            tiff.STRIPBYTECOUNTS: size,
            _PIXEL_SCALE: (2.0, 2.0, 0.0),  # any place will do to keep rasterio from warning
            _TIE_POINT: (0.0,) * 6,
        }
        | ({tiff.EXTRASAMPLES: (0,) * (coding.bands - 1)} if coding.bands > 1 else {})
    )
    tags.save(stream)
    try:
        with MemoryFile(stream.getvalue() + data) as memory, memory.open(driver="GTiff") as dataset:
            return np.asarray(dataset.read())
    except (RasterioError, CPLE_BaseError):
        raise Damaged("a block that is damaged") from None
