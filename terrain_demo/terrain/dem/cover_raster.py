"""A land-cover raster or a splat map, laid over a map and sampled so that no pixel's outline shows.

It stays on its own grid. A point is carried there by interpolating between exactly projected knots, and is
pushed about by noise. Each class is then weighed by a quadratic B-spline over the nine pixels round it, and
the weights are sharpened, so a border is a frayed curve that never strays a pixel from the true one.
"""

import hashlib
import math
from pathlib import Path

import numpy as np
from numpy import float32 as f32

from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.base.kernels import Records, inlined, kernel
from terrain_demo.terrain.dem.cover_classes import Indices, Window, classes_in, read_classes
from terrain_demo.terrain.dem.cover_legend import KINDS, SHARES, Legend
from terrain_demo.terrain.dem.formats.cover_array import CoverArray
from terrain_demo.terrain.dem.formats.formats import open_image
from terrain_demo.terrain.dem.formats.raster import check_size
from terrain_demo.terrain.dem.overlay import Overlay
from terrain_demo.terrain.dem.placement import Placement
from terrain_demo.terrain.procedural.noise import Noise, Real, clamp

_KNOTS = 129  # along each side of the map
_MARGIN = 3  # pixels that are read beyond the map, for the spline and the noise
_FRAYING = Noise(3), Noise(4)
_FRAY_WAVELENGTH, _FRAY_PIXELS = 3.3, 0.42  # in pixels; the second is the first octave's amplitude
_KIND_COUNT, _WATER = len(KINDS), KINDS.index("water")


class CoverRaster:
    """The shares of each kind of ground, at any point of a map."""

    def __init__(
        self,
        source: str,
        legend: Legend,
        samples: tuple[int, int],
        cell: tuple[float, float],
        metres: Placement | None,
    ) -> None:
        """`source` is COVER's value. `metres` places the land's x and y, if the map has coordinates."""
        if isinstance(source, CoverArray):
            name, short_name = "the cover array", "The cover array"
            bands, self.files = source.bands(), list[Path]()
        else:
            name, short_name = source, Path(source).name
            bands, self.files = open_image(Path(source), "COVER", by_window=True)
        self._extent = np.subtract(samples, 1) * cell
        overlay = Overlay(name, "COVER", bands, samples, cell, metres)
        knots = overlay.pixels(*np.meshgrid(*np.linspace(0, self._extent, _KNOTS).T))
        low = np.maximum(np.floor(np.nanmin(knots, axis=(1, 2))) - _MARGIN, 0).astype(int).tolist()
        high = np.minimum(np.ceil(np.nanmax(knots, axis=(1, 2))) + _MARGIN, overlay.size).astype(int).tolist()
        window = Window(slice(low[1], high[1]), slice(low[0], high[0]))
        check_size(f"{name}, where it lies over the map", *(max(side, 2) for side in window.shape[::-1]))
        self._classes = read_classes(name, bands, window, legend)

        # From here on a pixel is one that was kept, and whole numbers are the middles of pixels.
        knots = (knots - 0.5 - np.reshape(low, (2, 1, 1))) / window.step
        steps = np.hypot(*np.diff(knots, axis=2))
        spacing = (
            np.median(steps[steps > 0]) if (steps > 0).any() else 1.0
        )  # one pixel may hold the whole map
        self._pixel = float(self._extent[0] / (_KNOTS - 1) / spacing)  # metres
        self._knots = np.nan_to_num(knots, nan=-1e9)
        self.notes = [f"{short_name} is read as {self._classes.meaning}, and {overlay.how}."]
        if window.step > 1:
            self.notes.append(f"It is so large that one pixel in {window.step} is kept, each way.")
        used = self._classes.shares[classes_in(self._classes.indices)]
        self.kinds = {kind for number, kind in enumerate(KINDS) if used[:, number].any()}
        digest = hashlib.sha256(self._classes.indices.data)
        digest.update(used.data)
        self.fingerprint = repr((digest.hexdigest(), overlay.placements))

    def shares(self, x: Floats, y: Floats) -> Records:
        """Return SHARES records for points as `as_points` gives them. With no data, all shares are 0.

        Water's share is never sharpened, since it also stands for the distance from the shore.
        """
        classes, shares = self._classes, np.zeros((len(x), _KIND_COUNT), f32)
        # The lattice is turned by its wavelength in radians, so that must not vary between machines.
        wavelength = 2 ** (round(4 * math.log2(_FRAY_WAVELENGTH * self._pixel)) / 4)
        across, down = (noise.fractal(x, y, wavelength, 3, gain=0.55) for noise in _FRAYING)
        per_metre = (_KNOTS - 1) / self._extent
        _sample(
            classes.indices,
            classes.shares,
            classes.is_blended,
            self._knots,
            x * per_metre[0],
            y * per_metre[1],
            across,
            down,
            shares,
        )
        return shares.view(SHARES)[:, 0]


@inlined
def _between_knots(knots: Floats, axis: int, column: int, row: int, u: float, v: float) -> float:
    south = knots[axis, row, column] * (1 - u) + knots[axis, row, column + 1] * u
    north = knots[axis, row + 1, column] * (1 - u) + knots[axis, row + 1, column + 1] * u
    return float(south * (1 - v) + north * v)


@inlined
def _spline(offset: Real, step: int) -> Real:
    """Return a quadratic B-spline's weight for the pixel `step` from the nearest, at `offset` from that."""
    return f32(0.75) - offset * offset if step == 0 else f32(0.5) * (f32(0.5) + f32(step) * offset) ** 2


@kernel
def _sample(
    indices: Indices,
    table: Floats32,
    is_blended: bool,
    knots: Floats,
    x: Floats,
    y: Floats,
    fray_across: Floats32,
    fray_down: Floats32,
    shares: Floats32,
) -> None:
    """Add up each point's shares. x and y are counted in knots."""
    height, width = indices.shape
    found, weights = np.empty(9, np.uint16), np.empty(9, f32)
    fray = _FRAY_PIXELS * (0.5 if is_blended else 1.0)
    for i in range(len(x)):
        knot_x, knot_y = clamp(x[i], 0.0, _KNOTS - 1.000001), clamp(y[i], 0.0, _KNOTS - 1.000001)
        west, south = clamp(int(knot_x), 0, _KNOTS - 2), clamp(int(knot_y), 0, _KNOTS - 2)
        across = _between_knots(knots, 0, west, south, knot_x - west, knot_y - south)
        down = _between_knots(knots, 1, west, south, knot_x - west, knot_y - south)
        if not (-1 < across < width and -1 < down < height):
            continue
        across, down = across + fray * fray_across[i], down + fray * fray_down[i]
        column, row, count = math.floor(across + 0.5), math.floor(down + 0.5), 0
        for step_down in range(-1, 2):
            row_weight = _spline(f32(down - row), step_down)
            for step in range(-1, 2):
                index = indices[clamp(row + step_down, 0, height - 1), clamp(column + step, 0, width - 1)]
                slot = 0
                while slot < count and found[slot] != index:
                    slot += 1
                if slot == count:
                    found[slot], weights[slot], count = index, 0, count + 1
                weights[slot] += row_weight * _spline(f32(across - column), step)
        total, water = f32(0), f32(0)
        for slot in range(count):
            water += weights[slot] * table[found[slot], _WATER]
            if not is_blended:
                weights[slot] = weights[slot] ** 3
            total += weights[slot]
        for slot in range(count):
            weight = weights[slot] / total
            for kind in range(_KIND_COUNT):
                shares[i, kind] += weight * table[found[slot], kind]
        shares[i, _WATER] = water
