import numpy as np
import pytest

from terrain_demo.lod.triangulation import BETWEEN_SAMPLES, triangulate
from terrain_demo.terrain.heightfield import refined
from tests.support.lands import fractal

pytestmark = pytest.mark.quick

SIDE = 33
ROWS, COLUMNS = np.mgrid[:SIDE, :SIDE]
UP, ACROSS = np.mgrid[: 4 * SIDE - 3, : 4 * SIDE - 3] / 4
GRIDS = {
    "fractal": fractal((SIDE, SIDE), 100),
    "noise": np.random.default_rng(0).uniform(0, 20, (SIDE, SIDE)),
    "cliff": 50.0 * (2 * COLUMNS > ROWS + 20),
    "spike": 90.0 * ((ROWS == 24) & (COLUMNS == 31)),
    "high": 8000 + fractal((SIDE, SIDE), 3),
}


def drawn(heights, corners):
    """The mesh's height at four points to a cell, and twice each triangle's area."""
    surface, areas = np.full(UP.shape, np.nan), []
    for triangle in corners.reshape(-1, 3, 2):
        matrix = np.vstack([triangle.T, np.ones(3)])
        areas.append(round(np.linalg.det(matrix)))
        weights = np.tensordot(np.linalg.inv(matrix), [ACROSS, UP, np.ones_like(UP)], 1)
        inside = (weights > -1e-9).all(axis=0)
        surface[inside] = heights[triangle[:, 1], triangle[:, 0]] @ weights[:, inside]
    return surface, areas


@pytest.mark.parametrize("tolerance", [0.0, 0.3, 8.0])
@pytest.mark.parametrize("name", GRIDS)
def test_anticlockwise_triangles_cover_the_grid_once_within_the_tolerance(name, tolerance):
    heights = GRIDS[name].astype(np.float32)
    surface, areas = drawn(heights, triangulate(heights, tolerance))
    assert min(areas) > 0 and sum(areas) == 2 * (SIDE - 1) ** 2
    assert np.abs(surface[::4, ::4] - heights).max() <= tolerance + 1e-4
    assert np.abs(surface - refined(refined(heights))).max() <= BETWEEN_SAMPLES * tolerance + 1e-3


def test_a_slope_is_two_triangles_and_a_looser_tolerance_needs_fewer():
    assert len(triangulate(np.float32(3 * ROWS - COLUMNS), 0.01)) == 6
    counts = [len(triangulate(np.float32(GRIDS["fractal"]), each)) for each in (2.0, 8.0, 32.0)]
    assert counts[0] > 1.5 * counts[1] > 3 * counts[2]
