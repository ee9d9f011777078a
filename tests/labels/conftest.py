import numpy as np
import pytest


@pytest.fixture
def valley(world_of, tmp_path):
    """Opens a map 2,560 m wide, with cones of 500 and 300 m on a plain at 100 m, and the given names."""

    def make(text="", **changes):
        x, y = np.meshgrid(*[np.arange(129) * 20.0] * 2)
        cones = [top - 0.8 * np.hypot(x - a, y - b) for a, b, top in ((1280, 1280, 500), (2100, 1900, 300))]
        np.save(tmp_path / "cones.npy", 100 + np.max([*cones, 0 * x], axis=0)[::-1])
        return world_of("map: {file: cones.npy, cell_size: 20, trees: no}\n" + text, **changes)

    return make
