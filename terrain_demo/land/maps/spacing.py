"""The distance between samples in true ground metres, from a map's own coordinates."""

import math
import re
from typing import NamedTuple

import numpy as np

from terrain_demo.land.files.side_files import looks_like_degrees
from terrain_demo.land.placement import DEGREES, WGS84, Placement, system

Cell = tuple[float, float]

_EQUATOR_RADIUS = 6378137.0  # WGS84
_ECCENTRICITY_SQUARED = 6.69437999014e-3
_TRUE_ENOUGH = 0.005  # a survey's own grid is within this of the ground, and keeps its round figures


class Spacing(NamedTuple):
    cell: Cell | None = None  # at the centre of the map; None if the coordinates make no sense
    placement: Placement | None = None  # with any system that was assumed
    is_on_earth: bool = False
    assumed: tuple[str, ...] = ()


def ground_spacing(placement: Placement, shape: tuple[int, int]) -> Spacing:
    assumed: tuple[str, ...] = ()
    if not placement.crs:
        is_degrees = looks_like_degrees(placement, shape)
        placement = placement._replace(crs=WGS84 if is_degrees else None)
        taken = "looks like degrees" if is_degrees else "is taken as metres"
        assumed = (f"The file names no coordinate system; its spacing {taken}. CELL_SIZE sets it.",)

    east = north = 1.0
    is_on_earth = False
    if placement.crs:
        crs = system(placement.crs)
        radius = re.search(r'(?:SPHEROID|ELLIPSOID)\["[^"]*",([\d.]+)', crs.to_wkt())
        size = float(radius[1]) / _EQUATOR_RADIUS if radius else 0.0  # of its planet
        is_on_earth = abs(size - 1) < 0.01
        east = north = crs.units_factor[1]
        if crs.is_geographic:
            latitude = float(placement.coordinates(shape[1] / 2, shape[0] / 2)[1]) * east
            if not abs(latitude) < math.pi / 2:
                return Spacing()
            across, along = _radii(latitude) if is_on_earth else (size * _EQUATOR_RADIUS,) * 2
            east, north = east * across * math.cos(latitude), north * along
    cell = (
        math.hypot(placement.a * east, placement.d * north),
        math.hypot(placement.b * east, placement.e * north),
    )
    if is_on_earth and not crs.is_geographic:
        measured = _measured(placement, shape)
        is_on_earth = all(side > 0 for side in measured)
        if is_on_earth and np.abs(np.divide(cell, measured) - 1).max() > _TRUE_ENOUGH:
            cell = measured
    return (
        Spacing(cell, placement, is_on_earth, assumed) if all(1e-4 <= x <= 1e7 for x in cell) else Spacing()
    )


def _radii(latitude: float) -> tuple[float, float]:
    """The ellipsoid's radii of curvature, east and north, at a latitude in radians."""
    squash = 1 - _ECCENTRICITY_SQUARED * math.sin(latitude) ** 2
    across = _EQUATOR_RADIUS / math.sqrt(squash)
    return across, across * (1 - _ECCENTRICITY_SQUARED) / squash


def _measured(placement: Placement, shape: tuple[int, int]) -> Cell:
    """Straight across the middle cell, in space, so that any projection will do, even at a pole."""
    columns, rows = shape[1] / 2 + np.array([-0.5, 0.5, 0, 0]), shape[0] / 2 + np.array([0, 0, -0.5, 0.5])
    longitude, latitude = np.radians(DEGREES.locate(placement, columns, rows))
    across = _EQUATOR_RADIUS / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(latitude) ** 2)
    outward, upward = across * np.cos(latitude), across * (1 - _ECCENTRICITY_SQUARED) * np.sin(latitude)
    west, east, north, south = np.column_stack(
        [outward * np.cos(longitude), outward * np.sin(longitude), upward]
    )
    return math.dist(west, east), math.dist(north, south)
