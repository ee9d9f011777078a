"""Places as people type them: metres on the map, or latitude and longitude."""

import math
import re
from collections.abc import Sequence

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Point, Pose
from terrain_demo.world.world import World

_COORDINATE = re.compile(r"\s*(.+?)°?([NSEW]?),?\s*", re.IGNORECASE)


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
