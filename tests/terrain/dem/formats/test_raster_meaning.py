"""Formats by content, and what a raster's metadata and side files say about its heights."""

import gzip
import struct
import zipfile

import h5py
import numpy as np
import OpenEXR
import pytest
import rasterio.shutil
import rasterio.warp
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS
from rasterio.transform import Affine

from terrain_demo.settings import Settings
from terrain_demo.terrain.dem import raster_buffer as sheet
from terrain_demo.terrain.dem.elevation import read_elevation
from terrain_demo.world.info import describe
from terrain_demo.world.world import open_world
from tests.support.lands import fractal
from tests.support.maps import UTM, degrees, heights_of, in_colours, opened, refused, write, write_gdal

pytestmark = pytest.mark.filterwarnings("error")

HILLS = fractal((80, 70), 500).round() + 100
LEVELS = fractal((200, 200), 65535)[:129, :129].astype(np.uint16)
SQUARE = {"crs": "EPSG:32633", "transform": Affine(30, 0, 500010, 0, -30, 5000010)}
VOID = np.zeros(HILLS.shape, bool)
VOID[60:70, 10:30] = True


@pytest.fixture(autouse=True)
def short_strips_and_no_noise(monkeypatch, capfd):
    monkeypatch.setattr(sheet, "STRIP_SAMPLES", 1)
    yield
    assert tuple(capfd.readouterr()) == ("", "")


def aux_xml(file, band="", dataset=""):
    text = f'<PAMDataset>{dataset}<PAMRasterBand band="1">{band}</PAMRasterBand></PAMDataset>'
    file.with_name(f"{file.name}.aux.xml").write_text(text)
    return file


def converted(folder, name, driver, dtype="f4", **options):
    (folder / "map").mkdir()
    source = write_gdal(folder / "source.tif", HILLS.astype(dtype), **SQUARE)
    rasterio.shutil.copy(source, folder / "map" / name, driver, **options)
    return folder / "map" / name


FORMATS = [
    ("a.xyz", "XYZ", "f4", {}),
    ("a.nc", "netCDF", "f4", {}),
    ("a.nc", "netCDF", "i2", {"format": "NC4"}),
    ("a.img", "HFA", "f4", {}),
    ("a.img", "HFA", "f4", {"use_spill": "YES"}),
    ("a.bil", "EHdr", "i2", {}),
    ("a.flt", "EHdr", "f4", {}),
    ("a.raw", "ENVI", "i2", {}),
    ("a.gpkg", "GPKG", "f4", {}),
    ("a.jp2", "JP2OpenJPEG", "i2", {"reversible": "YES", "quality": 100}),
    ("a.sdat", "SAGA", "f4", {}),
    ("a.rst", "RST", "f4", {}),
    ("a.grd", "GS7BG", "f4", {}),
    ("a.grd", "RRASTER", "f4", {}),
    ("a.cog", "COG", "f4", {}),
    ("a.png", "GTiff", "f4", {}),
    ("download", "GTiff", "f4", {}),
    ("a.txt", "AAIGrid", "f4", {}),
]


@pytest.mark.parametrize(("name", "driver", "dtype", "options"), FORMATS)
def test_a_format_reads_alone_in_a_folder_and_in_a_zip(tmp_path, name, driver, dtype, options):
    file = converted(tmp_path, name, driver, dtype, **options)
    (file.parent / "readme.txt").write_text("Surveyed in 1999, 12 3 4")
    with zipfile.ZipFile(tmp_path / "order", "w", zipfile.ZIP_DEFLATED) as archive:
        for each in file.parent.iterdir():
            archive.write(each, f"data/{each.name}")
    for given in (file, file.parent, tmp_path / "order"):
        read = opened(given)
        np.testing.assert_array_equal(heights_of(read.land), HILLS)
        assert read.land.cell == (30, 30) and (read.globe or driver == "XYZ")


