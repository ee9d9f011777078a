"""Few triangles that stay within a tolerance of a grid of heights.

Greedy insertion (Garland and Heckbert, 1995) needs about 40% fewer triangles than a right-triangulated
network (Evans, Kirkpatrick and Townsend, 2001), but it cuts a cell along either diagonal. Where that
choice could show, the network is used: its diagonals are the ground's own.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from pydelatin import Delatin
from pymartini import Martini

from terrain_demo.base.geometry import Floats32, Ints

_martini = cache(Martini)
_DIAGONAL_SLACK = 1.3  # times the tolerance, for the one worst cell


def triangulate(
    heights: Floats32, tolerance: float, has_every_sample: bool
) -> tuple[Ints, Ints, NDArray[np.uint32]]:
    """Columns and rows of the samples kept, and triangles (n, 3) that run anticlockwise from above.

    The grid is 2^n + 1 square. A negative tolerance keeps every sample.
    """
    grid = heights - heights[0, 0]  # float32 has most precision near zero
    between_diagonals = np.abs(np.diff(grid[1:] - grid[:-1], axis=1)).max() / 2
    if not has_every_sample:  # its cells are a few pixels wide, and neither diagonal is the true one
        between_diagonals /= 3
    if between_diagonals < _DIAGONAL_SLACK * tolerance:
        greedy = Delatin(grid[::-1], max_error=tolerance)
        kept, triangles = greedy.vertices, greedy.triangles
    else:
        kept, clockwise = _martini(len(grid)).create_tile(grid).get_mesh(tolerance)
        triangles = clockwise[:, ::-1]
    return kept[:, 0].astype(np.int64), kept[:, 1].astype(np.int64), triangles
