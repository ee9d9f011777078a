"""The samples that a file stores and what they mean, whether they are heights or colours."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Bools
from terrain_demo.terrain.dem.formats.source import Source
from terrain_demo.terrain.dem.placement import Placement

PICTURE_FORMATS = ("PNG", "JPEG", "MPO", "BMP", "WEBP", "TGA", "GIF", "PNM", "SGI")


class Strip(NamedTuple):
    """Whole rows of a file, in its own data type."""

    channels: NDArray[Any]  # shape (1 or 3, rows, columns); three are red, green and blue
    alpha: NDArray[Any] | None = None  # shape (rows, columns)
    valid: Bools | None = None  # False where a no-data value or a mask says that there is nothing


ReadStrip = Callable[[slice], Strip]
ReadWindow = Callable[[slice, slice], Strip]  # rows, and columns


@dataclass(frozen=True)
class Metadata:
    """What a file and its side files declare. The defaults declare nothing."""

    placement: Placement | None = None
    is_georeferenced: bool = False  # even if only in part, so that it has no placement
    scales: tuple[float, ...] = (1.0,)  # for each channel: value = sample * scale + offset
    offsets: tuple[float, ...] = (0.0,)
    has_scale: bool = False
    unit: float | None = None  # metres in one unit of value
    unit_name: str = ""  # as the file gives it, whether or not it is a length
    is_depth: bool = False  # values grow downwards
    notes: tuple[str, ...] = ()  # sentences for `info`


@dataclass(frozen=True)
class Bands:
    """An opened raster file: one grey band, or three colour bands, with any alpha and mask."""

    source: Source
    shape: tuple[int, int]  # rows and columns
    format: str
    dtype: np.dtype[Any]
    bits: int  # for each sample, after any palette
    kind: str  # "grey", "colour" or "palette"
    open: Callable[[], ReadStrip]  # the file stays open while the result is kept
    metadata: Metadata = field(default_factory=Metadata)
    palette: NDArray[Any] | None = None  # shape (1 or 3, entries)
    band_count: int = 1  # in the file, apart from alpha
    open_window: Callable[[], ReadWindow] | None = None  # if its reader can leave out columns

    @property
    def white(self) -> int:
        return int(2**self.bits - 1)

    def window_reader(self) -> ReadWindow:
        """Open the file, to read parts of rows."""
        if self.open_window:
            return self.open_window()
        read = self.open()
        return lambda rows, columns: Strip._make(
            None if each is None else each[..., columns] for each in read(rows)
        )

    def colours(self, strip: Strip) -> NDArray[Any]:
        """Return a strip's channels with any palette applied, shape (1 or 3, rows, columns)."""
        if self.palette is None:
            return strip.channels
        return np.asarray(self.palette.take(strip.channels[0], axis=1, mode="clip"))
