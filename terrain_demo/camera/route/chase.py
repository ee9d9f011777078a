"""Following the marker: from which side, how far off and how steeply.

The camera circles a focus that is the marker's way with its bends smoothed out, so switchbacks pass through
the picture and do not swing it. Its side is the cheapest course through a table of times and bearings
(Viterbi's method), where turning costs, and so do ridges in the way and a dull view.
"""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats, Ints, Pose
from terrain_demo.camera.route.brief import Brief
from terrain_demo.camera.route.timing import Timing
from terrain_demo.camera.tour.curves import upper_envelope
from terrain_demo.camera.tour.grid import ComplexPoints, ground_at, sun_bearing
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.sight import sight_margins
from terrain_demo.world.tracks.route import Route
from terrain_demo.world.tracks.smoothing import blurred, lengths_along
from terrain_demo.world.world import World

_MIN_RANGE, _MIN_CELLS = 450.0, 12  # metres, and a map's cells: it looks bare from nearer
_RANGE_SECONDS, _UNHURRIED = 4.5, 35.0  # of the focus's travel, in a film that travels for this long
_FOCUS_SECONDS, _TURN_SECONDS = 1.0, 1.6  # over which each is smoothed
_MAX_SWAY = 0.5, 0.3  # of half the width and half the height of the picture, that the marker may stray
_BEARINGS, _DIPS = 120, 24
_MAX_TILT = math.radians(6)  # a second
_MAX_TURN, _PAUSED_TURN = 12.0, 9.0  # degrees a second
_LOW, _STEEP, _MARGIN = np.radians([17, 80, 4])  # below the horizontal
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


def axes_of(bearing: float, pitch: float) -> Floats:
    """Return the right, up and forward of a camera that looks `pitch` radians down."""
    return Pose((0, 0, 0), 90 - math.degrees(bearing), -math.degrees(pitch)).axes()


def chase(route: Route, timing: Timing, brief: Brief, world: World) -> Orbit:
    """Return the camera that follows the marker."""
    step, land, keys = timing.step, world.land, len(timing.times)
    between = np.linspace(0, keys - 1, (keys - 1) * _PROBES_PER_KEY + 1)
    markers = route.points_at(np.interp(between, np.arange(keys), timing.progress))
    sigma = _FOCUS_SECONDS * min(1, timing.times[-1] / 40) * _PROBES_PER_KEY / step
    calm = np.column_stack([blurred(each, sigma) for each in markers.T])
    focus = calm[::_PROBES_PER_KEY]

    wide, high = brief.half_extent
    speed = float(np.percentile(np.diff(lengths_along(focus)), 80)) / step
    # A short film is a brisk one. As calm as a long one, it would never come near.
    calmness = min(np.count_nonzero(np.diff(timing.progress)) * step / _UNHURRIED, 1) ** 0.7
    far = max(_RANGE_SECONDS * calmness * speed, _MIN_CELLS * max(land.cell), _MIN_RANGE)
    far *= math.tan(math.pi / 6) / high
    far = min(far / min(max(brief.aspect, 0.4), 1) ** 0.25, land.view_distance / 4)  # a tall view is narrow
    sway = float(np.linalg.norm(markers - calm, axis=1).max())
    far = max(far, sway / min(_MAX_SWAY[0] * wide, _MAX_SWAY[1] * high))

    bearing = _bearings(world, markers[::_PROBES_PER_KEY], focus, far, timing)
    needed = _needed_dips(land, markers, calm, far, np.interp(between, np.arange(keys), bearing))
    needed = np.r_[needed, [0] * (_PROBES_PER_KEY - 1)].reshape(keys, -1).max(axis=1)
    # At the summit the camera comes down, so that the peak stands against the distance.
    at_summit = blurred(upper_envelope(timing.is_paused, math.ceil(2.5 / step), loop=False), 1 / step)
    dip = _gently_over(np.maximum(needed, _LOW + (_SUMMIT_DIP - _LOW) * at_summit), _MAX_TILT * step)
    dip = upper_envelope(dip, math.ceil(2 / step), loop=False)
    # The marker stands below the middle, for as long as that leaves the top of the picture to the horizon.
    lift = np.arctan(high * np.interp(dip, np.radians([11, 17, 28, 50]), [0.02, 0.12, 0.16, -0.06]))
    return Orbit(focus, np.full(keys, far), bearing, dip, blurred(lift, 1 / step))


