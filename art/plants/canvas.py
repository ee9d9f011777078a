"""Painting leaves and stalks on a clear square. Points are complex, from 0 to 1 + 1j, with y up."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

from art.plants.vectors import Array

SIDE = 512
_SUPERSAMPLING = 3
_COLOUR_STEP, _ALPHA_STEP = 6, 17  # lost in the grain of the leaves, and they make a PNG smaller
Points = NDArray[np.complexfloating[Any, Any]]


class Canvas:
    """Shapes are painted over one another, in sRGB colours from 0 to 255."""

    def __init__(self) -> None:
        self._image = Image.new("RGBA", (SIDE * _SUPERSAMPLING,) * 2)
        self._draw = ImageDraw.Draw(self._image)

    def polygon(self, points: Points, colour: ArrayLike) -> None:
        pixels = [(each.real * self._image.width, (1 - each.imag) * self._image.width) for each in points]
        self._draw.polygon(pixels, (*np.clip(colour, 0, 255).astype(int).tolist(), 255))

    def disc(self, centre: complex, radius: float, colour: ArrayLike, squash: float = 1.0) -> None:
        turns = np.linspace(0, 2 * np.pi, 14)
        self.polygon(centre + radius * (np.cos(turns) + 1j * squash * np.sin(turns)), colour)

    def stalk(self, path: Points, widths: ArrayLike, colour: ArrayLike, tip_colour: ArrayLike = ()) -> None:
        """Paint a line whose width runs through `widths`, and whose colour may change towards its tip."""
        t, widths = np.linspace(0, 1, len(path)), np.atleast_1d(widths)
        step = np.gradient(path)
        side = 0.5j * step / np.abs(step) * np.interp(t, np.linspace(0, 1, len(widths)), widths)
        colours = np.linspace(
            np.asarray(colour), np.asarray(tip_colour if np.size(tip_colour) else colour), len(path) - 1
        )
        for at, each in enumerate(colours):
            ends = slice(at, at + 2)
            self.polygon(np.append((path + side)[ends], (path - side)[ends][::-1]), each)

    def leaf(self, root: complex, along: complex, width: float, colour: ArrayLike, lobes: int = 0) -> None:
        """Paint a leaf, folded along a pale rib. `width` is for its length."""
        t = np.linspace(0, 1, 8 + 6 * lobes)
        edge = np.sin(np.pi * t ** (1.25 if lobes else 0.75)) * (1 - 0.35 * np.sin(np.pi * lobes * t) ** 2)
        for sign, shade in ((1, 1.06), (-1, 0.92)):
            self.polygon(root + along * (t + 0.5j * sign * width * edge), np.multiply(colour, shade))
        self.stalk(root + along * np.array([-0.15, 0.8]), (0.035 * abs(along), 0), np.multiply(colour, 1.18))

    def picture(self) -> Image.Image:
        rgba = np.asarray(self._image) / 255
        return cut_out(shrink(rgba[..., :3], _SUPERSAMPLING), shrink(rgba[..., 3:], _SUPERSAMPLING))


def curve(root: complex, along: complex, bend: float, points: int = 10) -> Points:
    """Return a path that leaves its root in the direction `along`, and turns through `bend` radians."""
    steps = along / (points - 1) * np.exp(1j * bend * np.linspace(0, 1, points - 1) ** 1.5)
    return np.asarray(root + np.append(0, steps.cumsum()))


def cut_out(premultiplied: Array, coverage: Array) -> Image.Image:
    """Return an RGBA image, given its sRGB and its coverage from 0 to 1."""
    colour = _COLOUR_STEP * np.rint(255 * bleed(premultiplied, coverage) / _COLOUR_STEP)
    alpha = _ALPHA_STEP * np.rint(255 * coverage / _ALPHA_STEP)
    return Image.fromarray(np.concatenate([colour, alpha], -1).clip(0, 255).astype(np.uint8))


def bleed(premultiplied: Array, coverage: Array) -> Array:
    """Undo the premultiplication, and fill each empty pixel from the first mip level that covers it."""
    own = premultiplied / np.maximum(coverage, 1e-9)
    if coverage.all():
        return own
    if len(coverage) % 2:
        return np.where(coverage > 0, own, premultiplied.sum((0, 1)) / coverage.sum())
    coarse = bleed(shrink(premultiplied, 2), shrink(coverage, 2))
    return np.where(coverage > 0, own, coarse.repeat(2, 0).repeat(2, 1))


def shrink(image: Array, factor: int) -> Array:
    rows, columns, channels = image.shape
    blocks = image.reshape(rows // factor, factor, columns // factor, factor, channels)
    return np.asarray(blocks.mean((1, 3)))
