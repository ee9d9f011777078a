"""The track in a KML file: its gx:Tracks, or else its LineStrings, or else its points that have times."""

import math
from collections import deque

from terrain_demo.world.tracks.track import (
    FixList,
    Track,
    Waypoint,
    check_point_count,
    choose_name,
    track_from_points,
)
from terrain_demo.world.vector.kml import Geometry, Placemark, read_placemarks
from terrain_demo.world.vector.values import POINT_SIZE, Points, as_rows, parse_time
from terrain_demo.world.vector.xml_stream import Element, Handler

# GPSBabel and Garmin repeat each fix of a line as a placemark with its time, in a folder of such a name.
_FOLDERS_OF_FIXES = {"points", "track points", "trackpoints"}


def read_kml(text: str) -> Track:
    return _KmlReader().read(text)


class _KmlReader:
    """Gathers the lines and points of a document's placemarks."""

    def __init__(self) -> None:
        self._lines: dict[str, list[Geometry]] = {"Track": [], "LineString": []}
        self._points: list[tuple[Waypoint, float]] = []  # each with its time
        self._repeated_fixes: deque[tuple[Waypoint, float]] = deque()
        self._names: list[str] = []
        self._folder = ""  # that is open

    def read(self, text: str) -> Track:
        titles: list[str] = []

        def end_folder_name(name: Element) -> None:
            self._set_folder(name.values[""])
            if name.path == "/kml/Folder/name":
                titles.append(name.values[""])

        handlers: dict[str, Handler] = {
            "Folder/name": end_folder_name,
            "Folder": lambda _: self._set_folder(""),
            "kml/Document/name": lambda name: titles.append(name.values[""]),
        }
        # Each fix may be there twice: in a gx:Track, and in a LineString or a placemark of its own.
        read_placemarks(text, lambda count: check_point_count(count // 2), self._take, handlers)
        name, lines = choose_name(self._names, titles), self._lines["Track"] or self._lines["LineString"]
        if not lines and self._repeated_fixes:
            untimed = [(waypoint, math.nan) for waypoint, _ in self._points]
            return track_from_points(name, [*self._repeated_fixes, *untimed])
        if not lines:
            return track_from_points(name, self._points)

        is_above_ground = all(line.is_above_ground for line in lines)
        fixes = FixList()
        for line in lines:
            (points,) = line.parts
            if line.is_above_ground != is_above_ground:
                as_rows(points)[:, 2] = math.nan
            if self._repeated_fixes and math.isnan(points[3]):
                self._lend_times(points)
            fixes.add_segment(points)
        waypoints = tuple(waypoint for waypoint, _ in self._points)
        return Track(name, fixes.to_array(), waypoints, is_above_ground=is_above_ground)

    def _lend_times(self, points: Points) -> None:
        """Give each point the time of the next repeated fix, if that is at its position."""
        repeated = self._repeated_fixes
        for at in range(0, len(points), POINT_SIZE):
            if repeated and (repeated[0][0].latitude, repeated[0][0].longitude) == (
                points[at],
                points[at + 1],
            ):
                points[at + 3] = repeated.popleft()[1]

    def _set_folder(self, name: str) -> None:
        self._folder = name.strip().lower()

    def _take(self, placemark: Placemark) -> None:
        values, name = placemark.values, placemark.values.get("name", "")
        if added := [each for each in placemark.geometries if self._add_line(each)]:
            self._names.append(name)
        if not added and (
            point := next((each for each in placemark.geometries if each.kind == "Point"), None)
        ):
            latitude, longitude, elevation, _ = point.parts[0]
            waypoint = Waypoint(name, latitude, longitude, elevation or math.nan)  # 0 means on the ground
            time = parse_time(values.get("TimeStamp/when") or values.get("TimeSpan/begin"))
            is_fix = self._folder in _FOLDERS_OF_FIXES and not math.isnan(time)
            (self._repeated_fixes if is_fix else self._points).append((waypoint, time))

    def _add_line(self, geometry: Geometry) -> bool:
        """Keep a line, and say so. A flight's is often given twice: in the air, and as its shadow."""
        lines = self._lines.get(geometry.kind)
        if lines is None or (lines and lines[-1].parts[0].tobytes() == geometry.parts[0].tobytes()):
            return False
        lines.append(geometry)
        return True
