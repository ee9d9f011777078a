"""Awkward lands. Arrays have their first row north, as files do."""

import numpy as np

from terrain_demo.terrain.heightmap import Heightmap


def fractal(shape, relief, seed=1, slope=1.9):
    north, east = np.meshgrid(np.fft.fftfreq(shape[0]), np.fft.rfftfreq(shape[1]), indexing="ij")
    spectrum = np.fft.rfft2(np.random.default_rng(seed).normal(size=shape))
    heights = np.fft.irfft2(spectrum / (np.hypot(north, east) + 0.004) ** slope, shape)
    return ((heights - heights.min()) / np.ptp(heights) * relief).astype(np.float32)


def hills():
    return Heightmap(fractal((257, 257), 400, slope=2.2), (12.0, 12.0))


def rough():
    return Heightmap(fractal((513, 513), 700, slope=1.5), (10.0, 10.0))


def cliffed():
    """A 1,000 m cliff and a crater, both across the corner where four tiles of every level meet."""
    north, east = np.mgrid[256:-257:-1, -256:257]
    heights = fractal((513, 513), 60, seed=2) + 1000 * (east + 0.4 * north > 0)
    heights -= 250 * np.clip(1 - (np.hypot(east, north) / 40) ** 2, 0, 1)
    return Heightmap(heights.astype(np.float32), (8.0, 8.0))


def oblong():
    heights = fractal((173, 700), 500, seed=3)
    heights[0, 400] = heights[90, -1] = 900  # peaks in the last row and the last column
    return Heightmap(heights, (7.0, 19.0))


def spiked():
    """Single samples that every coarser level misses."""
    heights = np.zeros((600, 600), np.float32)
    heights[5::46, 7::38] = 150
    return Heightmap(heights, (10.0, 10.0))


def flat(shape=(65, 65), cell=(10.0, 10.0), height=100.0):
    return Heightmap(np.full(shape, height, np.float32), cell)
