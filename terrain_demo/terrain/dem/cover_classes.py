"""Reads a window of a cover raster as a grid of classes, whether it holds codes, flat colours or weights."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Floats32
from terrain_demo.terrain.dem import cover_legend
from terrain_demo.terrain.dem.cover_legend import CHANNELS, GREY, KINDS, NO_DATA, Colour, Legend, shares_of
from terrain_demo.terrain.dem.formats.bands import Bands, Strip
from terrain_demo.terrain.dem.raster_buffer import strips

MAX_CLASS_SAMPLES = 6000**2  # a larger window is thinned to this, at two bytes each
_WEIGHT_STEPS = 15  # a weight keeps four bits, so that four of them make a class
_MAIN_SHARE = 0.001  # of the pixels, for a colour to be one of an image's own and not a blend at an edge
_MIN_FLAT_SHARE, _MAX_FLAT_COLOURS = 0.8, 32
_PIXELS_JUDGED = 2**18

Indices = NDArray[np.uint16]


class Window(NamedTuple):
    """The part of a raster that is read."""

    rows: slice
    columns: slice

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.stop - self.rows.start, self.columns.stop - self.columns.start

    @property
    def step(self) -> int:
        """The pixels from one that is kept to the next."""
        return math.ceil(math.sqrt(math.prod(self.shape) / MAX_CLASS_SAMPLES))


class Classes(NamedTuple):
    """A cover raster's pixels as indices into a table of what they stand for."""

    indices: Indices  # shape (rows, columns)
    shares: Floats32  # shape (NO_DATA + 1, len(KINDS))
    is_blended: bool  # it holds weights, whose soft borders are meant
    meaning: str  # some words for `info`


def read_classes(name: object, bands: Bands, window: Window, legend: Legend) -> Classes:
    """Read a window, keeping every `window.step`th pixel. `name` is what messages call the raster."""
    has_colours = bands.kind != "grey" and (bands.palette is None or bool(legend.colours))
    if legend.codes and has_colours:
        raise UserError(
            f'{name}: holds colours, but the legend lists codes. List colours, such as "#00ff00".'
        )
    if not (has_colours or legend.colours or legend.channels):
        return _codes(name, _read(bands, window, lambda strip: _as_codes(name, strip)), legend)

    sample = _read(bands, window, lambda strip: _as_rgba(bands, strip), _PIXELS_JUDGED).reshape(-1, 4)
    main = _flat_colours(sample)
    # Alpha is a weight if the colours leave room for it, and otherwise it hides them.
    has_fourth = np.mean(sample.sum(axis=1, dtype=int) > 280) < 0.02 and sample[sample[:, 3] < 128, :3].any()
    if legend.colours or (main and not legend.channels and not has_fourth):
        meanings, words = cover_legend.meanings_of_colours(name, main, legend)
        indices = _read(bands, window, _nearest_colour(bands, list(meanings)))
        return Classes(indices, _table(dict(enumerate(meanings.values()))), False, words)
    if not legend.channels and np.mean(sample[:, :3].sum(axis=1, dtype=int) > 280) > 0.1:
        raise UserError(
            f"{name}: holds neither codes, flat colours nor weights that add up to 1. If it is a photograph, "
            "give it to DRAPE. Otherwise name its channels in a world file's `legend`, such as {red: rock}."
        )
    usual = {
        each: kind for each, kind in cover_legend.USUAL_CHANNELS.items() if each != "alpha" or has_fourth
    }
    return _weights(bands, window, dict(legend.channels) or usual)


def classes_in(indices: Indices) -> list[int]:
    """Return the values that a grid holds, in order. np.unique would sort a copy of it."""
    is_found = np.zeros(NO_DATA + 1, bool)
    for row in indices:
        is_found[row] = True
    return list(map(int, np.flatnonzero(is_found)))


