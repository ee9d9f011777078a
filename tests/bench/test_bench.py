"""`bench` and `compare`, as a user runs them."""

import csv
import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from terrain_demo.bench.comparison import margin
from terrain_demo.bench.peak import has_levelled
from terrain_demo.bench.workload import workload
from terrain_demo.camera.choice import path_for
from terrain_demo.cli import main
from terrain_demo.lod import rules as lod
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world
from tests.support import lands

ODD_NAME = "Höhe $x_$ 山.npy"
KEYS = """keys:
  - {t: 0, at: [0, 0, 500], heading: 45, pitch: -20}
  - {t: 2, at: [90, 90, 450], heading: 40, pitch: -20}"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save(ODD_NAME, lands.fractal((129, 129), 250))
    Path("p.pth").write_text(KEYS)
    return tmp_path


def bench(words, status=0):
    plain = "--headless --size 96x54 --path p.pth --set V_SHADING=0 --set TEXTURE_0=0 --set DRAW_SKY=0"
    assert (
        main(["bench", ODD_NAME, *plain.split(), "--json", "a.json", "--csv", "a.csv", *words.split()])
        == status
    )
    if status == 0:
        with Path("a.csv").open(newline="") as stream:
            return json.loads(Path("a.json").read_bytes()), list(csv.DictReader(stream))


def words_in(chart):
    return " ".join(ElementTree.parse(chart).getroot().itertext())


def test_runs_are_saved_charted_and_compared_and_a_name_stays_as_it_is(capsys, recwarn):
    result, rows = bench("--frames 3 --runs 2 --chart a.svg")
    said = capsys.readouterr().out
    assert all(words in said for words in (ODD_NAME, "2 runs", "by rank", "software renderer", "DRAW_SKY 0"))
    assert (result["land"], result["frames"], "software" in result["limits"]) == (ODD_NAME, 3, True)
    assert [row["run"] for row in rows] == list("111222")
    drawn = [(row["path_seconds"], row["x"], row["heading"], row["triangles"]) for row in rows]
    assert drawn[:3] == drawn[3:] and drawn[2][:3] == ("2.0000", "90.0000", "40.0000")
    assert sum(float(row["frame_ms"]) for row in rows) == pytest.approx(2000 * result["seconds"], abs=1e-3)
    assert ODD_NAME in words_in("a.svg") and not recwarn

    shutil.copy("a.json", "b.json")
    bench("--frames 1 --set FOV=50 --set CVA=0 --chart a.PNG")
    assert Image.open("a.PNG").format == "PNG"
    capsys.readouterr()
    assert main(["compare", "a.json", "b.json"]) == 0
    said = capsys.readouterr().out
    assert "workloads differ in the path or the number of frames and the settings" in said
    assert "FOV: 50.0 in A, 60.0 in B" in said and "CVA: 0 in A, 1 in B" in said and "FOG" not in said


def test_the_sweep_measures_error_and_skips_what_is_refused(capsys, monkeypatch):
    monkeypatch.setattr(lod, "MAX_TRIANGLES", 30_000)  # fewer than this land has at full resolution
    result, rows = bench("--sweep --frames 1 --chart a.svg")
    assert "off" in [each["lod"] for each in result["refused"]]
    assert 'Skipped LOD "off"' in capsys.readouterr().out
    by_error = [point for point in result["points"] if point["lod"] == "error"]
    assert len(by_error) == 5 and len(rows) == len(result["points"])
    assert all(
        0 < point["error_px_p99"] <= point["error_px_p99_9"] <= point["lod_error"] for point in by_error
    )
    assert by_error[-1]["error_px_p99"] < by_error[0]["error_px_p99"] / 3
    assert by_error[-1]["triangles_mean"] > 3 * by_error[0]["triangles_mean"]
    assert "pixel error" in words_in("a.svg")


def test_the_sweep_finds_no_error_at_full_resolution_and_none_in_trees(monkeypatch):
    monkeypatch.setattr("terrain_demo.terrain.heightmap.Heightmap.has_trees", True)
    last = bench("--sweep --frames 1")[0]["points"][-1]
    assert last["lod"] == "off" and last["error_px_p99_9"] < 0.05


@pytest.mark.parametrize(("most", "endings"), [(32_000_000, {"land", "levelled"}), (20_000, {"memory"})])
def test_the_peak_is_the_best_of_rising_loads(monkeypatch, most, endings):
    monkeypatch.setattr("terrain_demo.lod.streaming.MAX_TRIANGLES", most)
    result, rows = bench("--peak --frames 2 --set VIEW_DISTANCE=3000 --set DRAW_PROPS=0 --chart a.svg")
    loads = [point["triangles_mean"] for point in result["points"]]
    assert len(rows) == len(loads) > 1 and loads == sorted(set(loads)) and result["ending"] in endings
    assert result["triangles_per_second"] == max(point["triangles_per_second"] for point in result["points"])
    assert f"{result['triangles_per_second'] / 1e6:.2f} million" in words_in("a.svg")


def test_one_dip_is_not_the_peak():
    assert not has_levelled([1, 2, 1.9])
    assert not has_levelled([1, 2, 1.9, 2.5])
    assert has_levelled([1, 2, 2.04, 2.08])


@pytest.mark.parametrize("option", ["--sweep", "--peak"])
def test_a_path_that_sees_no_ground_is_refused(capsys, option):
    Path("p.pth").write_text("keys: [{t: 0, at: [0, 0, 90000]}]")
    bench(f"{option} --frames 1", status=2)
    assert "shows no ground" in capsys.readouterr().err


def hashed(land, path="p.pth", times=(0.0, 1.0), **changes):
    settings = Settings(**changes)
    world = open_world(Path(land), settings)
    return workload(world, path_for(world, path), list(times), settings)["workload"]


def test_the_workload_is_the_same_for_the_same_frames():
    Path("else").mkdir()
    shutil.copy(ODD_NAME, "else/other.npy")
    Path("else/q.pth").write_text(
        KEYS.replace("heading: 45", "heading: 405") + "\nevents: [{t: 1.5, crater: [9, 9, 9, 9]}]"
    )
    usual = hashed(ODD_NAME)
    assert hashed("else/other.npy", "else/q.pth") == usual
    for same in ({"cva": False}, {"fov": 60}, {"scale_distance": 99.0}, {"cell_size": 10.0}):
        assert hashed(ODD_NAME, **same) == usual
    assert hashed(ODD_NAME, lod="off", lod_error=9.0) == hashed(ODD_NAME, lod="off") != usual
    assert hashed(ODD_NAME, times=(0.0, 2.0)) != hashed(ODD_NAME, "else/q.pth", times=(0.0, 2.0))
    assert usual not in (hashed(ODD_NAME, cell_size=11.0), hashed(ODD_NAME, times=(0.0, 0.5, 1.0)))


def test_the_workload_follows_a_worlds_models_and_not_their_names():
    def of(model, corner, heading=0):
        Path(model).write_text(f"v 0 0 0\nv 4 0 0\nv {corner} 4 0\nf 1 2 3")
        Path("w.yaml").write_text(
            f"seed: 1\nprops: [{{model: {model}, at: [0, 0], height: 5, heading: {heading}}}]"
        )
        return hashed("w.yaml")

    usual = of("a.obj", 1)
    assert of("b.obj", 1) == usual not in (of("a.obj", 2), of("a.obj", 1, heading=30))


def saved(name, *rates, **more):
    result = {"frames": 9, "fps": float(np.mean(rates)), "workload": "w", "runs": [{"fps": r} for r in rates]}
    Path(name).write_text(json.dumps(result | more), encoding="utf-16")  # as PowerShell would
    return name


@pytest.mark.parametrize(
    ("a", "b", "words"),
    [
        ([99, 100, 101], [109, 110, 111], "10.0% higher: more than their spread"),
        ([80, 100, 120], [90, 110, 130], "10.0% higher: within their spread"),
        ([99, 100, 101], [90], "10.0% lower: more than their spread"),
        ([101], [99, 100, 101], "if the single run varies as the others do"),
        ([100], [200], "Single runs have no spread"),
        ([100, 100], [100, 100], "are equal: within"),
    ],
)
def test_compare_weighs_the_difference_against_the_spread(capsys, a, b, words):
    assert main(["compare", saved("a.json", *a), saved("b.json", *b)]) == 0
    said = capsys.readouterr().out
    assert words in said and "workload is the same" in said


@pytest.mark.parametrize("counts", [(3, 3), (1, 4), (5, 20)])
def test_chance_passes_for_a_difference_about_one_time_in_twenty(counts):
    rng = np.random.default_rng(1)
    pairs = ([rng.normal(100, 3, count).tolist() for count in counts] for _ in range(1500))
    assert 0.025 < np.mean([abs(np.mean(a) - np.mean(b)) > margin(a, b) for a, b in pairs]) < 0.07


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "b.json: is empty"),
        ('{\n"fps": 3,', "b.json, line 2: is not JSON"),
        ("[1, 2]", "is not a timedemo's result"),
        ("[" * 50_000, "is not a timedemo's result"),
        ('{"name": "other", "version": 3}', "is not a timedemo's result"),
        ('{"frames": 1, "fps": 2}', 'it has no "workload"'),
        ('{"version": 99, "fps": {}}', "newer terrain-demo"),
        ('{"kind": "sweep", "frames": 2}', "result of --sweep"),
        ('{"frames": 1, "workload": "w", "fps": NaN}', 'its "fps" is not'),
        ('{"frames": 1, "workload": "w", "fps": 0}', 'its "fps" is not'),
        ('{"frames": 1, "workload": "w", "fps": 1, "runs": [3]}', 'its "runs" is not'),
        ('{"frames": 1, "workload": "w", "fps": 1, "settings": 3}', 'its "settings" is not'),
    ],
    ids=lambda text: text[:20],
)
def test_compare_refuses_what_is_not_a_result(capsys, text, message):
    Path("b.json").write_text(text)
    assert main(["compare", saved("a.json", 60), "b.json"]) == 2
    assert message in capsys.readouterr().err


def test_compare_says_once_what_is_true_of_both(capsys):
    software = {"software": "A software renderer."}
    a = saved("a.json", 9, renderer="llvmpipe", limits=software)
    b = saved("b.json", 9, renderer="llvmpipe", limits=software | {"cap": "Capped."})
    assert main(["compare", a, b]) == 0
    told = "A: a.json\nB: b.json\n   Capped.\nBoth:\n   llvmpipe\n   A software renderer.\n"
    assert capsys.readouterr().out.partition("\n\n")[0] + "\n" == told
