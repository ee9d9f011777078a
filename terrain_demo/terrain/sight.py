"""Lines of sight over the bare ground."""

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.terrain.heightfield import Land


def sight_margins(land: Land, eyes: Floats, targets: Floats, steps: int = 48) -> Floats:
    """Return how far each target stands above all the ground before it, in radians as its eye sees it.

    A target that the ground hides has a negative margin. Eyes and targets have shape (n, 3) or (3,).
    """
    # Most steps are near the ends, where a line is nearest to the ground.
    shares = (1 - np.cos(np.pi * np.arange(1, steps + 1) / (steps + 1))) / 2
    eyes, targets = np.broadcast_arrays(np.atleast_2d(eyes), np.atleast_2d(targets))
    x, y, z = np.moveaxis(eyes[:, None] + shares[:, None] * (targets - eyes)[:, None], -1, 0)
    above = z - land.ground(x.ravel(), y.ravel()).reshape(x.shape)
    if land.samples:
        east, north = (np.array(land.samples) - 1) * land.cell
        above[(x < 0) | (y < 0) | (x > east) | (y > north)] = np.inf
    lengths = np.maximum(np.linalg.norm(targets - eyes, axis=1), 1e-6)
    margins: Floats = (above / shares).min(axis=1) / lengths
    return margins
