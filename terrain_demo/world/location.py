"""Places as people give them, in metres or as latitude and longitude, and the ground's height there."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import WORLD_LIMIT, Point, Pose
from terrain_demo.terrain.heightmap import surface_at
from terrain_demo.world.world import World

_COORDINATE = re.compile(r"\s*(.+?)°?([NSEW]?),?\s*", re.IGNORECASE)
_EDGE_TOLERANCE = 1e-6  # of a map's extent, for coordinates that were rounded to float32
_CHUNK = 1 << 15  # points at a time: few enough to stay in the processor's cache


class OffTheMap(UserError):
    """A latitude and longitude that the map does not cover."""


def locate(world: World, first: str, second: str, z: float = 0.0) -> Point:
    """Return a typed place as x, y and z in the land's metres.

    Where the map's place on the globe is known, numbers that can be degrees are degrees, and `z` is then a
    true height, which HEIGHT_SCALE applies to. A compass letter always means degrees.
    """
    (a, a_side), (b, b_side) = _coordinate(first, "X"), _coordinate(second, "Y")
    if not (a_side or b_side or (world.globe and abs(a) <= 90 and abs(b) <= 180)):
        return a, b, z
    if world.globe is None:
        raise UserError("this land has no place on the globe. Give X and Y in metres.")
    latitude, longitude = (b, a) if a_side in ("E", "W") or b_side in ("N", "S") else (a, b)
    place = np.ravel(world.globe.to_map(np.array([latitude]), np.array([longitude])))
    margin = 0.05 * np.ptp(world.bounds, axis=0)
    if not ((world.bounds[0] - margin <= place) & (place <= world.bounds[1] + margin)).all():
        raise OffTheMap(f"latitude {latitude:g}, longitude {longitude:g} is not on this map.")
    return float(place[0]), float(place[1]), z * world.height_scale


def camera_pose(world: World, camera: Sequence[str | float]) -> Pose:
    """Return the pose for X, Y, Z, HEADING, PITCH and perhaps ROLL, with X and Y read as `locate` reads them.

    Whole numbers that miss the map as degrees are metres, so that 0,0 is its south-west corner.
    """
    x, y = map(str, camera[:2])
    z, *angles = map(float, camera[2:])
    try:
        return Pose(locate(world, x, y, z), *angles)
    except OffTheMap:
        (a, a_side), (b, b_side) = _coordinate(x, "X"), _coordinate(y, "Y")
        if a_side or b_side or not (a.is_integer() and b.is_integer()):
            raise
        return Pose((a, b, z), *angles)


def ground_heights(world: World, x: ArrayLike, y: ArrayLike) -> NDArray[np.float64]:
    """Return the drawn surface's heights in metres, at x and y broadcast together. Off the land it is NaN."""
    try:
        east, north = np.broadcast_arrays(
            *(np.ma.asarray(each, np.float64).filled(np.nan) for each in (x, y))
        )
    except (TypeError, ValueError) as error:
        raise UserError(f"x and y must be numbers, or arrays whose shapes match: {error}") from None
    low, high = np.full(2, -WORLD_LIMIT), np.full(2, WORLD_LIMIT)
    if world.land.samples:
        low, high = world.bounds + np.outer((-1, 1), _EDGE_TOLERANCE * world.bounds[1])
    is_on_land = (low[0] <= east) & (east <= high[0]) & (low[1] <= north) & (north <= high[1])
    east, north = east[is_on_land], north[is_on_land]
    found = np.empty(len(east))
    for first in range(0, len(found), _CHUNK):
        part = slice(first, first + _CHUNK)
        found[part] = surface_at(world.land, east[part], north[part])
    heights = np.full(is_on_land.shape, np.nan)
    heights[is_on_land] = found
    return heights


def _coordinate(word: str, name: str) -> tuple[float, str]:
    """Return a signed number, and its compass letter if it has one."""
    match = _COORDINATE.fullmatch(word)
    try:
        value = float(match[1].replace("\N{MINUS SIGN}", "-")) if match else math.nan
    except ValueError:
        value = math.nan
    if not (match and math.isfinite(value)):
        raise UserError(f"{name} must be a number, not {word!r:.60}.")
    side = match[2].upper()
    return -value if side in ("S", "W") else value, side
