"""A drape looks the same however its colours and its place are stored."""

import numpy as np
import pytest
import rasterio
import rasterio.shutil
from rasterio.control import GroundControlPoint
from rasterio.enums import ColorInterp

from terrain_demo.terrain.dem import cache
from terrain_demo.terrain.dem.formats import picture
from tests.support.lands import fractal
from tests.support.maps import UTM, opened, write_gdal

pytestmark = pytest.mark.filterwarnings("error")

SHADES = fractal((64, 64), 1)
PHOTO = np.stack([30 + 170 * SHADES, 40 + 150 * SHADES.T, 190 - 150 * SHADES]).astype(np.uint8)
INFRARED = (15 + 240 * SHADES[None, ::-1]).astype(np.uint8)
RIGHT = np.dstack([*PHOTO, np.full((64, 64), 255)])


@pytest.fixture(params=["in memory", "cached"])
def seen(request, tmp_path, monkeypatch):
    """Return a function that gives a drape's RGBA at each sample of a map with the same grid."""
    land = write_gdal(tmp_path / "land.tif", SHADES * 100, **UTM)
    if request.param == "cached":
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setattr(cache, "MAX_IN_MEMORY", 1000)
        monkeypatch.setattr(picture, "MAX_DECODED_WHOLE", 1000)

    def seen(drape):
        cell = np.array([30.0, 20.0])
        return opened(land, drape=str(drape)).land.paint(-cell / 2, cell, 64)[::-1].astype(int)

    return seen


@pytest.mark.parametrize(
    ("dtype", "scale", "offset"),
    [
        ("u2", 11.8, 0),
        ("u2", 42.8, 7273),
        ("i2", 11.8, -400),
        ("u2", 4, 0),
        ("f4", 0.3 / 255, 0),
        ("u4", 900, 0),
    ],
)
def test_satellite_values_are_stretched(tmp_path, seen, dtype, scale, offset):
    values = (PHOTO.astype(float) * scale + offset).astype(dtype)
    values[:, :8] = 0  # outside the scene
    values[:, 60:] = 1200 * scale + offset  # a cloud
    colours = seen(write_gdal(tmp_path / "a.tif", values, **UTM))
    assert np.abs(colours - RIGHT)[8:60].mean() < 22 and not colours[:8, :, 3].any()


@pytest.mark.parametrize(
    ("dtype", "white"), [("u2", 65535), ("u2", 65000), ("u2", 255), ("f4", 1), ("f8", 255)]
)
def test_a_finished_picture_in_a_wide_type_keeps_its_colours(tmp_path, seen, dtype, white):
    values = (PHOTO * (white / 255) + 1e-6).astype(dtype)
    np.testing.assert_allclose(seen(write_gdal(tmp_path / "a.tif", values, **UTM)), RIGHT, atol=2)


@pytest.mark.parametrize(
    "labels",
    [
        {"colorinterp": [ColorInterp.blue, ColorInterp.green, ColorInterp.red, ColorInterp.undefined]},
        {"descriptions": ["B2", "B3", "B4", "B8"]},
    ],
)
def test_bands_are_taken_by_their_labels(tmp_path, seen, labels):
    bands = np.vstack([PHOTO[::-1], INFRARED])
    file = write_gdal(tmp_path / "a.tif", bands, attributes=labels, photometric="MINISBLACK", **UTM)
    np.testing.assert_array_equal(seen(file), RIGHT)


def test_infrared_marked_as_alpha_is_opaque_and_real_alpha_is_not(tmp_path, seen):
    np.testing.assert_array_equal(
        seen(write_gdal(tmp_path / "a.tif", np.vstack([PHOTO, INFRARED]), **UTM)), RIGHT
    )
    for alpha in (np.tile(np.linspace(0, 255, 64), (64, 1)), (SHADES > 0.5) * 128, (SHADES > 0.5) * 255):
        for dtype in ("u1", "u2"):
            bands = np.vstack([PHOTO, alpha[None]]).astype(dtype)
            file = write_gdal(tmp_path / "b.tif", bands, photometric="RGB", alpha="YES", **UTM)
            np.testing.assert_allclose(seen(file)[..., 3], alpha, atol=1)


@pytest.mark.parametrize(("name", "driver"), [("a.tif", "GTiff"), ("a.png", "PNG"), ("a.jp2", "JP2OpenJPEG")])
def test_control_points_and_a_side_mask(tmp_path, seen, name, driver):
    wider = np.pad(PHOTO, ((0, 0), (10, 30), (20, 0)))
    corners = [(row, column) for row in (0, 104) for column in (0, 84)]
    points = [
        GroundControlPoint(row, column, *UTM["transform"] @ (column - 20, row - 10))
        for row, column in corners
    ]
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False):
        mask = np.tile(np.arange(84) < 60, (104, 1))
        source = write_gdal(tmp_path / "b.tif", wider, mask=mask, gcps=points, crs=UTM["crs"])
        options = {"reversible": "YES", "quality": 100} if name == "a.jp2" else {}
        rasterio.shutil.copy(source, tmp_path / name, driver, **options)
    (tmp_path / "b.tif.msk").replace(tmp_path / f"{name}.msk")
    colours = seen(tmp_path / name)
    np.testing.assert_allclose(colours[:, :40], RIGHT[:, :40], atol=1)
    assert not colours[:, 41:, 3].any()
