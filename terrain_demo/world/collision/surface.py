"""Collision with the heightfield, straight from its samples. Nothing is cached, because edits change them."""

import math
from collections.abc import Iterator
from typing import cast

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32, Ints
from terrain_demo.terrain.heightfield import Land, height_at
from terrain_demo.world.collision.shapes import box_interval, face_normals

# Every edge of the ground lies where one of these sums of column and row is a whole number.
_EDGE_LINES = np.array([[1, 0], [0, 1], [0.5, 0.5], [0.5, -0.5]])
_MAX_SINGLE_LOOKUPS = 12  # so few points are quicker one by one, from a procedural land's cached block
_FIRST_STEP = 256  # cells; each later step of a ray doubles the distance covered
_COARSE_SAMPLES = 1024  # in a long step; seen from the ray's start, they are about a pixel apart
_MAX_SLOPE = 4.0  # the ground is assumed to be no steeper between those samples


def first_hit(land: Land, start: Floats, move: Floats) -> float | None:
    """Cast a ray. Return the fraction of `move` at which it first enters the ground from above, or None.

    It is exact for 2,048 cells. Further off it marches coarsely first, and can miss a spike that looks
    thinner than a pixel.
    """
    near, leave = 0.0, 1.0
    if land.samples is not None:
        corner = (np.array(land.samples) - 1) * land.cell
        near, leave = map(float, box_interval(start[:2], move[:2], np.zeros(2), corner))
    cells = max(math.hypot(*move[:2] / land.cell), 1.0)
    while near < leave:
        far = min(near + max(near, _FIRST_STEP / cells), leave)
        span = (
            _near_ground_interval(land, start, move, near, far)
            if (far - near) * cells > _COARSE_SAMPLES
            else (near, far)
        )
        near = far
        if span is None:
            continue
        ends = start + np.outer(span, move)
        fractions, heights = profile(land, *ends)
        above = np.interp(fractions, (0, 1), ends[:, 2]) - heights
        if len(entries := np.flatnonzero((above[:-1] >= 0) & (above[1:] < 0))):
            pair = entries[0] + np.array([1, 0])
            return float(np.interp(np.interp(0, above[pair], fractions[pair]), (0, 1), span))
    return None


def path_over(
    land: Land, start: Floats, end: Floats, clearance: float
) -> Iterator[tuple[float, Floats, bool]]:
    """Yield the straight legs of a move that is lifted to stay `clearance` metres above the ground.

    Each is the fraction of the move done at the leg's end, that end (3,), and whether it was lifted.
    """
    fractions, heights = profile(land, start, end)
    points = start + np.outer(fractions, end - start)
    points[-1] = end
    penetration = heights + clearance - points[:, 2]
    penetration[0] = min(penetration[0], 0.0)
    if penetration.max() <= 0:
        yield 1.0, end, False
        return
    at = int(np.argmax(penetration > 0)) - 1
    done, lift = float(np.interp(0, penetration[at : at + 2], fractions[at : at + 2])), 0.0
    if done > 0:
        yield done, start + done * (end - start), False
    # From there the path is the upper convex hull of the crests, found by gift wrapping. It keeps its lift.
    penetration[-1] = penetration.max()
    while at < len(penetration) - 1:
        at += 1 + int(
            np.argmax((penetration[at + 1 :] - lift) / np.maximum(fractions[at + 1 :] - done, 1e-15))
        )
        done, lift = float(fractions[at]), penetration[at]
        yield done, points[at] + (0, 0, lift), True


