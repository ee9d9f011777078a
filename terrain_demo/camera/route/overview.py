"""The view of a whole route, with which its film opens and closes."""

import math

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.camera.framing import fitted_eye
from terrain_demo.camera.route.brief import Brief
from terrain_demo.camera.route.chase import Orbit, axes_of
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.sight import sight_margins
from terrain_demo.world.tracks.route import Route

_SAMPLES, _SIGHTED = 1500, 120  # points of the route that are fitted, and that are tested for being hidden
_TURNS = np.radians(np.arange(-80, 81, 10))  # from the chase's bearing
_TILTS = np.radians([0, 6, 14, 26, 40])  # down from the pitch that just shows the horizon
_HORIZON = 0.58  # of the way from the middle of the picture to its top
_DRIFT = math.radians(0.7)  # a second, so that the picture is never quite still


def overview(
    route: Route, brief: Brief, land: Land, near: Orbit, key: int, times: Floats, is_opening: bool
) -> Orbit:
    """Return the view that goes best with a key of the chase. It drifts with `times`, which are seconds."""
    points = route.points_at(np.linspace(0, 1, _SAMPLES))
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    level = math.atan(_HORIZON * brief.half_extent[1])
    least = 1.25 * near.range[key]
    sighted = points[:: _SAMPLES // _SIGHTED] + np.array([0, 0, 0.004 * least])

    def judged(turn: float, tilt: float) -> tuple[float, float, float]:
        bearing, pitch = near.bearing[key] + turn, min(level + tilt, 1.4)
        eye = _fitted(points, bearing, pitch, brief, least)
        seen = (points - eye) @ axes_of(bearing, pitch).T
        spans = np.ptp(seen[:, :2] / seen[:, 2:], axis=0) / brief.half_extent
        hidden = (sight_margins(land, eye, sighted, steps=24) < 0).mean()
        cost = 4 * hidden + 0.3 * turn**2 + 3 * tilt - 0.5 * np.log(spans + 0.15).sum()
        return cost + max(seen[:, 2].max() / land.view_distance - 0.6, 0), bearing, pitch

    _, bearing, pitch = min(judged(turn, tilt) for turn in _TURNS for tilt in _TILTS)
    eye = _fitted(points, bearing, pitch, brief, least)
    # The focus is straight ahead, as far off and as high as the route's middle.
    ahead = np.array([math.cos(bearing), math.sin(bearing)])
    reach, fall = float((middle - eye)[:2] @ ahead), float(eye[2] - middle[2])
    dip, ones = math.atan2(fall, reach), np.ones(len(times))
    drift = _DRIFT * times.clip(-6, 6) * (1 if (near.bearing[key] > bearing) == is_opening else -1)
    focus = np.r_[eye[:2] + reach * ahead, middle[2]]
    return Orbit(
        focus * ones[:, None],
        math.hypot(reach, fall) * ones,
        bearing + drift,
        dip * ones,
        (dip - pitch) * ones,
    )


def _fitted(points: Floats, bearing: float, pitch: float, brief: Brief, least: float) -> Floats:
    (wide, high), (side, bottom, top) = brief.half_extent, brief.stage
    limits = [(-side * wide, side * wide), (bottom * high, top * high)]
    return fitted_eye(points, axes_of(bearing, pitch), limits, least)
