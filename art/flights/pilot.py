"""Flying a route as a camera pilot would: smoothly, clear of the trees, and banking into turns."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from terrain_demo.base.geometry import Floats, Point, aim
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.vegetation import MAX_PLANT_HEIGHT

_STEP = 0.1  # seconds
_STEPS_A_KEY = 10
_CLEARANCE = 12.0
_MAX_BANK = 24.0


@dataclass(frozen=True)
class Way:
    at: Point
    speed: float
    look_at: Point | None = None  # with none, the way ahead
    pitch: float = -5.0  # when looking ahead
    hour: float | None = None
    weather: str | None = None


def fly(route: list[Way], land: Land) -> str:
    """The text of a .pth file that loops."""
    route = [*route, route[0]]
    speeds = np.array([way.speed for way in route])
    legs = np.linalg.norm(np.diff([way.at for way in route], axis=0), axis=1) * 2 / (speeds[:-1] + speeds[1:])
    arrivals = np.append(0, legs.cumsum()) * round(legs.sum()) / legs.sum()
    times = np.arange(round(arrivals[-1] / _STEP)) * _STEP
    rough = FlightPath("", [Key(t, way.at) for t, way in zip(arrivals, route, strict=True)], loop=True)
    places = _smoothed(rough.sample(times)[:, :3], 0.8)

    below = land.patch(places[:, 0], places[:, 1])
    lacking = np.maximum(
        below.height + _CLEARANCE + MAX_PLANT_HEIGHT * (below.forest > 0.05) - places[:, 2], 0
    )
    places[:, 2] += _smoothed(sliding_window_view(np.pad(lacking, 45, "wrap"), 91).max(axis=1), 1.8)

    velocity = _rate(places)
    course, climb = aim(np.roll(velocity, -8, axis=0))  # a pilot looks into the turn
    gaze = np.zeros_like(places)
    for index, way in enumerate(route):
        ahead = _direction(course, 0.45 * climb + way.pitch)
        wanted = ahead if way.look_at is None else _direction(*aim(way.look_at - places))
        gaze += wanted * np.interp(times, arrivals, np.arange(len(route)) == index)[:, None]
    heading, pitch = aim(_smoothed(gaze, 1.4))

    # Lean into the turn: as far as the sideways pull asks, and a little more for the turning itself.
    turning = _rate(velocity)[:, 0] * velocity[:, 1] - _rate(velocity)[:, 1] * velocity[:, 0]
    speed = np.hypot(velocity[:, 0], velocity[:, 1])
    facing_ahead = np.maximum(np.cos(np.radians(heading - course)), 0.3)
    roll = _MAX_BANK * np.tanh(_smoothed(turning / speed * (1 + 40 / speed) * facing_ahead, 1.0) / 28)

    keys = np.column_stack([times, places, heading % 360, pitch, roll])[::_STEPS_A_KEY]
    row = "  - {{t: {:.0f}, at: [{:.2f}, {:.2f}, {:.2f}], heading: {:.1f}, pitch: {:.1f}, roll: {:.1f}{}}}"
    skies = {round(t): _sky_text(way) for t, way in zip(arrivals[:-1], route, strict=False)}
    rows = [row.format(*key, skies.get(round(key[0]), "")) for key in [*keys, (arrivals[-1], *keys[0, 1:])]]
    return "\n".join(["version: 1", "loop: true", "keys:", *rows, ""])


def _sky_text(way: Way) -> str:
    given = {"hour": way.hour, "weather": way.weather}
    return "".join(f", {name}: {value}" for name, value in given.items() if value is not None)


def _direction(heading: Floats, pitch: Floats) -> Floats:
    heading, pitch = np.radians(heading), np.radians(pitch)
    return np.column_stack([np.sin(heading) * np.cos(pitch), np.cos(heading) * np.cos(pitch), np.sin(pitch)])


def _rate(values: Floats) -> Floats:
    return np.asarray((np.roll(values, -1, axis=0) - np.roll(values, 1, axis=0)) / (2 * _STEP))


def _smoothed(values: Floats, seconds: float) -> Floats:
    """A Gaussian blur in time, round the loop."""
    damping = np.exp(-2 * (np.pi * seconds * np.fft.rfftfreq(len(values), _STEP)) ** 2)
    return np.asarray(np.fft.irfft(np.fft.rfft(values.T) * damping, len(values)).T)
