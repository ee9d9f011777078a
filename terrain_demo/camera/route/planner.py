"""Puts a route's film together, as the keys of a path."""

import numpy as np

from terrain_demo.base.geometry import Floats, aim
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.camera.route.brief import Brief
from terrain_demo.camera.route.chase import Orbit, axes_of, chase
from terrain_demo.camera.route.overview import overview
from terrain_demo.camera.route.timing import plan_timing
from terrain_demo.camera.tour.curves import raise_above_ground
from terrain_demo.camera.tour.grid import safe_clearance
from terrain_demo.world.tracks.on_map import MapTrack
from terrain_demo.world.world import World

_CLEARANCE = 0.06  # of the chase's range


def plan_route(track: MapTrack, world: World, brief: Brief) -> FlightPath:
    """Plan the film of a track that lies on a world."""
    route, land = track.route, world.land
    timing = plan_timing(route, brief)
    times, near = timing.times, chase(route, timing, brief, world)
    eyes, angles = near.eyes, np.column_stack([near.bearing, near.dip - near.lift])
    if brief.has_overview:
        start, end = int((timing.opening > 0).sum()), int((timing.closing == 0).sum()) - 1
        opening = overview(route, brief, land, near, start, times - 1.5, is_opening=True)
        closing = overview(route, brief, land, near, end, times - times[-1] + 2, is_opening=False)
        _blend(eyes, angles, opening, timing.opening, route.points[0])
        _blend(eyes, angles, closing, timing.closing, route.points[-1])

    # A camera that is raised over the ground looks further down, to keep what it had in the picture.
    before, clearance = aim(near.focus - eyes)[1], safe_clearance(land, _CLEARANCE * near.range[0])
    eyes[:, 2] = raise_above_ground(land, eyes[:, 0] + 1j * eyes[:, 1], eyes[:, 2], clearance, loop=False)
    bearings, pitches = np.degrees(angles).T
    looks = np.round([90 - bearings, np.maximum(aim(near.focus - eyes)[1] - before - pitches, -90)], 3)
    rows = np.column_stack([times.round(6), eyes.round(2), *looks, timing.progress.round(6)]).tolist()
    keys = [
        Key(t, (x, y, z), round(heading % 360, 3), pitch, progress=progress)
        for t, x, y, z, heading, pitch, progress in rows
    ]
    return FlightPath(track.file.name, keys, loop=False, track=track.file, brief=brief)


def _blend(eyes: Floats, angles: Floats, far: Orbit, shares: Floats, marker: Floats) -> None:
    """Move the keys' eyes, bearings and pitches part of the way to an overview's.

    The zoom is at an even rate, and the marker crosses the picture in a straight line, so it never leaves it.
    """
    far_eyes, far_angles = far.eyes, np.column_stack([far.bearing, far.dip - far.lift])
    for key in np.flatnonzero(shares):
        share = shares[key]
        close, distant = (
            axes_of(*looks[key]) @ (marker - places[key])
            for looks, places in ((angles, eyes), (far_angles, far_eyes))
        )
        depth = close[2] ** (1 - share) * distant[2] ** share
        seen = depth * ((1 - share) * close / close[2] + share * distant / distant[2])
        angles[key] += share * (far_angles[key] - angles[key])
        eyes[key] = marker - seen @ axes_of(*angles[key])
