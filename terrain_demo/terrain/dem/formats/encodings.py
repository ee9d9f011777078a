"""Decodes heights from an image's colours: grey, Mapbox Terrain-RGB or Mapzen Terrarium."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats32

NAMES = {"terrain-rgb": "Terrain-RGB", "terrarium": "Terrarium"}
_NEAR_GREY = 24 / 255  # between a pixel's channels: enough for a tint, dithering or a JPEG's fringes
_TERRARIUM_REDS = range(85, 163)  # from the deepest trench to the highest summit


def decoded(channels: NDArray[Any], encoding: str) -> Floats32:
    """Return grey levels or metres, shape (rows, columns), from shape (channels, rows, columns)."""
    if encoding == "grey":
        return np.asarray(channels.mean(axis=0, dtype=np.float32))
    red, green, blue = channels.astype(np.int32)
    number = red << 16 | green << 8 | blue
    return np.asarray(
        number / 256 - 32768 if encoding == "terrarium" else (number - 100_000) / 10, np.float32
    )


def is_near_grey(channels: NDArray[Any], white: int) -> bool:
    """Return whether nearly all pixels have about the same value in every channel."""
    return bool(np.mean(np.ptp(np.ascontiguousarray(channels), axis=0) > _NEAR_GREY * white) <= 0.01)


def recognised(pixels: NDArray[Any], is_map_tile: bool) -> str | None:
    """Return the encoding of 8-bit pixels, shape (3, pixels) in reading order, or None if it is unclear.

    Real heights give the two encodings quite different reds. Hardly a picture keeps to Terrain-RGB's.
    """
    red, green, _ = pixels.astype(np.int16)
    if red.max() <= 2 and (is_map_tile or np.median(red) >= 1):
        return "terrain-rgb"
    if red.min() in _TERRARIUM_REDS and red.max() in _TERRARIUM_REDS:
        # Red is a carry, so green falls back where red rises. In a picture they rise together.
        carries = (np.diff(red) * np.diff(green))[np.diff(red) != 0]
        if is_map_tile or not len(carries) or np.mean(carries < -32) > 0.7:
            return "terrarium"
    return None
