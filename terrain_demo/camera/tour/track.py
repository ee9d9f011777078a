"""Planning a flight that follows a track from above and behind."""

import math

import numpy as np

from terrain_demo.base.geometry import Floats, aim
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.camera.tour.curves import (
    distances_along,
    raise_above_ground,
    resample_evenly,
    smoothed,
    upper_envelope,
)
from terrain_demo.camera.tour.grid import ComplexPoints, ground_at, safe_clearance
from terrain_demo.terrain.heightfield import Land

_MIN_RANGE = 300.0  # metres from the camera to the track
_SPEED = 0.2  # per second, as a share of the camera's distance from the track
_MIN_SECONDS, _MAX_SECONDS = 15, 1200  # there is a key for each second
_SAMPLES_PER_KEY = 4  # points on the track that are kept in sight
_MIN_ANGLE, _MAX_ANGLE, _ANGLE_MARGIN = np.radians([27, 84, 7])  # below the horizontal
_LOOK_AHEAD = 9.0  # degrees that the followed place is below the middle of the picture


def follow_track(name: str, track: Floats, land: Land) -> FlightPath:
    """Plan the flight for a track's points, shape (n, 2), in metres. It flies straight across gaps."""
    line: ComplexPoints = (track[:, 0] + 1j * track[:, 1])[np.isfinite(track[:, 0])]
    # A long track is seen from further off. Jitter and pauses add nothing to the length that counts.
    length = _simplify(line, _MIN_RANGE)[2][-1]
    far = min(max(9 * math.sqrt(length), 14 * max(land.cell), _MIN_RANGE), land.view_distance / 4)
    line, calm, along = _simplify(line, far)
    seconds = int(np.clip(along[-1] / (_SPEED * far), _MIN_SECONDS, _MAX_SECONDS))
    progress = np.linspace(0, along[-1], seconds * _SAMPLES_PER_KEY + 1)
    followed = np.interp(progress, along, line)
    focus = _smoothed_line(np.interp(progress[::_SAMPLES_PER_KEY], along, calm), 2)
    ground = ground_at(land, followed)
    levels = smoothed(ground, 4 * _SAMPLES_PER_KEY, loop=False)[::_SAMPLES_PER_KEY]

    # The direction is averaged over a long stretch, so hairpins pass through the picture and do not swing it.
    way = _smoothed_line(np.gradient(focus), 6)
    behind = -np.exp(1j * smoothed(np.unwrap(np.angle(way)), 9, loop=False))
    sight_angles = upper_envelope(
        _sight_angles(land, followed, ground, np.repeat(behind, _SAMPLES_PER_KEY), far),
        4 * _SAMPLES_PER_KEY,
        loop=False,
    )
    sight_angles = smoothed(sight_angles[::_SAMPLES_PER_KEY], 2, loop=False)
    places = focus + behind * far * np.cos(sight_angles)
    clearance = safe_clearance(land, 0.15 * far)
    altitudes = raise_above_ground(land, places, levels + far * np.sin(sight_angles), clearance, loop=False)

    headings, pitches = aim(
        np.column_stack([(focus - places).real, (focus - places).imag, levels - altitudes])
    )
    at = np.column_stack([places.real, places.imag, altitudes]).round(2)
    rows = np.column_stack([at, (headings % 360).round(2), (pitches + _LOOK_AHEAD).round(2)]).tolist()
    keys = [Key(float(t), (x, y, z), heading, pitch) for t, (x, y, z, heading, pitch) in enumerate(rows)]
    return FlightPath(name, keys, loop=False)


def _simplify(line: ComplexPoints, far: float) -> tuple[ComplexPoints, ComplexPoints, Floats]:
    """Resample a line evenly, without its jitter.

    Return that line, a copy without the bends that look small from `far` metres away, and the distances
    along the copy.
    """
    for spacing in (far / 64, far / 32):  # each pass removes jitter that is about one step wide
        line = resample_evenly(line, int(np.clip(distances_along(line)[-1] / spacing, 64, 400_000)))
        line = _smoothed_line(line, 2)
    calm = _smoothed_line(line, 12)
    return line, calm, distances_along(calm)


def _smoothed_line(line: ComplexPoints, radius: int) -> ComplexPoints:
    return np.asarray(smoothed(line.real, radius, loop=False) + 1j * smoothed(line.imag, radius, loop=False))


def _sight_angles(
    land: Land, followed: ComplexPoints, ground: Floats, behind: ComplexPoints, far: float
) -> Floats:
    """Return the angle in radians at which each point must be looked down on to clear the ground behind."""
    steps = far * np.geomspace(0.02, 1, 20)
    between = ground_at(land, followed[:, None] + behind[: len(followed), None] * steps)
    return np.asarray(
        np.clip(
            np.arctan((between - ground[:, None]) / steps).max(axis=1) + _ANGLE_MARGIN, _MIN_ANGLE, _MAX_ANGLE
        )
    )
