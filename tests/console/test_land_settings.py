"""What was set for one map stays with that map."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from terrain_demo.cli import main
from terrain_demo.console.basic_commands import new_console
from terrain_demo.settings import Settings


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a b", "other"):
        np.save(f"{name}.npy", np.arange(81.0).reshape(9, 9))


@pytest.fixture
def info(capsys):
    def info(*words):
        assert main(["info", "--json", *words]) == 0
        said = capsys.readouterr().out
        facts = json.loads(said[said.index("{") :])
        return facts["cell_size"][0], facts["max"], facts["overrides"]

    return info


def test_writeconfig_saves_them_for_that_map_alone(info):
    info("a b.npy", "--set", "CELL_SIZE=2", "--exec", "HEIGHT_SCALE 3; FOV 70; writeconfig")
    assert info("other.npy") == (10, 80, {})
    info("other.npy", "--exec", "CELL_SIZE 5; writeconfig")
    cell, top, overrides = info("./a b.npy")
    assert (cell, top) == (2, 240)
    assert overrides["CELL_SIZE"] == {"value": 2, "source": "terrain.cfg, line 3"}
    assert info("other.npy")[:2] == (5, 80) and info("other.npy", "--set", "CELL_SIZE=7")[0] == 7
    info("a b.npy", "--exec", "reset CELL_SIZE; writeconfig")
    assert info("a b.npy")[:2] == (10, 240)


def test_a_bare_line_in_a_cfg_holds_for_every_map_and_is_named(info, capsys):
    Path("terrain.cfg").write_text('FOV 70\nHEIGHT_SCALE 2\nlandset "a b.npy" HEIGHT_SCALE=1')
    assert info("a b.npy") == (10, 80, {})
    assert main(["info", "other.npy"]) == main(["export", "other.npy", "-o", "out.npy"]) == 0
    assert capsys.readouterr().out.count("HEIGHT_SCALE 2, from terrain.cfg, line 2") == 2


def test_a_world_file_and_an_option_are_named_as_sources(info):
    Path("w.yaml").write_text("seed: 1\nmap: {file: other.npy, cell_size: 4}")
    assert info("w.yaml", "--set", "SEA_LEVEL=9")[2] == {
        "CELL_SIZE": {"value": 4, "source": "w.yaml, line 2"},
        "SEA_LEVEL": {"value": 9, "source": "--set"},
    }


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("landset other.npy FOV=70", "FOV does not belong to a land"),
        ("landset other.npy", "give a setting too"),
        ("landset other.npy CELL_SIZE=wide", "CELL_SIZE cannot be"),
        (r"landset other.npy DRAPE=\\host\share\a.png", "on another machine"),
    ],
)
def test_a_bad_landset_names_its_line(line, message, capsys):
    Path("terrain.cfg").write_text(line)
    assert main(["info", "other.npy"]) == 2
    assert "terrain.cfg, line 1" in (said := capsys.readouterr().err) and message in said


@pytest.mark.parametrize("land", ["other.npy", "endless.yaml", "over.yaml"])
def test_edits_fit_the_same_ground_however_it_is_drawn(land, capsys):
    Path("endless.yaml").write_text("seed: 1")
    Path("over.yaml").write_text("map: {file: other.npy, sea_level: 9}")
    Image.new("RGB", (4, 4)).save("photo.png")
    looks = ["DRAW_WATER 1", "DRAW_WATER 0", *["DRAPE photo.png"] * (land != "endless.yaml")]
    for saved, loaded in itertools.permutations(looks, 2):
        assert main(["info", land, "--exec", f"{saved}; crater 9 9 9 9; save a overwrite"]) == 0
        assert main(["info", land, "--exec", f"{loaded}; load a"]) == 0
    assert capsys.readouterr().err == ""
    assert main(["info", land, "--exec", "HEIGHT_SCALE 2; load a"]) == 0
    assert "other ground" in capsys.readouterr().err


def test_a_track_in_the_first_cfg_does_not_follow_to_another_land():
    console = new_console(Settings())
    console.run_script('TRACK "walk.gpx"', "terrain.cfg")
    console.lands.start([Path("alps.tif")])
    tracks = [console.lands.settings_for([Path(each)], {}).track for each in ("alps.tif", "andes.tif")]
    assert tracks == ["walk.gpx", "auto"]
