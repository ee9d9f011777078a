"""One band of data is coloured by its values, and a grey photograph is not."""

import matplotlib
import numpy as np
import pytest
from PIL import Image

import terrain_demo as td
from terrain_demo.hud.legend import figure
from terrain_demo.terrain.colour_scale import Colouring
from terrain_demo.terrain.dem import cache
from terrain_demo.terrain.dem.formats.drape_array import DrapeArray
from tests.support.maps import UTM, opened, write_gdal

pytestmark = pytest.mark.filterwarnings("error")

SHARES = np.tile(np.linspace(0, 1, 64), (64, 1))
CELL = np.array([30.0, 20.0])


@pytest.fixture
def seen(tmp_path):
    """Returns a drape's RGBA at each sample of a map with the same grid, and the map."""
    land = write_gdal(tmp_path / "land.tif", np.float32(SHARES.T * 100), **UTM)

    def seen(drape, **settings):
        read = opened(land, drape=drape if isinstance(drape, str) else str(drape), **settings)
        return read.land.paint(-CELL / 2, CELL, 64)[::-1].astype(int), read

    return seen


def coloured(name, shares):
    return matplotlib.colormaps[name](shares, bytes=True).astype(int)


@pytest.mark.parametrize("is_cached", [False, True])
def test_values_get_their_colours_and_no_data_is_clear(tmp_path, monkeypatch, seen, is_cached):
    monkeypatch.setattr(cache, "MAX_IN_MEMORY", 1000 if is_cached else 10**6)
    values = np.int16(np.rint(SHARES * 630) - 100)
    values[:8] = 999
    declared = {"scales": [0.1], "units": ["°C"]}
    file = write_gdal(tmp_path / "mean_heat.tif", values, nodata=999, attributes=declared, **UTM)
    colours, read = seen(file)
    scale = read.colour_scale
    assert (scale.low, scale.high, scale.title) == (-10, 53, "mean heat (°C)")
    np.testing.assert_allclose(colours[8:], coloured("viridis", SHARES[8:]), atol=4)
    assert not colours[:8, :, 3].any()
    colours, read = seen(file, drape_colours="rdbu_R", drape_range="0,20")
    np.testing.assert_allclose(colours[8:], coloured("RdBu_r", (SHARES[8:] * 63 - 10) / 20), atol=4)
    assert read.colour_scale.is_exceeded == (True, True)


@pytest.mark.parametrize(
    ("name", "white"), [("a.png", 255), ("a.png", 65535), ("a.tif", 255), ("a.tif", 65535)]
)
def test_a_grey_photograph_stays_one_until_colours_are_named(tmp_path, seen, name, white):
    file, grey = tmp_path / name, np.rint(SHARES * white).astype(np.min_scalar_type(white))
    write_gdal(file, grey, **UTM) if name == "a.tif" else Image.fromarray(grey).save(file)
    colours, read = seen(file)
    np.testing.assert_allclose(colours[..., :3], np.dstack([SHARES * 255] * 3), atol=1)
    assert read.colour_scale is None and "DRAPE_COLOURS" in " ".join(read.facts["assumed"])
    np.testing.assert_allclose(seen(file, drape_colours="magma")[0], coloured("magma", SHARES), atol=4)


def test_a_palette_keeps_its_colours_and_none_keeps_floats_grey(tmp_path, seen):
    palette = {0: (200, 10, 10, 255), 1: (10, 10, 200, 255)}
    file = write_gdal(tmp_path / "a.tif", np.uint8(SHARES > 0.5), palette=palette, **UTM)
    colours, read = seen(file, drape_colours="viridis")
    assert colours[9, [0, -1]].tolist() == [*map(list, palette.values())] and not read.colour_scale
    colours, read = seen(write_gdal(tmp_path / "b.tif", np.float32(SHARES), **UTM), drape_colours="none")
    assert not np.ptp(colours[..., :3], axis=2).any() and not read.colour_scale


def test_between_two_values_lie_the_scales_colours_and_outliers_take_none(seen):
    colours, _ = seen(DrapeArray([[0.0, 1.0]]), drape_colours="red,lime,blue")
    assert colours[0, :, 1].max() > 230
    values = SHARES.copy()
    values[0, 0] = 1e6
    scale = seen(DrapeArray(values))[1].colour_scale
    assert scale.high == 1 and scale.is_exceeded == (False, True)
    assert seen(DrapeArray(np.full((3, 3), 1e20)))[1].colour_scale.low < 1e20


def test_arrays_and_npy_files_are_drapes(tmp_path, seen):
    masked = np.ma.masked_where(SHARES.T < 0.2, np.uint8(np.rint(SHARES * 63)))
    np.save(tmp_path / "a.npy", masked.astype(float).filled(np.nan))
    colours = seen(DrapeArray(masked))[0]
    np.testing.assert_allclose(colours[20:], coloured("viridis", SHARES[20:]), atol=4)
    assert not colours[:10, :, 3].any() and np.array_equal(colours, seen(tmp_path / "a.npy")[0])
    picture = np.dstack([SHARES, SHARES.T, 0 * SHARES])
    for given in (picture, np.uint8(np.rint(picture * 255))):
        np.testing.assert_allclose(seen(DrapeArray(given))[0][..., :3], picture * 255, atol=1)


def test_world_files_take_the_settings_and_the_users_own_come_first(tmp_path, world_of):
    np.save(tmp_path / "a.npy", SHARES * 100 + 20)
    text = "map: {file: a.npy, height_scale: 3, drape: height, drape_colours: [red, blue], contours: 100ft}"
    world = world_of(text)
    assert (world.colour_scale.low, world.colour_scale.high, world.own_contours) == (20, 120, 30.48)
    assert world.colour_scale.colours[0].tolist() == [255, 0, 0]
    assert world_of(text, drape_colours="gray").colour_scale.colours[0].tolist() == [0, 0, 0]
    assert world_of(text, sea_level=150).colour_scale.low == 50
    endless = world_of("seed: 1\nland: {drape: height, drape_range: [0, 500], drape_title: Up, contours: 5}")
    assert (endless.colour_scale.high, endless.colour_scale.title, endless.own_contours) == (500, "Up", 5)
    with pytest.raises(td.UserError, match=r"line 2.*Did you mean viridis"):
        world_of("seed: 1\nland: {drape_colours: virdis}")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"drape_colours": "plazma"}, "Did you mean plasma"),
        ({"drape_colours": "red,bleu"}, "'bleu' is not a colour"),
        ({"drape_range": (5, 5)}, "lower first"),
        ({"drape_range": "0,inf"}, "lower first"),
        ({"contours": -5}, "metres from"),
        ({"contours": "nan"}, "metres from"),
        ({"drape": np.full((4, 4), np.nan)}, "has no data"),
        ({"drape": np.zeros((4, 4, 2))}, "drape cannot be an array"),
    ],
)
def test_bad_values_are_named_and_change_nothing(settings, cause):
    with td.Terrain(SHARES) as land:
        before = land.settings
        with pytest.raises(td.UserError, match=cause):
            land.set(**settings)
        assert land.settings == before


def test_figures_have_the_digits_that_their_scale_needs():
    cases = (1917.4, 115, 1917.4), (0.30000004, 0, 1), (-1e-17, -1, 1), (-2.5, -5, 5), (1.5e-9, 0, 3e-9)
    assert [figure(value, Colouring().scale(*ends, ends, "")) for value, *ends in cases] == [
        "1,917",
        "0.3",
        "0",
        "\N{MINUS SIGN}2.5",
        "1.5e\N{MINUS SIGN}09",
    ]
