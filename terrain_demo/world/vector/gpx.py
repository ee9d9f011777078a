"""GPX 1.0 and 1.1: tracks, routes and waypoints.

Nearly all of a long file is track points of one plain form, and the XML parser would call us six times for
each. So runs of those are read by a pattern first, and the parser meets one element in place of each run.
"""

import re
from array import array
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from terrain_demo.world.vector.values import POINT_SIZE, CheckCount, Points, parse_number, parse_time
from terrain_demo.world.vector.xml_stream import Element, Handler, parse_xml

_PLAIN_POINT = (
    r'<trkpt lat="([-.\d]++)" lon="([-.\d]++)" ?(?:/>|>\s*+'
    r"(?:<ele>([-.\d]++)</ele>\s*+)?(?:<time>([-+:.\w]++)</time>\s*+)?"
    r"(?:</trkpt>|(?:[^<>]*+<(?![!?]|/?(?:[\w.-]+:)?(?:trkpt|ele|time)\b)[^<>]*+>)*+\s*+</trkpt>))\s*+"
)
_POINTS = re.compile(_PLAIN_POINT, re.ASCII)
_RUN = re.compile(f"{_PLAIN_POINT}(?:{_PLAIN_POINT}){{1,1000}}", re.ASCII)

Kind = Literal["trk", "rte", "wpt"]


class Feature(NamedTuple):
    """A track, a route or a waypoint that has some points."""

    kind: Kind
    segments: list[Points]
    values: dict[str, str]  # the text of its other elements, by path


def read_features(text: str, check_count: CheckCount, take: Callable[[Feature], None]) -> str:
    """Hand each feature to `take`, and return the file's title."""
    check_count(max(text.count("<trkpt"), text.count("<rtept"), text.count("<wpt")))
    segments: list[Points] = [array("d")]
    road: Points = array("d")  # Garmin's points along the road that follows a route point
    titles: list[str] = []
    runs: dict[str | None, Points] = {}

    def set_aside(run: re.Match[str]) -> str:
        runs[number := str(len(runs))] = _plain_points(run[0])
        return f'<run number="{number}"/>' + "\n" * run[0].count("\n")  # messages count lines

    def add_run(run: Element) -> None:
        segments[-1].extend(runs.pop(run.attributes.get("number"), ()))

    def add_point(point: Element) -> None:
        segments[-1].extend(_point(point))

    def add_route_point(point: Element) -> None:
        add_point(point)
        segments[-1] += road
        del road[:]

    def end_segment(_: Element) -> None:
        if segments[-1]:
            check_count(max(len(segments), len(segments[-1]) // POINT_SIZE))
            segments.append(array("d"))

    def end_line(kind: Kind, line: Element) -> None:
        if filled := [each for each in segments if each]:
            take(Feature(kind, filled, line.values))
            segments[:] = [array("d")]

    handlers: dict[str, Handler] = {
        "gpx/trk/trkseg/trkpt": add_point,
        "gpx/trk/trkpt": add_point,
        "gpx/trk/trkseg/run": add_run,
        "gpx/trk/run": add_run,
        "gpx/trk/trkseg": end_segment,
        "gpx/trk": partial(end_line, "trk"),
        "rtept/extensions/RoutePointExtension/rpt": lambda point: road.extend(_point(point)),
        "gpx/rte/rtept": add_route_point,
        "gpx/rte": partial(end_line, "rte"),
        "gpx/wpt": lambda point: take(Feature("wpt", [array("d", _point(point))], point.values)),
        "gpx": lambda root: titles.append(root.values.get("metadata/name") or root.values.get("name", "")),
    }
    parse_xml(_RUN.sub(set_aside, text), "GPX", handlers)
    return titles[-1] if titles else ""


def _plain_points(run: str) -> Points:
    values = _POINTS.split(run)  # what lies between two points, and then the four values of one
    points = array("d", bytes(8 * POINT_SIZE * (len(values) // 5)))
    for column, parse in enumerate((parse_number, parse_number, parse_number, parse_time)):
        points[column::POINT_SIZE] = array("d", map(parse, values[1 + column :: 5]))
    return points


def _point(point: Element) -> tuple[float, float, float, float]:
    attributes, values = point.attributes, point.values
    return (
        parse_number(attributes.get("lat")),
        parse_number(attributes.get("lon")),
        parse_number(values.get("ele")),
        parse_time(values.get("time")),
    )
