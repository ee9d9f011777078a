"""The regular grids on which a land is sampled for export."""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats, Floats32, Ints
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.heightmap import surface_at
from terrain_demo.world.world import World

MAX_SIDE = 16385
MAX_SAMPLES = MAX_SIDE**2
_USUAL_SIDE = 1024  # cells, for land that has no size of its own
_ROUNDING = 1e-6  # metres or cells


class Lattice(NamedTuple):
    """A grid of points. Positions are x and y in metres."""

    corner: Floats  # the south-west point
    spacing: Floats
    columns: int
    rows: int

    @property
    def extent(self) -> Floats:
        return self.spacing * (self.columns - 1, self.rows - 1)

    def heights(self, land: Land, columns: Ints, rows: Ints) -> Floats32:
        """Return the land's heights at some points, given by columns and rows that broadcast together."""
        in_cells = np.array([self.corner, self.spacing]) / land.cell
        if np.abs(in_cells - in_cells.round()).max() < _ROUNDING / MAX_SIDE:
            (west, south), (across, up) = in_cells.round().astype(np.int64)
            return land.heights(west + across * columns, south + up * rows)
        x, y = np.broadcast_arrays(
            self.corner[0] + columns * self.spacing[0], self.corner[1] + rows * self.spacing[1]
        )
        heights = surface_at(land, x, y) if land.samples else land.ground(x.ravel(), y.ravel())
        return heights.astype(np.float32).reshape(x.shape)


def region_of(world: World, region: Floats | None) -> Floats:
    """Return the south-west and north-east corners to export: those given, or else the world's bounds."""
    region = world.bounds if region is None else region
    if world.land.samples and ((region[0] < -_ROUNDING) | (region[1] > world.bounds[1] + _ROUNDING)).any():
        east, north = world.bounds[1]
        raise UserError(f"--region goes past the map, which is 0,0,{east:.10g},{north:.10g}.")
    return region


def lattice_over(land: Land, region: Floats, step: float | None, samples: int | None = None) -> Lattice:
    """Return a grid from corner to corner of a region: `step` metres apart, or `samples` along each side."""
    extent = region[1] - region[0]
    if samples:
        if step:
            raise UserError("--step and --samples each set the spacing. Give only one.")
        check_has_area(extent)
        return Lattice(region[0], extent / (samples - 1), samples, samples)
    if step is None and land.samples is None:
        step = land.cell[0] * max(1, math.ceil(extent.max() / _USUAL_SIDE / land.cell[0]))
        extent = np.ceil(extent / step) * step
    spacing = np.array(land.cell if step is None else (step, step), float)
    cells = extent / spacing
    _check_size(cells.round())
    if np.abs(cells - cells.round()).max() > _ROUNDING:
        # Both ends are always included, so the step gives way.
        cells = np.ceil(cells - _ROUNDING)
        spacing = np.where(cells > 0, extent / np.maximum(cells, 1), spacing)
    return Lattice(region[0], spacing, *(cells.round() + 1).astype(int).tolist())


def own_lattice(land: Land, region: Floats, max_samples: float) -> Lattice:
    """Return the land's own samples nearest a region, thinned by halves to `max_samples` or fewer."""
    check_has_area(region[1] - region[0])
    corners, stride = region / land.cell, 1
    while np.prod(np.ceil((corners[1] - corners[0]).round() / stride) + 1) > max_samples:
        stride *= 2
    snap = 1 if land.samples else stride  # a map's edges must stay where they are
    first, last = (corners / snap).round() * snap
    if (last == first).any():
        first, last = np.floor(corners[0] / snap) * snap, np.ceil(corners[1] / snap) * snap
    cells = np.ceil((last - first) / stride)
    _check_size(cells)
    return Lattice(first * land.cell, (last - first) / cells * land.cell, *(cells + 1).astype(int).tolist())


def check_has_area(extent: Floats) -> None:
    """Refuse a region that is a line or a point."""
    if extent.min() < 1000 * _ROUNDING:
        raise UserError("--region has no area. Give two opposite corners.")


def _check_size(cells: Floats) -> None:
    if np.prod(cells + 1) > MAX_SAMPLES:
        raise UserError(
            f"that is more than the limit of {MAX_SAMPLES:,} samples. "
            "Give a larger --step or a smaller --region."
        )
