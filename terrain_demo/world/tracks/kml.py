"""KML: its gx:Tracks, or else its LineStrings, or else its points that have times."""

import math
import re
from collections import deque
from itertools import islice
from typing import NamedTuple

from terrain_demo.world.tracks.track import (
    MAX_POINTS,
    FixList,
    Track,
    Waypoint,
    check_point_count,
    choose_name,
    parse_number,
    parse_time,
    track_from_points,
)
from terrain_demo.world.tracks.xml_stream import Element, parse_xml

# Two or three numbers. KML forbids white space beside the commas, but many writers put it there.
TUPLE = re.compile(r"(?<![^\s,])[^\s,]++(?:\s*+,\s*+[^\s,]++){1,2}")
# GPSBabel and Garmin repeat each fix of a line as a placemark with its time, in a folder of such a name.
_FOLDERS_OF_FIXES = {"points", "track points", "trackpoints"}


class _Line(NamedTuple):
    """A LineString or a gx:Track, with its coordinates and times still as text."""

    coordinates: list[str]
    times: list[str]
    is_above_ground: bool


def read_kml(text: str) -> Track:
    return _KmlReader().read(text)


class _KmlReader:
    """Gathers the geometry of a document's placemarks as the parser passes them."""

    def __init__(self) -> None:
        self._tracks: list[_Line] = []
        self._line_strings: list[_Line] = []
        self._point_count = 0  # of both
        self._points: list[tuple[Waypoint, float]] = []  # each with its time
        self._repeated_fixes: deque[tuple[Waypoint, float]] = deque()
        self._names: list[str] = []
        self._titles: list[str] = []
        # The state of the gx:Track, the placemark and the folder that are open.
        self._coordinates: list[str] = []
        self._times: list[str] = []
        self._has_line = False
        self._folder = ""

    def read(self, text: str) -> Track:
        handlers = {
            "Track/coord": lambda coord: self._coordinates.append(coord.values[""]),
            "Track/when": lambda when: self._times.append(when.values[""]),
            "Track": self._end_track,
            "LineString": self._end_line_string,
            "Placemark": self._end_placemark,
            "Folder/name": lambda name: self._set_folder(name.values[""]),
            "Folder": lambda _: self._set_folder(""),
            "kml/Document/name": lambda name: self._titles.append(name.values[""]),
            "kml/Folder/name": lambda name: self._titles.append(name.values[""]),
        }
        parse_xml(text, "KML", handlers)
        name, lines = choose_name(self._names, self._titles), self._tracks or self._line_strings
        if not lines and self._repeated_fixes:
            untimed = [(waypoint, math.nan) for waypoint, _ in self._points]
            return track_from_points(name, [*self._repeated_fixes, *untimed])
        if not lines:
            return track_from_points(name, self._points)

        is_above_ground = all(line.is_above_ground for line in lines)
        fixes = FixList()
        for line in lines:
            has_times = len(line.times) == len(line.coordinates)
            for index, coordinate in enumerate(line.coordinates):
                latitude, longitude, elevation = place_of(coordinate)
                elevation = elevation if line.is_above_ground == is_above_ground else math.nan
                time = parse_time(line.times[index]) if has_times else self._take_time(latitude, longitude)
                fixes.add(latitude, longitude, elevation, time)
            fixes.end_segment()
        waypoints = tuple(waypoint for waypoint, _ in self._points)
        return Track(name, fixes.to_array(), waypoints, is_above_ground=is_above_ground)

    def _take_time(self, latitude: float, longitude: float) -> float:
        """Return the time of the next repeated fix if it is at this position, and otherwise NaN."""
        if self._repeated_fixes:
            point, time = self._repeated_fixes[0]
            if (point.latitude, point.longitude) == (latitude, longitude):
                self._repeated_fixes.popleft()
                return time
        return math.nan

    def _set_folder(self, name: str) -> None:
        self._folder = name.strip().lower()

    def _end_track(self, track: Element) -> None:
        self._add_line(self._tracks, _Line(self._coordinates, self._times, _is_above_ground(track)))
        self._coordinates, self._times = [], []

    def _end_line_string(self, line: Element) -> None:
        tuples = islice(TUPLE.finditer(line.values.get("coordinates", "")), MAX_POINTS + 1)
        self._add_line(self._line_strings, _Line([each[0] for each in tuples], [], _is_above_ground(line)))

    def _add_line(self, lines: list[_Line], line: _Line) -> None:
        # A flight's line is often given twice: in the air, and as its shadow on the ground.
        if line.coordinates and not (lines and lines[-1].coordinates == line.coordinates):
            lines.append(line)
            self._has_line = True
            self._point_count += len(line.coordinates)
            check_point_count(self._point_count // 2)  # a gx:Track may be repeated as a LineString

    def _end_placemark(self, placemark: Element) -> None:
        values, name = placemark.values, placemark.values.get("name", "")
        if self._has_line:
            self._names.append(name)
        elif coordinate := values.get("Point/coordinates") or values.get("MultiGeometry/Point/coordinates"):
            latitude, longitude, elevation = place_of(coordinate)
            waypoint = Waypoint(name, latitude, longitude, elevation or math.nan)  # 0 means on the ground
            time = parse_time(values.get("TimeStamp/when") or values.get("TimeSpan/begin"))
            is_fix = self._folder in _FOLDERS_OF_FIXES and not math.isnan(time)
            (self._repeated_fixes if is_fix else self._points).append((waypoint, time))
        self._has_line = False


def _is_above_ground(geometry: Element) -> bool:
    return geometry.values.get("altitudeMode", "").strip() == "relativeToGround"


def place_of(coordinate: str) -> tuple[float, float, float]:
    """Return latitude, longitude and elevation from KML's "longitude,latitude,elevation"."""
    longitude, latitude, elevation, *_ = *coordinate.replace(",", " ").split(None, 3), "", "", ""
    return parse_number(latitude), parse_number(longitude), parse_number(elevation)
