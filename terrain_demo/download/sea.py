"""Tells a sea bed from dry land that is below sea level, in tiles that hold both alike.

The importer floods a map that has a shore and goes deeper than any land. This settles the rest: a shallow
sea, and an ocean with no shore in sight.
"""

import numpy as np

from terrain_demo.base.geometry import Floats32
from terrain_demo.download.place import Box

_DEEPER_THAN_LAND, _DEEPER_THAN_POLDERS = -500.0, -12.0  # metres
_MIN_SHARE = 0.02
_DEPRESSIONS = (  # generous boxes round the land and lakes that lie lower than polders
    Box(35, 30, 36, 33.2),  # the Jordan and the Dead Sea
    Box(39.8, 11.3, 42.5, 14.7),  # Danakil and Lake Assal
    Box(88, 42.3, 90.3, 43.2),  # Turpan
    Box(19, 28.3, 31.2, 30.6),  # Qattara, Siwa, Faiyum and Ghuzayyil
    Box(44, 36.3, 58.5, 50),  # the Caspian and its lowlands
    Box(5.5, 33.5, 8.5, 34.7),  # Chott Melrhir
    Box(-13.2, 27.3, -12.6, 27.8),  # Sebkha Tah
    Box(-117.5, 32, -115, 37),  # Death Valley and the Salton Sea
    Box(-72, 18.3, -71.3, 18.7),  # Lake Enriquillo
    Box(-68.8, -49.8, -68, -49.3),  # Laguna del Carbón
    Box(136.5, -29.6, 138.2, -27.6),  # Lake Eyre
)


def needs_levelling(heights: Floats32, latitude: float, longitude: float, has_depths: bool) -> bool:
    """Return whether all that is below 0 m is a sea bed which the importer would leave dry.

    `has_depths` says that the service gives the beds of all seas.
    """
    if heights.max() <= 0 and heights.min() < _DEEPER_THAN_LAND:
        return True
    is_in_depression = any(
        each.west <= longitude <= each.east and each.south <= latitude <= each.north for each in _DEPRESSIONS
    )
    if is_in_depression or not has_depths or np.mean(heights[::8, ::8] < _DEEPER_THAN_LAND) > _MIN_SHARE:
        return False
    rim = np.concatenate([heights[0], heights[-1], heights[:, 0], heights[:, -1]])  # a mine does not reach it
    return bool(np.mean(rim < _DEEPER_THAN_POLDERS) > _MIN_SHARE)
