"""The formats beyond plain images and TIFFs, side files, and mosaics."""

import gzip
import struct
import zipfile

import numpy as np
import pytest
import rasterio.shutil
from rasterio.crs import CRS
from rasterio.transform import Affine
from rasterio.warp import transform

from terrain_demo.terrain.dem import raster_buffer as sheet
from terrain_demo.terrain.dem.elevation import read_elevation
from terrain_demo.terrain.dem.formats import ascii_grid, picture
from tests.support.lands import fractal
from tests.support.maps import (
    LETTER_F,
    UTM,
    degrees,
    heights_of,
    in_colours,
    opened,
    refused,
    write,
    write_gdal,
)

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("error")]

HILLS = fractal((128, 128), 900).round() + 100
LEVELS = fractal((128, 128), 65535).astype(np.uint16)
ASC = "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 60\ncellsize 0.001\nNODATA_value -1\n1 2.5 3\n4 5 -1\n"


@pytest.fixture(autouse=True)
def short_strips(monkeypatch):
    monkeypatch.setattr(sheet, "STRIP_SAMPLES", 1)


@pytest.mark.parametrize(
    ("name", "dtype"),
    [("a.r16", "<u2"), ("a.r16", ">u2"), ("a.RAW", ">u2"), ("a.r32", "<f4"), ("a.r32", ">f4")],
)
def test_raw_in_either_byte_order(tmp_path, name, dtype):
    LEVELS.astype(dtype).tofile(tmp_path / name)
    read = read_elevation(tmp_path / name, height_range=65535)
    np.testing.assert_array_equal(read.heights, LEVELS)
    assert ("big-endian" in read.assumed[-1]) == (dtype[0] == ">")


def test_the_byte_order_can_be_set(tmp_path):
    LEVELS.astype("<u2").tofile(tmp_path / "a.r16")
    land = opened(tmp_path / "a.r16", height_range=65535, raw_byte_order="big").land
    np.testing.assert_array_equal(heights_of(land), LEVELS.byteswap())


def test_raw_bytes_and_floats_from_0_to_1_are_levels(tmp_path):
    (LEVELS >> 8).astype("u1").tofile(tmp_path / "a.raw")
    (LEVELS / 65535).astype("<f4").tofile(tmp_path / "a.r32")
    for name in ("a.raw", "a.r32"):
        heights = read_elevation(tmp_path / name, height_range=255).heights
        np.testing.assert_allclose(heights, LEVELS / 257, atol=1.5)


def test_raw_that_is_a_byte_short(tmp_path):
    (tmp_path / "a.r16").write_bytes(LEVELS.tobytes()[:-1])
    for width in (None, 128):
        message = refused(tmp_path / "a.r16", raw_width=width)
        assert all(words in message for words in ("32767 bytes", "128 x 128", "32768", "RAW_WIDTH"))


@pytest.mark.parametrize("shape", [(100, 128), (32, 128), (128, 32), (64, 128)])  # some would fill a square
def test_raw_that_is_not_square(tmp_path, shape):
    levels = LEVELS[: shape[0], : shape[1]]
    levels.tofile(tmp_path / "a.raw")
    assert "RAW_WIDTH" in refused(tmp_path / "a.raw")
    land = opened(tmp_path / "a.raw", raw_width=shape[1], height_range=65535).land
    np.testing.assert_array_equal(heights_of(land), levels)


@pytest.mark.parametrize("encoding", ["terrarium", "terrain-rgb"])
@pytest.mark.parametrize("suffix", [".png", ".webp"])
@pytest.mark.parametrize("heights", [HILLS, HILLS * 4 - 2000, HILLS * 0], ids=["hills", "coast", "sea"])
def test_encoded_tiles_are_recognised(tmp_path, encoding, suffix, heights):
    read = read_elevation(write(tmp_path / f"a{suffix}", in_colours(heights, encoding)))
    np.testing.assert_array_equal(read.heights, heights)


