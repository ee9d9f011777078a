"""Computing the height bounds and LOD error of every tile of a large map, once, in linear time.

A tile is compared with the samples three levels finer. Up to level 3 those are the full-resolution ground.
Above that, the finer level's own error is added, so the result is a little high and never too low.
"""

import numpy as np

from terrain_demo.base.disk_cache import Fingerprinted
from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.dem.cache import map_cache
from terrain_demo.terrain.dem.pyramid import Pyramid
from terrain_demo.terrain.dem.raster_buffer import RasterBuffer, strips
from terrain_demo.terrain.heightfield import TILE_CELLS, TileKey
from terrain_demo.terrain.heightmap import Heightmap

_DEPTH = 3
_BAND = TILE_CELLS << _DEPTH


def cached_bounds(digest: str, bed: Pyramid, floor: float) -> list[Floats32]:
    """Return each tile's low, high and error in metres, shape (rows, columns, 3), for each level from 1.

    `digest` is the hash of the heights in `bed`, and `floor` is the sea's level.
    """
    return list(map_cache().call(_tables, Fingerprinted(bed, digest), floor))


def _tables(bed: Fingerprinted[Pyramid], floor: float) -> list[Floats32]:
    """Return the table of bounds for each level from 1."""
    levels = bed.value.levels
    tables = _measure_levels(levels[0], floor, range(1, min(_DEPTH + 1, len(levels))))
    for base in range(1, len(levels) - _DEPTH):
        (table,) = _measure_levels(levels[base], floor, range(_DEPTH, _DEPTH + 1))
        low, high, error = np.moveaxis(tables[base - 1], -1, 0)
        table[..., 0] = _reduce(np.minimum, low)
        table[..., 1] = _reduce(np.maximum, high)
        table[..., 2] += _reduce(np.maximum, error)
        tables.append(table)
    return tables


def _measure_levels(samples: RasterBuffer, floor: float, depths: range) -> list[Floats32]:
    """Return a table for each depth, comparing the tiles that many levels above `samples` with them."""
    height, width = samples.shape
    tables: list[list[list[tuple[float, ...]]]] = [[] for _ in depths]
    for rows in strips((height - 1, width), "measuring tiles", _BAND):  # from the south
        band = Heightmap(np.maximum(samples[height - 1 - rows.stop : height - rows.start], floor), (1, 1))
        for table, depth in zip(tables, depths, strict=True):
            span = TILE_CELLS << depth
            for row in range(-(-(rows.stop - rows.start) // span)):
                keys = (TileKey(depth, column, row) for column in range(-(-(width - 1) // span)))
                table.append([_tile_bounds(band, key) for key in keys])
    return [np.array(table, np.float32) for table in tables]


def _tile_bounds(land: Heightmap, key: TileKey) -> tuple[float, ...]:
    """Return one tile's low, high and error in metres."""
    steps = np.arange(TILE_CELLS + 1) * key.stride
    return land.bounds(key, land.heights(key.origin[0] + steps, key.origin[1] + steps[:, None]))[:3]


def _reduce(merge: np.ufunc, values: Floats32) -> Floats32:
    """Reduce a table's entries to one for each tile that is _DEPTH levels coarser."""
    for axis in (0, 1):
        values = merge.reduceat(values, np.arange(0, values.shape[axis], 1 << _DEPTH), axis=axis)
    return values
