"""The menu, worked through the input router by keys, the mouse and a gamepad."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from terrain_demo.app.input_router import InputRouter
from terrain_demo.app.menu_items import Slider, menu_items
from terrain_demo.app.sticks import Sticks

# First, for the options that let pyglet load without a display.
from terrain_demo.sky.conditions import DEFAULT_OBSERVER

# isort: split
from pyglet.input import AbsoluteAxis, Button, Controller, Device
from pyglet.input.controller import _parse_mapping
from pyglet.window import key, mouse

from terrain_demo.camera.controls import Controls
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.camera.pilot import Pilot
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.flight_commands import FlightCommands
from terrain_demo.console.interpreter import Line
from terrain_demo.hud.canvas import Canvas
from terrain_demo.hud.menu import Layout, SliderRow
from terrain_demo.settings import DECLARED, Settings
from terrain_demo.sky.live_sky import LiveSky
from terrain_demo.world.world import World
from tests.support import lands
from tests.support.program import EASTWARD

pytestmark = pytest.mark.quick

PIXELS = 1280, 720  # in a window of half as many points, as on a Retina display


class Desk:
    """A router with its menu open."""

    def __init__(self, world=None, **on_key):
        self.console, self.has_mouse = new_console(Settings()), False
        self.settings = self.console.settings
        window = SimpleNamespace(
            get_clipboard_text=str,
            push_handlers=id,
            set_exclusive_mouse=lambda grab: setattr(self, "has_mouse", grab),
            get_framebuffer_size=lambda: PIXELS,
            get_size=lambda: (640, 360),
        )
        self.router = router = InputRouter(window, self.console)
        path = FlightPath("a tour", [Key(0, (9, 9, 900), 0, **on_key)], False)
        self.pilot = Pilot(world or World.of_map(lands.flat()), path)
        router.menu.items = menu_items(
            self.console, LiveSky(self.settings, DEFAULT_OBSERVER, path.sky.at(0)), self.pilot, bool
        )
        self.console.attach(SimpleNamespace(do_menu=lambda _: router.toggle_menu()))
        self.console.start(has_frames=True)
        self.press("TAB")

    def press(self, names, repeats=0):
        for name in names.split():
            self.router.on_key_press(getattr(key, name), 0)
            for _ in range((1 + repeats) * hasattr(key, f"MOTION_{name}")):
                self.router.on_text_motion(getattr(key, f"MOTION_{name}"))
            self.router.on_key_release(getattr(key, name), 0)
        self.router.act()

    @property
    def view(self):
        return self.router.menu.overlays()[0]

    @property
    def layout(self):
        return Layout(PIXELS, len(self.view.rows))

    def index(self, label):
        return [row.label for row in self.view.rows].index(label)

    def row(self, label):
        return self.view.rows[self.index(label)]

    def select(self, label):
        self.press("DOWN " * ((self.index(label) - self.view.selected) % len(self.view.rows)))

    def mouse(self, event, box, part=0.5):
        x, y = (box.x + part * box.width) / 2, 360 - (box.y + box.height / 2) / 2
        more = (0, 0) * (event == "drag") + (mouse.LEFT, 0)
        getattr(self.router, f"on_mouse_{event}")(x, y, *more)
        self.router.act()

    def click(self, box, part=0.5):
        self.mouse("press", box, part)
        self.mouse("release", box, part)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_slider_spans_its_settings_range():
    desk = Desk()
    marked = {
        each.label: DECLARED[each.setting] for each in desk.router.menu.items if isinstance(each, Slider)
    }
    assert {each.name for each in marked.values()} >= {"time_of_day", "fov"}
    for row in (row for row in desk.view.rows if isinstance(row, SliderRow)):
        track, setting = desk.layout.track(desk.index(row.label)), marked[row.label]
        desk.mouse("press", track)
        for part, end in ((-1, setting.metadata["kind"].low), (3, setting.metadata["kind"].high)):
            desk.mouse("drag", desk.layout.track(0), part)  # a held slider follows the mouse anywhere
            assert getattr(desk.settings, setting.name) == end and desk.row(row.label).part == (part > 0)
        desk.mouse("release", track)
        desk.mouse("drag", track, 0)
        assert getattr(desk.settings, setting.name) == end


def test_keys_step_sliders_and_lists_and_only_sliders_repeat():
    desk = Desk()
    desk.console.submit(Line("TIME_OF_DAY 23:50; WIND 7"))
    desk.press("RIGHT", repeats=3)
    assert desk.row("Hour").value == "00:10"
    desk.select("Weather")
    desk.press("RIGHT RIGHT", repeats=5)
    desk.select("Wind")
    desk.press("LEFT LEFT")
    assert (desk.settings.weather, desk.settings.wind) == ("rain", 4)


def test_a_list_opens_by_enter_or_a_click_and_escape_closes_it_before_the_menu():
    desk = Desk()
    desk.select("Quality")
    desk.press("ENTER UP ENTER ENTER UP ESCAPE")
    assert desk.settings.quality == "high"
    index = desk.index("Weather")
    desk.click(desk.layout.control(index))
    desk.click(desk.layout.options(index, 6, 0)[4])
    assert (desk.settings.weather, desk.settings.fov, desk.view.open_list) == ("snow", 60, None)
    desk.click(desk.layout.arrows(index)[0])
    assert desk.settings.weather == "rain"
    desk.press("ESCAPE")
    assert not desk.router.menu.is_open


def test_it_shows_and_goes_on_from_what_a_path_has_chosen():
    desk = Desk(hour=29.5, weather="snow")
    assert desk.row("Hour").value == "05:30"
    desk.press("RIGHT")
    desk.select("Weather")
    desk.press("RIGHT")
    assert (desk.row("Hour").value, desk.settings.weather) == ("05:35", "fog")


def test_the_flights_are_those_that_suit_the_land(built_in):
    assert len(Desk(built_in).row("Flight").options) == 6
    for number in range(12):
        Path(f"mine_{number:02}.pth").write_text(EASTWARD)
    desk = Desk()
    assert desk.row("Flight").options[:2] == ("Default", "mine 00") and len(desk.row("Flight").options) == 13
    desk.select("Flight")
    desk.press("ENTER UP")
    assert 12 in desk.layout.options(desk.view.selected, 13, desk.view.open_list.first)
    desk.press("ENTER")
    assert desk.settings.path == "mine_11.pth"
    desk.press("ENTER UP ENTER")  # PATH names it already, so it is played
    assert desk.pilot.flight.path.name == "mine_11.pth"


def test_it_frees_the_mouse_takes_the_arrows_and_leaves_the_other_keys():
    desk = Desk()
    desk.router.has_controls = True
    desk.click(desk.layout.row(0), 2)
    for name in (key.W, key.UP, key.PERIOD):
        desk.router.on_key_press(name, 0)
    desk.router.act()
    assert desk.router.read() == Controls(forward=1, sun=1) and not desk.has_mouse
    desk.press("TAB")
    assert desk.has_mouse
    desk.router.on_key_press(key.TAB, key.MOD_ALT)
    desk.router.act()
    assert desk.has_mouse


def test_a_gamepad_works_it_and_does_not_fly_meanwhile():
    parts = {
        name: AbsoluteAxis(name, -1, 1, inverted=name == "hat_y") for name in ("x", "y", "hat_x", "hat_y")
    }
    parts |= {name: Button(name) for name in ("a", "b", "start")}
    device, now = Device(None, "Pad"), [0.0]
    device.get_controls = parts.values
    mapping = "0,Pad,a:b0,b:b1,start:b2,leftx:a0,lefty:a1,dpup:h0.1,dpright:h0.2,dpdown:h0.4,dpleft:h0.8"
    desk, pad = Desk(), Controller(device, _parse_mapping(mapping))
    desk.router.sticks = Sticks(desk.settings, lambda: [pad], lambda: now[0])
    desk.router.sticks.rescan()

    def tap(*names):
        for name in names:
            parts[name].value = 1
            parts[name].value = 0
        desk.router.act()

    tap("start")
    assert not desk.router.menu.is_open
    tap("start", "hat_y", "hat_y", "a", "hat_y", "a", "hat_x")
    assert desk.settings.weather == "rain"
    tap("hat_y")
    parts["x"].value, winds = -1, []
    for now[0] in (0, 0.1, 0.5, 0.6):
        desk.router.act()
        winds.append(desk.settings.wind)
    assert winds == [4, 4, 3, 2] and desk.router.read() == Controls()
    tap("b")
    assert desk.router.read().strafe == -1


@pytest.mark.parametrize("size", [(1280, 720), (400, 300), (3840, 2160), (500, 1000)])
def test_it_fits_and_leaves_most_of_the_picture(size):
    desk = Desk()
    desk.select("Weather")
    desk.press("ENTER")
    desk.view.draw_on(canvas := Canvas(size))
    quads, panel = canvas.quads(), Layout(size, len(desk.view.rows)).panel
    assert quads[:, :2].min() >= 0 and (quads[:, :2] + quads[:, 2:4] <= size).all()
    assert panel.width * panel.height < (0.35 if size[0] > size[1] else 0.5) * size[0] * size[1]


def test_the_camera_row_walks_flies_and_returns_to_the_path():
    desk = Desk()
    desk.select("Camera")
    states = []
    for _ in range(3):
        desk.press("RIGHT")
        states.append((desk.pilot.on_path, desk.pilot.on_foot, desk.row("Camera").chosen))
    assert states == [(False, False, 1), (False, True, 2), (True, False, 0)]


def test_a_tap_within_one_frame_jumps_once_and_a_gamepad_walks_jumps_and_flies():
    desk, device = Desk(), Device(None, "Pad")
    desk.console.attach(FlightCommands(desk.console, desk.pilot, None))
    desk.press("TAB SPACE")
    assert [desk.router.read().jump for _ in range(2)] == [True, False]

    x, y = Button("x"), Button("y")
    device.get_controls = lambda: [x, y]
    desk.router.sticks = Sticks(
        desk.settings, lambda: [Controller(device, _parse_mapping("0,Pad,x:b0,y:b1"))]
    )
    desk.router.sticks.rescan()
    for button, is_on_foot in (y, True), (x, True), (y, False):
        button.value, button.value = True, False
        desk.router.act()
        assert desk.pilot.on_foot == is_on_foot and desk.router.read().jump == (button is x)
        desk.router.is_on_foot = is_on_foot


def test_the_labels_row_turns_them_off_and_on():
    desk, seen = Desk(), []
    desk.select("Labels")
    for _ in range(3):
        desk.press("RIGHT")
        seen.append((desk.row("Labels").options[desk.row("Labels").chosen], desk.settings.labels))
    assert seen == [("off", False), ("on", True), ("auto", "auto")]
