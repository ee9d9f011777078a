"""Ordering a tile's triangles so that neighbours follow one another, in runs that can be culled.

The order is Morton's. It lets a GPU reuse the vertices that it has just shaded, where a mesher's own order
would have each shaded five times over.
"""

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats, Ints

_SIDE, _BITS = 64, 6
_SPREAD = sum((np.arange(_SIDE) >> bit & 1) << 2 * bit for bit in range(_BITS))
_MORTON = np.add.outer(2 * _SPREAD, _SPREAD).astype(np.uint16)
_MIN_TRIANGLES = 30  # in a cluster, on average; fewer would cost more to test than to draw


def morton_codes(across: Ints, up: Ints, most: int) -> NDArray[np.uint16]:
    return np.asarray(_MORTON[up * _SIDE // (most + 1), across * _SIDE // (most + 1)])


def clustered(
    triangles: NDArray[np.uint32], codes: NDArray[np.uint16], points: Floats
) -> tuple[NDArray[np.uint32], Floats]:
    """Indices, and for each cluster a row: its first index, their number, and its box's two corners."""
    order = codes.argsort(kind="stable")
    indices = triangles[order].ravel()
    halvings = min(max((len(order) // _MIN_TRIANGLES).bit_length() - 1, 0) // 2, 3)
    firsts = 3 * np.flatnonzero(np.diff(codes[order].astype(np.int64) >> 2 * (_BITS - halvings), prepend=-1))
    corners = points.take(indices, axis=1)
    clusters = np.empty((len(firsts), 8))
    clusters[:, 0], clusters[:, 1] = firsts, np.diff(firsts, append=len(indices))
    clusters[:, 2:5], clusters[:, 5:] = (
        each.reduceat(corners, firsts, axis=1).T for each in (np.minimum, np.maximum)
    )
    return indices, clusters
