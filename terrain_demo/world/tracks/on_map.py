"""Projecting a track onto a map, and clipping it to the map's edges."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from terrain_demo.base.errors import UserError, say
from terrain_demo.base.geometry import WORLD_LIMIT, Floats, clipped
from terrain_demo.terrain.dem.globe import Globe
from terrain_demo.terrain.heightfield import Land, height_at
from terrain_demo.world.tracks.figures import MAX_PAUSE_GAP, Figures, measure
from terrain_demo.world.tracks.formats import read_track
from terrain_demo.world.tracks.route import Route
from terrain_demo.world.tracks.track import Fixes, Track, Waypoint
from terrain_demo.world.vector.on_land import corners_of, is_within, off_the_map

_MIN_FLYING_HEIGHT = 100.0  # metres above the ground, well beyond the error of a receiver
_MAX_ALTIMETER_OFFSET = 400.0  # metres by which a whole walk may read too high
_FLIGHT_PROBES = 500
_MAX_FINE_CELL = 120.0  # metres; a coarser map's hills are too smooth to measure a climb by


@dataclass(frozen=True)
class MapWaypoint:
    """A waypoint on the map, with x and y in metres. Its name may be empty, and its elevation NaN."""

    name: str
    x: float
    y: float
    elevation: float


@dataclass(frozen=True, eq=False)
class MapTrack:
    """The part of a track that lies on a map.

    The three arrays have a row for each vertex. A row of NaN parts two stretches that are not joined.
    Elevations are the file's own, before any HEIGHT_SCALE.
    """

    file: Path
    name: str
    points: Floats  # x and y in metres, shape (n, 2)
    elevations: Floats  # metres above sea level, shape (n,); NaN where the file has none
    times: Floats  # of arrival, in seconds since 1970 in UTC, shape (n,); NaN where the file has none
    waypoints: tuple[MapWaypoint, ...]
    is_flown: bool  # the file says so, or its elevations are well above the ground
    whole: Track  # in degrees, with its pauses and its parts off the map
    route: Route  # what is drawn and followed


def load_track(file: Path, globe: Globe | None, land: Land, height_scale: float = 1.0) -> MapTrack:
    """Read a track and place it on a land, whose heights have been multiplied by `height_scale`."""
    track = read_track(file)
    if globe is None:
        raise UserError(
            f"{file}: a track needs a map whose place on the Earth is known, and this land's is not. "
            "Use a georeferenced file, such as a GeoTIFF or an .hgt."
        )
    corners = corners_of(land, WORLD_LIMIT)

    latitudes, longitudes = track.fixes["latitude"], track.fixes["longitude"]
    projected = _project(globe, latitudes, longitudes)
    lines = _lines(track.fixes, projected)
    inside = clipped(lines, *corners)
    inside = inside[_lengths(inside) > 0]
    if not len(inside):
        if not len(lines) and np.isfinite(projected).any():
            raise UserError(f"{file}: the track never moves. It needs two different points at least.")
        raise UserError(f"{file}: the track {off_the_map(latitudes[0], longitudes[0], globe, corners)}")
    if (lost := _lengths(lines).sum() - _lengths(inside).sum()) > 1:
        say(f"{file}: {lost:,.0f} m of the track is off the map, and is left out.")

    vertices = _vertices(inside)
    points, (elevations, times) = vertices[:, :2].copy(), vertices[:, 2:].T.copy()
    known = np.flatnonzero(np.isfinite(elevations))
    if track.is_above_ground:
        elevations[known] += land.ground(*points[known].T) / height_scale
    is_flown = track.is_flight or _is_airborne(points[known], elevations[known], land, height_scale)
    waypoints = _waypoints(track.waypoints, globe, corners)
    route = _route(file, track, globe, land, corners, height_scale, is_flown)
    return MapTrack(file, track.name, points, elevations, times, waypoints, is_flown, track, route)


def _route(
    file: Path, track: Track, globe: Globe, land: Land, corners: Floats, height_scale: float, is_flown: bool
) -> Route:
    """Measure the whole track, and lay the part that is on the map on its ground, or in its air."""

    def ground(latitudes: Floats, longitudes: Floats) -> Floats:
        points, heights = _project(globe, latitudes, longitudes), np.full(len(latitudes), np.nan)
        is_on_map = is_within(points, corners)
        heights[is_on_map] = land.ground(*points[is_on_map].T) / height_scale
        return heights

    for is_route in (track.is_route, True):  # all that is on the map may be noise, and is then kept
        measured = measure(
            replace(track, is_route=is_route), ground, is_flown, max(land.cell) < _MAX_FINE_CELL
        )
        vertices = np.column_stack(
            [_project(globe, measured.latitudes, measured.longitudes), measured.figures]
        )
        lines = clipped(np.stack([vertices[:-1], vertices[1:]], axis=1)[measured.is_joined], *corners)
        if len(lines := lines[_lengths(lines) > 0]):
            break
    else:
        raise UserError(f"{file}: the shortest way between the track's points passes the map by.")
    vertices = _vertices(lines)
    is_real = np.isfinite(vertices[:, 0])
    (x, y), figures = vertices[is_real, :2].T, vertices[is_real, 2:]
    floor = height_at(land, x, y)
    z = np.maximum(figures[:, 1] * height_scale, floor) if is_flown else floor
    totals = Figures(*measured.figures[-1].tolist())._replace(height=float(measured.figures[:, 1].max()))
    return Route(np.column_stack([x, y, z]), floor, np.diff(np.flatnonzero(is_real)) == 1, figures, totals)


def _project(globe: Globe, latitude: Floats, longitude: Floats) -> Floats:
    """Return x and y, shape (n, 2), or NaN beyond the reach of the map's projection."""
    points = np.column_stack(globe.to_map(latitude, longitude))
    return np.where(np.isfinite(points), points, np.nan)


