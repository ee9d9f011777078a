"""Layers are drawn where their coordinates say, from files and from arrays, and follow the ground."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from PIL import Image
from rasterio.crs import CRS

import terrain_demo as td
from terrain_demo.base.folders import SHIPPED
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.interpreter import Origin
from terrain_demo.console.saved_config import write_config
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world
from tests.support import layers as made
from tests.support.layers import HUT, SHAPES, feature
from tests.support.program import eventually

SMALL = {
    "size": (320, 180),
    "quality": "low",
    "fog": False,
    "draw_sky": False,
    "draw_props": False,
    "shadows": False,
}
FOCAL = 90 / np.tan(np.radians(30))
RED = {"colour": "red", "outline": "none"}


def red_in(picture):
    pixels = np.asarray(picture, int)
    return pixels[..., 0] - pixels[..., 1:].max(axis=2) > 120


def middle_of(picture):
    """Pixels right of the picture's centre, and above it."""
    rows, columns = np.nonzero(red_in(picture))
    return columns.mean() + 0.5 - 160, 90 - rows.mean() - 0.5


@pytest.fixture(scope="module")
def on_globe(tmp_path_factory):
    with td.Terrain(made.write_map(tmp_path_factory.mktemp("map")), **SMALL) as land:
        yield land


@pytest.mark.parametrize("form", ["file", "degrees", "metres", "shapely", "frame"])
def test_a_point_is_drawn_at_its_coordinates(on_globe, tmp_path, form):
    x, y = on_globe.locate(HUT[1], HUT[0])
    frame = SimpleNamespace(
        __geo_interface__=feature(made.in_system(SHAPES[0], 32632)), crs=CRS.from_epsg(32632)
    )
    data = {
        "file": {"file": made.write_geojson(tmp_path / "a.json", [feature(SHAPES[0])])},
        "degrees": {"points": [HUT]},
        "metres": {"points": np.array([x, y])},
        "shapely": {"features": SHAPES[0]},
        "frame": {"features": frame},
    }[form]
    picture = on_globe.render((x - 100, y - 50, 1000, 0, -90), layers=data | RED | {"size": 30})
    assert middle_of(picture) == pytest.approx((FOCAL * 100 / 500, FOCAL * 50 / 500), abs=0.3)


def test_an_area_has_a_fill_a_hole_and_an_edge(on_globe):
    camera = (*on_globe.locate(46.035, 7.035), 5500, 0, -90)
    plain = np.asarray(on_globe.render(camera), int)
    area = {
        "area": [*made.PARK, (np.nan, np.nan), *made.POND],
        "width": 8,
        "fill": "blue",
        "fill_opacity": 0.5,
    }
    picture = on_globe.render(camera, layers=area | RED)
    bluer, step = (np.asarray(picture, int) - plain)[90, :, 2], FOCAL * 77.2 / 5000  # pixels to 0.001 degree
    assert (
        abs(bluer[160]) < 3 and bluer[160 + round(10 * step)] > 40 and abs(bluer[160 + round(20 * step)]) < 3
    )
    assert red_in(picture)[90, [160 + int(each * step) for each in (-15, -5, 5, 15)]].all()


def test_a_line_follows_hills_height_scale_and_edits():
    heights = np.tile(60 * np.exp(-(((np.arange(65) - 32) / 6) ** 2)), (65, 1))
    line = {"line": [(0, 300), (640, 300)], "width": 8} | RED

    def top(land, **settings):
        rows = np.nonzero(red_in(land.render((320, -200, 100, 0, 0), **settings))[:, 160])[0]
        return 100 + (90 - rows.mean() - 0.5) * 500 / FOCAL

    with td.Terrain(heights, cell_size=10, layers=line, **SMALL) as land:
        assert (top(land), top(land, height_scale=2.5)) == pytest.approx((60, 150), abs=2.5)
        land.run("raise 320 300 80 50")
        assert top(land) == pytest.approx(land.height(320, 300), abs=2.5) and land.height(320, 300) > 100
        assert not red_in(land.render((320, -200, 100, 0, 0), layers=None)).any()


def test_names_become_labels(on_globe):
    camera, hut = (*on_globe.locate(46.04, HUT[0]), 1200, 0, -30), {"points": [HUT], "names": ["The hut"]}
    named, bare = (np.asarray(on_globe.render(camera, layers=hut | more)) for more in ({}, {"label": False}))
    assert (named != bare).any(axis=2)[:90].sum() > 60


