import json
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
import rasterio
from PIL import Image
from rasterio.transform import Affine

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.dem.elevation import read_elevation
from tests.support.maps import LETTER_F, UTM, opened, refused, write, write_gdal

pytestmark = pytest.mark.filterwarnings("error")

NOISE = np.random.default_rng(1).integers(0, 256, (64, 64), dtype=np.uint8)
ARC_SECONDS_AT_60N = Affine(1 / 3600, 0, 10, 0, -1 / 3600, 60)


@pytest.fixture(autouse=True)
def nothing_on_stderr(capfd):
    yield
    assert capfd.readouterr().err == ""


def refusal(file, **settings):
    with pytest.raises(UserError) as caught:
        read_elevation(file, **settings)
    assert str(caught.value).startswith(f"{file}: ")
    return str(caught.value).removeprefix(f"{file}: ")


@pytest.mark.parametrize(("name", "driver"), [("ramp.png", "PNG"), ("ramp.tif", "GTiff")])
@pytest.mark.parametrize("channels", ["g", "ga", "ggg", "ggga"])
def test_a_16_bit_ramp_keeps_every_level(tmp_path, name, driver, channels):
    ramp = np.arange(65536, dtype=np.uint16).reshape(256, 256)
    bands = np.stack([ramp if each == "g" else np.full_like(ramp, 999) for each in channels])
    land = read_elevation(write_gdal(tmp_path / name, bands, driver), height_range=65535)
    np.testing.assert_array_equal(land.heights, ramp)
    assert land.step == 1
    assert "16-bit" in land.format


@pytest.mark.parametrize(("name", "driver"), [("a.png", "PNG"), ("a.tif", "GTiff")])
@pytest.mark.parametrize("bits", [1, 2, 4])
def test_few_bits_still_reach_full_white(tmp_path, name, driver, bits):
    levels = (NOISE % 2**bits).astype(np.uint8)
    land = read_elevation(write_gdal(tmp_path / name, levels, driver, nbits=bits), height_range=30)
    assert land.step == 30 / (2**bits - 1)
    np.testing.assert_allclose(land.heights, levels * land.step)


@pytest.mark.parametrize("suffix", [".png", ".bmp", ".tga", ".tiff"])
@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_colour_gives_the_mean_and_reads_north_up(tmp_path, suffix, mode):
    image = Image.fromarray(LETTER_F)
    image.putpalette([30, 0, 0, 250, 200, 30])
    image.convert(mode).save(tmp_path / f"f{suffix}")
    land = read_elevation(tmp_path / f"f{suffix}", height_range=255, encoding="grey")
    np.testing.assert_allclose(land.heights, 10 + 150 * LETTER_F, atol=1e-4)


def test_a_tiff_whose_zero_is_white(tmp_path):
    file = write_gdal(tmp_path / "f.tif", LETTER_F * np.uint16(1000), photometric="MINISWHITE")
    heights = read_elevation(file, height_range=65535).heights
    np.testing.assert_array_equal(heights, 65535 - 1000.0 * LETTER_F)


