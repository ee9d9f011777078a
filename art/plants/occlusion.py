"""How much of the sky reaches each point through the foliage."""

import numpy as np
from numpy.typing import NDArray

from art.plants.patches import Array, Patches, spiral, unit

VOXELS = 96
EXTENT = 1.5
SKY = spiral(32, lowest=-0.2)
OPACITY = 0.5  # a leaf turned at random shows half its area


def sky_light(foliage: Patches, points: Array) -> Array:
    """From 0, wholly enclosed, to 1, in the open."""
    thickness = foliage.area * OPACITY / (EXTENT / VOXELS) ** 2
    light = np.zeros(len(points))
    weights = 1 + 0.7 * SKY[:, 2]
    for direction, weight in zip(SKY, weights, strict=True):
        side = unit(np.cross(direction, (0.6, 0.8, 0.0)))
        frame = np.stack([side, np.cross(direction, side), -direction], -1)
        density = np.bincount(_voxel(foliage.centre, frame), thickness, VOXELS**3).reshape(-1, VOXELS)
        depth = density.cumsum(-1) - 0.8 * density
        light += weight * np.exp(-depth.take(_voxel(points, frame)))
    return np.asarray(light / weights.sum())


def _voxel(points: Array, frame: Array) -> NDArray[np.intp]:
    cell = (((points - (0, 0, 0.5)) @ frame / EXTENT + 0.5) * VOXELS).astype(np.intp)
    return np.asarray(np.ravel_multi_index(tuple(cell.T), (VOXELS,) * 3, mode="clip"))
