import re

import numpy as np
import pytest

from terrain_demo.capture.export import export_heights
from terrain_demo.errors import UserError
from terrain_demo.land.heightmap import Heightmap
from terrain_demo.settings import Settings
from terrain_demo.world.imported import import_map
from terrain_demo.world.world import open_world
from tests.support.lands import fractal
from tests.support.maps import UTM, degrees, heights_of, opened, write_gdal

pytestmark = pytest.mark.filterwarnings("error")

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
