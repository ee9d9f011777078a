"""Asks a Photon server for the names in an area, one request at a time. It learns only of the area."""

import math
from functools import partial
from itertools import product
from urllib.parse import urlencode, urlsplit

from terrain_demo.download.credits import OPENSTREETMAP_NAMES
from terrain_demo.download.fetcher import Fetcher
from terrain_demo.download.names import MAX_REPLY, Match, Reply
from terrain_demo.download.place import KM_A_DEGREE, Box, wrapped
from terrain_demo.download.request import Request, parse_json
from terrain_demo.download.services import ServiceError, host_of
from terrain_demo.download.store import Layer, Name, NameKind

_LIMIT = 50  # names in a reply; Photon gives the nearest
_MANY = 10  # so many peaks may not be all, since a server can have a lower limit
_MAX_RADIUS, _MAX_LENGTH = 1000, 200  # km, and characters
_PEAKS = ("natural:peak", "natural:volcano")
_OTHERS = (
    ("place:city", "place:town"),
    ("place:village",),
    ("water:lake", "water:reservoir", "natural:glacier", "natural:saddle", "tourism:alpine_hut"),
)
_KINDS: dict[str | None, NameKind] = {
    **dict.fromkeys(("peak", "volcano"), "peak"),
    **dict.fromkeys(("lake", "reservoir", "glacier"), "water"),
    **dict.fromkeys(("saddle", "alpine_hut"), "other"),
    "city": "city",
    "town": "town",
    "village": "village",
}


def fetch_names(box: Box, fetcher: Fetcher) -> Layer:
    """Return the peaks, towns, lakes, passes and huts in a box, from at most twelve requests."""
    matches = _nearest(box, _PEAKS, fetcher)
    if len(matches) >= _MANY:
        width, height = (box.east - box.west) / 3, (box.north - box.south) / 3
        for column, row in product(range(3), repeat=2):
            west, south = box.west + column * width, box.south + row * height
            if (column, row) != (1, 1):
                matches += _nearest(Box(west, south, west + width, south + height), _PEAKS, fetcher)
    for tags in _OTHERS:
        matches += _nearest(box, tags, fetcher)
    known = (each for each in matches if each.properties.name and each.properties.osm_value in _KINDS)
    names = tuple(
        dict.fromkeys(
            Name(str(each.properties.name)[:_MAX_LENGTH], _KINDS[each.properties.osm_value], *each.position)
            for each in known
        )
    )
    return Layer(None, None, (OPENSTREETMAP_NAMES,) if names else (), names=names)


def _nearest(box: Box, tags: tuple[str, ...], fetcher: Fetcher) -> list[Match]:
    latitude, longitude = (box.south + box.north) / 2, wrapped((box.west + box.east) / 2)
    across = (box.east - box.west) * math.cos(math.radians(latitude))
    radius = min(math.ceil(KM_A_DEGREE * math.hypot(across, box.north - box.south) / 2), _MAX_RADIUS)
    asked = {"lat": f"{latitude:.2f}", "lon": f"{longitude:.2f}", "radius": radius + 1, "limit": _LIMIT}
    address = urlsplit(url := fetcher.services.places[0])
    query = "&".join(filter(None, (address.query, urlencode(asked | {"osm_tag": tags}, doseq=True))))
    address = address._replace(path=f"{address.path.rstrip('/').removesuffix('/api')}/reverse", query=query)
    reply = fetcher.get(Request(address.geturl(), partial(parse_json, Reply), MAX_REPLY), "names")
    if reply is None:
        raise ServiceError(f"{host_of(url)} has no list of nearby places at that address")
    return reply.features[:_LIMIT]
