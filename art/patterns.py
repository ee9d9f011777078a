"""Tileable fields: noise, filters and warps. Lengths are in working pixels, frequencies per tile."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Field = NDArray[np.floating[Any]]
Colour = tuple[float, float, float]

SIZE = 1024  # twice the size of the files, which antialiases blades and the edges of stones
Y, X = np.indices((SIZE, SIZE), dtype=np.float32)
_CYCLES_X = np.fft.rfftfreq(SIZE, 1 / SIZE).astype(np.float32)[None, :]
_CYCLES_Y = np.fft.fftfreq(SIZE, 1 / SIZE).astype(np.float32)[:, None]


def noise(rng: Generator, low: float, high: float, roughness: float = 0.7, stretch: float = 1.0) -> Field:
    """Fractal noise of mean 0 and deviation 1, between two frequencies.

    Each octave is `roughness` times as strong as the last. A `stretch` above 1 draws it out along x.
    """
    cycles = np.maximum(np.hypot(_CYCLES_X * stretch, _CYCLES_Y), 0.01)
    band = np.exp(-((cycles / high) ** 2)) * smoothstep(0.5 * low, low, cycles)
    real, imaginary = rng.standard_normal((2, *cycles.shape), dtype=np.float32)
    spectrum = (real + 1j * imaginary) * band * cycles ** float(np.log2(roughness) - 1)
    return standardise(np.fft.irfft2(spectrum))


def billows(rng: Generator, cycles: float, octaves: int, roughness: float = 0.5) -> Field:
    """Rounded lumps with sharp creases between them; negated, sharp ridges."""
    total = np.zeros_like(X)
    for octave in range(octaves):
        frequency = cycles * 2**octave
        total += np.abs(noise(rng, frequency, 1.5 * frequency)) * roughness**octave
    return standardise(total)


def blur(field: Field, radius: float) -> Field:
    kernel = np.exp(-2 * (np.pi * radius / SIZE) ** 2 * (_CYCLES_X**2 + _CYCLES_Y**2))
    return np.fft.irfft2(np.fft.rfft2(field.astype(np.float32), norm="ortho") * kernel, norm="ortho")


def high_pass(field: Field, radius: float) -> Field:
    return field - blur(field, radius)


def warp(field: Field, right: Field | float, down: Field | float) -> Field:
    """The field, read at an offset from each pixel."""
    x, y = X + right, Y + down
    across, along = x - np.floor(x), y - np.floor(y)
    column, row = np.floor(x).astype(np.int32) % SIZE, np.floor(y).astype(np.int32) % SIZE
    padded = np.pad(field, (0, 1), mode="wrap")
    upper = padded[row, column] * (1 - across) + padded[row, column + 1] * across
    lower = padded[row + 1, column] * (1 - across) + padded[row + 1, column + 1] * across
    return np.asarray(upper * (1 - along) + lower * along)


def smoothstep(start: float, end: float, field: Field) -> Field:
    t = np.clip((field - start) / (end - start), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def standardise(field: Field) -> Field:
    return np.asarray((field - field.mean()) / field.std(), dtype=np.float32)


def equalise(field: Field) -> Field:
    """The field with its values spread evenly over 0 to 1."""
    ranks = np.empty(field.size, dtype=np.float32)
    ranks[np.argsort(field, axis=None)] = np.linspace(0, 1, field.size)
    return ranks.reshape(field.shape)


def mix(under: Field | Colour, over: Field | Colour, amount: Field) -> Field:
    """Blend two colours, or arrays of colours."""
    start, end = np.asarray(under, dtype=np.float32), np.asarray(over, dtype=np.float32)
    return start + (end - start) * np.clip(amount, 0, 1)[..., None]


def shade(colour: Field, change: Field) -> Field:
    """Lighten or darken colours: a change of 0.1 is about a tenth lighter."""
    return np.asarray(colour * np.exp(change)[..., None])
