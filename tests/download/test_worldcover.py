"""Land cover and satellite colour, read from cloud-optimised GeoTIFFs by range requests."""

import numpy as np
import pytest
import rasterio

import terrain_demo as td
from terrain_demo.download import worldcover
from terrain_demo.download.order import Order
from terrain_demo.download.place import Box
from terrain_demo.download.services import Services
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world
from tests.support import maps
from tests.support.services import PEAK, stripes


def layers(box, with_satellite=False):
    return Order(Services.of(Settings()), Box(*box), None, not with_satellite, with_satellite).fetch()


def read(file):
    """Return a GeoTIFF's bands, and its pixels' latitudes and longitudes."""
    with rasterio.open(file) as dataset:
        a, _, c, _, e, f = dataset.transform[:6]
        rows, columns = (np.arange(side) + 0.5 for side in dataset.shape)
        return dataset.read(), (f + e * rows)[:, None], c + a * columns


@pytest.mark.parametrize(
    ("box", "options"),
    [
        ((5.9, 44.9, 6.8, 45.1), ()),  # over four files
        ((179.9, -16.1, 180.1, -16), (("compress", "lzw"), ("predictor", "yes"))),
        ((-180.1, 0.1, -179.9, 0.2), (("bigtiff", "yes"),)),
    ],
)
def test_cover_is_the_files_own_pixels(server, box, options):
    server.cog_options = options
    classes, latitudes, longitudes = read(layers(box).cover)
    assert (classes[0] == stripes(latitudes, longitudes)).all()
    assert longitudes[0] - 0.003 < box[0] < box[2] < longitudes[-1] + 0.003
    assert all("Range" in headers for _, headers in server.asked)


def test_a_wide_area_takes_an_overview(server, monkeypatch):
    monkeypatch.setattr(worldcover, "_MAX_PIXELS", 300**2)
    classes, latitudes, longitudes = read(layers((6.5, 45.5, 7.5, 46.5)).cover)
    assert classes.shape == (1, 200, 200) and (classes[0] == stripes(latitudes, longitudes)).all()


def test_satellite_colour_is_tone_mapped_and_finer_in_the_middle(server, monkeypatch):
    server.cog_side = 2000
    box = 8.1, 46.1, 8.9, 46.9
    (red, _, blue, alpha), latitudes, longitudes = read(layers(box, True).satellite)
    assert ((red > blue) == (stripes(latitudes, longitudes) == 10)).all() and alpha.all()
    assert 60 < red.min() < 90 and 180 < red.max() < 215
    monkeypatch.setattr(
        worldcover, "IMAGERY", worldcover.IMAGERY._replace(budget_mb=server.sent / 1e6 * 0.35)
    )
    (red, _, blue, _), latitudes, longitudes = read(layers((*box[:3], 46.89), True).satellite)
    assert ((red > blue) == (stripes(latitudes, longitudes) == 10)).mean() > 0.99
    middle = red[len(red) // 2 - 40 : len(red) // 2 + 40, len(red) // 2 - 40 : len(red) // 2 + 40]
    assert len(np.unique(middle)) == 2 < len(np.unique(red[:80, :80]))  # the rim was enlarged


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (500, "answered 500"),
        (404, "has none for this place"),
        ("unmarked page", "range requests"),
        ("no ranges", "range requests"),
        ("short", "a block of the wrong length|not a tiled GeoTIFF"),
        ("spoilt", "a block that is damaged"),
    ],
)
def test_without_cover_the_flight_goes_on_says_so_and_tries_again(server, capsys, fault, cause):
    server.fault = lambda path: fault if path.startswith("/cover/") else None
    with td.Terrain(place=PEAK, radius=0.5) as land:
        (note,) = (each for each in land.info["assumed"] if each.startswith("There is no land cover"))
        assert any(each in note for each in cause.split("|")) and note in capsys.readouterr().err
        assert "WorldCover" not in str(land.info["credits"])
    server.fault = lambda path: None
    assert "WorldCover" in str(td.Terrain(place=PEAK, radius=0.5).info["credits"])


def one_class(code):
    return lambda latitude, longitude: np.full(np.broadcast(latitude, longitude).shape, code, np.uint8)


@pytest.mark.parametrize(
    ("code", "kind", "biome"),
    [(70, "snow", None), (90, "marsh", None), (60, "rock", "desert"), (0, None, None)],
)
def test_the_cover_and_the_biome_are_the_real_ones(server, code, kind, biome):
    server.cover = one_class(code)
    info = td.Terrain(place=(25.5, 8.5), radius=0.5).info
    assert next(iter(info["cover"]), None) == kind and biome in (None, info["biome"])
    assert td.Terrain(place=(25.5, 8.5), radius=0.5, cover="none").info["cover"] is None


def test_nothing_is_asked_beyond_worldcovers_range(server):
    assert "this near the pole" in layers((10, -75, 11, -74)).notes[0] and not server.asked


def test_a_users_own_map_gets_downloads_only_when_it_asks(server, tmp_path):
    file = maps.write_gdal(tmp_path / "map.tif", np.full((99, 99), 500, np.float32), **maps.UTM)
    plain = open_world(file, Settings())
    assert not server.asked and not plain.credits
    world = open_world(file, Settings(drape="satellite", cover="download"))
    assert server.paths("/cover/") and not server.paths("/tiles")
    assert world.fingerprints.ground == plain.fingerprints.ground and len(world.credits) == 1
    colours = world.land.paint(np.zeros(2), np.full(2, 30.0), 64).astype(int)
    latitudes, longitudes = world.globe.to_degrees(*np.meshgrid(*[(np.arange(64) + 0.5) * 30] * 2))
    assert ((colours[..., 0] > colours[..., 2]) == (stripes(latitudes, longitudes) == 10)).mean() > 0.97
    with pytest.raises(td.UserError, match='DRAPE "satellite" needs a map whose place on the Earth is known'):
        td.Terrain(np.zeros((9, 9)), drape="satellite")


def test_a_real_worldcover_file(server, samples):
    (file,) = (samples / "geo" / "worldcover").iterdir()
    server.cover, server.files[f"/cover/{file.name}"] = None, file.read_bytes()
    classes, latitudes, longitudes = read(layers((6.5, -0.05, 6.7, 0.2)).cover)
    with rasterio.open(file) as dataset:
        row, column = dataset.index(longitudes[0], latitudes[0, 0])
        expected = dataset.read(1, window=((row, 36000), (column, column + len(longitudes))))
    assert (classes[0, : len(expected)] == expected).all() and not classes[0, len(expected) :].any()
    assert {10, 80} <= set(np.unique(expected)) and server.sent < 400_000