def _needed_dips(land: Land, markers: Floats, focus: Floats, far: float, bearing: Floats) -> Floats:
    """Return the least dip, for each place round a focus, from which its marker is well seen."""
    needed, hidden = np.full(len(markers), _STEEP), np.arange(len(markers))
    for dip in np.linspace(_SUMMIT_DIP, _STEEP, _DIPS):
        ones = np.ones(len(hidden))
        eyes = Orbit(focus[hidden], far * ones, bearing[hidden], dip * ones, ones).eyes
        is_seen = sight_margins(land, markers[hidden] + np.array([0, 0, 0.006 * far]), eyes, 32) > _MARGIN
        needed[hidden[is_seen]] = dip
        if not len(hidden := hidden[~is_seen]):
            break
    return needed


def _gently_over(values: Floats, slope: float) -> Floats:
    """Return the lowest curve over the values that changes by at most `slope` from one to the next."""
    ramp = slope * np.arange(len(values))
    falling = np.maximum.accumulate(values + ramp) - ramp
    rising = np.maximum.accumulate((values - ramp)[::-1])[::-1] + ramp
    return np.asarray(np.maximum(falling, rising))


def _bearings(world: World, markers: Floats, focus: Floats, far: float, timing: Timing) -> Floats:
    """Return the direction in which to look at each key."""
    stride = max(round(1 / timing.step), 1)
    seconds, rows = stride * timing.step, np.arange(0, len(focus), stride)
    angles = np.linspace(0, 2 * np.pi, _BEARINGS, endpoint=False)
    looks: ComplexPoints = np.exp(1j * angles)
    markers = markers[rows, None]
    dips = _clear_dips(world, markers, np.asarray(-far * math.cos(_LOW) * looks))
    way = _flat(np.column_stack([np.gradient(blurred(each, 3 / timing.step)) for each in focus.T]))[rows]
    way = way / max(np.abs(way).max(), 1e-9)
    # From straight behind, the line would be foreshortened, so the best side is a little askew.
    askew = np.abs(np.angle(way.conj()[:, None] * looks))
    costs = 9 * (dips - _LOW).clip(min=0) - 0.45 * np.abs(way)[:, None] * np.cos(askew - _ASKEW)
    costs += 0.5 * np.cos(angles - sun_bearing(world.observer.latitude)).clip(min=0) ** 2  # it dazzles
    costs += _dullness(world, markers, np.asarray(far * looks))

    reach = max(round(_MAX_TURN * seconds * _BEARINGS / 360), 1)
    turns = np.arange(-reach, reach + 1)
    turn_costs = 1.2 * (turns * 360 / _BEARINGS / seconds / _MAX_TURN) ** 2
    course = 2 * np.pi / _BEARINGS * _cheapest_course(costs, turns, turn_costs)
    bearings = blurred(np.interp(np.arange(len(focus)), rows, course), _TURN_SECONDS / timing.step)
    return bearings + _summit_sweep(bearings, timing)


def _summit_sweep(bearings: Floats, timing: Timing) -> Floats:
    """Return radians to add to the bearings, so that the camera circles while the marker waits."""
    if not len(paused := np.flatnonzero(timing.is_paused)):
        return np.zeros(len(bearings))
    rates = np.gradient(bearings, timing.step)[paused]
    more = math.copysign(max(math.radians(_PAUSED_TURN) - float(np.abs(rates).max()), 0), rates.mean())
    since = timing.times - timing.times[paused].mean()
    return np.asarray(more * since * np.exp(-0.5 * (since / (1.2 * len(paused) * timing.step)) ** 2))


def _cheapest_course(costs: Floats, turns: Ints, turn_costs: Floats) -> Ints:
    """Return a bearing's index for each row of `costs`. It counts on past a whole circle."""
    totals, taken = costs[0], []
    sources = (np.arange(_BEARINGS) - turns[:, None]) % _BEARINGS
    for row in costs[1:]:
        choices = totals[sources] + turn_costs[:, None]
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
    # Slopes that face the camera count most.
    relief = np.where(is_off[..., 1:], 0, np.maximum(rises, -0.3 * rises)).mean(axis=-1)
    off = is_off.mean(axis=-1) if world.land.samples else 0
    return np.asarray(
        2.5 * off - 1.3 * relief / np.maximum(relief.max(axis=1, keepdims=True), 0.05 * abs(ahead[0]))
    )


def _flat(points: Floats) -> ComplexPoints:
    return np.asarray(points[..., 0] + 1j * points[..., 1])
