"""A downloaded place has the source's heights, in position as well as value."""

import io

import numpy as np
import pytest
from PIL import Image

import terrain_demo as td
from benchmarks.place import ground_of
from terrain_demo.download import heights
from terrain_demo.download.place import Place
from terrain_demo.download.services import Services
from terrain_demo.settings import Settings
from terrain_demo.terrain.dem.formats.encodings import decoded
from terrain_demo.world.world import open_world
from tests.support.services import PEAK, elevation_tile, waves


def opened(latitude, longitude, radius, **settings):
    return open_world(Place("there", latitude, longitude, radius), Settings(cover="none", **settings))


def errors(world, ground, share=1.0):
    """The heights' errors at samples all over the land, or over a share of its width round the middle."""
    last = world.land.samples[0] - 1
    columns, rows = np.meshgrid(*[np.rint(last / 2 * (1 + share * np.linspace(-1, 1, 61))).astype(int)] * 2)
    places = world.globe.to_degrees(columns * world.land.cell[0], rows * world.land.cell[1])
    return np.abs(world.land.heights(columns, rows) - ground(*places))


@pytest.mark.parametrize("place", [PEAK, (-16.5, 179.995), (0, -180), (84.5, -40)])
def test_heights_lie_where_they_belong_even_by_the_date_line_and_the_pole(server, place):
    world = opened(*place, 1.5)
    assert np.percentile(errors(world, waves), 90) < 0.15  # a metre's shift would make it 0.7
    assert errors(world, waves).max() < 1
    assert world.bounds[1] == pytest.approx([3000, 3000]) and world.focus == (1500, 1500)
    assert np.ravel(world.globe.to_map(*np.array(place, float)[:, None])) == pytest.approx(
        [1500] * 2, abs=0.01
    )


def test_the_scale_is_true(server):
    latitudes, longitudes = opened(60, 10, 2).globe.to_degrees(
        np.array([0, 4000, 2000, 2000.0]), np.array([2000, 2000, 0, 4000.0])
    )
    # At 60 degrees on WGS84, a degree is 55,800 m east and 111,412 m north.
    assert (longitudes[1] - longitudes[0]) * 55_800 == pytest.approx(4000, abs=0.1)
    assert (latitudes[3] - latitudes[2]) * 111_412 == pytest.approx(4000, abs=0.1)


def test_small_png_tiles_give_the_same_land(server):
    server.max_zoom = 13
    world = opened(*PEAK, 1.5, elevation_url=server.url + "/tiles/{z}/{x}/{y}.png")
    assert np.percentile(errors(world, waves), 90) < 0.15
    assert "U.S. Geological Survey" in world.credits[0].text


def ripples(latitude, longitude):
    return 1000 + 5 * np.sin(np.radians(latitude) * 6.37e6 / 5) + 0 * longitude  # 31 m from crest to crest


def test_the_middle_is_finest_when_the_budget_does_not_cover_all(server, monkeypatch):
    for name, value in (("MAX_CELLS", 1024), ("_WHOLE_TILES", 4), ("_ALL_TILES", 10)):
        monkeypatch.setattr(heights, name, value)
    server.ground, server.max_zoom = ripples, 17
    world = opened(46.01, 8.02, 1.9)
    assert errors(world, ripples, 0.1).max() < 0.1 < 0.5 < errors(world, ripples).max()
    assert len(server.paths("/tiles")) <= 10 and server.paths("/tiles/14") and not server.paths("/tiles/15")


@pytest.mark.parametrize("latitude", [0, 27, 46, 63, 80])
@pytest.mark.parametrize("pixels", [256, 512])
def test_a_default_download_keeps_to_its_budget(latitude, pixels):
    place = Place("there", latitude, 7.3)
    levels = heights._plan(place, heights._zoom_for_grid(place, pixels), pixels)
    assert 50 < sum(each.tiles.size for each in levels) * (pixels / 512) ** 2 <= 110


def test_a_missing_tile_and_a_hole_fall_back_to_the_parent(server):
    server.files["/tiles/12/2138/1457.webp"] = None
    holed = Image.open(io.BytesIO(elevation_tile(waves, 12, 2139, 1457, "webp")))
    holed.paste((0, 0, 0), (10, 10, 60, 60))
    holed.save(stream := io.BytesIO(), "webp", lossless=True, method=0, quality=0)
    server.files["/tiles/12/2139/1457.webp"] = stream.getvalue()
    world = opened(45.95, 8, 2)
    assert {*server.files} <= {*server.paths()} and server.paths("/tiles/11")
    assert errors(world, waves).max() < 12 and np.median(errors(world, waves)) < 0.05


