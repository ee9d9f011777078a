"""Walking in a real window, by real keys."""

import pytest

from terrain_demo.camera.path_file import read_path
from terrain_demo.camera.walker import EYE_HEIGHT
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.world.world import BUILT_IN
from tests.support.program import eventually


def test_in_at_the_castles_gate_and_off_again(start, folder, built_in):
    x, y, z = built_in.props[0].origin
    small = "SCREEN_WIDTH 200; SCREEN_HEIGTH 150; QUALITY low; VIEW_DISTANCE 500; SHADOWS 0"
    window = start("--exec", f"{small}; goto {x} {y - 50} {z + 300} 0 -60", land=BUILT_IN)
    window.xdotool("key", "g")
    eventually(lambda: window.title().endswith("on foot"))
    eye = float(height_at(built_in.land, x, y - 50)) + EYE_HEIGHT
    eventually(lambda: window.camera()[2] == pytest.approx(eye, abs=0.01))

    window.command("record gate")
    window.xdotool("keydown", "shift", "keydown", "w")
    eventually(lambda: window.camera()[1] > y - 24)
    window.xdotool("keyup", "w", "keyup", "shift")
    court = z + 0.3 + EYE_HEIGHT
    eventually(lambda: window.camera()[2] == pytest.approx(court, abs=0.01))
    window.xdotool("key", "f")
    eventually(lambda: window.title().endswith("free flight") and window.camera()[2] > court + 2)

    window.command("stop")
    path = read_path(folder / "gate.pth")
    assert path.clearance < 1 and path.keys[0].at[2] == pytest.approx(eye, abs=0.01)
