"""What the ground shows as a map does: a colour scale, and contours."""

from typing import NamedTuple

from terrain_demo.settings import Settings
from terrain_demo.terrain.colour_scale import ColourScale
from terrain_demo.world.world import World


class Cartography(NamedTuple):
    """A scene's colour scale and contours. Lengths are in metres as they are drawn, after HEIGHT_SCALE."""

    scale: ColourScale | None
    height_range: tuple[float, float] | None  # at the ends of a scale that is of heights
    interval: float  # between contours, or 0

    @classmethod
    def of(cls, world: World, settings: Settings) -> "Cartography":
        scale, stretch = world.colour_scale, world.height_scale
        heights = (scale.low * stretch, scale.high * stretch) if scale and scale.is_height else None
        return cls(scale, heights, world.contour_interval(settings) * stretch)
