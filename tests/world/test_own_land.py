"""A user's map through the whole program: world files, goto, GPX, tours, films and export."""

import json
from pathlib import Path

import numpy as np
import pytest
import rasterio
from PIL import Image

from terrain_demo.base.errors import UserError
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.path_file import read_path
from terrain_demo.camera.pilot import Pilot
from terrain_demo.cli import main
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.flight_commands import FlightCommands
from terrain_demo.console.interpreter import Line
from terrain_demo.hud.panels import Panel
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.world import imported
from terrain_demo.world.world import open_world
from tests.support import lands
from tests.support.camera import BARE, BARE_OPTIONS, holes

HEIGHTS = lands.fractal((201, 201), 500, slope=2.4) + 300
SMALL = ["--size", "96x64", "--exec", "TEXTURE_0 0; SHADOWS 0; QUALITY low"]


@pytest.fixture(autouse=True)
def alps(tmp_path, monkeypatch):
    """Its first sample is at 46.1 N, 7.9 E, and they lie a thousandth of a degree apart."""
    monkeypatch.chdir(tmp_path)
    write("alps.tif", HEIGHTS)


def write(name, heights):
    place = rasterio.Affine(0.001, 0, 7.8995, 0, -0.001, 46.1005)
    with rasterio.open(name, "w", "GTiff", 201, 201, 1, "EPSG:4326", place, "float32") as file:
        file.write(heights, 1)


def lattice(world):
    return world.land.heights(np.arange(201), np.arange(201)[::-1, None])


def test_a_world_file_holds_a_map_with_settings_props_and_markers(world_of, camera):
    held = "map: {file: alps.tif, cell_size: 10, height_scale: 2, sea_level: 700}\nland: {snow_line: 1234}\n"
    plain = world_of(held)
    assert np.array_equal(lattice(plain), np.maximum(2 * HEIGHTS, 700))
    assert (plain.land.cell, plain.land.climate.snow_line, bool(plain.globe)) == ((10, 10), 1234, True)
    assert world_of(held, cell_size=5).land.cell == (5, 5)

    marked = world_of(
        held + "markers: [{kind: mountain, at: [500, 1500], radius: 200, height: 400}]\n"
        "props: [{model: farm, at: [1500, 400]}]"
    )
    change = lattice(marked) - lattice(plain)
    assert change[50, 50] > 300 and not change[:130, 95:].any()
    assert marked.props[0].origin[2] == pytest.approx(height_at(marked.land, 1510, 410), abs=0.1)
    shot = camera(marked, texture_0=False)
    assert holes(shot.depth((1900, 100, 2500, 315, -35)), shot.view, marked.land) == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("map: {file: absent.tif}", r"world\.yaml, line 1: .*absent\.tif"),
        ("map:\n  file: alps.tif\n  encoding: rgb", "line 3: ENCODING cannot be"),
        ("map: {file: alps.tif}\nland: {hills: 3}", "line 2: 'hills' is not known here"),
        ("map: {file: []}", "at least one"),
    ],
)
def test_a_mistake_in_a_map_entry_names_its_line(world_of, text, message):
    with pytest.raises(UserError, match=message):
        world_of(text)


@pytest.mark.parametrize("place", ["46.05 8.02", "46.05, 8.02", "46.05°N 8.02°E", "8.02e 46.05n"])
def test_goto_takes_what_the_overlay_shows(place, camera, monkeypatch):
    world, console = open_world(Path("alps.tif"), Settings()), new_console(Settings())
    pilot = Pilot(world, path_for(world, "Castle"))
    console.attach(FlightCommands(console, pilot, None))
    console.start()
    console.submit(Line(f"goto {place} 2500; goto 10 10"))
    assert "latitude 10, longitude 10 is not on this map" in console.log[-1][0]
    assert height_at(world.land, *pilot.pose.position[:2]) == pytest.approx(HEIGHTS[50, 120], abs=0.01)
    shown = []
    monkeypatch.setattr(
        Panel, "draw_on", lambda self, _: shown.extend(" ".join(text.split()) for text, _ in self.lines)
    )
    camera(world, draw_stats=True, draw_props=False, **BARE).draw(pilot.pose)
    assert shown[-3:] == ["latitude 46.05000° N", "longitude 8.02000° E", "height 2,500 m"]


