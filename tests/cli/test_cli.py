"""The commands that need no display."""

import json

import numpy as np
import pytest
from PIL import Image

from terrain_demo.cli import arguments, main
from terrain_demo.cli.arguments import parse
from tests.support import lands
from tests.support.program import NO_DRAWING, run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("hills.npy", lands.fractal((65, 129), 150))
    np.save("flat.npy", np.full((65, 65), 40.0))
    return tmp_path


def test_shot_writes_a_picture_and_its_depth():
    words = "shot flat.npy -o a.png --depth a.npy --size 101x61 --camera=320,-200,540,0,-30"
    assert main(words.split()) == 0
    assert Image.open("a.png").size == (101, 61)
    depth = np.load("a.npy")
    assert (depth.dtype, depth.shape) == (np.float32, (61, 101))
    assert np.isinf(depth[0]).all()
    assert depth[45, 50] == pytest.approx(500 / (0.5 + 15 / 52.828 * 0.866), rel=1e-3)


def test_shot_at_a_time_on_a_path_is_the_same_as_from_that_camera(folder):
    (folder / "p.pth").write_text(
        "keys: [{t: 0, at: [0, 0, 900]}, {t: 4, at: [300, 100, 400], heading: 30, pitch: -40}]"
    )
    common = ["shot", "hills.npy", "--size", "96x54", "--set", "QUALITY=low", "--set", "WIND=0", "-o"]
    main([*common, "a.png", "--path", "p.pth", "--at", "4"])
    main([*common, "b.png", "--camera=300,100,400,30,-40"])
    main([*common, "c.png", "--camera=300,100,400,30,-40", "--set", "DRAW_STATS=1"])
    a, b, c = ((folder / f"{name}.png").read_bytes() for name in "abc")
    assert a == b != c


def test_later_settings_win_and_the_cfg_is_left_alone(folder):
    def settings(*words):
        return arguments.console_from(arguments.parse(list(words))).settings

    (folder / "terrain.cfg").write_bytes(cfg := b"FOV 50\r\nCVA 0\r\nSCREEN_WIDTH 99")
    (folder / "other.cfg").write_text("FOV 55")
    assert (settings().fov, settings().cva) == (50, False)
    assert (settings("--config", "other.cfg").fov, settings("--config", "other.cfg").cva) == (55, True)
    assert settings("--size", "20x10", "info").size == (20, 10)
    assert settings("--exec", "fov 80; fov 81", "--set", "fov=70").fov == 81
    assert main(["info", "flat.npy", "--set", "FOV=70"]) == 0
    assert (folder / "terrain.cfg").read_bytes() == cfg


def test_info(capsys):
    main(["info", "hills.npy", "--json", "--set", "CELL_SIZE=4", "--set", "HEIGHT_SCALE=2"])
    facts = json.loads(capsys.readouterr().out)
    expected = {"width": 129, "height": 65, "min": 0, "max": 300, "nodata_count": 0, "cell_size": [4, 4]}
    assert {name: facts[name] for name in expected} == expected
    Image.linear_gradient("L").save("ramp.png")
    main(["info", "ramp.png", "--set", "HEIGHT_RANGE=2000"])
    assert "height step   7.843 m" in capsys.readouterr().out


