"""A layer as its file gives it, and the list with which every format's reader builds one."""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from terrain_demo.base.geometry import Floats
from terrain_demo.world.layers.style import Style
from terrain_demo.world.vector.values import VectorError, clean_name

MAX_POINTS, MAX_PARTS = 3_000_000, 500_000  # in one file
MAP = "map"  # in place of a coordinate system: x and y are the land's own metres
DOT, LINE, RING = range(3)
# A part is a dot, a line, or one ring of an area. The rings of one area have the same `shape`.
PART = np.dtype([("kind", "i8"), ("shape", "i8"), ("style", "i8"), ("count", "i8")])
_NAME_KEYS = ("name", "title", "label")
_PLAIN = Style()


@dataclass(frozen=True, eq=False)
class Shapes:
    """Points, lines and areas in any coordinate system. Heights are dropped, since all lie on the ground."""

    points: Floats  # x or longitude, and y or latitude, shape (n, 2), for each part in turn
    parts: Any  # PART records. A ring ends where it starts
    styles: list[Style]
    names: dict[int, str]  # of dots, by their parts
    crs: str | None  # as a Placement has it; None if the file does not say
    title: str = ""  # in a file that has several layers


class ShapeList:
    """Collects shapes compactly, and refuses more than the limits."""

    def __init__(self) -> None:
        self._points, self._parts = array("d"), array("q")
        self._count = 0  # of parts
        self._work = 0  # shapes and parts, even empty ones, since those take time too
        self._styles: dict[Style, int] = {}
        self._names: dict[int, str] = {}

    def add(self, kind: int, parts: Iterable[ArrayLike], style: Style = _PLAIN, name: str = "") -> None:
        """Add some dots, some lines or the rings of one area. Each part is rows that start with x and y."""
        shape, number = self._count, self._styles.setdefault(style, len(self._styles))
        self._count_work()
        for part in parts:
            self._count_work()
            if not len(points := _positions(part)):
                continue
            if kind == DOT and name:
                self._names[self._count], name = name, ""
            is_open = kind == RING and points[0].tolist() != points[-1].tolist()
            self._points.frombytes(points.tobytes() + points[:is_open].tobytes())
            self._parts.extend((kind, shape, number, len(points) + is_open))
            self._count += 1
            check_size(len(self._points) // 2, self._count)

    def _count_work(self) -> None:
        self._work += 1
        check_size(0, self._work // 3)  # a collection, its one line, and that line's points

    def finish(self, crs: str | None, title: str = "") -> Shapes:
        points, parts = np.frombuffer(self._points).reshape(-1, 2), np.frombuffer(self._parts, PART)
        return Shapes(points, parts, list(self._styles), self._names, crs, title)


def check_size(points: int, parts: int = 0) -> None:
    if points > MAX_POINTS or parts > MAX_PARTS:
        limit = f"{MAX_POINTS:,} points" if points > MAX_POINTS else f"{MAX_PARTS:,} dots, lines and rings"
        raise VectorError(f"is over the limit of {limit} for a layer. Export a part of it, or simplify it.")


def name_key(keys: Iterable[str], wanted: str | None) -> str | None:
    """Return which of a feature's properties holds its name: the wanted one, or else a usual one."""
    folded = {str(key).casefold(): key for key in keys}
    return next(
        (folded[key] for key in ([wanted.casefold()] if wanted else _NAME_KEYS) if key in folded), None
    )


def name_in(properties: Mapping[str, Any], wanted: str | None) -> str:
    """Return a feature's name as one clean line, or "" if it has none."""
    name = properties[key] if (key := name_key(properties, wanted)) else None
    if isinstance(name, int | float) and name == name:
        return f"{name:.10g}" if abs(name) < 1e300 else ""
    return clean_name(name) if isinstance(name, str) else ""


def _positions(part: Any) -> Floats:
    """Return x and y, shape (n, 2), without any row that lacks them."""
    try:
        points = np.asarray(part, np.float64)
    except ValueError:  # some rows have a height, and some do not
        points = np.array([row[:2] for row in part if row], np.float64)
    if not points.size or points.ndim == 0:
        return np.empty((0, 2))
    if points.ndim != 2 or points.shape[1] < 2:
        raise ValueError("these are not positions")
    points = points[:, :2]
    is_real = np.abs(points) < 1e15  # and so not NaN, nor a format's marker for "no data"
    return points if is_real.all() else points[is_real.all(axis=1)]
