"""The layout of farmland: wavy strips, each cut into fields of random lengths, like courses of bricks.

A field is farmed if its middle lies within a `fields` marker, so the farmland ends at a hedge. A field that a
building's yard cuts into is left as pasture.
"""

import math

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.base.kernels import Records, inlined, kernel
from terrain_demo.terrain.cover import Parcels
from terrain_demo.terrain.points import as_points, run_boxes
from terrain_demo.terrain.procedural.centreline import Centreline, Centrelines
from terrain_demo.terrain.procedural.noise import fraction, lattice_hash
from terrain_demo.terrain.procedural.plan import Marker

_STRIP_WIDTH, _FIELD_LENGTH = 125.0, 170.0  # metres, on average
_ESTATE_WIDTH, _ESTATE_LENGTH = 1100.0, 1500.0  # metres, on average
_OPEN_FIELD_SCALE = 1.5  # times the size of a marker's fields
_NO_HEDGE_DISTANCE = 1000.0  # metres
_PASTURE_FRACTION = 0.1  # cover.glsl paints a field whose hash is below this as plain grass
_YARD_EXTENT = 1.3  # radii
_YARD = np.dtype([("x", "f8"), ("y", "f8"), ("radius", "f8")], align=True)  # metres
_PARCEL = np.dtype([("crop", "f4"), ("hedge", "f4"), ("furrow", "f4")], align=True)  # as in Parcels


class Farmland:
    """The fields of all of a plan's `fields` markers."""

    def __init__(self, markers: tuple[Marker, ...], seed: int) -> None:
        self._farms = [(each, Centreline(each, 1.0)) for each in markers if each.kind == "fields"]
        self._extents = Centrelines([Centreline(marker, 2.0) for marker, _ in self._farms])
        yards = [(*each.places[0], _YARD_EXTENT * each.radius) for each in markers if each.kind == "yard"]
        self._yards = np.array(yards, _YARD)
        self._seed = seed % 2**32

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        """Return the crop, hedge and furrow values at the points (n,), or None if none is in a field."""
        crop, hedge, furrow = np.zeros((3, len(x)), np.float32)
        hedge += _NO_HEDGE_DISTANCE
        for number, near in self._extents.near(*as_points(x, y)):
            marker, farmed = self._farms[number]
            scale = min(1.0, marker.radius / 350)  # a smallholding has small fields
            east, north = map(float, marker.places[0])
            parcels = np.empty(len(near.hits), _PARCEL)
            turn = math.radians(marker.heading)
            _lay_out_fields(self._seed, east, north, turn, scale, self._yards, near.x, near.y, parcels)
            inside = farmed.near(near.x, near.y, run_boxes(near.x, near.y)).hits["index"]
            at = near.hits["index"][inside]
            crop[at], hedge[at], furrow[at] = (parcels[name][inside] for name in ("crop", "hedge", "furrow"))
        return Parcels(crop, hedge, furrow) if crop.any() else None


def open_fields(x: Floats, y: Floats, has_hedges: bool) -> Parcels:
    """Return fields without end at the points (n,). They lie in estates, each turned its own way."""
    parcels, (across, along, from_border) = np.empty(len(x), _PARCEL), np.empty((3, len(x)))
    _turn_into_estates(*as_points(x, y), across, along, from_border)
    _lay_out_fields(0, 0.0, 0.0, 0.0, _OPEN_FIELD_SCALE, np.empty(0, _YARD), across, along, parcels)
    hedge = np.minimum(parcels["hedge"], from_border) + (0 if has_hedges else _NO_HEDGE_DISTANCE)
    return Parcels(parcels["crop"].copy(), hedge.astype(np.float32), parcels["furrow"].copy())


