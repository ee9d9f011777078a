import math
import signal
import subprocess
import sys
import wave
from dataclasses import replace
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence

import terrain_demo as td
from terrain_demo.base.errors import UserError
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.capture import video_mp4
from terrain_demo.capture.overlap import consume
from terrain_demo.capture.video import Film, check_film, render_film
from tests.support import lands
from tests.support.camera import BARE
from tests.support.program import NO_DRAWING, environment_with, eventually

PATH = FlightPath("dash", [Key(0, (500, 500, 600), 30, -20), Key(1, (2200, 1800, 500), 200, -25)], loop=False)
SIZE = 64, 36


@pytest.fixture
def shoot(camera):
    def shoot(film, land=None, before_frame=None, **settings):
        made = camera(land or lands.hills(), **settings)
        made.engine.follow = before_frame or made.engine.follow
        render_film(film, made.engine, Flight(PATH, made.engine.land), made.settings)
        return made

    return shoot


def pictures(folder):
    return {file.name: np.array(Image.open(file)) for file in sorted(folder.iterdir())}


def ffmpeg(file, *words):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", file, *words, "-"]
    done = subprocess.run(command, capture_output=True, check=True)
    return done.stdout, done.stderr.decode()


def decoded(file, size):
    data, log = ffmpeg(file, "-f", "rawvideo", "-pix_fmt", "rgb24")
    assert f" {size[0]}x{size[1]}" in log
    return np.frombuffer(data, np.uint8).reshape(-1, size[1], size[0], 3).astype(int), log


def never(*_):
    raise AssertionError("it began to render")


def test_a_range_with_a_cold_cache_is_the_same_as_a_whole_film_with_a_warm_one(shoot, world_of, tmp_path):
    world = world_of("seed: 41\nmarkers: [{kind: lake, at: [1700, 1000], radius: 300}]")
    film = Film(tmp_path / "whole", SIZE, fps=4)
    near = {"view_distance": 1500.0}
    shoot(replace(film, output=tmp_path / "part", part=(2, 3)), world, **near)
    shoot(film, world, **near)
    whole, part = pictures(tmp_path / "whole"), pictures(tmp_path / "part")
    assert list(whole) == [f"frame-00000{number}.png" for number in range(4)]
    assert list(part) == list(whole)[2:] and all((part[name] == whole[name]).all() for name in part)
    assert len({each.tobytes() for each in whole.values()}) == 4


def test_frames_are_settled_and_spread_over_the_path_and_smoothing_costs_few_triangles(shoot, tmp_path):
    size, drawn = (160, 90), []
    made = shoot(Film(tmp_path / "1", size, frames=2, antialias=1))
    plain = pictures(tmp_path / "1")["frame-000001.png"].astype(int)
    report = made.engine.draw_settled(Flight(PATH, made.engine.land).pose(1), size, 1)
    assert (made.engine.picture() == plain).all()

    draw = made.engine.draw_settled
    made.engine.draw_settled = lambda *how, **more: drawn.append(draw(*how, **more))
    film = Film(tmp_path / "3", size, frames=2, antialias=3)
    render_film(film, made.engine, Flight(PATH, made.engine.land), made.settings)
    smooth = pictures(tmp_path / "3")["frame-000001.png"].astype(int)
    assert drawn[-1].draw_list.view.size == (480, 270) and made.settings.lod_error == 2
    assert drawn[-1].draw_list.triangles < 1.5 * report.draw_list.triangles
    assert (np.diff(smooth, axis=0) ** 2).mean() < (np.diff(plain, axis=0) ** 2).mean()


@pytest.mark.parametrize("antialias", [2, 3, 4])
def test_each_pixel_is_the_mean_of_those_drawn_for_it(shoot, tmp_path, antialias):
    made = shoot(Film(tmp_path / "out", SIZE, frames=1, antialias=antialias))
    mean = Image.fromarray(made.engine.renderer.target.read(3, "f1")).reduce(antialias)
    assert np.abs(pictures(tmp_path / "out")["frame-000000.png"].astype(int) - mean).max() <= 2


def test_the_next_frames_tiles_are_sent_for_before_it_is_drawn(camera):
    engine = camera(lands.hills()).engine
    flight = Flight(PATH, engine.land)
    engine.draw_settled(flight.pose(0), (320, 180))
    engine.wait_for_workers()
    before, picture = set(engine.loaded.scene.tree.by_key), engine.picture()
    engine.prefetch(flight.pose(1), (320, 180), 1, 1)
    eventually(
        lambda: engine.loaded.scene.update(math.inf, False) or set(engine.loaded.scene.tree.by_key) - before
    )
    assert (engine.picture() == picture).all()


