"""What biomes, cover and made-up gullies look like."""

import numpy as np
import pytest

from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world
from tests.support.lands import fractal
from tests.support.maps import write

PLAIN = {"screen_width": 96, "screen_heigth": 96, "fog": False, "shadows": False, "draw_props": False}
PLAIN |= {"weather": "clear", "time_of_day": 14.0, "quality": "low"}


@pytest.fixture
def picture(camera, tmp_path):
    """Draws some heights from straight above their middle."""

    def draw(heights, altitude, cell=30.0, **settings):
        world = open_world(write(tmp_path / "a.npy", heights), Settings(cell_size=cell, **settings))
        middle = (len(heights) - 1) * cell / 2
        return camera(world, **PLAIN).picture((middle, middle, heights.mean() + altitude, 0, -90))

    return draw


def test_each_biome_has_its_own_colour(picture):
    heights = fractal((129, 129), 300)
    biomes = "temperate", "desert", "tropical", "arctic", "barren"
    temperate, desert, tropical, arctic, barren = (
        picture(heights, 2500, biome=each).mean(axis=(0, 1)) for each in biomes
    )
    assert desert[0] > 1.1 * desert[1] > 1.2 * desert[2]
    assert tropical[1] / tropical[0] > temperate[1] / temperate[0] > 1.1 * arctic[1] / arctic[0]
    assert np.ptp(barren) < 0.12 * barren.mean()


def test_each_kind_of_cover_shows(picture, tmp_path):
    cover = write(
        tmp_path / "a.png",
        np.array([[10, 80, 70], [30, 50, 60], [30, 30, 30]], np.uint8).repeat(9, 0).repeat(9, 1),
    )
    seen = picture(np.full((65, 65), 100.0), 1660, cover=str(cover)).reshape(3, 32, 3, 32, 3)
    (wood, water, snow), (grass, town, rock), _ = seen[:, 8:-8, :, 8:-8].mean(axis=(1, 3))
    assert wood[1] == wood.max() < 0.8 * grass[1] and grass[1] > 1.5 * grass[2] and water[2] > 1.5 * water[0]
    assert (
        snow.min() > 1.2 * rock.max()
        and np.ptp(town) < 0.3 * town.mean()
        and np.ptp(rock) < 0.15 * rock.mean()
    )


def test_gullies_run_down_a_coarse_slope_but_not_under_a_drape(picture, tmp_path, monkeypatch):
    ramp = np.tile(np.arange(65.0)[::-1, None] * 90 * 0.4, (1, 65))  # it rises to the north
    sand = str(write(tmp_path / "sand.png", np.full((4, 4, 3), (224, 208, 144), np.uint8)))
    grey = str(write(tmp_path / "grey.png", np.full((4, 4, 3), 128, np.uint8)))

    def gullies(heights, **settings):
        """Return what they add to the picture."""
        shown = picture(heights, 900, cell=90.0, **settings)
        with monkeypatch.context() as patch:
            patch.setattr("terrain_demo.render.surface_cache.pages._FINE_CELL", 1e3)
            patch.setattr("terrain_demo.render.surface_cache.pages._COARSE_CELL", 1e4)
            return (shown - picture(heights, 900, cell=90.0, **settings))[..., 1]

    added = gullies(ramp, cover=sand)
    down, across = (np.abs(np.diff(added[::3, ::3], axis=axis)).mean() for axis in (0, 1))
    assert added.std() > 4 and across > 1.5 * down
    assert not gullies(ramp * 0, cover=sand).any() and not gullies(ramp, drape=grey, biome="desert").any()
