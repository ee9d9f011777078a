"""The console, digging and recording in a real window."""

import subprocess
from contextlib import closing

import numpy as np

from terrain_demo.base.geometry import Pose
from terrain_demo.camera.path_file import read_path
from terrain_demo.console.table import COMMANDS
from tests.net.peers import Player, ServerProcess
from tests.support.program import eventually


def is_console_open(window):
    return np.median(np.asarray(window.screen())[:100]) < 50


def test_open_type_complete_change_dig_record_and_replay(start, folder):
    window = start("--exec", "AUTO_FLY 0; DRAW_STATS 0; WIND 0; goto 640 300 400 0 -40")
    still = window.camera()
    window.xdotool("key", "grave")
    eventually(lambda: is_console_open(window))
    window.xdotool("type", "wiref\t1; echo wasd xy")
    window.xdotool("key", "Left", "BackSpace", "Return", "Up", "ctrl+w", "Return")
    eventually(lambda: window.output().endswith("wasd y\nwasd\n"))
    window.xdotool("key", "grave")
    eventually(lambda: not is_console_open(window))
    assert "WIREFRAME is 1" in window.command("wireframe; wireframe 0")
    before, camera = window.screenshot()
    assert camera == still

    window.command("record mine")
    window.xdotool("sleep", 0.5, "click", 1, "sleep", 0.3, "keydown", "space", "sleep", 0.5, "keyup", "space")
    assert "1 event." in window.command("stop")
    path = read_path(folder / "mine.pth")
    assert path.events[0].t > 0.3 and path.keys[-1].at[2] > 410

    def change():
        return np.abs(np.asarray(window.screenshot()[0], int) - before)[130:170, 180:220].mean()

    window.command("goto 640 300 400 0 -40")
    eventually(lambda: change() > 5)
    window.command("undo")
    eventually(lambda: change() == 0)
    window.command("play mine")
    eventually(lambda: window.title().endswith("mine.pth"))
    eventually(lambda: window.camera()[2] > 405)
    assert "Saved 1 edit in" in eventually(
        lambda: (said := window.command("save e overwrite")).count("1 ed") and said
    )


def test_shift_escape_opens_it_and_no_key_sticks(start):
    window = start("--set", "AUTO_FLY=0")
    window.xdotool("keydown", "w", "sleep", 0.2, "key", "shift+Escape", "keyup", "w")
    eventually(lambda: is_console_open(window))
    window.xdotool("key", "Escape")
    eventually(lambda: not is_console_open(window))
    eventually(lambda: window.camera() == window.camera())


def test_muting_says_so(start):
    window = start("--exec", "DRAW_STATS 0; goto 600 300 400 0 89")

    def has_notice():
        return np.asarray(window.screen())[270:290, 8:12].max() < 100

    eventually(has_notice)  # that the controls are ours
    eventually(lambda: not has_notice())
    window.xdotool("key", "m")
    eventually(has_notice)


