"""The land's shadows round the eye, in nested squares of texels (Tanner et al., "The Clipmap", 1998).

Each level has texels twice as wide as the one before. Texel (column, row) is stored at those numbers modulo
SIDE, so a level scrolls by sampling only the land that is new to it.
"""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats32, Ints, Point
from terrain_demo.shadows.sweep import HEIGHT, PENUMBRA, SIDE, UMBRA, occlude, sweep
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import EditIndex, Edits, changed_edits
from terrain_demo.terrain.heightfield import Land

MAX_LEVELS = 8
RADIUS = 96.0  # texels round the eye that a level is sure to cover
_SCROLL = 32  # texels that a level moves by
_SUN_RADIUS = math.radians(0.5)  # twice the true one, as haze makes it seem
_MIN_ELEVATION = math.radians(0.8)
_NO_LEVEL = np.empty((0, SIDE, 4), np.float32)


class Order(NamedTuple):
    """All that a clipmap depends on, besides its land."""

    eye: Point  # rounded to the finest level's scroll
    light: Point
    edits: Edits


class Level(NamedTuple):
    """One square of texels, shape (SIDE, SIDE, 4), with the channels of `sweep.py`. It is never changed."""

    corner: tuple[int, int]  # its first column and row
    texels: Floats32


class Clipmap(NamedTuple):
    """The levels by number, without those that are too fine for so high an eye."""

    order: Order | None
    levels: dict[int, Level]


class ClipmapMaker:
    """Makes each clipmap of a land from the last one. Only one thread at a time may call `make`."""

    def __init__(self, land: Land, far: float) -> None:
        self._land, self._last = land, Clipmap(None, {})
        if land.samples:
            far = min(far, 2 * math.hypot(*np.multiply(land.samples, land.cell)))
        needed = 1 + max(math.ceil(math.log2(far / (RADIUS * min(land.cell)))), 0)
        self.count = min(needed, MAX_LEVELS)
        self.stride = 1 << needed - self.count  # cells in one of the finest texels
        self.texel = land.cell[0] * self.stride, land.cell[1] * self.stride  # metres
        self.scroll = _SCROLL * min(self.texel)

    def order(self, eye: Point, light: Point, edits: Edits) -> Order:
        x, y, z = (round(each / self.scroll) * self.scroll for each in eye)
        return Order((x, y, z), light, edits)

    def make(self, order: Order) -> Clipmap:
        before, levels = self._last.order, dict[int, Level]()
        changed = EditIndex(changed_edits(before.edits, order.edits) if before else ())
        land, coarser = EditedLand(self._land, order.edits), _NO_LEVEL
        has_moved, is_relit = False, before is None or before.light != order.light
        for number in reversed(range(self.count)):
            width, length = (each * 2**number for each in self.texel)
            if levels and order.eye[2] - self.scroll - coarser[..., HEIGHT].max() > RADIUS * max(
                width, length
            ):
                break
            west, south = (
                round(at / size / _SCROLL) * _SCROLL - SIDE // 2
                for at, size in zip(order.eye[:2], (width, length), strict=True)
            )
            level = self._last.levels.get(number)
            has_moved |= level is None or level.corner != (west, south) or bool(changed.edits)
            if level is None or has_moved or is_relit:
                old = level
                level = Level(
                    (west, south), level.texels.copy() if level else np.zeros((SIDE, SIDE, 4), np.float32)
                )
                if has_moved:
                    _sample(land, self.stride << number, level, old, changed)
                    occlude(level.texels, coarser, west, south, float(width), float(length))
                _shade(level, coarser, width, length, order.light)
            levels[number], coarser = level, level.texels
        self._last = Clipmap(order, levels)
        return self._last


def _sample(land: Land, stride: int, level: Level, old: Level | None, changed: EditIndex) -> None:
    """Fill in the heights that the old level lacked, and those that the changed edits reach."""
    stored = np.arange(SIDE)
    columns, rows = (first + (stored - first) % SIDE for first in level.corner)
    is_new = np.ones((SIDE, SIDE), np.bool_)
    if old:
        old_columns, old_rows = (first + (stored - first) % SIDE for first in old.corner)
        is_new = (rows != old_rows)[:, None] | (columns != old_columns)
    if old and changed.edits:
        across, up = (_reached(land, axis, at * stride, changed) for axis, at in enumerate((columns, rows)))
        is_new |= up.T @ across > 0
    row_at, column_at = np.nonzero(is_new)
    if len(row_at):
        columns, rows = columns[column_at] * stride, rows[row_at] * stride
        heights = land.heights(columns, rows)
        if land.samples:  # the ground falls away past a map's edge, so that nothing there casts a shadow
            beyond = np.maximum(
                *(
                    np.maximum(-at, at - count + 1)
                    for at, count in zip((columns, rows), land.samples, strict=True)
                )
            )
            heights = heights - np.maximum(beyond, 0) * min(land.cell)
        level.texels[row_at, column_at, HEIGHT] = heights


def _reached(land: Land, axis: int, samples: Ints, edits: EditIndex) -> Floats32:
    """Return 1 where an edit's box holds a column or a row, shape (edits, SIDE)."""
    places = (samples.clip(0, land.samples[axis] - 1) if land.samples else samples) * land.cell[axis]
    return np.array((edits.low[axis, :, None] <= places) & (places <= edits.high[axis, :, None]), np.float32)


def _shade(level: Level, coarser: Floats32, width: float, length: float, light: Point) -> None:
    east, north = light[0] / width, light[1] / length or 1e-12
    east, north = east / max(abs(east), abs(north)), north / max(abs(east), abs(north))
    elevation = min(max(math.asin(light[2]), _MIN_ELEVATION), math.radians(88))
    run, scratch = math.hypot(east * width, north * length), np.empty((2, SIDE + 4), np.float32)
    for channel, angle in ((UMBRA, elevation + _SUN_RADIUS), (PENUMBRA, elevation - _SUN_RADIUS)):
        sweep(level.texels, coarser, *level.corner, east, north, channel, run * math.tan(angle), scratch)