def island(latitude, longitude):
    heights = 400 - 40_000 * np.hypot(latitude - 20.01, longitude + 157.03)
    return np.where(heights > 0, heights, np.nan)


def test_open_sea_is_sea(server, capsys):
    server.ground = island
    shore = opened(20.01, -157.03, 6)
    assert shore.facts["sea_level"] == 0 == shore.facts["min"] and shore.facts["max"] > 380
    assert "open sea" not in capsys.readouterr().err
    ocean = opened(20.5, -157.5, 3)
    assert ocean.facts["sea_level"] == 0 == ocean.facts["max"]
    assert "only open sea within 3 km" in capsys.readouterr().err


def test_a_sea_bed_with_no_shore_is_not_dry_land(server):
    server.ground = lambda latitude, longitude: waves(latitude, longitude) - 6000
    assert opened(*PEAK, 1).facts["sea_level"] == 0


def test_a_shallow_sea_is_sea_and_a_depression_is_not(server):
    server.ground = lambda latitude, longitude: (waves(latitude, longitude) - 1500) / 6
    with_depths = server.url + "/tiles/{z}/{x}/{y}.png"
    assert opened(54, 8, 2, elevation_url=with_depths).facts["sea_level"] == 0
    assert opened(36.25, -116.8, 2, elevation_url=with_depths).facts["sea_level"] is None


def test_a_server_with_nothing_is_not_the_sea_and_is_not_remembered(server):
    server.ground = None
    with pytest.raises(td.UserError, match=r"no tile there at any zoom.*bring an elevation file"):
        opened(*PEAK, 1)
    server.ground = waves
    assert opened(*PEAK, 1).facts["min"] > 900


def test_the_next_service_takes_over_whole(server, capsys):
    server.fault = lambda path: 500 if path.endswith("webp") else None
    urls = " ".join(f"{server.url}/tiles/{{z}}/{{x}}/{{y}}.{each}" for each in ("webp", "png"))
    world = opened(*PEAK, 1, elevation_url=urls)
    assert np.median(errors(world, waves)) < 0.2 and "Mapzen" in world.credits[0].text
    assert "answered 500 Internal Server Error. Trying the next service." in capsys.readouterr().err


def test_the_poles_are_refused_before_anything_is_asked(server):
    for place, advice in (((90, 0), "Instead"), ((-84.9, 0), "under 16.4 km")):
        with pytest.raises(td.UserError, match=rf"end at latitude 85\.05.*{advice}"):
            td.Terrain(place=place)
    assert not server.asked


def test_no_test_can_reach_a_real_service():
    assert not any(Services.of(Settings())[:5])


def test_real_mapterhorn_tiles(server, samples):
    server.ground = None
    for file in (samples / "geo" / "mapterhorn").glob("*/*/*.webp"):
        server.files["/tiles/" + "/".join(file.parts[-3:])] = file.read_bytes()
    tile = decoded(
        np.moveaxis(np.asarray(Image.open(samples / "geo/mapterhorn/11/1104/686.webp")), 2, 0)[:3],
        "terrarium",
    )
    row, column = np.mgrid[200:300, 200:300]
    latitude = np.degrees(np.arctan(np.sinh(np.pi * (1 - (686 + (row + 0.5) / 512) / 1024))))
    longitude = (1104 + (column + 0.5) / 512) / 2048 * 360 - 180
    world = opened(latitude.mean(), longitude.mean(), 2)
    found = world.land.ground(*world.globe.to_map(latitude.ravel(), longitude.ravel()))
    assert np.abs(found - tile[row, column].ravel()).mean() < 0.3


def test_tiles_cut_from_a_real_map_give_that_map(server, samples):
    server.ground, _ = ground_of(samples / "N44W072.hgt")
    source = np.fromfile(samples / "N44W072.hgt", ">i2").reshape(1201, 1201)
    row, column = np.mgrid[860:890, 820:850].reshape(2, -1)  # round the top of Mount Washington
    world = opened(44.27, -71.3, 2)
    found = world.land.ground(*world.globe.to_map(45 - row / 1200, column / 1200 - 72))
    assert (
        np.abs(found - source[row, column]).mean() < 0.5 < 10 < np.abs(found - source[row, column + 1]).mean()
    )
