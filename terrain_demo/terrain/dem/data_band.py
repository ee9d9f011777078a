"""A drape that is one band of data and not a picture. Its values become levels of a colour scale."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Colours, Floats
from terrain_demo.terrain.colour_scale import STEPS, Colouring
from terrain_demo.terrain.dem.colours import Conversion, has_data
from terrain_demo.terrain.dem.formats.bands import Bands, Strip
from terrain_demo.terrain.dem.raster_buffer import strips

_VALUES_JUDGED = 2**20
_BULK = 1, 99  # percentiles
_MIN_BULK_SHARE = 0.4  # of the whole range; with less, a few outliers would take most of the colours


def is_data(bands: Bands, colouring: Colouring) -> bool:
    """Return whether to colour a raster by its values. Unasked, one that may be a photograph is left."""
    if bands.kind != "grey" or bands.palette is not None or colouring.colours == "none":
        return False
    is_declared = bands.metadata.has_scale or bool(bands.metadata.unit_name)
    may_be_photograph = (bands.dtype.kind == "u" and bands.bits <= 16) or bands.format == "EXR"
    return colouring.colours != "auto" or colouring.range is not None or is_declared or not may_be_photograph


def measure(bands: Bands) -> list[float]:
    """Return the least and the greatest value, and the two between which colours are best spent."""
    read, least, most = bands.open(), np.inf, -np.inf
    step, judged = bands.shape[0] * bands.shape[1] // _VALUES_JUDGED | 1, []
    for rows in strips(bands.shape, "measuring the drape"):
        values = _values(bands, read(rows))
        values = values[np.isfinite(values)]
        least, most = float(values.min(initial=least)), float(values.max(initial=most))
        judged.append(values[::step].copy())
    if least > most:
        raise UserError(f"{bands.source}: has no data to colour the land with.")
    low, high = np.percentile(np.hstack(judged), _BULK).tolist()
    has_outliers = 0 < high - low < _MIN_BULK_SHARE * (most - least)
    return [least, most, *((low, high) if has_outliers else (least, most))]


def to_levels(bands: Bands, low: float, high: float) -> Conversion:
    """Return a reader of grey pixels, from black at `low` to white at `high`, and clear for no data."""
    read_strip = bands.open()

    def read(rows: slice) -> Colours:
        values = _values(bands, read_strip(rows))
        with np.errstate(over="ignore"):
            levels = np.nan_to_num((values - low) * (STEPS / (high - low))).clip(0, STEPS - 1)
        grey: NDArray[Any] = levels.astype(np.uint8)
        return np.dstack([grey, grey, grey, np.isfinite(values) * np.uint8(255)])

    return Conversion(read, [])


def _values(bands: Bands, strip: Strip) -> Floats:
    """Return a strip's values, with any scale and offset applied, and NaN for no data."""
    is_valid = has_data(strip) if strip.alpha is None else has_data(strip) & (strip.alpha > 0)
    with np.errstate(invalid="ignore", over="ignore"):
        values = strip.channels[0].astype(np.float64) * bands.metadata.scales[0] + bands.metadata.offsets[0]
    return np.where(is_valid, values, np.nan)
