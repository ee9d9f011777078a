"""IGC flight logs, after the FAI's "Technical Specification for IGC-approved GNSS Flight Recorders"."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats
from terrain_demo.world.tracks.track import FixList, Track, Waypoint, check_point_count
from terrain_demo.world.vector.values import parse_time

_DAY = 86_400  # seconds
_POSITION = r"\d{7}[NS]\d{8}[EW]"
_FIX = re.compile(rf"^B(\d{{6}}{_POSITION}[AV][-\d]\d{{4}}[-\d]\d{{4}})", re.MULTILINE | re.ASCII)
_TASK_POINT = re.compile(rf"^C({_POSITION})(.*)", re.MULTILINE | re.ASCII)
_DATE = re.compile(r"^H.DTE(?:DATE)?:? *(\d\d)(\d\d)(\d\d)", re.MULTILINE | re.ASCII)
_SITE = re.compile(r"^H.SIT[^:\n]*:(.*)", re.MULTILINE)
# Records have fixed columns. An angle is degrees and thousandths of a minute.
_PLACE = np.dtype([("latitude", "S7"), ("north", "S1"), ("longitude", "S8"), ("east", "S1")])
_FIX_COLUMNS = np.dtype(
    [("clock", "S6"), ("place", _PLACE), ("validity", "S1"), ("pressure", "S5"), ("gnss", "S5")]
)


def read_igc(text: str) -> Track:
    """Read the fixes (B records) of an IGC file."""
    text = text.replace("\r", "\n")
    check_point_count(max(text.count("\nB"), text.count("\nC")))
    records = np.frombuffer("".join(_FIX.findall(text)).encode(), _FIX_COLUMNS)
    # A recorder writes zeros for the kind of altitude that it cannot measure.
    elevations = gnss if (gnss := records["gnss"].astype(int)).any() else records["pressure"].astype(int)
    is_known = (elevations != 0) | (records["validity"] == b"A")  # "V" marks a fix without a height
    clock = records["clock"].astype(int)
    seconds = clock // 10_000 * 3600 + clock // 100 % 100 * 60 + clock % 100
    days = np.cumsum(np.diff(seconds, prepend=0) < -_DAY / 2)  # only the time of day is logged, in UTC
    times = _first_midnight(text) + _DAY * days + seconds
    fixes = FixList()
    fixes.add_segment(
        np.column_stack([_degrees(records["place"]), np.where(is_known, elevations, np.nan), times])
    )

    task = _TASK_POINT.findall(text)
    places = _degrees(np.frombuffer("".join(place for place, _ in task).encode(), _PLACE)).tolist()
    waypoints = tuple(Waypoint(name, *place) for (_, name), place in zip(task, places, strict=True))
    site = _SITE.search(text)
    return Track(site[1].strip("? ") if site else "", fixes.to_array(), waypoints, is_flight=True)


def _first_midnight(text: str) -> float:
    """Return the start of the flight's day in seconds since 1970. With no date, it is 0."""
    if not (date := _DATE.search(text)):
        return 0.0
    day, month, year = date.groups()
    midnight = parse_time(f"{19 if year >= '90' else 20}{year}-{month}-{day}")
    return 0.0 if math.isnan(midnight) else midnight


def _degrees(places: NDArray[Any]) -> Floats:
    """Return the latitude and longitude of _PLACE records, shape (n, 2)."""
    degrees, thousandths = np.divmod(
        [places[each].astype(int) for each in ("latitude", "longitude")], 100_000
    )
    signs = np.where([places["north"] == b"S", places["east"] == b"W"], -1, 1)
    return np.asarray((degrees + thousandths / 60_000) * signs).T
