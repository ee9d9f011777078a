"""The collision grid's exact binning beside bounding-box binning: the same scene, cells and query code.

The scene is a town at any heading: small triangles, and among them large walls, roofs and ramps.
Times are the processor's, and the best of several rounds taken in turn.
"""

import argparse
import time

import numpy as np

from terrain_demo.base.geometry import Floats, Ints
from terrain_demo.world.collision.cells import Runs, cells_under, unrolled
from terrain_demo.world.collision.grid import Grid

GROUND_EACH = 80.0  # square metres for each triangle, so that 50,000 stand on 2 by 2 km
TOP = 30.0
BATCH = 2500


def cells_under_boxes(corners: Floats, size: Ints) -> Runs:
    low, high = corners.min(axis=1).astype(np.int64), corners.max(axis=1).astype(np.int64)
    shape, row = unrolled(low[:, 1], high[:, 1] - low[:, 1] + 1)
    return Runs(shape, row, low[shape, 0], high[shape, 0])


def town(count: int, large_share: float, side: float, rng: np.random.Generator) -> Floats:
    """Right triangles: small ones 1 to 4 m long, large ones 30 to 120 m by 5 to 25 m, tilted at any angle."""
    is_large = rng.random(count) < large_share
    length = np.where(is_large, rng.uniform(30, 120, count), rng.uniform(1, 4, count))
    width = np.where(is_large, rng.uniform(5, 25, count), rng.uniform(1, 4, count))
    heading, tilt = rng.uniform(0, 2 * np.pi, count), rng.uniform(0, np.pi / 2, count)
    along = np.array([np.cos(heading), np.sin(heading), np.zeros(count)])
    across = np.array([-np.sin(heading) * np.cos(tilt), np.cos(heading) * np.cos(tilt), np.sin(tilt)])
    corner = rng.uniform(0, (side, side, TOP / 2), (count, 3))
    return np.stack([corner, corner + (along * length).T, corner + (across * width).T], axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triangles", type=int, default=50_000)
    parser.add_argument("--large", type=float, default=0.3, help="the share of them that is large")
    parser.add_argument("--cell", type=float, help="metres; the grid's own choice if not given")
    parser.add_argument("--queries", type=int, default=10_000, help="of each kind, in each round")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    rng, side = np.random.default_rng(0), (options.triangles * GROUND_EACH) ** 0.5
    triangles = town(options.triangles, options.large, side, rng)
    exact = Grid(triangles, options.cell, cells_under)
    grids = exact, Grid(triangles, exact.cell, cells_under_boxes)

    points = rng.uniform(0, (side, side, TOP), (options.queries, 3))
    ways = rng.normal(size=points.shape) * (1, 1, 0.1)
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    kinds = {
        "Segments of 2 m": lambda grid, at, way: grid.first_hits(at, at + 2 * way)[1],
        "Segments of 500 m": lambda grid, at, way: grid.first_hits(at, at + 500 * way)[1],
        "Spheres of 0.6 m": lambda grid, at, _: grid.touching(at, np.full(len(at), 0.6))[1],
        "Spheres of 5 m": lambda grid, at, _: grid.touching(at, np.full(len(at), 5.0))[1],
        "Closest points within 20 m": lambda grid, at, _: grid.closest(at, 20.0)[1],
    }
    batches = [(points[n : n + BATCH], ways[n : n + BATCH]) for n in range(0, len(points), BATCH)]

    print(
        f"{len(triangles):,} triangles, {options.large:.0%} of them large, in cells of {exact.cell:.1f} m\n"
    )
    print("| | Exact | Bounding box | Gain |\n" + "|---" * 4 + "|")
    ours, theirs = (len(grid.entries) for grid in grids)
    print(f"| Cell entries | {ours:,} | {theirs:,} | {theirs / ours:.2f} |")
    for name, ask in kinds.items():
        seconds, answers = np.empty((options.rounds, 2)), {}
        for turn, which in np.ndindex(seconds.shape):
            began = time.process_time()
            answers[which] = np.concatenate([ask(grids[which], *batch) for batch in batches])
            seconds[turn, which] = time.process_time() - began
        if not np.array_equal(answers[0], answers[1]):
            raise SystemExit(f"{name}: the two grids disagree.")
        ours, theirs = len(points) / seconds.min(axis=0)
        print(f"| {name}, a second | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    main()
