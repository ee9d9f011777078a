"""Moving shapes from their own coordinates to a land's metres.

They are cut to a box round the map first, in their own system. So a layer of the whole world is quick, and
never meets the far side of the map's projection.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Bools, Floats, Ints
from terrain_demo.terrain.dem.globe import Globe
from terrain_demo.terrain.dem.placement import DEGREES, WGS84, Placement, x_period
from terrain_demo.world.layers.paths import Paths, runs
from terrain_demo.world.layers.shapes import MAP, RING, Shapes
from terrain_demo.world.vector.on_land import is_within
from terrain_demo.world.vector.values import VectorError

SEAM = 2  # a third column of the points: 1 where a ring has been cut at the date line, which is no true edge
_PROBES = 17  # along a side of the map
_MARGIN = 0.05  # of the box, on each side
_PIECES = 128  # across the box, since a straight line in one system is curved in another
_MAX_ADDED = 1_000_000
_POINTS_AT_ONCE = 5_000  # converting holds the GIL


class Placed(NamedTuple):
    """The parts of some shapes that are on a map or near it, in its metres."""

    paths: Paths
    parts: Ints  # for each line, its part of the shapes


class _Reading(NamedTuple):
    """One way to take a layer's coordinates."""

    crs: str
    is_swapped: bool
    assumption: str  # to tell the user


def on_map(
    shapes: Shapes, crs: str | None, globe: Globe | None, corners: Floats, is_array: bool
) -> tuple[Placed | None, str]:
    """Return the shapes, or None if they are wholly off the map, and anything that was assumed."""
    if globe is None and crs not in (None, MAP):
        raise VectorError(
            "needs a map whose place on the Earth is known, and this land's is not. Use a georeferenced "
            "file, such as a GeoTIFF. If its x and y are the land's own metres, give it the `crs` map."
        )
    for reading in _readings(shapes, crs, globe, is_array):
        placed = _placed(shapes, reading, globe, corners)
        if placed and _touches(placed, shapes, corners):
            return placed, reading.assumption
    return None, ""


def _readings(shapes: Shapes, crs: str | None, globe: Globe | None, is_array: bool) -> Iterator[_Reading]:
    """Yield the ways to take the coordinates, the likeliest first."""
    if crs:
        yield _Reading(crs, False, "")
        if crs != MAP:
            yield _Reading(crs, True, "has its two axes swapped, and is read with y or latitude first.")
        return
    taken = "" if is_array else "does not say what its coordinates are, so they are taken as {}."
    if globe and (np.abs(shapes.points) <= 361).all():
        yield _Reading(WGS84, False, taken.format("longitude and latitude"))
        yield _Reading(WGS84, True, taken.format("latitude and longitude"))
    if globe is None or is_array:
        yield _Reading(MAP, False, taken.format("the land's x and y in metres"))
    elif globe.metres.crs:
        yield _Reading(globe.metres.crs, False, taken.format("being in the map's system"))


