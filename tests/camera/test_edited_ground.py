"""Culling and collisions follow edits that take the ground far outside its first bounds."""

import numpy as np
import pytest

from terrain_demo.base.geometry import Pose
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.free_flight import FreeFlight
from terrain_demo.camera.path import CLEARANCE
from terrain_demo.terrain.edits import Edit
from tests.support import lands
from tests.support.camera import BARE


def test_looking_up_at_a_raised_peak_and_flying_into_a_pit(camera):
    shot = camera(lands.flat((257, 257)), **BARE, screen_width=160, screen_heigth=90)
    world, poses = shot.engine.world, [(1280, 700, 110, 0, 45), (1280, 500, -80, 0, 30)]
    assert np.isinf(shot.depth(poses[0])).all()  # so the tiles' bounds are first those of a plain
    world.history.add(
        [Edit("raise", 1280, 1280, 300, 500), Edit("crater", 1280, 500, 200, 200)], with_blast=False
    )
    culled = [shot.picture(pose) for pose in poses]
    assert all(np.isfinite(shot.depth(pose)).mean() > 0.03 for pose in poses)
    shot.settings.cull = shot.settings.occlusion = False
    assert np.array_equal(culled, [shot.picture(pose) for pose in poses])

    for y, ground in ((1280, 600), (500, -100)):
        flight = FreeFlight(Pose((1280, y, 700), 0, -90), world.solids)
        poses = [flight.step(0.5, Controls(lift=-1, fast=True), 3) for _ in range(12)]
        assert poses[-1].position[2] == pytest.approx(ground + CLEARANCE, abs=0.1)
