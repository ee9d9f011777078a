"""The built-in land: ridged noise, without end."""

import numpy as np

from terrain_demo.geometry import Floats32, Ints
from terrain_demo.land.ground import Climate, Survey, TileKey, refined
from terrain_demo.land.noise import Noise


class EndlessLand:
    cell = (2.0, 2.0)
    samples = None
    climate = Climate(tree_line=650.0, snow_line=1000.0)
    view_distance = 25_000.0

    def __init__(self, seed: int) -> None:
        self._noise = Noise(seed)

    def heights(self, columns: Ints, rows: Ints) -> Floats32:
        x, y = np.broadcast_arrays(columns * self.cell[0], rows * self.cell[1])
        total = np.zeros(x.shape, np.float32)
        weight = np.clip(self._noise(x, y, 14_000.0) + 0.75, 0.2, 1)
        for octave in range(10):
            ridge = (1 - np.abs(self._noise(x, y, 5200 / 2.05**octave))) ** 2 * weight
            total += ridge * (800 / 2.15**octave)
            weight = np.clip(ridge * 1.7, 0, 1)
        return total

    def survey(self, key: TileKey, heights: Floats32) -> Survey:
        """An estimate: what lies between the samples is no rougher than what the next level up misses."""
        error = float(np.abs(refined(heights[::2, ::2]) - heights).max()) * 0.7
        return Survey(float(heights.min()) - error, float(heights.max()) + error, error)
