"""The shadows that the land casts on itself, for one tile at a time.

The ground is sampled on lines that run towards the sun, so that all the points on a line share what
stands along it. Beyond the tile the samples thin out with distance, as the sun's own blur grows.
They lie on a lattice fixed to the world, so neighbouring tiles find the same crests.
"""

import math

import numpy as np

from terrain_demo.geometry import Floats, Floats32, Point
from terrain_demo.land.ground import Land

_STEPS = 30  # across the tile
_STEPS_A_BAND = 16  # before they double in length
_HIGHEST_CASTER, _LONGEST_SHADOW = 2500.0, 12_000.0  # metres
_PENUMBRA = 0.035  # metres of blur for each metre from what casts the shadow


class Shadows:
    def __init__(self, land: Land, sun: Point, low: Floats, high: Floats, texel: float) -> None:
        """For points in the box from `low` to `high` (x, y)."""
        level = math.hypot(sun[0], sun[1]) or 1e-9
        self._axes = np.array([[sun[0], sun[1]], [-sun[1], sun[0]]]) / level  # towards the sun, and across
        self._step = step = max(texel * 128 / _STEPS, 1.0)
        climb = max(sun[2], 0.02) / level
        corners = np.array([low, high, (low[0], high[1]), (high[0], low[1])]) @ self._axes.T
        (back, left), (front, right) = corners.min(axis=0), corners.max(axis=0)

        def lattice(start: float, stop: float, spacing: float) -> Floats:
            return np.arange(math.floor(start / spacing), math.ceil(stop / spacing) + 1) * spacing

        bands = [(lattice(back, front + 4 * step, step), lattice(left, right, step))]
        reach = front + max(min(_HIGHEST_CASTER / climb, _LONGEST_SHADOW), 8 * step)
        while bands[-1][0][-1] < reach:
            start, spacing = bands[-1][0][-1], step * 2 ** (len(bands) - 1)
            stop = min(start + _STEPS_A_BAND * spacing, reach + spacing)
            bands.append((lattice(start, stop, spacing), lattice(left, right, spacing)))
        places = np.hstack([np.reshape(np.meshgrid(*band, indexing="ij"), (2, -1)) for band in bands])
        # How high each sample's shadow would be where its line crosses the back of the box.
        tops = land.ground(*(self._axes.T @ places)) - (places[0] - back) * climb
        own, *others = np.split(tops, np.cumsum([len(along) * len(across) for along, across in bands])[:-1])

        along, across = bands[0]
        rows, casters = (
            [own.reshape(len(along), -1)],
            [np.broadcast_to(along[:, None], (len(along), len(across)))],
        )
        for band, (band_along, band_across) in zip(others, bands[1:], strict=True):
            band = band.reshape(len(band_along), -1)
            rows.append(np.interp(across, band_across, band.max(axis=0))[None])
            casters.append(np.interp(across, band_across, band_along[band.argmax(axis=0)])[None])
        from_sun, casters_from_sun = np.vstack(rows)[::-1], np.vstack(casters)[::-1]
        highest = np.maximum.accumulate(from_sun)
        which = np.maximum.accumulate(np.where(from_sun == highest, np.arange(len(highest))[:, None], 0))
        # Ground within two steps is left to the lighting, which sees it far more sharply.
        beyond = np.s_[2 : len(along)]
        caster = np.take_along_axis(casters_from_sun, which, axis=0)[::-1][beyond]
        self._top = highest[::-1][beyond] + (along[:-2, None] - back) * climb
        self._blur = (caster - along[:-2, None]) * _PENUMBRA + 0.35 * step
        self._first = along[0], across[0]

    def sunlight(self, x: Floats, y: Floats, height: Floats32 | Floats) -> Floats32:
        """From 0 in full shadow to 1 in full sun."""
        (row, down), (column, over) = (
            np.divmod((x * axis[0] + y * axis[1] - first) / self._step, 1)
            for axis, first in zip(self._axes, self._first, strict=True)
        )
        width = self._top.shape[1]
        corner = row.astype(np.int64) * width + column.astype(np.int64)

        def between(grid: Floats) -> Floats:
            a, b, c, d = (grid.take(corner + offset, mode="clip") for offset in (0, 1, width, width + 1))
            near = a + (b - a) * over
            return np.asarray(near + (c + (d - c) * over - near) * down)

        return np.clip(0.62 + (height - between(self._top)) / between(self._blur), 0, 1).astype(np.float32)
