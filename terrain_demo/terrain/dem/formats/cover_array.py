"""A cover raster that a Python program gives as an array."""

import hashlib
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terrain_demo.base.errors import UserError
from terrain_demo.terrain.dem.formats.bands import Bands, Strip
from terrain_demo.terrain.dem.formats.source import Source


class CoverArray(str):
    """A value of COVER that carries a copy of its pixels. Its text names them, so it compares as they do."""

    pixels: NDArray[Any]  # shape (channels, rows, columns)

    def __new__(cls, given: ArrayLike) -> Self:
        """`given` is codes, shape (rows, columns), or colours or weights, shape (rows, columns, 3 or 4)."""
        array: Any = np.ma.asarray(given)
        if (
            array.dtype.kind not in "uif"
            or array.shape[2:] not in ((), (3,), (4,))
            or array.ndim < 2
            or not array.size
        ):
            raise UserError(
                f"cover cannot be an array of {array.dtype} with shape {array.shape}. Give codes with shape "
                "(rows, columns), or colours or weights with shape (rows, columns, 3 or 4)."
            )
        pixels = np.moveaxis(np.atleast_3d(array.filled(0)), -1, 0).copy()
        if len(pixels) > 1 and np.nanmax(pixels) > 1 and pixels.dtype != np.uint16:
            pixels = np.nan_to_num(pixels).clip(0, 255).astype(np.uint8)
        elif len(pixels) > 1 and pixels.dtype.kind != "f" and pixels.max() <= 1:
            pixels = pixels.astype(np.float32)
        digest = hashlib.sha256(repr((pixels.shape, pixels.dtype)).encode())
        digest.update(pixels.data)
        self = super().__new__(cls, f"array {digest.hexdigest()[:16]}")
        self.pixels = pixels
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[NDArray[Any]]]:
        return type(self), (self.pixels[0] if len(self.pixels) == 1 else np.moveaxis(self.pixels, 0, -1),)

    def bands(self) -> Bands:
        """Return the array as though it were an opened file with no coordinates."""
        pixels = self.pixels

        def read(rows: slice) -> Strip:
            return Strip(pixels[:3, rows], pixels[3, rows] if len(pixels) == 4 else None)

        shape, kind = (pixels.shape[1], pixels.shape[2]), "grey" if len(pixels) == 1 else "colour"
        return Bands(
            Source(Path(self)), shape, "array", pixels.dtype, 8 * pixels.itemsize, kind, lambda: read
        )
