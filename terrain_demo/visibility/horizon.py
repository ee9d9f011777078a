"""Flood visibility: outward from the eye, ring by ring, carrying the horizon.

Each ring is a fence, as high as the ground is sure to be there. A ray that passes under it has already
met the ground. Round the compass, the steepest fence so far is the horizon, and whatever lies further
out and wholly below that is hidden. Slopes are from the level, so pitch and roll make no difference.
"""

import math

import numpy as np

from terrain_demo.base.geometry import Bools, Floats, Floats32, Ints
from terrain_demo.lod.quadtree import MAX_TILES, Quadtree
from terrain_demo.lod.quantized_view import QuantizedView
from terrain_demo.lod.selection import LodSelection
from terrain_demo.terrain.heightfield import TILE_CELLS
from terrain_demo.terrain.occluders import FINEST_OCCLUDER_LEVEL, OCCLUDER_BLOCKS

_RINGS_AN_OCTAVE = 16
_SPOKE = 1 / 144  # radians between the places on a ring where the ground is looked up
_REACH = 4  # a ring reads tiles that are at least its radius, divided by this, wide
_SIDE = 2 * _REACH + 1
_DOUBLINGS = 7  # of the run of spokes that a box may span


def hidden(
    low: Floats,
    high: Floats,
    tree: Quadtree,
    selection: LodSelection,
    quantized: QuantizedView,
    reach: float,
    sag: float,
) -> Bools:
    """Which boxes no eye of the vantage can see. Its eyes must be over the land, and above what is drawn.

    `reach` is the pages', and `sag` the most that a mesh hangs below its samples, for each metre of distance.
    """
    (west, south, _), (east, north, top) = (low - quantized.eye).T, (high - quantized.eye).T
    x, y, half = (west + east) / 2, (south + north) / 2, np.hypot(east - west, north - south) / 2
    middle = np.hypot(x, y)
    nearest = (
        np.hypot(np.maximum(np.maximum(west, -east), 0), np.maximum(np.maximum(south, -north), 0)) + 1e-6
    )
    slope = top / np.where(top > 0, nearest, middle + half)
    heading = math.radians(quantized.pose.heading)
    ahead, right = (
        x * math.sin(heading) + y * math.cos(heading),
        x * math.cos(heading) - y * math.sin(heading),
    )
    # A box's corners are no further to the side than this, and no nearer along the way to its middle.
    aside = (np.abs(x) * (north - south) + np.abs(y) * (east - west)) / 2
    along = middle * middle - (np.abs(x) * (east - west) + np.abs(y) * (north - south)) / 2
    bearing, width = np.arctan2(right, ahead) / _SPOKE, np.arctan2(aside, along) / _SPOKE
    # A spoke answers for the rays within half a spoke of it.
    first, last = np.rint(bearing - width).astype(np.int64), np.rint(bearing + width).astype(np.int64)

    least = max(4 * quantized.step, min(tree.land.cell))
    ring = np.floor(_RINGS_AN_OCTAVE * np.log2(nearest / least)).astype(np.int64)
    at = np.flatnonzero((ring >= 0) & (last - first < 2**_DOUBLINGS - 1))
    is_hidden = np.zeros(len(low), np.bool_)
    if len(at):
        first, last, ring = first[at], last[at], ring[at]
        radii = least * 2 ** (np.arange(ring.max() + 1) / _RINGS_AN_OCTAVE)
        spokes = np.arange(first.min(), last.max() + 1)
        fences = _fences(radii, heading + spokes * _SPOKE, tree, selection, quantized, reach, sag)
        horizon = np.maximum.accumulate(fences, axis=0)
        is_hidden[at] = slope[at] < _least_of_runs(horizon, ring, first - spokes[0], last - spokes[0])
    return is_hidden


