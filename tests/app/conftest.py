from contextlib import ExitStack, closing

import numpy as np
import pytest

from tests.support import lands
from tests.support.program import EASTWARD, Window


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    np.save(tmp_path / "hills.npy", lands.fractal((129, 129), 150))
    (tmp_path / "east.pth").write_text(EASTWARD)
    (tmp_path / "terrain.cfg").write_text(
        'SCREEN_WIDTH 400\nSCREEN_HEIGTH 300\nPATH "east.pth"\nTEXTURE_0 0\nMUSIC "none"\nMAX_FPS 30\n'
    )
    return tmp_path


@pytest.fixture
def start(folder, display):
    with ExitStack() as windows:

        def open_window(*words, land="hills.npy"):
            window = windows.enter_context(closing(Window(folder, display, land, *words)))
            window.wait_until_flying()
            return window

        yield open_window