def test_work_on_frames_keeps_their_order_and_its_error_stops_the_drawing():
    done, source = [], iter(range(1000))
    assert consume(done.append, range(50)) == 50 and done == list(range(50))
    with pytest.raises(ZeroDivisionError):
        consume(lambda number: 1 / (number - 5), source)
    assert next(source) < 12


def test_a_preview_is_small_and_has_half_the_frames(tmp_path):
    (tmp_path / "p.pth").write_text("loop: false\nkeys: [{t: 0, at: [0, 0, 300]}, {t: 0.2, at: [0, 9, 300]}]")
    with td.Terrain(np.zeros((9, 9)), path=tmp_path / "p.pth", size=(450, 1920), draw_props=False) as land:
        assert land.video(tmp_path / "a", preview=True).endswith('of 3, 150x640, 15 a second (QUALITY "low")')
        assert "of 1, 150x640, 5 a second" in land.video(tmp_path / "b", preview=True, fps=5)
    assert pictures(tmp_path / "a")["frame-000002.png"].shape == (640, 150, 3)


def test_an_error_in_a_later_frame_keeps_its_message(tmp_path, monkeypatch):
    def follow(engine, flight, seconds, pace):
        if seconds:
            raise UserError("too much detail")
        return flight.pose(seconds)

    monkeypatch.setattr("terrain_demo.engine.Engine.follow", follow)
    with (
        td.Terrain(np.zeros((9, 9)), size=SIZE, quality="low", draw_props=False) as land,
        pytest.raises(UserError, match="too much detail"),
    ):
        land.video(tmp_path / "out", frames=3)


def test_ranges_share_a_folder_but_other_films_and_files_do_not(shoot, tmp_path):
    film = Film(tmp_path / "out", SIZE, frames=3, part=(2, 2))
    shoot(film, texture_0=False)
    shoot(replace(film, part=(0, 2)), texture_0=False)
    before = {file: file.read_bytes() for file in film.output.iterdir()}
    assert len(before) == 3
    with pytest.raises(UserError, match="another land"):
        shoot(film, before_frame=never, texture_0=False, fog=False)
    assert before == {file: file.read_bytes() for file in film.output.iterdir()}
    (film.output / "holiday.png").touch()
    with pytest.raises(UserError, match=r"such as holiday\.png"):
        check_film(film)


def test_an_mp4_and_a_webp_hold_the_same_frames_as_pngs(shoot, tmp_path):
    for name in ("out", "a: b.MP4", "a.webp"):
        shoot(Film(tmp_path / name, (101, 101), fps=3))
    expected = np.array(list(pictures(tmp_path / "out").values()))
    frames, log = decoded(tmp_path / "a: b.MP4", (101, 101))
    assert np.abs(frames - expected).mean() < 4 and "Duration: 00:00:01.00, start: 0.000000" in log
    with Image.open(tmp_path / "a.webp") as webp:
        frames = [
            (np.array(each.convert("RGB"), int), each.info["duration"])
            for each in ImageSequence.Iterator(webp)
        ]
    assert np.abs([each for each, _ in frames] - expected).mean() < 4
    assert sum(duration for _, duration in frames) == 1000


def test_full_hd_keeps_its_size_and_colours_in_the_form_that_all_players_take(tmp_path):
    colours = [(200, 30, 30), (40, 160, 60), (0, 0, 0), (255, 255, 255)]
    file, size = tmp_path / "a.mp4", (1920, 1080)
    video_mp4.write(
        file, [np.full((1080, 1920, 4), (*each, 0), np.uint8) for each in colours], size, 30, None, 0
    )
    frames, log = decoded(file, size)
    assert np.abs(frames[:, -1, -1] - colours).max() <= 3
    assert "yuv420p(tv, bt709" in log and "30 fps" in log
    assert file.read_bytes().index(b"moov") < file.read_bytes().index(b"mdat")


