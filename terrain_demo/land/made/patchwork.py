"""Farmland: wavy strips, each cut into fields of its own lengths.

A field is farmed if its middle lies within a `fields` marker, so the farmland ends at a hedge. One that a
building's yard cuts into is left as pasture.
"""

import math

import numpy as np

from terrain_demo.geometry import Floats, Ints
from terrain_demo.land.cover import Parcels
from terrain_demo.land.made.outline import Outline
from terrain_demo.land.made.plan import Marker
from terrain_demo.land.noise import chance

_STRIP, _FIELD = 125.0, 170.0  # metres, on average
_FAR_FROM_A_HEDGE = 1000.0
_PASTURES = 0.1  # of all luck, the part that cover.glsl paints as plain grass
_YARD_REACH = 1.3  # radii


class Patchwork:
    def __init__(self, markers: tuple[Marker, ...], seed: int) -> None:
        farms = [marker for marker in markers if marker.kind == "fields"]
        self._farms = [(marker, Outline(marker, 2.0), Outline(marker, 1.0)) for marker in farms]
        yards = [(*each.places[0], _YARD_REACH * each.radius) for each in markers if each.kind == "yard"]
        self._yards = np.reshape(yards, (-1, 3))
        self._seed = seed

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        """None if there is no farmland at any of the points."""
        crop, hedge, furrow = np.zeros((3, len(x)), np.float32)
        hedge += _FAR_FROM_A_HEDGE
        for marker, reach, farmed in self._farms:
            near = reach.near(x, y)
            if not len(near.index):
                continue
            scale = min(1.0, marker.radius / 350)  # a smallholding has small fields
            (east, north), turn = marker.places[0], math.radians(marker.heading)
            cos, sin = math.cos(turn) / scale, math.sin(turn) / scale
            along, across = _in_strips(near.x - east, near.y - north, cos, sin)

            strip, strip_middle, to_side = _cut(across, _STRIP, np.zeros(len(across), np.int64), self._seed)
            lean = (chance(strip, strip, self._seed + 1) - 0.5) * 0.5
            shift = lean * (across - strip_middle + 900)
            field, field_middle, to_end = _cut(along + shift, _FIELD, strip, self._seed + 2)

            middle_along = field_middle - lean * 900
            middle_across = strip_middle - _sway(middle_along)
            middles = (
                east + (middle_along * sin + middle_across * cos) * scale**2,
                north + (middle_along * cos - middle_across * sin) * scale**2,
            )
            luck = chance(strip, field, self._seed + 3)
            half_width = to_side + np.abs(across - strip_middle)
            half_length = to_end + np.abs(along + shift - field_middle)
            for yard_x, yard_y, radius in self._yards_by(near.x, near.y):
                yard_along, yard_across = _in_strips(yard_x - east, yard_y - north, cos, sin)
                aside = yard_across - strip_middle
                ahead = yard_along + lean * (aside + 900) - field_middle
                gaps = np.maximum([np.abs(aside) - half_width, np.abs(ahead) - half_length], 0)
                is_cut = (np.hypot(*gaps) * scale < radius) & (luck > _PASTURES)
                luck = np.where(is_cut, luck % _PASTURES, luck)

            inside = farmed.near(*middles).index
            at, luck = near.index[inside], luck[inside]
            crop[at] = 0.1 + 0.9 * luck
            hedge[at] = np.minimum(to_side, to_end)[inside] * scale
            furrow[at] = (
                np.where(luck * 64 % 1 < 0.7, (across - strip_middle)[inside], to_end[inside]) * scale
            )
        return Parcels(crop, hedge, furrow) if crop.any() else None

    def _yards_by(self, x: Floats, y: Floats) -> Floats:
        """Those that could cut into a field at any of the points."""
        places, reach = self._yards[:, :2], self._yards[:, 2:] + 3 * _FIELD
        is_by = (places + reach > (x.min(), y.min())) & (places - reach < (x.max(), y.max()))
        return np.asarray(self._yards[is_by.all(axis=1)])


def _in_strips(east: Floats, north: Floats, cos: float, sin: float) -> tuple[Floats, Floats]:
    along = east * sin + north * cos
    return along, east * cos - north * sin + _sway(along)


def _sway(along: Floats) -> Floats:
    return np.asarray(38 * np.sin(along / 310) + 11 * np.sin(along / 117 + 1))


def _cut(place: Floats, size: float, row: Ints, salt: int) -> tuple[Ints, Floats, Floats]:
    """Cut a line into uneven pieces. For each place: its piece, that piece's middle, and its nearer end."""

    def start(piece: Ints) -> Floats:
        return np.asarray((piece + 0.62 * chance(piece, row, salt)) * size)

    piece = np.floor(place / size).astype(np.int64)
    piece -= place < start(piece)
    first, last = start(piece), start(piece + 1)
    return piece, (first + last) / 2, np.minimum(place - first, last - place)
