"""A camera anywhere within the world's limit gets a frame for a bounded amount of work."""

from dataclasses import replace

import pytest

from terrain_demo.base.geometry import WORLD_LIMIT
from terrain_demo.quality import QUALITIES
from terrain_demo.terrain.heightfield import height_at
from tests.support import lands
from tests.support.camera import BARE

POSES = [
    (0, 0, WORLD_LIMIT, 0, -90),
    (0, 0, -WORLD_LIMIT, 0, 90),
    (WORLD_LIMIT, -WORLD_LIMIT, WORLD_LIMIT, 0, -15),
]
SMALL = {"screen_width": 64, "screen_heigth": 36}


@pytest.mark.parametrize("view_distance", [None, 10, WORLD_LIMIT])
@pytest.mark.parametrize("is_endless", [True, False])
def test_a_camera_at_the_limit_needs_few_tiles(camera, world_of, is_endless, view_distance):
    land = world_of("seed: 1") if is_endless else lands.hills()
    shot = camera(land, view_distance=view_distance, **BARE, **SMALL)
    for pose in POSES:
        for shot.settings.fov, live in ((5, True), (140, True), (60, False)):
            report = shot.draw(pose, live)
        assert report.settled
    assert shot.engine.tile_count < 100


def test_leaping_about_until_every_page_is_held(camera, world_of, monkeypatch):
    monkeypatch.setitem(QUALITIES, "low", replace(QUALITIES["low"], page_slots=40))
    shot = camera(world_of("seed: 1"), quality="low", view_distance=100, draw_props=False, **BARE, **SMALL)
    for leap in range(14):
        shot.draw((5120.0 * leap, 0, float(height_at(shot.engine.land, 5120.0 * leap, 0.0)) + 20, 0, -20))
    assert not shot.engine.loaded.scene.tree.free_pages
    assert shot.draw((0, 5000, float(height_at(shot.engine.land, 0, 5000)) + 50, 0, -90)).draw_list.triangles
