"""The track in a GeoJSON file: its lines or, if it has none, its points that have times.

The standard has no place for times. They are read from where the common converters put them.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.terrain.dem.placement import DEGREES, WGS84
from terrain_demo.world.tracks.track import (
    FixList,
    Track,
    Waypoint,
    check_point_count,
    choose_name,
    track_from_points,
)
from terrain_demo.world.vector.geojson import (
    Properties,
    declared_system,
    geometries,
    parse_documents,
    refusing_malformed,
)
from terrain_demo.world.vector.values import POINT_SIZE, VectorError, parse_number, parse_time

_MAX_VALUES = 8_000_000  # a real file of the largest size has fewer
_NAME_KEYS = ("name", "Name", "NAME", "title")
_TIME_KEYS = ("coordTimes", "times", "timestamps", "time", "timestamp")
_ELEVATION_KEYS = ("ele", "elevation", "altitude")
_MIN_EPOCH_SECONDS, _MIN_EPOCH_MILLISECONDS = 1e8, 1e11  # 1973; a smaller number is a distance or an index


def read_geojson(text: str) -> Track:
    documents = parse_documents(text, _MAX_VALUES)
    with refusing_malformed():
        return _track_of(documents)


def _track_of(documents: list[Any]) -> Track:
    lines: list[Floats] = []
    names: list[str] = []
    points: list[tuple[Any, Properties]] = []
    for kind, members, is_multiple, properties in geometries(documents, {}):
        check_point_count(max(len(lines), len(points)) + len(members))
        if kind == "point":
            points += [(each, properties) for each in members]
        elif kind == "linestring":
            times = _first(properties.get("coordinateProperties") or {}, _TIME_KEYS)
            times = times or _first(properties, _TIME_KEYS)
            lines += map(_rows, members, _matched(times if is_multiple else [times], len(members)))
            names.append(_name(properties))

    rows = np.vstack([*lines, _rows([position for position, _ in points], None)])
    rows[:, 0], rows[:, 1] = _in_degrees(rows[:, 0], rows[:, 1], declared_system(documents))
    fixes, first = FixList(), 0
    for line in lines:
        fixes.add_segment(rows[first : (first := first + len(line))])
    timed = []
    for (_, properties), (latitude, longitude, z, _) in zip(points, rows[first:].tolist(), strict=True):
        elevation = _number(_first(properties, _ELEVATION_KEYS), parse_number) if math.isnan(z) else z
        time = _number(_first(properties, _TIME_KEYS), parse_time)
        timed.append((Waypoint(_name(properties), latitude, longitude, elevation), float(_seconds(time))))

    top = documents[0] if len(documents) == 1 and isinstance(documents[0], Mapping) else {}
    name = choose_name(names, [_name(top) or _name(top.get("properties") or {})])
    if not first:
        return track_from_points(name, timed)
    return Track(name, fixes.to_array(), tuple(waypoint for waypoint, _ in timed))


def _rows(positions: Any, times: Any) -> Floats:
    """Return x, y, z and seconds, shape (n, 4). A time is from their list, or is a fourth coordinate."""
    check_point_count(len(positions))
    rows = np.full((len(positions), POINT_SIZE), np.nan)
    if isinstance(positions, np.ndarray) and positions.ndim == 2:
        rows[:, : positions.shape[1]] = positions[:, :POINT_SIZE]
    else:
        for row, position in zip(rows, positions, strict=True):
            x, y, z, time, *_ = [None] * 4 if position is None else [*position, None, None, None, None]
            row[:] = x, y, z, _number(time, parse_time)
    if isinstance(times, list) and len(times) == len(rows):
        listed = np.array([_number(each, parse_time) for each in times])
        rows[:, 3] = np.where(np.isnan(listed), rows[:, 3], listed)
    rows[:, 3] = _seconds(rows[:, 3])
    return rows


def _in_degrees(x: Floats, y: Floats, crs: str | None) -> tuple[Floats, Floats]:
    """Return latitudes and longitudes."""
    if crs not in (None, WGS84):
        return DEGREES.locate(DEGREES._replace(crs=crs), x, y)[::-1]
    if len(y) and (np.abs(y) > 90).all():
        raise VectorError(
            "has positions that are not longitude and latitude, in that order. Export it in WGS84."
        )
    return y.copy(), x.copy()


def _matched(values: Any, count: int) -> list[Any]:
    """Return the values if they are a list of this length, and otherwise as many Nones."""
    return values if isinstance(values, list) and len(values) == count else [None] * count


def _first(properties: Properties, keys: tuple[str, ...]) -> Any:
    return next((properties[key] for key in keys if properties.get(key) is not None), None)


def _name(properties: Properties) -> str:
    name = _first(properties, _NAME_KEYS)
    return name if isinstance(name, str) else ""


def _number(value: object, parse: Callable[[str], float]) -> float:
    return (
        parse(value)
        if isinstance(value, str)
        else float(value)
        if isinstance(value, int | float)
        else math.nan
    )


def _seconds(times: Floats | float) -> Floats:
    """Convert seconds or milliseconds since 1970 to seconds. Anything else is NaN."""
    seconds = np.where(times >= _MIN_EPOCH_MILLISECONDS, times / 1000, times)
    return np.where(times < _MIN_EPOCH_SECONDS, np.nan, seconds)
