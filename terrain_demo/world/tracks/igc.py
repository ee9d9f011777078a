"""IGC flight logs, after the FAI's "Technical Specification for IGC-approved GNSS Flight Recorders"."""

import math
import re

from terrain_demo.world.tracks.track import FixList, Track, Waypoint, check_point_count, parse_time

_DAY = 86_400  # seconds
_POSITION = r"(?P<latitude>\d{7}[NS])(?P<longitude>\d{8}[EW])"
FIX_RECORD = re.compile(
    rf"^B(?P<clock>\d{{6}}){_POSITION}(?P<validity>[AV])(?P<pressure>[-\d]\d{{4}})(?P<gnss>[-\d]\d{{4}})",
    re.MULTILINE | re.ASCII,
)
_TASK_POINT = re.compile(rf"^C{_POSITION}(?P<name>.*)", re.MULTILINE | re.ASCII)
_DATE = re.compile(r"^H.DTE(?:DATE)?:? *(\d\d)(\d\d)(\d\d)", re.MULTILINE | re.ASCII)
_SITE = re.compile(r"^H.SIT[^:\n]*:(.*)", re.MULTILINE)


def read_igc(text: str) -> Track:
    """Read the fixes (B records) of an IGC file."""
    text = text.replace("\r", "\n")
    check_point_count(max(text.count("\nB"), text.count("\nC")))
    # A recorder writes zeros for the kind of altitude that it cannot measure.
    source = "gnss" if any(int(record["gnss"]) for record in FIX_RECORD.finditer(text)) else "pressure"
    fixes, midnight, previous = FixList(), _first_midnight(text), 0
    for record in FIX_RECORD.finditer(text):
        clock = int(record["clock"])
        seconds = clock // 10_000 * 3600 + clock // 100 % 100 * 60 + clock % 100
        if seconds < previous - _DAY / 2:  # only the time of day is logged, in UTC
            midnight += _DAY
        previous, elevation = seconds, int(record[source])
        is_known = elevation or record["validity"] == "A"  # "V" marks a fix without a height
        fixes.add(*_position(record), elevation if is_known else math.nan, midnight + seconds)
    waypoints = tuple(Waypoint(point["name"], *_position(point)) for point in _TASK_POINT.finditer(text))
    site = _SITE.search(text)
    return Track(site[1].strip("? ") if site else "", fixes.to_array(), waypoints, is_flight=True)


def _first_midnight(text: str) -> float:
    """Return the start of the flight's day in seconds since 1970. With no date, it is 0."""
    if not (date := _DATE.search(text)):
        return 0.0
    day, month, year = date.groups()
    midnight = parse_time(f"{19 if year >= '90' else 20}{year}-{month}-{day}")
    return 0.0 if math.isnan(midnight) else midnight


def _position(record: re.Match[str]) -> tuple[float, float]:
    return _degrees(record["latitude"]), _degrees(record["longitude"])


def _degrees(text: str) -> float:
    """Convert degrees, thousandths of a minute and a hemisphere, such as "4604800N"."""
    degrees, thousandths = divmod(int(text[:-1]), 100_000)
    return (degrees + thousandths / 60_000) * (-1 if text[-1] in "SW" else 1)
