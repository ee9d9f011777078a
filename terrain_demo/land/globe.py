"""Where a map lies on the Earth."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from terrain_demo.geometry import Floats
from terrain_demo.land.placement import DEGREES, Placement


class Globe(Protocol):
    def to_map(self, latitude: Floats, longitude: Floats) -> tuple[Floats, Floats]:
        """From WGS84 degrees (n,) to x and y."""

    def to_degrees(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Latitude and longitude."""


@dataclass(frozen=True)
class MapGlobe:
    """Each sample keeps the place that its file gives it. Out of a projection's reach, results are NaN."""

    metres: Placement  # its columns and rows are the land's x and y
    middle: float  # x

    @classmethod
    def of(cls, placement: Placement, shape: tuple[int, ...], cell: tuple[float, float]) -> "MapGlobe":
        metres = placement.regridded(0.5, shape[0] - 0.5, 1 / cell[0], -1 / cell[1])
        return cls(metres, (shape[1] - 1) * cell[0] / 2)

    def to_map(self, latitude: Floats, longitude: Floats) -> tuple[Floats, Floats]:
        return self.metres.locate(DEGREES, longitude, latitude, self.middle)

    def to_degrees(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        longitude, latitude = DEGREES.locate(self.metres, x, y)
        return latitude, np.where(np.abs(longitude) > 180 + 1e-9, (longitude + 180) % 360 - 180, longitude)