@kernel
def _turn_into_estates(x: Floats, y: Floats, across: Floats, along: Floats, from_border: Floats) -> None:
    """Write each point's place in its estate's own axes, and its metres from the estate's border.

    Estates are laid as fields are, like courses of bricks, but larger.
    """
    course_middle = half_width = middle = half_length = cos = sin = 0.0
    for i in range(len(x)):
        ahead, aside = 0.6 * x[i] + 0.8 * y[i], 0.8 * x[i] - 0.6 * y[i]
        if not (abs(aside - course_middle) < half_width and abs(ahead - middle) < half_length):
            course, course_middle, half_width = _jittered_interval(aside, _ESTATE_WIDTH, 0, 11)
            estate, middle, half_length = _jittered_interval(ahead, _ESTATE_LENGTH, course, 12)
            turn = math.pi * lattice_hash(course, estate, 13)
            cos, sin = math.cos(turn), math.sin(turn)
        across[i], along[i] = x[i] * cos - y[i] * sin, x[i] * sin + y[i] * cos
        from_border[i] = min(half_width - abs(aside - course_middle), half_length - abs(ahead - middle))


@inlined
def _strip_offset(along: float) -> float:
    """Return the metres by which the strips are bent sideways, at a distance along them."""
    return 38 * math.sin(np.float32(along * (1 / 310))) + 11 * math.sin(np.float32(along * (1 / 117) + 1))


@inlined
def _strip_coordinates(east: float, north: float, cos: float, sin: float) -> tuple[float, float]:
    """Rotate and warp an offset from a marker into distances along and across its strips."""
    along = east * sin + north * cos
    return along, east * cos - north * sin + _strip_offset(along)


@inlined
def _jittered_interval(place: float, size: float, row: int, salt: int) -> tuple[int, float, float]:
    """Cut a line into intervals of mean length `size`, with different random ends in each `row`.

    Return the index of the interval that holds `place`, its middle, and half its length.
    """
    piece = math.floor(place / size)
    piece -= place < (piece + np.float32(0.62) * lattice_hash(piece, row, salt)) * size
    first = (piece + np.float32(0.62) * lattice_hash(piece, row, salt)) * size
    last = (piece + 1 + np.float32(0.62) * lattice_hash(piece + 1, row, salt)) * size
    return piece, (first + last) / 2, (last - first) / 2


@kernel
def _lay_out_fields(
    seed: int,
    east: float,
    north: float,
    turn: float,
    scale: float,
    yards: Records,
    x: Floats,
    y: Floats,
    parcels: Records,
) -> None:
    """Write the parcel at each point of the farm at (east, north), and move the point to its field's middle.

    Every point of a field finds the same middle, so a field is farmed whole or not at all.
    """
    cos, sin = math.cos(turn) / scale, math.sin(turn) / scale
    last_strip, last_field, crop, middle_x, middle_y = 0, 0, 0.0, 0.0, 0.0
    for i in range(len(x)):
        along, across = _strip_coordinates(x[i] - east, y[i] - north, cos, sin)
        strip, strip_middle, half_width = _jittered_interval(across, _STRIP_WIDTH, 0, seed)
        skew = (lattice_hash(strip, strip, seed + 1) - 0.5) * 0.5
        along += skew * (across - strip_middle + 900)
        field, field_middle, half_length = _jittered_interval(along, _FIELD_LENGTH, strip, seed + 2)

        if i == 0 or strip != last_strip or field != last_field:
            last_strip, last_field, crop = strip, field, lattice_hash(strip, field, seed + 3)
            middle_along = field_middle - skew * 900
            middle_across = strip_middle - _strip_offset(middle_along)
            middle_x = east + (middle_along * sin + middle_across * cos) * scale * scale
            middle_y = north + (middle_along * cos - middle_across * sin) * scale * scale
            for number in range(len(yards)):
                yard = yards[number]
                if abs(yard.x - middle_x) + abs(yard.y - middle_y) < 2 * yard.radius + 4 * _FIELD_LENGTH:
                    ahead, aside = _strip_coordinates(yard.x - east, yard.y - north, cos, sin)
                    aside -= strip_middle
                    ahead += skew * (aside + 900) - field_middle
                    gap = math.hypot(max(abs(aside) - half_width, 0.0), max(abs(ahead) - half_length, 0.0))
                    if gap * scale < yard.radius:
                        crop = np.fmod(crop, _PASTURE_FRACTION)

        to_end = half_length - abs(along - field_middle)
        parcel = parcels[i]
        parcel.crop = 0.1 + 0.9 * crop
        parcel.hedge = min(half_width - abs(across - strip_middle), to_end) * scale
        parcel.furrow = (across - strip_middle if fraction(crop * 64) < 0.7 else to_end) * scale
        x[i], y[i] = middle_x, middle_y