def test_bench_reports_and_its_workload_follows_the_picture(folder):
    def bench(*words):
        common = (
            "bench hills.npy --headless --frames 5 --size 96x54 --set DRAW_PROPS=0 --json b.json --csv b.csv"
        )
        assert main([*common.split(), *words]) == 0
        return json.loads((folder / "b.json").read_text())

    result = bench()
    assert result["fps"] == pytest.approx(5 / result["seconds"])
    assert 0 < result["cpu_ms_median"] < result["frame_ms_median"] <= result["frame_ms_p99"]
    assert (result["draw_calls_max"], result["texture_loads_max"]) == (9, 0)  # seven are for the sky and HDR
    assert result["peak_rss_mb"] > 50
    assert result["renderer"]
    rows = np.loadtxt("b.csv", delimiter=",", skiprows=1)
    assert rows[:, 1] == pytest.approx(np.arange(5) * rows[1, 1]) and 120 <= 5 * rows[1, 1] <= 240
    assert rows[:, 4].mean() == result["triangles_mean"]
    usual, same, *others = (
        bench("--frames", "1", "--exec", f"TEXTURE_0 0; V_SHADING 0; DRAW_SKY 0; {change}")["workload"]
        for change in ("", "MOUSE_INVERT 1", "LOD_ERROR 3", "HEIGHT_SCALE 2")
    )
    assert usual == same not in [*others, result["workload"]]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("info nothing.png", "nothing.png"),
        ("info --config nothing.cfg", "nothing.cfg: cannot be read"),
        ("info --set FOW=3", "--set: there is no setting 'FOW'. Did you mean FO"),
        ("info --size 0x10", "--size: SCREEN_WIDTH cannot be"),
        ("shot flat.npy -o no/a.png", "there is no folder"),
        ("shot flat.npy -o a.txt", "must end in one of .png"),
        ("shot flat.npy -o a.png --depth flat.npy", "already reads or writes"),
        ("shot flat.npy -o a.png --path lost.pth", "no such path file"),
        ("bench flat.npy --chart a.txt", "must end in one of .png"),
        ("bench flat.npy --chart no/a.png", "there is no folder"),
        ("bench flat.npy --json a.svg --chart a.svg", "already reads or writes"),
        ("compare a.json b.json", "a.json: cannot be read"),
        ("export flat.npy -o flat.npy", "already reads or writes"),
        ("export flat.npy -o a.npy --region=0,0,900,90", "goes past the map"),
        ("export -o a.npy --region=0,0,1e6,1e6 --step 1", "larger --step"),
        ("export -o a.txt", ".npy only"),
        ("shot -o a.png --set LOD_ERROR=0.01", "Raise LOD_ERROR"),
        ("shot -o a.png --set LOD=off", 'LOD "off" needs more triangles'),
        ("shot -o a.png --set LOD=distance --set SCALE_DISTANCE=9000", "Lower SCALE_DISTANCE"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(folder, capsys, words, message):
    before = {file: file.read_bytes() for file in folder.iterdir()}
    assert main(words.split()) == 2
    assert message in capsys.readouterr().err
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


@pytest.mark.parametrize(
    "words",
    [
        "shot -o a.png --camera=1,2,nan,0,0",
        "bench --frames 0",
        "bench --runs 0",
        "bench --sweep --peak",
        "info --size big",
    ],
)
def test_bad_options_exit_with_2(words):
    with pytest.raises(SystemExit, match="2"):
        main(words.split())


def test_with_no_display_it_says_so_and_runs_a_timedemo(folder):
    done = run(folder, "hills.npy", "--size", "96x54", **NO_DRAWING)
    assert done.returncode == 0
    assert all(words in done.stderr for words in ("no display", "terrain-demo shot", "terrain-demo video"))
    assert "60 frames in" in done.stdout


def test_with_no_opengl_it_says_what_to_install(folder):
    done = run(folder, "shot", "flat.npy", "-o", "a.png", __EGL_VENDOR_LIBRARY_FILENAMES="none.json")
    assert done.returncode == 2
    assert "apt install libegl1" in done.stderr
    assert "Traceback" not in done.stderr


def test_export_gives_a_map_back_and_any_region_of_a_world(folder):
    assert main(["export", "hills.npy", "-o", "back.npy"]) == 0
    assert np.array_equal(np.load("back.npy"), np.load("hills.npy"))

    (folder / "w.yaml").write_text("seed: 1\nregions: [{heightmap: hills.npy, at: [-7, 3], cell_size: 3}]")
    assert main(["export", "w.yaml", "-o", "w.npy", "--region=-7,3,380,195", "--step", "3"]) == 0
    assert np.load("w.npy").shape == (65, 130)
    assert np.array_equal(np.load("w.npy")[:, :-1], np.load("hills.npy"))
    main(["export", "w.yaml", "-o", "w.npy", "--region=-7,3,377,195", "--step", "100"])
    assert np.array_equal(np.load("w.npy"), np.load("hills.npy")[::32, ::32])  # both ends are kept


@pytest.mark.parametrize(("z", "note"), [(0, "which is at 40.0 m there"), (90_000, "within VIEW_DISTANCE")])
def test_a_shot_that_cannot_show_the_land_says_why(capsys, z, note):
    assert (
        main(f"shot flat.npy -o a.png --size 32x18 --set QUALITY=low --camera=300,300,{z},0,0".split()) == 0
    )
    assert note in capsys.readouterr().err


def test_an_option_before_the_command_may_have_its_name_as_a_value():
    arguments = parse(["--path", "tour", "--size=9x9", "tour", "-o", "new.pth"])
    assert (arguments.command, arguments.path, arguments.land) == ("tour", "tour", [])
