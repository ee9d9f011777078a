"""Rebuilding a scene: the old picture stays until the new is sharp, and a failure leaves nothing behind."""

import threading
import time

import numpy as np
import pytest

from terrain_demo import scene, scene_loader
from terrain_demo.base.errors import UserError
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.world.world import World
from tests.support import lands
from tests.support.camera import BARE

POSE = (100, 100, 300, 45, -20)
DOWN = (320, 320, 300, 0, -90)


def fail(*_):
    raise MemoryError


def live_until(shot, pose, is_done):
    """The pictures of live frames, up to the first that is done."""
    pictures, deadline = [shot.picture(pose, live=True)], time.monotonic() + 60
    while not is_done():
        assert time.monotonic() < deadline
        pictures.append(shot.picture(pose, live=True))
    return pictures


def test_a_live_reload_shows_the_old_land_until_the_new_is_sharp(camera):
    shot = camera(lands.flat(), **BARE)
    shot.draw(DOWN)
    shot.engine.change_world(World.of_map(lands.flat(height=150.0)), keeps_picture=True)
    depths = []
    while shot.engine.is_rebuilding:
        depths.append(round(float(shot.depth(DOWN, live=True)[90, 160])))
        assert shot.report.full_detail or shot.engine.is_rebuilding
    assert len(depths) > 1 and depths == [200] * (len(depths) - 1) + [150]


@pytest.mark.parametrize(("name", "value"), [("shadows", False), ("fog", False), ("wireframe", True)])
def test_a_changed_setting_goes_from_one_whole_picture_to_the_other(camera, name, value):
    shot, new = camera(lands.hills()), camera(lands.hills(), **{name: value}).picture(POSE)
    old = shot.picture(POSE)
    setattr(shot.settings, name, value)
    pictures = live_until(shot, POSE, lambda: np.abs(shot.engine.picture() - new).mean() < 0.1)
    assert np.abs(old - new).mean() > 0.2
    assert all(np.abs(each - old).mean() < 0.1 for each in pictures[:-1])


def test_a_leap_keeps_the_last_picture_until_there_is_land_to_draw(camera, world_of):
    shot = camera(world_of("seed: 2"), **BARE, view_distance=500)
    before, far_away = shot.picture((0, 0, 900, 0, -60)), (90_000, 0, 900, 0, -60)
    assert np.array_equal(shot.picture(far_away, live=True), before)
    assert not shot.report.full_detail
    live_until(shot, far_away, lambda: shot.report.full_detail)
    assert shot.view.pose.position[0] == 90_000


@pytest.mark.parametrize("is_live", [False, True])
def test_a_rebuild_that_fails_leaks_nothing_and_keeps_the_old_scene(camera, monkeypatch, is_live):
    shot = camera(lands.flat(), **BARE)
    before, world, device = shot.picture(POSE), shot.engine.world, shot.engine.renderer.device
    objects = device.object_count
    monkeypatch.setattr(scene_loader, "Instruments", fail)  # the last part to be made
    with pytest.raises(MemoryError):
        shot.engine.change_world(World.of_map(lands.flat(height=5.0)), keeps_picture=is_live)
        live_until(shot, POSE, lambda: not shot.engine.is_rebuilding)
    assert device.object_count == objects and shot.engine.world is world
    assert np.array_equal(shot.picture(POSE), before)


def test_a_scene_that_fails_leaves_no_worker(camera, world_of, monkeypatch):
    camera(lands.flat())  # so that the kernels are compiled
    before = set(threading.enumerate())
    monkeypatch.setattr(scene, "PropMeshes", fail)
    with pytest.raises(MemoryError) as _held:  # as whoever reports an error holds it, and all that it saw
        camera(world_of("seed: 2"))
    assert set(threading.enumerate()) <= before


def test_a_refused_size_can_be_taken_back(camera):
    shot = camera(lands.flat(), **BARE)
    before = shot.picture(POSE)
    shot.settings.screen_width = 100_000
    with pytest.raises(UserError, match="pixels a side"):
        shot.draw(POSE)
    shot.settings.screen_width = 320
    assert np.array_equal(shot.picture(POSE), before)


def test_a_leap_while_the_grounds_textures_are_loading_does_not_freeze_the_picture(camera, world_of):
    shot = camera(world_of("seed: 2"), view_distance=500, draw_props=False)
    shot.draw((0, 0, 30_000, 0, -60))
    for _ in range(3):  # low down, the pages need finer textures
        shot.draw((0, 0, float(height_at(shot.engine.land, 0, 0)) + 3, 0, -60), live=True)
    live_until(shot, (90_000, 0, 900, 0, -60), lambda: shot.view.pose.position[0] == 90_000)


def test_a_reload_that_is_taken_back_never_reaches_the_screen(camera):
    shot = camera(lands.flat(), **BARE)
    before, world = shot.picture(DOWN), shot.engine.world
    shot.engine.change_world(World.of_map(lands.flat(height=150.0)), keeps_picture=True)
    shot.draw(DOWN, live=True)
    shot.engine.change_world(world, keeps_picture=True)
    for _ in range(150):
        assert np.array_equal(shot.picture(DOWN, live=True), before)
    assert shot.engine.loaded.scene.world is world


def test_the_render_scale_sizes_the_world_and_not_the_picture(camera):
    whole = camera(lands.hills()).picture(POSE)
    for scale, size in ((0.5, (160, 90)), (2.0, (640, 360))):
        shot = camera(lands.hills(), render_scale=scale)
        assert 0 < np.abs(shot.picture(POSE) - whole).mean() < 10
        assert shot.view.size == size
