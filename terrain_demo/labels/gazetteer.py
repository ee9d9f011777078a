"""All that a world may label, in order of importance, each with the distance from which it is shown."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats, Ints, Point
from terrain_demo.hud.typesetting import settable
from terrain_demo.labels.summits import highest_near, main_summits
from terrain_demo.world.landmarks import MAX_NAMED_PLACES, Kind, Landmark, NamedPoints
from terrain_demo.world.tracks.on_map import MapWaypoint
from terrain_demo.world.world import World

MAX_NAME_LENGTH = 40  # characters; a longer name is cut short
_SUMMIT_RADIUS = 120.0  # metres from a summit, within which a name is the summit's
_SUMMIT_DEPTH = 15.0  # metres under its top, at which a route has reached it
_SAME_NAME_RADIUS = 2000.0  # metres within which a name is shown only once
_REACH_PER_PROMINENCE = 55.0
_REACH_PER_SPACING = 10.0  # from further off, two points are too near each other for both to be labelled
_FEW_POINTS = 200  # so many can all be tried in every view
# For each kind of downloaded name: what it is shown as, and the metres from which it is.
_DOWNLOADED: dict[str, tuple[Kind, float]] = {
    "city": ("town", 120_000),
    "town": ("town", 30_000),
    "village": ("town", 11_000),
    "peak": ("summit", 7000),
    "water": ("water", 8000),
    "other": ("place", 5000),
}


class _Entry(NamedTuple):
    """A landmark, and the metres from which it is shown."""

    landmark: Landmark
    reach: float


class Gazetteer:
    """Landmarks as arrays, the most important first: the user's own, a layer's, and then the land's."""

    def __init__(self, world: World, with_land: bool, fonts: tuple[str, ...]) -> None:
        """`with_land` adds the summits and any downloaded names. This is slow: make it off the frame."""
        waypoints = [each for each in world.track.waypoints if each.name] if world.track else []
        waypoints, rest = waypoints[:MAX_NAMED_PLACES], waypoints[MAX_NAMED_PLACES:]
        more = NamedPoints([each.name for each in rest], _points(rest))
        self._world, self._route_top = world, _route_top(world)
        self._fonts, self._layers = fonts, (more, *world.named_points)
        own = [*(Landmark(each.name, "waypoint", each.x, each.y) for each in waypoints), *world.landmarks]
        own = [each._replace(name=name) for each in own if (name := self._shown(each.name))]
        own, others = _on_summits(world, own), list[_Entry]()
        if with_land:
            names = [(self._shown(each.name), reach, each) for each, reach in _downloaded(world)]
            others = [_Entry(each._replace(name=name), reach) for name, reach, each in names if name]
            own, others = _with_summits(world, own, others)

        self._own, self._others = own, [each.landmark for each in others]
        layers = [_named(layer) for layer in self._layers]
        # For each point of a layer: the layer, and its row there.
        self._rows = np.vstack([np.empty((0, 2), np.int64), *map(_numbered, range(len(layers)), layers)])
        crowd = np.vstack(
            [np.empty((0, 2)), *(a.points[b] for a, b in zip(self._layers, layers, strict=True))]
        )
        spread = _spread(crowd)
        order = np.argsort(-spread, kind="stable")
        self._rows = self._rows[order]
        self.points = np.vstack([_points(own), crowd[order], _points(self._others)])  # shape (n, 2)
        self.reaches = np.hstack([_spread(_points(own)), spread[order], [each.reach for each in others]])
        self.first_of_land = len(own) + len(crowd)
        self.heights = world.land.base.ground(*self.points.T.copy()) if len(self.points) else np.empty(0)

    def landmark(self, index: int) -> Landmark:
        """A layer's points become landmarks only here, since there may be very many."""
        if index < len(self._own):
            return self._own[index]
        if index >= self.first_of_land:
            return self._others[index - self.first_of_land]
        layer, row = self._rows[index - len(self._own)].tolist()
        x, y = self.points[index].tolist()
        name = self._shown(self._layers[layer].names[row])
        return Landmark(name, "point", x, y)

    def summit_height(self, top: Point) -> float:
        """Return the true metres to show for a summit: the map's, or those of a route that tops out there.

        A track and a map seldom agree to the metre, and a film should not show two heights for one place.
        """
        world, (x, y, z) = self._world, top
        if self._route_top:
            (east, north, ground), height = self._route_top
            is_near = math.hypot(x - east, y - north) < _summit_radius(world)
            if is_near and abs(z - ground) < _SUMMIT_DEPTH * world.height_scale:
                return height
        return z / world.height_scale

    def _shown(self, name: str) -> str:
        name = settable(name, self._fonts)
        return name if len(name) <= MAX_NAME_LENGTH else f"{name[: MAX_NAME_LENGTH - 1].rstrip()}…"


