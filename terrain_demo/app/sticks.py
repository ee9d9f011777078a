"""Gamepads, joysticks and SpaceMice, each shown as the six axes that the JOY_ settings choose from.

The axes are a SpaceMouse's: x is right, y back, z down, rx tilt back, ry tilt left and rz twist right.
Controls are read directly. pyglet's Joystick ignores relative axes, and its Controller ignores the inverted
and half axes of a mapping, so that some triggers would rest at full or half pull.
"""

import math
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress

import pyglet.input
from pyglet.input import AbsoluteAxis, Button, Control, Controller, Device, DeviceException, RelativeAxis
from pyglet.input.base import Sign

from terrain_demo.app.pad_buttons import PadButtons, Press
from terrain_demo.camera.controls import AT_REST, Controls
from terrain_demo.settings import Settings

AXES = ("x", "y", "z", "rx", "ry", "rz")
MOTIONS = ("strafe", "forward", "lift", "turn", "pitch", "roll")
RELATIVE_FULL_TILT = 350.0  # a SpaceMouse's; relative axes declare no range
RELATIVE_TIMEOUT = 0.15  # seconds; relative axes send nothing for zero
LEVER_END = 0.8  # an axis first seen beyond this is a throttle or a trigger
BTN_0, BTN_JOYSTICK = 0x100, 0x120  # Linux's codes for the first button of a SpaceMouse and of a joystick

Clock = Callable[[], float]


def find_devices() -> list[Controller | Device]:
    """Return the connected devices. Gamepads come first, since they may be listed again as plain devices."""
    with warnings.catch_warnings(action="ignore"):  # pyglet warns of unmapped devices at every search
        gamepads = pyglet.input.get_controllers()
        if sys.platform == "linux":
            from pyglet.input.linux import evdev

            others = [each for each in evdev.get_devices() if _is_stick(each)]  # type: ignore[no-untyped-call]
        else:
            others = [each.device for each in pyglet.input.get_joysticks()]
    return [*gamepads, *others]


class Sticks:
    """All open devices, combined into one set of flight controls."""

    def __init__(
        self,
        settings: Settings,
        find: Callable[[], Iterable[Controller | Device]] = find_devices,
        clock: Clock = time.monotonic,
    ) -> None:
        self._settings, self._find, self._clock = settings, find, clock
        self._open: dict[object, _Gamepad | _Joystick] = {}

    def rescan(self) -> list[str]:
        """Open the devices that are new, and return their names. Call it once a window exists."""
        self._forget_unplugged()
        try:
            found = list(self._find())
        except OSError:  # no /dev/input
            return []
        names = []
        for each in found:
            device = each.device if isinstance(each, Controller) else each
            if (key := _identity(device)) not in self._open:
                with suppress(DeviceException, OSError):  # no permission, or unplugged meanwhile
                    device.open()
                    self._open[key] = (
                        _Gamepad(each, self._clock)
                        if isinstance(each, Controller)
                        else _Joystick(each, self._clock)
                    )
                    names.append(device.name)
        return names

    def read(self) -> Controls:
        """Return the sum of every device's axes, mapped by the JOY_ settings, each from -1 to 1."""
        self._forget_unplugged()
        if not self._open:
            return AT_REST
        totals = dict.fromkeys(AXES, 0.0)
        for stick in self._open.values():
            for axis, value in stick.axes().items():
                totals[axis] += _past_dead_zone(value, self._settings.joy_dead_zone)

        def chosen(motion: str) -> float:
            binding: str = getattr(self._settings, f"joy_{motion}")
            value = _clamp(totals.get(binding.removeprefix("-"), 0.0))
            return -value if binding.startswith("-") else value

        strafe, forward, lift, turn, pitch, roll = map(chosen, MOTIONS)
        fast = any(stick.fast() for stick in self._open.values())
        return Controls(strafe, forward, lift, turn, pitch, roll, fast)

    def presses(self) -> list[Press]:
        """Return what has been pressed on gamepads since the last call."""
        return [
            press for each in self._open.values() if isinstance(each, _Gamepad) for press in each.presses()
        ]

    def close(self) -> None:
        while self._open:
            _close(self._open.popitem()[1].device)

    def _forget_unplugged(self) -> None:
        for key in [key for key, stick in self._open.items() if not _is_plugged_in(stick.device)]:
            _close(self._open.pop(key).device)


class _Stick:
    """An open device, whose absolute axes can be read."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self._at_opening = [(control, control.value) for control in device.get_controls()]
        self._has_reported = False

    def _position(self, axis: AbsoluteAxis) -> float | None:
        """Return an axis's position from -1 to 1, or None until the device has reported it."""
        if axis.value is None or axis.min == axis.max:
            return None
        # Until a device's first report Linux gives 0, which on an axis from 0 to 255 looks like full tilt.
        if axis.value == axis.min == 0 and not self._has_reported:
            self._has_reported = any(control.value != value for control, value in self._at_opening)
            if not self._has_reported:
                return None
        return _clamp(2 * (axis.value - axis.min) / (axis.max - axis.min) - 1)


