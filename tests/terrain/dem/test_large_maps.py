"""Maps in the disk cache. The size at which they go there is lowered, and so is that of a strip."""

import errno
import os
import shutil
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest
import rasterio

from terrain_demo.base.folders import user_cache
from terrain_demo.terrain.dem import cache, elevation, raster_buffer
from terrain_demo.terrain.heightfield import TileKey
from terrain_demo.terrain.tiles import TileOptions, make_tile
from tests.support.lands import fractal
from tests.support.maps import degrees, heights_of, opened, refused, water_of, write, write_gdal

pytestmark = pytest.mark.filterwarnings("error")

HILLS = fractal((300, 270), 500)


@pytest.fixture(autouse=True)
def small_is_large(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "MAX_IN_MEMORY", 1000)
    monkeypatch.setattr(raster_buffer, "STRIP_SAMPLES", 1)
    monkeypatch.setattr(raster_buffer, "_MAPPED_BYTES", 2**16)


@pytest.fixture
def file(tmp_path):
    return write(tmp_path / "hills.npy", HILLS)


def in_memory(*files, **settings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "MAX_IN_MEMORY", 10**9)
        return opened(*files, **settings)


def kept():
    return sorted(user_cache("maps").iterdir())


def test_a_cached_map_is_the_same_land_on_any_thread(tmp_path):
    heights = np.maximum(fractal((403, 531), 900) - 450, 0).round()
    heights[100:190, 200:260] = np.nan
    file = write_gdal(tmp_path / "a.tif", heights, **degrees(10, 40))
    drape = str(write(tmp_path / "a.png", np.random.default_rng(0).integers(0, 256, (333, 201, 4), np.uint8)))
    small, large = in_memory(file, drape=drape), opened(file, drape=drape)
    assert len(kept()) == 3  # heights, bounds and drape
    assert (large.facts, large.fingerprints, large.globe) == (small.facts, small.fingerprints, small.globe)
    np.testing.assert_array_equal(heights_of(large.land), heights_of(small.land))
    np.testing.assert_array_equal(water_of(large.land), water_of(small.land))
    x, y = np.random.default_rng(1).uniform(-5000, 50000, (2, 3000))
    np.testing.assert_array_equal(large.land.ground(x, y), small.land.ground(x, y))

    keys = [TileKey(3, 0, 0), TileKey(2, 1, 0), TileKey(1, 2, 1), TileKey(0, 4, 3), TileKey(-2, 5, 5)]
    options = TileOptions()
    with ThreadPoolExecutor(2) as pool:
        tiles = list(pool.map(lambda key: make_tile(large.land, options, key), keys))
    for key, (tile, relief) in zip(keys, tiles, strict=True):
        true_tile, true_relief = make_tile(small.land, options, key)
        assert tile.bounds == true_tile.bounds
        np.testing.assert_equal(vars(relief), vars(true_relief))


@pytest.mark.parametrize("shape", [(70, 4200), (4097, 70)])
def test_bounds_of_coarse_tiles_are_never_too_low_nor_far_too_high(tmp_path, shape):
    heights = fractal(shape, 800, slope=2.2)
    heights[33, 35] = 1500  # which every coarser level misses
    file = write(tmp_path / "a.npy", heights)
    small, large = in_memory(file, sea_level=300.0).land, opened(file, sea_level=300.0).land
    for key in (TileKey(4, 0, 0), TileKey(4, *((1, 0) if shape[0] == 70 else (0, 1))), TileKey(5, 0, 0)):
        true, found = (make_tile(land, TileOptions(), key)[0].bounds for land in (small, large))
        assert (found.low, found.high) == (true.low, true.high)
        assert true.error <= found.error <= 2 * true.error


def test_strips_leave_no_seam_in_smoothed_terraces(tmp_path, monkeypatch):
    file = write(tmp_path / "a.png", fractal((300, 270), 30, slope=2.6).astype(np.uint8))
    by_strips = heights_of(opened(file).land)
    monkeypatch.setattr(raster_buffer, "STRIP_SAMPLES", 10**9)
    np.testing.assert_array_equal(by_strips, elevation.read_elevation(file).heights)