def _route_top(world: World) -> tuple[Point, float] | None:
    """Return the ground at the highest point of a track that is not flown, and the track's height there."""
    if not world.track or world.track.is_flown:
        return None
    route = world.track.route
    top = int(route.figures[:, 1].argmax())
    x, y, _ = route.points[top].tolist()
    return (x, y, float(route.floor[top])), float(route.figures[top, 1])


def _summit_radius(world: World) -> float:
    return _SUMMIT_RADIUS + 2 * max(world.land.cell)


def _named(layer: NamedPoints) -> Ints:
    has_name = np.fromiter(map(bool, layer.names), bool, len(layer.names))
    return np.flatnonzero(has_name & np.isfinite(layer.points).all(axis=1))


def _numbered(layer: int, rows: Ints) -> Ints:
    return np.column_stack([np.full(len(rows), layer), rows])


def _points(landmarks: Sequence[Landmark | MapWaypoint]) -> Floats:
    return np.reshape([(each.x, each.y) for each in landmarks], (-1, 2))


def _spread(points: Floats) -> Floats:
    """Return reaches that thin a crowd. Each goes by the widest cell in which its point is the first."""
    if len(points) <= _FEW_POINTS:
        return np.full(len(points), math.inf)
    offsets, reaches = points - points.min(axis=0), np.zeros(len(points))
    cell, left = max(float(offsets.max()), 1.0) / 2**20, np.arange(len(points))
    while len(left) > _FEW_POINTS / 4:
        column, row = (offsets[left] / cell).astype(np.int64).T
        left = left[np.sort(np.unique(column << 21 | row, return_index=True)[1])]
        cell *= 2
        reaches[left] = _REACH_PER_SPACING * cell
    reaches[left] = math.inf
    return reaches


def _downloaded(world: World) -> list[_Entry]:
    """Return the downloaded names that are on the map."""
    if not (world.download and world.globe and (names := world.download.files.names)):
        return []
    at = np.column_stack(world.globe.to_map(*np.array([(each.latitude, each.longitude) for each in names]).T))
    is_on_map = ((world.bounds[0] <= at) & (at <= world.bounds[1])).all(axis=1)
    return [
        _Entry(Landmark(each.name, _DOWNLOADED[each.kind][0], x, y), _DOWNLOADED[each.kind][1])
        for each, (x, y), is_kept in zip(names, at.tolist(), is_on_map, strict=True)
        if is_kept
    ]


def _on_summits(world: World, landmarks: list[Landmark]) -> list[Landmark]:
    """Move each summit to the highest ground near it."""
    summits, least = [each for each in landmarks if each.kind == "summit"], 1.5 * max(world.land.cell)
    radii = np.array([max(each.leeway, least) for each in summits])
    tops = dict(zip(summits, highest_near(world.land.base, _points(summits), radii).tolist(), strict=True))
    return [each._replace(x=tops[each][0], y=tops[each][1]) if each in tops else each for each in landmarks]


def _with_summits(
    world: World, own: list[Landmark], named: list[_Entry]
) -> tuple[list[Landmark], list[_Entry]]:
    """Give each main summit to the name that stands on it, and add the rest with no name."""
    by_name = dict[str, list[Landmark]]()
    for each in own:
        by_name.setdefault(each.name.casefold(), []).append(each)
    others = []
    for each, entry in zip(_on_summits(world, [each.landmark for each in named]), named, strict=True):
        alike = by_name.setdefault(each.name.casefold(), [])
        if not any(math.hypot(each.x - other.x, each.y - other.y) < _SAME_NAME_RADIUS for other in alike):
            alike.append(each)
            others.append(entry._replace(landmark=each))

    own, on_top, marks = own.copy(), set[Landmark](), [*own, *(each.landmark for each in others)]
    points, radius = _points(marks), _summit_radius(world)
    may_own = np.array([at < len(own) or each.kind == "summit" for at, each in enumerate(marks)], bool)
    for top, prominence in zip(*main_summits(world.land.base, world.bounds), strict=True):
        reach, apart = _REACH_PER_PROMINENCE * prominence / world.height_scale, np.hypot(*(points - top).T)
        near = np.flatnonzero((apart < radius) & may_own)
        if not len(near):
            others.append(_Entry(Landmark("", "summit", *top.tolist()), reach))
        elif (index := near[apart[near].argmin()]) >= len(own):
            entry = others[index - len(own)]
            others[index - len(own)] = entry._replace(reach=entry.reach + 1.5 * reach)
        elif own[index].kind == "waypoint":
            own[index] = own[index]._replace(kind="summit", x=float(top[0]), y=float(top[1]))
            on_top.add(own[index])
    own.sort(key=lambda each: each not in on_top)
    return own, sorted(others, key=lambda each: -each.reach * (1 if each.landmark.name else 0.4))
