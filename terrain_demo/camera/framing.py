"""Choosing the camera for a still: one that looks at a point, or one that holds the whole map."""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats, Point, Pose, View
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.sight import sight_margins
from terrain_demo.world.world import World

_HEADINGS = np.arange(0.0, 360.0, 15.0)
_DIPS = np.array([7.0, 11.0, 16.0, 23.0, 32.0, 45.0, 60.0, 75.0, 89.0])  # degrees by which the eye looks down
_BEST_DIP = 11.0
_CLEAR_SIGHT = math.radians(4.0)
_MIN_EYE_HEIGHT = 120.0  # metres, where the distance allows
_ROUND_A_PROP = 2.0  # its sizes, from which a building is seen
_FIT_DIP, _FIT_MARGIN = 50.0, 0.93  # degrees, and the share of the picture that the map may fill
_ENDLESS_SHARE = 0.45  # of the bounds of endless land, which leave room for a tour round its markers
_FIT_SAMPLES, _CENTRINGS = 33, 3  # a side, and rounds


class Framing(NamedTuple):
    """What a still should show. With no point, that is the whole map."""

    point: Point | None
    heading: float | None = None
    distance: float | None = None  # metres from the point


def framed_pose(world: World, framing: Framing, size: tuple[int, int], fov: float, light: Point) -> Pose:
    """Return the pose for a picture of this size and field of view. `light` points at the sun."""
    if framing.point is None:
        return _fitting(world, framing.heading or 0.0, size, fov)
    return _looking_at(world, np.array(framing.point), framing, fov, light)


def point_on(world: World, x: float, y: float) -> Point:
    """Return the point of the ground at x and y, or the middle of a building that stands there."""
    z = float(height_at(world.land, x, y))
    tops = [each.high[2] for each in world.props if _holds(each.low, each.high, x, y)]
    return x, y, max((z + float(max(tops, default=z))) / 2, z)


def map_points(world: World) -> Floats:
    """Return a grid of points on the ground over the part of a world that is worth seeing, shape (n, 3)."""
    middle, half = world.bounds.mean(axis=0), np.ptp(world.bounds, axis=0) / 2
    half *= 1 if world.land.samples else _ENDLESS_SHARE
    x, y = (each.ravel() for each in np.meshgrid(*np.linspace(middle - half, middle + half, _FIT_SAMPLES).T))
    return np.column_stack([x, y, world.land.ground(x, y)])


def _holds(low: Floats, high: Floats, x: float, y: float) -> bool:
    return bool(low[0] <= x <= high[0] and low[1] <= y <= high[1])


def _looking_at(world: World, point: Floats, framing: Framing, fov: float, light: Point) -> Pose:
    """Try eyes on a dome round the point, and take the best that can see it."""
    zoom = math.tan(math.pi / 6) / math.tan(math.radians(fov / 2))
    distance = framing.distance or min(_distance_for(world, point) * zoom, 0.6 * world.land.view_distance)
    tried = np.meshgrid(_HEADINGS if framing.heading is None else [framing.heading], _DIPS)
    headings, dips = (each.ravel() for each in tried)
    turn, dip = np.radians(headings), np.radians(dips)
    forward = np.column_stack([np.sin(turn) * np.cos(dip), np.cos(turn) * np.cos(dip), -np.sin(dip)])
    eyes = point - distance * forward
    above = eyes[:, 2] - world.land.ground(*eyes[:, :2].T.copy())
    # The ground at the point itself must not count, so the line ends a little above it.
    target = point + np.array([0, 0, 0.0003 * distance])
    margins = sight_margins(world.land, eyes, target, steps=256)
    # Seen from the point, the eye should stand well clear of the skyline, which may have trees on it.
    openness = sight_margins(world.land, target, eyes, steps=64)
    is_clear = (margins > 0) & (above > 0)
    if not is_clear.any():
        raise UserError(
            "that point is under the ground, so nothing can see it. Give no height, or a greater one."
        )

    scores = -np.abs(np.log(dips / _BEST_DIP))
    scores -= 3 * (openness < _CLEAR_SIGHT) + 3 * (above < min(_MIN_EYE_HEIGHT, 0.1 * distance))
    # A sun at the side or over the shoulder shows relief. One ahead leaves the land in shadow.
    from_sun = turn - math.atan2(light[0], light[1])
    scores += 0.5 * np.sin(from_sun) ** 2 - 0.35 * np.cos(from_sun)
    scores += _scenery(world, point, distance, turn)
    best = int(np.where(is_clear, scores, -np.inf).argmax())
    x, y, z = eyes[best].tolist()
    return Pose((x, y, z), float(headings[best]), -float(dips[best]))


