"""Finding the peaks of a grid by topographic prominence: the descent needed to reach higher ground."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from terrain_demo.base.geometry import Floats, Ints


def main_peaks(heights: Floats, count: int) -> tuple[Ints, Floats]:
    """Return the flat indices and prominences of up to `count` peaks, the most prominent first.

    The highest peak's prominence is measured from the lowest ground.
    """
    by_height = np.argsort(heights, axis=None, kind="stable")
    levels = heights.ravel()[by_height]
    ranks = np.argsort(by_height).reshape(heights.shape)  # no two are equal, so flats have a way up too
    uphill = sliding_window_view(np.pad(ranks, 1), (3, 3)).max(axis=(2, 3)).ravel()[by_height]
    for _ in range(heights.size.bit_length()):
        uphill = uphill[uphill]
    summits = uphill[ranks]

    # Lower a water level from the top. Where two hills meet, the lower one's prominence is settled.
    prominence = {heights.size - 1: float(levels[-1] - levels[0])}
    parents: dict[int, int] = {}
    for saddle, *hills in _saddles(ranks, summits).tolist():
        lower, higher = sorted(_find_root(parents, hill) for hill in hills)
        if lower != higher:
            parents[lower], prominence[lower] = higher, float(levels[lower] - levels[saddle])
    best = sorted((peak for peak in prominence if prominence[peak] > 0), key=lambda peak: -prominence[peak])
    return by_height[best[:count]], np.array([prominence[peak] for peak in best[:count]])


def _saddles(ranks: Ints, summits: Ints) -> Ints:
    """Return a row for each pair of neighbouring hills: the ranks of their saddle and two summits.

    The highest saddle comes first.
    """
    sides: list[tuple[Any, Any]] = [(np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])]
    steps = np.hstack(
        [np.reshape([np.minimum(ranks[a], ranks[b]), summits[a], summits[b]], (3, -1)) for a, b in sides]
    ).T
    steps = steps[steps[:, 1] != steps[:, 2]]
    steps = steps[np.argsort(-steps[:, 0], kind="stable")]
    pairs = steps[:, 1:].min(axis=1) * ranks.size + steps[:, 1:].max(axis=1)
    return np.asarray(steps[np.sort(np.unique(pairs, return_index=True)[1])])


def _find_root(parents: dict[int, int], hill: int) -> int:
    """Return the highest summit that a hill has been merged with (union-find)."""
    while hill in parents:
        parents[hill] = parents.get(parents[hill], parents[hill])  # path halving
        hill = parents[hill]
    return hill
