"""Puts a route's film together, as the keys of a path."""

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.camera.route.chase import Orbit, chase
from terrain_demo.camera.route.framing import Framing
from terrain_demo.camera.route.overview import overview
from terrain_demo.camera.route.timing import plan_timing
from terrain_demo.camera.tour.curves import raise_above_ground
from terrain_demo.camera.tour.grid import safe_clearance
from terrain_demo.world.tracks.on_map import MapTrack
from terrain_demo.world.world import World

_CLEARANCE = 0.08  # of the chase's range


def plan_route(track: MapTrack, world: World, framing: Framing) -> FlightPath:
    """Plan the film of a track that lies on a world."""
    route, land = track.route, world.land
    timing = plan_timing(route, framing)
    times, near = timing.times, chase(route, timing, framing, world)
    orbit = near
    if framing.has_overview:
        start, end = int((timing.opening > 0).sum()), int((timing.closing == 0).sum()) - 1
        opening = overview(route, framing, land, near, start, times - 1.5, is_opening=True)
        closing = overview(route, framing, land, near, end, times - times[-1] + 2, is_opening=False)
        orbit = _blended(_blended(near, opening, timing.opening), closing, timing.closing)

    eyes, clearance = orbit.eyes, safe_clearance(land, _CLEARANCE * near.range[0])
    eyes[:, 2] = raise_above_ground(land, eyes[:, 0] + 1j * eyes[:, 1], eyes[:, 2], clearance, loop=False)
    dips = np.arctan2(eyes[:, 2] - orbit.focus[:, 2], orbit.range * np.cos(orbit.dip))
    angles = np.degrees([np.pi / 2 - orbit.bearing, orbit.lift - dips]).round(3)
    rows = np.column_stack([times.round(6), eyes.round(2), *angles, timing.progress.round(6)]).tolist()
    keys = [
        Key(t, (x, y, z), round(heading % 360, 3), pitch, progress=progress)
        for t, x, y, z, heading, pitch, progress in rows
    ]
    return FlightPath(track.file.name, keys, loop=False, track=track.file, framing=framing)


def _blended(near: Orbit, far: Orbit, shares: Floats) -> Orbit:
    """Zoom at an even rate. The focus moves as the range does, so the marker stays in the picture."""
    ranges = near.range * (far.range / near.range) ** shares
    moved = np.where(
        far.range > 1.01 * near.range, (ranges - near.range) / (far.range - near.range + 1e-9), shares
    )
    angles = (a + shares * (b - a) for a, b in zip(near[2:], far[2:], strict=True))
    return Orbit(near.focus + moved[:, None] * (far.focus - near.focus), ranges, *angles)
