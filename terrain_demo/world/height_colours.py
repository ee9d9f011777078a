"""The colour scale of DRAPE "height". Pages are coloured as they are baked, so it follows edits too."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from terrain_demo.settings import Settings
from terrain_demo.terrain.colour_scale import HEIGHT, Colouring, colour_map
from terrain_demo.terrain.points import grid_points

if TYPE_CHECKING:
    from terrain_demo.world.world import World

_PROBES = 257  # along each side


def colouring_of(settings: Settings) -> Colouring:
    """Return what the settings ask of a colour scale. A wrong name is refused, even if nothing needs it."""
    if settings.drape_colours not in ("auto", "none"):
        colour_map(settings.drape_colours)
    return Colouring(settings.drape_colours, settings.drape_range, settings.drape_title)


def with_height_colours(world: "World", settings: Settings) -> "World":
    """Return the world with a scale over the heights within its bounds, if DRAPE asks for one."""
    colouring, facts = colouring_of(settings), world.facts
    if settings.drape != HEIGHT:
        return world
    heights = world.land.ground(*grid_points(*np.linspace(world.bounds[0], world.bounds[1], _PROBES).T))
    least, most = float(heights.min()), float(heights.max())
    if world.land.samples:  # whose summit and lowest point the probes will have missed
        is_flooded = facts["sea_level"] is not None and settings.draw_water
        least = min(least, max(facts["min"], facts["sea_level"]) if is_flooded else facts["min"])
        most = max(most, facts["max"])
    least, most = (float(f"{each / world.height_scale:.6g}") for each in (least, most))
    scale = colouring.scale(least, most, (least, most), None)
    notes = [*facts.get("assumed", ()), f"Heights are coloured {scale.describe()}"]
    return replace(world, colour_scale=scale, facts=facts | {"assumed": notes})
