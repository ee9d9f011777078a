"""Firing from the camera: the crater or scorch mark that a shot makes."""

import math

import numpy as np

from terrain_demo.base.geometry import Pose
from terrain_demo.terrain.edits import MAX_RADIUS, Edit, checked_edit
from terrain_demo.world.collision.solids import Solids

_MAX_DISTANCE = 45_000.0  # metres
_CRATER_RADIUS, _SCORCH_RADIUS = 11.0, 2.2
_OFF_WALL = 0.1  # metres, so that it is plain which side was hit
_CRATER_DEPTH = 0.36  # of the radius


def shot_from(pose: Pose, solids: Solids) -> Edit | None:
    """Return the edit that a shot along the view axis makes, or None if it meets only sky or water."""
    hit = solids.shoot(pose.position, pose.axes()[2], _MAX_DISTANCE)
    if hit is None:
        return None
    x, y, z = (hit.point + (0 if hit.is_ground else _OFF_WALL) * hit.normal).tolist()
    if not hit.is_ground:
        return checked_edit("scorch", x, y, _SCORCH_RADIUS, z)
    if solids.land.patch(np.array([x]), np.array([y])).water[0] > 0:
        return None
    # Wide enough for the land's samples to show it, and to be seen from where it was fired.
    radius = max(_CRATER_RADIUS, 2.5 * max(solids.land.cell), math.dist(hit.point, pose.position) / 60)
    radius = min(round(radius, 1), MAX_RADIUS)
    return checked_edit("crater", round(x, 1), round(y, 1), radius, round(_CRATER_DEPTH * radius, 1))
