"""The menu and the sun's keys in a real window."""

import re
import subprocess
import sys

import numpy as np

from terrain_demo.camera.path_file import read_path
from terrain_demo.hud.canvas import YELLOW
from terrain_demo.hud.clock import day_colours
from terrain_demo.hud.menu import Layout
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import DEFAULT_OBSERVER, day_of
from tests.support.program import environment_with, eventually

ROWS = 11
LAYOUT = Layout((400, 300), ROWS)
HOUR, WEATHER, FLIGHT = 0, 2, 5
TELLING_THE_SKY = """
from terrain_demo.cli import main
from terrain_demo.engine import Engine

def telling(word, method):
    def tell(engine, *arguments):
        print(word, engine.conditions.heavens.sun[2], engine.conditions.weather.rain)
        return method(engine, *arguments)
    return tell

Engine.present, Engine.picture = telling("shown", Engine.present), telling("saved", Engine.picture)
main(["hills.npy", "--exec", input()])
"""


def selected_row(window):
    """Return the row that has the yellow mark, or None while the menu is closed."""
    picture = np.asarray(window.screen())
    rows = (LAYOUT.row(index) for index in range(ROWS))
    marks = [tuple(picture[row.y + row.height // 2, row.x]) == YELLOW for row in rows]
    return marks.index(True) if any(marks) else None


def move_to(window, box, part=0.5):
    x, y, _, _ = window.box()
    window.xdotool("mousemove", x + box.x + round(part * box.width), y + box.y + box.height // 2)


def value(window, name):
    return re.search(rf"{name} is (.+?);", window.command(name))[1]


def test_the_menu_by_keys_and_mouse_while_the_flight_goes_on(start, folder):
    window = start("--set", "DRAW_STATS=0")
    window.xdotool("mousemove", 799, 599, "key", "Tab", "Down", "Down", "Right")
    eventually(lambda: selected_row(window) == WEATHER)
    east = window.camera()[0]
    eventually(lambda: window.camera()[0] > east)
    assert 'WEATHER is "overcast"' in window.command("weathe\t")  # there, Tab completes
    eventually(lambda: selected_row(window) == WEATHER)

    move_to(window, LAYOUT.track(HOUR), 0.8)
    eventually(lambda: selected_row(window) == HOUR)
    window.xdotool("mousedown", 1)
    move_to(window, LAYOUT.track(WEATHER), 0.5)
    window.xdotool("mouseup", 1)
    assert value(window, "TIME_OF_DAY") == "12"

    move_to(window, LAYOUT.arrows(FLIGHT)[0])
    window.xdotool("click", 1)
    eventually(lambda: window.title().endswith("a tour"))
    window.xdotool("key", "Tab")
    eventually(lambda: selected_row(window) is None)


def test_in_free_flight_the_open_menu_has_the_mouse(start):
    window = start("--exec", "AUTO_FLY 0; DRAW_STATS 0; menu")
    eventually(lambda: selected_row(window) is not None)
    before = window.camera()
    move_to(window, LAYOUT.arrows(WEATHER)[1])
    window.xdotool("click", 1)
    eventually(lambda: selected_row(window) == WEATHER)
    assert window.camera() == before
    window.xdotool("key", "Escape")
    eventually(lambda: window.xdotool("mousemove_relative", 20, 0) or window.camera()[3] != before[3])
    assert value(window, "WEATHER") == '"overcast"'


def test_a_held_key_runs_the_sun_and_shows_a_clock_that_then_goes(start):
    window = start("--exec", "DRAW_STATS 0; DRAW_SKY 0; TIME_OF_DAY 12; goto 600 300 4000 0 89")

    def has_clock():
        strip = np.asarray(window.screen())[242, 130:270]
        return (
            (strip == day_colours(day_of(Settings(), DEFAULT_OBSERVER), DEFAULT_OBSERVER)[36])
            .all(axis=1)
            .any()
        )  # that of noon

    assert not has_clock()
    window.xdotool("keydown", "comma")
    eventually(has_clock)
    window.xdotool("keyup", "comma")
    eventually(lambda: not has_clock())
    assert value(window, "TIME_OF_DAY") != "12"


def test_taking_over_keeps_a_paths_light_and_a_recording_holds_it(start, folder):
    (folder / "east.pth").write_text("keys: [{t: 0, at: [0, 600, 500], hour: 7.5, weather: snow}]")
    window = start()
    window.command("record mine")
    eventually(lambda: window.title().endswith("free flight"))
    window.camera()  # a frame or more
    window.command("stop")
    assert [(key.hour, key.weather) for key in read_path(folder / "mine.pth").keys[:1]] == [(7.5, "snow")]


def test_a_screenshot_has_the_hour_on_screen_or_else_what_its_script_has_just_set(folder, display):
    script = "TIME_SPEED 60; wait 9; TIME_SPEED 0; wait 3; screenshot; WEATHER rain; screenshot; quit"
    output = subprocess.check_output(
        [sys.executable, "-c", TELLING_THE_SKY],
        cwd=folder,
        env=environment_with(DISPLAY=display),
        input=script,
        text=True,
        timeout=120,
    )
    shown, saved = (re.findall(rf"^{word} (\S+) (\S+)", output, re.MULTILINE) for word in ("shown", "saved"))
    assert shown[0] != shown[-1] == saved[0]
    assert saved[1][0] == saved[0][0] and float(saved[1][1]) > 0.5