@pytest.mark.parametrize(
    ("name", "driver", "dtype", "options"), FORMATS[1:]
)  # XYZ does not say how long it is
def test_a_format_that_is_cut_short_is_refused(tmp_path, name, driver, dtype, options):
    largest = max(
        (file := converted(tmp_path, name, driver, dtype, **options)).parent.iterdir(),
        key=lambda each: each.stat().st_size,
    )
    largest.write_bytes(largest.read_bytes()[: largest.stat().st_size * 2 // 5])
    assert name in refused(file)


def test_an_arcinfo_grid_is_a_folder(tmp_path):
    (folder := tmp_path / "grid").mkdir()
    rows, columns = HILLS.shape

    def with_header(body):
        return struct.pack(">6s18xi72x", b"\0\0\x27\x0a\xff\xff", (100 + len(body)) // 2) + body

    header = struct.pack(">8s8xii232x2d16x5i", b"GRID1.2", 2, 0, 30, 30, 1, 1, columns, 1, rows)
    (folder / "hdr.adf").write_bytes(header)
    (folder / "dblbnd.adf").write_bytes(struct.pack(">4d", 5e5, 5e6, 5e5 + 30 * columns, 5e6 + 30 * rows))
    (folder / "sta.adf").write_bytes(struct.pack(">4d", 100, 600, 350, 50))
    (folder / "prj.adf").write_text(
        "Projection UTM\nZone 33\nDatum WGS84\nZunits NO\nUnits METERS\nParameters\n"
    )
    (folder / "w001001x.adf").write_bytes(with_header(struct.pack(">2i", 50, 2 * HILLS.size)))
    (folder / "w001001.adf").write_bytes(
        with_header(struct.pack(">h", 2 * HILLS.size) + HILLS.astype(">f4").tobytes())
    )
    for given in (folder, folder / "w001001.adf"):
        read = opened(given)
        np.testing.assert_array_equal(heights_of(read.land), HILLS)
        assert read.globe and read.land.cell == (30, 30)


@pytest.mark.parametrize(
    ("name", "driver", "options"),
    [
        ("a.bag", "BAG", {}),
        ("a.hfz", "HF2", {"compress": "YES"}),
        ("a.ter", "Terragen", {"minuserpixelvalue": 0, "maxuserpixelvalue": 700}),
    ],
)
def test_formats_with_quirks_come_the_right_way_up(tmp_path, name, driver, options):
    file = converted(tmp_path, name, driver, **options)
    np.testing.assert_allclose(read_elevation(file).heights, HILLS, atol=0.05)


def test_a_folder_with_the_zip_that_it_came_from_and_a_document(tmp_path):
    file = write_gdal(tmp_path / "a.tif", HILLS, **UTM)
    picture = write(tmp_path / "images" / "height.png", LEVELS)
    for folder, name in ((tmp_path, "download.zip"), (picture.parent, "old.zip"), (picture.parent, "a.docx")):
        with zipfile.ZipFile(folder / name, "w") as archive:
            archive.write(*((file, "a.tif") if folder == tmp_path else (picture, "media/1.png")))
    (tmp_path / "notes.gz").write_bytes(b"\x1f\x8b\x08 cut short")
    assert opened(tmp_path).sources == [file] and opened(picture.parent).sources == [picture]


def test_usgs_dem(tmp_path):
    source = write_gdal(tmp_path / "a.tif", HILLS.astype("i2"), **degrees(7, 47, 1 / 1200))
    rasterio.shutil.copy(source, tmp_path / "a.dem", "USGSDEM")
    np.testing.assert_array_equal(read_elevation(tmp_path / "a.dem").heights, HILLS)
    assert opened(tmp_path).facts["format"] == "GeoTIFF, int16"  # the same map twice is one map


@pytest.mark.parametrize("name", ["a.tif", "a.png", "a.npy", "a.r16"])
def test_gzipped_and_misnamed_files(tmp_path, name):
    file = tmp_path / name
    LEVELS.tofile(file) if name == "a.r16" else write(file, LEVELS)
    (packed := tmp_path / f"{name}.gz").write_bytes(gzip.compress(file.read_bytes()))
    for given in (packed, file if name == "a.r16" else file.rename(tmp_path / "a.jpg")):
        np.testing.assert_array_equal(read_elevation(given, height_range=65535).heights, LEVELS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_xyz_as_a_spreadsheet_saves_it(tmp_path, encoding):
    lines = [f"{x * 5},{y * 5},{x + 10 * y}" for y in range(3) for x in range(4)]
    (tmp_path / "a.csv").write_text("\r\n".join(["x,y,z", *lines]), encoding=encoding)
    assert read_elevation(tmp_path / "a.csv").heights[:, 1].tolist() == [21, 11, 1]


def netcdf(file, **variables):
    with h5py.File(file, "w") as out:
        for name, values, unit in (("lat", np.arange(80), "north"), ("lon", np.arange(70), "east")):
            out[name] = values / 4
            out[name].make_scale(name)
            out[name].attrs["units"] = np.bytes_(f"degrees_{unit}")
        for name, attributes in variables.items():
            out[name] = HILLS[::-1]
            out[name].attrs.update({key: np.bytes_(value) for key, value in attributes.items()})
            for dimension, scale in zip(out[name].dims, ("lat", "lon"), strict=True):
                dimension.attach_scale(out[scale])
    return file


def test_netcdf_with_several_variables_in_feet_downwards(tmp_path):
    read = opened(netcdf(tmp_path / "a.nc", quality={}, depth={"positive": "down", "units": "feet"}))
    np.testing.assert_allclose(heights_of(read.land), HILLS * -0.3048, rtol=1e-6)
    assert read.facts["centre"] == pytest.approx([9.875, 8.625])
    assert "several rasters (rain, wind)" in refused(netcdf(tmp_path / "b.nc", rain={}, wind={}))


@pytest.mark.parametrize("channels", ["Y", "R", "RGB", "RGBA"])
def test_exr_and_float_tiff_from_0_to_1_are_levels(tmp_path, channels):
    unit = (LEVELS / 65535).astype("f4")
    OpenEXR.File({}, dict.fromkeys(channels, unit)).write(str(tmp_path / "a.exr"))
    for file in (tmp_path / "a.exr", write(tmp_path / "a.tif", unit)):
        np.testing.assert_allclose(read_elevation(file, height_range=900).heights, unit * 900, atol=1e-3)
    assert read_elevation(write_gdal(tmp_path / "marsh.tif", unit, **UTM)).high == unit.max()


def test_an_exr_that_is_cut_short(tmp_path, capfd):
    OpenEXR.File({}, {"Y": HILLS}).write(str(file := tmp_path / "a.exr"))
    whole = file.read_bytes()
    assert read_elevation(file).high == 600
    for length in (20, len(whole) // 2):
        file.write_bytes(whole[:length])
        assert "cut short" in refused(file)
    capfd.readouterr()  # the library's C core has its own say


@pytest.mark.parametrize(("name", "driver"), [("a.tif", "GTiff"), ("a.png", "PNG"), ("a.nc", "netCDF")])
def test_no_data_scale_and_unit_in_an_aux_xml(tmp_path, name, driver):
    source = write_gdal(tmp_path / "source.tif", np.where(VOID, 7, HILLS * 10).astype("u2"), **UTM)
    rasterio.shutil.copy(source, file := tmp_path / name, driver)
    band = "<Offset>5</Offset><Scale>0.1</Scale><UnitType>ft</UnitType>"
    read = opened(aux_xml(file, f"<NoDataValue>7</NoDataValue>{band}"))
    assert tmp_path / f"{name}.aux.xml" in read.sources
    if driver != "netCDF":  # whose own attributes come first
        np.testing.assert_allclose(heights_of(read.land)[~VOID], (HILLS[~VOID] + 5) * 0.3048, rtol=1e-6)
        assert read.facts["nodata_count"] == VOID.sum()


@pytest.mark.parametrize(("name", "driver"), [("a.tif", "GTiff"), ("a.png", "PNG")])
def test_a_mask_in_a_side_file(tmp_path, name, driver):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False):
        source = write_gdal(tmp_path / "b.tif", (HILLS * ~VOID).astype("u2"), mask=~VOID, **UTM)
        rasterio.shutil.copy(source, tmp_path / name, driver)
    read = opened(tmp_path / name, height_range=65535)
    assert tmp_path / f"{name}.msk" in read.sources
    assert read.facts["nodata_count"] == VOID.sum() and read.facts["min"] >= 100


def test_a_pngs_no_data_value_and_a_warped_maps_alpha(tmp_path):
    png = write_gdal(tmp_path / "a.png", (HILLS * ~VOID).astype("u2"), "PNG", nodata=0)
    bands = np.stack([HILLS * ~VOID, ~VOID * np.float32(255)])
    for file in (png, write_gdal(tmp_path / "b.tif", bands, alpha="YES", **UTM)):
        assert read_elevation(file).nodata_count == VOID.sum()


@pytest.mark.parametrize("where", ["tiff 1.0", "tiff 1.1", "prj", "aux"])
@pytest.mark.parametrize(("vertical", "factor"), [(5715, -1), (6360, 1200 / 3937), (6358, -1200 / 3937)])
def test_the_vertical_axis_counts_wherever_it_is_declared(tmp_path, where, vertical, factor):
    crs, file = CRS.from_string(f"EPSG:26918+{vertical}"), tmp_path / "a.tif"
    if where == "prj":
        file = write_gdal(tmp_path / "a.asc", HILLS, "AAIGrid", transform=SQUARE["transform"])
        file.with_suffix(".prj").write_text(crs.to_wkt(version="WKT1_ESRI"))
    elif where == "aux":
        aux_xml(write_gdal(file, HILLS, **UTM), dataset=f"<SRS>{crs.to_wkt()}</SRS>")
    else:
        write_gdal(file, HILLS, crs=crs, transform=UTM["transform"], geotiff_version=where[-3:])
    np.testing.assert_allclose(read_elevation(file).heights, HILLS * factor, rtol=1e-6)


def test_an_old_arcinfo_prj(tmp_path):
    file = write_gdal(tmp_path / "a.asc", HILLS, "AAIGrid", transform=SQUARE["transform"])
    prj = "Projection UTM\nZone 33\nDatum WGS84\nZunits FEET\nUnits METERS\nParameters\n"
    file.with_suffix(".prj").write_text(prj)
    read = opened(file)
    assert read.globe and read.facts["max"] == pytest.approx(600 * 0.3048)


@pytest.mark.parametrize("relief", [1, 9])
@pytest.mark.parametrize(
    "marks", [[-99999], [-999], [-8888], [-7654.5], [9999], [65535], [1e20], [-999, 32767]]
)
def test_an_undeclared_marker_is_a_hole_and_info_says_so(tmp_path, relief, marks):
    heights = HILLS * relief
    heights[VOID] = np.resize(marks, VOID.sum())
    world = open_world(write_gdal(tmp_path / "a.tif", heights, **UTM), Settings())
    assert (world.facts["min"], world.facts["max"]) == (
        HILLS[~VOID].min() * relief,
        HILLS[~VOID].max() * relief,
    )
    assert world.facts["nodata_count"] == VOID.sum() and f"exactly {marks[0]:g}" in describe(world)


def test_zeros_far_below_a_plateau_are_holes_but_real_extremes_stay(tmp_path):
    assert opened(write_gdal(tmp_path / "a.tif", (HILLS + 3000) * ~VOID, **UTM)).facts["min"] > 3000
    for heights in (HILLS * ~VOID, np.where(VOID, 3000, HILLS), HILLS * 2 - 1199, HILLS * 40 - 12000):
        assert opened(write_gdal(tmp_path / "b.tif", heights, **UTM)).facts["nodata_count"] == 0


def test_a_marked_collar_does_not_hide_the_tile_under_it(tmp_path):
    east = HILLS[:, 20:].copy()
    east[:, :10] = -999
    write_gdal(
        tmp_path / "a.tif", east, crs=UTM["crs"], transform=UTM["transform"] @ Affine.translation(20, 0)
    )
    write_gdal(tmp_path / "b.tif", HILLS[:, :40], **UTM)
    np.testing.assert_array_equal(heights_of(opened(tmp_path).land), HILLS)


@pytest.mark.parametrize("bend", [0, 0.1])
def test_control_points_place_a_map(tmp_path, bend):
    def place(column, row):
        return 500000 + 30 * column + bend * row**2, 5000000 - 30 * row

    heights = np.ones_like(HILLS)
    heights[39:42, 19:22] = 500
    points = [
        GroundControlPoint(row, column, *place(column, row)) for row in (0, 40, 80) for column in (0, 35, 70)
    ]
    read = opened(write_gdal(tmp_path / "a.tif", heights, gcps=points, crs=UTM["crs"]))
    longitude, latitude = rasterio.warp.transform(UTM["crs"], "EPSG:4326", *np.transpose([place(20.5, 40.5)]))
    assert read.land.ground(*read.globe.to_map(np.array(latitude), np.array(longitude))) > 450


def test_a_rotated_grid_is_never_mirrored(tmp_path):
    file = write_gdal(
        tmp_path / "a.tif", HILLS[::-1], crs=UTM["crs"], transform=Affine(30, -1, 5e5, 1, 30, 5e6)
    )
    np.testing.assert_array_equal(read_elevation(file).heights, HILLS)


@pytest.mark.parametrize(
    ("crs", "north", "cell"),
    [
        ("+proj=eqc +R=1737400", 1737400 * np.pi / 3, (50, 100)),
        ("+proj=stere +lat_0=90 +R=3396190", 0, (100, 100)),
    ],
)
def test_another_body_has_its_true_scale_and_nothing_grows(tmp_path, crs, north, cell):
    read = opened(
        write_gdal(tmp_path / "a.tif", HILLS, crs=crs, transform=Affine(100, 0, 0, 0, -100, north + 4000))
    )
    assert read.land.cell == pytest.approx(cell, rel=1e-3)
    assert not read.land.patch(np.arange(60) * 50.0, np.arange(60) * 100.0).forest.any()
    assert read.land.climate.snow_line > 5000 and read.facts["tree_line"] is None


@pytest.mark.parametrize(
    ("west", "east"),
    [
        (("EPSG:4269", 179), ("EPSG:4269", -180)),
        (("EPSG:4326", 179), ("EPSG:4269", -180)),
        (("EPSG:4269", 359), ("EPSG:4269", 0)),
    ],
)
@pytest.mark.parametrize("names", ["ab", "ba"])
def test_tiles_meet_across_a_seam_in_longitude(tmp_path, west, east, names):
    for name, (crs, longitude), part in zip(names, (west, east), np.hsplit(HILLS, 2), strict=True):
        write_gdal(tmp_path / f"{name}.tif", part, **degrees(longitude, 52, 1 / 35) | {"crs": crs})
    np.testing.assert_array_equal(heights_of(opened(tmp_path).land), HILLS)


def test_web_and_utm_tiles_meet_across_the_antimeridian(tmp_path):
    for x, part in zip((255, 0), np.hsplit(HILLS[:35], 2), strict=True):
        write(tmp_path / "web" / f"8-{x}-140.png", in_colours(part, "terrarium"))
    np.testing.assert_array_equal(heights_of(opened(tmp_path / "web").land), HILLS[:35])
    fine = write_gdal(tmp_path / "a.tif", HILLS, **degrees(179.93, 0.04, 0.001))
    zone_1 = write_gdal(
        tmp_path / "b.tif", HILLS, crs="EPSG:32601", transform=Affine(150, 0, 166000, 0, -150, 6000)
    )
    read = opened(fine, zone_1)
    assert 160 < read.facts["width"] < 170 and read.facts["nodata_count"] < 2500


@pytest.mark.parametrize(
    "pattern", ["Height_x{x}_y{y}.png", "map_01_Y{y:02}_X{x:02}.r16", "out_x{x}_y{y}.tif"]
)
@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize("y_is_up", [False, True])
def test_a_generators_tile_set(tmp_path, pattern, is_shared, y_is_up):
    whole = LEVELS[: 128 + is_shared, : 128 + is_shared]
    for x, y in np.ndindex(2, 2):
        part, file = (
            whole[y * 64 :, x * 64 :][: 64 + is_shared, : 64 + is_shared],
            tmp_path / pattern.format(x=x, y=y ^ y_is_up),
        )
        part.tofile(file) if file.suffix == ".r16" else write(
            file, part / 65535 if file.suffix == ".tif" else part
        )
        if file.suffix == ".png":
            write(tmp_path / f"Flow_x{x}_y{y}.png", part.T)
    read = opened(tmp_path, height_range=65535)
    np.testing.assert_allclose(heights_of(read.land), whole, atol=0.01)
    assert read.land.cell == (10, 10)