def test_a_gpx_track_is_followed_and_drawn():
    points = "".join(f'<trkpt lat="{45.95 + step / 1000}" lon="8"/>' for step in range(100))
    Path("walk.gpx").write_text(f'<gpx version="1.1"><trk><trkseg>{points}</trkseg></trk></gpx>')
    words = "shot alps.tif --path walk.gpx --at 9 --size 320x180 --set QUALITY=low -o a.png"
    assert main(words.split()) == 0
    with Image.open("a.png") as picture:
        red, green, blue = np.moveaxis(np.asarray(picture, int), 2, 0)
    assert np.count_nonzero((red > green + 20) & (red > blue + 80)) > 30


def test_a_saved_tour_is_the_one_that_is_flown():
    assert main(["tour", "alps.tif", "-o", "a.pth"]) == 0
    planned, saved = path_for(open_world(Path("alps.tif"), Settings())), read_path(Path("a.pth"))
    times = np.linspace(0, planned.duration, 200)
    assert np.abs(saved.sample(times) - planned.sample(times)).max() < 0.2
    Path("a.pth").write_text(Path("a.pth").read_text() + "# edited\n")
    assert main(["tour", "alps.tif", "-o", "a.pth"]) == 2


def test_a_film_has_its_paths_craters_in_any_range_and_can_have_music():
    Path("a.pth").write_text(
        "keys: [{t: 0, at: [7000, 9000, 3000], pitch: -80}, {t: 6, at: [7000, 9000, 3000], pitch: -80}]\n"
        "events: [{t: 2.5, crater: [7000, 9400, 600, 300]}]"
    )
    film = ["video", "alps.tif", "--path", "a.pth", "--fps", "1", *SMALL]
    assert main([*film, "-o", "whole"]) == main([*film, "-o", "part", "--range", "3-5"]) == 0
    frames = [file.read_bytes() for file in sorted(Path("whole").glob("*.png"))]
    assert frames[3:] == [file.read_bytes() for file in sorted(Path("part").glob("*.png"))]
    assert frames[0] == frames[2] != frames[3] != frames[5]
    assert main([*film, "-o", "a.mp4", "--music", "--antialias", "1"]) == 0
    assert b"mp4a" in Path("a.mp4").read_bytes()
    assert main([*film, "-o", "a.webp", "--music"]) == 2


def test_export_keeps_the_sea_bed_the_place_and_the_edits(capsys):
    write("coast.tif", HEIGHTS * 6 - 3500)
    assert main(["export", "coast.tif", "-o", "out.tif", "--exec", "raise 0 0 500 9000"]) == 0
    with rasterio.open("out.tif") as out, rasterio.open("coast.tif") as given:
        assert out.transform.almost_equals(given.transform)
        change = out.read(1) - given.read(1)
    assert change[-1, 0] == pytest.approx(9000) and not change[:150].any()
    capsys.readouterr()
    assert main(["info", "coast.tif", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["sea_level"] == 0


@pytest.mark.parametrize("land", ["coast.tif", "coast.yaml"])
def test_export_opens_a_map_with_a_sea_once_and_as_the_same_ground(land, monkeypatch, capsys):
    write("coast.tif", HEIGHTS * 6 - 3500)
    Path("coast.yaml").write_text("map: {file: coast.tif}")
    assert main(["info", land, "--exec", "raise 0 0 500 90; save hill"]) == 0
    opened, open_map = [], imported.open_map
    monkeypatch.setattr(imported, "open_map", lambda *given: opened.append(given) or open_map(*given))
    assert main(["export", land, "-o", "out.npy", "--exec", "load hill"]) == 0
    assert len(opened) == 1 and "other ground" not in capsys.readouterr().err
    assert np.load("out.npy").min() < -500


def test_shot_takes_latitude_and_longitude_as_goto_does(capsys):
    def depth(place):
        words = f"shot alps.tif --camera={place},3000,0,-90 --size 99x99 --set LOD=off -o a.png --depth a.npy"
        status = main(f"{words} {BARE_OPTIONS}".split())
        return np.load("a.npy")[49, 49] if status == 0 else capsys.readouterr().err

    assert depth("46.05,8.02") == depth("8.02E,46.05N") == pytest.approx(3000 - HEIGHTS[50, 120], abs=0.5)
    assert "latitude 48.85, longitude 2.35 is not on this map" in depth("48.85,2.35")
    assert depth("80,80") == pytest.approx(3000 - HEIGHTS[-2, 1], abs=60)  # metres from the south-west corner
