"""The terrain's shadows on itself, as a shadow height map for one tile at a time.

The ground is sampled on parallel lines that run towards the sun. A sweep along each line, away from the sun,
keeps the height below which a point is in shadow. (Timonen and Westerholm sweep lines likewise in "Scalable
Height Field Self-Shadowing", 2010.) Beyond the tile the samples thin out with distance, as the penumbra
widens. They lie on a lattice fixed to the world, so neighbouring tiles find the same crests.
"""

import math

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32, Point
from terrain_demo.terrain.heightfield import Land

_STEPS_PER_TILE = 30
_STEPS_PER_BAND = 16  # beyond the tile, each band has steps twice as long as the last
_MAX_CASTER_HEIGHT, _MAX_SHADOW_LENGTH = 2500.0, 12_000.0  # metres
_PENUMBRA = 0.035  # metres of penumbra for each metre from the shadow's caster


class Shadows:
    """The height of the shadow, and the width of its penumbra, over a box of land."""

    def __init__(self, land: Land, sun: Point, low: Floats, high: Floats, texel: float) -> None:
        """Sweep the box with corners `low` and `high` (x, y), for pages whose texels are `texel` metres wide.

        `sun` is the unit vector towards the sun.
        """
        horizontal = math.hypot(sun[0], sun[1]) or 1e-9
        # The first axis points towards the sun, and the second across its rays.
        self._axes = np.array([[sun[0], sun[1]], [-sun[1], sun[0]]]) / horizontal
        self._step = step = max(texel * 128 / _STEPS_PER_TILE, 1.0)
        sun_slope = max(sun[2], 0.02) / horizontal
        corners = np.array([low, high, (low[0], high[1]), (high[0], low[1])]) @ self._axes.T
        (back, left), (front, right) = corners.min(axis=0), corners.max(axis=0)

        def lattice(start: float, stop: float, spacing: float) -> Floats:
            return np.arange(math.floor(start / spacing), math.ceil(stop / spacing) + 1) * spacing

        bands = [(lattice(back, front + 4 * step, step), lattice(left, right, step))]
        end = front + max(min(_MAX_CASTER_HEIGHT / sun_slope, _MAX_SHADOW_LENGTH), 8 * step)
        while bands[-1][0][-1] < end:
            start, spacing = bands[-1][0][-1], step * 2 ** (len(bands) - 1)
            stop = min(start + _STEPS_PER_BAND * spacing, end + spacing)
            bands.append((lattice(start, stop, spacing), lattice(left, right, spacing)))
        places = np.hstack([np.reshape(np.meshgrid(*band, indexing="ij"), (2, -1)) for band in bands])
        # Shear the heights along the sun's rays, so that a running maximum gives the shadow's height.
        tops = land.ground(*(self._axes.T @ places)) - (places[0] - back) * sun_slope
        own, *others = np.split(tops, np.cumsum([len(along) * len(across) for along, across in bands])[:-1])

        # Each outer band is reduced to one row: its highest caster on each line, and where that stands.
        along, across = bands[0]
        rows = [own.reshape(len(along), -1)]
        casters = [np.broadcast_to(along[:, None], (len(along), len(across)))]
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
        self._shadow_height = highest[::-1][beyond] + (along[:-2, None] - back) * sun_slope
        self._penumbra = (caster - along[:-2, None]) * _PENUMBRA + 0.35 * step
        self._origin = along[0], across[0]

    def sunlight(self, x: Floats, y: Floats, height: Floats32 | Floats) -> Floats32:
        """Return the sun's visibility at points in the box, from 0 in full shadow to 1, shape (n,)."""
        (row, down), (column, over) = (
            np.divmod((x * axis[0] + y * axis[1] - first) / self._step, 1)
            for axis, first in zip(self._axes, self._origin, strict=True)
        )
        width = self._shadow_height.shape[1]
        corner = row.astype(np.int64) * width + column.astype(np.int64)

        def bilinear(grid: Floats) -> Floats:
            a, b, c, d = (grid.take(corner + offset, mode="clip") for offset in (0, 1, width, width + 1))
            near = a + (b - a) * over
            return np.asarray(near + (c + (d - c) * over - near) * down)

        above_shadow = height - bilinear(self._shadow_height)
        return np.clip(0.62 + above_shadow / bilinear(self._penumbra), 0, 1).astype(np.float32)
