import numpy as np
import pytest

from terrain_demo.terrain.heightfield import TILE_CELLS, TileKey, height_at, refined
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.tiles import PAGE_BORDER, TileOptions, make_tile
from tests.support import lands

pytestmark = pytest.mark.quick


def test_the_south_west_sample_is_the_origin_and_diagonals_alternate():
    land = Heightmap(np.array([[0, 0, 0], [0, 8, 0], [4, 0, 0]], np.float32), (10.0, 20.0))
    x, y = np.array([(0, 0), (10, 20), (5, 10), (15, 10), (15, 30), (5, 30), (5, 0), (2.5, 10), (-50, -50)]).T
    assert height_at(land, x, y).tolist() == [4, 8, 6, 4, 4, 4, 2, 4, 4]


def test_refining_keeps_the_same_surface():
    heights = lands.fractal((9, 13), 100)
    rows, columns = np.mgrid[:33, :49] / 4
    expected = height_at(Heightmap(heights[::-1], (1.0, 1.0)), columns, rows)
    assert refined(refined(heights)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("key", [TileKey(1, 0, 0), TileKey(1, 2, 0), TileKey(2, 1, 0), TileKey(3, 0, 0)])
def test_a_survey_is_exact(key):
    land = lands.oblong()
    tile, _ = make_tile(land, TileOptions(), key)
    (west, south), (width, height) = key.origin, land.samples
    rows, columns = np.mgrid[
        south : min(south + key.span + 1, height), west : min(west + key.span + 1, width)
    ]
    true = land.heights(columns, rows)
    drawn = height_at(Heightmap(tile.heights[::-1], (key.stride, key.stride)), columns - west, rows - south)
    assert tile.bounds[:3] == pytest.approx((true.min(), true.max(), np.abs(drawn - true).max()), abs=1e-3)


@pytest.mark.parametrize("level", [-4, 0, 1])
def test_neighbours_share_their_edge_and_their_pages_border(level):
    land = lands.rough()
    (west, west_relief), (east, east_relief) = (
        make_tile(land, TileOptions(), TileKey(level, i, 1)) for i in (0, 1)
    )
    assert np.array_equal(west.heights[:, -1], east.heights[:, 0])
    assert west_relief.shape[:, TILE_CELLS:] == pytest.approx(
        east_relief.shape[:, : 2 * PAGE_BORDER], abs=1e-3
    )


@pytest.mark.parametrize("level", [-3, 0, 1])
def test_slopes_are_in_true_metres_each_way(level):
    north, east = np.mgrid[999:-1:-1, :1000]
    land = Heightmap((east * 3 * 0.5 - north * 8 * 0.25).astype(np.float32), (3.0, 8.0))
    relief = make_tile(land, TileOptions(), TileKey(level, 1, 1))[1].shape
    assert np.abs(relief[..., :2] - (0.5, -0.25)).max() < 1e-4
