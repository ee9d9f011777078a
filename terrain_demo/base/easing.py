"""Curves by which a value moves gently to another."""

import math


def smoothstep(part: float) -> float:
    """Return 0 up to 0 and 1 from 1, and between them a curve that starts and ends level."""
    part = min(max(part, 0.0), 1.0)
    return part * part * (3 - 2 * part)


def easing(seconds: float, lag: float) -> float:
    """Return the share of a gap that exponential smoothing with time constant `lag` closes in `seconds`."""
    return -math.expm1(-seconds / lag) if lag else 1.0
