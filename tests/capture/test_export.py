import re

import numpy as np
import pytest
import rasterio
from rasterio.crs import CRS

from terrain_demo.base.errors import UserError
from terrain_demo.capture.export import export_heights, files_written
from terrain_demo.cli import main
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.imported import import_map
from terrain_demo.world.world import open_world
from tests.support.lands import fractal
from tests.support.maps import UTM, degrees, heights_of, opened, write_gdal

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("error")]

HILLS = fractal((41, 67), 900) - 200


def with_printed_settings(file, printed):
    settings = Settings()
    for name, value in re.findall(r"--set (\w+)=(\S+)", printed):
        settings.set(name, value)
    return import_map([file], settings).land


@pytest.mark.parametrize("suffix", [".tif", ".png", ".r16"])
@pytest.mark.parametrize("place", [UTM, degrees(10, 60)])
def test_a_region_reads_back_with_its_heights_scale_and_place(tmp_path, suffix, place):
    world = open_world(write_gdal(tmp_path / "map.tif", HILLS, **place), Settings())
    region = np.array([[3, 5], [60, 40]]) * world.land.cell
    export_heights(world.land, tmp_path / f"out{suffix}", region, None, world.globe)
    back = opened(tmp_path / f"out{suffix}")
    np.testing.assert_allclose(heights_of(back.land), HILLS[:36, 3:61], atol=0.51 * (back.facts["step"] or 0))
    assert (back.facts["step"] or 0) <= 900 / 65535
    assert back.land.cell == pytest.approx(world.land.cell, rel=1e-4)
    np.testing.assert_allclose(back.globe.to_degrees(0, 0), world.globe.to_degrees(*region[0]), rtol=1e-10)


@pytest.mark.parametrize("suffix", [".npy", ".tif", ".png", ".r16"])
@pytest.mark.parametrize("heights", [HILLS, HILLS * 0 + 7], ids=["hills", "flat"])
def test_the_printed_settings_and_scale_are_enough(tmp_path, suffix, heights):
    file, land = tmp_path / f"out{suffix}", Heightmap(heights, (0.01, 0.01))
    printed = export_heights(land, file, np.array([[0, 0], [0.66, 0.4]]), None)
    back = with_printed_settings(file, printed)
    assert back.cell == pytest.approx(land.cell)
    np.testing.assert_allclose(heights_of(back), heights, atol=0.007)
    if base := re.search(r"height = (\S+) m", printed):
        file.with_name(f"{file.name}.aux.xml").unlink()
        bare = heights_of(with_printed_settings(file, printed))
        np.testing.assert_allclose(bare + float(base[1]), heights, atol=0.007)


def test_between_samples_it_follows_the_triangles(tmp_path):
    land = Heightmap(np.array([[0, 8], [0, 0]], np.float32), (10.0, 10.0))
    export_heights(land, tmp_path / "a.npy", np.array([[0.0, 0], [10, 10]]), 5)
    assert np.load(tmp_path / "a.npy").tolist() == [[0, 4, 8], [0, 4, 4], [0, 0, 0]]


def test_if_the_side_file_cannot_be_written_the_old_export_stays(tmp_path):
    (tmp_path / "a.png").write_text("old")
    (tmp_path / "a.png.aux.xml").mkdir()
    with pytest.raises(UserError, match="cannot be written"):
        export_heights(Heightmap(HILLS, (1.0, 1.0)), tmp_path / "a.png", np.array([[0.0, 0], [9, 9]]), None)
    assert (tmp_path / "a.png").read_text() == "old" and len(list(tmp_path.iterdir())) == 2


