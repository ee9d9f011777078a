"""Painting a track on a land as a bright, outlined line.

A track here is an array of x and y in metres, shape (n, 2). A row of NaN marks a gap in the line.
"""

import numpy as np

from terrain_demo.base.geometry import Colours, Floats, Floats32, Ints
from terrain_demo.terrain.cover import Climate, Parcels, Patch
from terrain_demo.terrain.heightfield import Land, TileBounds, TileKey

_LINE_COLOUR = np.array([255, 160, 20])
_OUTLINE_COLOUR = np.array([70, 15, 0])  # so that the line shows on snow and sand
_LINE_RADIUS, _OUTLINE_RADIUS = 1.3, 1.9  # texels to either side, at every level
_PAINT_RADIUS = _OUTLINE_RADIUS + 0.5
_STAMP = np.arange(-3, 4)  # the texels that a piece one texel long can touch
_PIECES_AT_ONCE = 20_000


class TrackedLand:
    """A land with a track painted over it. Everything but `paint` is passed on to the land beneath."""

    def __init__(self, land: Land, track: Floats) -> None:
        self._land, self._track = land, track
        self._by_texel: dict[tuple[float, ...], tuple[Floats, Floats]] = {}

    @property
    def cell(self) -> tuple[float, float]:
        return self._land.cell

    @property
    def samples(self) -> tuple[int, int] | None:
        return self._land.samples

    @property
    def climate(self) -> Climate:
        return self._land.climate

    @property
    def biome(self) -> str:
        return self._land.biome

    @property
    def view_distance(self) -> float:
        return self._land.view_distance

    @property
    def has_trees(self) -> bool:
        return self._land.has_trees

    @property
    def is_draped(self) -> bool:
        return self._land.is_draped

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        return self._land.heights(columns, rows)

    def ground(self, x: Floats, y: Floats) -> Floats:
        return self._land.ground(x, y)

    def patch(self, x: Floats, y: Floats, with_cover: bool = True) -> Patch:
        return self._land.patch(x, y, with_cover)

    def parcels(self, x: Floats, y: Floats) -> Parcels | None:
        return self._land.parcels(x, y)

    def bounds(self, key: TileKey, heights: Floats32) -> TileBounds:
        return self._land.bounds(key, heights)

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        """Return a page of RGBA, shape (side, side, 4), or None if nothing is painted on it."""
        under = self._land.paint(corner, texel, side)
        lines, boxes = self._lines(texel)
        origin = corner / texel + 0.5  # the middle of the first texel
        low, high = origin - _PAINT_RADIUS, origin + side - 1 + _PAINT_RADIUS
        near = (boxes[0] <= high[0]) & (boxes[1] <= high[1]) & (boxes[2] >= low[0]) & (boxes[3] >= low[1])
        if not near.any():
            return under
        lines = clipped(lines[near], low, high) - origin
        distances = _distances(lines[np.isfinite(lines[:, 0, 0])], side)[..., None]
        if distances.min() >= _PAINT_RADIUS:
            return under

        bright, alpha = (
            np.clip(radius + 0.5 - distances, 0, 1) for radius in (_LINE_RADIUS, _OUTLINE_RADIUS)
        )
        colour = _OUTLINE_COLOUR + (_LINE_COLOUR - _OUTLINE_COLOUR) * bright / np.maximum(alpha, 1e-9)
        if under is not None:
            showing = (1 - alpha) * under[..., 3:] / 255
            colour = under[..., :3] + (colour - under[..., :3]) * alpha / np.maximum(alpha + showing, 1e-9)
            alpha = alpha + showing
        return np.asarray(np.rint(np.concatenate([colour, 255 * alpha], axis=-1)), np.uint8)

    def _lines(self, texel: Floats) -> tuple[Floats, Floats]:
        """Return the track's lines in texels, shape (n, 2 ends, 2), and their boxes, shape (4, n).

        Points under half a texel apart are merged.
        """
        if (size := tuple(texel.tolist())) not in self._by_texel:
            places = self._track / texel
            moved = (np.diff(np.floor(2 * places), axis=0) != 0).any(axis=1)
            places = places[np.r_[True, moved[:-1], True]]
            lines = np.stack([places[:-1], places[1:]], axis=1)
            self._by_texel[size] = lines, np.vstack([lines.min(axis=1).T, lines.max(axis=1).T]).copy("C")
        return self._by_texel[size]


def clipped(lines: Floats, low: Floats, high: Floats) -> Floats:
    """Clip lines, shape (n, 2 ends, k), to a box (Liang and Barsky, 1984). Those outside it become NaN.

    The first two of the k columns are x and y. Any others are interpolated along with them.
    """
    start, step = lines[:, :1], lines[:, 1:] - lines[:, :1]
    crossings = (np.array([low, high]) - start[..., :2]) / np.where(step == 0, 1e-30, step)[..., :2]
    enters = np.maximum(crossings.min(axis=1).max(axis=1), 0)
    leaves = np.minimum(crossings.max(axis=1).min(axis=1), 1)
    parts = np.where(enters <= leaves, [enters, leaves], np.nan).T[..., None]
    return np.asarray(np.where(parts == 1, lines[:, 1:], np.where(parts == 0, start, start + parts * step)))


def _distances(lines: Floats, side: int) -> Floats:
    """Return each texel's distance to the nearest line, shape (side, side), capped at _PAINT_RADIUS."""
    starts, ends = (lines[..., 0] + 1j * lines[..., 1]).T
    counts = np.abs(ends - starts).astype(np.int64) + 1
    steps = np.repeat((ends - starts) / counts, counts)
    starts = np.repeat(starts, counts) + steps * (
        np.arange(len(steps)) - np.repeat(counts.cumsum() - counts, counts)
    )
    nearest = np.full(side * side, _PAINT_RADIUS)
    for first in range(0, len(steps), _PIECES_AT_ONCE):
        start, step = (each[first : first + _PIECES_AT_ONCE, None] for each in (starts, steps))
        texels = np.round(start + step / 2) + (_STAMP + 1j * _STAMP[:, None]).ravel()
        along = ((texels - start) * step.conj()).real / np.maximum(np.abs(step) ** 2, 1e-18)
        apart = np.abs(texels - start - np.clip(along, 0, 1) * step)
        column, row = texels.real.astype(np.int64), texels.imag.astype(np.int64)
        on_page = (np.minimum(column, row) >= 0) & (np.maximum(column, row) < side)
        np.minimum.at(nearest, (row * side + column)[on_page], apart[on_page])
    return nearest.reshape(side, side)
