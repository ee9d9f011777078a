"""Reading a GPX file as a track on a map. land/track.py says what a track is."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from terrain_demo.errors import UserError, say
from terrain_demo.geometry import WORLD_LIMIT, Floats
from terrain_demo.land.globe import Globe
from terrain_demo.land.ground import Land
from terrain_demo.land.track import clipped
from terrain_demo.text_file import check_is_no_pipe, decode, read_start

GPX_LIMIT = 64 * 2**20  # bytes
MOST_POINTS = 500_000
_PAUSE = 200.0  # metres; a segment that starts this near the last one's end goes on from it
_LEAST_SPIKE = 100.0  # metres
# Names, heights, times and the like. They take most of the memory, and are often not valid XML.
_UNUSED = re.compile(r"<(\w+)>[^<]*</\1>|<extensions>.*?(?:</extensions>|\Z)", re.DOTALL)
_BREAK = np.full((1, 2), np.nan)


def read_track(file: Path, globe: Globe | None, land: Land) -> Floats:
    """The parts of the file's tracks, or failing those its routes, that lie on the map."""
    if globe is None:
        raise UserError(
            f"{file}: a GPX track needs a map whose place on the Earth is known, and this land's is not. "
            "Use a georeferenced file, such as a GeoTIFF or an .hgt."
        )
    segments = _segments(file)
    track = _without_spikes(_joined([np.column_stack(globe.to_map(*each.T)) for each in segments]))
    lines = np.stack([track[:-1], track[1:]], axis=1)
    lines = lines[np.abs(lines[:, 1] - lines[:, 0]).sum(axis=1) > 0]
    if not len(lines) and np.isfinite(track).any():
        raise UserError(f"{file}: the track never moves. It needs two different points at least.")

    corners = np.array([[-WORLD_LIMIT] * 2, [WORLD_LIMIT] * 2])
    if land.samples:
        corners = np.array([(0, 0), (np.array(land.samples) - 1) * land.cell])
    inside = clipped(lines, *corners)
    inside = inside[_lengths(inside) > 0]
    if not len(inside):
        middle = np.column_stack(globe.to_degrees(*corners.mean(axis=0)[:, None]))
        raise UserError(
            f"{file}: the track is wholly off the map. It starts at {_place(segments[0][0])}, and the "
            f"map's middle is at {_place(middle[0])}. Use a map that covers it."
        )
    if (lost := _lengths(lines).sum() - _lengths(inside).sum()) > 1:
        say(f"{file}: {lost:,.0f} m of the track is off the map, and is left out.")
    stretches = np.split(inside, np.flatnonzero((inside[1:, 0] != inside[:-1, 1]).any(axis=1)) + 1)
    return np.vstack([part for each in stretches for part in (_BREAK, each[:1, 0], each[:, 1])][1:])


def _segments(file: Path) -> list[Floats]:
    """Latitudes and longitudes (n, 2)."""
    try:
        gpx = ElementTree.fromstring(_text(file))
        recorded = [_degrees(each, "{*}trkpt") for each in gpx.iterfind("{*}trk/{*}trkseg")]
        planned = [_degrees(each, "{*}rtept") for each in gpx.iterfind("{*}rte")]
    except (ElementTree.ParseError, ValueError) as error:
        raise UserError(f"{file}: is not a whole GPX file ({error!s:.200}). Export it again.") from error
    for segments in (recorded, planned):
        # A receiver with no fix writes 0, 0.
        segments = [each[(np.abs(each) <= (90, 360)).all(axis=1) & each.any(axis=1)] for each in segments]
        if any(map(len, segments)):
            return [each for each in segments if len(each)]
    only = " It has only waypoints, which have no order." if gpx.findall("{*}wpt") else ""
    raise UserError(f"{file}: has no track or route points.{only} Export a track or a route as GPX.")


def _degrees(segment: ElementTree.Element, tag: str) -> Floats:
    places = [(point.get("lat", ""), point.get("lon", "")) for point in segment.iterfind(tag)]
    return np.array(places, np.float64).reshape(-1, 2)


def _text(file: Path) -> str:
    check_is_no_pipe(file)
    data = read_start(file, GPX_LIMIT + 1)
    if len(data) > GPX_LIMIT:
        raise UserError(f"{file}: is over the limit of {GPX_LIMIT // 2**20} MB for GPX. Export a part of it.")
    # XML allows neither control characters nor space before its first line, but devices write both.
    text = re.sub(r"[\x00-\x08\x0b-\x1f\ufeff]", "", decode(data)).strip()
    if "<!ENTITY" in text:
        raise UserError(f"{file}: declares XML entities, which can grow without limit. Remove its DOCTYPE.")
    if text.count("<trkpt") + text.count("<rtept") + text.count("<wpt") > MOST_POINTS:
        raise UserError(f"{file}: is over the limit of {MOST_POINTS:,} points for GPX. Export a part of it.")
    return _UNUSED.sub(lambda found: "\n" * found[0].count("\n"), text)


def _joined(segments: list[Floats]) -> Floats:
    segments = [np.where(np.isfinite(each), each, np.nan) for each in segments]  # a projection may give inf
    parts = segments[:1]
    for each in segments[1:]:
        parts += [each] if np.hypot(*(each[0] - parts[-1][-1])) < _PAUSE else [_BREAK, each]
    return np.vstack(parts)


def _without_spikes(track: Floats) -> Floats:
    """Less each lone bad fix: a leap far longer than the steps round it, and straight back."""
    steps = np.pad(np.hypot(*np.diff(track, axis=0).T), 2, constant_values=np.nan)
    leaps = np.minimum(steps[1:-2], steps[2:-1])
    strides = np.maximum(steps[:-3], steps[3:])
    across = np.pad(np.hypot(*(track[2:] - track[:-2]).T), 1, constant_values=np.nan)[: len(track)]
    return np.asarray(track[~(leaps > np.maximum(20 * np.maximum(strides, across), _LEAST_SPIKE))])


def _lengths(lines: Floats) -> Floats:
    return np.asarray(np.hypot(*(lines[:, 1] - lines[:, 0]).T))


def _place(degrees: Floats) -> str:
    latitude, longitude = degrees.tolist()
    return f"{abs(latitude):.3f} {'NS'[latitude < 0]} {abs(longitude):.3f} {'EW'[longitude < 0]}"
