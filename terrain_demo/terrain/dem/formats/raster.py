"""A grid of heights that is read in strips, and the checks that all readers share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.dem.placement import Placement

SIDE_LIMIT = 65537  # a map of any shape may hold this many samples squared
MAX_SIDE = 131073
_MAX_COORDINATE = 1e15  # no coordinate or spacing is larger, or smaller than its inverse, in any unit
_CUSTOMARY_MARKS = (-32768, -32767, -9999, -99999)  # no-data values that are often used undeclared
_HUGE = 3e38  # and so are both ends of float32's range, rounded in various ways

Rows = Callable[[slice], Floats32]  # whole rows, the first north, with NaN in holes


@dataclass(frozen=True)
class Reading:
    """The settings that say how to interpret a file."""

    cell_size: float | None = None
    height_range: float | None = None
    height_scale: float = 1.0
    encoding: str = "auto"
    raw_width: int | None = None
    raw_byte_order: str = "auto"


@dataclass
class Raster:
    """Heights from one file or from a mosaic, in metres or as an image's levels."""

    name: str  # for messages
    shape: tuple[int, int]  # rows and columns
    format: str
    open: Callable[[], Rows]  # the file stays open while the result is kept; it is quickest read downwards
    white: float | None = None  # an image's level at full white; None when the samples are metres
    span: tuple[float, float] | None = None  # metres at black, and from there to white, when the file says
    placement: Placement | None = None
    usual_cell: float = 10.0  # metres, if nothing says otherwise
    is_picture: bool = False  # it could be a preview, a mask or a shaded relief
    has_level_lakes: bool = False
    may_be_normalised: bool = False  # floats of no declared unit, which are levels if they lie from 0 to 1
    is_float: bool = False
    scaling: tuple[float, float] = (1.0, 0.0)  # the scale and offset that turned stored values into these
    markers: set[float] = field(default_factory=set)  # undeclared no-data values; reading adds to them
    assumed: list[str] = field(default_factory=list)


def check_size(name: object, width: int, height: int, side_limit: int = SIDE_LIMIT) -> None:
    """Refuse a raster that is too small or too large. Call this before reading any samples."""
    if min(width, height) < 2:
        raise UserError(f"{name}: has {width} x {height} samples. Give a map of at least 2 x 2.")
    if width * height > side_limit**2 or max(width, height) > MAX_SIDE:
        raise UserError(
            f"{name}: has {width} x {height} samples; the limit is {side_limit} x {side_limit} in all, "
            f"and {MAX_SIDE} along a side. Crop or shrink it."
        )


def is_usable(placement: Placement) -> bool:
    """Return whether a placement's numbers are finite and give its samples an area."""
    a, b, c, d, e, f, _ = placement
    return (
        all(abs(each) < _MAX_COORDINATE for each in (a, b, c, d, e, f))
        and abs(a * e - b * d) > _MAX_COORDINATE**-2
    )


def unreadable(name: object, kind: str) -> UserError:
    """Return the error for a file that is damaged, or is not of the expected kind."""
    return UserError(
        f"{name}: cannot be read as {kind}: it is cut short, damaged or another kind of file. "
        "Download or export it again."
    )


def with_holes_as_nan(stored: NDArray[Any], markers: set[float] | None = None) -> Floats32:
    """Return a float32 copy with NaN for the customary no-data values. Those found are added to `markers`."""
    with np.errstate(over="ignore", invalid="ignore"):
        samples = np.array(stored, dtype=np.float32, order="C")
        # This also replaces signalling NaNs, which would draw a warning from every sum.
        samples[~((samples <= _HUGE) & (samples >= -_HUGE))] = np.nan
    if np.fmin.reduce(samples, axis=None, initial=0) <= max(_CUSTOMARY_MARKS):
        for mark in _CUSTOMARY_MARKS:
            if (is_marked := samples == mark).any():
                samples[is_marked] = np.nan
                if markers is not None:
                    markers.add(mark)
    return samples