def test_endless_land_takes_layers_and_its_tile_cache_tells_them_apart(tmp_path):
    (file := tmp_path / "w.yaml").write_text("seed: 1\nland: {hills: 0, mountains: 0}")
    square = {"area": shapely.box(-90, -90, 90, 90).exterior.coords, "fill_opacity": 1}
    with td.Terrain(file, view_distance=600, draw_water=False, **SMALL) as land:
        camera = 0, 0, land.height(0, 0) + 300, 0, -90
        centres = [red_in(land.render(camera, layers=each))[90, 160] for each in (square | RED, None)]
    assert centres == [True, False]


def test_a_crowded_layer_is_painted_far_off_and_arrives_over_live_frames(camera, tmp_path):
    np.save(file := tmp_path / "flat.npy", np.zeros((257, 257)))
    starts = np.random.default_rng(1).uniform(0, (3800, 7600), (20_000, 1, 2))
    lines = (starts + np.array([(0, 0), (30, 30), (np.nan, 0)])).reshape(-1, 2)
    settings = td.api.keywords.with_keywords(Settings(), {"cell_size": 30, "layers": {"line": lines} | RED})
    shot = camera(open_world(file, settings), quality="low", fog=False, draw_sky=False, draw_props=False)
    near, far = (3800, 3800, 400, 0, -90), (3800, 3800, 9000, 0, -90)

    def segments(is_live):
        shot.draw(near, is_live)
        builder = shot.engine.loaded.effects
        return sum(
            each.segments
            for each in builder.effects(shot.view, shot.view, 0, shot.engine.conditions, is_live).ribbons
        )

    eventually(lambda: segments(True))
    assert 0 < segments(True) == segments(False) < 16_000
    redness = (picture := shot.picture(far))[60:120, :, 0] - picture[60:120, :, 1]
    assert redness[:, 110:150].mean() > redness[:, 170:210].mean() + 30


def test_a_film_in_a_folder_knows_its_layers(on_globe, tmp_path):
    film = {"frames": 2, "antialias": 1, "size": (32, 18)}
    on_globe.video(tmp_path / "film", range=(0, 0), layers=np.array(made.TRAIL), **film)
    on_globe.video(tmp_path / "film", range=(1, 1), layers=made.TRAIL, **film)
    with pytest.raises(td.UserError):
        on_globe.video(tmp_path / "film", range=(1, 1), layers=made.PARK, **film)


@pytest.mark.parametrize(
    ("layers", "cause"),
    [
        (np.zeros((4, 5)), r"shape \(4, 5\)"),
        ({"line": made.TRAIL, "widht": 3}, "Did you mean width"),
        ({"colour": "red"}, "just one of"),
        ({"points": [HUT], "names": ["a", "b"]}, "2 names for 1 point"),
        ({"points": [(9e5, 9e5)]}, "wholly off the map"),
        (["a.kml", "b.kml"], "no such file"),
        (7, "takes numbers of shape"),
    ],
)
def test_bad_layers_are_refused_and_change_nothing(on_globe, layers, cause):
    with pytest.raises(td.UserError, match=cause):
        on_globe.set(layers=layers)
    assert on_globe.settings["layers"] == "none"


def test_the_console_takes_several_files_and_saves_them(tmp_path):
    (folder := tmp_path / "Smith, J").mkdir()
    files = [folder / "a, b.kml", folder / "c.gpx", folder / "d.shp"]
    files[0].touch()
    console, again = new_console(Settings()), new_console(Settings())
    console.run_script('LAYERS "a, b.kml" c.gpx,d.shp', "test", Origin(folder=folder))
    assert list(console.settings.layer_entries) == files
    write_config(console, saved := folder / "saved.cfg", False)
    again.run_cfg(saved)
    again.lands.start([])
    assert list(map(Path, again.settings.layer_entries)) == files


def test_the_manuals_examples_work(tmp_path, monkeypatch, world_of):
    _, world, program = re.findall(
        r"```\w*\n(.*?)```", (SHIPPED / "docs/layers.md").read_text("utf-8"), re.DOTALL
    )
    made.write_map(tmp_path)
    made.write_geojson(tmp_path / "trails.geojson", [feature(SHAPES[1])])
    made.write_geopackage(tmp_path / "park.gpkg", {"boundary": SHAPES[2:], "other": SHAPES})
    made.write_shapefile(tmp_path / "huts.shp", SHAPES[:1], 32632)
    assert [layer.contents for layer in world_of(world).layers] == ["1 line", "1 area", "1 point"]
    monkeypatch.chdir(tmp_path)
    exec(program.replace("cell_size=10", "cell_size=10, **SMALL"), {"SMALL": SMALL})
    assert red_in(Image.open("huts.png")).any()
