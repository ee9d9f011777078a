"""Works out the distance between samples in true ground metres, from a map's own coordinates."""

import math
import re
from typing import NamedTuple

import numpy as np

from terrain_demo.terrain.dem.ellipsoid import ECCENTRICITY_SQUARED, EQUATOR_RADIUS, to_cartesian
from terrain_demo.terrain.dem.placement import DEGREES, WGS84, Placement, geographic_base, system

Cell = tuple[float, float]

_MAX_LIKELY_DEGREES = 0.02  # just over an arc minute; hardly any survey has cells this small in metres
_TRUE_ENOUGH = 0.005  # a survey's own grid is within this of the ground, and keeps its round figures


class Spacing(NamedTuple):
    """A map's true scale, and the body that it lies on."""

    cell: Cell | None = None  # at the centre of the map; None if the coordinates make no sense
    placement: Placement | None = None  # with any system that was assumed
    is_on_earth: bool = False
    assumed: tuple[str, ...] = ()
    is_off_earth: bool = False  # it lies on another body. A local grid is on neither


def looks_like_degrees(placement: Placement, shape: tuple[int, int]) -> bool:
    """Return whether coordinates of no declared system are likely to be longitude and latitude."""
    x, y = placement.coordinates(shape[1] / 2, shape[0] / 2)
    step = max(abs(placement.a), abs(placement.b))
    return bool(step < _MAX_LIKELY_DEGREES and abs(x) <= 360 and abs(y) < 90)


def ground_spacing(placement: Placement, shape: tuple[int, int]) -> Spacing:
    """Return the true spacing at the centre of a map of this shape, in rows and columns."""
    assumed: tuple[str, ...] = ()
    if not placement.crs:
        is_degrees = looks_like_degrees(placement, shape)
        placement = placement._replace(crs=WGS84 if is_degrees else None)
        taken = "looks like degrees" if is_degrees else "is taken as metres"
        assumed = (f"The file names no coordinate system; its spacing {taken}. CELL_SIZE sets it.",)

    east = north = 1.0
    size, is_on_earth = 0.0, False
    if placement.crs:
        crs = system(placement.crs)
        radius = re.search(r'(?:SPHEROID|ELLIPSOID)\["[^"]*",([\d.]+)', crs.to_wkt())
        size = float(radius[1]) / EQUATOR_RADIUS if radius else 0.0  # of its body, in Earths
        is_on_earth = abs(size - 1) < 0.01
        east = north = crs.units_factor[1]
        if crs.is_geographic:
            latitude = float(placement.coordinates(shape[1] / 2, shape[0] / 2)[1]) * east
            if not abs(latitude) < math.pi / 2:
                return Spacing()
            across, along = _radii(latitude) if is_on_earth else (size * EQUATOR_RADIUS,) * 2
            east, north = east * across * math.cos(latitude), north * along
    cell = (
        math.hypot(placement.a * east, placement.d * north),
        math.hypot(placement.b * east, placement.e * north),
    )
    is_off_earth = size > 0 and not is_on_earth
    if placement.crs and size and not crs.is_geographic:
        measured = _measured(placement, shape, None if is_on_earth else size * EQUATOR_RADIUS)
        is_measured = all(side > 0 for side in measured)
        is_on_earth &= is_measured
        if is_measured and np.abs(np.divide(cell, measured) - 1).max() > _TRUE_ENOUGH:
            cell = measured
    if not all(1e-4 <= side <= 1e7 for side in cell):
        return Spacing()
    return Spacing(cell, placement, is_on_earth, assumed, is_off_earth)


def _radii(latitude: float) -> tuple[float, float]:
    """Return the ellipsoid's radii of curvature, east and north, at a latitude in radians."""
    squash = 1 - ECCENTRICITY_SQUARED * math.sin(latitude) ** 2
    across = EQUATOR_RADIUS / math.sqrt(squash)
    return across, across * (1 - ECCENTRICITY_SQUARED) / squash


def _measured(placement: Placement, shape: tuple[int, int], radius: float | None) -> Cell:
    """Measure the middle cell in 3D space, which works for any projection, even at a pole.

    `radius` is that of a body other than the Earth, in metres. It is taken as a sphere.
    """
    degrees = DEGREES
    if radius and placement.crs:
        degrees = DEGREES._replace(crs=geographic_base(placement.crs))
    columns, rows = shape[1] / 2 + np.array([-0.5, 0.5, 0, 0]), shape[0] / 2 + np.array([0, 0, -0.5, 0.5])
    longitude, latitude = degrees.locate(placement, columns, rows)
    west, east, north, south = to_cartesian(latitude, longitude, radius)
    return math.dist(west, east), math.dist(north, south)
