"""An imported map's water, climate, place and drape."""

import math

import numpy as np
import pytest
from rasterio.transform import Affine
from rasterio.warp import transform

from terrain_demo.capture.export import export_heights
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.tiles import TileOptions, make_tile
from terrain_demo.world.info import describe
from terrain_demo.world.world import open_world
from tests.support.lands import fractal
from tests.support.maps import (
    LETTER_F,
    UTM,
    degrees,
    heights_of,
    opened,
    refused,
    water_of,
    write,
    write_gdal,
)

pytestmark = pytest.mark.filterwarnings("error")

FROM_MIDDLE = np.hypot(*np.ogrid[-70:71, -70:71])
CONE = (400 - 8 * FROM_MIDDLE).astype(np.float32)  # its shore is 50 samples out
RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.fixture
def bounds(tmp_path):
    return lambda heights, latitude=22: write_gdal(tmp_path / "map.tif", heights, **degrees(10, latitude))


@pytest.mark.parametrize("outside", [0, np.nan])
def test_zeros_or_no_data_round_a_coast_are_a_sea_that_deepens(bounds, outside):
    heights = np.where(CONE > 0, CONE, outside)
    heights[70, 22], heights[68:72, 68:72] = -20, np.nan  # a pit by the shore, and a void on the summit
    read = opened(bounds(heights))
    water, ground = water_of(read.land), heights_of(read.land)
    assert read.facts["sea_level"] == ground.min() == 0 and ground[70, 70] > 350
    assert water[70, 0] > 15 > water[70, 19] > 0 > water[70, 40]
    assert (water_of(opened(bounds(heights), sea_level=-math.inf).land) < 0).all()


def test_bathymetry_is_flooded_and_can_be_drained(bounds):
    bed = CONE * 5
    flooded, drained = opened(bounds(bed)), opened(bounds(bed), draw_water=False)
    np.testing.assert_array_equal(heights_of(flooded.land), np.maximum(bed, 0))
    np.testing.assert_array_equal(water_of(flooded.land)[bed < 0], -bed[bed < 0])
    np.testing.assert_array_equal(heights_of(drained.land), bed)
    assert (water_of(drained.land) < 0).all() and flooded.fingerprints != drained.fingerprints
    assert make_tile(flooded.land, TileOptions(), TileKey(1, 0, 0))[0].bounds.low == 0


def test_what_is_not_clearly_sea_stays_dry(bounds, tmp_path):
    basin, clipped = -CONE, np.where(CONE > 0, CONE + 700, np.nan)
    inland_zeros = np.maximum(-CONE, 0)
    for heights in (basin, clipped, inland_zeros, CONE - 3000):
        assert (water_of(opened(bounds(heights)).land) < 0).all()
    assert (water_of(opened(write(tmp_path / "unplaced.npy", CONE * 5)).land) < 0).all()


def test_a_basin_behind_a_coast_stays_dry(bounds):
    heights = np.where(FROM_MIDDLE < 15, -400, np.maximum(CONE, 0))
    land = opened(bounds(heights)).land
    np.testing.assert_array_equal(heights_of(land), heights)
    assert water_of(land)[70, 70] < 0 < water_of(land)[0, 0]


def test_sea_level_floods_any_map_and_no_wood_grows_in_it(tmp_path):
    world = open_world(write(tmp_path / "a.npy", CONE), Settings(sea_level=101.0))
    np.testing.assert_array_equal(heights_of(world.land), np.maximum(CONE, 101))
    patch = world.land.patch(np.arange(141) * 10.0, np.full(141, 700.0))
    np.testing.assert_allclose(patch.water, np.maximum(101 - CONE[70], -4))
    assert patch.forest[patch.water > 0].max() == 0 < patch.forest.max()
    assert "sea level     101 m" in describe(world)


def test_woods_keep_to_the_gullies(tmp_path):
    folds = np.tile(300 + 100 * np.cos(np.arange(2048) * np.pi / 16), (2, 1))
    patch = opened(write(tmp_path / "a.npy", folds)).land.patch(np.arange(1, 127) * 160.0, np.zeros(126))
    gullies, crests = np.s_[::2], np.s_[1::2]
    assert patch.ridge[gullies].max() < -0.5 and patch.ridge[crests].min() > 0.5
    assert patch.forest[gullies].mean() > patch.forest[crests].mean() + 0.2


def test_level_ground_in_an_srtm_tile_is_a_lake(tmp_path):
    heights = np.random.default_rng(1).integers(300, 303, (1201, 1201)).astype(">i2")
    heights[500:530, 600:660] = 290
    heights.tofile(tmp_path / "N44W072.hgt")
    land = opened(tmp_path / "N44W072.hgt").land
    np.testing.assert_array_equal(water_of(land) > 0, heights == 290)
    np.testing.assert_array_equal(heights_of(land), heights)


@pytest.mark.parametrize(
    ("latitude", "low", "high", "scale", "top"),
    [
        (60, 0, 8, 1, "green"),
        (-16, 3800, 3810, 1, "bare"),
        (46, 600, 4400, 1, "snowy"),
        (22, 1, 1600, 1, "green"),
        (22, 1, 1600, 4, "green"),
        (44, 100, 1900, 1, "bare"),
        (-70, 1, 1600, 1, "snowy"),
    ],
)
def test_the_climate_suits_the_place(bounds, latitude, low, high, scale, top):
    climate = opened(bounds(fractal((9, 9), high - low) + low, latitude), height_scale=scale).land.climate
    assert (high * scale > climate.snow_line) == (top == "snowy")
    assert (high * scale < climate.tree_line - 300) == (top == "green")


