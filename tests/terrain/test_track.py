import numpy as np
import pytest

from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.track import TrackedLand
from tests.support import lands

U = np.linspace(0, 1, 5000)
WINDING = np.column_stack([640 * U, 320 + 250 * np.sin(17 * U)])


def paint(land, corner, texel, side=64):
    return land.paint(np.array(corner, float), np.full(2, float(texel)), side)


@pytest.mark.parametrize("texel", [0.25, 8, 500])
def test_the_line_is_a_few_texels_wide_at_every_level_and_soft_at_its_edges(texel):
    land = TrackedLand(lands.flat(), np.array([(-1e5, 10.2 * texel), (1e5, 10.2 * texel)]))
    alpha = paint(land, (0, 0), texel)[..., 3] / 255
    assert (alpha == alpha[:, :1]).all() and 3 < alpha[:, 0].sum() < 4.5
    assert np.average(np.arange(64) + 0.5, weights=alpha[:, 0]) == pytest.approx(10.2, abs=0.05)


def test_pages_join_without_a_seam():
    land = TrackedLand(lands.flat(), WINDING)
    parts = [np.hstack([paint(land, (x, y), 5) for x in (0, 320)]) for y in (0, 320)]
    assert np.abs(np.vstack(parts).astype(int) - paint(land, (0, 0), 5, 128)).max() <= 1


def test_nothing_is_painted_away_from_the_track_or_across_a_gap():
    track = np.array([(0, 0), (900, 900), (np.nan, np.nan), (900, 2000), (900, 3000)])
    land = TrackedLand(lands.flat(), track)
    assert paint(land, (700, 0), 1) is None and paint(land, (870, 1500), 1) is None
    assert paint(land, (870, 2500), 1) is not None


def test_it_lies_over_the_inner_paint():
    class Draped(Heightmap):
        def paint(self, corner, texel, side):
            return np.full((side, side, 4), (0, 0, 200, 128), np.uint8)

    land = TrackedLand(Draped(np.zeros((2, 2), np.float32), (1.0, 1.0)), np.array([(0, 10.5), (99, 10.5)]))
    page = paint(land, (0, 0), 1)
    assert page[30, 5].tolist() == paint(land, (0, 500), 1)[0, 0].tolist() == [0, 0, 200, 128]
    assert page[10, 5].tolist() == [255, 160, 20, 255]
    assert 128 < page[12, 5, 3] < 255 and 0 < page[12, 5, 2] < 200


@pytest.mark.parametrize("height", [150, 2500])
def test_it_shows_in_the_picture_from_near_and_far(camera, height):
    land = TrackedLand(lands.flat((257, 257)), np.array([(1280.0, 0), (1280, 2560)]))
    red, _, blue = camera(land, fog=False).picture((1280, 1280, 100 + height, 0, -90)).transpose(2, 0, 1)
    columns = np.nonzero(red - blue > 110)[1]
    assert len(columns) > 150 and np.abs(columns - 159.5).max() < 8
