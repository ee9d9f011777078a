"""Following the marker: from which side, how far off and how steeply.

The camera circles a focus that is the marker's way with its bends smoothed out, so switchbacks pass through
the picture and do not swing it. Its side is the cheapest course through a table of times and bearings
(Viterbi's method), where turning costs, and so do ridges in the way and a dull view.
"""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats, Ints
from terrain_demo.camera.route.framing import Framing
from terrain_demo.camera.route.timing import Timing
from terrain_demo.camera.tour.curves import upper_envelope
from terrain_demo.camera.tour.grid import ComplexPoints, ground_at, sun_bearing
from terrain_demo.world.tracks.route import Route
from terrain_demo.world.tracks.smoothing import blurred, lengths_along
from terrain_demo.world.world import World

_MIN_RANGE, _MIN_CELLS = 350.0, 12  # metres, and a map's cells: it looks bare from nearer
_RANGE_SECONDS = 4.5  # of the focus's travel
_FOCUS_SECONDS, _TURN_SECONDS, _TILT_SECONDS = 1.0, 1.6, 2.0  # over which each is smoothed
_MAX_SWAY = 0.5  # of the half width of the picture, that the marker may stray from the focus
_BEARINGS = 120
_MAX_TURN, _PAUSED_TURN = 12.0, 9.0  # degrees a second
_LOW, _STEEP, _MARGIN = np.radians([19, 80, 5])  # below the horizontal
_SUMMIT_DIP, _ASKEW = np.radians([11, 35])
_PROBES_PER_KEY = 4
_BEYOND = np.array([0.5, 1, 2, 3.5, 6, 10])  # ranges past the marker, at which the view is judged


class Orbit(NamedTuple):
    """A camera at each key, as it stands round what it looks at."""

    focus: Floats  # shape (keys, 3)
    range: Floats  # metres from there
    bearing: Floats  # in which it looks: radians anticlockwise from east, with no jumps
    dip: Floats  # radians that it looks down to the focus
    lift: Floats  # radians by which the middle of the picture is above the focus

    @property
    def eyes(self) -> Floats:
        level = np.cos(self.dip)
        ahead = level * np.cos(self.bearing), level * np.sin(self.bearing), -np.sin(self.dip)
        return np.asarray(self.focus - self.range[:, None] * np.column_stack(ahead))


def chase(route: Route, timing: Timing, framing: Framing, world: World) -> Orbit:
    """Return the camera that follows the marker."""
    step, land, keys = timing.step, world.land, len(timing.times)
    between = np.linspace(0, keys - 1, (keys - 1) * _PROBES_PER_KEY + 1)
    markers = route.points_at(np.interp(between, np.arange(keys), timing.progress))
    sigma = _FOCUS_SECONDS * min(1, timing.times[-1] / 30) * _PROBES_PER_KEY / step
    calm = np.column_stack([blurred(each, sigma) for each in markers.T])
    focus = calm[::_PROBES_PER_KEY]

    wide, high = framing.half_extent
    speed = np.percentile(np.diff(lengths_along(focus)), 80) / step
    far = max(_RANGE_SECONDS * speed, _MIN_CELLS * max(land.cell), _MIN_RANGE) * math.tan(math.pi / 6) / high
    far = min(far * max(framing.aspect, 0.4) ** -0.25 if wide < high else far, land.view_distance / 4)
    sway = np.linalg.norm(markers - calm, axis=1).max()
    far = max(far, float(sway) / (_MAX_SWAY * min(wide, 1.3 * high)))

    bearing = _bearings(world, markers[::_PROBES_PER_KEY], focus, far, timing)
    # The camera is beside the focus, so the line of sight to the marker is a little askew.
    eyes = _flat(calm) - far * math.cos(_LOW) * np.exp(1j * np.interp(between, np.arange(keys), bearing))
    slopes = np.tan(_clear_dips(world, markers, eyes - _flat(markers)))
    needed = np.arctan(
        (slopes * np.abs(eyes - _flat(markers)) + markers[:, 2] - calm[:, 2]) / (far * math.cos(_LOW))
    )
    radius = math.ceil(_TILT_SECONDS * _PROBES_PER_KEY / step)
    # At the summit the camera comes down, so that the peak stands against the distance.
    at_summit = blurred(upper_envelope(timing.is_paused, math.ceil(1.5 / step), loop=False), 1 / step)
    lowest = _LOW + (_SUMMIT_DIP - _LOW) * at_summit
    dip = upper_envelope(needed.clip(0, _STEEP), radius, loop=False)[::_PROBES_PER_KEY]
    dip = np.maximum(dip, lowest)
    dip = blurred(dip, 0.6 / step)
    # The marker stands below the middle, which leaves the top of the picture to the horizon.
    lift = np.arctan(high * np.interp(dip, np.radians([11, 19, 32]), [0.02, 0.1, 0.22]))
    return Orbit(focus, np.full(keys, far), bearing, dip, blurred(lift, 1 / step))


