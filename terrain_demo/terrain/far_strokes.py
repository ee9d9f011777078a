"""Lines and dots as the far pages hold them, where a layer has too many to draw as ribbons.

A page's texels are about as large on screen at any distance, so these keep their width too, if less sharply.
"""

import math
from typing import NamedTuple

from terrain_demo.base.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.base.kernels import inlined, kernel
from terrain_demo.terrain.painted import blend

# In the units of a stroke's width. It errs high, since pale paint looks bold on dark ground.
_TEXEL_WIDTH = 3.0


class FarStrokes(NamedTuple):
    """Lines and dots, for the pages whose texels are at least `min_texel` metres from west to east."""

    points: Floats  # metres, shape (n, 2)
    lines: Ints  # the number of each point's line; a line of one point is a dot
    looks: Ints  # for each line, its row of the next two
    colours: Colours  # sRGB and alpha
    widths: Floats
    min_texel: float

    def paint_on(self, page: Floats32, corner: Floats, texel: Floats) -> None:
        if texel[0] >= self.min_texel:
            _stroke(*self[:5], corner, texel, page)


@kernel
def _stroke(
    points: Floats,
    lines: Ints,
    looks: Ints,
    colours: Colours,
    widths: Floats,
    corner: Floats,
    texel: Floats,
    page: Floats32,
) -> None:
    side = len(page)
    for point in range(len(points)):
        line = lines[point]
        is_last = point + 1 == len(points) or lines[point + 1] != line
        if is_last and point and lines[point - 1] == line:
            continue
        x, y = (points[point, 0] - corner[0]) / texel[0], (points[point, 1] - corner[1]) / texel[1]
        end = point if is_last else point + 1
        across, up = (points[end, 0] - corner[0]) / texel[0] - x, (points[end, 1] - corner[1]) / texel[1] - y
        first, last = _within(x, across, side, *_within(y, up, side, 0.0, 1.0))
        if first <= last:
            width, length = widths[looks[line]] / _TEXEL_WIDTH, math.hypot(across, up) * (last - first)
            dabs = int(length * 2) + 1
            ink = width * (width * math.pi / 4 if is_last else length / dabs)
            for dab in range(dabs):
                share = first + (last - first) * (dab + 0.5) / dabs
                _dab(x + share * across - 0.5, y + share * up - 0.5, ink, colours[looks[line]], page)


@inlined
def _within(start: float, step: float, side: int, first: float, last: float) -> tuple[float, float]:
    """Narrow a span of a segment to where it is on the page, or a texel off it, along one axis."""
    if step == 0:
        return first, last if -1 <= start <= side + 1 else -1.0
    low, high = (-1 - start) / step, (side + 1 - start) / step
    return max(first, min(low, high)), min(last, max(low, high))


@inlined
def _dab(x: float, y: float, ink: float, colour: Colours, page: Floats32) -> None:
    """Share some texels' worth of ink among the four texels round a point."""
    for row in range(max(math.floor(y), 0), min(math.floor(y) + 2, len(page))):
        for column in range(max(math.floor(x), 0), min(math.floor(x) + 2, len(page))):
            alpha = min(ink * (1 - abs(x - column)) * (1 - abs(y - row)), 1.0) * colour[3] / 255
            blend(page, row, column, colour, alpha)
