"""A land with more painted into its pages: the fills of areas, and far lines that are too many to draw."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from terrain_demo.base.geometry import Colours, Floats, Floats32
from terrain_demo.base.kernels import inlined
from terrain_demo.terrain.heightfield import Land


class Painting(Protocol):
    """Anything that can be painted into a page."""

    def paint_on(self, page: Floats32, corner: Floats, texel: Floats) -> None:
        """Blend it over a page, shape (side, side, 4): premultiplied sRGB to 255, and alpha to 1."""


class PaintedLand:
    """Everything but `paint` is passed on to the land beneath."""

    def __init__(self, land: Land, paintings: Sequence[Painting]) -> None:
        self._land, self._paintings = land, paintings

    def __getattr__(self, name: str) -> Any:
        return getattr(self._land, name)

    def paint(self, corner: Floats, texel: Floats, side: int) -> Colours | None:
        """Return a page of RGBA, shape (side, side, 4), or None if nothing is painted on it."""
        under, page = self._land.paint(corner, texel, side), np.zeros((side, side, 4), np.float32)
        for painting in self._paintings:
            painting.paint_on(page, np.array(corner, np.float64), np.array(texel, np.float64))
        if not (alpha := page[..., 3:]).any():
            return under
        # Clear texels take the mean colour, so that filtering brings no black in.
        colour = page[..., :3] + 1e-4 * page[..., :3].sum(axis=(0, 1)) / alpha.sum()
        if under is not None:
            showing = (1 - alpha) * under[..., 3:] / 255
            colour, alpha = colour + under[..., :3] * showing, alpha + showing
        image = np.concatenate([colour / (alpha + 1e-4), 255 * alpha], axis=-1)
        return np.asarray(np.rint(image).clip(0, 255), np.uint8)


@inlined
def blend(page: Floats32, row: int, column: int, colour: Colours, alpha: float) -> None:
    """Lay a colour over one texel of a painting's page."""
    for channel in range(3):
        page[row, column, channel] += alpha * (colour[channel] - page[row, column, channel])
    page[row, column, 3] += alpha * (1 - page[row, column, 3])
