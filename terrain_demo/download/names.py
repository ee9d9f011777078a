"""Finds the place that some text means: coordinates, or a name that a Photon server knows."""

import math
import unicodedata
from functools import partial
from typing import Annotated
from urllib.parse import urlencode, urlsplit

import msgspec
import numpy as np

from terrain_demo.base.disk_cache import DiskCache
from terrain_demo.base.errors import UserError, printable
from terrain_demo.download.coordinates import describe, parse_coordinates
from terrain_demo.download.fetcher import Fetcher
from terrain_demo.download.place import DEFAULT_RADIUS, KM_A_DEGREE, Place
from terrain_demo.download.request import Request, parse_json
from terrain_demo.download.services import ServiceError, host_of

_MAX_LENGTH, MAX_REPLY, _MAX_KEPT = 200, 2**20, 2**22  # characters, bytes and bytes
_MATCHES = 5
_MARGIN, _MAX_FITTED_RADIUS = 5.0, 60.0  # km, for a place that has an extent, such as an island
_SAME_PLACE = 0.05  # degrees between two matches of one name
_Longitude = Annotated[float, msgspec.Meta(ge=-180, le=180)]
_Latitude = Annotated[float, msgspec.Meta(ge=-90, le=90)]


class _Geometry(msgspec.Struct):
    """A GeoJSON point."""

    coordinates: tuple[_Longitude, _Latitude]


class _Properties(msgspec.Struct):
    """What Photon says of a match."""

    name: str | None = None
    street: str | None = None
    state: str | None = None
    country: str | None = None
    osm_value: str | None = None
    extent: tuple[_Longitude, _Latitude, _Longitude, _Latitude] | None = None  # west, north, east, south


class Match(msgspec.Struct):
    """One result of a search."""

    geometry: _Geometry
    properties: _Properties = msgspec.field(default_factory=_Properties)

    @property
    def name(self) -> str:
        return printable(self.properties.name or self.properties.street or "")[:_MAX_LENGTH]

    @property
    def position(self) -> tuple[float, float]:
        """Latitude and longitude, rounded as they are printed, so that those give the same land."""
        longitude, latitude = self.geometry.coordinates
        return round(latitude, 5), round(longitude, 5)

    @property
    def radius(self) -> float:
        """Whole kilometres that hold the place's extent, within reason."""
        latitude, longitude = self.position
        west, north, east, south = self.properties.extent or (longitude, latitude) * 2
        across = max((longitude - west) % 360, (east - longitude) % 360) * math.cos(math.radians(latitude))
        reach = KM_A_DEGREE * max(across if self.properties.extent else 0, north - latitude, latitude - south)
        return min(max(float(math.ceil(reach + _MARGIN)), DEFAULT_RADIUS), _MAX_FITTED_RADIUS)

    def is_like(self, other: "Match") -> bool:
        return self.name == other.name and math.dist(self.position, other.position) < _SAME_PLACE

    def __str__(self) -> str:
        about = self.properties
        words = ", ".join(dict.fromkeys(filter(None, (self.name, about.state, about.country))))
        kind = f" ({about.osm_value.replace('_', ' ')})" if about.osm_value else ""
        return f"{printable(words + kind):.200} at {describe(*self.position)}"


class Reply(msgspec.Struct):
    """Photon's matches, the best first."""

    features: list[Match]


def find_place(text: str, radius: float | None, fetcher: Fetcher) -> Place:
    """Return the place for coordinates or a name. For a name, tell which match was taken, and the others."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if not (0 < len(text) <= _MAX_LENGTH and text == printable(text)):
        raise UserError(f"a place is a name of 1 to {_MAX_LENGTH} characters, or a latitude and a longitude.")
    if position := parse_coordinates(text):
        return Place(describe(*position), *position, radius or DEFAULT_RADIUS)
    try:
        matches = _search(text, fetcher)
    except ServiceError as error:
        raise UserError(
            f'"{text}" cannot be looked up: {error}. Give its latitude and longitude, such as 45.976,7.659.'
        ) from None
    if not matches:
        raise UserError(
            f'no place is called "{text}". Check the spelling, or give its latitude and longitude.'
        )
    best, *others = (each for at, each in enumerate(matches) if not any(map(each.is_like, matches[:at])))
    listed = "".join(f"\n  {each}" for each in others)
    fetcher.tell(f"Found {best}." + f" For another match, give its coordinates:{listed}" * bool(others))
    return Place(best.name or text, *best.position, radius or best.radius, was_searched=True)


def _search(text: str, fetcher: Fetcher) -> list[Match]:
    """Return the matches for a name. They have a cache of their own, so that no tile ever evicts them."""
    cache, urls = DiskCache("names", _MAX_KEPT, None), fetcher.services.places
    key = cache.key(text.casefold())
    if kept := cache.read(key):
        kept_urls, matches = msgspec.json.decode(kept[0].data, type=tuple[tuple[str, ...], list[Match]])
        if urls in ((), kept_urls):
            return matches
    if not urls:
        raise ServiceError('PLACES_URL is "none"')
    address = urlsplit(urls[0])
    query = "&".join(filter(None, (address.query, urlencode({"q": text, "limit": _MATCHES}))))
    address = address._replace(path=address.path if address.path.strip("/") else "/api", query=query)
    request = Request(address.geturl(), partial(parse_json, Reply), MAX_REPLY)
    reply = fetcher.get(request, "the name")
    fetcher.forget([request])  # a name that is unknown today may be known tomorrow
    if reply is None:
        raise ServiceError(f"{host_of(urls[0])} has no search at that address")
    if matches := reply.features[:_MATCHES]:
        cache.write(key, [np.frombuffer(msgspec.json.encode((urls, matches)), np.uint8)])
    return matches
