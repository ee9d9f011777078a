"""The distance between samples in true ground metres, from a map's own coordinates."""

import math
from typing import Any

Cell = tuple[float, float]

_EQUATOR_RADIUS = 6378137.0  # WGS84
_ECCENTRICITY_SQUARED = 6.69437999014e-3
_LARGEST_LIKELY_DEGREES = 0.02  # just over an arc minute; hardly any survey has cells this small in metres


def ground_spacing(transform: Any, crs: Any, width: int, height: int) -> tuple[Cell | None, list[str]]:
    """The cell at the centre of the map, or None if it makes no sense, and what was assumed.

    `transform` is an affine.Affine from column and row to map coordinates; `crs` is rasterio's, or None.
    """
    centre_x = transform.c + (transform.a * width + transform.b * height) / 2
    centre_y = transform.f + (transform.d * width + transform.e * height) / 2
    if not math.isfinite(centre_x + centre_y):
        return None, []
    small = max(abs(transform.a), abs(transform.b)) < _LARGEST_LIKELY_DEGREES
    assumed = []
    if crs and crs.is_geographic:
        east, north = _metres_per_unit(crs.units_factor[1], centre_y * crs.units_factor[1])
    elif crs and _is_web_mercator(crs):
        latitude = math.asin(math.tanh(centre_y / _EQUATOR_RADIUS))
        east, north = _metres_per_unit(1 / _EQUATOR_RADIUS, latitude)
        north *= math.cos(latitude)
    elif crs:
        east = north = crs.units_factor[1]
    elif small and abs(centre_x) <= 360 and abs(centre_y) < 90:
        east, north = _metres_per_unit(math.radians(1), math.radians(centre_y))
        assumed = ["The file names no coordinate system; its spacing looks like degrees. CELL_SIZE sets it."]
    else:
        east = north = 1.0
        assumed = ["The file names no coordinate system; its spacing is taken as metres. CELL_SIZE sets it."]
    cell = (
        math.hypot(transform.a * east, transform.d * north),
        math.hypot(transform.b * east, transform.e * north),
    )
    sensible = east > 0 and all(1e-4 <= side <= 1e7 for side in cell)
    return (cell, assumed) if sensible else (None, [])


def _metres_per_unit(radians_per_unit: float, latitude: float) -> Cell:
    """East and north, from the ellipsoid's two radii of curvature at a latitude in radians."""
    squash = 1 - _ECCENTRICITY_SQUARED * math.sin(latitude) ** 2
    across = _EQUATOR_RADIUS / math.sqrt(squash)
    along = across * (1 - _ECCENTRICITY_SQUARED) / squash
    return radians_per_unit * across * math.cos(latitude), radians_per_unit * along


def _is_web_mercator(crs: Any) -> bool:
    # It goes by several codes, so look at the projection itself.
    terms = crs.to_dict()
    sphere = terms.get("R") == _EQUATOR_RADIUS or terms.get("a") == terms.get("b") == _EQUATOR_RADIUS
    return bool(terms.get("init") == "epsg:3857" or (terms.get("proj") == "merc" and sphere))
