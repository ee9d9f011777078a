import os

import pytest

from terrain_demo.render.gl.context import configure_mesa


@pytest.fixture
def environment(monkeypatch, tmp_path):
    """The variables of a process on Arm Linux that has not yet loaded Mesa."""
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    monkeypatch.setattr(os, "environ", {"XDG_CACHE_HOME": str(tmp_path)})
    return os.environ


def test_wide_vectors_get_a_shader_cache_of_their_own(environment, tmp_path):
    configure_mesa()
    configure_mesa()
    assert environment["LP_NATIVE_VECTOR_WIDTH"] == "256"
    assert environment["MESA_SHADER_CACHE_DIR"] == str(tmp_path / "terrain-demo" / "shaders")
    assert (tmp_path / "terrain-demo" / "shaders").is_dir()


def test_that_cache_goes_inside_a_folder_that_the_user_chose(environment, tmp_path):
    environment["MESA_SHADER_CACHE_DIR"] = str(tmp_path / "chosen")
    configure_mesa()
    assert environment["MESA_SHADER_CACHE_DIR"] == str(tmp_path / "chosen" / "terrain-demo")


def test_a_cache_that_cannot_be_made_is_turned_off(environment, tmp_path):
    (tmp_path / "terrain-demo").write_text("a file in the way")
    configure_mesa()
    assert environment["MESA_SHADER_CACHE_DISABLE"] == "true"


def test_a_width_that_the_user_chose_is_kept(environment):
    environment["LP_NATIVE_VECTOR_WIDTH"] = "128"
    configure_mesa()
    assert environment["LP_NATIVE_VECTOR_WIDTH"] == "128"
    assert "MESA_SHADER_CACHE_DIR" not in environment


def test_other_processors_keep_mesas_own_width(environment, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    configure_mesa()
    assert "LP_NATIVE_VECTOR_WIDTH" not in environment


@pytest.mark.parametrize("name", ["GALLIUM_DRIVER", "MESA_LOADER_DRIVER_OVERRIDE"])
def test_zink_keeps_mesas_own_width(environment, name):
    environment[name] = "zink"
    configure_mesa()
    assert "LP_NATIVE_VECTOR_WIDTH" not in environment
