"""The undergrowth round the eye, in blocks that are kept from one step to the next.

It is not taken from tiles, because even the smallest tile of a coarse map is far too wide for grass.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from terrain_demo.base.geometry import Bools, Floats, Ints, Point, Records
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edits
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.points import as_points, grid_points
from terrain_demo.terrain.undergrowth import ITEM, TIERS, undergrowth_in

_MIN_STEP, _MAX_FAST_STEP, _SECONDS_A_STEP = 4.0, 64.0, 0.35
_LEAD = 0.12  # of a draw distance: what the eye may travel before the next blocks arrive
_MAX_CLEARANCE = 1.5  # draw distances; the nearest ground may be to one side


class Order(NamedTuple):
    """A box that holds the eye, by its middle, width and height in metres, and the land's edits."""

    middle: Point
    width: float
    height: float
    edits: Edits


@dataclass(frozen=True, eq=False)
class Block:
    """The items of one block, and the box round them."""

    tier: int
    items: Records
    low: Floats
    high: Floats


def order_for(eye: Point, clearance: float, speed: float, edits: Edits) -> Order:
    """Return a box that serves for a while: a larger one for a higher or a faster eye."""
    height = 2.0 ** math.floor(math.log2(max(abs(clearance) / 3, _MIN_STEP)))
    width = max(height, 2.0 ** math.floor(math.log2(min(_SECONDS_A_STEP * speed + 1, _MAX_FAST_STEP))))
    middle = round(eye[0] / width) * width, round(eye[1] / width) * width, round(eye[2] / height) * height
    return Order(middle, width, height, edits)


class UndergrowthBlocks:
    """Makes the blocks that an order needs. Only one thread at a time may call `make`."""

    def __init__(self, land: Land, distance_scale: float, is_built_over: Callable[[Floats], Bools]) -> None:
        """`is_built_over` says which points on the ground (n, 3) are under a prop."""
        self._land, self._scale, self._is_built_over = land, distance_scale, is_built_over
        self._blocks: dict[tuple[int, int, int, Edits], Block | None] = {}

    def make(self, order: Order) -> list[Block]:
        """Return the blocks that hold anything, nearest first. An unchanged one is the same object."""
        if order.height > _MAX_CLEARANCE * self._scale * TIERS[-1].draw_distance / 3:
            return []
        land, keys = EditedLand(self._land, order.edits), []
        for tier, column, row in self._in_range(land, order).tolist():
            edits = order.edits
            if edits:
                low = np.array([column, row]) * TIERS[tier].block_width
                edits = land.edits_within(low, low + TIERS[tier].block_width)
            keys.append((tier, column, row, edits))
        if new := [key for key in keys if key not in self._blocks]:
            self._blocks.update(zip(new, self._made(land, np.array([key[:3] for key in new])), strict=True))
        self._blocks = {key: self._blocks[key] for key in keys}
        return [block for block in self._blocks.values() if block]

    def _in_range(self, land: Land, order: Order) -> Ints:
        """Return the tier, column and row of each block that may be seen from the order's box."""
        (x, y, z), grids = order.middle, []
        for number, tier in enumerate(TIERS):
            width, radius = tier.block_width, (1 + _LEAD) * self._scale * tier.draw_distance
            spans = (
                np.arange((at - radius - order.width) // width, (at + radius + order.width) // width + 1)
                for at in (x, y)
            )
            grids.append(np.broadcast_arrays(number, *grid_points(*spans), width, radius))
        tiers, columns, rows, widths, radii = np.hstack(grids)
        east, north = as_points((columns + 0.5) * widths, (rows + 0.5) * widths)
        # The gaps between the two boxes. A block is taken to be as tall as it is wide.
        gaps = np.abs([east - x, north - y, land.ground(east, north) - z]) - widths / 2
        gaps -= np.array([[order.width], [order.width], [order.height]]) / 2
        distances = np.linalg.norm(np.maximum(gaps, 0), axis=0)
        near = np.flatnonzero(distances < radii)
        nearest_first = near[distances[near].argsort(kind="stable")]
        return np.asarray(np.column_stack([tiers, columns, rows])[nearest_first], np.int64)

    def _made(self, land: EditedLand, blocks: Ints) -> list[Block | None]:
        items = undergrowth_in(land, blocks)
        feet = np.column_stack([items["x"], items["y"], items["z"]])
        is_free = ~self._is_built_over(feet)
        items, feet = items.compress(is_free), feet[is_free]
        made: list[Block | None] = [None] * len(blocks)
        if len(items):
            starts = np.flatnonzero(np.diff(items["block"], prepend=-1))
            margin = (items["radius"] + items["size"] / 2)[:, None]
            lows = np.minimum.reduceat(feet - margin, starts)
            highs = np.maximum.reduceat(feet + margin, starts)
            for own, low, high in zip(np.split(items, starts[1:]), lows, highs, strict=True):
                number = own["block"][0]
                made[number] = Block(int(blocks[number, 0]), own.copy(), low, high)
        return made


def joined(blocks: list[Block]) -> Records:
    """Return the blocks' items as one array. `concatenate` would compare their dtypes field by field."""
    return np.frombuffer(bytearray().join(block.items.data for block in blocks), ITEM)
