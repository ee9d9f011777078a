"""GPX: its tracks and routes as lines, in any colours that Garmin's or Topografix's extensions give them."""

from terrain_demo.terrain.dem.placement import WGS84
from terrain_demo.world.layers.shapes import DOT, LINE, ShapeList, Shapes, name_in
from terrain_demo.world.layers.style import Style, own_style
from terrain_demo.world.tracks.track import has_position, parse_number
from terrain_demo.world.tracks.xml_stream import Element, parse_xml


def read_gpx(text: str, label: str | None) -> Shapes:
    """`label` is the element that names a waypoint."""
    shapes = ShapeList()
    segments: list[list[tuple[float, float]]] = [[]]
    road: list[tuple[float, float]] = []  # Garmin's points along the road that follows a route point

    def add_point(point: Element) -> None:
        segments[-1] += _position(point) + road
        road.clear()

    def end_line(line: Element) -> None:
        shapes.add(LINE, segments, _style(line))
        segments[:] = [[]]

    def add_waypoint(point: Element) -> None:
        shapes.add(DOT, [_position(point)], _style(point), name_in(point.values, label))

    handlers = {
        "trkpt": add_point,
        "gpx/rte/rtept": add_point,
        "RoutePointExtension/rpt": lambda point: road.extend(_position(point)),
        "trkseg": lambda _: segments.append([]),
        "gpx/trk": end_line,
        "gpx/rte": end_line,
        "gpx/wpt": add_waypoint,
    }
    parse_xml(text, "GPX", handlers)
    return shapes.finish(WGS84)


def _position(point: Element) -> list[tuple[float, float]]:
    """Return a list of its longitude and latitude, which is empty if the receiver had no fix."""
    latitude, longitude = parse_number(point.attributes.get("lat")), parse_number(point.attributes.get("lon"))
    return [(longitude, latitude)] if has_position(latitude, longitude) else []


def _style(element: Element) -> Style:
    colours = (text.strip() for path, text in element.values.items() if path.lower().endswith("color"))
    colour = next((each for each in colours if each != "Transparent"), "")
    # OsmAnd puts an alpha first.
    return own_style(colour=colour[3:] if len(colour) == 9 and colour[0] == "#" else colour)
