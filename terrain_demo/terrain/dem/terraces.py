"""Smooths away the terraces of an 8-bit heightmap.

Rounding a straight slope to whole levels leaves second differences of at most two levels, at any spacing.
Bends that small are blurred out, the widest first; larger ones are real cliffs and peaks, and stay.
"""

import numpy as np

from terrain_demo.base.geometry import Floats32

_RADII = (16, 8, 4, 2, 1)  # samples
TERRACE_MARGIN = sum(_RADII)
_ROUNDING_BEND = 2.0  # levels
_STRIP = 64  # lines worked on at a time, so that they stay in the processor's cache


def without_terraces(levels: Floats32, low: float, high: float) -> Floats32:
    """Return smoothed levels, each within half a level of the original and from `low` to `high`."""
    smooth = levels.copy()
    for radius in _RADII:
        for lines in (smooth, smooth.T):
            for start in range(0, lines.shape[1], _STRIP):
                _blur_small_bends(lines[:, start : start + _STRIP], radius)
        # Clamping brings back a trace of the terraces, so do it while finer passes remain to remove that.
        for start in range(0, len(levels), _STRIP):
            rows, rounded = smooth[start : start + _STRIP], levels[start : start + _STRIP]
            rows.clip(rounded - 0.5, rounded + 0.5, out=rows)
    return smooth.clip(low, high, out=smooth)


def _blur_small_bends(lines: Floats32, radius: int) -> None:
    """Blur away small second differences along the first axis, in place."""
    # An odd reflection carries a slope on past the edge, where a mirror would flatten it.
    padded = np.pad(lines, ((radius, radius), (0, 0)), mode="reflect", reflect_type="odd")
    bend = padded[: -2 * radius] + padded[2 * radius :]
    bend -= 2 * padded[radius:-radius]
    bend *= np.abs(bend) <= _ROUNDING_BEND
    lines += bend / 4
