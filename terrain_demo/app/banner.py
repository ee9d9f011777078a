"""Status lines at the top of the picture, for states that could be mistaken for faults."""

import math

import numpy as np

from terrain_demo.base.geometry import Point
from terrain_demo.camera.pilot import Pilot
from terrain_demo.hud.canvas import RED, WHITE, YELLOW, Colour
from terrain_demo.settings import Settings
from terrain_demo.terrain.heightfield import Land, height_at

_FOG_HIDES_AT = 0.9  # share of the view distance


def banner(
    pilot: Pilot, settings: Settings, view_distance: float, is_rebuilding: bool, download: str = ""
) -> list[tuple[str, Colour]]:
    """Return each line's text and colour. `view_distance` is in metres."""
    lines = []
    if pilot.recorder:
        lines.append((f"● recording {pilot.recorder.seconds:5.1f} s", RED))
    if download or is_rebuilding:
        lines.append((download or "Loading the change...", WHITE))
    if settings.freeze:
        lines.append(("Culling and LOD are frozen.", YELLOW))
    if not pilot.on_path and _is_beyond(pilot.world.land, pilot.pose.position, _FOG_HIDES_AT * view_distance):
        lines.append(("The land is out of sight. F1 returns.", YELLOW))
    return lines


def _is_beyond(land: Land, position: Point, distance: float) -> bool:
    """Return whether the nearest ground is more than `distance` metres from a position."""
    x, y, _ = position
    if land.samples:
        x, y = np.clip((x, y), 0, np.subtract(land.samples, 1) * land.cell).tolist()
    if math.dist(position, (x, y, 0)) < distance:  # the usual case, which needs no height lookup
        return False
    return math.dist(position, (x, y, float(height_at(land, x, y)))) > distance
