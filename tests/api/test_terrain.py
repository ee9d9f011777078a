"""What a Terrain's methods do, in this process."""

import gc
import json
import signal
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from rasterio import Affine

import terrain_demo as td
from terrain_demo.api import worlds
from terrain_demo.cli import main
from terrain_demo.engine import Engine
from terrain_demo.render.renderer import Renderer
from tests.support import lands, maps
from tests.support.program import eventually

CAMERA = (300, -100, 400, 30, -30)
SMALL = {"size": (96, 54), "quality": "low"}
DIGGING_PATH = """
keys: [{t: 0, at: [0, 0, 500], pitch: -40}, {t: 4, at: [300, -100, 400], heading: 30, pitch: -30}]
events: [{t: 1, crater: [500, 300, 100, 30]}]
"""


@pytest.fixture
def count_calls(monkeypatch):
    def count(owner, name):
        calls, function = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(name) or function(*a, **k))
        return calls

    return count


def drawing_threads():
    return {each for each in threading.enumerate() if each.name == "offscreen"}


def test_render_and_depth_are_what_shot_saves(land):
    words = "shot hills.npy -o a.png --depth a.npy --size 80x45 --set TIME_OF_DAY=18 --set CELL_SIZE=12"
    words += " --set QUALITY=low"
    same = {"size": (80, 45), "time_of_day": 18, "cell_size": 12}
    for option, view in (("--camera=300,-100,400,30,-30", {"camera": CAMERA}), ("--at=20", {"at": 20})):
        assert main([*words.split(), option, "--exec", "crater 500 300 100 30"]) == 0
        land.run("crater 500 300 100 30")
        picture, depth = land.render(**view, **same), land.depth(**view, **same)
        land.run("undo")
        assert picture.mode == "RGB" and np.array_equal(picture, Image.open("a.png"))
        assert depth.dtype == np.float32 and np.array_equal(depth, np.load("a.npy"))
    assert land.render() == land.render(at=0) != land.render(at=20)


def test_video_and_export_are_what_the_commands_save(land, capsys):
    land.set(quality="auto", texture_0=False)
    command = (
        "video hills.npy --set TEXTURE_0=0 -o a --size 48x28 --frames 5 --range 1-2 --antialias 1 --fps 5"
    )
    main(command.split())
    said = land.video("b", size=(48, 28), frames=np.int64(5), range=(1, 2), antialias=1, fps=5)
    out, err = capsys.readouterr()
    assert said.endswith(f'{out[1:].strip()} (QUALITY "medium")') and 'QUALITY "medium"' in err
    for name in ("frame-000001.png", "frame-000002.png"):
        assert np.array_equal(Image.open(f"a/{name}"), Image.open(f"b/{name}"))
    command = "export hills.npy -o a.tif --region=10,20,500,300 --step 5"
    main(command.split())
    land.export(Path("b.tif"), region=np.array([[10, 20], [500, 300]]), step=5)
    assert Path("a.tif").read_bytes() == Path("b.tif").read_bytes()


def test_a_film_with_music_has_a_sound_track(land):
    land.video("a.mp4", frames=2, fps=2, size=(32, 18), with_music=True)
    assert b"mp4a" in Path("a.mp4").read_bytes()


def test_export_has_the_bed_of_a_sea_and_height_has_its_surface(hills):
    land = td.Terrain(hills, sea_level=200)
    land.run("raise 500 300 100 30")
    land.export("a.npy")
    assert np.load("a.npy")[64 - 30, 50] == pytest.approx(hills[64 - 30, 50] + 30)
    assert land.height(500, 300) == 200


@pytest.mark.parametrize(
    ("method", "name", "options"),
    [("export", "a.tif", {}), ("video", "a.webp", {"frames": 1}), ("shot", "a.png", {})],
)
def test_outputs_replace_others_files_only_when_told(land, method, name, options):
    Path(name).write_text("mine")
    with pytest.raises(td.UserError, match="add `overwrite=True`"):
        getattr(land, method)(name, **options)
    assert Path(name).read_text() == "mine"
    getattr(land, method)(name, overwrite=True, **options)
    getattr(land, method)(name, **options)
    assert Path(name).stat().st_size > 100


