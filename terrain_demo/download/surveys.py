"""Finds the national surveys behind Mapterhorn's tiles of an area, since each must be credited.

Mapterhorn publishes a list of its sources, and Mapbox Vector Tiles in which each source is a polygon.
"""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from urllib.parse import urljoin, urlsplit

import msgspec

from terrain_demo.base.errors import printable
from terrain_demo.download.fetcher import Fetcher
from terrain_demo.download.place import Box
from terrain_demo.download.request import Damaged, Request, parse_json
from terrain_demo.download.services import ServiceError, filled, host_of
from terrain_demo.download.store import Credit, Layer
from terrain_demo.download.tiling import TileRange

_MAX_BYTES, _MAX_TILES, _MAX_LENGTH = 4 * 2**20, 16, 150
_MAX_SURVEYS = 500  # each is a line of credit on the picture
_GLOBAL_SOURCE = "glo30"  # Copernicus, which is always credited
_LAYER, _LAYER_NAME, _LAYER_VALUE, _VALUE_TEXT = 3, 1, 4, 1  # field numbers in vector_tile.proto
_VARINT, _WITH_LENGTH, _FIXED_SIZES = 0, 2, {1: 8, 5: 4}  # Protocol Buffers' wire types


class _Source(msgspec.Struct):
    """An entry in the list of sources."""

    source: str
    producer: str
    license: str


class _TileJson(msgspec.Struct):
    """Where a set of tiles is."""

    tiles: list[str]
    maxzoom: int = 12


def fetch_surveys(box: Box, fetcher: Fetcher) -> Layer:
    """Return a layer that is only the credits of the surveys in or near an area."""
    list_url, coverage_url = fetcher.services.sources
    sources = fetcher.get(
        listing := Request(list_url, partial(parse_json, list[_Source]), _MAX_BYTES), "credits"
    )
    coverage = fetcher.get(Request(coverage_url, partial(parse_json, _TileJson), _MAX_BYTES), "credits")
    if not (sources and coverage and coverage.tiles):
        raise ServiceError(f"{host_of(coverage_url if sources else list_url)} has no list of them")
    template = _tiles_address(coverage_url, coverage.tiles[0])
    tiles = TileRange.finest(box, _MAX_TILES, min(max(coverage.maxzoom, 0), 14)).tiles()
    requests = [Request(filled(template, z=zoom, x=x, y=y), source_names, _MAX_BYTES) for zoom, x, y in tiles]
    names = {name for found in fetcher.get_all(requests, "credits") for name in found or ()}
    names.discard(_GLOBAL_SOURCE)
    if len(names) > _MAX_SURVEYS:
        raise ServiceError(f"{host_of(template)} lists over {_MAX_SURVEYS} of them")
    if names - {each.source for each in sources}:  # the list that was kept is older than the survey
        fetcher.forget([listing])
        sources = fetcher.get(listing, "credits") or sources
    known = {each.source: each for each in sources}
    return Layer(None, None, tuple(dict.fromkeys(_credit(name, known.get(name)) for name in sorted(names))))


def _tiles_address(url: str, given: str) -> str:
    """Return the address that a reply from `url` gives. Like a redirect, it may not be less secure."""
    with suppress(ValueError):
        if urlsplit(address := urljoin(url, given)).scheme in ("https", urlsplit(url).scheme):
            return address
    raise ServiceError(f"{host_of(url)} lists them at an address that is not secure")


def source_names(data: bytes) -> set[str]:
    """Return the texts in a vector tile's `coverage` layer, whose only attribute is `source`."""
    try:
        if data.startswith(b"\x1f\x8b"):
            data = zlib.decompressobj(wbits=31).decompress(data, _MAX_BYTES)
        layers = (each for each in _fields(data, _LAYER) if b"coverage" in _fields(each, _LAYER_NAME))
        values = (value for layer in layers for value in _fields(layer, _LAYER_VALUE))
        return {text.decode() for value in values for text in _fields(value, _VALUE_TEXT)}
    except (zlib.error, LookupError, ValueError):
        raise Damaged("something that is not a vector tile") from None


def _credit(name: str, source: _Source | None) -> Credit:
    producer = printable(source.producer if source else name)[:_MAX_LENGTH].removeprefix("©").strip()
    terms = printable(source.license)[:_MAX_LENGTH] if source else "see mapterhorn.com/attribution"
    return Credit(f"© {producer} ({terms})", f"© {producer}")


def _fields(message: bytes, number: int) -> Iterator[bytes]:
    """Yield the texts or inner messages that a Protocol Buffers message has in one field."""
    at = 0

    def varint() -> int:
        nonlocal at
        value = 0
        for shift in range(0, 70, 7):
            value, at = value | (message[at] & 127) << shift, at + 1
            if message[at - 1] < 128:
                return value
        raise ValueError("a number is too long")

    while at < len(message):
        field, wire_type = divmod(varint(), 8)
        if wire_type == _VARINT:
            varint()
            continue
        size = varint() if wire_type == _WITH_LENGTH else _FIXED_SIZES[wire_type]
        if (at := at + size) > len(message):
            raise ValueError("it is cut short")
        if (field, wire_type) == (number, _WITH_LENGTH):
            yield message[at - size : at]
