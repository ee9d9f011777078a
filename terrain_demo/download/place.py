"""A square of the Earth to download, with its own map projection."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats
from terrain_demo.terrain.dem.globe import Globe, MapGlobe
from terrain_demo.terrain.dem.placement import Placement

DEFAULT_RADIUS, MIN_RADIUS, MAX_RADIUS = 20.0, 0.25, 500.0  # km
MAX_LATITUDE = 85.0511  # where web map tiles end
KM_A_DEGREE = 111.2
_TRACK_MARGIN = 12.0  # km of land beyond a track, for a horizon
_OUTLINE_POINTS = 33  # along each side of an area

Degrees = TypeVar("Degrees", float, Floats)


class Box(NamedTuple):
    """An area in degrees. West is less than east, so either may pass 180 across the date line."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def around(cls, globe: Globe, corners: Floats) -> "Box":
        """Return the box round a map, whose south-west and north-east corners are given in metres."""
        x, y = np.meshgrid(*np.linspace(corners[0], corners[1], _OUTLINE_POINTS).T)
        latitudes, longitudes = globe.to_degrees(x.ravel(), y.ravel())
        middle = longitudes[len(longitudes) // 2]
        longitudes = middle + wrapped(longitudes - middle)
        edges = np.nanmin(longitudes), np.nanmin(latitudes), np.nanmax(longitudes), np.nanmax(latitudes)
        return cls(*(round(float(each), 7) for each in edges))

    def shrunk(self, share: float) -> "Box":
        """Return the middle part that has this share of the width and of the height."""
        across, up = (1 - share) / 2 * (self.east - self.west), (1 - share) / 2 * (self.north - self.south)
        return Box(self.west + across, self.south + up, self.east - across, self.north - up)


@dataclass(frozen=True)
class Place:
    """A square that reaches `radius` km north, south, east and west of a point in WGS84 degrees."""

    name: str
    latitude: float
    longitude: float
    radius: float = DEFAULT_RADIUS
    track: Path | None = None  # that it lies round
    was_searched: bool = False  # its position is from OpenStreetMap

    def __post_init__(self) -> None:
        room = (MAX_LATITUDE - abs(self.latitude)) * KM_A_DEGREE / 1.02
        if room < self.radius:
            mend = f"Give a radius under {math.floor(room * 10) / 10:g} km, or" if room > 1 else "Instead,"
            raise UserError(
                f"{self.name}: is too near the pole: elevation tiles end at latitude {MAX_LATITUDE:.2f}. "
                f"{mend} give an elevation file as LAND, such as one from ArcticDEM or REMA."
            )

    @classmethod
    def around_track(cls, file: Path, latitudes: Floats, longitudes: Floats, radius: float | None) -> "Place":
        """Return the land round a track's points. Its middle is rounded, so that like tracks share it."""
        longitudes = np.unwrap(longitudes, period=360)
        latitude, longitude = (
            round(float(each.min() + each.max()) / 2, 2) for each in (latitudes, longitudes)
        )
        narrowing = np.cos(np.radians(latitudes))
        degrees = max(np.abs(latitudes - latitude).max(), np.abs((longitudes - longitude) * narrowing).max())
        reach = float(degrees) * KM_A_DEGREE
        if radius is None and reach + _TRACK_MARGIN > MAX_RADIUS:
            raise UserError(
                f"{file}: spans {2 * reach:,.0f} km, and the limit for a download is "
                f"{2 * (MAX_RADIUS - _TRACK_MARGIN):,.0f}. Export a part of it, or give a map as LAND."
            )
        radius = radius or min(float(math.ceil(1.05 * reach + _TRACK_MARGIN)), MAX_RADIUS)
        return cls(file.name, latitude, round(wrapped(longitude), 2), radius, file)

    @property
    def square(self) -> tuple[float, float, float]:
        """All that the land's position depends on. It is in the fingerprint that users' saved edits hold."""
        return float(self.latitude) + 0.0, float(self.longitude) + 0.0, float(self.radius)

    def grid(self, samples: int) -> Placement:
        """Return the placement of a grid of this many samples a side, the outer ones on the edges."""
        cell = 2000 * self.radius / (samples - 1)
        edge = 1000 * self.radius + cell / 2
        return Placement(cell, 0, -edge, 0, -cell, edge, transverse_mercator(self.latitude, self.longitude))

    def box(self, share: float = 1.0) -> Box:
        """Return the degrees round the square, or round the middle part that has this share of its width."""
        half = 1000 * self.radius * share * 1.01  # with some pixels to interpolate from
        globe = MapGlobe(Placement(1, 0, 0, 0, 1, 0, transverse_mercator(self.latitude, 0.0)), 0.0)
        box = Box.around(globe, np.array([(-half, -half), (half, half)]))
        return box._replace(west=box.west + self.longitude, east=box.east + self.longitude)


@cache
def transverse_mercator(latitude: float, longitude: float) -> str:
    """Return the WKT of a projection round a point. It is true to 0.001% at 20 km, and to 0.3% at 500."""
    from rasterio.crs import CRS

    return str(
        CRS.from_dict(proj="tmerc", lat_0=latitude, lon_0=longitude, datum="WGS84", units="m").to_wkt()
    )


def wrapped(longitudes: Degrees) -> Degrees:
    """Return longitudes from -180 up to 180."""
    return (longitudes + 180) % 360 - 180