def profile(land: Land, start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """Return the exact terrain profile under a segment, which is straight between the edges that it crosses.

    The result is the fractions from 0 to 1 at its ends and those edges, and the heights there, each (n,).
    """
    bends: list[Floats] = [np.array([0.0, 1.0])]
    for a, b in (_EDGE_LINES @ (np.array([start[:2], end[:2]]) / land.cell).T).tolist():
        if math.floor(a) != math.floor(b):
            bends.append((np.arange(math.floor(min(a, b)) + 1, math.ceil(max(a, b))) - a) / (b - a))
    fractions = np.sort(np.concatenate(bends))
    places = start[:2] + np.outer(fractions, (end - start)[:2])
    places[-1] = end[:2]
    if len(places) <= _MAX_SINGLE_LOOKUPS:
        return fractions, np.array([height_at(land, x, y) for x, y in places])
    return fractions, height_at(cast(Land, _UniqueSamples(land)), *places.T)


def normal_at(land: Land, point: Floats) -> Floats:
    """Return the upward unit normal of the ground's triangle under a point."""
    place = point[:2] / land.cell
    odd = np.floor(place).astype(np.int64) | 1
    even = odd + np.where(place < odd, -1, 1)
    u, v = np.abs(place - odd)
    corners = np.array([odd, (even[0], odd[1]) if u > v else (odd[0], even[1]), even])
    normal: Floats = face_normals(np.column_stack([corners * land.cell, land.heights(*corners.T)])[None])[0]
    return normal if normal[2] > 0 else -normal


def triangles_under(land: Land, centre: Floats, radius: float, max_cells: int) -> Floats:
    """Return the triangles (n, 3, 3) of every cell that a circle touches, anticlockwise from above.

    If that would be more than `max_cells` across, they are taken from a coarser level of the ground.
    """
    low, high = ((centre[:2] + side * radius) / land.cell for side in (-1, 1))
    end = np.inf if land.samples is None else np.array(land.samples) - 1
    if land.samples is not None:
        low, high = np.maximum(low, 0), np.minimum(high, end)
    if (low >= high).any():
        return np.empty((0, 3, 3))
    stride = 1
    # Any stride can have a border inside the circle, so two cells must do.
    while (np.ceil(high / stride) - np.floor(low / stride)).max() > max(max_cells, 2):
        stride *= 2
    (west, south), (east, north) = np.floor(low / stride), np.ceil(high / stride)
    steps = np.stack(np.meshgrid(np.arange(west, east + 1), np.arange(south, north + 1)), axis=-1)
    lattice = np.minimum(steps * stride, end).astype(np.int64)
    points = np.dstack([lattice * land.cell, land.heights(lattice[..., 0], lattice[..., 1])])

    squares = np.stack([points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]], axis=2)
    is_rising = steps[:-1, :-1].sum(axis=-1) % 2 == 0
    gap = np.clip(centre[:2], squares[..., 0, :2], squares[..., 2, :2]) - centre[:2]
    is_under = np.linalg.norm(gap, axis=-1) <= radius
    squares = np.where(is_rising[..., None, None], squares, np.roll(squares, 1, axis=2))[is_under]
    triangles: Floats = squares[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)
    return triangles


def _near_ground_interval(
    land: Land, start: Floats, move: Floats, near: float, far: float
) -> tuple[float, float] | None:
    """Narrow the fractions `near` to `far` of a ray to the part that may touch the ground, or None."""
    fractions = np.linspace(near, far, _COARSE_SAMPLES + 1)
    points = start + np.outer(fractions, move)
    ground = land.heights(*np.rint(points[:, :2] / land.cell).astype(np.int64).T)
    low = np.flatnonzero(points[:, 2] - ground < _MAX_SLOPE * math.dist(points[0], points[1]))
    return (fractions[max(low[0] - 2, 0)], fractions[min(low[-1] + 2, _COARSE_SAMPLES)]) if len(low) else None


class _UniqueSamples:
    """A stand-in for a land in `height_at` that evaluates each sample once.

    Points along a line share most of their samples.
    """

    def __init__(self, land: Land) -> None:
        self._land, self.cell = land, land.cell

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        _, first, back = np.unique((rows << 32) + columns, return_index=True, return_inverse=True)
        return self._land.heights(columns.ravel()[first], rows.ravel()[first])[back].reshape(columns.shape)
