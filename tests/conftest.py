import gc
import os
import signal
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from terrain_demo.assets.textures.folders import Source
from terrain_demo.assets.textures.texture import Texture
from terrain_demo.base.folders import SHIPPED
from terrain_demo.engine import Engine
from terrain_demo.render.gl.context import offscreen_context
from terrain_demo.settings import Settings
from terrain_demo.world.world import World, open_world
from tests.support.camera import Camera
from tests.support.program import x_server

# No test, and no program that one starts, may ask a real service. These replace the built-in addresses.
for service in ("ELEVATION", "COVER", "IMAGERY", "PLACES", "SOURCES"):
    os.environ[f"TERRAIN_DEMO_{service}_URL"] = "none"
os.environ["no_proxy"] = f"127.0.0.1,{os.environ.get('no_proxy', '')}"
# Our pictures are small, so llvmpipe would spend longer in optimising a shader than that saves.
os.environ.setdefault("GALLIVM_PERF", "nopt")
# Or each program that a test starts would compile all our modules again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["PYTHONPATH"] = str(SHIPPED)  # so that those programs find this checkout from any folder


def pytest_collection_finish():
    gc.freeze()  # so that no collection has to look through the tests themselves


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's own caches and state. Workers share tiles and shaders."""
    run = tmp_path_factory.getbasetemp()
    cache = (run.parent if "PYTEST_XDIST_WORKER" in os.environ else run) / "cache"
    cache.mkdir(exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(cache))
        patch.setenv("MESA_SHADER_CACHE_DIR", str(cache))  # even for a test that has a cache of its own
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session", autouse=True)
def shipped_textures_are_decoded_once():
    """Hundreds of engines need the same ones, and no test changes those files."""
    load, chains = Texture.load, {}

    def load_once(texture, level):
        files = tuple(each.file() if isinstance(each, Source) else Path() for each in texture.images)
        if not all(file.is_relative_to(SHIPPED / "data") for file in files):
            return load(texture, level)
        if (key := (texture.role, files, level)) not in chains:
            chains[key] = load(texture, level)
        return chains[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Texture, "load", load_once)
        yield


@pytest.fixture(scope="session", autouse=True)
def hears_ctrl_c():
    """Run as a background job, the tests would hand their deafness on to the programs that they start."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def built_in():
    return open_world(None, Settings())


@pytest.fixture
def world_of(tmp_path):
    """Opens a world file with the given text."""

    def make(text, **changes):
        (tmp_path / "world.yaml").write_text(text, encoding="utf-8")
        return open_world(tmp_path / "world.yaml", Settings(**changes))

    return make


@pytest.fixture(scope="session")
def context():
    return offscreen_context()


@pytest.fixture
def camera(context):
    """Makes a Camera on a heightmap or a world, with settings by name. Any GL error fails the test."""
    with ExitStack() as frames, context:

        def make(land, **changes):
            settings = Settings(**{"screen_width": 320, "screen_heigth": 180, "draw_stats": False, **changes})
            world = land if isinstance(land, World) else World.of_map(land)
            return Camera(frames.enter_context(closing(Engine(context, world, settings))), settings)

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
    with x_server("800x600") as server:
        yield server.name
