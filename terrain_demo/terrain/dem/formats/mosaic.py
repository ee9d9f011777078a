"""Joins neighbouring tiles into one raster, on the grid of the finest."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats, Floats32
from terrain_demo.terrain.dem.formats.no_data import without_markers
from terrain_demo.terrain.dem.formats.raster import Raster, Rows, check_size
from terrain_demo.terrain.dem.placement import Placement, warp, x_period

_MIN_COVERED = 0.25  # of the rectangle round all the tiles
_ALIGNED = 0.02  # samples


class _Tile(NamedTuple):
    """A raster and the rectangle that it covers on the mosaic."""

    raster: Raster
    placement: Placement
    low: Floats  # column and row on the mosaic
    high: Floats
    is_aligned: bool  # its samples are the mosaic's, and need only be copied


def mosaic(name: str, rasters: list[Raster]) -> Raster:
    """Return one raster from placed tiles. Gaps between them are holes."""
    placements = _placements(rasters)
    areas = [_area(placements[0], each, raster) for raster, each in zip(rasters, placements, strict=True)]
    finest = next(index for index, area in enumerate(areas) if area <= 1.05 * min(areas))
    middles = _middle_columns(placements[finest], rasters, placements)
    middles -= _whole_turns(placements[finest], middles[finest] - rasters[finest].shape[1] / 2)
    tiles = [_on(placements[finest], *each) for each in zip(rasters, placements, middles, strict=True)]
    _check_distinct(tiles)
    low, high = np.min([tile.low for tile in tiles], axis=0), np.max([tile.high for tile in tiles], axis=0)
    if sum(np.prod(tile.high - tile.low) for tile in tiles) < _MIN_COVERED * np.prod(high - low):
        furthest = max(tiles, key=lambda tile: np.hypot(*(tile.low - tiles[0].low)))
        raise UserError(
            f"{rasters[0].name}: lies far from {furthest.raster.name}, with little between. "
            "Give tiles that are neighbours."
        )
    width, height = (int(side) for side in high - low)
    check_size(name, width, height)
    grid = placements[finest].regridded(*low)
    # Where tiles overlap, the finest is laid last.
    order = np.argsort(np.round(np.log2(areas), 1), kind="stable")[::-1]
    tiles = [tiles[each]._replace(low=tiles[each].low - low, high=tiles[each].high - low) for each in order]
    # Resampling would smear a marker, and a marked collar would hide the tile under it.
    overlaps = sum(np.prod(tile.high - tile.low - 1) for tile in tiles) > width * height
    tiles = [
        tile._replace(raster=without_markers(tile.raster)) if overlaps or not tile.is_aligned else tile
        for tile in tiles
    ]

    markers: set[float] = set()
    assumed = list(dict.fromkeys(note for raster in rasters for note in raster.assumed))
    if not all(tile.is_aligned for tile in tiles):
        assumed.append(f"The tiles' grids differ, so all are resampled to that of {rasters[finest].name}.")
    return replace(
        rasters[finest],
        name=name,
        shape=(height, width),
        format=f"{len(rasters)} tiles: {'; '.join(dict.fromkeys(each.format for each in rasters))}",
        open=lambda: _reader(tiles, grid, height, width, markers),
        markers=markers,
        may_be_normalised=all(each.may_be_normalised for each in rasters),
        placement=grid,
        has_level_lakes=all(each.has_level_lakes for each in rasters),
        assumed=assumed,
    )


def _placements(rasters: list[Raster]) -> list[Placement]:
    """Return each raster's placement, or refuse rasters that cannot be joined."""
    first, placements = rasters[0], list[Placement]()
    for raster in rasters:
        if not (each := raster.placement):
            raise UserError(
                f"{raster.name}: does not say where it lies, so it cannot be joined to others. Give one "
                "file, georeferenced tiles, tiles named like Height_x0_y0.png, or Terrarium or Terrain-RGB "
                "tiles named like 11/385/803.png."
            )
        if (raster.white, raster.span) != (first.white, first.span):
            raise UserError(
                f"{raster.name}: holds heights on another scale than {first.name}. Give one kind."
            )
        if placements and bool(each.crs) != bool(placements[0].crs):
            raise UserError(
                f"{first.name if each.crs else raster.name}: names no coordinate system, "
                "unlike other tiles. Put a .prj beside it."
            )
        placements.append(each)
    return placements


def _outline(shape: tuple[float, float]) -> Floats:
    """Return the columns and rows of enough points to follow a curved edge, shape (2, points)."""
    return np.reshape(np.meshgrid(np.linspace(0, shape[1], 9), np.linspace(0, shape[0], 9)), (2, -1))