def _fences(
    radii: Floats,
    bearings: Floats,
    tree: Quadtree,
    selection: LodSelection,
    quantized: QuantizedView,
    reach: float,
    sag: float,
) -> Floats32:
    """For each ring and spoke, a slope below which no ray from the vantage's middle gets past."""
    # The finest level that is sure to be loaded at each radius.
    narrowest = TILE_CELLS * min(tree.land.cell)
    levels = np.floor(np.log2(radii / (min(reach, _REACH / 2) * narrowest))).astype(np.int64)
    levels = np.minimum(np.maximum(levels, max(tree.finest_level, FINEST_OCCLUDER_LEVEL)), tree.root_level)
    occluders = _floors(radii, bearings, levels, tree, selection, quantized)

    shift, radius = quantized.step / math.sqrt(2), radii[:, None].astype(np.float32)
    rise = occluders - np.float32(quantized.eye[2] + quantized.step / 2)
    rise -= np.float32(sag + 1e-9) * (radius + np.abs(rise))
    fences = np.minimum(rise / (radius - np.float32(shift)), rise / (radius + np.float32(shift)))
    # An eye off the middle crosses a ring to one side. A floor holds some way round its block; past that,
    # a fence is no higher than its neighbours.
    covered = narrowest * 2.0**levels / OCCLUDER_BLOCKS
    spread = np.ceil((1.02 * shift - covered) / (radii * _SPOKE) + 0.5)
    fences[radii >= _REACH * narrowest * 2.0**levels] = -np.inf
    for turn in range(int(spread.max())):
        near = fences[: np.flatnonzero(spread > turn)[-1] + 1]
        near[:, 1:-1] = np.minimum(np.minimum(near[:, :-2], near[:, 2:]), near[:, 1:-1])
        near[:, 0] = near[:, -1] = -np.inf
    return np.asarray(fences)


def _floors(
    radii: Floats,
    bearings: Floats,
    levels: Ints,
    tree: Quadtree,
    selection: LodSelection,
    quantized: QuantizedView,
) -> Floats32:
    """Minus infinity where no tile is known."""
    finest = int(levels[0])
    widths = TILE_CELLS * np.outer(2.0 ** np.arange(finest, tree.root_level + 1), tree.land.cell)
    corners, fractions = np.divmod(quantized.eye[:2] / widths, 1)

    # For each level, the rows of the tiles round the eye's.
    used = slice(tree.end)
    rows = np.flatnonzero(
        selection.reached & selection.in_sight & ~tree.is_stale[used] & (tree.level[used] >= finest)
    )
    layer = tree.level[rows] - finest
    place = (np.rint(tree.low[rows, :2] / widths[layer]) - corners[layer]).astype(np.int64) + _REACH
    place = np.where((place >= 0) & (place < _SIDE), place, _SIDE)
    around = np.full((len(widths), _SIDE + 1, _SIDE + 1), MAX_TILES, np.int32)
    around[layer, place[:, 1], place[:, 0]] = rows
    # What is drawn in place of a tile follows the true ground, and not that tile's own samples.
    doubt = np.append(tree.worst_error, 0).astype(np.float32)
    doubt[selection.drawn] = 0

    layers = levels - finest
    starts = ((fractions[layers] + _REACH) * OCCLUDER_BLOCKS).astype(np.float32)
    lengths = (np.minimum(radii[:, None] / widths[layers], _REACH - 1e-3) * OCCLUDER_BLOCKS).astype(
        np.float32
    )
    across, up = (
        (starts[:, axis, None] + lengths[:, axis, None] * way.astype(np.float32)).astype(np.int32)
        for axis, way in enumerate((np.sin(bearings), np.cos(bearings)))
    )
    column, row = across // OCCLUDER_BLOCKS, up // OCCLUDER_BLOCKS
    tiles = around.take((layers[:, None].astype(np.int32) * (_SIDE + 1) + row) * (_SIDE + 1) + column)
    blocks = ((tiles - row) * OCCLUDER_BLOCKS + up - column) * OCCLUDER_BLOCKS + across
    return np.asarray(tree.occluders.take(blocks) - doubt.take(tiles))


def _least_of_runs(table: Floats32, rows: Ints, first: Ints, last: Ints) -> Floats32:
    """Any run is two overlapping ones whose length is a power of two."""
    powers = np.frexp(last - first + 1)[1] - 1
    least = np.empty((powers.max() + 1, table.size), np.float32)
    least[0] = table.ravel()
    for power in range(1, len(least)):
        length, end = 1 << power - 1, table.size - (1 << power) + 1
        np.minimum(least[power - 1, :end], least[power - 1, length : length + end], out=least[power, :end])
    starts = powers * table.size + rows * table.shape[1]
    return np.asarray(np.minimum(least.take(starts + first), least.take(starts + last + 1 - (1 << powers))))
