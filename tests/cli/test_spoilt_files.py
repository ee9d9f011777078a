"""Every kind of file that users bring, saved oddly, spoilt, or in the way of an output."""

import os
import random
import re
import resource
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from terrain_demo.base.atomic_write import atomic_write
from terrain_demo.base.errors import UserError
from terrain_demo.camera.path_file import read_path
from terrain_demo.cli import main
from terrain_demo.world import world_file
from terrain_demo.world.edits_file import read_edits, write_edits
from tests.support.program import environment_with
from tests.support.user_files import READ_BY, TEXTS, spoilt, write_all

BOMB = "a0: &a0 [1]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(30))
YAML = ["world.yaml", "looks.yaml", "dug.edits", "fly.pth"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (folder := tmp_path / "Crête 山").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    write_all(folder)
    return folder


@pytest.fixture
def read(capsys):
    """The exit status, stdout and stderr of the command that reads a file."""

    def read(name):
        if name != "fly.pth":
            return main(READ_BY[name].split()), *capsys.readouterr()
        try:  # every command that reads a path draws it too, which is slow
            return 0, read_path(Path(name)).sample([0, 1, 2]).tolist(), ""
        except UserError as error:
            return 2, "", str(error)

    return read


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", [*READ_BY, "fly.pth"])
def test_a_spoilt_file_is_read_or_refused_by_name(read, name):
    sound, dice = Path(name).read_bytes(), random.Random(name)
    assert read(name)[0] == 0
    for data in [b"", sound[: len(sound) // 2], *(spoilt(sound, dice) for _ in range(10))]:
        Path(name).write_bytes(data)
        status, _, said = read(name)
        assert status == 0 or (status == 2 and Path(name).stem.split(".")[0] in said), data
        assert Path(name).read_bytes() == data


@pytest.mark.parametrize("name", TEXTS)
def test_a_file_as_windows_saves_it_reads_the_same(read, name):
    clean, text = read(name), TEXTS[name].replace("\n", "\r\n")
    forms = [text.encode("utf-8-sig"), text.encode("cp1252") + b"\x1a", text.encode("utf-16")]
    for data in forms:
        Path(name).write_bytes(data)
        assert read(name) == clean


@pytest.mark.parametrize("name", YAML)
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOMB, "'a0' is not known"),
        ("[" * 100_000, "nested too deeply"),
        ("- " * 100_000, "nested too deeply"),
        (r'a: "\U99999999"', "backslash"),
        (r'a: "C:\Users"', "backslash"),
        ("\né: \x07", "line 2: has a character"),
    ],
    ids=["aliases", "brackets", "dashes", "escape", "windows", "bell"],
)
def test_yaml_that_cannot_be_used(read, name, text, cause):
    Path(name).write_text(text, encoding="utf-8")
    status, _, said = read(name)
    assert status == 2 and name in said and cause in said


@pytest.mark.parametrize("model", [r"C:\new\tree.obj", r"a\0.obj"])
def test_a_name_whose_backslashes_became_escapes(read, model):
    Path("world.yaml").write_text(TEXTS["world.yaml"].replace("hut.obj", f'"{model}"'))
    assert "line 10: model holds a control character" in read("world.yaml")[2]


@pytest.mark.parametrize(
    "name", ["looks.yaml", "hut.obj", "walk.gpx", "dug.edits", "map.npy", "textures/LOD1/wall.png"]
)
def test_a_pipe_that_a_file_names_is_not_waited_for(read, name):
    Path(name).unlink()
    os.mkfifo(name)
    status, _, said = read(name)
    assert status == 2 and f"{name}: is not a file" in said


def test_a_pipe_among_the_scaled_textures_is_not_waited_for(read):
    Path("textures/LOD2").mkdir()
    os.mkfifo("textures/LOD2/wall.png")
    status, _, said = read("textures/LOD1/wall.png")
    assert status == 2 and "LOD2/wall.png: is not a file" in said


@pytest.mark.parametrize("name", ["my.cfg", "result.json"])
def test_an_endless_device_is_refused(read, name):
    Path(name).unlink()
    Path(name).symlink_to("/dev/zero")
    status, _, said = read(name)
    assert status == 2 and f"{name}: is over the limit" in said


@pytest.mark.parametrize(
    ("command", "name"), [("info --config", "my.cfg"), ("compare result.json", "result.json")]
)
def test_a_pipe_on_the_command_line_is_read_however_slow_its_writer(command, name):
    with subprocess.Popen(["sh", "-c", f"sleep 0.1; cat {name}"], stdout=subprocess.PIPE) as writer:
        assert main([*command.split(), f"/dev/fd/{writer.stdout.fileno()}"]) == 0  # as <(...) gives it
        assert writer.stdout.read() == b""
    assert main(["info", "--config", os.devnull]) == 0


def test_a_pipe_that_a_cfg_runs_is_not_waited_for(read):
    os.mkfifo("more.cfg")
    Path("my.cfg").write_text("exec more")
    status, _, said = read("my.cfg")
    assert status == 2 and "more.cfg: is not a file" in said


def test_a_strangers_file_cannot_steer_the_terminal(capsys):
    Path("terrain.cfg").write_text('DRAPE "\x1b[2J.png"')
    assert main(["info", "map.npy"]) == 2
    assert "\x1b" not in capsys.readouterr().err


@pytest.mark.parametrize(("length", "cause"), [(300, "name too long"), (10**5, "no longer than 2,000")])
def test_a_name_that_no_file_could_have(read, length, cause):
    Path("world.yaml").write_text(TEXTS["world.yaml"].replace("fly.pth", "a" * length))
    said = read("world.yaml")[2]
    assert "world.yaml, line 13: " in said and cause in said and len(said) < 500