def test_paste(start, display):
    window = start()
    with subprocess.Popen(
        ["xclip", "-display", display, "-selection", "clipboard", "-quiet"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as owner:
        try:
            owner.stdin.write("echo Zürich\necho two".encode())
            owner.stdin.close()
            owner.stderr.readline()
            window.xdotool("key", "grave", "ctrl+v", "Return")
            eventually(lambda: "Zürich\ntwo\n" in window.output())
        finally:
            owner.kill()


def test_settings_take_effect_at_once_and_one_that_cannot_is_taken_back(start, folder):
    window = start("--exec", "AUTO_FLY 0; DRAW_STATS 0")
    offered = window.command("cmdlist")
    assert [name for name in COMMANDS if f"\n{name} " not in f"\n{offered}"] == []
    day = np.mean(window.screenshot()[0])
    window.command("TIME_OF_DAY 0; SCREEN_WIDTH 320; bind x echo pressed")
    eventually(lambda: (shot := window.screenshot()[0]).size == (320, 300) and np.mean(shot) < day / 2)
    window.xdotool("key", "x")
    eventually(lambda: "pressed" in window.output())

    window.command("crater 0 600 50 5; HEIGHT_SCALE 20")
    eventually(lambda: window.camera()[2] > 600)
    assert "Saved 1 edit in" in window.command("save")
    for name, value, usual in [("PATH", "absent", '"east.pth"'), ("MUSIC", "absent.it", '"none"')]:
        window.command(f"{name} {value}")
        eventually(lambda n=name, u=usual: f"{n} is {u}" in window.command(n))
    assert "LOD5" in window.command("textures")

    np.save(folder / "other.npy", np.zeros((9, 9)))
    window.command("open other.npy")
    eventually(lambda: window.title().endswith("other.npy, a tour"))
    assert "Traceback" not in window.output()


def test_a_timedemo_from_the_console_reports_or_is_ended_by_escape(start):
    window = start("--exec", "V_SHADING 0; bind x timedemo 9999", "--size", "160x120")
    window.xdotool("key", "x")
    eventually(lambda: "timedemo, frame" in window.title())
    window.xdotool("key", "Escape")
    eventually(lambda: "part of a run" in window.output() and window.title().endswith("east.pth"))
    window.xdotool("key", "grave", "type", "timedemo 5; quit")
    window.xdotool("key", "Return")
    assert window.process.wait(30) == 0 and "5 frames in" in window.output()


def test_a_window_joins_a_server_sees_another_player_and_outlives_the_server(start, folder):
    land = folder / "hills.npy"
    with closing(ServerProcess(folder, land)) as server:
        window = start(
            "--connect", server.address, "--exec", "DRAW_STATS 0; DRAW_SKY 0; goto 600 300 400 0 0"
        )
        eventually(lambda: "Joined" in window.output())
        alone = np.asarray(window.screenshot()[0], int)
        ann = Player(land, "Ann")
        ann.type(f"connect {server.address}")

        def sees_her():
            ann.flight.step(Pose((600, 325, 403), 90, 0, 30), 0.05)
            return np.abs(window.screenshot()[0] - alone)[90:150, 150:250].max() > 60

        with closing(ann.flight):
            eventually(sees_her)
            window.command("crater 600 600 40 9; say hello")
            ann.hears("hello")
            eventually(lambda: "1 edit\n" in window.command("status"))
    eventually(lambda: "flying alone" in window.output())
    assert "Saved 1 edit in" in window.command("save mine")


def test_a_maps_settings_stay_with_it_when_another_is_opened(start, folder):
    np.save(folder / "other.npy", np.zeros((9, 9)))
    (folder / "wide.r16").write_bytes(np.arange(6 * 20, dtype="<u2").tobytes())
    window = start("--set", "CELL_SIZE=2", "--exec", "HEIGHT_SCALE 3")
    said = window.command("open other.npy; CELL_SIZE; HEIGHT_SCALE; SEA_LEVEL 5")
    assert 'CELL_SIZE is "auto"' in said and "HEIGHT_SCALE is 1;" in said
    assert "open FILE RAW_WIDTH=VALUE" in window.command("open wide.r16")
    assert "wide.r16 is read with RAW_WIDTH 20" in window.command("open wide.r16 RAW_WIDTH=20")
    said = window.command("open hills.npy; SEA_LEVEL")
    assert "CELL_SIZE 2, from --set" in said and 'SEA_LEVEL is "auto"' in said and "RAW_WIDTH" not in said
    eventually(lambda: window.title().endswith("hills.npy, east.pth"))


def test_colours_and_contours_come_and_go_while_flying(start):
    window = start(
        "--exec", "AUTO_FLY 0; DRAW_STATS 0; TEXTURE_0 1; V_SHADING 0; DRAW_LEGEND 0; goto 640 640 600 0 -90"
    )

    def share(is_of_colour):
        return is_of_colour(*np.moveaxis(np.asarray(window.screenshot()[0], int), 2, 0)).mean()

    window.command('DRAPE "height"; DRAPE_COLOURS "red,#ff0000"')
    eventually(lambda: share(lambda r, g, b: (r > 150) & (g < 40)) > 0.95)
    assert share(lambda r, g, b: r < 170) < 0.001
    window.command("CONTOURS 10")
    eventually(lambda: share(lambda r, g, b: r < 170) > 0.01)
    window.command("DRAPE_COLOURS plazma")
    eventually(lambda: "Did you mean plasma" in window.output())