class _Gamepad(_Stick):
    """A device with a known gamepad layout."""

    def __init__(self, pad: Controller, clock: Clock) -> None:
        super().__init__(pad.device)
        self._buttons = PadButtons(pad, clock)
        self._parts: dict[str | None, tuple[Control, Sign]] = {}
        if pad.guid == "XINPUTCONTROLLER":  # its controls come named, and its y alone is positive upwards
            for control in pad.device.get_controls():
                upwards = control.name in ("lefty", "righty")
                self._parts[control.name] = control, Sign.INVERTED if upwards else Sign.DEFAULT
        controls = {"axis": pad._axis_controls, "button": pad._button_controls}
        for name, relation in pad._mapping.items():
            with suppress(AttributeError, LookupError):  # the name, the hat, or a part that this model lacks
                self._parts[name] = controls[relation.control_type][relation.index], relation.sign

    def axes(self) -> dict[str, float]:
        return {
            "x": self._value("leftx"),
            "y": self._value("lefty"),
            "z": self._value("lefttrigger") - self._value("righttrigger"),
            "rx": -self._value("righty"),
            "ry": self._value("leftshoulder") - self._value("rightshoulder"),
            "rz": self._value("rightx"),
        }

    def fast(self) -> bool:
        return max(self._value("a"), self._value("leftstick")) > 0.5

    def presses(self) -> list[Press]:
        return self._buttons.take(self._value("leftx"), self._value("lefty"))

    def _value(self, name: str) -> float:
        """Return a thumbstick axis from -1 to 1, positive right and down, or another control from 0 to 1."""
        control, sign = self._parts.get(name, (None, Sign.DEFAULT))
        if isinstance(control, Button):
            return float(control.value)
        if not isinstance(control, AbsoluteAxis) or (position := self._position(control)) is None:
            return 0.0
        if sign in (Sign.INVERTED, Sign.NEGATIVE):
            position = -position
        if name in ("leftx", "lefty", "rightx", "righty"):
            return position
        return max(position, 0.0) if sign in (Sign.POSITIVE, Sign.NEGATIVE) else (position + 1) / 2


class _Joystick(_Stick):
    """A joystick or SpaceMouse, whose axes are taken by name."""

    def __init__(self, device: Device, clock: Clock) -> None:
        super().__init__(device)
        controls = device.get_controls()
        named = {each.name: each for each in controls if each.name and each.name in AXES}
        self._absolute = {name: each for name, each in named.items() if isinstance(each, AbsoluteAxis)}
        self._relative = {
            name: _TimedAxis(each, clock) for name, each in named.items() if isinstance(each, RelativeAxis)
        }
        self._first_button = next((each for each in controls if isinstance(each, Button)), None)
        self._rests = {"x": 0.0, "y": 0.0}  # these always spring back, even if held over while opening
        self.axes()  # notes where the others rest, before the pilot moves them

    def axes(self) -> dict[str, float]:
        values = {name: axis.deflection() for name, axis in self._relative.items()}
        for name, axis in self._absolute.items():
            if (position := self._position(axis)) is not None:
                values[name] = _from_rest(position, self._rests.setdefault(name, position))
        return values

    def fast(self) -> bool:
        return self._first_button is not None and self._first_button.value


class _TimedAxis:
    """A SpaceMouse's relative axis, whose values are deflections repeated for as long as it is held."""

    def __init__(self, axis: RelativeAxis, clock: Clock) -> None:
        self._axis, self._clock = axis, clock
        self._expires = -math.inf
        axis.push_handlers(on_change=self._renew)

    def _renew(self, _value: float) -> None:
        self._expires = self._clock() + RELATIVE_TIMEOUT

    def deflection(self) -> float:
        return _clamp(self._axis.value / RELATIVE_FULL_TILT) if self._clock() < self._expires else 0.0


def _clamp(value: float) -> float:
    return max(-1.0, min(1.0, value))


def _past_dead_zone(value: float, dead_zone: float) -> float:
    return math.copysign(max(abs(value) - dead_zone, 0.0) / (1 - dead_zone), value)


def _from_rest(position: float, rest: float) -> float:
    """Return a lever's travel from the end where it rests, or any other axis's from its middle."""
    if abs(rest) < LEVER_END:
        return position
    travel = (position - rest) / (1 + abs(rest))
    return max(travel, 0.0) if rest < 0 else min(travel, 0.0)


def _is_stick(device: Device) -> bool:
    """Tell a joystick or SpaceMouse by its buttons. On Linux, mice and touchpads have axes too."""
    controls = device.get_controls()
    axes = {each.name for each in controls}
    buttons = {getattr(each, "event_code", None) for each in controls if isinstance(each, Button)}
    return (BTN_JOYSTICK in buttons and axes >= {"x", "y"}) or (BTN_0 in buttons and axes >= set(AXES))


def _identity(device: Device) -> object:
    """Return a key that lasts between searches. Linux and macOS make a new Device at each one."""
    return getattr(device, "_filename", None) or getattr(device, "device", device)


def _is_plugged_in(device: Device) -> bool:
    """Return whether a device is connected. Only evdev and XInput devices close when unplugged."""
    if sys.platform == "win32" and hasattr(device, "device_instance"):
        from pyglet.input.win32.directinput import _di_manager

        return device in _di_manager.devices
    if sys.platform == "darwin" and hasattr(device, "device"):
        from pyglet.input.macos.darwin_hid import _hid_manager

        return device.device in _hid_manager.devices
    return device.is_open


def _close(device: Device) -> None:
    with suppress(OSError):  # it may be gone already
        device.close()