def test_what_is_transparent_in_an_encoded_tile_is_a_hole(tmp_path):
    pixels = np.dstack([in_colours(HILLS, "terrain-rgb"), np.full(HILLS.shape, 255, np.uint8)])
    pixels[5:9, 5:9] = 0
    facts = opened(write(tmp_path / "a.png", pixels)).facts
    assert (facts["nodata_count"], facts["min"]) == (16, 100)


@pytest.mark.parametrize("grey", [fractal((64, 64), 40) + 105, np.ones((64, 64))])  # in each encoding's reds
def test_near_grey_is_never_taken_for_an_encoding(tmp_path, grey):
    tinted = (grey[..., None] + [0, 3, 1]).astype(np.uint8)
    assert opened(write(tmp_path / "3-1-1.png", tinted)).facts["format"] == "PNG, 8-bit colour"


def test_an_unclear_colour_image_names_encoding_and_obeys_it(tmp_path):
    photo = (fractal((64, 64), 60)[..., None] + [90, 140, 30]).astype(np.uint8)
    file = write(tmp_path / "a.png", photo)
    assert "ENCODING" in refused(file)
    red, green, blue = photo[0, 0].astype(float)
    assert heights_of(opened(file, encoding="terrarium").land)[0, 0] == red * 256 + green + blue / 256 - 32768
    assert "needs 8-bit colour" in refused(write(file, LETTER_F), encoding="terrain-rgb")


@pytest.mark.parametrize("pattern", ["11/{}/{}.png", "terrain_11_{}_{}@2x.png"])
def test_numbered_tiles_join_at_their_true_scale_and_place(tmp_path, pattern):
    for across, down in np.ndindex(2, 2):
        part = HILLS[down * 64 :, across * 64 :][:64, :64]
        write(tmp_path / pattern.format(385 + across, 803 + down), in_colours(part, "terrarium"))
    write(tmp_path / "10" / "192" / "401.png", in_colours(HILLS, "terrarium"))
    write(tmp_path / "preview.png", LETTER_F)
    read = opened(tmp_path)
    np.testing.assert_array_equal(heights_of(read.land), HILLS)
    assert read.facts["centre"] == pytest.approx([36.03133, -112.14844], abs=1e-5)
    assert read.land.cell == pytest.approx((247.54, 246.46), abs=0.02)


@pytest.mark.parametrize(
    "text",
    [ASC, ASC.replace("\n", "\r\n"), "\ufeff\n" + ASC.upper(), ASC.replace(".", ","), ASC.replace(" ", "\t")],
)
@pytest.mark.parametrize("with_prj", [False, True])
def test_an_ascii_grid_in_degrees_at_60_north(tmp_path, text, with_prj):
    (tmp_path / "a.asc").write_bytes(text.encode())
    if with_prj:
        (tmp_path / "a.prj").write_text(CRS.from_epsg(4326).to_wkt(version="WKT1_ESRI"))
    read = read_elevation(tmp_path / "a.asc")
    assert read.heights[0].tolist() == [1, 2.5, 3] and read.nodata_count == 1
    assert read.cell == pytest.approx((55.8, 111.4), abs=0.05)
    assert any("no coordinate system" in note for note in read.assumed) != with_prj


def test_an_ascii_grid_that_is_cut_short(tmp_path):
    (tmp_path / "a.asc").write_text(ASC[:-7])
    assert "cut short" in refused(tmp_path / "a.asc")


