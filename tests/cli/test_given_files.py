"""A file that the command line names is used, or the command says why not."""

from pathlib import Path

import numpy as np
import pytest

from terrain_demo.camera.choice import path_for
from terrain_demo.camera.path_file import read_path
from terrain_demo.camera.pilot import Pilot
from terrain_demo.cli import main
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.flight_commands import FlightCommands
from terrain_demo.console.interpreter import Line
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world
from tests.support import lands, maps, tracks

FILES = tracks.every_format()
COMMANDS = [
    "fly map.tif",
    "shot map.tif -o out.png",
    "shot map.tif -o out.png --camera=9,9,900,0,0",
    "video map.tif -o out.webp",
    "bench map.tif --headless",
    "compare a.json b.json",
    "info map.tif",
    "export map.tif -o out.npy",
    "tour map.tif -o out.pth",
    "textures empty",
    "serve map.tif --listen 127.0.0.1:0 --edits out.edits",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    maps.write_gdal(tmp_path / "map.tif", lands.fractal((33, 33), 60) + 900, **maps.degrees(7.99, 46.02))
    for name, data in FILES.items():
        Path(name).write_bytes(data)
    Path("fly.pth").write_text("keys: [{t: 0, at: [1, 2, 3]}, {t: 4, at: [5, 6, 7]}]")
    Path("broken.pth").write_text("keys: [{t: 0}]")
    Path("broken.kml").write_text("<kml>")
    Path("notes.csv").write_text("lat,lon\n46,8\n")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_refuses_a_bad_path(capsys, command):
    causes = {
        "absent.pth": "no such path file",
        "absent.fit": "no such track file",
        "broken.pth": "needs `at`",
        "broken.kml": "not a whole KML",
        "notes.csv": "neither a path nor a track",
        "map.tif": "neither a path nor a track",
    }
    for name, cause in causes.items():
        assert main([*command.split(), "--path", name]) == 2
        said = capsys.readouterr().err
        assert name in said and cause in said
    assert main([*command.split(), "--set", "path=absent.pth"]) == 2
    assert "absent.pth" in capsys.readouterr().err and not list(Path().glob("out.*"))


def test_a_sound_path_that_is_not_flown_is_named(capsys):
    assert main(["info", "map.tif", "--path", "fly"]) == 0
    assert "fly.pth: is not used" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("info map.tif --set MUSIC=absent.it", "absent.it: there is no such file"),
        ("info --set DRAPE=map.tif", "map.tif: a drape needs a map"),
        ("info endless.yaml --set DRAPE=map.tif", "map.tif: a drape needs a map"),
    ],
)
def test_other_files_that_would_be_ignored(capsys, words, cause):
    Path("endless.yaml").write_text("seed: 1")
    assert main(words.split()) == 2
    assert cause in capsys.readouterr().err


def test_tour_saves_the_flight_that_it_is_given_but_not_that_of_a_cfg():
    Path("terrain.cfg").write_text('PATH "fly.pth"')
    assert main(["tour", "map.tif", "-o", "a.pth"]) == 0
    assert len(read_path(Path("a.pth")).keys) == 61
    assert main(["tour", "map.tif", "-o", "b.pth", "--path", "fly.pth"]) == 0
    assert read_path(Path("b.pth")).keys == read_path(Path("fly.pth")).keys


@pytest.mark.parametrize("name", [*FILES, "fly.pth"])
def test_a_track_beside_a_land_is_sent_to_path_and_alone_asks_for_a_download(capsys, name):
    for files in ([name], ["map.tif", name]):
        assert main(["info", *files]) == 2
        said = capsys.readouterr().err
        if len(files) == 1 and name in FILES:
            assert f'{name}: its elevation cannot be downloaded: ELEVATION_URL is "none"' in said
            assert f"terrain-demo FILE --path {name}" in said
        else:
            assert f"{name}: is a path or a track" in said and "after --path" in said


@pytest.mark.parametrize("name", FILES)
def test_every_format_is_flown_from_the_option_a_world_file_and_the_console(name):
    expected = path_for(open_world(Path("map.tif"), Settings(path="walk.gpx")), "walk.gpx").values
    assert main(["tour", "map.tif", "--path", name, "-o", "a.pth"]) == 0
    np.testing.assert_allclose(read_path(Path("a.pth")).values, expected, atol=40 if ".igc" in name else 2)

    Path("worlds").mkdir()
    Path("worlds/w.yaml").write_text(f"map: {{file: ../map.tif, height_scale: 0.5}}\npath: ..\\{name}")
    world = open_world(Path("worlds/w.yaml"), Settings())
    assert path_for(world).name == name
    assert (world.track.name, world.track.is_flown) == (tracks.NAME, name == "walk.igc")

    console, world = new_console(Settings()), open_world(Path("map.tif"), Settings())
    console.attach(FlightCommands(console, Pilot(world, path_for(world, "fly")), None))
    console.start()
    console.submit(Line(f"play {name}"))
    assert console.settings.path == name  # which makes the window paint it and fly it
