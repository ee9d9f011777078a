"""The quick ways to read many points at once agree with reading them one at a time."""

import numpy as np
import pytest

import terrain_demo as td
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightfield import TileKey, height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.points import grid_points
from terrain_demo.terrain.tiles import TileOptions, make_tile

pytestmark = pytest.mark.quick

HILLS = np.random.default_rng(0).uniform(100, 140, (300, 300)).astype(np.float32)


def test_a_dense_patch_has_the_cover_of_its_points_taken_far_apart():
    land = Heightmap(HILLS, (30.0, 30.0))
    x, y = grid_points(np.arange(-3, 60) * 30.0, np.arange(250, 303) * 30.0)
    assert (land.patch(x, y).points[::97] == land.patch(x[::97], y[::97]).points).all()


def test_a_run_of_points_gets_the_edits_that_each_point_gets_alone():
    random = np.random.default_rng(1)
    kinds = ("crater", "raise", "flatten") * 20
    land = EditedLand(
        Heightmap(HILLS, (2.0, 2.0)), tuple(Edit(kind, *random.uniform(5, 150, 4)) for kind in kinds)
    )
    x, y = np.arange(250) * 2.0, np.full(250, 80.0)
    alone = np.concatenate([land.patch(x[[i]], y[[i]]).points for i in range(len(x))])
    assert (land.patch(x, y).points == alone).all() and (alone["height"] != HILLS[-41, :250]).any()


def test_a_tile_under_many_wide_edits_still_bounds_a_small_pit_and_a_small_terrace():
    wide = [Edit("crater", 20.0 + 1.5 * each, 100.0, 60.0, 0.1) for each in range(150)]
    small = Edit("crater", 102.0, 102.0, 1.5, 500.0), Edit("flatten", 202.0, 202.0, 1.0, 900.0)
    base = Heightmap(np.zeros((513, 513), np.float32), (1.0, 1.0))
    edits = (*wide[:70], *small, *wide[70:])
    bounds, land = make_tile(base, TileOptions(), TileKey(2, 0, 0), edits)[0].bounds, EditedLand(base, edits)
    assert bounds.low <= height_at(land, 102.0, 102.0) < -490
    assert bounds.high >= height_at(land, 202.0, 202.0) > 890


@pytest.mark.parametrize("step", [10, 5, 13])
def test_an_export_of_several_strips_marks_just_the_samples_that_touch_a_hole(tmp_path, step):
    import rasterio

    heights = HILLS.copy()
    heights[[10, 255, 256, 299], [7, 8, 299, 0]] = np.nan
    with td.Terrain(heights, cell_size=10) as land:
        land.export(tmp_path / "a.tif", step=step)
    with rasterio.open(tmp_path / "a.tif") as file:
        marked = file.read_masks(1) == 0
    places = np.linspace(0, 299, len(marked))
    wanted = np.zeros_like(marked)
    for row, column in np.argwhere(np.isnan(heights)):
        wanted |= np.outer(*(abs(places - each) < 1 - 1e-6 for each in (row, column)))
    assert wanted.any() and (marked == wanted).all()
