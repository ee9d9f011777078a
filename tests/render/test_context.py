"""Choosing an EGL device, and drawing with no more than OpenGL 3.3."""

from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
from glcontext import egl
from PIL import Image

from terrain_demo.base.errors import UserError
from terrain_demo.render.gl import context as module
from tests.support.program import run

BROKEN, SOFTWARE = None, "llvmpipe (LLVM 15)"


@pytest.fixture
def open_among(monkeypatch):
    """Returns the name of the device that is opened, out of some made-up ones."""

    def open_device(names, wanted=""):
        state = SimpleNamespace(current=None, open=[])

        def create_context(version, device_index, **_):
            if device_index >= len(names):  # glcontext's own error
                egl.create_context(libgl="libGL.so.1", libegl="libEGL.so.1", device_index=999)
            if names[device_index] is BROKEN:
                raise Exception("eglInitialize failed (0x3001)")
            made = state.current = MagicMock(info={"GL_RENDERER": names[device_index]})
            made.release = lambda: state.open.remove(made)
            made.mglo.__enter__ = lambda _: setattr(state, "current", made)
            state.open.append(made)
            return made

        monkeypatch.setattr(module.moderngl, "create_context", create_context)
        monkeypatch.setenv("TERRAIN_DEMO_EGL_DEVICE", wanted)
        context = module.offscreen_context()
        assert state.open == [context] == [state.current]
        return context.info["GL_RENDERER"]

    return open_device


@pytest.mark.parametrize(
    ("names", "wanted", "opened"),
    [
        ([BROKEN, SOFTWARE], "", SOFTWARE),
        ([SOFTWARE, BROKEN, "Radeon", "GeForce"], "", "Radeon"),
        ([SOFTWARE, "softpipe"], "", SOFTWARE),
        (["Radeon 2", SOFTWARE, "GeForce"], "2", "GeForce"),
        (["Radeon", "GeForce", SOFTWARE], "geforce", "GeForce"),
        (["Radeon", SOFTWARE], "llvmpipe", SOFTWARE),
    ],
)
def test_a_gpu_comes_first_unless_another_device_is_named(open_among, names, wanted, opened):
    assert open_among(names, wanted) == opened


def test_a_refusal_lists_the_devices(open_among):
    with pytest.raises(
        UserError, match=r"is '0', but .*\ndevice 0: eglInitialize failed.*\ndevice 1: Radeon$"
    ):
        open_among([BROKEN, "Radeon"], "0")
    with pytest.raises(module.NoOpenGL, match=r"device 0: eglInitialize.*device 1: eglInitialize"):
        open_among([BROKEN, BROKEN])
    with pytest.raises(module.NoOpenGL):
        open_among([])


def test_props_and_16_bit_colour_need_nothing_from_opengl_es(tmp_path):
    np.save(tmp_path / "flat.npy", np.zeros((33, 33)))
    (tmp_path / "w.yaml").write_text("map: {file: flat.npy}\nprops: [{model: farm, at: [150, 150]}]")
    words = (
        "shot w.yaml -o a.png --size 96x64 --camera=150,60,30,0,-10 --set SCREEN_DEPTH=16 --set TEXTURE_0=0"
    )
    strict = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_EXTENSION_OVERRIDE": "-GL_ARB_ES2_compatibility"}
    done = run(tmp_path, *words.split(), **strict)
    assert done.returncode == 0, done.stderr
    with Image.open(tmp_path / "a.png") as picture:
        assert 8 < len(np.unique(np.asarray(picture)[..., 0])) <= 32
