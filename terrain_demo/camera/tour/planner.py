"""Planning a tour for any land: a loop past its main peaks and valleys.

The land is sampled onto a coarse grid (`grid.py`). The opening view is chosen first (`opening.py`), then a
loop through it (`route.py`), and last the height and direction of the camera at each key.
"""

from dataclasses import replace

import numpy as np

from terrain_demo.base.geometry import WORLD_LIMIT, Floats
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.camera.tour.curves import (
    distances_along,
    raise_above_ground,
    resample_evenly,
    smoothed,
    upper_envelope,
)
from terrain_demo.camera.tour.grid import PlanningGrid, ground_at
from terrain_demo.camera.tour.opening import find_opening, opening_on
from terrain_demo.camera.tour.route import SIDE_VIEW_COST, cruising_height, find_route
from terrain_demo.camera.tour.views import BEARING_COUNT, BEARINGS, turn_between, views_from
from terrain_demo.terrain.heightfield import Land

TOUR_NAME = "a tour"
_KEYS = 60
_SPEED = 0.17  # a second, in multiples of the grid's scale
_SKYLINE = 13.0  # degrees above the middle of the picture
_LOWLAND_SKY = 6.0  # degrees more of sky over gentle land, whose foreground is plain
_SUBJECT_ANGLES = -12.0, 16.0  # degrees above the middle of the picture, between which the first subject lies
_PAN_COST = 1.0
_MAX_ROLL, _MAX_PAN_RATE = 7.0, 10.0  # degrees, and degrees a second
_MAX_PAN_CHANGE = 2.0  # degrees a second, in a second


def plan_tour(
    land: Land,
    bounds: Floats,
    latitude: float,
    focus: tuple[float, float] | None = None,
    min_clearance: float = 0.0,
) -> FlightPath:
    """Plan a loop of two to four minutes within `bounds`, the south-west and north-east corners.

    The latitude, in degrees, says where the light comes from. The tour opens looking at `focus`, a place
    (x, y) in metres, or else at the best thing that it can find. It keeps above the trees, and at least
    `min_clearance` metres above the ground.
    """
    if focus is not None and land.samples is None:  # endless land may be toured anywhere
        bounds = bounds - bounds.mean(axis=0) + focus
    bounds = np.clip(bounds, -WORLD_LIMIT, WORLD_LIMIT)  # no key may be beyond
    subject = None if focus is None else complex(*np.clip(focus, *bounds))
    grid = PlanningGrid(land, bounds, latitude, subject, min_clearance)
    cruising = cruising_height(grid)
    opening = find_opening(grid, cruising) if subject is None else opening_on(subject, land, grid, cruising)
    route = find_route(grid, cruising, opening)
    places = resample_evenly(np.append(route, route[0]), _KEYS + 1)[:-1]
    lap = distances_along(route)[-1] / (_SPEED * grid.scale)
    step = round(float(np.clip(lap, 120, 240)) / _KEYS, 1)
    altitudes = smoothed(cruising.take(grid.nearest(places)), 4, loop=True)
    altitudes += (opening.altitude - altitudes[0]) * _start_weights(7)
    altitudes = raise_above_ground(land, places, altitudes, grid.clearance, loop=True)

    course = np.angle(np.roll(places, -1) - np.roll(places, 1))
    views = views_from(grid, places, altitudes)
    gaze = _limit_pan_rate(_choose_gaze(views.score, course, opening.bearing), step)
    gaze += turn_between(gaze[:1], np.asarray(opening.bearing)) * _start_weights(8)
    skyline = _interpolate_by_bearing(views.skyline, gaze)
    pitches = np.degrees(upper_envelope(skyline, 3, loop=True)) - _SKYLINE - 18 * grid.flatness
    pitches += _LOWLAND_SKY * grid.gentleness * (1 - grid.flatness)
    rise = ground_at(land, np.array([opening.subject]))[0] - altitudes[0]
    above = np.degrees(np.arctan2(rise, abs(opening.subject - opening.place))) - pitches[0]
    pitches += (above - np.clip(above, *_SUBJECT_ANGLES)) * _start_weights(4)
    turning = np.degrees(turn_between(np.roll(course, -1), np.roll(course, 1))) / (2 * step)
    # Seen out of a side window, a bank would tip the view up or down and not roll it.
    rolls = _MAX_ROLL * np.tanh(smoothed(turning * np.cos(gaze - course), 3, loop=True) / 8)
    rolls *= 1 - _start_weights(3)  # a still should be level

    digits = max(0, 3 - int(np.log10(grid.scale)))  # short numbers, for editing by hand
    at = np.column_stack([places.real, places.imag, altitudes]).round(digits)
    angles = np.column_stack([(90 - np.degrees(gaze)) % 360, pitches, rolls]).round(1) + 0.0
    rows = np.hstack([at, angles]).tolist()
    keys = [
        Key(round(index * step, 1), (x, y, z), heading, pitch, roll)
        for index, (x, y, z, heading, pitch, roll) in enumerate(rows)
    ]
    return FlightPath(TOUR_NAME, [*keys, replace(keys[0], t=round(_KEYS * step, 1))], loop=True)


