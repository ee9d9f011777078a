"""NumPy .npy heightmaps, in metres."""

import warnings
from pathlib import Path
from tokenize import TokenError

import numpy as np

from terrain_demo.errors import UserError
from terrain_demo.land.holes import with_holes_as_nan
from terrain_demo.land.raster import Raster, check_size, unreadable


def read_npy(file: Path) -> Raster:
    try:
        with warnings.catch_warnings(action="ignore"):
            # A mapping reads only the header for now, and never unpickles.
            stored = np.lib.format.open_memmap(file, mode="r")
    except (OSError, ValueError, OverflowError, SyntaxError, TypeError, TokenError) as error:
        raise unreadable(file, "a NumPy array of numbers") from error
    if stored.ndim != 2:
        raise UserError(f"{file}: holds an array of shape {stored.shape}. Save a 2D array of heights.")
    if stored.dtype.kind not in "iuf":
        raise UserError(f"{file}: holds {stored.dtype.name} values. Save heights as integers or floats.")
    check_size(file, stored.shape[1], stored.shape[0])
    return Raster(with_holes_as_nan(stored), f"NumPy, {stored.dtype.name}")
