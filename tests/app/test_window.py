"""The real program in a real window."""

import json
import signal

import numpy as np
import pytest

from terrain_demo.hud.canvas import BLUE, GREEN, YELLOW
from tests.support.program import EASTWARD, NO_DRAWING, eventually, run

X, Y, Z, HEADING, PITCH, ROLL = range(6)


def count(picture, ink):
    return int((np.abs(np.asarray(picture, int) - ink).max(axis=2) < 30).sum())


@pytest.mark.quick
def test_f1_f2_f3_and_alt_f4(start):
    window = start()
    assert window.box()[2:] == (400, 300)
    eventually(lambda: window.title().endswith("hills.npy, east.pth"))
    eventually(lambda: window.camera()[X] > 30)

    window.xdotool("key", "F2")
    held = window.camera()
    eventually(lambda: window.title().endswith("free flight"))
    assert held[X] > 30
    assert held[Y:] == [600, 500, 90, 0, 0]
    assert window.camera() == held

    eventually(lambda: window.xdotool("key", "F3") or window.camera()[X] < held[X])
    eventually(lambda: window.title().endswith("east.pth"))

    window.xdotool("key", "F1")
    assert window.camera()[Y] != 600
    window.xdotool("key", "F2", "F3")
    window.camera()  # the keys have been read, though the title follows only after the next frame
    eventually(lambda: window.title().endswith("a tour"))

    window.xdotool("key", "F4", "F4", "Escape")
    window.camera()  # neither of those closes it
    window.xdotool("key", "alt+F4")
    assert window.process.wait(30) == 0
    assert "Traceback" not in window.output()


def test_keys_that_change_the_picture(start):
    window = start("--set", "AUTO_FLY=0")
    eventually(lambda: window.title().endswith("free flight"))
    eventually(lambda: count(window.screen().crop((200, 0, 400, 40)), BLUE) > 20)
    window.xdotool("key", "F6")
    eventually(lambda: count(window.screen().crop((200, 0, 400, 100)), GREEN) == 0)

    def dark_at_top_left():
        return np.asarray(window.screen())[8:60, 8:100].mean() < 110

    for shows in (True, False):
        window.xdotool("key", "h")
        eventually(lambda shows=shows: dark_at_top_left() == shows)

    def roughness():
        return np.abs(np.diff(np.asarray(window.screenshot()[0], int)[250:], axis=1)).mean()

    solid = roughness()
    window.xdotool("key", "F8")
    assert roughness() > 2 * solid
    assert len(list(window.folder.glob("screenshot-*.png"))) == 2


