"""Converts between a map's metres and latitude and longitude."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.terrain.dem.placement import DEGREES, Placement


class Globe(Protocol):
    """The place of a land on the Earth."""

    @property
    def metres(self) -> Placement:
        """A grid whose columns and rows are the land's x and y."""

    @property
    def middle(self) -> float:
        """The x of the map's centre."""

    def to_map(self, latitude: Floats, longitude: Floats) -> tuple[Floats, Floats]:
        """Return x and y in metres for WGS84 degrees, all of shape (n,)."""

    def to_degrees(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Return the WGS84 latitude and longitude of x and y in metres."""


@dataclass(frozen=True)
class MapGlobe:
    """The place of a georeferenced map. Points outside its projection's domain convert to NaN."""

    metres: Placement  # its columns and rows are the land's x and y
    middle: float  # the x of the map's centre, which longitudes are wrapped around

    @classmethod
    def of(cls, placement: Placement, shape: tuple[int, ...], cell: tuple[float, float]) -> "MapGlobe":
        metres = placement.regridded(0.5, shape[0] - 0.5, 1 / cell[0], -1 / cell[1])
        return cls(metres, (shape[1] - 1) * cell[0] / 2)

    def to_map(self, latitude: Floats, longitude: Floats) -> tuple[Floats, Floats]:
        return self.metres.locate(DEGREES, longitude, latitude, self.middle)

    def to_degrees(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        longitude, latitude = DEGREES.locate(self.metres, x, y)
        return latitude, np.where(np.abs(longitude) > 180 + 1e-9, (longitude + 180) % 360 - 180, longitude)