GRID = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("hole", ["nan", "NaN", "null", "inf", "-inf"])
def test_an_ascii_grid_with_words_for_holes(tmp_path, monkeypatch, encoding, hole):
    monkeypatch.setattr(
        "terrain_demo.terrain.dem.formats.source.CHUNK", len(GRID) + 10
    )  # which ends within a word
    (tmp_path / "a.asc").write_text(f"\ufeff{GRID}1000 2000 3000\n{hole} 5000 6000", encoding=encoding)
    read = read_elevation(tmp_path / "a.asc")
    assert (read.low, read.high, read.nodata_count) == (1000, 6000, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GRID + "1 2 3\n4 N/A 6\n", "has 'N/A' where a height should be"),
        (GRID + "1 2 3 9\n4 5 6 9\n", "has 8 heights, where its header says 3 x 2"),
        (GRID.replace("2", "60000") + "1 2 3\n", "has 3 heights"),
    ],
)
def test_an_ascii_grid_that_would_be_misread(tmp_path, text, cause):
    (tmp_path / "a.asc").write_text(text)
    assert cause in refused(tmp_path / "a.asc")


@pytest.mark.parametrize("spacing", ["inf", "nan", "1e308"])
def test_an_absurd_spacing_is_not_used(tmp_path, spacing):
    (tmp_path / "a.asc").write_text(GRID.replace("30", spacing) + "1 2 3\n4 5 6\n")
    read = read_elevation(tmp_path / "a.asc")
    assert read.cell == (10, 10) and "no spacing from the file" in read.assumed[0]


def test_a_signalling_nan_is_a_hole(tmp_path):
    heights = LEVELS.astype("<f4")
    heights.view("<u4")[5, 5] = 0x7F800001
    heights.tofile(tmp_path / "a.r32")
    read = read_elevation(tmp_path / "a.r32")
    assert (read.low, read.high, read.nodata_count) == (LEVELS.min(), LEVELS.max(), 1)


def test_utf16_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(ascii_grid, "UTF16_LIMIT", 100)
    (tmp_path / "a.asc").write_text(ASC, encoding="utf-16")
    assert "for UTF-16. Save it as UTF-8" in refused(tmp_path / "a.asc")


def test_dted_bt_and_cog(tmp_path):
    heights = HILLS[:121, :121].astype(np.int16)
    source = write_gdal(tmp_path / "source.tif", heights, **degrees(7 - 1 / 240, 47 + 1 / 240, 1 / 120))
    for name, driver in (("a.dt0", "DTED"), ("a.bt", "BT"), ("a.tif", "COG")):
        rasterio.shutil.copy(source, tmp_path / name, driver)
        read = opened(tmp_path / name)
        np.testing.assert_array_equal(heights_of(read.land), heights)
        assert read.facts["centre"] == pytest.approx([46.5, 7.5])
    whole = (tmp_path / "a.bt").read_bytes()
    (tmp_path / "a.bt").write_bytes(whole[:62] + struct.pack("<f", 0.5) + whole[66:])
    assert opened(tmp_path / "a.bt").facts["max"] == heights.max() / 2


def test_an_erdas_aux_counts_as_it_does_in_gdal(tmp_path):
    source = write_gdal(tmp_path / "b.tif", HILLS[:121, :121].astype("i2"), **degrees(7, 47, 1 / 120))
    rasterio.shutil.copy(source, tmp_path / "a.dt0", "DTED")
    write_gdal(tmp_path / "a.aux", LEVELS[:121, :121], "HFA", dependent_file="a.dt0", aux="yes", **UTM)
    with rasterio.open(tmp_path / "a.dt0") as dataset:
        assert CRS.from_wkt(read_elevation(tmp_path / "a.dt0").placement.crs) == dataset.crs == UTM["crs"]
    assert tmp_path / "a.aux" in opened(tmp_path / "a.dt0").sources


def test_a_grid_in_feet_has_its_heights_in_feet_unless_it_says(tmp_path):
    place = {"crs": "EPSG:2263", "transform": Affine(10, 0, 1e6, 0, -10, 2e5)}
    assert read_elevation(write_gdal(tmp_path / "a.tif", HILLS, **place)).high == pytest.approx(
        304.8, abs=0.01
    )
    assert (
        read_elevation(write_gdal(tmp_path / "b.tif", HILLS, attributes={"units": ["m"]}, **place)).high
        == 1000
    )


