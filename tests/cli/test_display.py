"""Films and timedemos are not limited by the display's size or its refresh rate."""

import numpy as np
import pytest
from PIL import Image

from tests.support import lands
from tests.support.program import NO_DRAWING, run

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
    done = run(
        folder,
        "bench",
        "hills.npy",
        "--size=64x48",
        "--frames=3",
        module="telling",
        DISPLAY=display,
        **NO_DRAWING,
    )
    assert done.returncode == 0, done.stderr
    assert "vsync False" in done.stdout and "vsync True" not in done.stdout and "capped" not in done.stdout
