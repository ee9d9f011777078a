"""Poses, views, planes and boxes.

Space is in metres: x east, y north, z up. Heading is in degrees clockwise from north, pitch is up,
and roll lowers the right wing. Positions are float64; the GPU only sees them relative to the eye.
"""

import math
from dataclasses import dataclass
from functools import cached_property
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
    position: Point
    heading: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0

    def axes(self) -> Floats:
        """Unit vectors right, up and forward, as rows."""
        heading, pitch, roll = map(math.radians, (self.heading, self.pitch, self.roll))
        east, north = math.sin(heading), math.cos(heading)
        right = np.array([north, -east, 0.0])
        up = np.array([-east * math.sin(pitch), -north * math.sin(pitch), math.cos(pitch)])
        forward = np.array([east * math.cos(pitch), north * math.cos(pitch), math.sin(pitch)])
        cos, sin = math.cos(roll), math.sin(roll)
        return np.array([right * cos - up * sin, up * cos + right * sin, forward])


def aim(direction: Floats) -> tuple[Floats, Floats]:
    """The heading and pitch that look along each direction (..., 3)."""
    x, y, z = np.moveaxis(direction, -1, 0)
    return np.degrees(np.arctan2(x, y)), np.degrees(np.arctan2(z, np.hypot(x, y)))


@dataclass(frozen=True)
class View:
    """A camera: its pose, picture size in pixels, vertical field of view and far limit."""

    pose: Pose
    size: tuple[int, int]
    fov: float
    far: float

    @cached_property
    def eye(self) -> Floats:
        return np.array(self.pose.position, dtype=np.float64)

    @cached_property
    def axes(self) -> Floats:
        return self.pose.axes()

    @property
    def focal(self) -> float:
        """Pixels that one metre covers at a depth of one metre."""
        return self.size[1] / 2 / math.tan(math.radians(self.fov) / 2)

    @property
    def half_extent(self) -> tuple[float, float]:
        """Tangents of half the horizontal and half the vertical field of view."""
        return self.size[0] / 2 / self.focal, self.size[1] / 2 / self.focal

    @property
    def corner_secant(self) -> float:
        """Distance over depth for a point in a corner of the picture."""
        return math.hypot(1.0, *self.half_extent)

    @cached_property
    def planes(self) -> Floats:
        """The frustum's four sides and far end, as rows (a, b, c, d): inside, ax + by + cz + d >= 0."""
        wide, high = self.half_extent
        normals = np.array([[1, 0, wide], [-1, 0, wide], [0, 1, high], [0, -1, high], [0, 0, -1]]) @ self.axes
        offsets = -(normals @ self.eye)
        offsets[-1] += self.far
        return np.column_stack([normals, offsets])

    def clip_matrix(self, near: float) -> Floats:
        """From a position relative to the eye to OpenGL's clip space."""
        wide, high = self.half_extent
        right, up, forward = self.axes
        span = self.far - near
        matrix = np.zeros((4, 4))
        matrix[:, :3] = [right / wide, up / high, forward * (self.far + near) / span, forward]
        matrix[2, 3] = -2 * self.far * near / span
        return matrix


def box_distances(point: Floats, low: Floats, high: Floats) -> Floats:
    """From a point to the nearest part of each box (n, 3); zero inside."""
    gap = np.maximum(np.maximum(low - point, point - high), 0.0)
    distances: Floats = np.sqrt(np.einsum("ij,ij->i", gap, gap))
    return distances


def classify_boxes(planes: Floats, low: Floats, high: Floats) -> tuple[Bools, Bools]:
    """Which boxes may touch the convex volume, and which lie wholly inside it."""
    centre = planes[:, :3] @ (low + high).T / 2 + planes[:, 3:]
    extent = np.abs(planes[:, :3]) @ (high - low).T / 2
    return (centre + extent).min(axis=0) >= 0, (centre - extent).min(axis=0) >= 0
