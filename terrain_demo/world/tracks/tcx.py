"""Garmin's Training Center XML: activities and courses."""

from terrain_demo.world.tracks.track import FixList, Track, Waypoint, check_point_count, choose_name
from terrain_demo.world.vector.values import parse_number, parse_time
from terrain_demo.world.vector.xml_stream import Element, Handler, parse_xml

_TURN_CUES = {"Left", "Right", "Straight"}  # instructions, not places


def read_tcx(text: str) -> Track:
    """Read the track points of a TCX file, with its course points as waypoints."""
    check_point_count(text.count("<Trackpoint"))
    fixes = FixList()
    waypoints: list[Waypoint] = []
    names: list[str] = []

    def add_waypoint(point: Element) -> None:
        if point.values.get("PointType", "").strip() not in _TURN_CUES:
            waypoints.append(Waypoint(point.values.get("Name", ""), *_place(point)))
            check_point_count(len(waypoints))

    handlers: dict[str, Handler] = {
        "Track/Trackpoint": lambda point: fixes.add(*_place(point), parse_time(point.values.get("Time"))),
        "Track": lambda _: fixes.end_segment(),
        "CoursePoint": add_waypoint,
        "Courses/Course": lambda course: names.append(course.values.get("Name", "")),
        "Activity": lambda activity: names.append(activity.values.get("Notes", "")),
    }
    parse_xml(text, "TCX", handlers)
    return Track(choose_name(names, []), fixes.to_array(), tuple(waypoints))


def _place(point: Element) -> tuple[float, float, float]:
    """Return latitude, longitude and elevation. A point that only has a heart rate gives NaN."""
    return (
        parse_number(point.values.get("Position/LatitudeDegrees")),
        parse_number(point.values.get("Position/LongitudeDegrees")),
        parse_number(point.values.get("AltitudeMeters")),
    )