def test_mars_has_its_own_size_and_no_sea(tmp_path):
    mars = {**degrees(10, 0.64, 0.01), "crs": "+proj=longlat +R=3396190"}
    read = opened(write_gdal(tmp_path / "a.tif", HILLS * 4 - 3000, **mars))
    assert read.land.cell == pytest.approx((592.7, 592.7), abs=0.1)
    assert read.globe is None and read.facts["sea_level"] is None


@pytest.mark.parametrize(("name", "side"), [("a.png", "a.pgw"), ("a.tif", "a.TFW"), ("a.jpg", "a.jgw")])
def test_a_world_file_and_a_prj_place_a_map(tmp_path, name, side):
    file = write(tmp_path / name, LETTER_F)
    (tmp_path / side).write_bytes(b"\xef\xbb\xbf30\r\n0\r\n0\r\n-20,0\r\n500000\r\n80\r\n\r\n")
    assert opened(file).land.cell == (30, 20) and opened(file).globe is None
    (tmp_path / "a.prj").write_text(CRS.from_epsg(32633).to_wkt(version="WKT1_ESRI"))
    read = opened(file)
    assert np.ravel(read.globe.to_degrees(np.zeros(1), np.zeros(1))) == pytest.approx([0, 15], abs=1e-9)
    assert {each.name for each in read.sources} == {name, side, "a.prj"}
    (tmp_path / "a.prj").write_text("UTM, I think")
    assert "a.prj: is not a coordinate system" in refused(file)
    (tmp_path / side).write_text("30\n0\n0")
    assert f"{side}: is not six numbers" in refused(file)


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".bmp", ".tga"])
def test_an_image_too_large_to_decode_whole_reads_the_same(tmp_path, monkeypatch, suffix):
    file = write(tmp_path / f"a{suffix}", np.dstack([(LEVELS >> 8).astype(np.uint8)] * 3))
    whole = read_elevation(file, height_range=255).heights
    monkeypatch.setattr(picture, "MAX_DECODED_WHOLE", 0)
    np.testing.assert_allclose(read_elevation(file, height_range=255).heights, whole, atol=suffix == ".jpg")
    file.write_bytes(file.read_bytes()[:-500])
    assert "cut short" in refused(file)


def test_srtm_tiles_in_a_folder_of_other_things_with_ocean_between(tmp_path):
    north, east = np.ogrid[1200:-1201:-1, -1200:1201]
    island = np.maximum(900 - np.hypot(north - 1000, east), 0).astype(">i2")
    (tmp_path / "N21W160.hgt").write_bytes(island[:1201, :1201].tobytes())
    (tmp_path / "N20W160.hgt.gz").write_bytes(gzip.compress(island[1200:, :1201].tobytes(), 1))
    with zipfile.ZipFile(tmp_path / "download (1).zip", "w") as archive:
        archive.writestr("tiles/N21W159.hgt", island[:1201, 1200:].tobytes())
        archive.writestr("__MACOSX/tiles/._N21W159.hgt", "junk")
    (tmp_path / "readme.txt").write_text("hello")
    (tmp_path / "N21W160.jpg").write_text("a broken preview")
    read = opened(tmp_path)
    np.testing.assert_array_equal(heights_of(read.land), island)
    assert read.facts["centre"] == pytest.approx([21, -159]) and read.facts["sea_level"] == 0


def tile(folder, name, heights, column, row, size=1):
    place = Affine(30 * size, 0, 500000 + 30 * column, 0, -20 * size, 5000000 - 20 * row)
    return write_gdal(folder / name, heights, crs=UTM["crs"], transform=place)


