"""Where a grid of samples lies in a coordinate system."""

import threading
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from terrain_demo.geometry import Floats

WGS84, WEB_MERCATOR = "EPSG:4326", "EPSG:3857"
LOCAL = 'LOCAL_CS["Local",UNIT["metre",1]]'
_converting = threading.Lock()  # GDAL's coordinate systems may not be shared between threads


class Placement(NamedTuple):
    """x = a column + b row + c, and y = d column + e row + f. The first sample's middle is at a half."""

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float
    crs: str | None = None  # WKT, or a code above

    def coordinates(self, column: ArrayLike, row: ArrayLike) -> tuple[Floats, Floats]:
        across, down = np.asarray(column, float), np.asarray(row, float)
        return self.a * across + self.b * down + self.c, self.d * across + self.e * down + self.f

    def regridded(self, column: float, row: float, across: float = 1, down: float = 1) -> "Placement":
        """Of a grid whose corner is at this column and row, with samples so many of ours apart."""
        x, y = map(float, self.coordinates(column, row))
        return Placement(self.a * across, self.b * down, x, self.d * across, self.e * down, y, self.crs)

    def locate(
        self, other: "Placement", column: ArrayLike, row: ArrayLike, middle: float | None = None
    ) -> tuple[Floats, Floats]:
        """Our columns and rows of points on another grid; NaN where our system has none.

        Longitudes repeat, so with a `middle` column they are taken within half a turn of it.
        """
        x, y = other.coordinates(column, row)
        if self.crs and other.crs and self.crs != other.crs:
            x, y = _converted(other.crs, self.crs, x, y)
        if middle is not None and self.crs and _is_geographic(self.crs):
            x = x + 360 * np.round((self.c + self.a * middle - x) / 360)
        x, y, area = x - self.c, y - self.f, self.a * self.e - self.b * self.d
        return (self.e * x - self.b * y) / area, (self.a * y - self.d * x) / area


DEGREES = Placement(1, 0, 0, 0, 1, 0, WGS84)  # its columns are longitudes, and its rows latitudes


@cache
def system(crs: str) -> Any:
    from rasterio.crs import CRS

    # Never from_user_input, which would fetch a URL.
    return CRS.from_epsg(int(crs[5:])) if crs in (WGS84, WEB_MERCATOR) else CRS.from_wkt(crs)


@cache
def _is_geographic(crs: str) -> bool:
    with _converting:
        return crs == WGS84 or bool(system(crs).is_geographic)


def _converted(source: str, target: str, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    import rasterio.warp
    from rasterio._err import CPLE_BaseError

    def convert(points: Floats) -> Floats:
        try:
            return np.array(rasterio.warp.transform(system(source), system(target), *points))
        except CPLE_BaseError:  # one point out of reach fails them all
            if points.shape[1] == 1:
                return np.full((2, 1), np.nan)
            return np.hstack([convert(half) for half in np.array_split(points, 2, axis=1)])

    with _converting, rasterio.Env():
        points = convert(np.array([x.ravel(), y.ravel()]))
    points[~np.isfinite(points)] = np.nan
    return points[0].reshape(x.shape), points[1].reshape(x.shape)
