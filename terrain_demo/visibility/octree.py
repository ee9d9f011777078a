"""An octree of boxes, built and walked a level at a time.

Items are sorted by the Morton code of their centres, so every node is one run of that order and its
children are the octants of its cube. A node's box is fitted to its items, which may overhang the cube.
"""

from dataclasses import dataclass

import numpy as np

from terrain_demo.base.geometry import Bools, Floats, Ints, classify_boxes

_DEPTH = 16
_LEAF_ITEMS = 48  # testing this many boxes at once costs numpy no more than one more level does


@dataclass(frozen=True)
class Level:
    parent: Ints  # each node's index in the level above
    start: Ints
    stop: Ints
    low: Floats
    high: Floats
    is_leaf: Bools


class Octree:
    def __init__(self, low: Floats, high: Floats, leaf_items: int = _LEAF_ITEMS) -> None:
        self.levels: list[Level] = []
        codes = _morton_codes((low + high) / 2) if len(low) else np.empty(0, np.int64)
        self._order = codes.argsort(kind="stable")
        self._low, self._high, codes = low[self._order], high[self._order], codes[self._order]

        items = np.arange(len(codes))  # those that are not yet in a leaf
        node_of = np.zeros(len(codes), np.int64)
        for depth in range(_DEPTH + 1):
            if not len(items):
                break
            firsts = np.flatnonzero(np.diff(codes[items] >> 3 * (_DEPTH - depth), prepend=-1))
            counts = np.diff(firsts, append=len(items))
            level = Level(
                parent=node_of[firsts],
                start=items[firsts],
                stop=items[firsts] + counts,
                low=np.minimum.reduceat(self._low[items], firsts),
                high=np.maximum.reduceat(self._high[items], firsts),
                is_leaf=(counts <= leaf_items) | (depth == _DEPTH),
            )
            self.levels.append(level)
            node_of = np.repeat(np.arange(len(firsts)), counts)
            deeper = ~level.is_leaf[node_of]
            items, node_of = items[deeper], node_of[deeper]

    @property
    def boxes(self) -> tuple[Floats, Floats]:
        return self._low, self._high

    def touching(self, planes: Floats) -> Ints:
        """The items whose boxes may touch the convex volume, in the order that they were given."""
        # A run is marked +1 at its start and -1 at its end, and the running sum fills it in.
        accepted, doubtful = np.zeros((2, len(self._order) + 1), np.int64)
        is_open = np.ones(1, np.bool_)
        for level in self.levels:
            nodes = np.flatnonzero(is_open[level.parent])
            if not len(nodes):
                break
            touches, inside = classify_boxes(planes, level.low[nodes], level.high[nodes])
            is_open = np.zeros(len(level.start), np.bool_)
            is_open[nodes] = touches & ~inside
            for marks, runs in ((accepted, nodes[inside]), (doubtful, is_open & level.is_leaf)):
                marks[level.start[runs]] += 1
                marks[level.stop[runs]] -= 1
        tested = np.flatnonzero(doubtful.cumsum())
        passed = tested[classify_boxes(planes, self._low[tested], self._high[tested])[0]]
        return np.sort(self._order[np.concatenate([np.flatnonzero(accepted.cumsum()), passed])])


def _morton_codes(points: Floats) -> Ints:
    offsets = points - points.min(axis=0)
    cells = (offsets * ((2**_DEPTH - 1) / max(offsets.max(), 1e-9))).astype(np.int64)
    for shift, mask in ((16, 0xFF0000FF), (8, 0xF00F00F00F), (4, 0xC30C30C30C3), (2, 0x249249249249)):
        cells = (cells | cells << shift) & mask
    codes: Ints = cells[:, 0] | cells[:, 1] << 1 | cells[:, 2] << 2
    return codes