def _placed(shapes: Shapes, reading: _Reading, globe: Globe | None, corners: Floats) -> Placed | None:
    own = DEGREES._replace(crs=reading.crs)
    metres = None if reading.crs == MAP or globe is None else globe.metres
    turn = x_period(reading.crs) if metres else 0.0
    box = _box(own, metres, corners, turn)
    if not np.isfinite(box).all():
        return None
    counts, is_ring = shapes.parts["count"], shapes.parts["kind"] == RING
    points = shapes.points[:, :: -1 if reading.is_swapped else 1]
    lines = np.repeat(np.arange(len(counts)), counts)
    is_seam = is_ring[lines] & (np.abs(np.abs(points[:, 0]) - turn / 2) < 1e-8 * turn)
    paths = Paths(np.column_stack([points, is_seam]), lines)
    if turn:
        paths.points[:, 0] += turn * _turns(paths, is_ring, turn)

    # A part is taken once for each turn round the globe in which it meets the box.
    low, high = paths.boxes()
    is_level = (low[:, 1] <= box[1, 1]) & (high[:, 1] >= box[0, 1])
    shifts = turn * np.arange(-2, 3) if turn else np.zeros(1)
    parts, copies = np.nonzero(
        is_level[:, None] & (low[:, :1] + shifts <= box[1, 0]) & (high[:, :1] + shifts >= box[0, 0])
    )
    if not len(parts):
        return None
    lines = np.repeat(np.arange(len(parts)), counts[parts])
    paths = Paths(paths.points[runs(paths.starts[parts], counts[parts])], lines)
    paths.points[:, 0] += shifts[copies][lines]
    paths = paths.confined(box)
    if metres and globe:
        paths = paths.subdivided(max(np.ptp(box, axis=0).max() / _PIECES, paths.lengths.sum() / _MAX_ADDED))
        middle = None if metres.crs == own.crs else globe.middle  # they are in the right turn already
        for first in range(0, len(paths.points), _POINTS_AT_ONCE):
            some = paths.points[first : first + _POINTS_AT_ONCE]
            some[:, 0], some[:, 1] = metres.locate(own, some[:, 0], some[:, 1], middle)
        paths = paths.only(np.isfinite(paths.points.sum(axis=1)))
    return Placed(paths, parts) if len(paths.lines) else None


def _box(own: Placement, metres: Placement | None, corners: Floats, turn: float) -> Floats:
    """Return a box round the map in a layer's own system, or NaN if that cannot hold the map."""
    if metres:
        east, north = np.meshgrid(*np.linspace(corners[0], corners[1], _PROBES).T)
        x, y = (each.ravel() for each in own.locate(metres, east, north))
        if turn and metres.crs != own.crs:
            x = x + turn * np.round((x[len(x) // 2] - x) / turn)
        corners = np.array([np.fmin.reduce([x, y], axis=1), np.fmax.reduce([x, y], axis=1)])
    box = corners + _MARGIN * np.ptp(corners, axis=0) * np.array([[-1], [1]])
    if turn and np.ptp(box[:, 0]) > turn:
        box[:, 0] = box[:, 0].mean() + turn * np.array([-0.5, 0.5])
    if turn == 360:
        box[:, 1] = box[:, 1].clip(-90, 90)
    return np.asarray(box)


def _turns(paths: Paths, is_ring: Bools, turn: float) -> Floats:
    """Return the whole turns to add to each x, so that every segment goes the short way round the globe."""
    steps = np.diff(paths.points[:, 0]) * paths.is_joined
    beside = np.pad(steps, 1)
    # The side of a box round the whole world is meant as it is.
    is_meant = (np.abs(np.abs(steps) - turn) < 1e-8 * turn) & (beside[:-2] == 0) & (beside[2:] == 0)
    turns, starts = np.r_[0, np.cumsum(np.where(is_meant, 0, -np.round(steps / turn)))], paths.starts
    turns -= turns[starts][paths.lines]
    is_round_pole = is_ring & (turns[np.r_[starts[1:], len(turns)] - 1] != 0)
    return np.where(is_round_pole[paths.lines], 0, turns)


def _touches(placed: Placed, shapes: Shapes, corners: Floats) -> bool:
    """Say whether any dot or line is on the map, or any area covers a part of it."""
    paths = placed.paths.cut_at(corners)
    if is_within(paths.points, corners).any():
        return True
    (x, y), kinds = (
        (paths.points[:, :2] - corners.mean(axis=0)).T,
        shapes.parts["kind"][placed.parts][paths.lines],
    )
    # No edge is on the map, so an area covers all of it or none. Count crossings east of its middle.
    crosses = paths.is_joined & (kinds[1:] == RING) & ((y[:-1] > 0) != (y[1:] > 0)) & (x[1:] > 0)
    return bool((np.bincount(shapes.parts["shape"][placed.parts][paths.lines[1:][crosses]]) % 2).any())
