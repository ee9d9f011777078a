"""A user's image is shown as it is, with light on it and nothing made up."""

import math

import numpy as np
import pytest
from PIL import Image

from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world

GREY, CLEAR = (180, 180, 180, 255), (0, 0, 0, 0)


@pytest.fixture
def draped(tmp_path):
    """Opens a flat map, 1,280 m across, under an image whose halves have the given colours."""

    def make(west, east):
        np.save(tmp_path / "flat.npy", np.full((129, 129), 100, np.float32))
        Image.fromarray(np.array([[west] * 32 + [east] * 32] * 64, np.uint8)).save(tmp_path / "drape.png")
        settings = Settings(drape=str(tmp_path / "drape.png"), cell_size=10, sea_level=-math.inf)
        return open_world(tmp_path / "flat.npy", settings)

    return make


@pytest.mark.parametrize("quality", ["low", "medium", "high"])
def test_a_plain_drape_on_flat_ground_is_even(camera, draped, quality):
    shot = camera(
        draped(GREY, GREY), quality=quality, fog=False, flares=False, screen_width=96, screen_heigth=96
    )
    towards_the_sun_and_away = [(640, 640, 102, heading, -40) for heading in (0, 90, 180, 270)]
    poses = [*towards_the_sun_and_away, (640, 640, 1100, 0, -90)]
    pixels = np.array([shot.picture(pose).reshape(-1, 3) for pose in poses])
    assert np.ptp(pixels[:4], axis=(0, 1)).max() <= 2 and np.ptp(pixels[4], axis=0).max() <= 2  # dither
    assert np.abs(pixels - 180).max() <= 7


def test_the_ground_keeps_its_detail_where_a_drape_is_clear(camera, draped):
    shot = camera(draped(GREY, CLEAR), fog=False, screen_width=96, screen_heigth=96)
    # From so near, a page's texel covers the picture, and all detail is the detail texture's.
    under_drape, bare = (shot.picture((x, 640, 100.4, 0, -90))[..., 1] for x in (300, 900))
    assert np.ptp(under_drape) <= 1
    assert np.abs(np.diff(bare)).mean() > 0.5
