"""Finding the samples that hold no height, and filling them from the ground around."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terrain_demo.geometry import Bools, Floats32

_CUSTOMARY_MARKS = (-32768, -9999)  # often used without being declared
_HUGE = 3e38  # so are both ends of float32's range, rounded in various ways
_BLOCK = 4


def with_holes_as_nan(stored: NDArray[Any], nodata: float | None = None) -> Floats32:
    """A float32 copy, with NaN for `nodata` and for the customary marks."""
    with np.errstate(over="ignore", invalid="ignore"):
        samples = np.array(stored, dtype=np.float32, order="C")
        if nodata is not None:
            samples[stored == nodata] = np.nan
    for mark in _CUSTOMARY_MARKS:
        samples[samples == mark] = np.nan
    samples[(samples > _HUGE) | (samples < -_HUGE)] = np.nan
    return samples


def filled(heights: Floats32) -> Floats32:
    """Heights with each NaN interpolated; at least one must be valid. The input is overwritten.

    GDAL's cost for a sample grows with how far it may search, which is minutes for a wide void. So the
    inside of a void comes from a coarser copy of the map, filled in the same way, and GDAL closes the rim.
    """
    from rasterio.fill import fillnodata

    valid = ~np.isnan(heights)
    heights[~valid] = 0
    counts = _block_sums(valid)
    if not counts.all():
        with np.errstate(invalid="ignore"):
            coarse = filled(_block_sums(heights) / counts)
        rows, columns = heights.shape
        inside = (counts == 0).repeat(_BLOCK, axis=0).repeat(_BLOCK, axis=1)[:rows, :columns]
        enlarged = Image.fromarray(coarse).resize(
            (columns, rows), Image.Resampling.BILINEAR, box=(0, 0, columns / _BLOCK, rows / _BLOCK)
        )
        np.copyto(heights, np.asarray(enlarged), where=inside)
        valid |= inside
    with warnings.catch_warnings(action="ignore"):
        whole: Floats32 = fillnodata(heights, valid.view(np.uint8), max_search_distance=4 * _BLOCK)
    return whole


def _block_sums(values: Floats32 | Bools) -> Floats32:
    rows, columns = values.shape
    sums = np.zeros((-(-rows // _BLOCK), -(-columns // _BLOCK)), dtype=np.float32)
    for row, column in np.ndindex(_BLOCK, _BLOCK):
        part = values[row::_BLOCK, column::_BLOCK]
        sums[: part.shape[0], : part.shape[1]] += part
    return sums
