"""Faults that users of other terrain tools report, which lie between the parts."""

import numpy as np
import pytest
from PIL import Image

from terrain_demo.base.geometry import Pose
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.flight import CLEARANCE
from terrain_demo.camera.free_flight import FreeFlight
from terrain_demo.terrain.edits import Edit
from tests.support import lands
from tests.support.camera import BARE
from tests.support.program import run

TELLING_SCREEN = """import sys, time
from terrain_demo.cli import main
from terrain_demo.app.screen import Screen
show, sleep = Screen.show, time.sleep
Screen.show = lambda screen, renderer: print("vsync", screen.window.vsync) or show(screen, renderer)
time.sleep = lambda seconds: print("capped") if seconds > 0.2 else sleep(seconds)
raise SystemExit(main(sys.argv[1:]))
"""


@pytest.fixture
def folder(tmp_path):
    np.save(tmp_path / "hills.npy", lands.fractal((33, 33), 60))
    (tmp_path / "down.pth").write_text("keys: [{t: 0, at: [160, 160, 90], heading: 0, pitch: -90}]")
    (tmp_path / "terrain.cfg").write_text('PATH "down.pth"\nTEXTURE_0 0\nDRAW_SKY 0\nVSYNC 1\nMAX_FPS 1\n')
    return tmp_path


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


def test_a_full_hd_film_on_a_smaller_screen_is_drawn_to_every_corner(folder, display):
    words = ["video", "hills.npy", "-o", "film", "--size=1920x1080", "--frames=1", "--antialias=1"]
    done = run(
        folder, *words, "--set=DEBUG_VIEW=material", "--set=FOG=0", "--set=V_SHADING=0", DISPLAY=display
    )
    assert done.returncode == 0, done.stderr
    picture = np.asarray(Image.open(folder / "film" / "frame-000000.png"), int)
    assert picture.shape == (1080, 1920, 3)
    assert np.ptp(picture[540, 960]) > 30 and (picture[::1079, ::1919] == picture[540, 960]).all()


def test_a_timedemos_window_has_neither_the_cfgs_vsync_nor_its_cap(folder, display):
    (folder / "telling.py").write_text(TELLING_SCREEN)
    done = run(folder, "bench", "hills.npy", "--size=64x48", "--frames=3", module="telling", DISPLAY=display)
    assert done.returncode == 0, done.stderr
    assert "vsync False" in done.stdout and "vsync True" not in done.stdout and "capped" not in done.stdout