def _area(grid: Placement, placement: Placement, raster: Raster) -> float:
    """Return the area of one of a raster's samples, in samples of `grid`."""
    if not np.isfinite(grid.locate(placement, *_outline(raster.shape))).all():
        raise UserError(f"{raster.name}: lies outside the other tiles' coordinate system. Give neighbours.")
    corner = float(grid.locate(placement, 0, 0)[0])
    (x, y) = (each[1:] - each[0] for each in grid.locate(placement, [0, 1, 0], [0, 0, 1], corner))
    return float(abs(x[0] * y[1] - x[1] * y[0]))


def _middle_columns(grid: Placement, rasters: list[Raster], placements: list[Placement]) -> Floats:
    """Return the column of each tile's centre, on whichever side of the antimeridian packs them closest."""
    centres = [(each.shape[1] / 2, each.shape[0] / 2) for each in rasters]
    middles = np.array(
        [grid.locate(each, *centre)[0] for each, centre in zip(placements, centres, strict=True)]
    )
    if not (turn := _columns_in_a_turn(grid)):
        return middles
    around = np.sort(middles % turn)
    westmost = around[np.diff(around, prepend=around[-1] - turn).argmax()]  # it follows the widest gap
    wrapped = westmost + (middles - westmost + 0.5) % turn - 0.5
    return wrapped if np.ptp(wrapped) < np.ptp(middles) - 1 else middles


def _columns_in_a_turn(grid: Placement) -> float:
    return 0 if grid.b or grid.d else x_period(grid.crs) / abs(grid.a)


def _whole_turns(grid: Placement, columns: float) -> float:
    """Round a number of columns to whole turns of the globe."""
    turn = _columns_in_a_turn(grid)
    return turn and turn * round(columns / turn)


def _on(grid: Placement, raster: Raster, placement: Placement, middle: float) -> _Tile:
    """Place a raster on the mosaic's grid, with its centre near the column `middle`."""
    own = _outline(raster.shape)
    if placement.crs == grid.crs:
        centre = float(grid.locate(placement, raster.shape[1] / 2, raster.shape[0] / 2)[0])
        placement = placement._replace(c=placement.c + grid.a * _whole_turns(grid, middle - centre))
    points = np.array(
        grid.locate(placement, own[0], own[1], middle=None if placement.crs == grid.crs else middle)
    )
    low, high = points.min(axis=1).round(), points.max(axis=1).round()
    return _Tile(raster, placement, low, high, np.abs(points - own - low[:, None]).max() < _ALIGNED)


def _check_distinct(tiles: list[_Tile]) -> None:
    names: dict[tuple[float, ...], str] = {}
    for tile in tiles:
        other = names.setdefault((*tile.low, *tile.high), tile.raster.name)
        # An SRTM tile's name is its place, so two there are the zip and what came out of it.
        if other != tile.raster.name and not tile.raster.has_level_lakes:
            raise UserError(f"{other}: covers the same ground as {tile.raster.name}. Give only one of them.")


def _reader(tiles: list[_Tile], grid: Placement, height: int, width: int, markers: set[float]) -> Rows:
    """Return a reader of the mosaic that keeps open only the tiles that the next strip needs."""
    opened: dict[int, Rows] = {}

    def read(rows: slice) -> Floats32:
        top, bottom, _ = rows.indices(height)
        strip = np.full((bottom - top, width), np.nan, np.float32)
        for index, tile in enumerate(tiles):
            (left, first), (right, last) = map(int, tile.low), map(int, tile.high)
            if first >= bottom or last <= top:
                continue
            source = opened.pop(index, None) or tile.raster.open()
            if last > bottom:
                opened[index] = source
            start, stop = max(first, top), min(last, bottom)
            if tile.is_aligned:
                part = source(slice(start - first, stop - first))
            else:
                part = _resampled(tile, source, grid.regridded(left, start), (stop - start, right - left))
            np.copyto(strip[start - top : stop - top, left:right], part, where=~np.isnan(part))
            markers.update(tile.raster.markers)
        return strip

    return read


def _resampled(tile: _Tile, source: Rows, grid: Placement, shape: tuple[int, int]) -> Floats32:
    """Return a tile's heights, resampled bilinearly onto a grid of this shape. The rest is NaN."""
    _, rows = tile.placement.locate(grid, *_outline(shape))
    top, bottom = max(int(rows.min()) - 2, 0), min(int(rows.max()) + 3, tile.raster.shape[0])
    part = np.full(shape, np.nan, np.float32)
    if top < bottom:
        placement = tile.placement.regridded(0, top)
        warp(
            source(slice(top, bottom)),
            placement,
            part,
            grid,
            "bilinear",
            src_nodata=np.nan,
            dst_nodata=np.nan,
        )
    return part
