from types import SimpleNamespace

import pytest

from terrain_demo.base.geometry import Pose
from terrain_demo.live.warm_up import WarmUp

pytestmark = pytest.mark.quick

BLURRED, SHARP = (SimpleNamespace(full_detail=each, loading_seconds=1.0) for each in (False, True))


def test_the_path_waits_for_its_first_sharp_picture_and_never_again():
    warm_up = WarmUp(is_software=True)
    warm_up.note(BLURRED, 1.2, is_first=True)
    warm_up.step(3)
    assert warm_up.holds_path
    warm_up.note(SHARP, 1.2, is_first=False)
    assert warm_up.holds_path  # or that long frame would be flown in one leap
    warm_up.step(1.2)
    warm_up.note(BLURRED, 1.2, is_first=True)  # as after a reload
    warm_up.note(SHARP, 1.2, is_first=False)
    assert not warm_up.holds_path


def test_a_picture_that_stays_blurred_holds_nothing_up_for_long():
    warm_up = WarmUp(is_software=True)
    warm_up.note(BLURRED, 1.2, is_first=True)
    warm_up.step(11)
    assert not warm_up.holds_path
    assert warm_up.timeout(is_first=False, is_in_use=False) > 0
    warm_up.step(10)
    assert warm_up.timeout(is_first=False, is_in_use=False) == 0


def test_only_a_slow_renderer_that_is_left_alone_waits_for_tiles():
    warm_up = WarmUp(is_software=True)
    warm_up.note(BLURRED, 1.2, is_first=True)
    assert warm_up.timeout(is_first=False, is_in_use=True) == 0
    warm_up.note(BLURRED, 1.005, is_first=False)
    assert warm_up.timeout(is_first=False, is_in_use=False) == 0


def test_a_gpus_slow_first_frame_does_not_make_the_second_wait():
    warm_up = WarmUp(is_software=False)
    warm_up.note(BLURRED, 1.2, is_first=True)
    assert warm_up.timeout(is_first=False, is_in_use=False) == 0
    warm_up.note(BLURRED, 1.2, is_first=False)
    assert warm_up.timeout(is_first=False, is_in_use=False) > 0


def test_a_frame_that_waits_takes_in_textures_as_well_as_tiles(camera, world_of):
    shot = camera(world_of("seed: 1"), quality="low", view_distance=300, screen_width=64, screen_heigth=36)
    pose = Pose((0, 0, 260), 0, -50)
    assert not shot.draw(pose, live=True).full_detail
    assert shot.engine.draw_live(pose, shot.settings.size, timeout=60).full_detail
