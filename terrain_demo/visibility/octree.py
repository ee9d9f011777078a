"""An octree of boxes, for culling them to a frustum.

It is a linear octree (Gargantini, 1982). Items are sorted by the Morton code of their centres, so every node
is one range of that order, and its children are the octants of its cube. A node's box is fitted to its items.
"""

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats, Ints, Records
from terrain_demo.base.kernels import frame_kernel
from terrain_demo.lod.boxes import CROSSING, INSIDE, OUTSIDE, classify_box

Sides = NDArray[np.int8]

_MAX_DEPTH = 12
# Nodes are in depth-first order, and `after` is the first node that is not one's descendant.
_NODE = np.dtype(
    [("low", "f8", 3), ("high", "f8", 3), ("start", "i8"), ("stop", "i8"), ("depth", "i8"), ("after", "i8")]
)


class Octree:
    """Holds boxes, given by their corners, shape (n, 3). A node with over `leaf_items` splits."""

    def __init__(self, low: Floats, high: Floats, leaf_items: int = 24) -> None:
        self.low, self.high = low, high
        _morton_codes(low, high, codes := np.zeros(len(low), np.int64))
        self._order = codes.argsort(kind="stable")
        nodes = np.empty(len(low) + 1 + _MAX_DEPTH * (len(low) // leaf_items), _NODE)
        self.nodes = nodes[
            : _build(low, high, codes, self._order, leaf_items, nodes, np.empty(_MAX_DEPTH + 1, np.int64))
        ]

    def sides(self, planes: Floats) -> Sides:
        """Return whether each box is OUTSIDE, CROSSING or INSIDE a frustum. OUTSIDE is zero."""
        sides = np.zeros(len(self.low), np.int8)
        _cull(self.nodes, self._order, self.low, self.high, planes, sides)
        return sides


@frame_kernel
def _morton_codes(low: Floats, high: Floats, codes: Ints) -> None:
    """Add the codes of the boxes' centres, within the cube round them all, to an array of zeros."""
    side = 1e-9
    for item in range(len(low)):
        for axis in range(3):
            side = max(side, abs(low[item, axis] + high[item, axis] - low[0, axis] - high[0, axis]))
    for axis in range(3):
        start = np.inf
        for item in range(len(low)):
            start = min(start, low[item, axis] + high[item, axis])
        for item in range(len(low)):
            cell = int((low[item, axis] + high[item, axis] - start) / (2 * side) * (2**_MAX_DEPTH - 1))
            for bit in range(_MAX_DEPTH):
                codes[item] |= (cell >> bit & 1) << 3 * bit + axis


@frame_kernel
def _build(
    low: Floats, high: Floats, codes: Ints, order: Ints, leaf_items: int, nodes: Records, path: Ints
) -> int:
    """Fill in the nodes, and return their number. `path` is for the open node at each depth."""
    count, start, depth = 0, 0, 0
    while start < len(order):
        shift, stop = 3 * (_MAX_DEPTH - depth), start
        node = nodes[count]
        for axis in range(3):
            node.low[axis], node.high[axis] = np.inf, -np.inf
        while stop < len(order) and codes[order[stop]] >> shift == codes[order[start]] >> shift:
            for axis in range(3):
                node.low[axis] = min(node.low[axis], low[order[stop], axis])
                node.high[axis] = max(node.high[axis], high[order[stop], axis])
            stop += 1
        node.start, node.stop, node.depth, path[depth] = start, stop, depth, count
        count += 1
        if stop - start <= leaf_items or depth == _MAX_DEPTH:
            start = stop
            while depth >= 0 and nodes[path[depth]].stop == stop:  # close the nodes that end here
                nodes[path[depth]].after = count
                depth -= 1
        depth += 1
    return count


@frame_kernel
def _cull(nodes: Records, order: Ints, low: Floats, high: Floats, planes: Floats, sides: Sides) -> None:
    index = 0
    while index < len(nodes):
        node = nodes[index]
        side = classify_box(node.low, node.high, 0.0, 0.0, planes)
        if side == CROSSING and node.after > index + 1:
            index += 1
            continue
        for place in range(node.start, node.start if side == OUTSIDE else node.stop):
            item = order[place]
            sides[item] = INSIDE if side == INSIDE else classify_box(low[item], high[item], 0.0, 0.0, planes)
        index = node.after
