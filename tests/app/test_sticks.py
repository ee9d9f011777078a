"""Events go through pyglet's own device classes; on Linux through its evdev reader too, fed by a FIFO."""

import os
import select
import struct
import sys
from dataclasses import astuple

import pytest

# First, for the options that let pyglet load without a display.
from terrain_demo.app.sticks import AXES, Sticks

# isort: split
import pyglet
from pyglet.input import AbsoluteAxis, Button, Controller, Device, DeviceOpenException
from pyglet.input.controller import _parse_mapping

from terrain_demo.camera.controls import Controls
from terrain_demo.settings import Settings

pytestmark = pytest.mark.quick

KEY, REL, ABS = 1, 2, 3
BTN_0, BTN_LEFT, BTN_JOYSTICK, BTN_GAMEPAD, BTN_TOUCH, KEY_A = 0x100, 0x110, 0x120, 0x130, 0x14A, 30
PAD_AXES = ("leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger")
PAD_BUTTONS = ("a", "b", "leftstick", "leftshoulder", "rightshoulder")
PAD_MAPPING = "0,Pad,a:b0,b:b1,leftstick:b2,leftshoulder:b3,rightshoulder:b4,x:b9,leftx:a0,lefty:a1,"


class Plastic(Device):
    """Axes from `low` to `low + 200`, and buttons."""

    def __init__(self, axes=AXES, buttons=("first", "second"), low=-100, **values):
        super().__init__(None, "Plastic")
        self.controls = {name: AbsoluteAxis(name, low, low + 200) for name in axes}
        self.controls |= {name: Button(name) for name in buttons}
        self.move(**values)

    def get_controls(self):
        return list(self.controls.values())

    def move(self, **values):
        for name, value in values.items():
            self.controls[name].value = value


def joystick(**values):
    return Plastic(**dict.fromkeys(AXES, 0) | values)


def gamepad(triggers="lefttrigger:a4,righttrigger:a5", **values):
    device = Plastic(PAD_AXES, PAD_BUTTONS, **{"lefttrigger": -100, "righttrigger": -100} | values)
    with pytest.warns(UserWarning, match="Could not map"):  # b9, which real mappings have the like of
        return Controller(device, _parse_mapping(f"{PAD_MAPPING}rightx:a2,righty:a3,{triggers}"))


def opened(*devices, settings=None):
    sticks = Sticks(settings or Settings(joy_dead_zone=0), lambda: devices)
    sticks.rescan()
    return sticks


def assert_reads(sticks, **expected):
    assert astuple(sticks.read())[:-1] == pytest.approx(astuple(Controls(**expected))[:-1])


@pytest.mark.parametrize(("tilt", "strafe"), [(5, 0), (-12, 0), (13, 1 / 88), (-56, -0.5), (140, 1)])
def test_output_starts_from_zero_at_the_edge_of_the_dead_zone(tilt, strafe):
    assert_reads(opened(joystick(x=tilt), settings=Settings()), strafe=strafe)


def test_default_axes_and_first_button():
    sticks = opened(device := joystick())
    device.move(x=10, y=-20, z=-30, rz=40, rx=50, ry=-60, second=1)
    assert_reads(sticks, strafe=0.1, forward=0.2, lift=0.3, turn=0.4, pitch=0.5, roll=0.6)
    device.move(first=1)
    assert sticks.read().fast


def test_axes_are_remapped_inverted_and_unbound_live():
    settings = Settings(joy_dead_zone=0)
    sticks = opened(joystick(x=50, y=50), settings=settings)
    for name, text in {"JOY_STRAFE": "none", "JOY_TURN": "-x", "JOY_FORWARD": "y"}.items():
        settings.set(name, text)
    assert_reads(sticks, turn=-0.5, forward=0.5)


def test_devices_add_up_to_full_tilt_but_their_jitter_does_not():
    sticks = opened(joystick(x=90, y=10), joystick(x=90, y=10), settings=Settings())
    assert_reads(sticks, strafe=1)


