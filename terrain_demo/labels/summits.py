"""A land's main summits, found by prominence on a coarse grid and then on its own samples."""

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.camera.tour.peaks import main_peaks
from terrain_demo.terrain.heightfield import Land

_MAP_SIDE, _ENDLESS_SIDE = 512, 256  # samples of the coarse grid, at most
_MAX_SUMMITS = 600
_MIN_SHARE = 0.05  # of the land's relief: a rise with less prominence is not a summit
_MIN_RELIEF = 0.002  # of the land's width: anything flatter is a plain
_SEARCH = np.linspace(-1, 1, 9)


def main_summits(land: Land, bounds: Floats) -> tuple[Floats, Floats]:
    """Return x and y, shape (n, 2), and the prominences in metres, the greatest first."""
    first, last = np.rint(bounds / land.cell).astype(np.int64)
    # A power of two, so that a large map finds these samples in a coarse level of its pyramid.
    stride = 1 << int((last - first).max() // (_MAP_SIDE if land.samples else _ENDLESS_SIDE)).bit_length()
    columns, rows = (np.arange(start, stop + 1, stride) for start, stop in zip(first, last, strict=True))
    heights = land.heights(columns, rows[:, None])
    relief = float(np.ptp(heights))
    if min(heights.shape) < 3 or relief <= min(_MIN_RELIEF * float(np.ptp(bounds, axis=0).max()), 50.0):
        return np.empty((0, 2)), np.empty(0)
    indices, prominences = main_peaks(heights, _MAX_SUMMITS)
    row, column = np.divmod(indices, len(columns))
    # Ground that rises to an edge goes on rising beyond it.
    is_kept = (row > 0) & (row < len(rows) - 1) & (column > 0) & (column < len(columns) - 1)
    is_kept &= prominences >= _MIN_SHARE * relief
    points = np.column_stack([columns[column], rows[row]])[is_kept] * land.cell
    return highest_near(land, points, np.full(len(points), stride * max(land.cell))), prominences[is_kept]


def highest_near(land: Land, points: Floats, radii: Floats) -> Floats:
    """Return the highest sample within about a radius in metres of each point (n, 2), by closing in."""
    offsets = np.stack(np.meshgrid(_SEARCH, _SEARCH), axis=-1).reshape(-1, 2)
    offsets = offsets[np.argsort(np.hypot(*offsets.T), kind="stable")]  # on a flat top, stay
    while len(points):
        tried = np.rint((points[:, None] + radii[:, None, None] * offsets) / land.cell).astype(np.int64)
        if land.samples:
            tried = tried.clip(0, np.array(land.samples) - 1)
        best = land.heights(tried[..., 0], tried[..., 1]).argmax(axis=1)
        points = tried[np.arange(len(points)), best] * land.cell
        if radii.max() <= 2 * min(land.cell):
            break
        radii = radii / 3
    return points
