"""Fills the samples that have no height from the ground around them, with GDALFillNodata."""

import warnings

import numpy as np
from PIL import Image

from terrain_demo.base.geometry import Bools, Floats32
from terrain_demo.terrain.dem.raster_buffer import NewBuffer, RasterBuffer, strips, transform

_BLOCK = 4
_SEARCH = 4 * _BLOCK


def fill_holes(heights: RasterBuffer, new: NewBuffer) -> None:
    """Interpolate each NaN, in place. At least one sample must be valid.

    GDAL's cost for a sample grows with how far it may search, which is minutes for a wide void. So the
    inside of a void comes from a coarser copy of the map, filled in the same way, and GDAL closes the rim.
    """
    coarse = new(None, tuple(-(-side // _BLOCK) for side in heights.shape), np.float32)
    has_voids = False
    for rows in strips(heights.shape, "finding holes"):
        strip = heights[rows]
        valid = ~np.isnan(strip)
        counts = _block_sums(valid)
        has_voids |= not counts.all()
        with np.errstate(invalid="ignore"):
            means = _block_sums(np.where(valid, strip, 0)) / counts
        coarse[rows.start // _BLOCK : rows.start // _BLOCK + len(means)] = means
    if has_voids:
        fill_holes(coarse, new)
    transform(heights, heights, "filling holes", _SEARCH, lambda strip, top: _filled(strip, top, coarse))


def _filled(strip: Floats32, top: int, coarse: RasterBuffer) -> Floats32:
    """Return a strip with its holes filled. `top` is the number of its first row."""
    from rasterio.fill import fillnodata

    valid = ~np.isnan(strip)
    if valid.all():
        return strip
    strip[~valid] = 0
    rows, columns = strip.shape
    voids = _block_sums(valid) == 0
    if voids.any():
        inside = voids.repeat(_BLOCK, axis=0).repeat(_BLOCK, axis=1)[:rows, :columns]
        enlarged = Image.fromarray(coarse[top // _BLOCK : top // _BLOCK + len(voids)]).resize(
            (columns, rows), Image.Resampling.BILINEAR, box=(0, 0, columns / _BLOCK, rows / _BLOCK)
        )
        np.copyto(strip, np.asarray(enlarged), where=inside)
        valid |= inside
    with warnings.catch_warnings(action="ignore"):
        whole: Floats32 = fillnodata(strip, valid.view(np.uint8), max_search_distance=_SEARCH)
    return whole


def _block_sums(values: Floats32 | Bools) -> Floats32:
    """Return the sum of each square block of samples."""
    rows, columns = values.shape
    sums = np.zeros((-(-rows // _BLOCK), -(-columns // _BLOCK)), dtype=np.float32)
    for row, column in np.ndindex(_BLOCK, _BLOCK):
        part = values[row::_BLOCK, column::_BLOCK]
        sums[: part.shape[0], : part.shape[1]] += part
    return sums