def test_an_odd_mp4_is_warned_of(tmp_path, capsys):
    check_film(Film(tmp_path / "a.mp4", (100, 100)))
    assert capsys.readouterr().err == ""
    check_film(Film(tmp_path / "a.mp4", (101, 101)))
    assert "odd width or height" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_range_gets_its_own_part_of_the_soundtrack_filled_out_to_the_end(shoot, tmp_path):
    t = np.arange(12000) / 8000
    with wave.open(str(tmp_path / "a.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes((9000 * np.sin(2000 * t) * (t > 1)).astype("<i2").tobytes())
    shoot(Film(tmp_path / "a.mp4", SIZE, fps=4, frames=9, part=(4, 7), soundtrack=tmp_path / "a.wav"), **BARE)
    data, log = ffmpeg(tmp_path / "a.mp4", "-f", "s16le")
    loudness = np.abs(np.frombuffer(data, "<i2"))
    assert (
        loudness[200:3500].mean() > 4000 and loudness[5000:8000].mean() < 50 and 8000 <= len(loudness) < 9100
    )
    assert len(decoded(tmp_path / "a.mp4", SIZE)[0]) == 4 and "Duration: 00:00:01.00, start: 0.000000" in log


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("a.avi", {}, "must end in .mp4"),
        ("none/a.mp4", {}, "no folder"),
        ("none/out", {}, "no folder"),
        ("a.mp4", {"fps": math.nan}, "--fps"),
        ("a.mp4", {"frames": 0}, "--frames"),
        ("a.mp4", {"antialias": 9}, "--antialias"),
        ("a.mp4", {"part": (5, 2)}, "backwards"),
        ("a.mp4", {"frames": 5, "part": (2, 5)}, "frames are 0-4"),
        ("a.mp4", {"soundtrack": Path(__file__)}, "as a WAV"),
        ("a.webp", {"soundtrack": Path("a.wav")}, "only an MP4"),
        ("a.webp", {"size": (1920, 1080), "frames": 300}, "holds 241 frames"),
        ("a.webp", {"size": (16384, 2)}, "16383"),
    ],
)
def test_what_cannot_work_is_refused_without_a_land(tmp_path, name, changes, message):
    with pytest.raises(UserError, match=message):
        check_film(replace(Film(tmp_path / name, SIZE), **changes))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("out", {"part": (0, 30)}, "frames are 0-29"),
        ("out", {"size": (16000, 2), "antialias": 4}, "Give --antialias [12] or"),
        ("a.webp", {"size": (7680, 4320)}, "not 30"),
    ],
)
def test_the_rest_is_refused_before_any_rendering(shoot, tmp_path, name, changes, message):
    with pytest.raises(UserError, match=message):
        shoot(replace(Film(tmp_path / name, SIZE), **changes), before_frame=never)
    assert not list(tmp_path.iterdir())


def test_with_no_encoder_the_message_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(UserError, match=r"terrain-demo\[video\]"):
        check_film(Film(tmp_path / "a.mp4", SIZE))
    check_film(Film(tmp_path / "a.webp", SIZE))


FILMING = """
import resource, signal, sys
from pathlib import Path
from terrain_demo.camera.choice import path_for
from terrain_demo.capture.video import Film, render_film
from terrain_demo.base.errors import UserError
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.camera.flight import Flight
from terrain_demo.world.world import World
from tests.support import lands
from tests.support.camera import BARE

def follow(flight, seconds, pace):
    if seconds:
        print("filming", flush=True)
    return flight.pose(seconds)

for ending in (signal.SIGINT, signal.SIGTERM):  # as the command line does
    signal.signal(ending, signal.default_int_handler)
world, settings = World.of_map(lands.flat()), Settings(**BARE)
frame, flight = Engine(offscreen_context(), world, settings), Flight(path_for(world), world.land)
frame.follow = follow
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
try:
    render_film(Film(Path("a.mp4"), (64, 36), fps=5, overwrite=True), frame, flight, settings)
except UserError as error:
    sys.exit(str(error))
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL, "no room"], ids=str)
def test_a_film_cut_short_leaves_the_old_file_and_no_ffmpeg(tmp_path, ending):
    (tmp_path / "a.mp4").write_text("old")
    with subprocess.Popen(
        [sys.executable, "-c", FILMING, "3000" if ending == "no room" else "-1"],
        cwd=tmp_path,
        env=environment_with(MESA_SHADER_CACHE_DISABLE="true", **NO_DRAWING if ending != "no room" else {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stdout.readline() == "filming\n", process.stderr.read()
        (encoder,) = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        if ending != "no room":
            process.send_signal(ending)
        errors = process.communicate(timeout=60)[1]
    assert process.returncode and (ending != "no room" or "a.mp4: cannot be written" in errors)

    def has_ended():
        try:
            return not Path(f"/proc/{encoder}/cmdline").read_bytes()
        except OSError:
            return True

    eventually(has_ended)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a.mp4": "old"}
