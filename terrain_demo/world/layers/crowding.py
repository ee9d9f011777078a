"""Keeping ribbons within a budget. A crowded layer has them near the eye, and is painted further off."""

import numpy as np

from terrain_demo.terrain.far_strokes import FarStrokes
from terrain_demo.terrain.heightfield import FINEST_LEVEL, TILE_CELLS
from terrain_demo.world.layers.layer import Layer, Strokes
from terrain_demo.world.layers.paths import Paths

_PAGES_IN_REACH = 3  # about how far ribbons are drawn, in widths of the finest page that is painted
_SEGMENT_TEXELS = 3  # about how long a simplified line's segments are, at that distance


def far_strokes(layers: list[Layer], cell: float, budget: int) -> dict[Strokes, FarStrokes]:
    """Return what to paint for each set of lines or dots that would put more than its share in view."""
    large = [
        (layer, strokes)
        for layer in layers
        for strokes in (layer.lines, layer.dots)
        if len(strokes.paths.lines) > budget / 8
    ]
    return {
        strokes: FarStrokes(
            np.ascontiguousarray(strokes.paths.points),
            strokes.paths.lines,
            strokes.looks,
            np.array([each.colour for each in layer.looks], np.uint8),
            np.array([each.width for each in layer.looks], np.float64),
            texel,
        )
        for layer, strokes in large
        if (texel := _finest_painted(strokes.paths, cell, budget / len(large)))
    }


def _finest_painted(paths: Paths, cell: float, budget: float) -> float | None:
    """Return the texel from which pages must hold some lines, or None if ribbons can show them all."""
    extent = float(np.ptp(paths.points, axis=0).max()) + cell
    whole = max(int(np.ceil(np.log2(extent / (_PAGES_IN_REACH * TILE_CELLS * cell)))), FINEST_LEVEL + 1)
    for level in range(whole, FINEST_LEVEL, -1):
        if _most_in_reach(paths, cell * 2.0**level) <= budget:
            return None if level == whole else cell * 2.0**level
    return cell * 2.0**FINEST_LEVEL


def _most_in_reach(paths: Paths, texel: float) -> int:
    """Return about how many segments the most crowded view has, if it reaches to the pages of this texel."""
    places = paths.points - paths.points.min(axis=0)
    fine = (places / (_SEGMENT_TEXELS * texel)).astype(np.int64) @ (1, 2**32)
    is_kept = np.r_[True, (fine[1:] != fine[:-1]) | ~paths.is_joined] | np.r_[~paths.is_joined, True]
    squares = (places[is_kept] / (_PAGES_IN_REACH * TILE_CELLS * texel)).astype(np.int64) @ (1, 2**32)
    return int(np.unique(squares, return_counts=True)[1].max())
