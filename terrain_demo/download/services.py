"""The addresses of the services, from the settings, the environment or our defaults."""

import os
from typing import NamedTuple
from urllib.parse import urlsplit

from terrain_demo.base.errors import UserError
from terrain_demo.settings import DECLARED, Settings

MAPTERHORN = "https://tiles.mapterhorn.com/{z}/{x}/{y}.webp"
TERRAIN_TILES = "https://s3.amazonaws.com/elevation-tiles-prod/terrarium/{z}/{x}/{y}.png"
_DEFAULTS = {
    "ELEVATION_URL": f"{MAPTERHORN} {TERRAIN_TILES}",
    "COVER_URL": "https://esa-worldcover.s3.eu-central-1.amazonaws.com/v200/2021/map",
    "IMAGERY_URL": "https://esa-worldcover-s2.s3.eu-central-1.amazonaws.com/rgbnir/2021",
    "PLACES_URL": "https://photon.komoot.io/api",
    "SOURCES_URL": "https://download.mapterhorn.com/attribution.json "
    "https://single-archive-tiles.mapterhorn.com/coverage.json",
}

Urls = tuple[str, ...]  # none, for a service that is switched off


class ServiceError(UserError):
    """A service gave no usable answer. The message is a clause with no full stop, to build a sentence on."""


class Services(NamedTuple):
    """Where to ask, and how many megabytes may be fetched at once and kept."""

    elevation: Urls
    cover: Urls
    imagery: Urls
    places: Urls
    sources: Urls
    limit_mb: int
    cache_mb: int

    @classmethod
    def of(cls, settings: Settings) -> "Services":
        elevation, cover, imagery, places, sources = (_urls(name, settings) for name in _DEFAULTS)
        if MAPTERHORN not in elevation and " ".join(sources) == _DEFAULTS["SOURCES_URL"]:
            sources = ()  # whoever turns away from Mapterhorn's tiles does not expect it to be asked at all
        limits = settings.download_limit_mb, settings.download_cache_mb
        return cls(elevation, cover, imagery, places, sources, *limits)


def host_of(url: str) -> str:
    """Return a URL's host and port. Messages show no more, since the rest may hold a key."""
    return urlsplit(url).netloc.rpartition("@")[2]


def filled(template: str, **values: object) -> str:
    """Replace each {name} in a URL."""
    for name, value in values.items():
        template = template.replace(f"{{{name}}}", str(value))
    return template


def _urls(name: str, settings: Settings) -> Urls:
    text, variable = getattr(settings, name.lower()), f"TERRAIN_DEMO_{name}"
    if text == "auto":
        kind = DECLARED[name].metadata["kind"]
        try:
            text = kind.parse(os.environ.get(variable) or "auto")
        except ValueError:
            raise UserError(f"the variable {variable} takes {kind.allowed}.") from None
    return () if text == "none" else tuple((_DEFAULTS[name] if text == "auto" else text).split())
