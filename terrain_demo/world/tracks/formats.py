"""Telling a track's format from its content, and reading it."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from terrain_demo.base.errors import UserError, counted, say
from terrain_demo.terrain.dem.formats.source import Source
from terrain_demo.world.tracks.fit import read_fit
from terrain_demo.world.tracks.geojson import read_geojson
from terrain_demo.world.tracks.gpx import read_gpx
from terrain_demo.world.tracks.igc import read_igc
from terrain_demo.world.tracks.kml import read_kml
from terrain_demo.world.tracks.strays import without_strays
from terrain_demo.world.tracks.tcx import read_tcx
from terrain_demo.world.tracks.track import Track, check_point_count
from terrain_demo.world.vector.text import (
    GPX_SIGNATURE,
    HEAD_BYTES,
    JSON_SIGNATURE,
    KML_SIGNATURE,
    decode_markup,
    has_signature,
    xml_signature,
)
from terrain_demo.world.vector.values import VectorError, clean_name, has_position

MAX_TRACK_BYTES = 64 * 2**20  # when unpacked
TRACK_FORMATS = "GPX, KML, KMZ, TCX, FIT, IGC or GeoJSON"
TRACK_SUFFIXES = (".gpx", ".kml", ".kmz", ".tcx", ".fit", ".igc", ".geojson")
_MAX_ELEVATION = 1e6  # metres; more is a marker for "unknown", such as Garmin's 1e25
_MAX_TIME = 1e10  # seconds from 1970: three centuries. .NET's marker for "unknown" is the year 1


class _Format(NamedTuple):
    """A text format: a pattern that matches the start of its files, and its reader."""

    signature: str
    read: Callable[[str], Track]


_TEXT_FORMATS = (
    _Format(GPX_SIGNATURE, read_gpx),
    _Format(KML_SIGNATURE, read_kml),
    _Format(xml_signature("TrainingCenterDatabase"), read_tcx),
    _Format(JSON_SIGNATURE + r'(?:.*")?(?:features|geometry|geometries|coordinates)"\s*:', read_geojson),
    _Format(r"\s*[AH].*[\r\n](?:H[FOP]DTE|B\d{13}[NS]\d{8}[EW])", read_igc),
)


def is_track(file: Path) -> bool:
    """Say whether a file holds a track or, by its name, was meant to."""
    if has_track_suffix(file):
        return True
    with suppress(VectorError, UserError):
        head = _unpacked(file).head(HEAD_BYTES)
        return _is_fit(head) or _text_format(head) is not None
    return False


def has_track_suffix(file: Path) -> bool:
    return file.name.lower().removesuffix(".gz").removesuffix(".zip").endswith(TRACK_SUFFIXES)


def read_track(file: Path, is_quiet: bool = False) -> Track:
    """Read a track of any format, without its stray fixes. It has at least one fix, and a name."""
    try:
        track = _tidied(_parse(_unpacked(file).head(MAX_TRACK_BYTES + 1)))
    except VectorError as error:
        raise UserError(f"{file}: {error}") from error
    fixes = track.fixes if track.is_route else without_strays(track.fixes)
    if (strays := len(track.fixes) - len(fixes)) and not is_quiet:
        say(f"{file}: left out {counted(strays, 'stray point')}, far from the rest of the track.")
    return replace(
        track, name=track.name or clean_name(Path(file.name.removesuffix(".gz")).stem), fixes=fixes
    )


def _unpacked(file: Path) -> Source:
    """Return a file itself, or a zip's only file, or the KML that is nearest the top of a KMZ."""
    if (members := Source(file).members()) is None:
        return Source(file)
    files = [each for each in members if not each.path.name.startswith(".")]
    documents = sorted(
        (each for each in files if each.suffix == ".kml"),
        key=lambda each: (len(each.path.parts), each.member != "doc.kml"),
    )
    # Elevation files are often zipped with a KML of their outline.
    if documents and (file.suffix.lower() != ".zip" or documents[0].member == "doc.kml"):
        return documents[0]
    if len(files) != 1:
        raise VectorError(f"holds {len(files):,} files, and a track must be alone in its zip. Unzip it.")
    return files[0]


def _parse(data: bytes) -> Track:
    if len(data) > MAX_TRACK_BYTES:
        raise VectorError(
            f"is over the limit of {MAX_TRACK_BYTES // 2**20} MB for a track. Export a part of it."
        )
    if _is_fit(data):
        return read_fit(data)
    if not (found := _text_format(data)):
        problem = "is not a whole" if data else "is empty, and so not a"
        raise VectorError(f"{problem} {TRACK_FORMATS} file. Export it again.")
    return found.read(decode_markup(data))


def _is_fit(data: bytes) -> bool:
    return data[8:12] == b".FIT" and data[0] in (12, 14)


def _text_format(data: bytes) -> _Format | None:
    return next((each for each in _TEXT_FORMATS if has_signature(data, each.signature)), None)


def _tidied(track: Track) -> Track:
    """Clean the names, and turn values that stand for "unknown" into NaN."""
    check_point_count(len(track.waypoints))
    if not len(track.fixes):
        only = " It has only waypoints, which have no order." if track.waypoints else ""
        raise VectorError(
            f"has no track or route points with a position.{only} Export it again, as a track or a route."
        )
    elevations = track.fixes["elevation"]
    elevations[~(np.abs(elevations) < _MAX_ELEVATION)] = np.nan
    if not np.nan_to_num(elevations).any():  # a line drawn on the ground has zeros
        elevations[:] = np.nan
    track.fixes["time"][~(np.abs(track.fixes["time"]) < _MAX_TIME)] = np.nan
    waypoints = dict.fromkeys(  # a flying task names its start several times
        replace(
            point,
            name=clean_name(point.name),
            elevation=point.elevation if abs(point.elevation) < _MAX_ELEVATION else math.nan,
        )
        for point in track.waypoints
        if has_position(point.latitude, point.longitude)
    )
    return replace(track, name=clean_name(track.name), waypoints=tuple(waypoints))