@pytest.fixture
def three_tiles(tmp_path, monkeypatch):
    """A folder of tiles with the south-east one missing."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiles").mkdir()
    for column, row in ((0, 0), (20, 0), (0, 20)):
        place = UTM | {"transform": UTM["transform"] @ rasterio.Affine.translation(column, row)}
        write_gdal(tmp_path / "tiles" / f"{column}-{row}.tif", HILLS[row:, column:][:20, :20] + 900, **place)


def test_filled_holes_never_pass_for_data(three_tiles, tmp_path, capsys):
    (tmp_path / "world.yaml").write_text("map: {file: tiles}")
    for land in ("tiles", "world.yaml"):
        assert main(["export", land, "-o", "a.tif"]) == 0
        with rasterio.open("a.tif") as dataset:
            missing = dataset.read_masks(1) == 0
        assert missing[20:, 20:].all() and missing.sum() == 400
    assert main(["export", "tiles", "-o", "a.png"]) == 0
    assert "400 samples (25%), filled with made-up heights" in capsys.readouterr().out
    assert main(["export", "tiles", "-o", "b.tif", "--region=570,0,600,20", "--step", "10"]) == 0
    with rasterio.open("b.tif") as dataset:
        assert (dataset.read_masks(1)[0] == 0).tolist() == [False, True, True, True]


def test_an_export_may_not_join_the_tiles_that_it_came_from(three_tiles, tmp_path, capsys):
    assert main(["export", "tiles", "-o", "tiles/../tiles/whole.tif"]) == 2
    assert "would become one of the tiles" in capsys.readouterr().err
    assert len(list((tmp_path / "tiles").iterdir())) == 3


@pytest.mark.parametrize(
    ("name", "side", "text", "is_refused"),
    [
        ("k.png", "k.pgw", "5\n0\n0\n-5\n0\n0", True),
        ("k.r16", "k.hdr", "nrows 2\nncols 2\nnbits 16", True),
        ("k.tif", "k.tif.msk", "old", True),
        (
            "k.tif",
            "k.tif.aux.xml",
            "<PAMDataset><GeoTransform>0,5,0,0,0,-5</GeoTransform></PAMDataset>",
            True,
        ),
        ("k.tif", "k.tif.aux.xml", "<PAMDataset><Metadata/></PAMDataset>", False),
        ("k.tif", "k.tfw", "5\n0\n0\n-5\n0\n0", False),
        ("k.png", "k.prj", CRS.from_epsg(4326).to_wkt(), False),
    ],
    ids=range(7),
)
def test_beside_an_old_side_file_it_reads_back_right_or_is_refused(tmp_path, name, side, text, is_refused):
    (tmp_path / side).write_text(text)
    arguments = Heightmap(HILLS, (2.0, 2.0)), tmp_path / name, np.array([[0.0, 0], [132, 80]]), None
    if is_refused:
        with pytest.raises(UserError, match=side):
            export_heights(*arguments)
    else:
        export_heights(*arguments)
        assert opened(tmp_path / name).land.cell == (2, 2)
        assert set(tmp_path.iterdir()) == {tmp_path / side, *files_written(tmp_path / name)}


@pytest.mark.parametrize("suffix", [".tif", ".png"])
def test_a_map_of_depths_in_feet_is_exported_as_heights_in_metres(tmp_path, suffix):
    place = UTM | {"crs": "EPSG:26918+6358"}
    world = open_world(write_gdal(tmp_path / "map.tif", HILLS + 300, **place), Settings())
    export_heights(world.land, tmp_path / f"out{suffix}", world.bounds, None, world.globe)
    back = opened(tmp_path / f"out{suffix}")
    np.testing.assert_allclose(heights_of(back.land), (HILLS + 300) * -1200 / 3937, atol=0.01)


def test_an_export_by_the_first_release_is_in_metres_whatever_its_vertical_axis(tmp_path):
    np.arange(4, dtype="<u2").tofile(tmp_path / "a.r16")
    (tmp_path / "a.r16.aux.xml").write_text(
        f"<PAMDataset><SRS>{CRS.from_string('EPSG:2263+6360').to_wkt()}</SRS>"
        "<GeoTransform>1e6, 10, 0, 2e5, 0, -10</GeoTransform>"
        '<Metadata><MDI key="RAW_WIDTH">2</MDI></Metadata>'
        '<PAMRasterBand band="1"><Offset>50</Offset><Scale>1.0</Scale></PAMRasterBand></PAMDataset>'
    )
    assert heights_of(opened(tmp_path / "a.r16").land).tolist() == [[50, 51], [52, 53]]
