"""A frame that cannot be built leaves nothing behind, and goes on once the cause is mended."""

import multiprocessing
import threading

import numpy as np
import pytest

from terrain_demo import scene
from terrain_demo.base.errors import UserError
from terrain_demo.render import renderer
from terrain_demo.render.gl import device
from tests.support import lands
from tests.support.camera import BARE

POSE = (100, 100, 300, 45, -20)


@pytest.fixture
def devices(monkeypatch):
    """All that renderers make."""
    made = []
    monkeypatch.setattr(renderer, "Device", lambda *parts: made.append(device.Device(*parts)) or made[-1])
    return made


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [("screen_width", 100_000, "pixels a side"), ("texture_budget_mb", 0.01, "TEXTURE_BUDGET_MB")],
)
def test_a_refused_rebuild_leaks_nothing_and_can_be_taken_back(camera, devices, name, value, message):
    threads = set(threading.enumerate())
    shot = camera(lands.flat(), **BARE)
    before, usual = shot.picture(POSE), getattr(shot.settings, name)
    setattr(shot.settings, name, value)
    with pytest.raises(UserError, match=message):
        shot.engine.change_world(shot.engine.world)
    assert [each.object_count for each in devices] == [0, 0]
    assert set(threading.enumerate()) <= threads
    setattr(shot.settings, name, usual)
    assert np.array_equal(shot.picture(POSE), before)


def test_a_scene_that_fails_leaves_no_worker(camera, world_of, monkeypatch):
    def fail(*_):
        raise MemoryError

    before = set(multiprocessing.active_children())
    monkeypatch.setattr(scene, "PropMeshes", fail)
    with pytest.raises(MemoryError) as _held:  # as whoever reports an error holds it, and all that it saw
        camera(world_of("seed: 2"))
    assert set(multiprocessing.active_children()) <= before


def test_a_refused_size_can_be_taken_back(camera):
    shot = camera(lands.flat(), **BARE)
    before = shot.picture(POSE)
    shot.settings.screen_width = 100_000
    with pytest.raises(UserError, match="pixels a side"):
        shot.draw(POSE)
    shot.settings.screen_width = 320
    assert np.array_equal(shot.picture(POSE), before)
