"""Telling a track's format from its content, and reading it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from bs4.dammit import EncodingDetector, UnicodeDammit

from terrain_demo.base.errors import UserError, counted, say
from terrain_demo.world.tracks.archives import read_unpacked
from terrain_demo.world.tracks.fit import read_fit
from terrain_demo.world.tracks.geojson import read_geojson
from terrain_demo.world.tracks.gpx import read_gpx
from terrain_demo.world.tracks.igc import read_igc
from terrain_demo.world.tracks.kml import read_kml
from terrain_demo.world.tracks.strays import without_strays
from terrain_demo.world.tracks.tcx import read_tcx
from terrain_demo.world.tracks.track import Track, TrackError, check_point_count, clean_name, has_position

MAX_TRACK_BYTES = 64 * 2**20  # when unpacked
TRACK_FORMATS = "GPX, KML, KMZ, TCX, FIT, IGC or GeoJSON"
TRACK_SUFFIXES = (".gpx", ".kml", ".kmz", ".tcx", ".fit", ".igc", ".geojson")
_HEAD_BYTES = 2**16  # in which a format's signature must lie
_POINT_TAGS = (b"<trkpt", b"<rtept", b"<wpt", b"<Trackpoint", b"<gx:coord")  # counted for a quick refusal
_MAX_ELEVATION = 1e6  # metres; more is a marker for "unknown", such as Garmin's 1e25


class _Format(NamedTuple):
    """A text format: a pattern that matches the start of its files, and its reader."""

    signature: str
    read: Callable[[str], Track]


def _root(name: str) -> str:
    """Return a pattern for XML whose first element has this name."""
    return rf"(?:\s|<!--.*?(?:-->|\Z)|<[?!][^>]*>|\]\s*>)*+<(?:[\w.-]+:)?{name}"


GPX_SIGNATURE, KML_SIGNATURE = _root("gpx"), _root(r"(?:kml|Document|Folder|Placemark)\b")
_TEXT_FORMATS = (
    _Format(GPX_SIGNATURE, read_gpx),
    _Format(KML_SIGNATURE, read_kml),
    _Format(_root("TrainingCenterDatabase"), read_tcx),
    _Format(r'\s*\{.*"(?:features|geometry|geometries|coordinates)"\s*:', read_geojson),
    _Format(r"\s*[AH].*[\r\n](?:H[FOP]DTE|B\d{13}[NS]\d{8}[EW])", read_igc),
)


def is_track(file: Path) -> bool:
    """Say whether a file holds a track or, by its name, was meant to."""
    if has_track_suffix(file):
        return True
    with suppress(TrackError, UserError):
        head = read_unpacked(file, _HEAD_BYTES)
        return _is_fit(head) or _text_format(head) is not None
    return False


def has_track_suffix(file: Path) -> bool:
    return file.name.lower().removesuffix(".gz").removesuffix(".zip").endswith(TRACK_SUFFIXES)


def read_track(file: Path, is_quiet: bool = False) -> Track:
    """Read a track of any format, without its stray fixes. It has at least one fix, and a name."""
    try:
        track = _tidied(_parse(read_unpacked(file, MAX_TRACK_BYTES + 1)))
    except TrackError as error:
        raise UserError(f"{file}: {error}") from error
    fixes = track.fixes if track.is_route else without_strays(track.fixes)
    if (strays := len(track.fixes) - len(fixes)) and not is_quiet:
        say(f"{file}: left out {counted(strays, 'stray point')}, far from the rest of the track.")
    return replace(
        track, name=track.name or clean_name(Path(file.name.removesuffix(".gz")).stem), fixes=fixes
    )


def _parse(data: bytes) -> Track:
    if len(data) > MAX_TRACK_BYTES:
        raise TrackError(
            f"is over the limit of {MAX_TRACK_BYTES // 2**20} MB for a track. Export a part of it."
        )
    if _is_fit(data):
        return read_fit(data)
    check_point_count(max(map(data.count, _POINT_TAGS)))
    if not (found := _text_format(data[:_HEAD_BYTES])):
        problem = "is not a whole" if data else "is empty, and so not a"
        raise TrackError(f"{problem} {TRACK_FORMATS} file. Export it again.")
    return found.read(decode_markup(data))


def _is_fit(data: bytes) -> bool:
    return data[8:12] == b".FIT" and data[0] in (12, 14)


def _text_format(head: bytes) -> _Format | None:
    # Signatures are ASCII, so dropping all other bytes finds them in UTF-16 and after a BOM too.
    text = re.sub(rb"[^\t\n\r -~]", b"", head).decode()
    return next((each for each in _TEXT_FORMATS if re.match(each.signature, text, re.DOTALL)), None)


def decode_markup(data: bytes) -> str:
    """Decode by the BOM, or as UTF-8, or as declared, or as Windows-1252: the first that fits."""
    declared = EncodingDetector.find_declared_encoding(data[:1024]) or "utf-8"
    return UnicodeDammit(data, user_encodings=["utf-8", declared, "windows-1252"]).unicode_markup or ""


def _tidied(track: Track) -> Track:
    """Clean the names, and turn values that stand for "unknown" into NaN."""
    check_point_count(len(track.waypoints))
    if not len(track.fixes):
        only = " It has only waypoints, which have no order." if track.waypoints else ""
        raise TrackError(
            f"has no track or route points with a position.{only} Export it again, as a track or a route."
        )
    elevations = track.fixes["elevation"]
    elevations[~(np.abs(elevations) < _MAX_ELEVATION)] = np.nan
    if not np.nan_to_num(elevations).any():  # a line drawn on the ground has zeros
        elevations[:] = np.nan
    track.fixes["time"][np.isinf(track.fixes["time"])] = np.nan
    waypoints = dict.fromkeys(  # a flying task names its start several times
        replace(point, name=clean_name(point.name))
        for point in track.waypoints
        if has_position(point.latitude, point.longitude)
    )
    return replace(track, name=clean_name(track.name), waypoints=tuple(waypoints))