def test_an_output_never_replaces_the_land(hills):
    with pytest.raises(td.UserError, match="already reads"):
        td.Terrain("hills.npy").export("hills.npy", overwrite=True)


def test_later_renders_reuse_what_is_loaded(land, count_calls):
    first = land.render(CAMERA)
    opened, built, planned = (
        count_calls(worlds, "open_world"),
        count_calls(Renderer, "__init__"),
        count_calls(worlds, "path_for"),
    )
    assert land.render(CAMERA, fog=False, fov=30, size=(64, 64)).size == (64, 64)
    assert land.render(CAMERA) == first
    land.run("crater 500 300 100 30")
    assert land.render(CAMERA) != first
    land.run("undo")
    assert land.render(CAMERA) == first
    land.render(at=3), land.depth(at=9)
    assert (opened, built, len(planned)) == ([], [], 1)

    for keyword in ({"time_of_day": 9}, {"height_scale": 2}):
        other, builds = land.render(CAMERA, **keyword), len(built)
        assert land.render(CAMERA) == first
        assert land.render(CAMERA, **keyword) == other != first and len(built) == builds
    assert len(opened) == 1


def test_a_paths_craters_last_only_for_its_frames_and_a_changed_path_is_read_again(land):
    Path("dig.pth").write_text(DIGGING_PATH)
    land.set(wind=0)  # or the trees would sway between the two times
    ground, plain = land.height(500, 300), land.depth(CAMERA)
    assert not np.array_equal(land.depth(at=4, path="dig.pth"), plain)
    assert land.height(500, 300) == ground and np.array_equal(land.depth(CAMERA), plain)
    Path("dig.pth").write_text(DIGGING_PATH.partition("events")[0])
    assert np.array_equal(land.depth(at=4, path="dig.pth"), plain)


def test_two_lands_take_turns_from_any_thread_and_leave_the_hosts_context_current(land, hills, context):
    with td.Terrain(hills[::-1], **SMALL) as other, context, ThreadPoolExecutor(3) as pool:
        buffer = context.buffer(b"host")
        pictures = [land.render(CAMERA), other.render(CAMERA)]
        assert pictures[0] != pictures[1]
        assert [each.render(CAMERA) for each in (land, other)] == pictures
        assert list(pool.map(lambda each: each.render(CAMERA), [land, other] * 3)) == pictures * 3
        pool.submit(other.close).result()
        assert land.render(CAMERA) == pictures[0]
        assert buffer.read() == b"host"
        buffer.release()


def test_a_cfg_is_read_only_when_asked_for(hills):
    Path("terrain.cfg").write_text("FOV 33\nCELL_SIZE 5\nFOG 0\nraise 100 100 50 20")
    plain = td.Terrain(hills)
    assert (plain.settings["fov"], plain.bounds) == (60, (0, 0, 1280, 640))
    land = td.Terrain(hills, config="terrain.cfg", fog=True)
    assert (land.settings["fov"], land.settings["fog"], land.bounds) == (33, 1, (0, 0, 640, 320))
    assert land.height(100, 100) == pytest.approx(plain.height(200, 200) + 20)


@pytest.mark.parametrize(
    ("name", "value", "stored"),
    [
        ("fov", np.float32(50.1), 50.1),
        ("fov", np.array(50), 50),
        ("FOV", "50", 50),
        ("z_depth", 16.0, 16),
        ("shadows", False, 0),
        ("shadows", np.False_, 0),
        ("shadows", np.uint8(0), 0),
        ("view_distance", None, "auto"),
        ("sea_level", "none", "none"),
        ("drape", None, "none"),
        ("quality", "HIGH", "high"),
    ],
)
def test_settings_take_pythons_values(land, name, value, stored):
    land.set(view_distance=5000)
    land.set(**{name: value})
    assert land.settings[name.lower()] == stored


@pytest.mark.parametrize("text", ["FOV=500", "FOW=50", "SHADOWS=2", "FOV=nan", "RAW_WIDTH=2.5", "LOD=best"])
def test_settings_are_refused_in_the_command_lines_words(land, capsys, text):
    name, value = text.split("=")
    with pytest.raises(td.UserError) as refusal:
        land.set(**{name: value})
    assert main(["info", "--set", text]) == 2 and str(refusal.value) in capsys.readouterr().err


