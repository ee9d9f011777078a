"""Chooses the heights at which a map's woods end and its snow begins.

These lines are part of a map's fingerprint, so they must stay. biome_choice.py moves those that are drawn.
"""

import numpy as np

from terrain_demo.terrain.cover import Climate

# Rough figures for the Earth's ranges. Both lines are highest in the dry subtropics.
_LATITUDES = (0, 20, 30, 40, 46, 60, 70, 80)
_TREE_LINES = (3700, 4000, 3900, 3200, 2200, 1000, 300, -200)
_SNOW_LINES = (4700, 5300, 5000, 3800, 2750, 1500, 900, 500)
_MIN_CLIMB_TO_SNOW = 800.0  # metres: what is flat stays clear at any height
BARREN_OFFSET = 1e7  # metres


def barren_climate(low: float, high: float) -> Climate:
    """Return lines so far below and above the ground that all of it is bare, as on the Moon."""
    return Climate(tree_line=low - BARREN_OFFSET, snow_line=high + BARREN_OFFSET)


def highest_tree_line(latitude: float) -> float:
    """Return the metres to which trees climb in a great range at a latitude."""
    return float(np.interp(abs(latitude), _LATITUDES, _TREE_LINES))


def climate_for(low: float, high: float, latitude: float | None = None, stretch: float = 1.0) -> Climate:
    """Return lines for heights from `low` to `high` metres. Exaggeration by `stretch` brings no more snow."""
    if latitude is None:  # low land gets no bare tops, and only real mountains get snow
        return Climate(
            tree_line=max(low + 0.55 * (high - low), low + 400, 1200.0),
            snow_line=max(low + 0.75 * (high - low), low + _MIN_CLIMB_TO_SNOW, 2000.0),
        )
    low, high = low / stretch, high / stretch
    trees, snow = highest_tree_line(latitude), float(np.interp(abs(latitude), _LATITUDES, _SNOW_LINES))
    # Wind bares the tops of a lone range well below the line of a great one.
    trees = min(trees, max(0.58 * trees, low + 0.7 * (high - low), low + 900))
    return Climate(trees * stretch, max(snow, low + _MIN_CLIMB_TO_SNOW) * stretch)
