"""Finds no-data values that a file uses without declaring them, such as -999 or 32767.

A marker is one exact value at either end of the map's range, with a wide gap between it and the real
heights. Real ground has no such gap, since it passes through the heights in between.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.dem.formats.raster import Raster, Rows

_STRIP_ROWS = 256
_MAX_MARKERS = 3  # at each end of the range
_MAX_SUMMIT, _MAX_TRENCH = 9000.0, 11000.0  # metres, on the Earth
_MIN_GAP, _MIN_GAP_IF_CUSTOMARY = 1000.0, 50.0  # metres
_CUSTOMARY = re.compile(r"-9+[89](\.9+)?|9{3,}[89](\.9+)?|-8888+|-500|-1000+|-?3276[678]|6553[45]")


def may_have_markers(raster: Raster, low: float, high: float, some: Floats32) -> bool:
    """Return whether a raster is worth searching, given its range and any few of its heights."""
    if raster.white is not None:
        return False
    is_low_alone = low <= 0 and not ((some > low) & (some < low + _MIN_GAP)).any()
    return is_low_alone or high > _MAX_SUMMIT or _is_customary(raster, low) or _is_customary(raster, high)


def find_markers(raster: Raster, strips: Iterable[Floats32]) -> list[float]:
    """Return the markers among a raster's heights, and add their stored values to `raster.markers`."""
    ends = np.empty(0, np.float32)
    for strip in strips:
        ends = np.unique(np.concatenate([ends, _extremes(strip)]))
    values: list[float] = ends.tolist()
    if len(values) > 2 * (_MAX_MARKERS + 1):
        values = values[: _MAX_MARKERS + 1] + values[-_MAX_MARKERS - 1 :]
    # Try the most markers first, since each one widens the range that the others are judged against.
    for below, above in sorted(np.ndindex(_MAX_MARKERS + 1, _MAX_MARKERS + 1), key=sum, reverse=True):
        real = values[below : max(len(values) - above, 0)]
        found = values[:below] + values[below + len(real) :]
        if real and all(_is_marker(raster, value, real[0], real[-1]) for value in found):
            raster.markers.update(_stored(raster, value) for value in found)
            return found
    return []


def blank(strip: Floats32, markers: list[float]) -> Floats32:
    """Return a strip with NaN in place of these values."""
    return np.where(np.isin(strip, markers), np.float32(np.nan), strip) if markers else strip


def without_markers(raster: Raster) -> Raster:
    """Return a raster whose markers read as NaN. Opening it reads it once more, to find them."""

    def open_blanked() -> Rows:
        read, rows = raster.open(), raster.shape[0]
        parts = (slice(top, min(top + _STRIP_ROWS, rows)) for top in range(0, rows, _STRIP_ROWS))
        markers = find_markers(raster, map(read, parts))
        return lambda rows: blank(read(rows), markers)

    return replace(raster, open=open_blanked) if raster.white is None else raster


def _extremes(strip: Floats32) -> Floats32:
    """Return the few lowest and highest distinct values in a strip."""
    found, low, high = [], -np.inf, np.inf
    for _ in range(_MAX_MARKERS + 1):
        inner = (strip > low) & (strip < high)
        low, high = strip.min(where=inner, initial=np.inf), strip.max(where=inner, initial=-np.inf)
        found += [low, high]
    return np.array([value for value in found if np.isfinite(value)], np.float32)


def _is_marker(raster: Raster, value: float, low: float, high: float) -> bool:
    """Return whether a value is a marker, if the real heights run from `low` to `high`."""
    gap, relief = max(low - value, value - high), high - low
    if relief == 0:  # a made-up map of a few levels is not to lose one
        return abs(value) > _MAX_TRENCH and abs(low) <= _MAX_TRENCH
    if _is_customary(raster, value):
        return gap > max(_MIN_GAP_IF_CUSTOMARY, relief / 20)
    is_possible = value < min(low, 0) or value > max(high, _MAX_SUMMIT) or (value == 0 and raster.placement)
    return bool(is_possible) and gap > max(_MIN_GAP, relief)


def _is_customary(raster: Raster, value: float) -> bool:
    return bool(_CUSTOMARY.fullmatch(f"{_stored(raster, value):.6g}"))


def _stored(raster: Raster, value: float) -> float:
    scale, offset = raster.scaling
    return (value - offset) / (scale or 1)