def test_whatever_is_refused_leaves_the_terrain_as_it_was(land):
    Path("broken.pth").write_text("keys: [{t: 0}]")
    land.run("crater 500 300 100 30")
    picture, settings = land.render(CAMERA), land.settings
    for call, cause in [
        (lambda: land.set(fog=False, fov=None), "FOV cannot be"),
        (lambda: land.set(height_scale=True), "HEIGHT_SCALE cannot be"),
        (lambda: land.set(fog=False, height_scale=10000), "the limit is"),
        (lambda: land.set(drape=Path("absent.png")), "absent.png: there is no such file"),
        (lambda: land.set(drape="broken.pth"), "not a known kind"),
        (lambda: land.set(music=np.zeros((20, 20, 3))), "cannot be this ndarray"),
        (lambda: land.set(music="absent.it"), "no such file, for MUSIC"),
        (lambda: land.set(path="absent"), "no such path file"),
        (lambda: land.set(path="broken.pth"), "needs `at`"),
        (lambda: land.run("FOG 0; undo; crater 1 2"), "the usage is"),
        (lambda: land.run("CELL_SIZE 3; raise 9 9 9 9; HEIGHT_SCALE 10000"), "the limit is"),
        (lambda: land.render(CAMERA[:3]), "camera: .* five numbers"),
        (lambda: land.render((0, 0, np.nan, 0, 0)), "camera: "),
        (lambda: land.render(CAMERA, at=1), "only one"),
        (lambda: land.render(at=-1), "at: "),
        (lambda: land.render(size=(0, 5)), "SCREEN_WIDTH cannot be"),
        (lambda: land.render(size=640), "size: "),
        (lambda: land.video("a.webp", fps=0), "`fps` cannot be 0"),
        (lambda: land.video("a.webp", frames=2.5), "frames: "),
        (lambda: land.video("a.webp", with_music=True, frames=1), "`with_music=True` needs"),
        (lambda: land.video("a.webp", frames=1, size=(9000, 9), antialias=4), "at most"),
        (lambda: land.export("a.tif", region=(0, 0, 9e4, 9)), "`region` goes past"),
        (lambda: land.export("a" * 300 + ".tif"), "too long"),
        (lambda: land.export(None), "not a file's name"),
        (lambda: land.height([1, 2], [1, 2, 3]), "shapes match"),
        (lambda: land.height("here", 0), "must be numbers"),
        (lambda: land.locate(46, 8), "no place on the globe"),
    ]:
        with pytest.raises(td.UserError, match=cause):
            call()
        assert land.settings == settings
    assert land.render(CAMERA) == picture


def test_a_frame_that_is_refused_leaves_the_next_one_right():
    Path("w.yaml").write_text("seed: 1")
    with td.Terrain("w.yaml", **SMALL, view_distance=1500) as land:
        picture = land.render((0, 0, 900, 0, -30))
        with pytest.raises(td.UserError, match="more triangles"):
            land.render((0, 0, 900, 0, -30), lod="off", view_distance=None)
        assert land.render((0, 0, 900, 0, -30)) == picture


def test_ctrl_c_ends_a_render_and_the_next_one_is_right(land, hills, monkeypatch):
    draw = Engine.draw_settled

    def wait_for_ever(engine, *arguments, while_waiting):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        eventually(while_waiting)

    monkeypatch.setattr(Engine, "draw_settled", wait_for_ever)
    with pytest.raises(KeyboardInterrupt):
        land.render(CAMERA, fov=20)
    monkeypatch.setattr(Engine, "draw_settled", draw)
    with td.Terrain(hills, **SMALL) as fresh:
        assert land.render(CAMERA) == fresh.render(CAMERA)