@pytest.mark.parametrize("end", [-100, 100])
def test_lever_counts_from_the_end_where_it_rests(end):
    sticks = opened(device := joystick(z=end))
    for position, pulled in [(end, 0), (0, 0.5), (-end, 1), (end, 0)]:
        device.move(z=position)
        assert_reads(sticks, lift=pulled * end / 100)


def test_stick_held_over_while_opening_still_centres():
    sticks = opened(device := joystick(x=100))
    device.move(x=0)
    assert_reads(sticks)


@pytest.mark.parametrize("unknown", [None, 0])
@pytest.mark.parametrize("throttle", [0, 200])
def test_values_from_before_the_first_report_are_not_believed(unknown, throttle):
    sticks = opened(device := Plastic(low=0, **dict.fromkeys(AXES, unknown)))
    assert_reads(sticks)
    device.move(**dict.fromkeys(AXES, 100) | {"z": throttle})
    assert_reads(sticks)
    device.move(rz=0)
    assert_reads(sticks, turn=-1)


@pytest.mark.parametrize(
    ("moved", "expected"),
    [
        ({}, {}),
        ({"leftx": 50, "lefty": -100}, {"strafe": 0.5, "forward": 1}),
        ({"rightx": 50, "righty": -100}, {"turn": 0.5, "pitch": 1}),
        ({"righttrigger": 100, "rightshoulder": 1}, {"lift": 1, "roll": 1}),
        ({"lefttrigger": 0, "leftshoulder": 1}, {"lift": -0.5, "roll": -1}),
        ({"a": 1}, {"fast": True}),
        ({"leftstick": 1}, {"fast": True}),
        ({"b": 1}, {}),
    ],
)
def test_gamepad_layout(moved, expected):
    sticks = opened(pad := gamepad())
    pad.device.move(**moved)
    assert_reads(sticks, **expected)


@pytest.mark.parametrize(
    ("triggers", "rest", "pull"),
    [
        ("righttrigger:a5~", 100, {"righttrigger": -100}),
        ("lefttrigger:+a5,righttrigger:-a5", 0, {"righttrigger": -100}),
        ("righttrigger:b1", 0, {"b": 1}),
    ],
)
def test_inverted_shared_and_button_triggers(triggers, rest, pull):
    sticks = opened(pad := gamepad(triggers, righttrigger=rest))
    assert_reads(sticks)
    pad.device.move(**pull)
    assert_reads(sticks, lift=1)


def test_xinput_sticks_are_positive_upwards():
    device = Plastic(PAD_AXES, PAD_BUTTONS, lefty=100, righty=50)
    assert_reads(opened(Controller(device, {"guid": "XINPUTCONTROLLER"})), forward=1, pitch=0.5)


def test_device_that_cannot_be_opened_is_passed_over():
    class Forbidden(Plastic):
        def open(self):
            raise DeviceOpenException(PermissionError())

    assert Sticks(Settings(), lambda: [Forbidden(), joystick()]).rescan() == ["Plastic"]


def test_close_closes_the_devices():
    sticks = opened(device := joystick(x=100))
    sticks.close()
    assert not device.is_open
    assert_reads(sticks)


