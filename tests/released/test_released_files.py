"""What users stored with release 826f1b2 opens whole. These tests use only the command line."""

import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image

from terrain_demo.cli import main
from tests.support.camera import BARE_OPTIONS
from tests.support.program import run

HERE = Path(__file__).parent
MAX_HEIGHT_ERROR = 0.05  # metres


def read_yaml(file):
    return yaml.safe_load(Path(file).read_text(encoding="utf-8"))


LANDS = read_yaml(HERE / "lands.yaml")


@pytest.fixture(autouse=True)
def copy(tmp_path, monkeypatch):
    """Work in lands/ of a copy of this folder, so that no test can change a stored file."""
    shutil.copytree(HERE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__", "heights"))
    monkeypatch.chdir(tmp_path / "copy" / "lands")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def program(capfd):
    """Run a command line, which must succeed with no warning, and return what it printed."""

    def run_quietly(line):
        status = main(shlex.split(line))
        printed = capfd.readouterr()
        assert (status, printed.err) == (0, ""), line
        return printed.out

    return run_quietly


def stored_heights(land, state, patch=0):
    """Return the heights in metres that the release gave. `state` is "plain" or "edited"."""
    with np.load(HERE / "heights" / f"{land}.npz") as grids:
        return grids[f"{state}_{patch}"]


def assert_exports(arguments, expected):
    assert main(shlex.split(f"export {arguments} -o out.npy")) == 0
    heights = np.load("out.npy")
    Path("out.npy").unlink()
    assert heights.shape == expected.shape
    np.testing.assert_allclose(heights, expected, rtol=0, atol=MAX_HEIGHT_ERROR, err_msg=arguments)


def assert_same_ground(land, state, more_arguments=""):
    for number, patch in enumerate(LANDS[land].get("patches", [None])):
        region = "--region={},{},{},{} --step {}".format(*patch) if patch else ""
        arguments = f"{LANDS[land]['arguments']} {region} {more_arguments}"
        assert_exports(arguments, stored_heights(land, state, number))


@pytest.mark.parametrize("land", LANDS)
def test_a_land_keeps_its_ground(land):
    assert_same_ground(land, "plain")


@pytest.mark.quick
@pytest.mark.parametrize("land", LANDS)
def test_edits_give_the_same_ground(land):
    assert np.abs(stored_heights(land, "edited") - stored_heights(land, "plain")).max() > 10
    assert_same_ground(land, "edited", f'--exec "load ../edits/{land}.edits"')


def warnings_of(capfd, line):
    capfd.readouterr()
    assert main(shlex.split(line)) == 0
    return capfd.readouterr().err


@pytest.mark.parametrize("land", LANDS)
def test_edits_load_with_no_warning(capfd, land):
    line = f"info {LANDS[land]['arguments']}"
    assert warnings_of(capfd, f'{line} --exec "load ../edits/{land}.edits"') == warnings_of(capfd, line)


def test_edits_from_another_land_still_get_a_warning(capfd):
    """Without this, ignoring fingerprints would pass the test above."""
    assert "npy_scaled.edits" in warnings_of(capfd, 'info hills.npy --exec "load ../edits/npy_scaled.edits"')


@pytest.mark.parametrize("land", ["built_in", "endless", "endless_drained", "over_map", "npy", "tif_draped"])
def test_a_server_finds_its_old_edits_by_itself(tmp_path, land):
    shutil.copytree(HERE / "state", tmp_path / "state" / "terrain-demo")
    arguments = shlex.split(LANDS[land]["arguments"])
    server = run(Path.cwd(), "serve", *arguments, "--listen", "127.0.0.1:0", "--exec", "save served; quit")
    assert (server.returncode, server.stderr) == (0, "")
    assert_same_ground(land, "edited", '--exec "load served.edits"')


@pytest.mark.parametrize(
    ("world", "facts"),
    [
        ("endless.yaml", {"markers": 17, "regions": 1, "props": 3}),
        ("over_map.yaml", {"markers": 4, "props": 1, "sea_level": 70, "tree_line": 170, "snow_line": 230}),
        ("wooded_map.yaml", {"markers": 1, "props": 1, "sea_level": 0}),
    ],
)
def test_a_world_file_opens_whole(program, world, facts):
    found = json.loads(program(f"info {world} --json"))
    assert {name: found[name] for name in facts} == facts


def test_a_prop_is_drawn_with_its_material_from_a_materials_file(program):
    program("shot over_map.yaml --camera=560,150,260,0,-35 --size 64x36 --set QUALITY=low -o hut.png")
    with Image.open("hut.png") as picture:
        red, green, blue = picture.getpixel((32, 19))[:3]
    assert red > 2 * max(green, blue)


CFG_SETTINGS = {
    "SCREEN_WIDTH": "640",
    "SCREEN_HEIGTH": "480",
    "SCREEN_DEPTH": "16",
    "Z_DEPTH": "16",
    "FULLSCREEN": "1",
    "AUTO_FLY": "0",
    "PATH": '"Canyon.pth"',
    "TIME_DEMO": "1",
    "CVA": "0",
    "V_SHADING": "0",
    "TEXTURE_0": "0",
    "DRAW_SKY": "0",
    "DRAW_STATS": "0",
    "STATS_FRAMES": "25",
    "SCALE_DISTANCE": "750",
    "TEXTURE_LOD": "2",
    "FOV": "75",
    "TIME_OF_DAY": "7.5",
    "QUALITY": '"low"',
    "PLAYER_NAME": '"Zoë B"',
}


def assert_sets(program, cfg, settings):
    printed = program(f'info hills.npy --config ../cfg/{cfg} --exec "{"; ".join(settings)}"')
    assert dict(re.findall(r"^([A-Z_0-9]+) is (.+?);", printed, re.MULTILINE)) == settings


@pytest.mark.parametrize("cfg", ["by_hand.cfg", "written.cfg"])
def test_a_cfg_keeps_its_settings_aliases_and_keys(program, cfg):
    assert_sets(program, cfg, CFG_SETTINGS)

    def ask(commands):
        return program(f'info hills.npy --config ../cfg/{cfg} --exec "{commands}"')

    assert "FOV is 100" in ask("wide; fov")
    assert "toggle WIREFRAME; wait 30; toggle WIREFRAME" in ask("alias blink")
    keys = dict(re.findall(r"^([A-Z0-9]+) +(.+)", ask("bind"), re.MULTILINE))
    assert (keys["X"], keys["MOUSE2"], keys["I"]) == ("toggle TIME_OF_DAY 6 12 18.5", "blink", "+forward")
    assert "F7" not in keys


def test_the_shipped_cfg_keeps_every_setting(program):
    text = (HERE / "cfg" / "shipped.cfg").read_text(encoding="utf-8")
    settings = dict(re.findall(r"^([A-Z_0-9]+) +(\S+)", text, re.MULTILINE))
    assert len(settings) > 50
    assert_sets(program, "shipped.cfg", settings)


@pytest.mark.parametrize(
    ("name", "key_number"), [("by_hand", -1), ("tour", 30), ("tour", -1), ("recorded", -1)]
)
def test_a_path_reaches_its_key_with_its_events_done(program, name, key_number):
    path = read_yaml(f"../paths/{name}.pth")
    key = path["keys"][key_number]
    camera = ",".join(map(str, [*key["at"], key["heading"], key["pitch"], key.get("roll", 0)]))
    edits = [{kind: event[kind] for kind in event.keys() - {"t"}} for event in path.get("events", [])]
    Path("events.edits").write_text(yaml.safe_dump({"edits": edits}), encoding="utf-8")

    def depth(label, arguments):
        plain = f"--size 64x36 --set WIND=0 {BARE_OPTIONS}"
        program(f"shot hills.npy {plain} -o {label}.png --depth {label}.npy {arguments}")
        return np.load(f"{label}.npy")

    on_path = depth("path", f"--path ../paths/{name}.pth --at {key['t']}")
    assert np.isfinite(on_path).any()
    np.testing.assert_allclose(on_path, depth("key", f'--camera={camera} --exec "load events"'), rtol=1e-3)
    if edits:
        assert not np.allclose(on_path, depth("unedited", f"--camera={camera}"), rtol=1e-3)


@pytest.mark.parametrize("names", [("plain", "runs"), ("runs", "runs_without_fog")])
def test_compare_reads_old_results(program, names):
    files = [Path(f"../timedemo/{name}.json") for name in names]
    printed = program(f"compare {' '.join(file.as_posix() for file in files)}")
    for file in files:
        assert f"{json.loads(file.read_bytes())['fps']:,.2f}" in printed
    assert ("FOG" in printed) == ("runs_without_fog" in names)


def test_compare_sets_an_old_result_beside_a_new_one(program, capfd):
    assert (
        main(
            shlex.split(
                "bench hills.npy --headless --size 96x54 --frames 6 --set QUALITY=low --json new.json"
            )
        )
        == 0
    )
    capfd.readouterr()
    printed = program("compare ../timedemo/plain.json new.json")
    for file in ("../timedemo/plain.json", "new.json"):
        assert f"{json.loads(Path(file).read_bytes())['fps']:,.2f}" in printed


@pytest.mark.parametrize("kind", ["sweep", "peak"])
def test_compare_knows_an_old_sweep_or_peak_for_what_it_is(capfd, kind):
    """The release does not compare these, but it says so and does not call them damaged."""
    shutil.copy(f"../timedemo/{kind}.json", "old.json")
    assert main(["compare", "old.json", "../timedemo/plain.json"]) == 2
    assert f"--{kind}" in capfd.readouterr().err


@pytest.mark.parametrize("suffix", [".tif", ".png", ".r16", ".npy"])
@pytest.mark.parametrize(
    ("name", "land", "state", "cell"),
    [("coast", "tif", "edited", 30), ("castle_hill", "built_in", "plain", 20)],
)
def test_an_export_reads_back_with_its_heights_scale_and_place(capfd, suffix, name, land, state, cell):
    arguments = f"../exports/{name}{suffix}" + (f" --set CELL_SIZE={cell}" if suffix == ".npy" else "")
    assert_exports(arguments, stored_heights(land, state))
    capfd.readouterr()
    assert main(shlex.split(f"info {arguments} --json")) == 0
    facts = json.loads(capfd.readouterr().out)
    assert facts["cell_size"] == pytest.approx([cell, cell], rel=1e-3)
    if name == "coast" and suffix != ".npy":
        assert facts["centre"] == pytest.approx([50.539126, -4.394912], abs=1e-5)