def test_resizing_and_fullscreen_draw_the_whole_window(start):
    window = start("--exec", "AUTO_FLY 0; DRAW_STATS 0; DRAW_SKY 0")

    def fills(size):
        shown, saved = np.asarray(window.screen(), int), np.asarray(window.screenshot()[0], int)
        if not shown.shape == saved.shape == (*size[::-1], 3):
            return False
        return np.abs(shown - saved)[: size[1] // 4].max() < 3  # lower down are the crosshair and notices

    window.ask("windowsize", 640, 200)
    eventually(lambda: fills((640, 200)))
    window.ask("windowsize", 1, 1)
    eventually(lambda: window.screenshot()[0].size == (1, 1))
    window.ask("windowsize", 500, 400)
    eventually(lambda: fills((500, 400)))
    for size in ((800, 600), (500, 400)):
        window.xdotool("key", "F11")
        eventually(lambda size=size: window.box()[2:] == size)
        eventually(lambda size=size: fills(size))


def test_every_flying_key(start):
    window = start("--exec", "AUTO_FLY 0; V_SHADING 0; FLY_SPEED 0.2", "--size", "160x120")
    # The camera faces east. The turning keys come last, since they change that.
    for name, value, sign in [
        *[("w", X, 1), ("s", X, -1), ("a", Y, 1), ("d", Y, -1), ("space", Z, 1), ("c", Z, -1)],
        *[("e", ROLL, 1), ("q", ROLL, -1), ("Up", PITCH, 1), ("Down", PITCH, -1)],
        *[("Right", HEADING, 1), ("Left", HEADING, -1)],
    ]:
        before = window.camera()[value]
        window.xdotool("keydown", name)
        eventually(lambda v=value, s=sign, b=before: s * (window.camera()[v] - b) > 8)
        window.xdotool("keyup", name)
    eventually(lambda: window.camera() == window.camera())  # no key sticks


def test_shift_is_faster(start):
    window = start("--exec", "AUTO_FLY 0; V_SHADING 0", "--size", "160x120")

    def distance(keys):
        before = window.camera()[X]
        window.xdotool("keydown", keys, "sleep", 0.5, "keyup", keys, "sleep", 0.7)
        return window.camera()[X] - before

    eventually(lambda: 2.5 * distance("w") < distance("shift+w"))


@pytest.mark.parametrize(
    ("words", "turn"), [([], (6, 3)), (["--exec", "MOUSE_INVERT 1; MOUSE_SPEED 0.24"], (12, -6))]
)
def test_the_mouse_looks_until_escape_and_again_after_a_click(start, words, turn):
    window = start(*words)

    def turned_by_a_push():
        window.xdotool(
            "mousemove_relative", 1, 0, "sleep", 0.1, "mousemove_relative", "--", -1, 0, "sleep", 0.3
        )
        before = np.array(window.camera())
        window.xdotool("mousemove_relative", "--", 50, -25, "sleep", 0.4)
        return tuple((window.camera() - before)[[HEADING, PITCH]].round())

    window.xdotool("key", "F2")
    eventually(lambda: turned_by_a_push() == turn)
    window.xdotool("key", "Escape")
    eventually(lambda: turned_by_a_push() == (0, 0))
    window.ask("mousemove", "--window", "%1", 50, 50, "click", 1)
    eventually(lambda: turned_by_a_push() == turn)


def test_a_path_loops_for_ever_and_a_whole_lap_shows_in_green(start, folder):
    (folder / "short.pth").write_text(EASTWARD.replace("t: 1000", "t: 2").replace("20000", "100"))
    window = start("--path", "short.pth", "--exec", "MAX_FPS 20; VSYNC 0", "--size", "800x600")
    dashes = count(window.screenshot()[0].crop((740, 0, 800, 150)), GREEN)
    eventually(lambda: window.camera()[X] > 60)
    eventually(lambda: window.camera()[X] < 40)
    eventually(lambda: count(window.screen().crop((740, 0, 800, 150)), GREEN) > dashes + 20)


def test_a_timedemo_in_a_window_lifts_the_caps(folder, display):
    words = ["bench", "hills.npy", "--frames", 30, "--json", "out.json", "--exec", "MAX_FPS 1; VSYNC 1"]
    done = run(folder, *words, DISPLAY=display, **NO_DRAWING)
    assert done.returncode == 0
    assert "off screen" not in done.stderr
    result = json.loads((folder / "out.json").read_text())
    assert (result["frames"], result["settings"]["MAX_FPS"], result["settings"]["VSYNC"]) == (30, 0, 0)


def test_time_demo_1_reports_and_exits(folder, display):
    done = run(
        folder,
        "hills.npy",
        "--exec",
        "TIME_DEMO 1; V_SHADING 0",
        "--size",
        "64x48",
        DISPLAY=display,
        **NO_DRAWING,
    )
    assert done.returncode == 0
    assert "600 frames in" in done.stdout


def test_a_display_without_opengl_3_3_says_what_to_install(folder, display):
    done = run(folder, "hills.npy", DISPLAY=display, MESA_GL_VERSION_OVERRIDE="2.1")
    assert done.returncode == 2
    assert "apt install libegl1" in done.stderr
    assert "Traceback" not in done.stderr


def test_saving_the_world_reloads_it_and_a_mistake_keeps_the_old_one(start, folder):
    def save(height):
        (folder / "land.yaml").write_text(f"seed: 1\nland: {{height: {height}, hills: 0, mountains: 0}}\n")

    save(100)
    window = start("--exec", "AUTO_FLY 0; VIEW_DISTANCE 2000; DRAW_STATS 0", land="land.yaml")
    assert window.camera()[Z] == 500
    save(700)
    eventually(lambda: window.camera()[Z] == 701.5)

    save("high")
    eventually(lambda: "land.yaml, line 2: height must be a number" in window.output())
    eventually(lambda: count(window.screen().crop((250, 200, 400, 300)), YELLOW) > 30)
    assert window.camera()[Z] == 701.5
    save(800)
    eventually(lambda: window.camera()[Z] == 801.5)
    eventually(lambda: count(window.screen().crop((250, 200, 400, 300)), YELLOW) == 0)


def test_ctrl_c_ends_the_program_while_tiles_are_being_made(start, folder):
    (folder / "land.yaml").write_text("seed: 1")
    window = start(land="land.yaml")
    window.process.send_signal(signal.SIGINT)
    assert window.process.wait(30) == 130
    assert "Traceback" not in window.output()


@pytest.mark.parametrize("on", [False, True])
def test_a_minimised_or_dense_screen_and_the_windows_own_settings(folder, display, on):
    settings = f"VSYNC {on:d}; FULLSCREEN {on:d}; MAX_FPS {on:d}"  # even a busy machine has time to spare
    done = run(folder, "hills.npy", "--exec", settings, module="tests.support.odd_screen", DISPLAY=display)
    assert done.returncode == 0, done.stderr
    assert "minimised" in done.stdout
    assert done.stdout.splitlines()[-1] == f"drew (600, 800, 3) vsync {on} full {on}"
    assert ("slept" in done.stdout) == on


def test_starting_fullscreen_at_the_controls_does_not_swing_the_view(start):
    window = start("--exec", "FULLSCREEN 1; V_SHADING 0; DRAW_SKY 0; goto 600 300 400 20 -10")
    assert window.camera()[3:5] == window.camera()[3:5] == [20, -10]


def test_a_real_flight_sets_off_after_its_first_complete_frame(folder, display):
    words = "hills.npy", "--exec", "wait 8; quit"
    done = run(folder, *words, module="tests.support.slow_land", DISPLAY=display)
    places = [float(each) for each in done.stdout.split()]
    assert places[:5] == [0] * 5  # the time that the complete frame took is not flown
    assert 0 < places[5] < places[6]


def test_a_change_that_fails_in_a_screenshot_is_taken_back(folder, display):
    script = "wait 2; PATH nowhere; screenshot a.png; wait 2; DRAW_WATER 0; wait 2; screenshot b.png; quit"
    done = run(folder, "hills.npy", "--exec", script, DISPLAY=display)
    assert (done.returncode, [file.name for file in folder.glob("*.png")]) == (0, ["b.png"]), done.stderr


@pytest.mark.parametrize("where", [[], ["--headless"]])
def test_the_live_bench_counts_every_frame_of_real_time(folder, display, where):
    words = "bench", "hills.npy", "--live", "--seconds", "0.5", "--json", "a.json", "--csv", "a.csv", *where
    done = run(folder, *words, "--set", "MAX_FPS=30", "--set", "RENDER_SCALE=0.75", DISPLAY=display)
    assert done.returncode == 0, done.stderr
    result, rows = (
        json.loads((folder / "a.json").read_text()),
        np.genfromtxt(folder / "a.csv", delimiter=",", names=True),
    )
    flown = rows[rows["held"] == 0]
    assert (result["window"], result["quality"], result["frames"]) == (not where, "low", len(flown))
    assert (
        result["seconds"] == pytest.approx(flown["frame_ms"].sum() / 1000, rel=0.01)
        and result["seconds"] >= 0.5
    )
    assert 0 < result["cpu_ms_p99"] <= result["cpu_ms_max"] and 0 < result["full_detail_share"] <= 1
    assert result["render_scale_mean"] == pytest.approx(0.75)
    assert "--live" in run(folder, "compare", "a.json", "a.json").stderr
