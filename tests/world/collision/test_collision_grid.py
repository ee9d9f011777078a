import sys
from itertools import product

import numpy as np
import pytest

from benchmarks import collision
from terrain_demo.world.collision.cells import cells_under
from terrain_demo.world.collision.grid import Grid
from tests.support.solids import crossed, distances, sheet


def soup(rng):
    triangles = rng.uniform(-20, 20, (160, 1, 3)) + rng.normal(size=(160, 3, 3)) * rng.choice(
        [1, 6], (160, 1, 1)
    )
    triangles[:4] *= 12
    triangles[4:24, 1, :2] = triangles[4:24, 0, :2]  # upright
    triangles[24:34, :, 2] = triangles[24:34, :1, 2]  # level
    triangles[34:44, :, 0] = np.round(triangles[34:44, :1, 0])  # square to an axis
    triangles[44:54, :, 1] = np.round(triangles[44:54, :1, 1])
    triangles[54:60, 2] = triangles[54:60, :2].mean(axis=1)  # lines
    triangles[60:64, 1] = triangles[60:64, 0]
    triangles[64:68] = triangles[64:68, :1]  # points
    return triangles


@pytest.fixture(params=[(0, None, 0), (1, 1.0, 0), (2, 7.0, 5e6), (3, 1e4, 0)], ids=str)
def scene(request):
    seed, cell, offset = request.param
    rng = np.random.default_rng(seed)
    points = rng.uniform(-25, 25, (150, 3)) * rng.choice([1, 1, 1, 30], (150, 1))
    return rng, Grid(soup(rng) + offset, cell), points + offset


def overlaps(triangle, column, row):
    """No axis separates them."""
    square = np.array(list(product((column, column + 1), (row, row + 1))))
    axes = np.vstack([np.eye(2), (np.roll(triangle, 1, axis=0) - triangle)[:, ::-1] * (1, -1)])
    ours, theirs = triangle @ axes.T, square @ axes.T
    return (ours.min(axis=0) <= theirs.max(axis=0)).all() and (theirs.min(axis=0) <= ours.max(axis=0)).all()


def cells_of(triangle):
    _, *runs = cells_under(triangle[None], np.array([8, 8]))
    return {
        (column, row) for row, first, last in zip(*runs, strict=True) for column in range(first, last + 1)
    }


def test_a_triangle_is_in_just_the_cells_that_it_overlaps():
    rng = np.random.default_rng(0)
    for triangle in [*rng.uniform(-3, 11, (40, 3, 2)), *rng.integers(0, 8, (30, 3, 2)).astype(float)]:
        assert cells_of(triangle) == {cell for cell in np.ndindex(8, 8) if overlaps(triangle, *cell)}


def test_a_triangle_that_clips_a_corner_is_in_that_cell():
    # Its nearest point to the centre of cell (1, 1) is outside that cell.
    triangle = np.array([(2.05, 1.5), (1.97, 2.1), (2.9, 1.9)])
    assert (1, 1) in cells_of(triangle)
    assert (1, 1) not in cells_of(triangle + np.array([0.02, 0]))


def test_segments_hit_what_brute_force_hits(scene):
    rng, grid, starts = scene
    moves = (starts[::-1] - starts) * rng.choice([0.1, 1, 50], (150, 1))
    moves[:60] *= rng.integers(0, 2, (60, 3))  # along axes, and of no length
    fractions, found = grid.first_hits(starts, starts + moves)
    every = np.array([crossed(grid.triangles, *ends) for ends in zip(starts, starts + moves, strict=True)])
    assert fractions == pytest.approx(every.min(axis=1))
    assert (found == np.where(np.isinf(fractions), -1, every.argmin(axis=1))).all()
    assert 30 < (found >= 0).sum() < 140


def test_spheres_touch_what_brute_force_touches(scene):
    rng, grid, centres = scene
    radii = rng.choice([0, 0.6, 4, 30], len(centres))
    every = np.array([distances(grid.triangles, centre) for centre in centres])
    sphere, triangle, steps = grid.touching(centres, radii)
    assert np.array_equal([sphere, triangle], np.nonzero(every <= radii[:, None]))
    assert np.linalg.norm(steps, axis=1) == pytest.approx(every[sphere, triangle], abs=1e-7)


@pytest.mark.parametrize("reach", [2, np.inf])
def test_closest_points_are_those_of_brute_force(scene, reach):
    _, grid, points = scene
    for point, nearest, found in zip(points, *grid.closest(points, reach), strict=True):
        least = distances(grid.triangles, point).min()
        assert (found >= 0) == (least <= reach)
        if found >= 0:
            assert np.linalg.norm(nearest - point) == pytest.approx(least, abs=1e-7)
            assert distances(grid.triangles[[found]], nearest) < 1e-6


def test_no_segment_gets_through_a_seam():
    grid = Grid(sheet((0.1, 0.2, 0.3), (7, 3, 1), (-2, 5, 3), cuts=10))
    corners = grid.triangles[22:178].reshape(-1, 3)
    ways = np.random.default_rng(0).normal(size=corners.shape)
    assert grid.first_hits(corners - ways, corners + ways)[0] == pytest.approx(0.5)


def test_a_segment_looks_no_further_than_its_first_hit(monkeypatch):
    grid = Grid(np.concatenate([sheet((x, 0, 0), (0, 1, 0), (0, 0, 1)) for x in range(1000)]))
    tried, listed = [], grid._candidates
    monkeypatch.setattr(grid, "_candidates", lambda *args: tried.append(listed(*args)) or tried[-1])
    assert grid.first_hits(np.array([[2000, 0.2, 0.7]]), np.array([[0, 0.2, 0.7]]))[1] == 1999
    assert sum(len(triangles) for _, triangles in tried) < 10


def test_memory_follows_the_triangles_and_not_the_space_between_or_under_them():
    small = sheet((0, 0, 0), (10, 0, 0), (0, 10, 0), cuts=10)
    apart = Grid(np.concatenate([small, small + 4e5]))
    assert apart.cell == 1 and len(apart.entries) < 2000
    assert len(Grid(np.concatenate([small, small[:1] * 1e6])).entries) < 200_000


def test_the_benchmark_runs(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["collision", "--triangles=500", "--queries=500", "--rounds=1"])
    collision.main()
    entries = next(line for line in capsys.readouterr().out.splitlines() if "entries" in line)
    assert float(entries.split("|")[-2]) > 2
