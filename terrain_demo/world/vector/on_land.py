"""What placing a track and placing a layer share: the land's corners, and what to say of a miss."""

import numpy as np

from terrain_demo.base.geometry import Bools, Floats
from terrain_demo.terrain.dem.globe import Globe
from terrain_demo.terrain.heightfield import Land


def corners_of(land: Land, endless_reach: float) -> Floats:
    """Return a map's south-west and north-east corners, or those of a square round endless land's origin."""
    if land.samples:
        return np.array([(0, 0), (np.array(land.samples) - 1) * land.cell])
    return np.array([[-endless_reach] * 2, [endless_reach] * 2])


def is_within(points: Floats, corners: Floats) -> Bools:
    """Test rows that start with x and y."""
    x, y, ((west, south), (east, north)) = points[:, 0], points[:, 1], corners
    return np.asarray((west <= x) & (x <= east) & (south <= y) & (y <= north))


def off_the_map(latitude: float, longitude: float, globe: Globe, corners: Floats) -> str:
    """Return the complaint about something that starts at this place, to follow its name."""
    middle = np.ravel(globe.to_degrees(*corners.mean(axis=0)[:, None]))
    return (
        f"is wholly off the map. It starts at {_place(latitude, longitude)}, "
        f"and the map's middle is at {_place(*middle)}. Use a map that covers it."
    )


def _place(latitude: float, longitude: float) -> str:
    north_south, east_west = "S" if latitude < 0 else "N", "W" if longitude < 0 else "E"
    return f"{abs(latitude):.3f} {north_south} {abs(longitude):.3f} {east_west}"
