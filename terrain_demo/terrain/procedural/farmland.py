"""The layout of farmland: wavy strips, each cut into fields of random lengths, like courses of bricks.

A field is farmed if its middle lies within a `fields` marker, so the farmland ends at a hedge. A field that a
building's yard cuts into is left as pasture.
"""

import math

import numpy as np

from terrain_demo.base.geometry import Floats, Ints
from terrain_demo.terrain.cover import Parcels
from terrain_demo.terrain.procedural.centreline import Centreline
from terrain_demo.terrain.procedural.noise import lattice_hash
from terrain_demo.terrain.procedural.plan import Marker

_STRIP_WIDTH, _FIELD_LENGTH = 125.0, 170.0  # metres, on average
_NO_HEDGE_DISTANCE = 1000.0  # metres
_PASTURE_FRACTION = 0.1  # cover.glsl paints a field whose hash is below this as plain grass
_YARD_EXTENT = 1.3  # radii


class Farmland:
    """The fields of all of a plan's `fields` markers."""

    def __init__(self, markers: tuple[Marker, ...], seed: int) -> None:
        farms = [marker for marker in markers if marker.kind == "fields"]
        self._farms = [(marker, Centreline(marker, 2.0), Centreline(marker, 1.0)) for marker in farms]
        yards = [(*each.places[0], _YARD_EXTENT * each.radius) for each in markers if each.kind == "yard"]
        self._yards = np.reshape(yards, (-1, 3))
        self._seed = seed

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        """Return the crop, hedge and furrow values at the points (n,), or None if none is in a field."""
        crop, hedge, furrow = np.zeros((3, len(x)), np.float32)
        hedge += _NO_HEDGE_DISTANCE
        for marker, extent, farmed in self._farms:
            near = extent.near(x, y)
            if not len(near.index):
                continue
            scale = min(1.0, marker.radius / 350)  # a smallholding has small fields
            (east, north), turn = marker.places[0], math.radians(marker.heading)
            cos, sin = math.cos(turn) / scale, math.sin(turn) / scale
            along, across = _strip_coordinates(near.x - east, near.y - north, cos, sin)

            strip, strip_middle, to_side = _jittered_intervals(
                across, _STRIP_WIDTH, np.zeros(len(across), np.int64), self._seed
            )
            skew = (lattice_hash(strip, strip, self._seed + 1) - 0.5) * 0.5
            shift = skew * (across - strip_middle + 900)
            field, field_middle, to_end = _jittered_intervals(
                along + shift, _FIELD_LENGTH, strip, self._seed + 2
            )

            # Every point of a field finds the same middle, so a field is farmed whole or not at all.
            middle_along = field_middle - skew * 900
            middle_across = strip_middle - _strip_offset(middle_along)
            middles = (
                east + (middle_along * sin + middle_across * cos) * scale**2,
                north + (middle_along * cos - middle_across * sin) * scale**2,
            )
            crop_hash = lattice_hash(strip, field, self._seed + 3)
            half_width = to_side + np.abs(across - strip_middle)
            half_length = to_end + np.abs(along + shift - field_middle)
            for yard_x, yard_y, radius in self._yards_near(near.x, near.y):
                yard_along, yard_across = _strip_coordinates(yard_x - east, yard_y - north, cos, sin)
                aside = yard_across - strip_middle
                ahead = yard_along + skew * (aside + 900) - field_middle
                gaps = np.maximum([np.abs(aside) - half_width, np.abs(ahead) - half_length], 0)
                is_cut = (np.hypot(*gaps) * scale < radius) & (crop_hash > _PASTURE_FRACTION)
                crop_hash = np.where(is_cut, crop_hash % _PASTURE_FRACTION, crop_hash)

            inside = farmed.near(*middles).index
            at, crop_hash = near.index[inside], crop_hash[inside]
            crop[at] = 0.1 + 0.9 * crop_hash
            hedge[at] = np.minimum(to_side, to_end)[inside] * scale
            furrow[at] = (
                np.where(crop_hash * 64 % 1 < 0.7, (across - strip_middle)[inside], to_end[inside]) * scale
            )
        return Parcels(crop, hedge, furrow) if crop.any() else None

    def _yards_near(self, x: Floats, y: Floats) -> Floats:
        """Return the yards that could cut into a field at any of the points, as rows of x, y and radius."""
        places, extent = self._yards[:, :2], self._yards[:, 2:] + 3 * _FIELD_LENGTH
        is_near = (places + extent > (x.min(), y.min())) & (places - extent < (x.max(), y.max()))
        return np.asarray(self._yards[is_near.all(axis=1)])


def _strip_coordinates(east: Floats, north: Floats, cos: float, sin: float) -> tuple[Floats, Floats]:
    """Rotate and warp offsets from a marker into distances along and across its strips."""
    along = east * sin + north * cos
    return along, east * cos - north * sin + _strip_offset(along)


def _strip_offset(along: Floats) -> Floats:
    """Return the metres by which the strips are bent sideways, at each distance along them."""
    return np.asarray(38 * np.sin(along / 310) + 11 * np.sin(along / 117 + 1))


def _jittered_intervals(place: Floats, size: float, row: Ints, salt: int) -> tuple[Ints, Floats, Floats]:
    """Cut a line into intervals of mean length `size`, with different random ends in each `row`.

    Return, for each place, its interval's index, that interval's middle, and the distance to its nearer end.
    """

    def start(piece: Ints) -> Floats:
        return np.asarray((piece + 0.62 * lattice_hash(piece, row, salt)) * size)

    piece = np.floor(place / size).astype(np.int64)
    piece -= place < start(piece)
    first, last = start(piece), start(piece + 1)
    return piece, (first + last) / 2, np.minimum(place - first, last - place)
