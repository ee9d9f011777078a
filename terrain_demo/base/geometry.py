"""Poses, views, planes and boxes.

Space is in metres: x east, y north, z up. Heading is in degrees clockwise from north, pitch is up,
and roll lowers the right wing. Positions are float64; the GPU only sees them relative to the eye.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# numpy's stubs lose track of precision in arithmetic, so these two differ only for the reader.
Floats = NDArray[np.floating[Any]]
Floats32 = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Colours = NDArray[np.uint8]
Records = NDArray[Any]  # of a structured dtype
Point = tuple[float, float, float]

WORLD_LIMIT = 1e8  # metres from the origin that a camera, a key or a marker may stand


@dataclass(frozen=True)
class Pose:
    """A camera's position in metres, and its heading, pitch and roll in degrees."""

    position: Point
    heading: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0

    def axes(self) -> Floats:
        """Return the unit vectors right, up and forward, as rows."""
        return np.array(self.basis())

    def basis(self) -> tuple[Point, Point, Point]:
        """Return the same as plain numbers. On so few, numpy takes several times as long as Python."""
        heading, pitch, roll = map(math.radians, (self.heading, self.pitch, self.roll))
        east, north, rise, level = math.sin(heading), math.cos(heading), math.sin(pitch), math.cos(pitch)
        cos, sin = math.cos(roll), math.sin(roll)
        right = north * cos + east * rise * sin, north * rise * sin - east * cos, -level * sin
        up = north * sin - east * rise * cos, -north * rise * cos - east * sin, level * cos
        return right, up, (east * level, north * level, rise)


def aim(direction: Floats) -> tuple[Floats, Floats]:
    """Return the heading and pitch that look along each direction (..., 3)."""
    x, y, z = np.moveaxis(direction, -1, 0)
    return np.degrees(np.arctan2(x, y)), np.degrees(np.arctan2(z, np.hypot(x, y)))


@dataclass
class View:
    """A camera: its pose, picture size in pixels, vertical field of view and far limit. Do not change one."""

    pose: Pose
    size: tuple[int, int]
    fov: float
    far: float

    def __post_init__(self) -> None:
        self.eye: Floats = np.array(self.pose.position, np.float64)
        self.basis = self.pose.basis()
        # Pixels that one metre covers at a depth of one metre.
        self.focal = self.size[1] / 2 / math.tan(math.radians(self.fov) / 2)
        # Tangents of half the horizontal and half the vertical field of view.
        self.half_extent = wide, high = self.size[0] / 2 / self.focal, self.size[1] / 2 / self.focal
        self.corner_secant = math.hypot(1.0, wide, high)  # distance over depth, in a corner of the picture
        # The frustum's four sides and far end, as rows (a, b, c, d): inside, ax + by + cz + d >= 0.
        self.planes: Floats = np.array(self._frustum())

    @property
    def axes(self) -> Floats:
        return np.array(self.basis)

    def to_view_space(self, offset: Point) -> Point:
        """Return how far right, up and forward an offset from the eye lies."""
        (x, y, z), (right, up, forward) = offset, self.basis
        return (
            x * right[0] + y * right[1] + z * right[2],
            x * up[0] + y * up[1] + z * up[2],
            x * forward[0] + y * forward[1] + z * forward[2],
        )

    def offset_to(self, point: Point) -> Point:
        x, y, z = self.pose.position
        return point[0] - x, point[1] - y, point[2] - z

    def clip_matrix(self, near: float) -> list[float]:
        """Return the matrix from a position relative to the eye to OpenGL's clip space, column by column."""
        (wide, high), span, matrix = self.half_extent, self.far - near, list[float]()
        for right, up, forward in zip(*self.basis, strict=True):
            matrix += right / wide, up / high, forward * (self.far + near) / span, forward
        return [*matrix, 0.0, 0.0, -2 * self.far * near / span, 0.0]

    def _frustum(self) -> list[tuple[float, float, float, float]]:
        (x, y, z), (right, up, (east, north, rise)), planes = self.pose.position, self.basis, []
        for side, spread in zip((right, up), self.half_extent, strict=True):
            for sign in (1, -1):
                a, b = sign * side[0] + spread * east, sign * side[1] + spread * north
                c = sign * side[2] + spread * rise
                planes.append((a, b, c, -(a * x + b * y + c * z)))
        return [*planes, (-east, -north, -rise, east * x + north * y + rise * z + self.far)]


def box_distances(point: Floats, low: Floats, high: Floats) -> Floats:
    """From a point to the nearest part of each box (n, 3); zero inside."""
    gap = np.maximum(np.maximum(low - point, point - high), 0.0)
    distances: Floats = np.sqrt(np.einsum("ij,ij->i", gap, gap))
    return distances


def clipped(lines: Floats, low: Floats, high: Floats) -> Floats:
    """Clip lines, shape (n, 2 ends, k), to a box (Liang and Barsky, 1984). Those outside it become NaN.

    The first two of the k columns are x and y. Any others are interpolated along with them.
    """
    start, step = lines[:, :1], lines[:, 1:] - lines[:, :1]
    crossings = (np.array([low, high]) - start[..., :2]) / np.where(step == 0, 1e-30, step)[..., :2]
    enters = np.maximum(crossings.min(axis=1).max(axis=1), 0)
    leaves = np.minimum(crossings.max(axis=1).min(axis=1), 1)
    parts = np.where(enters <= leaves, [enters, leaves], np.nan).T[..., None]
    return np.asarray(np.where(parts == 1, lines[:, 1:], np.where(parts == 0, start, start + parts * step)))
