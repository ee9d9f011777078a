"""KML's placemarks and their geometry. Links, icons, models and overlays are never fetched."""

import math
import re
from array import array
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from terrain_demo.world.vector.values import (
    POINT_SIZE,
    CheckCount,
    Points,
    as_rows,
    parse_number,
    parse_time,
)
from terrain_demo.world.vector.xml_stream import Element, Handler, parse_xml

# Two or three numbers. KML forbids white space beside the commas, but many writers put it there.
_TUPLE = re.compile(r"(?<![^\s,])([^\s,]++)\s*+,\s*+([^\s,]++)(?:\s*+,\s*+([^\s,]++))?")
_POINTS_A_CHECK = 2**16

Kind = Literal["Point", "LineString", "Track", "LinearRing", "Polygon"]


class Geometry(NamedTuple):
    """A simple geometry that has some points. Only a polygon has several parts, which are its rings."""

    kind: Kind
    parts: list[Points]
    is_above_ground: bool  # its elevations count from the ground


class Placemark(NamedTuple):
    """A placemark, which may have no geometry."""

    geometries: list[Geometry]
    values: dict[str, str]  # its extended data by name, and the text of its other elements by path


def read_placemarks(
    text: str, check_count: CheckCount, take: Callable[[Placemark], None], others: Mapping[str, Handler]
) -> None:
    """Hand each placemark to `take`. `others` handle any more elements, as in `parse_xml`."""
    check_count(text.count("<gx:coord"))
    reader = _Reader(check_count, take)
    parse_xml(text, "KML", {**reader.handlers(), **others})
    reader.end_placemark(Element("", {}, {}))  # for any geometry that a script has left bare


class _Reader:
    """The state of the placemark and the geometry that are open."""

    def __init__(self, check_count: CheckCount, take: Callable[[Placemark], None]) -> None:
        self._check_count, self._take, self._point_count = check_count, take, 0
        self._geometries: list[Geometry] = []
        self._data: dict[str, str] = {}
        self._rings: list[Points] = []
        self._fixes: Points = array("d")
        self._times = array("d")

    def handlers(self) -> dict[str, Handler]:
        return {
            "Point": self._end_point,
            "LineString": lambda line: self._add("LineString", [self._coordinates(line)], line),
            "LinearRing": self._end_ring,
            "Polygon": self._end_polygon,
            "Track/coord": lambda coord: self._fixes.extend(_point(coord.values[""])),
            "Track/when": lambda when: self._times.append(parse_time(when.values[""])),
            "Track": self._end_track,
            "ExtendedData/Data": lambda datum: self._add_datum(datum, "value"),
            "SchemaData/SimpleData": lambda datum: self._add_datum(datum, ""),
            "Placemark": self.end_placemark,
        }

    def _coordinates(self, geometry: Element) -> Points:
        text, points = geometry.values.get("coordinates", ""), array("d")
        self._check_count(text.count(",") // 3)  # for a quick refusal
        for number, found in enumerate(_TUPLE.finditer(text), 1):
            longitude, latitude, elevation = found.groups()
            points.extend(
                (parse_number(latitude), parse_number(longitude), parse_number(elevation), math.nan)
            )
            if not number % _POINTS_A_CHECK:
                self._check_count(number)
        return points

    def _count(self, points: Points) -> None:
        self._point_count += len(points) // POINT_SIZE
        self._check_count(self._point_count)

    def _add(self, kind: Kind, parts: list[Points], geometry: Element) -> None:
        if parts and parts[0]:
            if kind != "Polygon":  # whose rings were counted as they came
                self._count(parts[0])
            is_above_ground = geometry.values.get("altitudeMode", "").strip() == "relativeToGround"
            self._geometries.append(Geometry(kind, parts, is_above_ground))

    def _end_point(self, point: Element) -> None:
        if coordinate := point.values.get("coordinates"):
            self._add("Point", [_point(coordinate)], point)

    def _end_ring(self, ring: Element) -> None:
        points = self._coordinates(ring)
        if "/Polygon/" not in ring.path:
            self._add("LinearRing", [points], ring)
        elif points:
            self._count(points)
            self._rings.append(points)

    def _end_polygon(self, polygon: Element) -> None:
        self._add("Polygon", self._rings, polygon)
        self._rings = []

    def _end_track(self, track: Element) -> None:
        if self._times and len(self._times) * POINT_SIZE == len(self._fixes):
            as_rows(self._fixes)[:, 3] = self._times
        self._add("Track", [self._fixes], track)
        self._fixes, self._times = array("d"), array("d")

    def _add_datum(self, datum: Element, path: str) -> None:
        self._data[datum.attributes.get("name", "")] = datum.values.get(path, "")

    def end_placemark(self, placemark: Element) -> None:
        self._take(Placemark(self._geometries, self._data | placemark.values))
        self._geometries, self._data = [], {}


def _point(coordinate: str) -> Points:
    """Return the one point of "longitude,latitude,elevation". A gx:coord has spaces for the commas."""
    longitude, latitude, elevation, *_ = *coordinate.replace(",", " ").split(None, 3), "", "", ""
    return array("d", (parse_number(latitude), parse_number(longitude), parse_number(elevation), math.nan))