def test_a_setting_of_the_land_opens_it_again_and_keeps_the_edits(hills, folder, monkeypatch):
    Image.new("RGB", (8, 4), "red").save("red.png")
    with td.Terrain("hills.npy", **SMALL, drape="red.png") as land:
        land.run("flatten 300 200 100 77")
        land.render(CAMERA)
        monkeypatch.chdir(folder.parent)  # names were relative to the folder of the time
        land.set(cell_size=20)
        land.run("HEIGHT_SCALE 2")
        assert land.bounds == (0, 0, 2560, 1280)
        assert (land.height(300, 200), land.height(2560, 0)) == (77, 2 * hills[-1, -1])
        settings = {"cell_size": 20, "height_scale": 2, "drape": folder / "red.png", **SMALL}
        with td.Terrain(hills, **settings) as fresh:
            fresh.run("flatten 300 200 100 77")
            assert land.render(CAMERA) == fresh.render(CAMERA)


def test_height_takes_numbers_and_arrays(land, hills):
    assert type(land.height(10, np.float32(0))) is float and land.height(10, 0) == hills[-1, 1]
    assert land.height(5, 0) == pytest.approx(hills[-1, :2].mean())
    assert np.array_equal(land.height(np.arange(129) * 10, np.arange(64, -1, -1)[:, None] * 10), hills)
    x = np.ma.array([0, -1, 1281, np.nan, np.inf, 0], mask=[0, 0, 0, 0, 0, 1])
    assert np.array_equal(land.height(x, 0), [hills[-1, 0], *[np.nan] * 5], equal_nan=True)
    assert land.height([], []).shape == (0,)


def test_the_built_in_worlds_heights_are_those_that_it_exports():
    land = td.Terrain()
    land.run("crater 900 900 120 40")
    land.export("a.npy", region=(800, 800, 1000, 1000), step=8)
    x, y = np.meshgrid(np.arange(800, 1001, 8), np.arange(1000, 799, -8))
    assert land.height(x, y) == pytest.approx(np.load("a.npy"), abs=1e-3)


def test_several_files_make_one_map_with_latitudes_and_longitudes(folder):
    heights = lands.fractal((40, 80), 300) + 900
    for name, part, west in (("w.tif", heights[:, :40], 8), ("e.tif", heights[:, 40:], 8.04)):
        maps.write_gdal(folder / name, part, crs="EPSG:4326", transform=Affine(1e-3, 0, west, 0, -1e-3, 46))
    with td.Terrain(Path().glob("*.tif"), **SMALL) as land:
        assert land.fingerprint == td.Terrain(["w.tif", "e.tif"]).fingerprint
        x, y = land.locate(45.9895, 8.0505)
        assert land.height(x, y) == pytest.approx(heights[10, 50], abs=0.1)
        assert land.render((45.9895, 8.0505, 2000, 0, -60)) == land.render((x, y, 2000, 0, -60))


def test_repr_and_info_say_what_it_is(land, capsys):
    land.run("crater 500 300 100 30")
    assert repr(land) == "<Terrain array: 129 x 65 samples, 10 m apart, heights 0 to 150 m, 1 edit>"
    assert repr(td.Terrain()) == "<Terrain world.yaml: without end>"
    main(["info", "hills.npy", "--json"])
    assert json.loads(json.dumps(land.info)) == json.loads(capsys.readouterr().out)


def test_use_after_close_is_a_clear_error(land):
    land.render(CAMERA)
    land.close()
    assert repr(land) == "<Terrain, closed>"
    for call in (land.render, land.depth, land.set, land.fly, land.__enter__, lambda: land.height(0, 0)):
        with pytest.raises(td.UserError, match="is closed"):
            call()


def test_a_terrain_that_is_dropped_frees_its_thread_context_and_heights(hills):
    before, land = drawing_threads(), td.Terrain(hills, **SMALL)
    land.render(CAMERA)
    (thread,) = drawing_threads() - before
    context, world = land._studio._offscreens[True]._context, weakref.ref(land._studio.world)
    del land
    thread.join(30)
    assert not thread.is_alive() and type(context.mglo).__name__ == "InvalidObject"
    gc.collect()
    assert world() is None


def test_automatic_quality_is_high_for_pictures_and_medium_for_films_in_software(land, capsys):
    films = {"frames": 1, "antialias": 1}
    land.set(quality="auto", texture_0=False, shadows=False)
    assert land.render(CAMERA) == land.render(CAMERA, quality="high")
    assert 'QUALITY "medium"' in land.video("a", **films)
    land.video("a", quality="medium", **films)  # a folder takes only frames of the same film
