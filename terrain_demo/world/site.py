"""The few figures of a land that its sky is fitted to."""

import math
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Floats
from terrain_demo.terrain.heightfield import Land

_SURVEY_SAMPLES = 96  # a side, at most


class Site(NamedTuple):
    """Where a land is, and how high. Heights are in metres."""

    middle: tuple[float, float]
    floor: float  # of its valleys
    middling: float  # half of the land is lower
    peak: float
    view_distance: float
    width: float  # of a map, on its longer side; infinite for endless land


def survey(land: Land, bounds: Floats) -> Site:
    """Measure a land on a coarse grid between the corners `bounds`."""
    x, y = bounds.mean(axis=0).tolist()
    first, last = np.rint(bounds / land.cell).astype(np.int64)
    # A power of two, so that a large map finds these samples in a coarse level of its pyramid.
    stride = 1 << int((last - first).max() // _SURVEY_SAMPLES).bit_length()
    columns, rows = (np.arange(start, stop + 1, stride) for start, stop in zip(first, last, strict=True))
    floor, middling, peak = np.percentile(land.heights(columns, rows[:, None]), (4, 50, 100)).tolist()
    return Site(
        (x, y),
        floor,
        middling,
        peak,
        land.view_distance,
        float(np.ptp(bounds, axis=0).max()) if land.samples else math.inf,
    )
