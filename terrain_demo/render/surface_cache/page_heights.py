"""Each page's heights, from which contours are drawn. The mesh's own would show its facets, and jump."""

import moderngl
import numpy as np

from terrain_demo.base.geometry import Floats32
from terrain_demo.render.gl.device import UNITS, Device
from terrain_demo.terrain.tiles import PAGE_TEXELS

_HALF = PAGE_TEXELS // 2


class PageHeights:
    """An array texture beside the pages' own. A layer holds a page's heights, and above them half as many."""

    def __init__(self, device: Device, slots: int) -> None:
        self._layer = np.zeros((PAGE_TEXELS + _HALF, PAGE_TEXELS), np.float32)
        size = PAGE_TEXELS, len(self._layer), slots
        self._texture = device.own(device.context.texture_array(size, 1, dtype="f4"))
        self._texture.filter = moderngl.NEAREST, moderngl.NEAREST

    def use(self) -> None:
        """Bind the heights, for drawing the world."""
        self._texture.use(UNITS["page_heights"])

    def keep(self, slot: int, heights: Floats32) -> None:
        """Store a page's heights in metres, shape (PAGE_TEXELS, PAGE_TEXELS)."""
        self._layer[:PAGE_TEXELS], rows = heights, heights[::2] + heights[1::2]
        self._layer[PAGE_TEXELS:, :_HALF] = (rows[:, ::2] + rows[:, 1::2]) / 4
        self._texture.write(self._layer, (0, 0, slot, PAGE_TEXELS, len(self._layer), 1))
