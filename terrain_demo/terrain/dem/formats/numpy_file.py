"""Reads heights in metres from NumPy arrays, in .npy files or in memory."""

import errno
import io
import warnings
from collections.abc import Callable
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.dem.formats.raster import Raster, Reading, check_size, unreadable, with_holes_as_nan
from terrain_demo.terrain.dem.formats.source import Source

_COLUMNS_AT_ONCE = 1024


class HeightArray:
    """A private copy of a program's heights, which is read as a .npy file of the same samples would be."""

    NAME = "the array"

    def __init__(self, heights: Any) -> None:
        """Copy anything that numpy takes as a 2D array of numbers. Masked samples and None become NaN."""
        try:
            given = np.ma.asanyarray(heights)
            if given.dtype == object and given.ndim == 2:  # such as lists that hold None
                given = given.astype(np.float64)
        except (TypeError, ValueError, OverflowError) as error:
            raise UserError(f"{self.NAME}: is not rows of numbers, all of one length: {error}") from error
        _check(self.NAME, given, "Give")
        self._dtype = given.dtype
        with np.errstate(over="ignore", invalid="ignore"):
            self._samples = np.array(np.ma.getdata(given), np.float32, order="C")
        self._samples[np.ma.getmask(given)] = np.nan

    def raster(self) -> Raster:
        """Return a new reader of the samples."""
        return _raster(self.NAME, lambda: self._samples, self._dtype)


def read_npy(source: Source, reading: Reading) -> Raster:
    """Return a reader of a .npy file's samples."""
    stored = _load(source)
    _check(source, stored, "Save")
    # What a mapping has touched stays in memory, so each read maps the file afresh.
    return _raster(source, lambda: stored if source.is_compressed else _load(source), stored.dtype)


def _check(name: object, array: NDArray[Any], verb: str) -> None:
    """Refuse an array that cannot be heights. `verb` opens the sentence that says what to do."""
    if array.ndim != 2:
        raise UserError(f"{name}: holds an array of shape {array.shape}. {verb} a 2D array of heights.")
    if array.dtype.kind not in "iuf":
        raise UserError(f"{name}: holds {array.dtype.name} values. {verb} heights as integers or floats.")
    check_size(name, array.shape[1], array.shape[0])


def _raster(name: object, array: Callable[[], NDArray[Any]], dtype: np.dtype[Any]) -> Raster:
    height, width = array().shape
    # In Fortran order a few whole rows would touch every page of a mapped file.
    step = _COLUMNS_AT_ONCE if np.isfortran(array()) else width
    markers: set[float] = set()

    def read(rows: slice) -> Floats32:
        parts = (array()[rows, first : first + step] for first in range(0, width, step))
        return np.hstack([with_holes_as_nan(part, markers) for part in parts])

    return Raster(str(name), (height, width), f"NumPy, {dtype.name}", lambda: read, markers=markers)


def _load(source: Source) -> NDArray[Any]:
    """Return the array, memory-mapped unless the file is compressed. Nothing is ever unpickled."""
    try:
        with warnings.catch_warnings(action="ignore"):
            if source.is_compressed:
                return np.lib.format.read_array(io.BytesIO(source.contents()), allow_pickle=False)
            return np.lib.format.open_memmap(source.file, mode="r")
    except (OSError, ValueError, OverflowError, SyntaxError, TypeError, TokenError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOMEM:  # the file is not at fault
            raise MemoryError from error
        raise unreadable(source, "a NumPy array of numbers") from error