def test_a_gap_inland_is_filled_and_masks_are_left_out(tmp_path):
    tile(tmp_path, "b.tif", HILLS[:70, :50], 0, 0)
    tile(tmp_path, "a.tif", HILLS[:70, 45:], 45, 0)
    tile(tmp_path, "c.tif", HILLS[70:, :50], 0, 70)
    tile(tmp_path, "c_num.tif", HILLS[70:, :50] * 0, 0, 70)
    tile(tmp_path, "shaded.tif", np.zeros((128, 128), np.uint8), 0, 0)
    tile(tmp_path, "photo.tif", np.stack([HILLS / 4, HILLS / 5, HILLS / 9]).astype(np.uint8), 0, 0)
    read = opened(tmp_path)
    heights = heights_of(read.land)
    assert np.array_equal(heights[:70], HILLS[:70]) and np.array_equal(heights[:, :50], HILLS[:, :50])
    assert heights.min() >= 100 and read.facts["nodata_count"] == 58 * 78 and read.facts["sea_level"] is None


def test_a_coarser_tile_is_resampled(tmp_path):
    slope = np.add.outer(np.arange(200.0) * 2, np.arange(120.0))
    coarse = slope[:, :60].reshape(100, 2, 30, 2).mean(axis=(1, 3))
    read = opened(tile(tmp_path, "a.tif", coarse, 0, 0, 2), tile(tmp_path, "b.tif", slope[:, 60:], 60, 0))
    assert read.land.cell == (30, 20) and read.facts["nodata_count"] == 0
    np.testing.assert_allclose(heights_of(read.land)[1:-1, 1:], slope[1:-1, 1:], atol=0.51)


def test_a_tile_in_another_system_lands_in_its_place(tmp_path):
    peak = np.full((60, 60), 200.0)
    peak[29:32, 19:22] = 500
    peak[30, 20] = 900
    (west,), (north,) = transform(UTM["crs"], "EPSG:4326", [503800], [5000000])
    other = write_gdal(tmp_path / "b.tif", peak, **degrees(west, north, 0.0005))
    read = opened(tile(tmp_path, "a.tif", HILLS / 10, 0, 0), other)
    x, y = read.globe.to_map(np.array([north - 30.5 * 0.0005]), np.array([west + 20.5 * 0.0005]))
    assert read.land.ground(x, y) > 700


def test_tiles_meet_across_the_date_line(tmp_path):
    write_gdal(tmp_path / "e.tif", HILLS[:, :64], **degrees(179, -16, 1 / 64))
    write_gdal(tmp_path / "w.tif", HILLS[:, 64:], **degrees(-180, -16, 1 / 64))
    read = opened(tmp_path)
    np.testing.assert_array_equal(heights_of(read.land), HILLS)
    x, y = read.globe.to_map(np.array([-17.0]), np.array([-179.5]))
    assert x / read.land.cell[0] == pytest.approx(95.5)
    assert read.globe.to_degrees(x, y)[1] == pytest.approx(-179.5)


def test_files_that_make_no_one_map_say_why(tmp_path):
    first = tile(tmp_path, "a.tif", HILLS, 0, 0)
    assert "lies far from" in refused(first, tile(tmp_path, "far.tif", HILLS, 5000, 0))
    assert "same ground" in refused(first, tile(tmp_path, "twin.tif", HILLS, 0, 0))
    assert "b.npy: does not say where it lies" in refused(first, write(tmp_path / "b.npy", HILLS))
    assert "Put a .prj" in refused(first, write_gdal(tmp_path / "c.tif", HILLS, transform=UTM["transform"]))


def test_zips_with_side_files_with_nothing_and_damaged(tmp_path):
    file = tmp_path / "a.zip"
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.prj", CRS.from_epsg(32633).to_wkt())
    assert "holds no heightmap" in refused(file)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("a.asc", ASC.replace("0.001", "25"))
    assert opened(file).land.cell == (25, 25) and opened(file).globe
    file.write_bytes(file.read_bytes().replace(b"1 2.5 3", b"1 7.5 3"))
    assert "damaged" in refused(file)
    file.write_bytes(file.read_bytes()[:-30])
    assert "cut short" in refused(file)