def _lines(fixes: Fixes, points: Floats) -> Floats:
    """Return the steps that were travelled, shape (n, 2 ends, 4): x, y, elevation and time."""
    vertices = np.column_stack([points, fixes["elevation"], fixes["time"]])
    lines = np.stack([vertices[:-1], vertices[1:]], axis=1)
    lengths = _lengths(lines)
    return np.asarray(lines[(lengths > 0) & ((np.diff(fixes["segment"]) == 0) | (lengths < MAX_PAUSE_GAP))])


def _vertices(lines: Floats) -> Floats:
    """Chain lines into vertices, with a row of NaN wherever a line does not start at the last one's end."""
    starts = np.flatnonzero(np.r_[True, (lines[1:, 0, :2] != lines[:-1, 1, :2]).any(axis=1)])
    openings = np.stack([np.full_like(lines[starts, 0], np.nan), lines[starts, 0]], axis=1)
    return np.insert(lines[:, 1], np.repeat(starts, 2), openings.reshape(-1, lines.shape[2]), axis=0)[1:]


def _waypoints(waypoints: tuple[Waypoint, ...], globe: Globe, corners: Floats) -> tuple[MapWaypoint, ...]:
    if not waypoints:
        return ()
    points = _project(globe, *np.array([(each.latitude, each.longitude) for each in waypoints]).T)
    is_on_map = is_within(points, corners)
    return tuple(
        MapWaypoint(waypoint.name, x, y, waypoint.elevation)
        for waypoint, (x, y), is_kept in zip(waypoints, points.tolist(), is_on_map, strict=True)
        if is_kept
    )


def _is_airborne(points: Floats, elevations: Floats, land: Land, height_scale: float) -> bool:
    """Say whether a quarter of the way is well above the ground, by more than an altimeter's offset."""
    if not len(points):
        return False
    along = np.r_[0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]
    probes = np.linspace(0, along[-1], _FLIGHT_PROBES)
    x, y, z = (np.interp(probes, along, values) for values in (*points.T, elevations))
    heights = z - np.maximum(land.ground(x, y) / height_scale, 0)  # a boat is not flying over the sea bed
    low, high = np.percentile(heights, [2, 75])
    tolerance = _MIN_FLYING_HEIGHT + 0.3 * max(land.cell)  # a coarse map cuts off its ridges
    return bool(high - np.clip(low, 0, _MAX_ALTIMETER_OFFSET) > tolerance)


def _lengths(lines: Floats) -> Floats:
    return np.asarray(np.hypot(*(lines[:, 1, :2] - lines[:, 0, :2]).T))
