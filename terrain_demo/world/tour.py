"""A flight for any land: a loop by its main peaks and valleys, which begins at a chosen view."""

from dataclasses import replace

import numpy as np

from terrain_demo.geometry import WORLD_LIMIT, Floats
from terrain_demo.land.ground import Land
from terrain_demo.world.path import FlightPath, Key
from terrain_demo.world.tour_chart import Chart
from terrain_demo.world.tour_curves import cleared, distances_along, envelope, evenly, smoothed
from terrain_demo.world.tour_opening import find_opening
from terrain_demo.world.tour_route import GLANCE_COST, cruising_height, find_route
from terrain_demo.world.tour_views import BEARINGS, WAYS, turn_between, views_from

_KEYS = 60
_SPEED, _CLEARANCE = 0.17, 0.12  # in the chart's scales
_SKYLINE = 13.0  # degrees above the middle of the picture
_PAN_COST = 1.0
_MOST_ROLL, _FASTEST_PAN = 7.0, 10.0  # degrees, and degrees a second


def plan_tour(land: Land, bounds: Floats) -> FlightPath:
    chart = Chart(land, np.clip(bounds, -WORLD_LIMIT, WORLD_LIMIT))  # no key may stand beyond that
    cruising = cruising_height(chart)
    opening = find_opening(chart, cruising)
    route = find_route(chart, cruising, opening)
    places = evenly(np.append(route, route[0]), _KEYS + 1)[:-1]
    lap = distances_along(route)[-1] / (_SPEED * chart.scale)
    step = round(float(np.clip(lap, 120, 240)) / _KEYS, 1)
    altitudes = smoothed(cruising.take(chart.nearest(places)), 4, loop=True)
    altitudes += (opening.altitude - altitudes[0]) * _near_start(7)
    altitudes = cleared(
        land, places, altitudes, _CLEARANCE * (1 + 0.7 * chart.coarseness) * chart.scale, loop=True
    )

    course = np.angle(np.roll(places, -1) - np.roll(places, 1))
    views = views_from(chart, places, altitudes)
    gaze = _steadied(_gaze(views.merit, course, opening.bearing), np.radians(_FASTEST_PAN) * step)
    gaze += turn_between(gaze[:1], np.asarray(opening.bearing)) * _near_start(8)
    skyline = _towards(views.skyline, gaze)
    pitches = np.degrees(envelope(skyline, 3, loop=True)) - _SKYLINE - 18 * chart.flatness
    turning = np.degrees(turn_between(np.roll(course, -1), np.roll(course, 1))) / (2 * step)
    # Seen out of a side window, a bank would tip the view up or down and not roll it.
    rolls = _MOST_ROLL * np.tanh(smoothed(turning * np.cos(gaze - course), 3, loop=True) / 8)
    rolls *= 1 - _near_start(3)  # a still should be level

    digits = max(0, 3 - int(np.log10(chart.scale)))  # short numbers, for editing by hand
    at = np.column_stack([places.real, places.imag, altitudes]).round(digits)
    angles = np.column_stack([(90 - np.degrees(gaze)) % 360, pitches, rolls]).round(1) + 0.0
    rows = np.hstack([at, angles]).tolist()
    keys = [
        Key(round(index * step, 1), (x, y, z), heading, pitch, roll)
        for index, (x, y, z, heading, pitch, roll) in enumerate(rows)
    ]
    return FlightPath("a tour", [*keys, replace(keys[0], t=round(_KEYS * step, 1))], loop=True)


def _near_start(reach: float) -> Floats:
    """For each key: 1 at the first, and fading over about so many to either side."""
    apart = np.minimum(np.arange(_KEYS), _KEYS - np.arange(_KEYS))
    return np.asarray(np.exp(-((apart / reach) ** 2)))


def _gaze(merit: Floats, course: Floats, first: float) -> Floats:
    """The bearing at each key that gives the best views for the least panning (Viterbi's method)."""
    ways = np.rint(course / BEARINGS[1]).astype(np.int64) % WAYS
    gains = merit / max(float(merit.max()), 0.02) - GLANCE_COST[ways]
    gains -= 3 * np.outer(_near_start(2), turn_between(BEARINGS, np.asarray(first)) ** 2)
    pans = _PAN_COST * turn_between(BEARINGS, BEARINGS[:, None]) ** 2
    totals, came_from = np.zeros(WAYS), []
    for gain in np.tile(gains, (3, 1)):  # a loop has no start, so the middle lap of three is kept
        came_from.append((totals - pans).argmax(axis=1))
        totals = (totals - pans).max(axis=1) + gain
    chosen = [int(totals.argmax())]
    for sources in came_from[:0:-1]:
        chosen.append(int(sources[chosen[-1]]))
    return BEARINGS[chosen[::-1][len(course) : 2 * len(course)]]


def _steadied(gaze: Floats, fastest: float) -> Floats:
    """Smoothed, and more so wherever it turns faster than that from key to key."""
    closed = np.unwrap(np.append(gaze, gaze[0]))
    winding = np.linspace(0, closed[-1] - closed[0], len(closed))
    sway = smoothed((closed - winding)[:-1], 4, loop=True)
    for _ in range(100):
        pans = np.diff(sway, append=sway[0]) + winding[1]
        if not (is_fast := np.abs(pans) > fastest).any():
            break
        sway += envelope(is_fast.astype(float), 3, loop=True) * (smoothed(sway, 3, loop=True) - sway)
    return np.asarray(sway + winding[:-1])


def _towards(by_bearing: Floats, gaze: Floats) -> Floats:
    weights = np.maximum(1 - np.abs(turn_between(gaze[:, None], BEARINGS)) / BEARINGS[1], 0)
    return np.asarray((by_bearing * weights).sum(axis=1))
