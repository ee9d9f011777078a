"""A flight that follows a track from above and behind."""

import math

import numpy as np

from terrain_demo.geometry import Floats, aim
from terrain_demo.land.ground import Land
from terrain_demo.world.path import FlightPath, Key
from terrain_demo.world.tour_chart import Places, ground_at
from terrain_demo.world.tour_curves import cleared, distances_along, envelope, evenly, smoothed

_LEAST_RANGE = 300.0  # metres from the camera to the track
_SPEED = 0.2  # ranges a second
_SHORTEST, _LONGEST = 15, 1200  # seconds; there is a key for each
_LOOKS = 4  # places on the track, for each key, that must be in sight
_LOWEST, _STEEPEST, _SPARE = np.radians([27, 84, 7])  # of the line of sight
_LOOK_AHEAD = 9.0  # degrees that the followed place is below the middle of the picture


def follow_track(name: str, track: Floats, land: Land) -> FlightPath:
    line: Places = (track[:, 0] + 1j * track[:, 1])[np.isfinite(track[:, 0])]
    # A long track is seen from further off. Jitter and pauses add nothing to the length that counts.
    length = _calmed(line, _LEAST_RANGE)[2][-1]
    far = min(max(9 * math.sqrt(length), 14 * max(land.cell), _LEAST_RANGE), land.view_distance / 4)
    line, calm, along = _calmed(line, far)
    seconds = int(np.clip(along[-1] / (_SPEED * far), _SHORTEST, _LONGEST))
    progress = np.linspace(0, along[-1], seconds * _LOOKS + 1)
    followed = np.interp(progress, along, line)
    focus = _smoothed_line(np.interp(progress[::_LOOKS], along, calm), 2)
    ground = ground_at(land, followed)
    levels = smoothed(ground, 4 * _LOOKS, loop=False)[::_LOOKS]

    # The way is taken over a long stretch, so hairpins pass through the picture and do not swing it.
    way = _smoothed_line(np.gradient(focus), 6)
    behind = -np.exp(1j * smoothed(np.unwrap(np.angle(way)), 9, loop=False))
    rises = envelope(_rises(land, followed, ground, np.repeat(behind, _LOOKS), far), 4 * _LOOKS, loop=False)
    rises = smoothed(rises[::_LOOKS], 2, loop=False)
    places = focus + behind * far * np.cos(rises)
    altitudes = cleared(land, places, levels + far * np.sin(rises), 0.15 * far, loop=False)

    headings, pitches = aim(
        np.column_stack([(focus - places).real, (focus - places).imag, levels - altitudes])
    )
    at = np.column_stack([places.real, places.imag, altitudes]).round(2)
    rows = np.column_stack([at, (headings % 360).round(2), (pitches + _LOOK_AHEAD).round(2)]).tolist()
    keys = [Key(float(t), (x, y, z), heading, pitch) for t, (x, y, z, heading, pitch) in enumerate(rows)]
    return FlightPath(name, keys, loop=False)


def _calmed(line: Places, far: float) -> tuple[Places, Places, Floats]:
    """The line in even steps, the same without bends that look small from so far, and the way along that."""
    for spacing in (far / 64, far / 32):  # each pass takes out a scribble that is about one step wide
        line = evenly(line, int(np.clip(distances_along(line)[-1] / spacing, 64, 400_000)))
        line = _smoothed_line(line, 2)
    calm = _smoothed_line(line, 12)
    return line, calm, distances_along(calm)


def _smoothed_line(line: Places, reach: int) -> Places:
    return np.asarray(smoothed(line.real, reach, loop=False) + 1j * smoothed(line.imag, reach, loop=False))


def _rises(land: Land, followed: Places, ground: Floats, behind: Places, far: float) -> Floats:
    """How steeply one must look down on each place to see it over the ground behind it."""
    steps = far * np.geomspace(0.02, 1, 20)
    between = ground_at(land, followed[:, None] + behind[: len(followed), None] * steps)
    return np.asarray(
        np.clip(np.arctan((between - ground[:, None]) / steps).max(axis=1) + _SPARE, _LOWEST, _STEEPEST)
    )
