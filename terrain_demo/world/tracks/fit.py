"""FIT activities and courses, after Garmin's "Flexible and Interoperable Data Transfer (FIT) Protocol".

A file is a stream of definitions, each of which gives the layout of the messages that follow with its local
number. Each definition is compiled here into one `struct` that skips every field we do not use. General FIT
libraries decode all of them, which takes over ten times as long.
"""

import math
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from terrain_demo.world.tracks.track import FixList, Track, Waypoint, check_point_count
from terrain_demo.world.vector.values import VectorError

_MAX_MESSAGES = 4_000_000
_EPOCH = 631_065_600  # 1989-12-31, in seconds since 1970
_MIN_DATED_TIME = 0x1000_0000  # below this, a time only counts from when the device was switched on
_DEGREES_PER_SEMICIRCLE = 180 / 2**31
_COMPRESSED_TIME, _DEFINITION, _DEVELOPER_FIELDS = 0x80, 0x40, 0x20  # bits of a record's header

# Numbers from the FIT profile.
_SPORT, _SESSION, _RECORD, _EVENT, _COURSE, _COURSE_POINT = 12, 18, 20, 21, 31, 32
_TIMESTAMP = {253: ("timestamp", "I")}
_FIELDS = {  # for each message, the name and struct code of each field that is used
    _SPORT: {0: ("sport", "B")},
    _SESSION: {5: ("sport", "B")},
    _RECORD: {0: ("latitude", "i"), 1: ("longitude", "i"), 2: ("altitude", "H"), 78: ("enhanced", "I")},
    _EVENT: {0: ("event", "B"), 1: ("event_type", "B")},
    _COURSE: {4: ("sport", "B"), 5: ("name", "s")},
    _COURSE_POINT: {2: ("latitude", "i"), 3: ("longitude", "i"), 5: ("type", "B"), 6: ("name", "s")},
}
_INVALID = {"B": 0xFF, "H": 0xFFFF, "i": 0x7FFF_FFFF, "I": 0xFFFF_FFFF, "s": b""}  # marks an absent value
_FLYING_SPORTS = {20, 26, 34}  # flying, hang gliding and sky diving
_TIMER, _STOPS = 0, {1, 4, 8, 9}
_TURN_CUES = {6, 7, 8, *range(16, 24)}  # course points that are instructions, not places

Values = dict[str, Any]


class _Definition(NamedTuple):
    """The layout of a message. `names` and `invalid` have an entry for each value that it unpacks."""

    message: int
    layout: struct.Struct
    names: list[str]
    invalid: list[object]


def read_fit(data: bytes) -> Track:
    """Read the position records of a FIT file, with its waypoints."""
    fixes, name, is_flight = FixList(), "", False
    waypoints: list[Waypoint] = []
    try:
        for message, values, timestamp in _messages(data):
            if message == _RECORD:
                altitude = values["enhanced"] if "enhanced" in values else values.get("altitude", math.nan)
                time = timestamp + _EPOCH if timestamp >= _MIN_DATED_TIME else math.nan
                fixes.add(*_position(values), altitude / 5 - 500, time)
            elif message == _EVENT and values.get("event") == _TIMER and values.get("event_type") in _STOPS:
                fixes.end_segment()
            elif message == _COURSE_POINT and values.get("type") not in _TURN_CUES:
                waypoints.append(Waypoint(_name(values), *_position(values)))
                check_point_count(len(waypoints))
            elif message == _COURSE:
                name = _name(values)
            is_flight |= values.get("sport") in _FLYING_SPORTS
    except (struct.error, LookupError) as error:
        raise VectorError("is not a whole FIT file: it is damaged or cut short. Export it again.") from error
    return Track(name, fixes.to_array(), tuple(waypoints), is_flight=is_flight)


def _messages(data: bytes) -> Iterator[tuple[int, Values, int]]:
    """Yield each message's number, its valid values by name, and the latest timestamp."""
    timestamp = work = 0
    for body in _bodies(data):
        definitions: dict[int, _Definition] = {}
        offset = 0
        while offset < len(body):
            header, start = body[offset], offset + 1
            if header & _COMPRESSED_TIME:  # it holds the low five bits of the time
                timestamp += (header - timestamp) & 0x1F
                local = header >> 5 & 0x03
            else:
                local = header & 0x0F
            if header & (_COMPRESSED_TIME | _DEFINITION) == _DEFINITION:
                definitions[local], offset = _definition(body, start, bool(header & _DEVELOPER_FIELDS))
                work += (offset - start) // 3  # each field costs about as much as a message
            else:
                message, layout, names, invalid = definitions[local]
                fields = zip(names, layout.unpack_from(body, start), invalid, strict=True)
                values = {name: value for name, value, absent in fields if value != absent}
                timestamp, offset = values.get("timestamp", timestamp), start + layout.size
                yield message, values, timestamp
            if (work := work + 1) > _MAX_MESSAGES:
                raise VectorError(
                    f"is over the limit of {_MAX_MESSAGES:,} FIT messages. Export a part of it."
                )


def _bodies(data: bytes) -> Iterator[bytes]:
    """Yield the records of each of the FIT files that are chained in the data.

    The checksum after each is skipped: tools that edit or repair FIT files often leave it wrong.
    """
    offset = 0
    while data[offset + 8 : offset + 12] == b".FIT":
        header_size, size = struct.unpack_from("<B3xI", data, offset)
        start = offset + max(header_size, 12)
        if not size or start + size > len(data):
            raise VectorError("is not a whole FIT file: it is cut short. Export it again.")
        yield data[start : start + size]
        offset = start + size + 2


def _definition(body: bytes, offset: int, has_developer_fields: bool) -> tuple[_Definition, int]:
    """Compile the definition at this offset, and return it with the offset that follows it."""
    order = "<>"[body[offset + 1]]
    message, count = struct.unpack_from(f"{order}2xHB", body, offset)
    wanted, codes = _TIMESTAMP | _FIELDS.get(message, {}), [order]
    names: list[str] = []
    invalid: list[object] = []
    start, end = offset + 5, offset + 5 + 3 * count
    for number, size, _ in struct.iter_unpack("3B", body[start:end]):
        name, code = wanted.pop(number, ("", ""))
        if name and (code == "s" or struct.calcsize(order + code) == size):
            codes.append(f"{size}s" if code == "s" else code)
            names.append(name)
            invalid.append(_INVALID[code])
        else:
            codes.append(f"{size}x")
    if has_developer_fields:
        start, end = end + 1, end + 1 + 3 * body[end]
        codes.append(f"{sum(body[start + 1 : end : 3])}x")
    return _Definition(message, struct.Struct("".join(codes)), names, invalid), end


def _position(values: Values) -> tuple[float, float]:
    return (
        values.get("latitude", math.nan) * _DEGREES_PER_SEMICIRCLE,
        values.get("longitude", math.nan) * _DEGREES_PER_SEMICIRCLE,
    )


def _name(values: Values) -> str:
    return bytes(values.get("name", b"")).partition(b"\0")[0].decode(errors="ignore")