def _bearings(world: World, markers: Floats, focus: Floats, far: float, timing: Timing) -> Floats:
    """Return the direction in which to look at each key."""
    stride = max(round(1 / timing.step), 1)
    seconds, rows = stride * timing.step, np.arange(0, len(focus), stride)
    looks = np.exp(2j * np.pi * np.arange(_BEARINGS) / _BEARINGS)
    markers = markers[rows, None]
    dips = _clear_dips(world, markers, -far * math.cos(_LOW) * looks)
    way = np.gradient(blurred(_flat(focus), 3 / timing.step))[rows]
    way = way / max(np.abs(way).max(), 1e-9)
    # From straight behind, the line would be foreshortened, so the best side is a little askew.
    askew = np.abs(np.angle(way.conj()[:, None] * looks))
    costs = 9 * (dips - _LOW).clip(min=0) - 0.45 * np.abs(way)[:, None] * np.cos(askew - _ASKEW)
    costs += 0.5 * np.cos(np.angle(looks) - sun_bearing(world.latitude)).clip(min=0) ** 2  # it dazzles
    costs += _dullness(world, markers, far * looks)

    reach = max(round(_MAX_TURN * seconds * _BEARINGS / 360), 1)
    turns = np.arange(-reach, reach + 1)
    rates = turns * 360 / _BEARINGS / seconds
    # At the summit the camera goes on round, either way, to show the view.
    wanted = _PAUSED_TURN * timing.is_paused[rows, None]
    turn_costs = 1.2 * ((np.abs(rates) - wanted) / _MAX_TURN) ** 2 * (1 + 3 * (wanted > 0))
    course = 2 * np.pi / _BEARINGS * _cheapest_course(costs, turns, turn_costs)
    return blurred(np.interp(np.arange(len(focus)), rows, course), _TURN_SECONDS / timing.step)


def _cheapest_course(costs: Floats, turns: Ints, turn_costs: Floats) -> Ints:
    """Return a bearing's index for each row of `costs`. It counts on past a whole circle."""
    totals, taken = costs[0], []
    sources = (np.arange(_BEARINGS) - turns[:, None]) % _BEARINGS
    for row, turning in zip(costs[1:], turn_costs[1:], strict=True):
        choices = totals[sources] + turning[:, None]
        taken.append(turns[choices.argmin(axis=0)])
        totals = choices.min(axis=0) + row
    course = [int(totals.argmin())]
    for turned in reversed(taken):
        course.append(course[-1] - int(turned[course[-1] % _BEARINGS]))
    return np.array(course[::-1])


def _clear_dips(world: World, markers: Floats, to_eyes: ComplexPoints) -> Floats:
    """Return how steeply, in radians, each marker must be looked down on to clear the ground before it."""
    offsets = to_eyes[..., None] * np.geomspace(0.03, 1, 16)
    rises = ground_at(world.land, _flat(markers)[..., None] + offsets) - markers[..., 2:]
    return np.asarray(np.arctan((rises / np.abs(offsets)).max(axis=-1)) + _MARGIN)


def _dullness(world: World, markers: Floats, ahead: ComplexPoints) -> Floats:
    """Return a cost for what lies beyond each marker: hills are wanted, and the map's edge is not."""
    places = _flat(markers)[..., None] + ahead[:, None] * _BEYOND
    (west, south), (east, north) = world.bounds
    is_off = (places.real < west) | (places.real > east) | (places.imag < south) | (places.imag > north)
    rises = np.diff(ground_at(world.land, places), axis=-1) / np.diff(_BEYOND)
    relief = np.where(is_off[..., 1:], 0, np.maximum(rises, -0.3 * rises)).mean(
        axis=-1
    )  # slopes that face us
    off = is_off.mean(axis=-1) if world.land.samples else 0
    return np.asarray(
        2.5 * off - 1.3 * relief / np.maximum(relief.max(axis=1, keepdims=True), 0.05 * abs(ahead[0]))
    )


def _flat(points: Floats) -> ComplexPoints:
    return np.asarray(points[..., 0] + 1j * points[..., 1])