def test_regions_have_a_limit_in_all(read, monkeypatch):
    monkeypatch.setattr(world_file, "MAX_REGION_SAMPLES", 2 * 17**2)
    for more, status in ((1, 0), (2, 2)):
        Path("world.yaml").write_text(
            f"seed: 1\nregions: [&r {{heightmap: map.npy, at: [0, 0]}}{', *r' * more}]"
        )
        assert read("world.yaml")[0] == status


@pytest.mark.parametrize(
    ("name", "line", "cause"), [("walk.gpx", "<trkpt", "500,000 points"), ("hut.obj", "\nf ", "of 500,000.")]
)
def test_too_many_points_or_faces_are_refused_before_any_is_read(read, name, line, cause):
    Path(name).write_text("<gpx>" * name.endswith(".gpx") + line * 500_001)
    assert cause in read(name)[2]


def test_a_coordinate_system_of_absurd_numbers(read):
    Path("map.prj").write_text(re.sub(r"(?<=,)[\d.]+", "1e300", TEXTS["map.prj"]))
    assert "map.prj: is not a coordinate system" in read("map.prj")[2]


@pytest.mark.parametrize("size", ["0", "1e-320", "1e300"])
@pytest.mark.parametrize(("name", "sound"), [("map.pgw", "-0.001"), ("map.r16.aux.xml", "-30")])
def test_a_side_file_with_an_absurd_spacing(read, name, sound, size):
    Path(name).write_text(TEXTS[name].replace(sound, size))
    status, _, said = read(name)
    assert status == 2 and f"{name}: " in said


def test_a_model_with_a_stray_vertex_or_a_texture_too_wide_to_draw(read):
    Image.new("RGB", (16385, 1)).save("hut.png")
    status, _, said = read("hut.obj")
    assert status == 0 and "hut.png: it is over the limit of 16384 pixels" in said
    Path("hut.obj").write_text(TEXTS["hut.obj"].replace("v 1 1 0", "v 1e30 1 0"))
    assert "line 10: hut.obj reaches 2e+30 m" in read("hut.obj")[2]


@pytest.mark.parametrize("name", ["map.png", "textures/LOD1/wall.png"])
def test_a_png_that_claims_4_gb_is_named_under_a_cap_on_memory(read, name):
    assert read(name)[0] == 0  # so that all is imported
    Path(name).write_bytes(re.sub(rb"(?s)....IDAT", b"\xff\xff\0\0IDAT", Path(name).read_bytes()))
    limits = resource.getrlimit(resource.RLIMIT_AS)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + 2**30, limits[1]))
    try:
        status, _, said = read(name)
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)
    assert status == 2 and f"{name}: is damaged" in said


def test_running_out_of_memory_is_a_message(read, monkeypatch):
    monkeypatch.setattr("terrain_demo.terrain.dem.elevation.prepare", lambda *_: np.empty(2**60, np.uint8))
    status, _, said = read("map.npy")
    assert status == 2 and "not enough memory" in said


@pytest.mark.parametrize("land", ["🌋.tif", 'a "b" \\c.tif', "\udcff\x7f\u2028.tif"])
def test_edits_over_a_land_of_any_name_load_again(land):
    edits = read_edits(Path("dug.edits")).edits
    write_edits(Path("new.edits"), edits, land, "1")
    assert read_edits(Path("new.edits")).edits == edits


@pytest.mark.parametrize(
    "words",
    [
        "bench --json map.tif",  # as one would for `info`
        "bench map.npy --path fly --csv fly.pth",
        "bench map.npy --config load.cfg --json dug.edits",
        "bench map.png --csv map.pgw",
        "shot map.npy -o a.png --set MUSIC=song.s3m --depth song.s3m",
        "shot map.npy --set DRAPE=drape.png -o drape.png",
        "shot world.yaml -o hut.png",
        "shot world.yaml -o textures/LOD1/wall.png",
        "export world.yaml -o textures/../map.npy",
        "serve map.npy --listen 127.0.0.1:0 --edits fly.pth",
        "tour map.npy -o fly.pth",
    ],
)
def test_no_output_replaces_an_input(folder, capsys, words):
    before = {file: file.read_bytes() for file in folder.rglob("*.*")}
    assert main(words.split()) == 2
    assert Path(words.split()[-1]).name in capsys.readouterr().err
    assert {file: file.read_bytes() for file in before} == before


def test_scaling_textures_follows_no_link_to_another_file():
    Path("textures/LOD2").mkdir()
    Path("textures/LOD2/wall.png").symlink_to("../../map.png")
    before = Path("map.png").read_bytes()
    assert main(["textures"]) == 2
    assert Path("map.png").read_bytes() == before


def test_a_replaced_file_keeps_its_permissions_and_a_read_only_one_stays():
    (file := Path("dug.edits")).chmod(0o600)
    with atomic_write(file) as stream:
        stream.write(b"new")
    assert file.stat().st_mode & 0o777 == 0o600
    file.chmod(0o400)
    with pytest.raises(UserError, match="read-only"), atomic_write(file):
        pass
    assert file.read_bytes() == b"new"


def test_closing_the_terminal_tidies_up_as_ctrl_c_does():
    os.mkfifo("slow.cfg")
    command = [sys.executable, "-m", "terrain_demo", "info", "--config", "slow.cfg"]
    with (
        subprocess.Popen(
            command,
            env=environment_with(),
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
        ) as program,
        Path("slow.cfg").open("w"),  # which waits until the program is reading it
    ):
        program.send_signal(signal.SIGHUP)
        assert program.wait(30) == 130
