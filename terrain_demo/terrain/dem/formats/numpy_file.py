"""Reads NumPy .npy heightmaps, which are in metres."""

import errno
import io
import warnings
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.dem.formats.raster import Raster, Reading, check_size, unreadable, with_holes_as_nan
from terrain_demo.terrain.dem.formats.source import Source

_COLUMNS_AT_ONCE = 1024


def read_npy(source: Source, reading: Reading) -> Raster:
    stored = _load(source)
    if stored.ndim != 2:
        raise UserError(f"{source}: holds an array of shape {stored.shape}. Save a 2D array of heights.")
    if stored.dtype.kind not in "iuf":
        raise UserError(f"{source}: holds {stored.dtype.name} values. Save heights as integers or floats.")
    height, width = stored.shape
    check_size(source, width, height)
    # What a mapping has touched stays in memory, and in Fortran order a few rows touch the whole file.
    step = _COLUMNS_AT_ONCE if np.isfortran(stored) else width

    markers: set[float] = set()

    def array() -> NDArray[Any]:
        return stored if source.is_compressed else _load(source)

    def read(rows: slice) -> Floats32:
        parts = (array()[rows, first : first + step] for first in range(0, width, step))
        return np.hstack([with_holes_as_nan(part, markers) for part in parts])

    return Raster(str(source), (height, width), f"NumPy, {stored.dtype.name}", lambda: read, markers=markers)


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
