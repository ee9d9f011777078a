"""Where a grid of samples lies in a coordinate system."""

import math
import threading
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from terrain_demo.base.geometry import Floats, Floats32

WGS84, WEB_MERCATOR = "EPSG:4326", "EPSG:3857"
LOCAL = 'LOCAL_CS["Local",UNIT["metre",1]]'
_CYLINDRICAL = ("merc", "webmerc", "eqc", "cea", "mill")  # PROJ's names for those whose x repeats
_converting = threading.Lock()  # GDAL's coordinate systems may not be shared between threads


class Placement(NamedTuple):
    """An affine geotransform: x = a column + b row + c, and y = d column + e row + f.

    The first sample's centre is at column 0.5, row 0.5. This class's repr is part of a draped land's
    fingerprint, so its name and fields must stay.
    """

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
        """Return the placement of a grid with its corner here, and samples this many of ours apart."""
        x, y = map(float, self.coordinates(column, row))
        return Placement(self.a * across, self.b * down, x, self.d * across, self.e * down, y, self.crs)

    def locate(
        self, other: "Placement", column: ArrayLike, row: ArrayLike, middle: float | None = None
    ) -> tuple[Floats, Floats]:
        """Return our columns and rows for points on another grid, or NaN where our system cannot hold them.

        Longitudes repeat, so with a `middle` column they are taken within half a turn of it.
        """
        x, y = other.coordinates(column, row)
        if self.crs and other.crs and self.crs != other.crs:
            x, y = _converted(other.crs, self.crs, x, y)
        if middle is not None and (turn := x_period(self.crs)):
            x = x + turn * np.round((self.c + self.a * middle - x) / turn)
        x, y, area = x - self.c, y - self.f, self.a * self.e - self.b * self.d
        return (self.e * x - self.b * y) / area, (self.a * y - self.d * x) / area


DEGREES = Placement(1, 0, 0, 0, 1, 0, WGS84)  # its columns are longitudes, and its rows latitudes


@cache
def system(crs: str) -> Any:
    """Return rasterio's coordinate system for a Placement's `crs`."""
    from rasterio.crs import CRS

    # Never from_user_input, which would fetch a URL.
    return CRS.from_epsg(int(crs[5:])) if crs in (WGS84, WEB_MERCATOR) else CRS.from_wkt(crs)


def vertical_axes(crs: Any) -> list[dict[str, Any]]:
    """Return the up or down axes of one of rasterio's coordinate systems, as PROJJSON."""
    whole = crs.to_dict(projjson=True)
    whole = whole.get("source_crs", whole)
    parts = [part.get("source_crs", part) for part in whole.get("components", [whole])]
    axes = [axis for part in parts for axis in part.get("coordinate_system", {}).get("axis", ())]
    return [axis for axis in axes if axis["direction"] in ("up", "down")]


def for_metres_up(crs: str) -> str:
    """Return a coordinate system without its vertical part, if that is not metres upwards."""
    from rasterio.crs import CRS

    with _converting:
        if all((axis["direction"], axis["unit"]) == ("up", "metre") for axis in vertical_axes(system(crs))):
            return crs
        parts = system(crs).to_dict(projjson=True).get("components")
        return str(CRS.from_dict(parts[0]).to_wkt()) if parts else crs


@cache
def geographic_base(crs: str) -> str:
    """Return the longitude and latitude system, on the same body, that a projection starts from."""
    from rasterio.crs import CRS

    with _converting:
        part = system(crs).to_dict(projjson=True)
        while inner := part.get("source_crs") or part.get("base_crs") or part.get("components", [None])[0]:
            part = inner
        return str(CRS.from_dict({"type": "GeographicCRS"} | part).to_wkt())


@cache
def x_period(crs: str | None) -> float:
    """Return how far x advances in one turn round the globe, or 0 if x does not repeat."""
    if not crs or crs == WGS84:
        return 360 if crs else 0
    import rasterio

    with _converting, rasterio.Env():  # or PROJ prints its complaints
        if system(crs).is_geographic:
            return round(2 * math.pi / float(system(crs).units_factor[1]), 9)
        terms = system(crs).to_dict()
    if crs != WEB_MERCATOR and terms.get("proj") not in _CYLINDRICAL and terms.get("init") != "epsg:3857":
        return 0
    longitudes = terms.get("lon_0", 0) + np.array([-45.0, 45.0])
    (west, east), _ = _converted(geographic_base(crs), crs, longitudes, np.zeros(2))
    return float(np.nan_to_num(4 * abs(east - west)))


def warp(
    samples: Floats32,
    placement: Placement,
    target: Floats32,
    target_placement: Placement,
    method: str,
    **options: float,
) -> None:
    """Resample one grid into another, with a method and options of rasterio's `reproject`."""
    from rasterio import Affine
    from rasterio.warp import Resampling, reproject

    reproject(
        samples,
        target,
        src_transform=Affine(*placement[:6]),
        src_crs=system(placement.crs or LOCAL),
        dst_transform=Affine(*target_placement[:6]),
        dst_crs=system(target_placement.crs or LOCAL),
        resampling=Resampling[method],
        **options,
    )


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
