"""Tracks in metres from art.hike's ORIGIN, placed on a land whose south-west corner is there."""

import numpy as np

from art import hike
from terrain_demo.world.tracks.on_map import load_track


class Local:
    def to_map(self, latitude, longitude):
        (north, east), (north_1, east_1) = hike.degrees(0, 0), hike.degrees(1, 1)
        return (longitude - east) / (east_1 - east), (latitude - north) / (north_1 - north)

    def to_degrees(self, x, y):
        return hike.degrees(x, y)


def placed(folder, fixes, land, height_scale=1.0, step=1.0, edit=lambda text: text):
    (folder / "walk.gpx").write_text(edit(hike.gpx(fixes, step, waypoints=())), encoding="utf-8")
    return load_track(folder / "walk.gpx", Local(), land, height_scale)


def on_ground(land, points):
    return np.column_stack([points, land.ground(*points.T.copy())])
