"""Opens a place, or a map that asks for downloads, by handing downloaded files to `import_map`."""

from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from terrain_demo.base.errors import UserError, say
from terrain_demo.base.geometry import Floats
from terrain_demo.download.order import Downloaded, Order
from terrain_demo.download.place import Box, Place
from terrain_demo.download.services import Services
from terrain_demo.settings import Settings, Unasked
from terrain_demo.terrain.colour_scale import HEIGHT
from terrain_demo.terrain.dem.formats.numpy_file import HeightArray
from terrain_demo.terrain.dem.globe import Globe
from terrain_demo.world.fingerprint import digest
from terrain_demo.world.imported import ImportedMap, import_map
from terrain_demo.world.map_look import NO_WISHES, Wishes

# How much to download before a land opens: all, enough to show some land, or nothing, which refuses a place.
Fetching = Literal["all", "coarse", "never"]

_ASKING = {"COVER": "download", "DRAPE": "satellite"}  # the value with which each setting asks for a download
_FOR_FILES = ("CELL_SIZE", "HEIGHT_RANGE", "ENCODING", "RAW_WIDTH", "RAW_BYTE_ORDER")


class Download(NamedTuple):
    """What was wanted for a land, and what it was opened with."""

    order: Order
    files: Downloaded

    def ground_fingerprint(self, height_scale: float) -> str | None:
        """Return the hash for edits over a place. They fit it however fine its heights are, and whoever's."""
        place = self.order.place
        return digest("place", *place.square, float(height_scale)) if place else None


def check_allowed(fetching: Fetching) -> None:
    """Refuse a download, or a search, that the user did not ask for."""
    if fetching == "never":
        raise UserError("a terrain.cfg that is read unasked may not open a land that needs a download.")


def order_for(place: Place, settings: Settings) -> Order:
    """Return what the settings want downloaded for a place."""
    with_cover = settings.cover in ("auto", _ASKING["COVER"])
    with_satellite = settings.drape == _ASKING["DRAPE"]
    return Order(
        Services.of(settings), place.box(), place, with_cover, with_satellite, _wants_names(settings)
    )


def has_other_names(download: Download | None, settings: Settings) -> bool:
    """Say whether a land must be opened again, because LABELS or PLACES_URL now asks for other names."""
    if download is None:
        return False
    order = download.order
    return (order.with_names, order.services.places) != (_wants_names(settings), Services.of(settings).places)


def _wants_names(settings: Settings) -> bool:
    return settings.labels != 0


def import_land(
    source: list[Path] | HeightArray | Place,
    settings: Settings,
    drains_sea: bool,
    fetching: Fetching,
    wishes: Wishes = NO_WISHES,
) -> tuple[ImportedMap, Download | None]:
    """Open a map or a place, after downloading what it needs."""
    download: Download | None = None

    def fetch(order: Order) -> Downloaded:
        nonlocal download
        check_allowed(fetching)
        download = Download(order, order.fetch(is_coarse_enough=fetching == "coarse"))
        return download.files

    def over_own_map(globe: Globe | None, corners: Floats) -> Settings:
        if not (asking := _asking(settings)):
            return _with_files(settings, None)
        if globe is None:
            raise UserError(
                f'{asking[0]} "{_ASKING[asking[0]]}" needs a map whose place on the Earth is known, and this '
                "land's is not. Use a georeferenced file, such as a GeoTIFF or an .hgt."
            )
        layers = "COVER" in asking, "DRAPE" in asking, _wants_names(settings)
        order = Order(Services.of(settings), Box.around(globe, corners), None, *layers)
        return _with_files(settings, fetch(order))

    if isinstance(source, Place):
        read = _import_place(source, fetch(order_for(source, settings)), settings, drains_sea, wishes)
    else:
        read = import_map(source, settings, drains_sea, wishes, over_own_map)
    if download:
        credits = [" ".join(filter(None, (f"{each.text}.", each.notice))) for each in download.files.credits]
        facts = {"assumed": [*download.files.notes, *read.facts["assumed"]], "credits": credits}
        read = replace(read, facts=read.facts | facts)
    return read, download


def _import_place(
    place: Place, files: Downloaded, settings: Settings, drains_sea: bool, wishes: Wishes
) -> ImportedMap:
    assert files.heights
    chosen, unused = _with_files(settings, files), settings.overrides(_FOR_FILES)
    for name in unused:
        chosen.reset(name)
    read = import_map([files.heights], chosen, drains_sea, wishes)
    notes = [*read.facts["assumed"], *(f"{name} is not used: a place has its true scale." for name in unused)]
    facts = {"format": "downloaded", "radius_km": place.radius, "assumed": notes}
    read = replace(read, name=place.name, facts=read.facts | facts)
    has_own_cover = settings.cover not in ("auto", "none", _ASKING["COVER"])
    if has_own_cover or settings.drape not in ("none", HEIGHT, _ASKING["DRAPE"]):
        return read
    # Resampling rounds differently on another processor, whose owner may want to fly along.
    layers = files.origin, bool(files.cover), bool(files.satellite)
    look = float(settings.height_scale), settings.sea_level, settings.draw_water, settings.biome
    return replace(read, fingerprints=read.fingerprints._replace(exact=digest(place.square, layers, look)))


def focus_of(download: Download | None) -> tuple[float, float] | None:
    """Return x and y of the place that was named, which is the middle of its land."""
    place = download.order.place if download else None
    return (1000 * place.radius, 1000 * place.radius) if place and not place.track else None


def _asking(settings: Settings) -> list[str]:
    """Return the settings that ask for a download over a user's own map, which would tell where it lies."""
    asking = [name for name, word in _ASKING.items() if getattr(settings, name.lower()) == word]
    unasked = [name for name in asking if isinstance(settings.sources.get(name), Unasked)]
    for name in unasked:
        say(
            f'{settings.sources[name]}: {name} "{_ASKING[name]}" is passed over, since a terrain.cfg that is '
            "read unasked may not start a download. If you trust that file, give it with --config."
        )
    return [name for name in asking if name not in unasked]


def _with_files(settings: Settings, files: Downloaded | None) -> Settings:
    """Return the settings with downloaded files, or else "none", in place of the words that ask for them."""
    chosen = copy(settings)
    if settings.cover == _ASKING["COVER"] or (files and files.cover):
        chosen.cover = str(files.cover if files and files.cover else "none")
    if settings.drape == _ASKING["DRAPE"]:
        chosen.drape = str(files.satellite if files and files.satellite else "none")
    return chosen