class Linux:
    """Stands in for /dev/input. As there, every search makes new device objects."""

    def __init__(self, evdev, folder):
        self.evdev, self.folder, self.plugged, self.now = evdev, folder, {}, 0.0
        self.sticks = Sticks(Settings(joy_dead_zone=0), clock=lambda: self.now)

    def plug(self, name, kind, axes, buttons):
        os.mkfifo(self.folder / name)
        self.plugged[name] = kind, axes, buttons

    def get_devices(self, display=None):
        return [self.device(name, *parts) for name, parts in self.plugged.items()]

    def device(self, name, kind, axes, buttons):
        evdev = self.evdev
        device = evdev.EvdevDevice.__new__(evdev.EvdevDevice)  # its constructor needs ioctls
        Device.__init__(device, None, name)
        controls = {(KEY, code): evdev.EvdevButton(None) for code in buttons}
        for code, axis in enumerate(AXES[:axes]):
            controls[kind, code] = (
                evdev.EvdevAbsoluteAxis(axis, -350, 350) if kind == ABS else evdev.EvdevRelativeAxis(axis)
            )
            controls[kind, code].value = 0
        for (event_type, code), control in controls.items():
            control.event_type, control.event_code = event_type, code
        vars(device).update(
            controls=list(controls.values()),
            control_map=controls,
            ff_types=[],
            _filename=str(self.folder / name),
            _id=evdev.InputID(),
            _poll=select.poll(),
            _event_size=24,
            _event_buffer=(evdev.InputEvent * 64)(),
            _event_queue=[],
            _syn_dropped=False,
        )
        return device

    def send(self, name, *events):
        report = b"".join(struct.pack("qqHHi", 0, 0, *event) for event in [*events, (0, 0, 0)])
        (self.folder / name).write_bytes(report)
        pyglet.app.platform_event_loop.step(0)


@pytest.fixture
def linux(tmp_path, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("evdev is Linux's")
    from pyglet.input.linux import evdev

    linux = Linux(evdev, tmp_path)
    monkeypatch.setattr(evdev, "get_devices", linux.get_devices)
    yield linux
    linux.sticks.close()


def fail(*_):
    raise OSError("No such device")


def test_no_input_devices_at_all(linux, monkeypatch):
    assert linux.sticks.rescan() == []
    monkeypatch.setattr(linux.evdev, "get_devices", fail)
    assert linux.sticks.rescan() == []
    assert_reads(linux.sticks)


def test_only_sticks_are_taken_and_each_only_once(linux):
    linux.plug("mouse", REL, 2, [BTN_LEFT])
    linux.plug("touchpad", ABS, 2, [BTN_LEFT, BTN_TOUCH])
    linux.plug("tablet keys", ABS, 2, [BTN_0])
    linux.plug("keyboard", ABS, 6, [KEY_A])
    linux.plug("motion sensors", ABS, 6, [])
    linux.plug("joystick", ABS, 2, [BTN_JOYSTICK])
    assert linux.sticks.rescan() == ["joystick"]
    linux.plug("gamepad", ABS, 2, [BTN_JOYSTICK, BTN_GAMEPAD])
    assert linux.sticks.rescan() == ["gamepad"]
    assert linux.sticks.rescan() == []
    linux.send("gamepad", (ABS, 0, 175))
    assert_reads(linux.sticks, strafe=0.5)


@pytest.mark.parametrize(("kind", "later"), [(ABS, 1), (REL, 0)])
def test_spacemouse_times_out_only_if_relative(linux, kind, later):
    linux.plug("puck", kind, 6, [BTN_0])
    linux.sticks.rescan()
    linux.send("puck", (kind, 2, -500), (KEY, BTN_0, 1))
    assert_reads(linux.sticks, lift=1, fast=True)
    for _ in range(5):
        linux.send("puck", (kind, 5, 175), (KEY, BTN_0, 0))
        linux.now += 0.1
    assert_reads(linux.sticks, turn=0.5, lift=later)
    linux.now += 0.1
    assert_reads(linux.sticks, turn=0.5 * later, lift=later)


def test_unplugged_at_full_tilt_and_plugged_in_again(linux, monkeypatch):
    linux.plug("joystick", ABS, 2, [BTN_JOYSTICK])
    linux.sticks.rescan()
    linux.send("joystick", (ABS, 1, -350), (KEY, BTN_JOYSTICK, 1))
    assert_reads(linux.sticks, forward=1, fast=True)
    monkeypatch.setattr(linux.evdev, "_readv", fail)
    linux.send("joystick")
    assert_reads(linux.sticks)
    assert linux.sticks.rescan() == ["joystick"]
