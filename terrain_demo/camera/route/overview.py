"""The view of a whole route, with which its film opens and closes."""

import math

import numpy as np

from terrain_demo.base.geometry import Floats, Pose
from terrain_demo.camera.route.chase import Orbit
from terrain_demo.camera.route.framing import Framing
from terrain_demo.terrain.heightfield import Land
from terrain_demo.world.tracks.route import Route

_SAMPLES, _SIGHTED = 1500, 120  # points of the route that are fitted, and that are tested for being hidden
_TURNS = np.radians(np.arange(-80, 81, 10))  # from the chase's bearing
_TILTS = np.radians([0, 6, 14, 26, 40])  # down from the pitch that just shows the horizon
_HORIZON = 0.58  # of the way from the middle of the picture to its top
_DRIFT = math.radians(0.7)  # a second, so that the picture is never quite still


def overview(
    route: Route, framing: Framing, land: Land, near: Orbit, key: int, times: Floats, is_opening: bool
) -> Orbit:
    """Return the view that goes best with a key of the chase. It drifts with `times`, which are seconds."""
    points = route.points_at(np.linspace(0, 1, _SAMPLES))
    middle, level = (
        (points.min(axis=0) + points.max(axis=0)) / 2,
        math.atan(_HORIZON * framing.half_extent[1]),
    )
    least = 1.25 * near.range[key]

    def judged(turn: float, tilt: float) -> tuple[float, float, float]:
        bearing, pitch = near.bearing[key] + turn, min(level + tilt, 1.4)
        eye = _fitted(points, bearing, pitch, framing, least)
        seen = (points - eye) @ _axes(bearing, pitch).T
        spans = np.ptp(seen[:, :2] / seen[:, 2:], axis=0) / framing.half_extent
        hidden = _hidden_share(land, points[:: _SAMPLES // _SIGHTED], eye)
        cost = 4 * hidden + 0.3 * turn**2 + 3 * tilt - 0.5 * np.log(spans + 0.15).sum()
        return cost + max(seen[:, 2].max() / land.view_distance - 0.6, 0), bearing, pitch

    _, bearing, pitch = min(judged(turn, tilt) for turn in _TURNS for tilt in _TILTS)
    eye = _fitted(points, bearing, pitch, framing, least)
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


def _axes(bearing: float, pitch: float) -> Floats:
    return Pose((0, 0, 0), 90 - math.degrees(bearing), -math.degrees(pitch)).axes()


def _fitted(points: Floats, bearing: float, pitch: float, framing: Framing, least: float) -> Floats:
    """Return the nearest eye that has all the points on the stage, from `least` metres or more."""
    axes, (wide, high), (side, bottom, top) = _axes(bearing, pitch), framing.half_extent, framing.stage
    *across, depths = axes @ points.T
    limits = (-side * wide, side * wide), (bottom * high, top * high)
    # Each edge of the stage is a plane through the eye, which is pushed up against the points.
    touching = [
        ((each - low * depths).min(), (each - up * depths).max())
        for each, (low, up) in zip(across, limits, strict=True)
    ]
    depth = min((a - b) / (up - low) for (a, b), (low, up) in zip(touching, limits, strict=True))
    depth = min(depth, depths.mean() - least)
    centred = [(a + b + (low + up) * depth) / 2 for (a, b), (low, up) in zip(touching, limits, strict=True)]
    return np.asarray(np.array([*centred, depth]) @ axes)


def _hidden_share(land: Land, points: Floats, eye: Floats) -> float:
    rays = points[:, None] + (eye - points)[:, None] * np.geomspace(0.01, 1, 20)[:, None]
    ground = land.ground(rays[..., 0].ravel(), rays[..., 1].ravel()).reshape(rays.shape[:2])
    return float((ground > rays[..., 2]).any(axis=1).mean())