def _read(
    bands: Bands, window: Window, convert: Callable[[Strip], NDArray[Any]], max_pixels: int | None = None
) -> NDArray[Any]:
    """Return a window's kept pixels, or fewer than `max_pixels` of them, converted a strip at a time."""
    step = math.ceil(math.sqrt(math.prod(window.shape) / max_pixels)) if max_pixels else window.step
    read, grid = bands.window_reader(), None
    for rows in strips(window.shape, "reading the cover"):
        first = -(-rows.start // step)
        if first * step >= rows.stop:
            continue
        strip = read(slice(window.rows.start + first * step, window.rows.start + rows.stop), window.columns)
        part = convert(Strip._make(None if each is None else each[..., ::step, ::step] for each in strip))
        if grid is None:
            grid = np.empty((-(-window.shape[0] // step), *part.shape[1:]), part.dtype)
        grid[first : first + len(part)] = part
    assert grid is not None
    return grid


def _table(meanings: dict[int, cover_legend.Mixture]) -> Floats32:
    shares = np.zeros((NO_DATA + 1, len(KINDS)), np.float32)
    for index, mixture in meanings.items():
        shares[index] = shares_of(mixture)
    return shares


def _as_codes(name: object, strip: Strip) -> Indices:
    codes = strip.channels[0]
    is_valid = np.ones(codes.shape, bool) if strip.valid is None else strip.valid
    if strip.alpha is not None:
        is_valid = is_valid & (strip.alpha > 0)
    if codes.dtype not in (np.uint8, np.uint16):
        is_valid = is_valid & (codes >= 0)  # negative numbers and NaN are the customary marks of no data
        codes = np.where(is_valid, codes, 0)
        if (is_odd := (codes > np.float64(NO_DATA)) | (codes != np.floor(codes))).any():
            raise UserError(
                f"{name}: holds {codes[is_odd][0]:g}, but codes are whole numbers from 0 to {NO_DATA}. "
                "If it was resampled, do that again by nearest neighbour."
            )
    return np.where(is_valid, codes.astype(np.uint16), np.uint16(NO_DATA))


def _codes(name: object, codes: Indices, legend: Legend) -> Classes:
    meanings, words = cover_legend.meanings_of_codes(name, classes_in(codes), legend)
    # Codes that mean the same become one class, or two kinds of forest would each lose a border to one lake.
    firsts = {repr(mixture): code for code, mixture in meanings.items()}
    merged = np.arange(NO_DATA + 1, dtype=np.uint16)
    merged[list(meanings)] = [firsts[repr(mixture)] for mixture in meanings.values()]
    for row in codes:
        row[:] = merged[row]
    return Classes(codes, _table(meanings), False, words)


def _as_rgba(bands: Bands, strip: Strip) -> NDArray[np.uint8]:
    """Return a strip as bytes, shape (rows, columns, 4). Grey fills each colour, and no data is clear."""
    white = 255 if bands.palette is not None else 1 if bands.dtype.kind == "f" else min(bands.white, 65535)

    def in_bytes(values: NDArray[Any]) -> NDArray[Any]:
        if values.dtype == np.uint8 and white == 255:
            return values
        return np.asarray(np.nan_to_num(values.astype(np.float32).clip(0, white) * (255 / white) + 0.5))

    planes = np.full((4, *strip.channels.shape[1:]), 255, np.uint8)  # so that each channel is contiguous
    planes[:3] = in_bytes(bands.colours(strip))
    if strip.alpha is not None:
        planes[3] = in_bytes(strip.alpha)
    if strip.valid is not None:
        planes *= strip.valid
    return np.moveaxis(planes, 0, -1)


def _coarse_colours(pixels: NDArray[np.uint8]) -> Indices:
    """Return a number for each pixel's colour, from five bits of each channel."""
    red, green, blue = ((pixels[..., each] >> 3).astype(np.uint16) for each in range(3))
    return np.asarray(red << 10 | green << 5 | blue)


def _flat_colours(sample: NDArray[np.uint8]) -> list[Colour]:
    """Return the main colours of pixels (n, 4), commonest first, or none if they are not painted flat."""
    solid = sample[sample[:, 3] > 127]
    coarse = _coarse_colours(solid)
    counts = np.bincount(coarse, minlength=1)
    main = [
        each for each in np.argsort(-counts)[:_MAX_FLAT_COLOURS] if counts[each] > _MAIN_SHARE * len(solid)
    ]
    colours: list[Colour] = []
    for each in main:
        red, green, blue = np.median(solid[coarse == each, :3], axis=0).astype(int).tolist()
        colours.append((red, green, blue))
    share = counts[main].sum() / max(len(solid), 1)
    # Weights add up to white or less, as the pure colours do. Only their blends tell them from paint.
    could_be_weights = all(abs(sum(each) - 255) < 12 or sum(each) < 12 for each in colours)
    has_blends = share < 0.995 or any(12 < max(each) < 243 for each in colours)
    return [] if share < _MIN_FLAT_SHARE or (could_be_weights and has_blends) else colours


def _nearest_colour(bands: Bands, colours: list[Colour]) -> Callable[[Strip], Indices]:
    """Return a function that gives each pixel of a strip the index of the nearest of some colours."""
    every = np.stack(np.meshgrid(*[np.arange(4, 256, 8)] * 3, indexing="ij"), axis=-1).reshape(-1, 3)
    nearest = np.argmin([np.square(every - each).sum(axis=1) for each in colours], axis=0).astype(np.uint16)

    def convert(strip: Strip) -> Indices:
        pixels = _as_rgba(bands, strip)
        return np.where(pixels[..., 3] > 127, nearest[_coarse_colours(pixels)], np.uint16(NO_DATA))

    return convert


def _weights(bands: Bands, window: Window, kinds: dict[str, str]) -> Classes:
    """Read a splat map whose channels weigh these kinds. What they leave over is left to the biome."""
    shifts = np.arange(0, 16, 4, dtype=np.uint16)

    def convert(strip: Strip) -> Indices:
        steps = (_as_rgba(bands, strip).astype(np.uint16) + 8) // (255 // _WEIGHT_STEPS)
        if strip.alpha is None:
            steps[..., 3] = 0
        return np.asarray(np.bitwise_or.reduce(steps << shifts, axis=-1))

    by_channel = np.array([shares_of(kinds.get(each, {})) for each in CHANNELS])
    by_channel[0] += shares_of(kinds.get(GREY, {}))
    shares = (np.arange(NO_DATA + 1)[:, None] >> shifts & _WEIGHT_STEPS) / _WEIGHT_STEPS @ by_channel
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1)
    words = ", ".join(f"{channel} as {kind}" for channel, kind in kinds.items())
    return Classes(_read(bands, window, convert), shares.astype(np.float32), True, f"weights ({words})")
