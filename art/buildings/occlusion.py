"""Bakes shade into vertices: how much sky each one sees, and the grime that gathers near the ground."""

import numpy as np
from numpy.random import Generator

from art.buildings.mesh import UP, Floats, Ints, unit

DIRECTIONS = 64
CELL = 0.35  # metres, of the depth maps
OCCLUDERS_PER_SQUARE_METRE = 22
PROBES_PER_TRIANGLE = 10
DARKEST = 0.3
GRIME = np.array([0.55, 0.58, 0.46])


def baked_shade(rng: Generator, positions: Floats, normals: Floats, triangles: Ints) -> Floats:
    """A linear colour for each vertex, to multiply its tint by."""
    shade = DARKEST + (1 - DARKEST) * _openness(rng, positions, normals, triangles)
    damp = np.exp(-np.maximum(positions[:, 2], 0) / 2.0) * (normals[:, 2] < 0.9)
    # Broad stains hide the repeat of the textures. They streak downwards, as rain does.
    waves = rng.normal(size=(3, 12)) * np.array([[0.4], [0.4], [0.12]])
    stains = np.sin(positions @ waves + rng.uniform(0, 7, 12)).reshape(-1, 2, 6).sum(axis=2)
    weather = np.exp(0.075 * stains[:, :1] + 0.014 * stains[:, 1:] * (1, 0, -1.4) - 0.08)
    return np.asarray(shade[:, None] * (1 + damp[:, None] * (GRIME - 1)) * weather)


def _openness(rng: Generator, positions: Floats, normals: Floats, triangles: Ints) -> Floats:
    """Measured all over each triangle, since a corner is often buried in another wall."""
    corners = positions[triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
    owners = np.repeat(np.arange(len(areas)), rng.poisson(areas * OCCLUDERS_PER_SQUARE_METRE))
    occluders = np.einsum("nc,ncx->nx", rng.dirichlet((1, 1, 1), len(owners)), corners[owners])

    probed = np.repeat(triangles, PROBES_PER_TRIANGLE, axis=0)
    shares = rng.dirichlet((0.6, 0.6, 0.6), len(probed))
    facing = unit(np.einsum("nc,ncx->nx", shares, normals[probed]))
    probes = np.einsum("nc,ncx->nx", shares, positions[probed])
    probes[:, 2] = np.maximum(probes[:, 2], 0)
    sky = _sky_seen(occluders[occluders[:, 2] > 0], probes + facing * CELL, facing)

    weights = shares**3 * (np.where(sky > 0.03, 1, 0.02) * np.repeat(areas, PROBES_PER_TRIANGLE))[:, None]
    # Vertices that coincide and face alike are pooled, or each facet of a tower would show.
    keys = np.rint(np.hstack([positions * 50, normals * 4]) + 0.01).astype(np.int64)
    pools = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    seen, total = (
        np.bincount(pools[probed].ravel(), values.ravel(), len(positions))
        for values in (weights * sky[:, None], weights)
    )
    return np.asarray(np.minimum(1.15 * seen / np.maximum(total, 1e-12), 1)[pools])


def _sky_seen(occluders: Floats, probes: Floats, facing: Floats) -> Floats:
    """The share of the sky that each probe sees, of what it would see standing alone."""
    points = np.vstack([probes, occluders]).T.astype(np.float32)
    seen, possible = np.zeros(len(probes)), np.full(len(probes), 0.05)
    for i in range(DIRECTIONS):
        rise, bearing = (i + 0.5) / DIRECTIONS, i * np.pi * (3 - 5**0.5)
        level = np.sqrt(1 - rise**2)
        towards = np.array([level * np.cos(bearing), level * np.sin(bearing), rise])
        right = unit(np.cross(UP, towards))
        x, y, depth = np.array([right, np.cross(towards, right), towards], dtype=np.float32) @ points
        column, row = (((axis - axis.min()) / CELL).astype(np.int64) for axis in (x, y))
        cells = row * (column.max() + 1) + column
        nearest = np.full(cells.max() + 1, -np.inf, dtype=np.float32)
        np.maximum.at(nearest, cells[len(probes) :], depth[len(probes) :])
        weight = np.maximum(facing @ towards, 0)
        seen += weight * (nearest[cells[: len(probes)]] < depth[: len(probes)] + CELL)
        possible += weight
    return np.asarray(seen / possible)
