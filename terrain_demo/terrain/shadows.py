"""The terrain's shadows on itself, as a shadow height map for one tile at a time.

The ground is sampled on parallel lines that run towards the sun. A sweep along each line, away from the sun,
keeps the height below which a point is in shadow. (Timonen and Westerholm sweep lines likewise in "Scalable
Height Field Self-Shadowing", 2010.) Beyond the tile the samples thin out with distance, as the penumbra
widens. They lie on a lattice fixed to the world, so neighbouring tiles find the same crests.
"""

import math

import numpy as np

from terrain_demo.base.geometry import Floats, Floats32, Point
from terrain_demo.base.kernels import Records, kernel
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.points import as_points, grid_points
from terrain_demo.terrain.procedural.noise import clamp

_STEPS_PER_TILE = 30
_STEPS_PER_BAND = 16  # beyond the tile, each band has steps twice as long as the last
_MAX_CASTER_HEIGHT, _MAX_SHADOW_LENGTH = 2500.0, 12_000.0  # metres
_PENUMBRA = 0.035  # metres of penumbra for each metre from the shadow's caster
_SHADOW = np.dtype([("height", "f8"), ("penumbra", "f8")], align=True)  # metres


class Shadows:
    """The height of the shadow, and the width of its penumbra, over a box of land."""

    def __init__(self, land: Land, sun: Point, low: Floats, high: Floats, texel: float) -> None:
        """Sweep the box with corners `low` and `high` (x, y), for pages whose texels are `texel` metres wide.

        `sun` is the unit vector towards the sun.
        """
        horizontal = math.hypot(sun[0], sun[1]) or 1e-9
        # `along` is measured towards the sun, and `across` to the left of that.
        cos, sin = self._heading = float(sun[0] / horizontal), float(sun[1] / horizontal)
        self._step = step = max(float(texel) * 128 / _STEPS_PER_TILE, 1.0)
        sun_slope = max(sun[2], 0.02) / horizontal
        corners = [(float(x), float(y)) for x in (low[0], high[0]) for y in (low[1], high[1])]
        back, _, _, front = sorted(x * cos + y * sin for x, y in corners)
        left, _, _, right = sorted(y * cos - x * sin for x, y in corners)

        def lattice(start: float, stop: float, spacing: float) -> Floats:
            return np.arange(math.floor(start / spacing), math.ceil(stop / spacing) + 1) * spacing

        bands = [(lattice(back, front + 4 * step, step), lattice(left, right, step))]
        end = front + max(min(_MAX_CASTER_HEIGHT / sun_slope, _MAX_SHADOW_LENGTH), 8 * step)
        while bands[-1][0][-1] < end:
            start, spacing = float(bands[-1][0][-1]), step * 2 ** (len(bands) - 1)
            stop = min(start + _STEPS_PER_BAND * spacing, end + spacing)
            bands.append((lattice(start, stop, spacing), lattice(left, right, spacing)))
        sideways, sunward = map(
            np.concatenate, zip(*(grid_points(across, along) for along, across in bands), strict=True)
        )
        # Shear the heights along the sun's rays, so that a running maximum gives the shadow's height.
        tops = land.ground(sunward * cos - sideways * sin, sunward * sin + sideways * cos)
        tops -= (sunward - back) * sun_slope

        # The outer bands are reduced to one row: the highest caster on each line, and where that stands.
        along, across = bands[0]
        highest, casters, stop = np.full(len(across), -np.inf), np.zeros(len(across)), len(tops)
        for band_along, band_across in bands[:0:-1]:
            band = tops[stop - len(band_along) * len(band_across) : stop].reshape(len(band_along), -1)
            stop -= band.size
            top = np.interp(across, band_across, band.max(axis=0))
            caster = np.interp(across, band_across, band_along[band.argmax(axis=0)])
            highest, casters = np.maximum(highest, top), np.where(top >= highest, caster, casters)
        self._map = np.empty((len(along) - 2, len(across)), _SHADOW)
        _sweep(tops[:stop].reshape(len(along), -1), along, highest, casters, step, self._map)
        self._map["height"] += (along[:-2, None] - back) * sun_slope
        self._origin = float(along[0]), float(across[0])

    def sunlight(self, x: Floats, y: Floats, height: Floats32 | Floats) -> Floats32:
        """Return the sun's visibility at points in the box, from 0 in full shadow to 1, shape (n,)."""
        x, y = as_points(x, y)
        light = np.empty(len(x), np.float32)
        light[:] = height
        _look_up(self._map, *self._heading, *self._origin, self._step, x, y, light)
        return light


@kernel
def _sweep(
    tops: Floats, along: Floats, highest: Floats, casters: Floats, step: float, shadows: Records
) -> None:
    """Sweep each line away from the sun, from its `highest` sheared height so far, which is at `casters`."""
    for row in range(len(along) - 1, 1, -1):
        for line in range(len(highest)):
            if tops[row, line] >= highest[line]:
                highest[line], casters[line] = tops[row, line], along[row]
            # Ground within two steps is left to the lighting, which sees it far more sharply.
            shadow = shadows[row - 2, line]
            shadow.height = highest[line]
            shadow.penumbra = (casters[line] - along[row - 2]) * _PENUMBRA + 0.35 * step


@kernel
def _look_up(
    shadows: Records,
    cos: float,
    sin: float,
    back: float,
    left: float,
    step: float,
    x: Floats,
    y: Floats,
    light: Floats32,
) -> None:
    """Replace each height in `light` with the sun's visibility there, filtering the map bilinearly."""
    rows, lines = shadows.shape
    for i in range(len(x)):
        along = (x[i] * cos + y[i] * sin - back) * (1 / step)
        across = (y[i] * cos - x[i] * sin - left) * (1 / step)
        if not abs(along) + abs(across) < 1e9:  # NaN has no index
            along = across = 0.0
        row, line = max(min(int(along), rows - 2), 0), max(min(int(across), lines - 2), 0)
        beside = min(line + 1, lines - 1)
        a, b, c, d = (
            shadows[row, line],
            shadows[row, beside],
            shadows[row + 1, line],
            shadows[row + 1, beside],
        )
        v, u = along - row, across - line
        of_a, of_b, of_c, of_d = (1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v
        height = a.height * of_a + b.height * of_b + c.height * of_c + d.height * of_d
        penumbra = a.penumbra * of_a + b.penumbra * of_b + c.penumbra * of_c + d.penumbra * of_d
        light[i] = clamp(0.62 + (light[i] - height) / penumbra, 0.0, 1.0)
