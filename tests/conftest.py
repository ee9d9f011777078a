import os
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from terrain_demo.frame import Frame
from terrain_demo.gl.context import offscreen_context
from terrain_demo.settings import Settings
from tests.support.camera import Camera


@pytest.fixture(scope="session")
def context():
    return offscreen_context()


@pytest.fixture
def camera(context):
    """Makes a Camera on a land, with settings by name. Any GL error fails the test."""
    with ExitStack() as frames, context:

        def make(land, **changes):
            settings = Settings(**{"screen_width": 320, "screen_heigth": 180, "draw_stats": False, **changes})
            return Camera(frames.enter_context(closing(Frame(context, land, settings))), settings)

        yield make
        frames.close()
        assert context.error == "GL_NO_ERROR"


@pytest.fixture(scope="session")
def samples():
    if not (folder := os.environ.get("TERRAIN_DEMO_SAMPLES")):
        pytest.skip("TERRAIN_DEMO_SAMPLES is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def display():
    """The name of a private X display."""
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"],
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()
