"""GPX 1.0 and 1.1: the file's tracks or, if it has none, its routes."""

import math

from terrain_demo.world.tracks.track import FixList, Track, Waypoint, choose_name, parse_number, parse_time
from terrain_demo.world.tracks.xml_stream import Element, parse_xml


def read_gpx(text: str) -> Track:
    """Read the tracks of a GPX file, or else its routes, with its waypoints."""
    recorded, planned = FixList(), FixList()
    waypoints: list[Waypoint] = []
    shape: list[tuple[float, float]] = []  # Garmin's points along the road that follows a route point
    track_names: list[str] = []
    route_names: list[str] = []
    titles: list[str] = []

    def add_fix(fixes: FixList, point: Element) -> None:
        values = point.values
        fixes.add(*_position(point), parse_number(values.get("ele")), parse_time(values.get("time")))

    def add_route_point(point: Element) -> None:
        add_fix(planned, point)
        for latitude, longitude in shape:
            planned.add(latitude, longitude, math.nan, math.nan)
        shape.clear()

    def add_waypoint(point: Element) -> None:
        values = point.values
        waypoints.append(Waypoint(values.get("name", ""), *_position(point), parse_number(values.get("ele"))))

    def end_line(fixes: FixList, names: list[str], line: Element) -> None:
        fixes.end_segment()
        names.append(line.values.get("name", ""))

    handlers = {
        "gpx/trk/trkseg/trkpt": lambda point: add_fix(recorded, point),
        "gpx/trk/trkpt": lambda point: add_fix(recorded, point),
        "gpx/trk/trkseg": lambda _: recorded.end_segment(),
        "gpx/trk": lambda line: end_line(recorded, track_names, line),
        "rtept/extensions/RoutePointExtension/rpt": lambda point: shape.append(_position(point)),
        "gpx/rte/rtept": add_route_point,
        "gpx/rte": lambda line: end_line(planned, route_names, line),
        "gpx/wpt": add_waypoint,
        "gpx": lambda root: titles.append(root.values.get("metadata/name") or root.values.get("name", "")),
    }
    parse_xml(text, "GPX", handlers)
    is_route = not len(fixes := recorded.to_array())
    name = choose_name(route_names if is_route else track_names, titles)
    return Track(name, planned.to_array() if is_route else fixes, tuple(waypoints), is_route)


def _position(point: Element) -> tuple[float, float]:
    return parse_number(point.attributes.get("lat")), parse_number(point.attributes.get("lon"))
