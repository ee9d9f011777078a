"""A drape that is an array: one that a Python program gives, or a .npy file."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.dem.formats.bands import Bands, Strip
from terrain_demo.terrain.dem.formats.cover_array import CoverArray
from terrain_demo.terrain.dem.formats.numpy_file import read_npy
from terrain_demo.terrain.dem.formats.raster import Reading
from terrain_demo.terrain.dem.formats.source import Source, check_readable


class DrapeArray(CoverArray):
    """A value of DRAPE that carries a copy of its pixels."""

    def __new__(cls, given: ArrayLike) -> Self:
        """`given` is values, shape (rows, columns), or colours, shape (rows, columns, 3 or 4)."""
        array: Any = np.ma.asarray(given)
        is_shaped = array.ndim >= 2 and array.shape[2:] in ((), (3,), (4,)) and array.size
        if array.dtype.kind not in "buif" or not is_shaped:
            raise UserError(
                f"drape cannot be an array of {array.dtype} with shape {array.shape}. Give values with shape "
                "(rows, columns), or colours with shape (rows, columns, 3 or 4)."
            )
        if array.ndim == 2:
            return super().__new__(cls, array.astype(np.result_type(array, np.float32)).filled(np.nan))
        pixels = array.astype(np.float32).filled(np.nan)
        top = np.fmax.reduce(pixels, axis=None, initial=0)
        white = 1 if top <= 1 and array.dtype != np.uint8 else 255 if top <= 255 else 65535
        rgba = np.full((*pixels.shape[:2], 4), 255, np.uint8)
        rgba[..., : pixels.shape[2]] = np.rint(np.nan_to_num(pixels * (255 / white))).clip(0, 255)
        rgba[np.isnan(pixels).any(axis=2), 3] = 0
        return super().__new__(cls, rgba)


def open_npy(file: Path) -> Bands:
    """Open a .npy of values, shape (rows, columns), as a raster with no coordinates."""
    check_readable(file)
    raster = read_npy(source := Source(file), Reading())
    read = raster.open()

    def read_strip(rows: slice) -> Strip:
        return Strip(read(rows)[None])

    return Bands(source, raster.shape, "NumPy", np.dtype(np.float32), 32, "grey", lambda: read_strip)
