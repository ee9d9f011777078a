"""What one land needs downloaded, what of that is already kept, and the steps that fetch the rest."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from terrain_demo.base.errors import UserError
from terrain_demo.download import heights, worldcover
from terrain_demo.download.credits import MAPTERHORN_BRIEF, OPENSTREETMAP, OPENSTREETMAP_NAMES
from terrain_demo.download.fetcher import Fetcher
from terrain_demo.download.nearby import fetch_names
from terrain_demo.download.place import Box, Place
from terrain_demo.download.services import ServiceError, Services, Urls
from terrain_demo.download.store import Credit, Kept, Layer, Name, Store
from terrain_demo.download.surveys import fetch_surveys

_WITHOUT = {  # what is said when a layer cannot be had
    "cover": "There is no land cover: {}. Woods and snow follow the heights instead.",
    "satellite": "There is no satellite colour: {}.",
    "names": "There are no place names: {}. Summits are labelled with their heights alone.",
    "surveys": "Local surveys cannot be credited: {}. Before you publish, see mapterhorn.com/attribution.",
}


class Downloaded(NamedTuple):
    """The files that are on disk for an order, with their credits and some sentences for `info`."""

    heights: Path | None
    cover: Path | None
    satellite: Path | None
    credits: tuple[Credit, ...]
    notes: tuple[str, ...]
    lacking: tuple[str, ...]  # the layers that a download could still bring
    origin: str  # a hash of the elevation tiles
    names: tuple[Name, ...] = ()


class _Part(NamedTuple):
    """One layer of an order."""

    area: object  # with the layer's name, its key in the store
    urls: Urls
    setting: str
    estimated_mb: float
    fetch: Callable[[Fetcher], Layer]


@dataclass(frozen=True)
class Order:
    """The layers that are wanted over an area. Heights are for a place, and not for a user's own map."""

    services: Services
    box: Box
    place: Place | None
    with_cover: bool
    with_satellite: bool
    with_names: bool = False

    def kept(self) -> Downloaded:
        """Return the best that is on disk, with no use of the network."""
        store, parts = Store(self.services), self._parts()
        found = {
            name: store.find(name, part.area, part.urls) for name, part in parts.items() if name != "coarse"
        }
        if self.place and not _is_mapterhorn(found["heights"]):
            del found["surveys"]
        lacking = tuple(name for name, kept in found.items() if not kept and parts[name].urls)
        notes = [
            _WITHOUT[name].format(f'{parts[name].setting} is "none"')
            for name in ("cover", "satellite")
            if name in found and not (found[name] or parts[name].urls)
        ]
        if self.place and not found["heights"]:
            found["heights"] = store.find("coarse", parts["coarse"].area, parts["coarse"].urls)
        layers = {name: kept for name, kept in found.items() if kept}
        files = {name: kept.file for name, kept in layers.items()}
        credits = [credit for kept in layers.values() for credit in kept.credits]
        if self.place and self.place.was_searched and OPENSTREETMAP_NAMES not in credits:
            credits.append(OPENSTREETMAP)
        return Downloaded(
            files.get("heights"),
            files.get("cover"),
            files.get("satellite"),
            tuple(dict.fromkeys(credits)),
            (*(note for kept in layers.values() for note in kept.notes), *notes),
            lacking,
            "".join(kept.origin for kept in layers.values()),
            layers["names"].names if "names" in layers else (),
        )

    def fetch(self, is_coarse_enough: bool = False, fetcher: Fetcher | None = None) -> Downloaded:
        """Return every layer that can be had, or with `is_coarse_enough` as soon as there is land to show."""
        have = self.kept()
        has_land = bool(have.heights) or not self.place
        if has_land and (is_coarse_enough or not have.lacking):
            return have
        failures = list[str]()
        with closing(fetcher or Fetcher(self.services)) as fetching:
            for failure in self.steps(fetching, is_coarse_first=is_coarse_enough):
                failures += filter(None, [failure])
                if is_coarse_enough:
                    break
        have = self.kept()
        return have._replace(notes=(*have.notes, *failures))

    def steps(self, fetcher: Fetcher, is_coarse_first: bool) -> Iterator[str]:
        """Fetch each layer that is lacking. After each, yield "", or what was told of its failure.

        Without elevation there is no land, so that failure is raised.
        """
        store, parts, have = Store(self.services), self._parts(), self.kept()
        self._check_size(sum(parts[name].estimated_mb for name in have.lacking))
        store.make_room()
        # Cover is small and changes the look most, so it comes before the fine heights in a window.
        names = ("coarse", "cover", "heights") if is_coarse_first else ("heights", "cover")
        for name in (*names, "surveys", "satellite", "names"):
            have = self.kept()
            is_land = name in ("coarse", "heights") and self.place and not have.heights
            if not (is_land or name in have.lacking):
                continue
            try:
                store.keep(name, parts[name].area, parts[name].urls, parts[name].fetch(fetcher))
                yield ""
            except ServiceError as error:
                if name not in _WITHOUT:
                    raise self._no_elevation(error) from None
                fetcher.tell(failure := _WITHOUT[name].format(error))
                yield failure
        if fetcher.received:
            fetcher.tell(f"Downloaded {max(fetcher.received / 1e6, 0.1):.1f} MB.")

    def _parts(self) -> dict[str, _Part]:
        services, box, parts = self.services, self.box, dict[str, _Part]()
        area = self.place.square if self.place else tuple(box)
        if place := self.place:
            for name, size in (("coarse", 0.0), ("heights", heights.ESTIMATED_MB)):
                fetch = partial(heights.fetch_heights, place, is_coarse=name == "coarse")
                parts[name] = _Part(area, services.elevation, "ELEVATION_URL", size, fetch)
            parts["surveys"] = _Part(area, services.sources, "SOURCES_URL", 0, partial(fetch_surveys, box))
        if self.with_cover:
            size, fetch = worldcover.COVER.estimated_mb(box), partial(worldcover.fetch_cover, box)
            parts["cover"] = _Part(area, services.cover, "COVER_URL", size, fetch)
        if self.with_satellite:
            size, fetch = worldcover.IMAGERY.estimated_mb(box), partial(worldcover.fetch_imagery, box)
            parts["satellite"] = _Part(area, services.imagery, "IMAGERY_URL", size, fetch)
        if self.with_names:
            parts["names"] = _Part(area, services.places, "PLACES_URL", 0, partial(fetch_names, box))
        return parts

    def _check_size(self, megabytes: float) -> None:
        if megabytes > self.services.limit_mb:
            smaller = "radius" if self.place else "map"
            raise UserError(
                f"this download could come to {math.ceil(megabytes):,} MB, and DOWNLOAD_LIMIT_MB is "
                f"{self.services.limit_mb:,}. Raise that, or give a smaller {smaller}."
            )

    def _no_elevation(self, error: ServiceError) -> UserError:
        assert self.place
        track = f" --path {self.place.track.name}" if self.place.track else ""
        return UserError(
            f"{self.place.name}: its elevation cannot be downloaded: {error}. Try again, which goes on from "
            "what has arrived. Or bring an elevation file, such as a GeoTIFF from opentopography.org, "
            f"and give it as LAND: terrain-demo FILE{track}"
        )


def _is_mapterhorn(heights: Kept | None) -> bool:
    return heights is not None and any(each.brief == MAPTERHORN_BRIEF for each in heights.credits)