def _distance_for(world: World, point: Floats) -> float:
    """Return metres from which a point is seen with its surroundings: more where there is more relief."""
    sizes = [
        float(np.max(each.high - each.low)) for each in world.props if _holds(each.low, each.high, *point[:2])
    ]
    if sizes:
        return _ROUND_A_PROP * max(sizes)
    width = world.site.width
    east, north = np.meshgrid(*[np.linspace(-1, 1, 17) * min(3000.0, width / 4)] * 2)
    relief = float(np.ptp(world.land.ground(point[0] + east.ravel(), point[1] + north.ravel())))
    return min(max(2.4 * relief, 50 * max(world.land.cell), 600.0), 0.45 * width)


def _scenery(world: World, point: Floats, distance: float, turn: Floats) -> Floats:
    """Rate each heading: ground should fall away before the point, and the map's edge be out of sight."""
    spread, ranges = np.radians([-30, 0, 30])[:, None], distance * np.array([-0.6, -0.3, 1, 2, 4])
    x = point[0] + np.sin(turn[:, None, None] + spread) * ranges
    y = point[1] + np.cos(turn[:, None, None] + spread) * ranges
    rise = (world.land.ground(x.ravel(), y.ravel()).reshape(x.shape) - point[2]) / distance
    scores: Floats = -4 * rise[..., :2].mean(axis=(1, 2)) + 2 * rise[..., 2:4].clip(0, 0.3).mean(axis=(1, 2))
    if world.land.samples:
        (west, south), (east, north) = world.bounds
        scores -= 2.5 * ((x < west) | (x > east) | (y < south) | (y > north)).mean(axis=(1, 2))
    return scores


def _fitting(world: World, heading: float, size: tuple[int, int], fov: float) -> Pose:
    """Return the nearest eye from which all of the map is in the picture, in its middle."""
    # A tall picture has room to look more steeply down.
    dip = _FIT_DIP + (80 - _FIT_DIP) * min(max((1.5 - size[0] / size[1]) / 0.9, 0), 1)
    view = View(Pose((0.0, 0.0, 0.0), heading, -dip), size, fov, math.inf)
    limits = [(-_FIT_MARGIN * each, _FIT_MARGIN * each) for each in view.half_extent]
    x, y, z = fitted_eye(map_points(world), view.axes, limits).tolist()
    return Pose((x, y, z), heading, -dip)


def fitted_eye(points: Floats, axes: Floats, limits: list[tuple[float, float]], least: float = 0.0) -> Floats:
    """Return the nearest eye that has points, shape (n, 3), in the middle of a part of its picture.

    `limits` are the tangents of that part's left and right, and of its bottom and top. The points are at
    least `least` metres ahead, on average.
    """
    *sideways, depth = axes @ points.T
    sideways = [along - np.mean(each) * depth for along, each in zip(sideways, limits, strict=True)]
    # Each pair of the frustum's sides closes on the points, which fixes one offset and a least distance back.
    offsets, backs = [], [depth.mean() - least]
    for along, tangent in zip(sideways, np.ptp(limits, axis=1) / 2, strict=True):
        high, low = (along - tangent * depth).max(), (along + tangent * depth).min()
        offsets.append((high + low) / 2)
        backs.append((low - high) / (2 * tangent))
    # The pair that has room to spare is then brought to leave as much on each side.
    ahead = depth - min(backs)
    for _ in range(_CENTRINGS):
        for axis, along in enumerate(sideways):
            tangents = (along - offsets[axis]) / ahead
            ends = [tangents.argmin(), tangents.argmax()]
            offsets[axis] += tangents[ends].sum() / (1 / ahead[ends]).sum()
    return np.asarray(np.array([*(offsets + np.mean(limits, axis=1) * min(backs)), min(backs)]) @ axes)