def test_exif_rotation_is_followed(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 3  # upside down
    Image.fromarray(LETTER_F[::-1, ::-1] * 255).save(tmp_path / "f.jpg", exif=exif, quality=100)
    np.testing.assert_allclose(read_elevation(tmp_path / "f.jpg", 1, 1).heights, LETTER_F, atol=0.02)


@pytest.mark.parametrize("terrace", [1.3, 4, 8, 20])
@pytest.mark.parametrize("axis", [0, 1])
def test_an_8_bit_ramp_has_no_terraces(tmp_path, terrace, axis):
    levels = np.linspace(0, 255, round(255 * terrace) + 1).round().astype(np.uint8)
    levels = np.moveaxis(np.tile(levels, (5, 1)), 1, axis)
    land = read_elevation(write(tmp_path / "ramp.png", levels), height_range=2000)
    assert land.step == pytest.approx(2000 / 255)
    np.testing.assert_allclose(np.diff(land.heights, axis=axis), land.step / terrace, rtol=0.25)


def test_smoothing_brings_rolling_hills_nearer_the_truth(tmp_path):
    y, x = np.mgrid[:200, :200]
    hills = 100 + 30 * np.sin(x / 60) * np.cos(y / 90)
    levels = hills.round().astype(np.uint8)
    heights = read_elevation(write(tmp_path / "a.png", levels), height_range=255).heights
    assert (heights - hills).std() < (levels - hills).std()
    assert np.diff(heights - hills).std() < np.diff(levels - hills).std() / 3


def test_smoothing_moves_nothing_more_than_half_a_step(tmp_path):
    levels = NOISE // 64 + 100
    moved = read_elevation(write(tmp_path / "a.png", levels), height_range=255).heights - levels
    assert 0.4 < np.abs(moved).max() <= 0.5


def test_smoothing_leaves_flats_cliffs_and_peaks(tmp_path):
    levels = np.full((80, 80), 20, dtype=np.uint8)
    levels[:, 50:] = 25
    levels[20, 20], levels[60, 20], levels[79, 70] = 24, 0, 200
    heights = read_elevation(write(tmp_path / "a.png", levels), height_range=255).heights
    np.testing.assert_array_equal(heights, levels)


@pytest.mark.parametrize("name", ["a.npy", "a.tif"])
def test_a_metre_of_rise_at_3000_m_has_no_steps(tmp_path, name):
    ramp = np.tile(np.linspace(3000, 3001, 500), (2, 1))
    np.testing.assert_allclose(read_elevation(write(tmp_path / name, ramp)).heights, ramp, rtol=0, atol=2e-4)


@pytest.mark.parametrize("name", ["a.png", "a.npy", "a.tif"])
@pytest.mark.parametrize("shape", [(173, 300), (512, 512), (513, 513), (2, 2)])
def test_exact_extent_with_a_peak_in_the_last_row(tmp_path, name, shape):
    levels = np.full(shape, 7, dtype=np.uint8)
    levels[-1, -1] = 200
    heights = read_elevation(write(tmp_path / name, levels), height_range=255).heights
    np.testing.assert_array_equal(heights, levels)


@pytest.mark.parametrize("dtype", ["i1", ">i2", "u8", "f2", ">f8"])
def test_npy_of_any_real_type_and_order(tmp_path, dtype):
    land = read_elevation(write(tmp_path / "f.npy", np.asfortranarray(LETTER_F.astype(dtype))))
    np.testing.assert_array_equal(land.heights, LETTER_F)
    assert land.heights.dtype == np.float32 and land.heights.flags.c_contiguous and land.step is None


def test_defaults_are_stated_until_they_are_set(tmp_path):
    file = write(tmp_path / "f.png", LETTER_F * 255)
    land = read_elevation(file)
    assert (land.cell, land.high, land.format) == ((10, 10), 5, "PNG, 8-bit grey")
    assert "CELL_SIZE" in land.assumed[0] and "HEIGHT_RANGE" in land.assumed[1]
    land = read_elevation(file, cell_size=2, height_range=255, height_scale=3)
    assert (land.cell, land.high, land.heights.max(), land.step, land.assumed) == ((2, 2), 765, 765, 3, [])


def test_settings_on_a_file_in_metres(tmp_path):
    land = read_elevation(write_gdal(tmp_path / "f.tif", LETTER_F, **UTM), 5, height_range=99, height_scale=2)
    assert (land.cell, land.high) == ((5, 5), 2)
    assert "HEIGHT_RANGE is not used" in land.assumed[0]


@pytest.mark.parametrize("name", ["a.npy", "a.tif"])
@pytest.mark.parametrize("mark", [-32768, -9999, 3.4e38, -3.4e38, -1.7e308, np.nan, np.inf])
def test_holes_are_counted_and_filled_and_a_basin_is_kept(tmp_path, name, mark):
    ground = np.full((60, 60), 500.0)
    ground[50:, 50:] = -400
    holed = ground.copy()
    holed[0, 0] = holed[10:19, 10:20] = mark
    land = read_elevation(write(tmp_path / name, holed))
    assert (land.nodata_count, land.low, land.high) == (91, -400, 500)
    np.testing.assert_allclose(land.heights, ground, atol=1e-3)


def test_declared_and_masked_holes(tmp_path):
    declared = write_gdal(tmp_path / "a.tif", LETTER_F * 9, nodata=0, **UTM)
    masked = write_gdal(tmp_path / "b.tif", LETTER_F * 9, mask=LETTER_F > 0, **UTM)
    image = write_gdal(tmp_path / "c.tif", LETTER_F * 9, nodata=0)
    for file in (declared, masked, image):
        land = read_elevation(file, height_range=255)
        assert land.nodata_count == 12
        np.testing.assert_allclose(land.heights, 9, rtol=1e-6)


def test_a_wide_void_is_bridged_without_a_cliff(tmp_path):
    ground = np.tile(np.arange(301.0), (301, 1))
    holed = ground.copy()
    holed[50:250, 50:250] = np.nan
    heights = read_elevation(write(tmp_path / "a.npy", holed)).heights
    assert max(np.abs(np.diff(heights, axis=axis)).max() for axis in (0, 1)) < 3


@pytest.mark.parametrize("shape", [(2, 2), (2, 700), (333, 3), (301, 203)])
def test_one_valid_sample_fills_the_map(tmp_path, shape):
    holed = np.full(shape, np.nan)
    holed[-1, 1] = 42
    np.testing.assert_allclose(read_elevation(write(tmp_path / "a.npy", holed)).heights, 42, rtol=1e-5)


@pytest.mark.parametrize(
    ("crs", "transform", "cell"),
    [
        ("EPSG:4326", ARC_SECONDS_AT_60N, (15.50, 30.95)),
        (None, ARC_SECONDS_AT_60N, (15.50, 30.95)),
        (None, UTM["transform"], (30, 20)),
        ("EPSG:32633", UTM["transform"], (30, 20)),
        ("EPSG:32633", Affine(24, 12, 500000, 18, -16, 5000000), (30, 20)),
        ("EPSG:2263", Affine(10, 0, 1e6, 0, -10, 2e5), (3.048, 3.048)),
        ("EPSG:3857", Affine(100, 0, 0, 0, -100, 8399738), (50.13, 50.04)),
        ("EPSG:3857+5773", Affine(100, 0, 0, 0, -100, 8399738), (50.13, 50.04)),
        ("EPSG:4326", UTM["transform"] @ Affine.scale(10), (10, 10)),  # mislabelled, so of no use
    ],
)
def test_cells_are_true_metres(tmp_path, crs, transform, cell):
    land = read_elevation(write_gdal(tmp_path / "f.tif", LETTER_F, crs=crs, transform=transform))
    assert land.cell == pytest.approx(cell, rel=3e-4)
    assert any("CELL_SIZE" in note for note in land.assumed) == (crs is None or cell == (10, 10))


@pytest.mark.parametrize(("east", "south"), [(1, -1), (-1, 1)])
def test_mirrored_files_are_turned_north_up(tmp_path, east, south):
    transform = Affine(30 * east, 0, 500000, 0, -30 * south, 5000000)
    file = write_gdal(tmp_path / "f.tif", LETTER_F[::south, ::east], crs=UTM["crs"], transform=transform)
    heights = read_elevation(file).heights
    np.testing.assert_array_equal(heights, LETTER_F)
    assert heights.flags.c_contiguous


def test_scale_offset_and_feet(tmp_path):
    attributes = {"scales": [0.5], "offsets": [100], "units": ["ft"]}
    land = read_elevation(write_gdal(tmp_path / "f.tif", LETTER_F * 200, attributes=attributes, **UTM))
    assert (land.low, land.high) == pytest.approx((30.48, 60.96))


def test_compressed_big_endian_tiff(tmp_path):
    ground = NOISE.astype(np.int16) * 9 - 400
    file = write_gdal(tmp_path / "a.tif", ground, compress="lzw", predictor=2, endianness="big")
    np.testing.assert_array_equal(read_elevation(file).heights, ground)


def test_awkward_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("Höhe 山.TIF", "a#1!b.tif"):
        write_gdal(tmp_path / "f.tif", LETTER_F, **UTM).rename(name)
        np.testing.assert_array_equal(read_elevation(Path(name)).heights, LETTER_F)


def test_hgt_needs_its_name_and_its_size(tmp_path):
    ground = np.zeros((1201, 1201), dtype=">i2")
    ground[0, 5] = 300
    file = tmp_path / "n59e010.SRTMGL3.HGT"
    ground.tofile(file)
    land = read_elevation(file)
    assert land.heights[0, 5] == 300 and land.cell == pytest.approx((47.2, 92.8), abs=0.05)
    assert "N44W072.hgt" in refusal(file.rename(tmp_path / "newerer.hgt"))  # GDAL would put it at 0 N, 0 E
    file.write_bytes(ground.tobytes()[:-1])
    assert "1201 x 1201" in refusal(file)


def test_a_tiff_cannot_pull_in_other_files(tmp_path):
    source = write_gdal(tmp_path / "source.tif", LETTER_F, **UTM)
    vrt = (
        '<VRTDataset rasterXSize="4" rasterYSize="5">'
        '<Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>'
        f'<VRTRasterBand dataType="Byte" band="1"><SimpleSource><SourceFilename>{source}</SourceFilename>'
        "</SimpleSource></VRTRasterBand></VRTDataset>"
    )
    (tmp_path / "virtual.tif").write_text(vrt)
    assert "another kind" in refusal(tmp_path / "virtual.tif")
    (tmp_path / "f.tif.msk").write_text(vrt)
    file = write_gdal(tmp_path / "f.tif", LETTER_F, **UTM)
    assert read_elevation(file).nodata_count == 0


def test_missing_folder_and_unknown_suffix(tmp_path):
    assert "no such file" in refusal(tmp_path / "a.png")
    assert "holds no heightmap" in refusal(tmp_path)
    (tmp_path / "a.doc").write_text("A letter")
    assert "not a known kind of heightmap" in refusal(tmp_path / "a.doc")
    (tmp_path / "a.xyz").write_text("1 2 3")
    assert "regular grid" in refusal(tmp_path / "a.xyz")


@pytest.mark.parametrize("name", ["a.png", "deep.png", "a.jpg", "a.bmp", "a.tga", "a.tif", "a.npy"])
def test_empty_cut_short_and_wrong_kind(tmp_path, name):
    file = tmp_path / name
    if name == "deep.png":
        write_gdal(file, np.stack([NOISE * np.uint16(251)] * 3), "PNG")
    else:
        write(file, NOISE)
    whole = file.read_bytes()
    for content in (whole[:10], whole[:30], whole[: len(whole) // 2], b"<html>Not found</html>"):
        file.write_bytes(content)
        assert "cut short" in refusal(file)
    file.write_bytes(b"")
    assert "is empty" in refusal(file)


@pytest.mark.parametrize(
    ("name", "samples", "message"),
    [
        ("a.npy", np.zeros((4, 4, 3)), "2D"),
        ("a.npy", np.zeros((4, 4), dtype=complex), "integers or floats"),
        ("a.tif", np.zeros((4, 4), dtype=np.complex64), "integers or floats"),
        ("a.npy", np.zeros((4, 4), dtype=object), "array of numbers"),
        ("a.npy", np.zeros((1, 9)), "2 x 2"),
        ("a.png", np.zeros((9, 1), dtype=np.uint8), "2 x 2"),
        ("a.npy", np.full((4, 4), -9999), "no data"),
        ("a.npy", NOISE * -2e4, "1,000,000 m"),
    ],
)
def test_arrays_that_are_not_maps(tmp_path, name, samples, message):
    assert message in refusal(write(tmp_path / name, samples))


def test_the_height_limit_counts_the_scale(tmp_path):
    assert "HEIGHT_SCALE" in refusal(write(tmp_path / "a.npy", NOISE), height_scale=10000)


@pytest.mark.parametrize("side", [8194, 10000, 60000, 70000])  # Pillow is silent, warns, and refuses
def test_an_oversized_png_is_refused_from_its_header(tmp_path, side):
    file = write(tmp_path / "a.png", NOISE)
    whole = file.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + whole[24:29]
    file.write_bytes(whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:])
    assert "8193 x 8193" in refusal(file) if side < 65537 else "65537 x 65537" in refused(file)


def test_an_oversized_tiff_is_refused_from_its_header(tmp_path):
    options = {"dtype": "float32", "tiled": True, "sparse_ok": True, **UTM}
    rasterio.open(tmp_path / "a.tif", "w", "GTiff", 9000, 8000, 1, **options).close()
    assert "9000 x 8000" in refusal(tmp_path / "a.tif")


def test_plain_images_do_not_load_rasterio(tmp_path):
    script = (
        "import sys, pathlib; from terrain_demo.terrain.dem.elevation import read_elevation;"
        "read_elevation(pathlib.Path(sys.argv[1])); sys.exit('rasterio' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, write(tmp_path / "a.png", NOISE)], check=True)


def test_every_sample_matches_its_manifest(samples):
    files = json.loads((samples / "manifest.json").read_text(encoding="utf-8"))["files"]
    maps = [known for known in files if "min" in known]
    (drape,) = (known for known in files if known not in maps)
    assert len(maps) >= 11
    for known in maps:
        check_against_manifest(samples / known["name"], known)

    land = opened(samples / "irrlicht_height_rgb.bmp", drape=str(samples / drape["name"])).land
    colours = land.paint(np.zeros(2), np.full(2, 2550 / 128), 128)
    assert colours.mean(axis=(0, 1)) == pytest.approx([*drape["mean_rgb"], 255], abs=1)


def check_against_manifest(file, known):
    white = np.iinfo(known.get("dtype", "uint16")).max if known["units"] == "raw" else None
    heights, facts = read_elevation(file, height_range=white).heights, opened(file, height_range=white).facts
    decoder_slack = 1 if file.suffix == ".jpg" else 1e-4
    slack = decoder_slack + (0.5 if white == 255 else 0)

    for name in ("width", "height", "nodata_count", "min", "max"):
        assert facts[name] == pytest.approx(known[name], abs=decoder_slack), (file, name)
    filled_share = known["nodata_count"] / heights.size
    mean_slack = 0.001 + slack / 5 + filled_share * known["max"]
    assert heights.mean(dtype=float) == pytest.approx(known["mean"], abs=mean_slack), file
    corners = dict(zip(("NW", "NE", "SW", "SE"), heights[[0, 0, -1, -1], [0, -1, 0, -1]], strict=True))
    assert corners == pytest.approx(known["corners"], abs=slack), file
    for end in ("min", "max"):
        assert abs(heights[known[f"{end}_at"]["row"], known[f"{end}_at"]["col"]] - known[end]) <= slack, file
    if spacing := known["spacing_m"]:
        assert facts["cell_size"] == pytest.approx((spacing["x"], spacing["y"]), abs=0.001), file
        assert facts["centre"][0] == pytest.approx(known["centre_lat"], abs=1e-6), file