def test_preparing_holds_only_a_part_of_the_map(tmp_path):
    heights = np.tile(HILLS, (40, 1))
    heights[500:900, 50:200] = np.nan
    file = write(tmp_path / "a.npy", heights)
    opened(write(tmp_path / "imports.npy", heights[400:600]))
    tracemalloc.start()
    opened(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < heights.nbytes / 2


def test_it_is_prepared_once_until_the_file_or_its_reading_changes(file, monkeypatch):
    opened(file)
    with monkeypatch.context() as patch:
        patch.delattr(elevation, "open_raster")
        assert heights_of(opened(file, sea_level=200.0).land).min() == 200
    assert heights_of(opened(file, height_scale=2).land).max() == 1000
    write(file, HILLS + 1)
    os.utime(file, (0, 1))
    assert heights_of(opened(file).land).max() == 501


def test_a_change_in_place_with_the_time_kept_or_a_new_side_file_is_noticed(tmp_path):
    file = write_gdal(tmp_path / "a.tif", HILLS, **degrees(10, 40))
    opened(file)
    before = file.stat()
    with rasterio.open(file, "r+") as dataset:
        dataset.write(np.full((1, 1, 1), 777, "f4"), window=((123, 124), (45, 46)))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size and opened(file).facts["max"] == 777
    band = '<PAMRasterBand band="1"><NoDataValue>777</NoDataValue></PAMRasterBand>'
    (tmp_path / "a.tif.aux.xml").write_text(f"<PAMDataset>{band}</PAMDataset>")
    x, y = np.array([[45, 46], [176, 176]]) * np.array((read := opened(file)).land.cell)[:, None]
    assert read.facts["max"] == 500 and read.holes.touches(x, y).diagonal().tolist() == [True, False]


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_build_that_stops_leaves_nothing(file, monkeypatch, failure):
    def stop(*_):
        raise failure

    with monkeypatch.context() as patch:
        patch.setattr(elevation, "add_levels", stop)
        if isinstance(failure, OSError):
            assert "No space left" in refused(file)
        else:
            with pytest.raises(KeyboardInterrupt):
                opened(file)
    assert kept() == []
    np.testing.assert_array_equal(heights_of(opened(file).land), HILLS)


@pytest.mark.parametrize("name", ["heights1", "index.json"])
def test_a_damaged_pyramid_is_built_again(file, name):
    opened(file)
    for damaged in user_cache("maps").glob(f"*/{name}"):
        os.truncate(damaged, 10)
    np.testing.assert_array_equal(heights_of(opened(file).land), HILLS)


def test_two_builds_at_once_leave_one_pyramid(file, monkeypatch):
    both, add_levels = Barrier(2), elevation.add_levels
    monkeypatch.setattr(elevation, "add_levels", lambda *parts: (add_levels(*parts), both.wait(30)))
    with ThreadPoolExecutor(2) as pool:
        for read in pool.map(opened, [file, file]):
            np.testing.assert_array_equal(heights_of(read.land), HILLS)
    assert len(kept()) == 2


def test_a_cache_that_cannot_be_written_or_is_full_says_so(file, tmp_path, monkeypatch):
    (tmp_path / "cache").write_text("in the way")
    assert "XDG_CACHE_HOME" in refused(file)
    (tmp_path / "cache").unlink()
    usage = shutil.disk_usage(tmp_path)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert "too full" in refused(file)


def test_older_maps_make_room_but_those_in_use_stay(file, monkeypatch):
    (old := user_cache("maps") / ("0" * 32)).mkdir(parents=True)
    monkeypatch.setattr(cache, "MAX_BYTES", 10**5)  # less than this one map
    drape = str(write(file.with_suffix(".png"), np.zeros((40, 40, 3), np.uint8)))
    opened(file, drape=drape)
    assert not old.exists() and len([*user_cache("maps").glob("*/index.json")]) == 2
