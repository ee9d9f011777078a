"""Props to run into, and brute force by other sums than the product's."""

import numpy as np

from terrain_demo.assets.appearance import Appearance
from terrain_demo.assets.models.model import Part
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.props import Prop


def prop(triangles, origin=(0, 0, 0)):
    points, origin = np.reshape(triangles, (-1, 3)).astype(np.float32), np.array(origin, float)
    corners = np.arange(len(points), dtype=np.uint32).reshape(-1, 3)
    part = Part("", Appearance(), points, points, points[:, :2], points, corners)
    return Prop((part,), origin, origin + points.min(axis=0), origin + points.max(axis=0))


def triangles_of(*props):
    return np.concatenate(
        [part.positions[part.triangles] + each.origin for each in props for part in each.parts]
    )


def sheet(corner, side, up, cuts=1):
    """A parallelogram, whose front is towards side x up."""
    square = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]])
    return np.concatenate([corner + (square + at) / cuts @ [side, up] for at in np.ndindex(cuts, cuts)])


def box(low, high):
    x, y, z = np.diag(np.subtract(high, low))
    pairs = (x, y), (y, z), (z, x)
    return np.concatenate([face for a, b in pairs for face in (sheet(low, b, a), sheet(high, -a, -b))])


def ground_triangles(land: Heightmap):
    found = []
    for column, row in np.ndindex(land.samples[0] - 1, land.samples[1] - 1):
        a, b, c, d = (
            (x * land.cell[0], y * land.cell[1], land.heights(x, y))
            for x, y in [(column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1)]
        )
        found += [(a, b, c), (a, c, d)] if (column + row) % 2 == 0 else [(a, b, d), (b, c, d)]
    return np.array(found, float)


def crossed(triangles, start, end):
    """The fraction of a segment at which it goes through each triangle, or inf."""
    a, b, c = triangles.transpose(1, 0, 2)
    system = np.stack([b - a, c - a, np.broadcast_to(np.subtract(start, end), a.shape)], axis=-1)
    solvable = np.abs(np.linalg.det(system)) > 1e-10 * np.linalg.norm(system, axis=1).prod(axis=1)
    u, v, t = np.linalg.solve(system[solvable], (start - a)[solvable, :, None])[..., 0].T
    fractions = np.full(len(a), np.inf)
    fractions[solvable] = np.where(
        (np.min([u, v, 1 - u - v], axis=0) > -1e-9) & (t >= 0) & (t <= 1), t, np.inf
    )
    return fractions


def distances(triangles, point):
    """From a point to each triangle."""
    a, b, c = (triangles - point).transpose(1, 0, 2)
    found = []
    for p, q in (a, b), (b, c), (c, a):
        share = (p * (p - q)).sum(axis=1) / np.maximum(((q - p) ** 2).sum(axis=1), 1e-300)
        found.append(np.linalg.norm(p + np.clip(share, 0, 1)[:, None] * (q - p), axis=1))
    sides = np.stack([b - a, c - a], axis=1)
    gram = sides @ sides.transpose(0, 2, 1)
    gram[np.linalg.det(gram) <= 1e-14 * gram[:, 0, 0] * gram[:, 1, 1]] = np.eye(2)
    weights = np.linalg.solve(gram, -sides @ a[..., None])
    is_inside = (weights >= 0).all(axis=(1, 2)) & (weights.sum(axis=(1, 2)) <= 1)
    found.append(np.where(is_inside, np.linalg.norm(a + (weights * sides).sum(axis=1), axis=1), np.inf))
    return np.min(found, axis=0)
