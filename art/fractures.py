"""Cellular patterns that break a face into blocks, the way jointed rock breaks."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from art.patterns import SIZE, Field, X, Y, noise


@dataclass(frozen=True)
class Blocks:
    height: Field  # every block is a plane with a tilt and an offset of its own
    tone: Field  # one random number a block, of deviation 1
    joint: Field  # near 0 where two blocks meet, near 1 deep inside one


def blocks(rng: Generator, columns: int, rows: int, x: Field, y: Field) -> Blocks:
    """Voronoi cells, read at the given coordinates. Heights are in cell widths."""
    u, v = x * (columns / SIZE), y * (rows / SIZE)
    column, row = np.floor(u).astype(np.int32), np.floor(v).astype(np.int32)
    u, v = u - np.floor(u), v - np.floor(v)
    home = row % rows * columns + column % columns
    grid = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    site_u, site_v = rng.random((2, grid.size), dtype=np.float32)
    tilt_u, tilt_v, offset, tone = rng.standard_normal((4, grid.size), dtype=np.float32)

    nearest, second = np.full_like(u, np.inf), np.full_like(u, np.inf)
    height, owner = np.zeros_like(u), np.zeros_like(home)
    for down in (-1, 0, 1):
        for right in (-1, 0, 1):
            cell = np.roll(grid, (-down, -right), (0, 1)).take(home)
            du, dv = site_u.take(cell) + right - u, site_v.take(cell) + down - v
            distance = du * du + dv * dv
            closer = distance < nearest
            second = np.minimum(second, np.maximum(nearest, distance))
            nearest = np.minimum(nearest, distance)
            np.copyto(owner, cell, where=closer)
            np.copyto(height, du * tilt_u.take(cell) + dv * tilt_v.take(cell), where=closer)
    return Blocks(height + 0.3 * offset[owner], tone[owner], np.sqrt(second) - np.sqrt(nearest))


def fractured(rng: Generator, grids: list[tuple[int, int]]) -> Blocks:
    """Blocks within blocks, from the coarsest grid of (columns, rows) down. Heights are in pixels."""
    x = X + 7 * noise(rng, 3, 160, 0.5)
    y = Y + 9 * noise(rng, 3, 160, 0.5)
    height, tone, joint = np.zeros_like(x), np.zeros_like(x), np.ones_like(x)
    for level, (columns, rows) in enumerate(grids):
        layer = blocks(rng, columns, rows, x, y)
        width = SIZE / max(columns, rows)
        # Some parts shatter and others stay whole; evenly sized pieces would look like paving.
        shattered = np.clip(0.9 - 0.13 * level + 0.45 * noise(rng, 5, 14), 0.1, 1.3) if level else 1.0
        height = height + layer.height * width * shattered
        tone = tone + layer.tone * shattered / len(grids) ** 0.5
        healed = np.maximum(noise(rng, 6, 40) + 0.3 + 0.4 * level, 0)
        joint = np.minimum(joint, layer.joint * width / 40 + 0.15 * healed)
        # Each block shifts the pattern inside it, so small joints end at large ones, as real ones do.
        x, y = x + 300 * layer.tone, y + 170 * layer.tone
    return Blocks(height, tone, joint)
