"""A made-up day on Mount Washington, as a phone would record it: with noise, pauses and switchbacks."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.camera.spline import Spline, limited_tangents
from terrain_demo.camera.tour.curves import distances_along

NAME = "Mount Washington by the Ammonoosuc Ravine"
ORIGIN = 44.27, -71.33  # latitude and longitude
WAYPOINTS = {
    "Gem Pool": (44.2676, -71.3282),
    "Lakes of the Clouds": (44.2588, -71.3189),
    "Mount Washington": (44.2704, -71.3035),
}
_METRES = 111_118.0, 79_840.0  # in a degree of latitude and of longitude there
_TRAILHEAD = 44.2670, -71.3612
_TRAIL = (
    *(_TRAILHEAD, (44.2662, -71.3540), (44.2684, -71.3450), (44.2689, -71.3360), WAYPOINTS["Gem Pool"]),
    *((44.2630, -71.3240), WAYPOINTS["Lakes of the Clouds"], (44.2612, -71.3125), (44.2660, -71.3080)),
    *(WAYPOINTS["Mount Washington"], (44.2748, -71.3085), (44.2790, -71.3135), (44.2832, -71.3175)),
    *((44.2836, -71.3290), (44.2815, -71.3380), (44.2775, -71.3450), (44.2735, -71.3550), _TRAILHEAD),
)
_SWITCHBACKS = ((4, 6, 5, 90.0), (8, 9, 3, 70.0), (12, 13, 3, 100.0))  # from, to, pairs of bends, and metres
_RESTS = {4: 420, 6: 900, 9: 2100, 13: 300}  # seconds, at these points of the trail
_START = datetime(2026, 8, 22, 12, 10, tzinfo=UTC).timestamp()


def walk(ground: Callable[[Floats, Floats], Floats]) -> Floats:
    """Return where the walker truly is at each second: metres east and north of ORIGIN, and the height.

    `ground` gives heights for latitudes and longitudes.
    """
    knots = np.arange(len(_TRAIL), dtype=float)
    places = ((np.array(_TRAIL) - ORIGIN) * _METRES)[:, ::-1]
    u = np.linspace(0, knots[-1], 20_000)
    line = Spline(knots, places, limited_tangents(knots, places, False)).sample(u) @ [1, 1j]
    aside = 14 * np.sin(2 * np.pi * u) * np.sin(7.3 * u)
    for first, last, pairs, width in _SWITCHBACKS:
        turn = 2 * np.pi * pairs * np.clip((u - first) / (last - first), 0, 1)
        aside += width * np.arcsin(0.98 * np.sin(turn)) / (np.pi / 2)
    line = line + aside * 1j * np.sign(np.gradient(line))
    heights, steps = ground(*degrees(line.real, line.imag)), np.diff(distances_along(line))
    speeds = 1.5 * np.exp(-3.5 * np.abs(np.diff(heights) / steps + 0.05))  # Tobler's hiking function
    seconds = steps / np.maximum(speeds, 0.45)
    seconds[np.searchsorted(u, list(_RESTS))] += list(_RESTS.values())
    times = np.r_[0, np.cumsum(seconds)]
    return np.column_stack(
        [np.interp(np.arange(times[-1]), times, each) for each in (line.real, line.imag, heights)]
    )


def with_noise(places: Floats, seed: int = 1, sigma: float = 3.5, memory: float = 60.0) -> Floats:
    """Add a receiver's error to a fix for each second, shape (n, 3).

    It wanders by `sigma` metres, forgets itself in `memory` seconds, and is worse in height.
    """
    random, fading = np.random.default_rng(seed), np.exp(-np.arange(6 * memory) / memory)
    kicks = random.normal(size=(3, len(places) + len(fading) - 1))
    drift = np.column_stack([np.convolve(each, fading, "valid") for each in kicks]) / np.linalg.norm(fading)
    return np.asarray(places + sigma * (drift + random.normal(0, 0.15, places.shape)) * (1, 1, 1.7))


def degrees(east: Floats, north: Floats) -> tuple[Floats, Floats]:
    """Return the latitude and longitude of metres from ORIGIN."""
    return ORIGIN[0] + north / _METRES[0], ORIGIN[1] + east / _METRES[1]


def gpx(places: Floats, step: float = 1.0, name: str = NAME, waypoints: Iterable[str] = WAYPOINTS) -> str:
    """Return a GPX file of fixes, shape (n, 3), that are `step` seconds apart."""
    rows = np.column_stack([*degrees(*places[:, :2].T), places[:, 2], _START + step * np.arange(len(places))])
    fixes = "".join(
        f'<trkpt lat="{north:.7f}" lon="{east:.7f}"><ele>{height:.1f}</ele>'
        f"<time>{datetime.fromtimestamp(time, UTC):%Y-%m-%dT%H:%M:%SZ}</time></trkpt>\n"
        for north, east, height, time in rows.tolist()
    )
    marks = "".join(
        f'<wpt lat="{WAYPOINTS[each][0]}" lon="{WAYPOINTS[each][1]}"><name>{each}</name></wpt>\n'
        for each in waypoints
    )
    return f'<gpx version="1.1">\n{marks}<trk><name>{name}</name><trkseg>\n{fixes}</trkseg></trk></gpx>\n'
