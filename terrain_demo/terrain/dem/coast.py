"""Decides whether a map of the Earth has a sea. When in doubt, it has none."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Bools, Floats32
from terrain_demo.terrain.dem.raster_buffer import RasterBuffer, strips

_OVERVIEW_CELLS = 1024
_MIN_SHARE, _MIN_SAMPLES = 0.01, 1000  # of the overview, to be an expanse
_DEEPER_THAN_LAND = -500.0  # metres; the Dead Sea's shore is at -440
_MAX_SHORE_HEIGHT = 15.0  # metres
_NOISE_DEPTH, _MAX_NOISE_DEPTH, _NOISE_SHARE = -2.0, -100.0, 0.005  # radar leaves some pits along a coast


class Coast(NamedTuple):
    """What kind of sea a map has, with a sentence for `info` on why."""

    floods: bool = False  # all that is below zero is under the sea
    is_level: bool = False  # the file holds the sea's surface, as exact zeros
    why: str = ""


def find_coast(heights: RasterBuffer, low: float, high: float) -> Coast:
    """Judge a map whose holes are still NaN, and set the holes that are sea to 0 m."""
    stride = -(-max(heights.shape) // _OVERVIEW_CELLS)
    rows, columns = (np.minimum(np.arange(0, side + stride, stride), side - 1) for side in heights.shape)
    overview = heights[rows[:, None], columns]
    if high > 0 and np.mean(overview < _DEEPER_THAN_LAND) >= _MIN_SHARE:
        return Coast(True, False, "The map goes deeper than any dry land, so all below 0 m is sea.")

    outside = _joined_to_edge(np.isnan(overview) | (overview == 0))
    if _is_expanse(outside & np.isnan(overview)) and _has_low_shores(heights, outside, stride):
        for part, strip, sea in _open_holes(heights, outside, stride):
            heights[part] = np.where(sea, 0, strip)
        why = "The expanse with no data by the map's edge has low shores, so it is sea at 0 m."
    elif _is_expanse(outside & (overview == 0)):
        why = "The expanse at exactly 0 m by the map's edge is sea."
    else:
        return Coast()
    if low < _MAX_NOISE_DEPTH or np.mean(overview < _NOISE_DEPTH) > _NOISE_SHARE:
        return Coast(False, True, f"{why} The land below its level stays dry.")
    return Coast(True, True, why)


def _is_expanse(samples: Bools) -> bool:
    return bool(samples.sum() >= max(_MIN_SHARE * samples.size, _MIN_SAMPLES))


def _joined_to_edge(open_ground: Bools) -> Bools:
    """Flood-fill a mask from its edges, along whole runs of rows and of columns in turn."""
    joined = open_ground.copy()
    joined[1:-1, 1:-1] = False
    # Runs that wrap from one line to the next touch the edge anyway.
    runs = np.cumsum(~open_ground).reshape(joined.shape), np.cumsum(~open_ground.T).reshape(joined.T.shape).T
    count = 0
    while count < (count := int(joined.sum())):
        for run in runs:
            reached = np.zeros(run.max() + 1, bool)
            reached[run[joined]] = True
            joined = reached[run] & open_ground
    return joined


def _open_holes(
    heights: RasterBuffer, outside: Bools, stride: int
) -> Iterator[tuple[slice, Floats32, Bools]]:
    """Yield each strip's rows and heights, and its holes that adjoin the overview's `outside` cells."""
    near = outside[:-1, :-1] | outside[:-1, 1:] | outside[1:, :-1] | outside[1:, 1:]
    columns = np.arange(heights.shape[1]) // stride
    for rows in strips(heights.shape, "finding the coast"):
        strip = heights[rows]
        yield rows, strip, np.isnan(strip) & near[np.arange(rows.start, rows.stop) // stride][:, columns]


def _has_low_shores(heights: RasterBuffer, outside: Bools, stride: int) -> bool:
    """Return whether most ground beside the outer holes is near 0 m. On a clipped inland map it is not."""
    low = every = 0
    for _, strip, holes in _open_holes(heights, outside, stride):
        around = np.pad(holes, 1)
        beside = around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]
        shore = strip[beside & ~np.isnan(strip)]
        low, every = low + int(np.sum(np.abs(shore) <= _MAX_SHORE_HEIGHT)), every + len(shore)
    return 2 * low > every
