"""Joins the tiles that terrain generators number by column and row, such as Height_x0_y1.png.

The names do not say whether y counts from the north or the south, or whether neighbours repeat their
common edge. Both are judged from how the tiles' edges match.
"""

import re
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.dem.formats.mosaic import mosaic
from terrain_demo.terrain.dem.formats.raster import Raster
from terrain_demo.terrain.dem.formats.source import Source
from terrain_demo.terrain.dem.placement import Placement

_NAME = re.compile(
    r"(.*?)(?<![a-z])(?:x(-?\d{1,4})[-_ .]?y(-?\d{1,4})|y(-?\d{1,4})[-_ .]?x(-?\d{1,4}))(\D.*)?",
    re.IGNORECASE,
)
_HEIGHT_LAYER = re.compile(r"height|elev|dem", re.IGNORECASE)
_MAX_SEAMS_JUDGED = 12  # in each direction
_STRIP_ROWS = 512


class GridPosition(NamedTuple):
    """What a tile's name says."""

    layer: str  # the rest of the name
    x: int
    y: int


class _Edges(NamedTuple):
    """The outermost samples of a tile."""

    top: Floats32
    bottom: Floats32
    left: Floats32
    right: Floats32


Seam = tuple[Floats32, Floats32]


def grid_position(source: Source) -> GridPosition | None:
    """Return the x and y in a tile's name, or None if it has none."""
    if not (match := _NAME.fullmatch(source.path.stem)):
        return None
    return GridPosition(match[1] + (match[6] or ""), int(match[2] or match[5]), int(match[3] or match[4]))


def join_tile_set(name: str, rasters: dict[Source, Raster]) -> Raster:
    """Return one raster, with no placement, from tiles that all have an x and a y in their names."""
    tiles = _height_layer(name, rasters)
    first = next(iter(tiles.values()))
    for tile in tiles.values():
        if tile.shape != first.shape:
            raise UserError(f"{tile.name}: is not the same size as {first.name}. Give tiles of one build.")
    edges = cache(lambda x, y: _edges(tiles[x, y]))
    beside = _spread([(x, y) for x, y in tiles if (x + 1, y) in tiles])
    stacked = _spread([(x, y) for x, y in tiles if (x, y + 1) in tiles])
    downwards = [(edges(x, y).bottom, edges(x, y + 1).top) for x, y in stacked]
    upwards = [(edges(x, y).top, edges(x, y + 1).bottom) for x, y in stacked]
    y_is_up = _mismatch(upwards) < 0.7 * _mismatch(downwards)
    seams = [(edges(x, y).right, edges(x + 1, y).left) for x, y in beside] + (
        upwards if y_is_up else downwards
    )

    rows, columns = first.shape
    # Level edges match whether or not they are shared. Tiles that share them are nearly always odd in size.
    has_relief = any(np.nanmax(one) > np.nanmin(one) for one, _ in seams if not np.isnan(one).all())
    is_shared = _mismatch(seams) == 0 and bool(has_relief or columns % 2)
    down = (rows - is_shared) * (1 if y_is_up else -1)
    placed = [
        replace(tile, placement=Placement(1, 0, x * (columns - is_shared), 0, -1, y * down))
        for (x, y), tile in tiles.items()
    ]
    joined = mosaic(name, placed)
    note = (
        f"The tiles are joined by the x and y in their names, with y counted from the "
        f"{'south' if y_is_up else 'north'} and their edges {'shared' if is_shared else 'not shared'}."
    )
    return replace(joined, placement=None, assumed=[*joined.assumed, note])


def _height_layer(name: str, rasters: dict[Source, Raster]) -> dict[tuple[int, int], Raster]:
    """Return the tiles of heights by their x and y, without any masks or flow maps of the same build."""
    layers: dict[str, dict[tuple[int, int], Raster]] = {}
    for source, raster in rasters.items():
        position = grid_position(source)
        assert position
        other = layers.setdefault(position.layer, {}).setdefault((position.x, position.y), raster)
        if other is not raster:
            raise UserError(f"{other.name}: has the same x and y as {raster.name}. Give only one of them.")
    likely = [layer for layer in layers if _HEIGHT_LAYER.search(layer)] or list(layers)
    if len(likely) > 1:
        raise UserError(f"{name}: holds several tile sets ({', '.join(likely):.200}). Give the tiles of one.")
    return layers[likely[0]]


def _spread(positions: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return sorted(positions)[:: len(positions) // _MAX_SEAMS_JUDGED + 1]


def _edges(tile: Raster) -> _Edges:
    read, rows = tile.open(), tile.shape[0]
    sides = [
        read(slice(top, min(top + _STRIP_ROWS, rows)))[:, [0, -1]] for top in range(0, rows, _STRIP_ROWS)
    ]
    left, right = np.concatenate(sides).T
    return _Edges(read(slice(0, 1))[0], read(slice(rows - 1, rows))[0], left, right)


def _mismatch(seams: list[Seam]) -> float:
    """Return the sum of the height differences across these seams."""
    return sum(float(np.nansum(np.abs(one.astype(float) - other))) for one, other in seams)
