"""The camera asks for one cell every frame, and a few made points cost almost as much as a block of them."""

from collections.abc import Callable

import numpy as np

from terrain_demo.base.geometry import Floats32, Ints

_FEW = 3  # the corners of one triangle


class LastBlock:
    def __init__(self, side: int) -> None:
        self._side = side
        self._corner: tuple[int, int] | None = None
        self._heights = np.empty(0, np.float32)

    def heights(self, columns: Ints, rows: Ints, make: Callable[[Ints, Ints], Floats32]) -> Floats32:
        """What `make` gives. For points of a single cell, the block round them is made and kept."""
        columns, rows = np.broadcast_arrays(columns, rows)
        if not 0 < columns.size <= _FEW or max(np.ptp(columns), np.ptp(rows)) > 1:
            return make(columns, rows)
        side = self._side
        west, south = corner = int(columns.min()) // side * side, int(rows.min()) // side * side
        if corner != self._corner:
            steps = np.arange(side + 1)
            self._corner, self._heights = corner, make(*np.meshgrid(west + steps, south + steps))
        return self._heights[rows - south, columns - west]
