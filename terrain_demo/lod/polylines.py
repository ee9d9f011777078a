"""Levels of detail for polylines, and the choice among them for a view.

The points are cut into chunks. Each has a box, and a chain of ever coarser copies, of which a view takes the
coarsest that is true to a fraction of a pixel. Douglas and Peucker's method (1973) ranks the points.
"""

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats, Ints
from terrain_demo.base.kernels import Records, frame_kernel, inlined, kernel
from terrain_demo.base.simplify import rank_points
from terrain_demo.lod.boxes import OUTSIDE, box_distance, classify_box

CHUNK_POINTS = 256
_LEVELS = 9  # each has at most half the points of the last
CHUNK = np.dtype(
    [
        ("low", "f8", 3),
        ("high", "f8", 3),
        ("along", "f8", 2),  # the least and the greatest
        ("first", "i8", _LEVELS),  # of each level, among the points kept
        ("count", "i8", _LEVELS),
        ("error", "f8", _LEVELS),  # metres; infinite for a level that it lacks
    ]
)


def chunked(points: Floats, lines: Ints, along: Floats) -> tuple[Records, Ints]:
    """Return the CHUNK records of some lines, and the index of each point of each level in turn.

    `points` is (n, 3), and `lines` numbers each one's line.
    """
    chunks = np.zeros(-(-len(points) // (CHUNK_POINTS - 1)), CHUNK)
    kept = np.empty(2 * CHUNK_POINTS * len(chunks), np.int64)
    return chunks, kept[: _fill_chunks(points, lines, along, chunks, kept)]


@kernel
def _fill_chunks(points: Floats, lines: Ints, along: Floats, chunks: Records, kept: Ints) -> int:
    total, errors, spans = 0, np.empty(CHUNK_POINTS), np.empty((CHUNK_POINTS, 2), np.int64)
    for number in range(len(chunks)):
        chunk, first = chunks[number], number * (CHUNK_POINTS - 1)  # neighbours share a point
        count = min(CHUNK_POINTS, len(points) - first)
        for axis in range(3):
            chunk.low[axis], chunk.high[axis] = _extremes(points[first : first + count, axis])
        chunk.along[0], chunk.along[1] = _extremes(along[first : first + count])
        start = 0
        for end in range(count):
            if end == count - 1 or lines[first + end] != lines[first + end + 1]:
                rank_points(points[first:], start, end, np.inf, errors, spans)
                start = end + 1
        error = -1.0
        for level in range(_LEVELS):
            chunk.first[level], chunk.error[level] = total, error
            for index in range(count):
                if error < errors[index] and error < np.inf:
                    kept[total] = first + index
                    total += 1
            chunk.count[level] = total - chunk.first[level]
            error = _least_error(errors[:count], chunk.count[level] // 2) if chunk.count[level] else np.inf
    return total


@inlined
def _extremes(values: Floats) -> tuple[float, float]:
    low, high = np.inf, -np.inf
    for value in values:
        low, high = min(low, value), max(high, value)
    return low, high


@inlined
def _least_error(errors: Floats, count: int) -> float:
    """Return the least of the errors that no more than `count` exceed."""
    least, too_small = np.inf, -1.0
    for error in errors:
        if too_small < error < least:
            above = 0
            for other in errors:
                above += other > error
            least, too_small = (error, too_small) if above <= count else (least, error)
    return least


@frame_kernel
def select_chunks(
    chunks: Records,
    eye: Floats,
    planes: Floats,
    margin: float,
    tolerance: float,
    reach: float,
    start: float,
    end: float,
    listing: NDArray[np.int32],
) -> int:
    """List each chunk in sight in a column: its level's first point and count, and its number. Count them.

    `margin` is how far a line may spread, and `tolerance` how far it may stray, in metres for each metre of
    distance. Only what is within `reach` metres, and from `start` to `end` along the lines, is wanted.
    """
    listed = 0
    for number in range(len(chunks)):
        chunk = chunks[number]
        if chunk.along[0] > end or chunk.along[1] < start:
            continue
        low, high = chunk.low, chunk.high
        distance = box_distance(low, high, eye)
        spread = margin * (distance + high[0] - low[0] + high[1] - low[1] + high[2] - low[2])
        if distance > reach or classify_box(low, high, spread, spread, planes) == OUTSIDE:
            continue
        # Where a line is cut short, its end must be just where the full line has it.
        level, is_whole = 0, start <= chunk.along[0] and chunk.along[1] <= end
        while is_whole and level + 1 < _LEVELS and chunk.error[level + 1] <= tolerance * distance:
            level += 1
        listing[0, listed], listing[1, listed], listing[2, listed] = (
            chunk.first[level],
            chunk.count[level],
            number,
        )
        listed += 1
    return listed
