"""The fills of areas. They are baked into the ground's pages, so they cost a frame nothing.

Each edge flips one bit in each row of samples that it crosses, and a running XOR along a row then gives the
samples that are inside (Kallio, "Scanline Edge-flag Algorithm for Antialiasing", 2007). That is the even-odd
rule, so holes need no winding, and a ring may cross itself.
"""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Bools, Colours, Floats, Floats32, Ints
from terrain_demo.base.kernels import inlined, kernel
from terrain_demo.terrain.painted import blend

_SAMPLES = 16  # in a texel, one in each of as many rows and columns
_COLUMNS = (np.arange(_SAMPLES) * 7 % _SAMPLES + 0.5) / _SAMPLES


class Areas(NamedTuple):
    """Filled areas, the lowest first. Each is any number of closed rings."""

    points: Floats  # metres, shape (n, 2)
    is_joined: Bools  # for each point, whether an edge runs from it to the next
    firsts: Ints  # of each area's points, and one more for the end
    boxes: Floats  # west, south, east and north, shape (areas, 4)
    colours: Colours  # sRGB and alpha, shape (areas, 4)

    @classmethod
    def of(cls, points: Floats, rings: Ints, areas: Ints, ring_colours: Colours) -> "Areas":
        """`rings` and `areas` number each point's ring and area."""
        points, is_first = np.ascontiguousarray(points), np.diff(areas, prepend=-1) != 0
        firsts = np.flatnonzero(is_first)
        boxes = np.hstack([np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)])
        colours = ring_colours[is_first[np.diff(rings, prepend=-1) != 0]]
        return cls(points, np.diff(rings, append=-1) == 0, np.append(firsts, len(points)), boxes, colours)

    def paint_on(self, page: Floats32, corner: Floats, texel: Floats) -> None:
        _fill(*self, corner, texel, page)


@kernel
def _fill(
    points: Floats,
    is_joined: Bools,
    firsts: Ints,
    boxes: Floats,
    colours: Colours,
    corner: Floats,
    texel: Floats,
    page: Floats32,
) -> None:
    side = len(page)
    flags = np.zeros((side, side), np.int64)
    for area in range(len(boxes)):
        west, east = _span(boxes[area, 0], boxes[area, 2], corner[0], texel[0], side)
        south, north = _span(boxes[area, 1], boxes[area, 3], corner[1], texel[1], side)
        if west >= east or south >= north:
            continue
        for point in range(firsts[area], firsts[area + 1]):
            if is_joined[point]:
                _flag_edge(points, point, corner, texel, west, east, flags)
        for row in range(south, north):
            inside, alpha = 0, 0.0
            for column in range(west, east):
                if flags[row, column]:
                    inside ^= flags[row, column]
                    flags[row, column], alpha = 0, _share(inside) * colours[area, 3] / 255
                if inside:
                    blend(page, row, column, colours[area], alpha)


@inlined
def _span(low: float, high: float, start: float, texel: float, side: int) -> tuple[int, int]:
    """Return the first texel that an interval touches, and the one after its last."""
    return max(math.floor((low - start) / texel), 0), min(math.floor((high - start) / texel) + 1, side)


@inlined
def _share(bits: int) -> float:
    count = 0
    for bit in range(_SAMPLES):
        count += bits >> bit & 1
    return count / _SAMPLES


@inlined
def _flag_edge(
    points: Floats, point: int, corner: Floats, texel: Floats, west: int, east: int, flags: Ints
) -> None:
    """Flip the first sample east of an edge, in each row of samples that it crosses."""
    scale = _SAMPLES / texel[1]
    start = (points[point, 1] - corner[1]) * scale - 0.5
    end = (points[point + 1, 1] - corner[1]) * scale - 0.5
    first, last = max(math.ceil(min(start, end)), 0), min(math.ceil(max(start, end)), _SAMPLES * len(flags))
    for row in range(first, last):
        x = points[point, 0] + (points[point + 1, 0] - points[point, 0]) * (row - start) / (end - start)
        column = max(math.ceil((x - corner[0]) / texel[0] - _COLUMNS[row % _SAMPLES]), west)
        if column < east:
            flags[row // _SAMPLES, column] ^= 1 << row % _SAMPLES
