"""Turns an image of any data type into 8-bit RGBA, stretching satellite data to look natural."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Bools, Colours
from terrain_demo.terrain.dem.formats.bands import PICTURE_FORMATS, Bands, ReadStrip, Strip
from terrain_demo.terrain.dem.formats.raster import with_holes_as_nan
from terrain_demo.terrain.dem.raster_buffer import strips

_PIXELS_JUDGED = 2**18
_MIN_BRIGHTNESS = 0.4  # of white. A finished picture reaches this; raw reflectances hardly do
_SHADOW_ROOM, _HIGHLIGHT_ROOM = 0.15, 0.25  # added to the range between the 2nd and 98th percentiles


class Conversion(NamedTuple):
    """A reader of RGBA rows, shape (rows, columns, 4), and sentences for `info` on what it assumes."""

    read: Callable[[slice], Colours]
    notes: list[str]


class _Sample(NamedTuple):
    """Pixels from all over an image."""

    values: NDArray[Any]  # shape (channels, pixels)
    alpha: NDArray[Any] | None  # shape (pixels,)


def to_rgba(bands: Bands) -> Conversion:
    """Decide how to convert an image, from a sample of its pixels if it is not plain 8-bit colour."""
    read_strip, notes = bands.open(), []
    is_picture = bands.format in PICTURE_FORMATS
    is_finished = bands.palette is not None or (bands.dtype == np.uint8 and bands.bits <= 8)
    black, white, solid, is_stretched = 0.0, float(bands.white), 255.0, False
    if not is_finished or (not is_picture and read_strip(slice(0, 1)).alpha is not None):
        values, alpha = _sample(bands, read_strip)
        if alpha is not None:
            solid = _solid_level(alpha)
            if not is_picture and not _is_transparency(values, alpha, solid):
                solid = 0
                notes.append(f"The band of {bands.source.path.name} marked as alpha is taken as infrared.")
            values = values[:, alpha > 0] if solid else values
        if not is_finished and (white := _finished_white(bands, values)) == 0:
            (black, white), is_stretched = _stretch(_physical(bands, values[:, values.any(axis=0)])), True
            notes.append(
                f"{bands.source.path.name} is stretched: {black:.4g} is black and {white:.4g} white."
            )

    def read(rows: slice) -> Colours:
        strip = read_strip(rows)
        channels, valid = bands.colours(strip), has_data(strip)
        pixels = np.full((*valid.shape, 4), 255, np.uint8)
        with np.errstate(over="ignore", invalid="ignore"):
            if is_stretched or not solid:  # satellite scenes and aerial photographs are padded with zeros
                valid &= channels.any(axis=0)
            if is_stretched:
                channels = _physical(bands, channels) - np.float32(black)
            if bands.format == "EXR" and not is_stretched:  # it holds linear light
                channels = np.maximum(channels / white, 0) ** (1 / 2.2) * white
            if (white, is_finished) != (255, True):
                channels = np.nan_to_num(channels * np.float32(255 / (white - black)) + 0.5).clip(0, 255)
            pixels[..., :3] = np.moveaxis(channels, 0, -1)
            if strip.alpha is not None and solid:
                alpha = strip.alpha >> 8 if solid == 65535 else strip.alpha * np.float32(255 / solid)
                pixels[..., 3] = np.nan_to_num(alpha).clip(0, 255)
        pixels[..., 3] *= valid
        return pixels

    return Conversion(read, notes)


def _sample(bands: Bands, read_strip: ReadStrip) -> _Sample:
    """Return a regular sample of the pixels that have data."""
    step = int(np.sqrt(bands.shape[0] * bands.shape[1] / _PIXELS_JUDGED)) + 1
    values, alphas = [], []
    for rows in strips(bands.shape, "measuring the drape"):
        channels, alpha, valid = (
            None if each is None else each[..., ::step, ::step] for each in read_strip(rows)
        )
        assert channels is not None
        valid = has_data(Strip(channels, alpha, valid))
        values.append(channels[:, valid])
        alphas += [] if alpha is None else [alpha[valid]]
    return _Sample(np.hstack(values), np.hstack(alphas) if alphas else None)


def has_data(strip: Strip) -> Bools:
    """Return where a strip has data: it is not masked, not NaN and not a customary no-data value."""
    valid = np.ones(strip.channels.shape[1:], bool) if strip.valid is None else strip.valid.copy()
    if strip.channels.dtype.kind != "u":
        valid &= ~np.isnan(with_holes_as_nan(strip.channels)).any(axis=0)
    return valid


def _solid_level(alpha: NDArray[Any]) -> float:
    """Return the alpha that means opaque. Programs often store 0 to 255 in a wider type."""
    top = alpha.max(initial=0)
    if alpha.dtype.kind == "f":
        return 1.0 if top <= 1 else 255.0
    return 255.0 if top <= 255 else 65535.0 if top > 32767 or alpha.dtype == np.uint16 else 32767.0


def _is_transparency(values: NDArray[Any], alpha: NDArray[Any], solid: float) -> bool:
    """Return whether a band marked as alpha is one. GDAL marks the infrared band of aerial photographs so.

    Real alpha is solid over some area, or hides colours, or has only a few levels of which one is clear.
    """
    if not len(alpha) or np.mean(alpha >= solid) > 0.05:
        return True
    hides_colour = np.mean((alpha == 0) & values.any(axis=0)) > 0.001
    return bool(hides_colour or (alpha.min() == 0 and len(np.unique(alpha)) <= 2))


def _finished_white(bands: Bands, values: NDArray[Any]) -> float:
    """Return the value of white if these pixels fill a usual range, and 0 if they need stretching."""
    whites = [1.0, 255.0, 65535.0] if bands.dtype.kind == "f" else [float(min(bands.white, 65535)), 255.0]
    lit = values[:, values.any(axis=0)]
    if not lit.size or lit.min() == lit.max():
        return next((each for each in whites if values.max(initial=0) <= each), whites[0])
    if bands.format == "EXR" and np.median(lit) <= 1:
        return 1.0
    if bands.dtype == np.uint16 and not (lit % 257).any():  # widened from 8 bits
        return 65535.0
    # A satellite scene is georeferenced, and may have bright clouds.
    bright = np.percentile(lit.max(axis=0), 75 if bands.metadata.is_georeferenced else 99.9)
    top = np.percentile(lit, 99.9)
    return next((each for each in whites if top <= each and bright >= _MIN_BRIGHTNESS * each), 0.0)


def _physical(bands: Bands, values: NDArray[Any]) -> NDArray[Any]:
    """Return the values with each band's declared scale and offset applied."""
    shape = (-1,) + (1,) * (values.ndim - 1)
    scales, offsets = (np.reshape(each, shape) for each in (bands.metadata.scales, bands.metadata.offsets))
    return np.asarray(values * scales.astype(np.float32) + offsets.astype(np.float32))


def _stretch(values: NDArray[Any]) -> tuple[float, float]:
    """Return the values for black and white. All bands share them, which keeps the colour balance."""
    low, lower, upper, high = np.percentile(values, [2, 25, 75, 98]).tolist()
    # Clouds and snow are far brighter than the rest in every band. They are left to burn out.
    is_ground = values.min(axis=0) <= max(upper + 3 * (upper - lower), low + (high - low) / 3)
    high = float(np.percentile(values[:, is_ground], 98))
    if high <= low:
        low, high = float(values.min()), float(values.max())
    span = high - low or 1.0
    black = low - _SHADOW_ROOM * span
    return max(black, 0.0) if low >= 0 else black, high + _HIGHLIGHT_ROOM * span
