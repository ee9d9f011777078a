"""A track as its file gives it, and the helpers with which every format's reader builds one."""

import math
import re
from array import array
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_POINTS = 500_000
_MAX_NAME_LENGTH = 200
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

FIX = np.dtype(
    [
        ("latitude", "f8"),  # WGS84 degrees
        ("longitude", "f8"),
        ("elevation", "f8"),  # metres, or NaN if the file has none
        ("time", "f8"),  # seconds since 1970 in UTC, or NaN if the file has none
        ("segment", "f8"),  # grows wherever the recording was paused or another line begins
    ]
)
Fixes = NDArray[np.void]  # shape (n,), of dtype FIX


class TrackError(Exception):
    """What is wrong with a track file, worded to follow the file's name."""


@dataclass(frozen=True)
class Waypoint:
    """A point of interest in WGS84 degrees. Its name may be empty, and its elevation in metres NaN."""

    name: str
    latitude: float
    longitude: float
    elevation: float = math.nan


@dataclass(frozen=True, eq=False)
class Track:
    """The contents of a track file, with the fixes in the order in which they were travelled."""

    name: str
    fixes: Fixes
    waypoints: tuple[Waypoint, ...] = ()
    is_route: bool = False  # planned point by point, so that no point is a receiver's mistake
    is_flight: bool = False  # the file itself says that it was flown
    is_above_ground: bool = False  # its elevations count from the ground, not from sea level


class FixList:
    """Collects fixes compactly, and refuses more than MAX_POINTS of them."""

    def __init__(self) -> None:
        self._values = array("d")
        self._segment = self._count = 0

    def add(self, latitude: float, longitude: float, elevation: float, time: float) -> None:
        self._count += 1
        check_point_count(self._count)
        self._values.extend((latitude, longitude, elevation, time, self._segment))

    def end_segment(self) -> None:
        self._segment += 1

    def to_array(self) -> Fixes:
        """Return the fixes that have a position."""
        fixes = np.frombuffer(self._values, FIX)
        return np.asarray(fixes[has_position(fixes["latitude"], fixes["longitude"])])


def track_from_points(name: str, points: list[tuple[Waypoint, float]]) -> Track:
    """Make a track of separate points and their times, as loggers and satellite messengers write them.

    Points whose time is NaN have no order, and stay waypoints.
    """
    fixes = FixList()
    for point, time in sorted((each for each in points if not math.isnan(each[1])), key=lambda each: each[1]):
        fixes.add(point.latitude, point.longitude, point.elevation, time)
    return Track(name, fixes.to_array(), tuple(point for point, time in points if math.isnan(time)))


def has_position(latitude: Any, longitude: Any) -> Any:
    """Test numbers or arrays for being a real position. A receiver with no fix writes 0, 0."""
    return (abs(latitude) <= 90) & (abs(longitude) <= 360) & ((latitude != 0) | (longitude != 0))


def check_point_count(count: int) -> None:
    if count > MAX_POINTS:
        raise TrackError(f"is over the limit of {MAX_POINTS:,} points for a track. Export a part of it.")


def parse_number(text: str | None) -> float:
    """Return the number in the text, which may have a decimal comma, or NaN if it holds none."""
    try:
        return float(text.replace(",", ".")) if text else math.nan
    except ValueError:
        return math.nan


def parse_time(text: str | None) -> float:
    """Return an ISO 8601 time as seconds since 1970, or NaN. A time with no zone is in UTC."""
    if not text:
        return math.nan
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        return math.nan
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def clean_name(text: str | None) -> str:
    """Return a name as one line of limited length, without control characters."""
    return " ".join(_NOT_TEXT.sub(" ", (text or "").strip()[:_MAX_NAME_LENGTH]).split())


def choose_name(line_names: list[str], titles: list[str]) -> str:
    """Name a track after its only line. If it has several lines, prefer the title of the whole file."""
    names = [*line_names, *titles] if len(line_names) == 1 else [*titles, *line_names]
    return next((name for name in names if name.strip()), "")
