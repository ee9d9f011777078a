"""How much of the sky reaches each vertex through the foliage."""

import numpy as np
from numpy.typing import NDArray

from art.plants.parts import Part
from art.plants.vectors import Array, length, spiral, unit

VOXELS = 40
EXTENT = 1.5
SKY = spiral(32, lowest=-0.2)
OPACITY = 0.22  # a card is a third leaf, and turned at random it shows half its area


def shade(parts: list[Part]) -> None:
    """Set each vertex's `open`, from 0 if it is wholly enclosed to 1."""
    leaves, areas = map(
        np.concatenate, zip(*(_samples(each) for each in parts if each.is_leafy), strict=True)
    )
    points = np.concatenate([part.position.reshape(-1, 3) for part in parts])
    thickness = areas * OPACITY / (EXTENT / VOXELS) ** 2
    light, weights = np.zeros(len(points)), 1 + 0.7 * SKY[:, 2]
    for direction, weight in zip(SKY, weights, strict=True):
        side = unit(np.cross(direction, (0.6, 0.8, 0.0)))
        frame = np.stack([side, np.cross(direction, side), -direction], -1)
        density = np.bincount(_voxel(leaves, frame), thickness, VOXELS**3).reshape(-1, VOXELS)
        depth = density.cumsum(-1) - 0.8 * density
        light += weight * np.exp(-depth.take(_voxel(points, frame)))
    ends = np.cumsum([part.open.size for part in parts])
    for part, own in zip(parts, np.split(light / weights.sum(), ends), strict=False):
        part.open = own.reshape(part.open.shape)


def _samples(part: Part) -> tuple[Array, Array]:
    """Return nine points on each of a part's quads, and the area that each stands for."""
    corner = part.position[:, :-1, :-1]
    along, across = part.position[:, 1:, :-1] - corner, part.position[:, :-1, 1:] - corner
    steps = (0.2, 0.5, 0.8)
    points = np.stack([corner + u * along + v * across for u in steps for v in steps])
    return points.reshape(-1, 3), np.tile(length(np.cross(along, across)).ravel() / 9, 9)


def _voxel(points: Array, frame: Array) -> NDArray[np.intp]:
    cell = (((points - (0, 0, 0.5)) @ frame / EXTENT + 0.5) * VOXELS).astype(np.intp)
    return np.asarray(np.ravel_multi_index(tuple(cell.T), (VOXELS,) * 3, mode="clip"))
