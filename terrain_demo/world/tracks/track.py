"""A track as its file gives it, and the helpers with which every format's reader builds one."""

import math
from array import array
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats
from terrain_demo.world.vector.values import POINT_SIZE, Points, VectorError, as_rows, has_position

MAX_POINTS = 500_000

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
        self._points: Points = array("d")
        self._ends = array("q")  # of each segment but the last, in fixes

    def add(self, latitude: float, longitude: float, elevation: float, time: float) -> None:
        self._points.extend((latitude, longitude, elevation, time))
        check_point_count(len(self._points) // POINT_SIZE)

    def add_segment(self, points: "Points | Floats") -> None:
        """Add many fixes, each with the values that `add` takes, and end their segment."""
        self._points.frombytes(points.tobytes())
        check_point_count(len(self._points) // POINT_SIZE)
        self.end_segment()

    def end_segment(self) -> None:
        self._ends.append(len(self._points) // POINT_SIZE)

    def to_array(self) -> Fixes:
        """Return the fixes that have a position."""
        rows = as_rows(self._points)
        segments = np.searchsorted(self._ends, np.arange(len(rows)), "right")
        fixes = np.column_stack([rows, segments]).view(FIX)[:, 0]
        return np.asarray(fixes[has_position(rows[:, 0], rows[:, 1])])


def track_from_points(name: str, points: list[tuple[Waypoint, float]]) -> Track:
    """Make a track of separate points and their times, as loggers and satellite messengers write them.

    Points whose time is NaN have no order, and stay waypoints.
    """
    fixes = FixList()
    for point, time in sorted((each for each in points if not math.isnan(each[1])), key=lambda each: each[1]):
        fixes.add(point.latitude, point.longitude, point.elevation, time)
    return Track(name, fixes.to_array(), tuple(point for point, time in points if math.isnan(time)))


def check_point_count(count: int) -> None:
    if count > MAX_POINTS:
        raise VectorError(f"is over the limit of {MAX_POINTS:,} points for a track. Export a part of it.")


def choose_name(line_names: list[str], titles: list[str]) -> str:
    """Name a track after its only line. If it has several lines, prefer the title of the whole file."""
    names = [*line_names, *titles] if len(line_names) == 1 else [*titles, *line_names]
    return next((name for name in names if name.strip()), "")
