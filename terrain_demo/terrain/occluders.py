"""The lowest heights in each block of a tile, which horizon culling takes as its occluders."""

import numpy as np

from terrain_demo.base.geometry import Floats32

OCCLUDER_BLOCKS = 64  # along a tile's side
FINEST_OCCLUDER_LEVEL = -1  # a finer tile has fewer cells than blocks


def occluder_heights(samples: Floats32, border: int) -> Floats32:
    """Return the lowest sample in each block or within one block of it, in metres, shape (64, 64).

    `samples` go `border` past each edge of the tile. The result is empty below FINEST_OCCLUDER_LEVEL.
    """
    block = (len(samples) - 2 * border - 1) // OCCLUDER_BLOCKS
    if not block:
        return np.empty(0, np.float32)
    lowest = samples[
        border - block : len(samples) - border + block, border - block : len(samples) - border + block
    ]
    for _ in range(2):
        blocks = np.minimum(
            lowest[:-1].reshape(OCCLUDER_BLOCKS + 2, block, -1).min(axis=1), lowest[block::block]
        )
        lowest = np.minimum(np.minimum(blocks[:-2], blocks[2:]), blocks[1:-1]).T
    return np.ascontiguousarray(lowest)
