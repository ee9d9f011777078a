"""Collects textured faces. Space is in metres: x east, y north, z up; faces wind anticlockwise."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from art.buildings.finishes import METRES_PER_REPEAT, Finish

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Spot = tuple[float, float]

FOOTING = -3.0  # walls run this far down, for ground that is not quite level
UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Patch:
    finish: Finish
    positions: Floats
    normals: Floats
    uv: Floats
    triangles: Ints


def unit(vectors: ArrayLike) -> Floats:
    array = np.asarray(vectors, dtype=np.float64)
    return np.asarray(array / np.linalg.norm(array, axis=-1, keepdims=True))


class Mesh:
    def __init__(self) -> None:
        self.patches: list[Patch] = []
        self._turn = np.eye(3)
        self._origin = np.zeros(3)

    @contextmanager
    def at(self, x: float, y: float, z: float = 0.0, turn: float = 0.0) -> Iterator[None]:
        """Build about another origin, turned anticlockwise by `turn` degrees."""
        before = self._turn, self._origin
        cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
        self._origin = self._origin + self._turn @ (x, y, z)
        self._turn = self._turn @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        yield
        self._turn, self._origin = before

    @contextmanager
    def along(self, start: Spot, end: Spot) -> Iterator[float]:
        """Build with x running from start to end, so that the outside is -y. Yields the length."""
        with self.at(*start, turn=math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))):
            yield math.dist(start, end)

    def face(self, finish: Finish, corners: ArrayLike, grain: ArrayLike = UP) -> None:
        """A flat polygon, fanned from its first corner. The texture's up follows `grain`."""
        points = np.asarray(corners, dtype=np.float64)
        fan = np.array([(0, i, i + 1) for i in range(1, len(points) - 1)])
        self.flat(finish, points, fan, grain)

    def sheet(self, finish: Finish, corners: ArrayLike, across: Sequence[float], up: Sequence[float]) -> None:
        """A flat quad cut at fractions of its width and height, which gives baked shade more vertices."""
        a, b, c, d = np.asarray(corners, dtype=np.float64)
        points = np.array([(a + (b - a) * s) * (1 - t) + (d + (c - d) * s) * t for t in up for s in across])
        self.flat(finish, points, grid(len(across), len(up)))

    def flat(self, finish: Finish, points: Floats, triangles: Ints, grain: ArrayLike = UP) -> None:
        a, b, c = points[triangles].swapaxes(0, 1)
        normal = unit(np.cross(b - a, c - a).sum(axis=0))
        right = np.cross(np.asarray(grain, dtype=np.float64), normal)
        right = unit(right) if np.linalg.norm(right) > 1e-3 else np.array([1.0, 0.0, 0.0])
        # Measured from the model's origin, so that courses line up from one wall to the next.
        metres = (points + self._origin @ self._turn) @ np.array([right, np.cross(normal, right)]).T
        self.add(finish, points, np.tile(normal, (len(points), 1)), metres, triangles)

    def add(self, finish: Finish, points: Floats, normals: Floats, metres: Floats, triangles: Ints) -> None:
        a, b, c = points[triangles].swapaxes(0, 1)
        has_area = np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-7
        positions = points @ self._turn.T + self._origin
        uv = metres / (METRES_PER_REPEAT[finish.material] * finish.scale)
        self.patches.append(Patch(finish, positions, normals @ self._turn.T, uv, triangles[has_area]))


def grid(columns: int, rows: int) -> Ints:
    """Triangles over vertices that are listed row by row, from the bottom left."""
    firsts = [row * columns + column for row in range(rows - 1) for column in range(columns - 1)]
    halves = np.array([(0, 1, columns + 1), (0, columns + 1, columns)])
    return np.asarray(np.array(firsts)[:, None, None] + halves).reshape(-1, 3)


def cuts(length: float, step: float) -> list[float]:
    """Fractions that divide a length into pieces of about `step`."""
    pieces = max(1, round(length / step))
    return [i / pieces for i in range(pieces + 1)]


def centres(length: float, step: float) -> list[float]:
    """The middles of those pieces, in metres."""
    pieces = max(1, round(length / step))
    return [(i + 0.5) * length / pieces for i in range(pieces)]