def _start_weights(radius: float) -> Floats:
    """Return a weight for each key: 1 at the first, fading over about `radius` keys to either side."""
    apart = np.minimum(np.arange(_KEYS), _KEYS - np.arange(_KEYS))
    return np.asarray(np.exp(-((apart / radius) ** 2)))


def _choose_gaze(score: Floats, course: Floats, first: float) -> Floats:
    """Choose the view bearing at each key that gives the best views for the least panning (Viterbi).

    `score` has shape (keys, BEARING_COUNT). `course` is the direction of flight at each key, and `first` is
    the opening view's bearing, both in radians.
    """
    courses = np.rint(course / BEARINGS[1]).astype(np.int64) % BEARING_COUNT
    gains = score / max(float(score.max()), 0.02) - SIDE_VIEW_COST[courses]
    gains -= 3 * np.outer(_start_weights(2), turn_between(BEARINGS, np.asarray(first)) ** 2)
    pans = _PAN_COST * turn_between(BEARINGS, BEARINGS[:, None]) ** 2
    totals, came_from = np.zeros(BEARING_COUNT), []
    for gain in np.tile(gains, (3, 1)):  # a loop has no start, so the middle lap of three is kept
        came_from.append((totals - pans).argmax(axis=1))
        totals = (totals - pans).max(axis=1) + gain
    chosen = [int(totals.argmax())]
    for sources in came_from[:0:-1]:
        chosen.append(int(sources[chosen[-1]]))
    return BEARINGS[chosen[::-1][len(course) : 2 * len(course)]]


def _limit_pan_rate(gaze: Floats, step: float) -> Floats:
    """Smooth the bearings, `step` seconds apart, and more so where they pan too fast or abruptly."""
    closed = np.unwrap(np.append(gaze, gaze[0]))
    winding = np.linspace(0, closed[-1] - closed[0], len(closed))
    sway = smoothed((closed - winding)[:-1], 4, loop=True)
    for _ in range(100):
        pans = np.degrees(np.diff(sway, append=sway[0]) + winding[1]) / step
        is_fast = (np.abs(pans) > _MAX_PAN_RATE) | (np.abs(pans - np.roll(pans, 1)) > _MAX_PAN_CHANGE * step)
        if not is_fast.any():
            break
        sway += upper_envelope(is_fast.astype(float), 3, loop=True) * (smoothed(sway, 3, loop=True) - sway)
    return np.asarray(sway + winding[:-1])


def _interpolate_by_bearing(by_bearing: Floats, gaze: Floats) -> Floats:
    """Interpolate each row of a table, shape (keys, BEARING_COUNT), at that key's view bearing."""
    weights = np.maximum(1 - np.abs(turn_between(gaze[:, None], BEARINGS)) / BEARINGS[1], 0)
    return np.asarray((by_bearing * weights).sum(axis=1))