@pytest.mark.parametrize(
    ("crs", "grid"),
    [
        ("EPSG:4326", Affine(0.01, 0, 10, 0, 0.01, 60)),  # south row first
        ("EPSG:4326", Affine(0.01, 0, 350, 0, -0.01, -30)),
        ("EPSG:27700", Affine(50, 0, 216000, 0, -50, 771000)),
        ("EPSG:32633", Affine(24, 12, 500000, 18, -16, 5000000)),
        ("EPSG:3031", Affine(500, 0, -1000, 0, -500, 1000)),
    ],
)
def test_a_sample_is_where_its_file_puts_it(tmp_path, crs, grid):
    heights = np.ones((7, 9), np.float32)
    heights[1, 6] = 50
    read = opened(write_gdal(tmp_path / "a.tif", heights, crs=crs, transform=grid))
    place = np.reshape(tuple(grid)[:6], (2, 3)) @ [[6.5], [1.5], [1]]
    longitude, latitude = np.array(transform(crs, "EPSG:4326", *place))
    x, y = read.globe.to_map(latitude, longitude)
    assert read.land.ground(x, y) == pytest.approx(50, abs=0.01)
    back = np.ravel(read.globe.to_degrees(x, y))
    assert back == pytest.approx([latitude[0], (longitude[0] + 180) % 360 - 180], abs=1e-7)


def test_a_place_out_of_a_projections_reach_is_nan(tmp_path):
    globe = opened(write_gdal(tmp_path / "a.tif", CONE, **UTM)).globe
    x, _ = globe.to_map(np.array([45.15, 0, 95]), np.array([15, 105, 15]))
    assert np.isnan(x).tolist() == [False, True, True]


def test_a_raised_f_its_drape_collision_and_export_agree(tmp_path, camera):
    letter = np.kron(LETTER_F, np.ones((20, 20), np.uint8))
    drape = write(tmp_path / "f.png", np.array([BLUE, RED], np.uint8)[letter.repeat(3, 0).repeat(2, 1)])
    world = open_world(write(tmp_path / "f.npy", letter * 30), Settings(drape=str(drape)))
    shot = camera(world, v_shading=False, fog=False)
    picture = shot.picture((395, 495, 1200, 0, -90))
    x, y = np.meshgrid(np.arange(4) * 200 + 95.0, np.arange(5)[::-1] * 200 + 95.0)
    columns, rows = (np.array([x - 395, 495 - y]) * shot.view.focal / 1200).astype(int)
    seen = picture[rows + 90, columns + 160]
    np.testing.assert_array_equal(seen[..., 0] > seen[..., 2] + 100, LETTER_F)
    np.testing.assert_array_equal(world.land.ground(x.ravel(), y.ravel()), LETTER_F.ravel() * 30)
    export_heights(world.land, tmp_path / "back.npy", world.bounds, None)
    np.testing.assert_array_equal(np.load(tmp_path / "back.npy"), letter * 30)
    assert drape in world.sources


def test_a_fine_pattern_is_sharp_near_and_averaged_far(tmp_path):
    chequers = (np.indices((141, 141)).sum(axis=0) % 2 * 200).astype(np.uint8)
    land = opened(write(tmp_path / "a.npy", CONE), drape=str(write(tmp_path / "a.png", chequers))).land
    np.testing.assert_array_equal(
        land.paint(np.full(2, -5.0), np.full(2, 10.0), 136)[..., 1], chequers[:136, :136]
    )
    assert np.abs(land.paint(np.zeros(2), np.full(2, 70.0), 18)[..., 1] - 100.0).max() < 2


def test_a_georeferenced_drape_is_reprojected_and_clear_where_it_has_nothing(tmp_path):
    file = write_gdal(tmp_path / "map.tif", CONE, **UTM)
    colours = np.zeros((3, 100, 100), np.uint8)
    colours[0, :50, :50] = colours[2, 50:] = 255  # the north-east is no data
    drape = write_gdal(tmp_path / "photo.tif", colours, nodata=0, **degrees(15.01, 45.15, 0.0001))
    read = opened(file, drape=str(drape))
    page = read.land.paint(np.zeros(2), np.full(2, 30.0), 136)

    def colour(latitude, longitude):
        x, y = read.globe.to_map(np.array(latitude), np.array(longitude))
        return page[int(y / 30), int(x / 30)].tolist()

    assert colour(45.1457, 15.014) == [*RED, 255] and colour(45.1443, 15.014) == [*BLUE, 255]
    assert colour(45.1457, 15.016)[3] == colour(45.135, 15.014)[3] == 0
    assert (page[page[..., 3] > 30][:, [0, 2]].sum(axis=1) > 240).all()  # no dark fringe
    assert read.land.paint(np.full(2, 3000.0), np.ones(2), 136) is None


def test_a_drape_that_cannot_be_used_says_why(tmp_path):
    file = write_gdal(tmp_path / "map.tif", CONE, **UTM)
    elsewhere = write_gdal(tmp_path / "far.tif", LETTER_F, **degrees(16, 45))
    assert "lies outside the map" in refused(file, drape=str(elsewhere))
    assert "no such file" in refused(file, drape=str(tmp_path / "lost.png"))
    np.arange(16, dtype="<u2").tofile(raw := tmp_path / "a.r16")
    assert "is not an image" in refused(file, drape=str(raw))
