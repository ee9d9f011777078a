"""Ribbons: lines in space that keep their width on screen at any distance. One of no length is a dot.

    ribbon = Ribbon(points)  # once, and on a thread if it is long
    effects.ribbons.append(ribbon.drawn(view, Stroke((255, 160, 20), 5.0), end=metres))  # each frame

They are unlit, and are drawn in the order of that list.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats, Ints, Records, View
from terrain_demo.lod.mesh import fixed_point
from terrain_demo.lod.polylines import CHUNK, chunked, select_chunks
from terrain_demo.visibility.draw_list import DrawRanges

STROKE_SIDE = 720.0  # widths are in pixels of a picture whose smaller side has this many
ROW_POINTS = 1024  # in each row of the texture that the GPU reads them from
JOINED, DOT, LAST = range(3)  # what a point starts: a segment to the next, a dot, or nothing
_STROKE = np.dtype([("colour", "u1", 4), ("outline", "u1", 4), ("widths", "<u2", 2)])
RIBBON_POINT = np.dtype(
    [("place", "<u4", 2), ("height", "<f4"), ("along", "<f4"), ("stroke", _STROKE), ("kind", "<u4")]
)
WIDTH_STEPS = 64.0  # in a pixel
_TOLERANCE = 0.4  # pixels that a simplified line may stray, and more in a larger picture


class Stroke(NamedTuple):
    """How a ribbon looks. Colours are sRGB to 255, with or without alpha. See STROKE_SIDE for widths."""

    colour: tuple[int, ...]
    width: float  # without the outline
    outline: tuple[int, ...] = (0, 0, 0, 160)
    outline_width: float = 1.0  # on each side


class RibbonDraw(NamedTuple):
    """What one frame shows of a ribbon, or of several that make one whole, and how."""

    parts: list[tuple["Ribbon", int, int]]  # each ribbon, with the start and the stop of its ranges
    ranges: DrawRanges
    stroke: Records | None  # as in RIBBON_POINT; None for the ribbon's own
    opacity: float = 1.0
    hidden_opacity: float = 0.0
    start: float = -math.inf
    end: float = math.inf
    reach: float = math.inf  # metres from the eye, by which it has faded out

    @property
    def segments(self) -> int:
        return int(self.ranges.counts.sum()) // 6


class Ribbon:
    """Some lines and dots, with their levels of detail. It never changes, and is sent to the GPU once."""

    def __init__(
        self,
        points: Floats,
        along: Floats | None = None,
        strokes: Sequence[Stroke] = (),
        stroke_of: Ints | None = None,
    ) -> None:
        """`points` is (n, 3) in metres. A row of NaN parts one line from the next, and a lone point is a dot.

        The other arrays have a value for each row. `along` is any measure that rises along the lines: metres
        over the map, unless it is given. `stroke_of` picks from `strokes`, for draws that bring none.
        """
        points = np.asarray(points, np.float64).reshape(-1, 3)
        is_real = np.isfinite(points).all(axis=1)
        lines, points = np.cumsum(np.where(is_real, 0, 1))[is_real], points[is_real]
        if along is None:
            steps = np.hypot(*np.diff(points[:, :2], axis=0, prepend=points[:1, :2]).T)
            along = np.cumsum(steps * (np.diff(lines, prepend=-1) == 0))
        else:
            along = np.asarray(along, np.float64)[is_real]
        self.chunks, kept = chunked(points, lines, along)
        self.widest = max((each.width + 2 * each.outline_width for each in strokes), default=0.0)

        # RIBBON_POINT records in whole rows, for each level of each chunk in turn.
        self.points: Records = np.zeros(-(-len(kept) // ROW_POINTS) * ROW_POINTS, RIBBON_POINT)
        filled = self.points[: len(kept)]
        filled["place"], filled["height"] = fixed_point(points[:, :2])[kept], points[kept, 2]
        filled["along"] = along[kept]
        if strokes:
            filled["stroke"] = _packed(strokes)[0 if stroke_of is None else stroke_of[is_real][kept]]
        is_alone = (np.diff(lines, prepend=-1) != 0) & (np.diff(lines, append=-1) != 0)
        is_joined = (np.diff(lines[kept], append=-1) == 0) & (np.diff(kept, append=-1) > 0)
        is_joined[(self.chunks["first"] + self.chunks["count"])[self.chunks["count"] > 0] - 1] = False
        filled["kind"] = np.where(is_joined, JOINED, np.where(is_alone[kept], DOT, LAST))

    def drawn(
        self,
        view: View,
        stroke: Stroke | None = None,
        opacity: float = 1.0,
        hidden_opacity: float = 0.0,
        start: float = -math.inf,
        end: float = math.inf,
    ) -> RibbonDraw:
        """Return what a view shows of it, from `start` to `end` along it.

        `hidden_opacity` is the share of the opacity that is left behind a hill.
        """
        widest = stroke.width + 2 * stroke.outline_width if stroke else self.widest
        ranges = _in_sight(self.chunks, view, widest, math.inf, start, end)
        packed = _packed([stroke]) if stroke else None
        return RibbonDraw(
            [(self, 0, len(ranges.counts))], ranges, packed, opacity, hidden_opacity, start, end
        )


class RibbonGroup:
    """Some ribbons that are culled and drawn as one, in their own strokes, yet can be replaced one by one."""

    def __init__(self, ribbons: list[Ribbon]) -> None:
        self._ribbons, self._widest = ribbons, max(each.widest for each in ribbons)
        self._chunks = np.concatenate([each.chunks.view(np.uint8) for each in ribbons]).view(CHUNK)
        self._firsts = np.cumsum([0, *(len(each.chunks) for each in ribbons)])

    def drawn(self, view: View, reach: float = math.inf) -> RibbonDraw:
        """Return what a view shows of them, out to `reach` metres."""
        ranges = _in_sight(self._chunks, view, self._widest, reach, -math.inf, math.inf)
        starts = ranges.owners.searchsorted(self._firsts).tolist()
        return RibbonDraw(
            list(zip(self._ribbons, starts, starts[1:], strict=False)), ranges, None, reach=reach
        )


def _in_sight(
    chunks: Records, view: View, widest: float, reach: float, start: float, end: float
) -> DrawRanges:
    """Return the quads that a view needs, for strokes of up to this width. Their owners are their chunks."""
    scale, listing = min(view.size) / STROKE_SIDE, np.empty((3, len(chunks)), np.int32)
    margin, tolerance = (widest * scale / 2 + 2) / view.focal, _TOLERANCE * max(scale, 1) / view.focal
    count = select_chunks(
        chunks, view.eye, view.planes, margin, tolerance, reach, float(start), float(end), listing
    )
    firsts, counts, owners = listing[:, :count]
    # Each point is one quad, of four vertices and six indices.
    return DrawRanges(6 * counts, np.zeros(count, np.intp), 4 * firsts, owners)


def _packed(strokes: Sequence[Stroke]) -> Records:
    return np.array(
        [
            ((*colour, 255)[:4], (*outline, 255)[:4], (width * WIDTH_STEPS, outline_width * WIDTH_STEPS))
            for colour, width, outline, outline_width in strokes
        ],
        _STROKE,
    )
