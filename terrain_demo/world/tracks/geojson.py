"""GeoJSON (RFC 7946): its lines or, if it has none, its points that have times.

The standard has no place for times. They are read from where the common converters put them.
"""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.terrain.dem.placement import DEGREES
from terrain_demo.world.tracks.track import (
    FixList,
    Track,
    TrackError,
    Waypoint,
    check_point_count,
    choose_name,
    parse_number,
    parse_time,
    track_from_points,
)

_MAX_VALUES = 8_000_000  # a real file of the largest size has fewer
_NAME_KEYS = ("name", "Name", "NAME", "title")
_TIME_KEYS = ("coordTimes", "times", "timestamps", "time", "timestamp")
_MIN_EPOCH_SECONDS, _MIN_EPOCH_MILLISECONDS = 1e8, 1e11  # 1973; a smaller number is a distance or an index

Json = dict[str, Any]


def read_geojson(text: str) -> Track:
    """Read the lines of a GeoJSON file, or else its timed points."""
    if sum(map(text.count, ",[{")) > _MAX_VALUES:
        raise TrackError(f"is over the limit of {_MAX_VALUES:,} JSON values. Export a part of it.")
    try:
        return _read_document(json.loads(text.strip("\0\x1a\x1e"), parse_int=float, strict=False))
    except json.JSONDecodeError as error:
        cause = f"{error.msg}, at line {error.lineno}"
        raise TrackError(f"is not a whole GeoJSON file ({cause}). Export it again.") from error
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise TrackError("is not valid GeoJSON: a feature or its coordinates are malformed.") from error


def _read_document(document: Json) -> Track:
    lines: list[tuple[list[Any], Any]] = []  # each line's coordinates, and its times if it has any
    names: list[str] = []
    points: list[tuple[Any, Json]] = []
    for geometry, properties in _geometries(document, {}):
        kind, coordinates = geometry.get("type"), geometry.get("coordinates") or []
        times = _first(properties.get("coordinateProperties") or {}, _TIME_KEYS) or _first(
            properties, _TIME_KEYS
        )
        if kind in ("LineString", "MultiLineString"):
            parts = [coordinates] if kind == "LineString" else coordinates
            lines += zip(parts, _matched([times] if kind == "LineString" else times, parts), strict=True)
            names.append(_name(properties))
        elif kind in ("Point", "MultiPoint"):
            points += [(each, properties) for each in ([coordinates] if kind == "Point" else coordinates)]

    positions = [position or [] for line, _ in lines for position in line]
    check_point_count(max(len(positions), len(points)))
    places = iter(_in_degrees([*positions, *(position for position, _ in points)], document))
    fixes = FixList()
    for line, times in lines:
        for position, time in zip(line, _matched(times, line), strict=True):
            fourth = position[3] if position and len(position) > 3 else None
            latitude, longitude, elevation = next(places)
            fixes.add(latitude, longitude, elevation, _seconds(time or fourth))
        fixes.end_segment()

    name = choose_name(names, [_name(document) or _name(document.get("properties") or {})])
    timed = []
    for (_, properties), place in zip(points, places, strict=True):
        waypoint = Waypoint(_name(properties), *place)
        if math.isnan(waypoint.elevation):
            waypoint = replace(
                waypoint, elevation=_number(_first(properties, ("ele", "elevation", "altitude")))
            )
        timed.append((waypoint, _seconds(_first(properties, _TIME_KEYS))))
    if not positions:
        return track_from_points(name, timed)
    return Track(name, fixes.to_array(), tuple(waypoint for waypoint, _ in timed))


def _geometries(node: Json | None, properties: Json) -> Iterator[tuple[Json, Json]]:
    """Yield each simple geometry, with the properties of its feature."""
    if not node:
        return
    properties = node.get("properties") or properties
    if "coordinates" in node:
        yield node, properties
    for child in node.get("features") or node.get("geometries") or [node.get("geometry")]:
        yield from _geometries(child, {} if "features" in node else properties)


def _in_degrees(positions: list[Any], document: Json) -> list[list[float]]:
    """Return each position's latitude, longitude and elevation.

    GIS programs still write the `crs` member of the 2008 format when a layer is projected.
    """
    x, y, z = (_column(positions, axis) for axis in range(3))
    crs = str(((document.get("crs") or {}).get("properties") or {}).get("name", ""))
    if (code := re.search(r"EPSG\D.*?\b(\d{4,6})$", crs[:200], re.IGNORECASE)) and code[1] != "4326":
        import rasterio

        try:
            with rasterio.Env():
                wkt = rasterio.crs.CRS.from_epsg(int(code[1])).to_wkt()
        except rasterio.errors.CRSError as error:
            raise TrackError(f"is in EPSG:{code[1]}, which is unknown. Export it in WGS84.") from error
        x, y = DEGREES.locate(DEGREES._replace(crs=wkt), x, y)
    elif len(y) and (np.abs(y) > 90).all():
        raise TrackError(
            "has positions that are not longitude and latitude, in that order. Export it in WGS84."
        )
    places: list[list[float]] = np.column_stack([y, x, z]).tolist()
    return places


def _column(positions: list[Any], axis: int) -> Floats:
    values = [position[axis] if len(position) > axis else None for position in positions]
    return np.array(values, np.float64).reshape(len(positions))


def _matched(values: Any, items: list[Any]) -> list[Any]:
    """Return the values if they are a list with one for each item, and otherwise a None for each."""
    return values if isinstance(values, list) and len(values) == len(items) else [None] * len(items)


def _first(properties: Json, keys: tuple[str, ...]) -> Any:
    return next((properties[key] for key in keys if properties.get(key) is not None), None)


def _name(properties: Json) -> str:
    name = _first(properties, _NAME_KEYS)
    return name if isinstance(name, str) else ""


def _number(value: object) -> float:
    return value if isinstance(value, float) else parse_number(value if isinstance(value, str) else "")


def _seconds(time: object) -> float:
    """Convert ISO 8601 text, or seconds or milliseconds since 1970, to seconds. Anything else is NaN."""
    if isinstance(time, str):
        return parse_time(time)
    if not isinstance(time, float) or time < _MIN_EPOCH_SECONDS:
        return math.nan
    return time / 1000 if time >= _MIN_EPOCH_MILLISECONDS else time
