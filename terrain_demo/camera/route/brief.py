"""What a route's film is planned for, and which part of the picture the type leaves to the route."""

import math
from typing import NamedTuple, Self

from terrain_demo.settings import Settings

WIDE, TALL = 1.45, 0.7  # widths over heights; a picture between the two is laid out as a square


class Brief(NamedTuple):
    """The shape of the picture, the film's length, and the parts that move the camera."""

    aspect: float = 16 / 9  # width over height
    fov: float = 60.0
    seconds: float | None = None  # with none, the length suits the route
    has_overview: bool = True
    has_pause: bool = True

    @classmethod
    def of(
        cls, settings: Settings, size: tuple[int, int] | None = None, seconds: float | None = None
    ) -> Self:
        width, height = size or settings.size
        return cls(width / height, settings.fov, seconds, settings.track_overview, settings.track_pause)

    @property
    def half_extent(self) -> tuple[float, float]:
        """The tangents of half the horizontal and half the vertical field of view."""
        high = math.tan(math.radians(self.fov) / 2)
        return high * self.aspect, high

    @property
    def stage(self) -> tuple[float, float, float]:
        """The half width, bottom and top of what the title and the totals leave clear. Edges are at ±1."""
        return (0.84, -0.5, 0.42) if self.aspect > WIDE else (0.86, -0.3, 0.42)
