"""Orthographic z-buffered pictures of a plant, one atlas cell each."""

from dataclasses import dataclass

import numpy as np

from art.plants.patches import Array, Patches, length, unit

CELL = 256
SPAN = 1.1
CENTRE = np.array([0.0, 0.0, 0.5])
SUPERSAMPLING = 3
SAMPLES = CELL * SUPERSAMPLING


@dataclass
class Picture:
    """Colour and normal are premultiplied by the coverage."""

    colour: Array
    normal: Array
    coverage: Array
    foliage: Array  # the part of the coverage that is not wood


class Camera:
    def __init__(self, foliage: Patches, wood: Patches) -> None:
        self.leaves = len(foliage.centre)
        self.colour = np.concatenate([foliage.colour, wood.colour])
        self.normal = np.concatenate([foliage.normal, wood.normal])
        leaf_points, bark_points = _points(foliage), _points(wood)
        self.points = (np.concatenate([leaf_points.reshape(-1, 3), bark_points.reshape(-1, 3)]) - CENTRE).T
        shares = np.repeat([leaf_points.shape[1], bark_points.shape[1]], [self.leaves, len(wood.centre)])
        self.owner = np.repeat(np.arange(len(shares)), shares)

    def shoot(self, elevation: float) -> Picture:
        sine, cosine = np.sin(np.radians(elevation)), np.cos(np.radians(elevation))
        view = np.array([[1, 0, 0], [0, sine, cosine], [0, -cosine, sine]])
        right, up, near = view @ self.points * (SAMPLES / SPAN)
        sample = (SAMPLES / 2 - up).astype(np.int64) * SAMPLES + (SAMPLES / 2 + right).astype(np.int64)
        # With depth in the high bits and the patch in the low ones, the maximum is the depth test.
        nearest = np.zeros((SAMPLES, SAMPLES), np.int64)
        np.maximum.at(nearest.ravel(), sample, ((near + SAMPLES) * 64).astype(np.int64) << 32 | self.owner)
        patch, covered = nearest & 0xFFFFFFFF, (nearest > 0)[..., None].astype(np.float64)

        normal = self.normal[patch] @ view.T
        # The far side of the crown shows through gaps, and what shows is its inner face.
        normal[..., 2] = np.maximum(normal[..., 2], 0.15)
        layers = self.colour[patch], unit(normal), covered, (patch < self.leaves)[..., None]
        return Picture(*(shrink(layer * covered, SUPERSAMPLING) for layer in layers))


def shrink(image: Array, factor: int) -> Array:
    rows, columns, channels = image.shape
    blocks = image.reshape(rows // factor, factor, columns // factor, factor, channels)
    return np.asarray(blocks.mean((1, 3)))


def _points(patches: Patches) -> Array:
    """For each patch, points close enough together to hit every sample that it covers."""
    steps = (int(2.2 * length(axis).max() * SAMPLES / SPAN) + 1 for axis in (patches.along, patches.across))
    u, v = np.meshgrid(*((np.arange(count) + 0.5) * 2 / count - 1 for count in steps))
    weights = np.stack([u, v], -1)[u * u + v * v <= 1]
    return np.asarray(patches.centre[:, None] + weights @ np.stack([patches.along, patches.across], 1))
