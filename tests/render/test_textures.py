"""The texture cache in the frame loop, on real GL."""

import ctypes
import shutil
import time

import numpy as np
import pytest
from PIL import Image

from terrain_demo.base.folders import SHIPPED
from terrain_demo.base.geometry import Pose
from terrain_demo.settings import Settings
from terrain_demo.world.world import open_world
from tests.support import lands
from tests.support.program import eventually

# A wall 10 m square that faces south-west, into the sun.
WALL = (
    "v -5 0 0\nv 5 0 0\nv 5 10 0\nv -5 10 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl wall\nf 1/1 2/2 3/3 4/4\n"
)
WORLD = """seed: 1
land: {height: 0, hills: 0, mountains: 0, tree_line: -900}
materials: mine.yaml
props: [{model: wall.obj, at: [0, 0], height: 500, heading: 60}]
"""
MIDDLE = np.s_[50:130, 120:200]


def facing(distance):
    return Pose((-distance * 0.866, -distance * 0.5, 505), 60, 0)


@pytest.fixture
def wall(tmp_path, world_of, camera):
    (folder := tmp_path / "textures" / "LOD1").mkdir(parents=True)
    (tmp_path / "wall.obj").write_text(WALL)
    stripes = np.tile(np.arange(256) // 4 % 2, (256, 1))
    Image.fromarray(np.uint8(stripes * 220)).save(folder / "stripes.png")
    Image.new("L", (256, 256), 150).save(folder / "grey.png")

    def make(maps, **settings):
        (tmp_path / "mine.yaml").write_text(f"materials:\n  wall: {{{maps}}}\n")
        return camera(world_of(WORLD), view_distance=400, shadows=False, draw_sky=False, **settings)

    return make


def test_a_texture_sharpens_on_approach_and_is_freed_afterwards(wall):
    shot = wall("colour: stripes.png", texture_timeout=0.05)
    engine, texture = shot.engine, shot.engine.world.materials["wall"].colour
    exists = ctypes.CFUNCTYPE(ctypes.c_ubyte, ctypes.c_uint)(
        engine.renderer.device.context.mglo._context.load_opengl_function("glIsTexture")
    )
    shot.draw(facing(300))
    assert engine.textures.entries[texture].level == 5
    assert shot.picture(facing(9), live=True)[MIDDLE].std() < 20
    eventually(lambda: shot.picture(facing(9), live=True)[MIDDLE].std() > 50)
    name = engine.loaded.resources.store.finer[texture].object.glo
    assert engine.textures.entries[texture].level == 1 and exists(name)

    time.sleep(0.06)
    eventually(lambda: shot.draw(facing(300), live=True) and engine.textures.entries[texture].level == 5)
    assert not exists(name)


def test_texture_lod_limits_it_and_the_debug_view_shows_the_level(wall):
    shot = wall("colour: stripes.png", texture_lod=5)
    assert shot.picture(facing(9))[MIDDLE].std() < 20
    shot.settings.debug_view = "texture"
    assert shot.picture(facing(9))[MIDDLE].mean(axis=(0, 1)).argmax() == 2
    shot.settings.texture_lod = 1
    assert shot.picture(facing(9))[MIDDLE].mean(axis=(0, 1)).argmax() == 0


def test_a_settled_frame_is_the_same_whatever_was_loaded_before(wall):
    shot = wall("colour: stripes.png")
    first = shot.picture(facing(70))
    shot.draw(facing(6))
    assert np.array_equal(shot.picture(facing(70)), first)


def test_normal_and_specular_maps_are_used_the_right_way_up(wall, tmp_path):
    for name, colour in {"up": (128, 210, 225), "down": (128, 46, 225), "gloss": (200,) * 3}.items():
        Image.new("RGB", (8, 8), colour).save(tmp_path / "textures" / "LOD1" / f"{name}.png")
    plain, up, down, glossy = (
        wall(f"colour: grey.png, {more}", time_of_day=16).picture(facing(9))[MIDDLE].mean()
        for more in ("", "normal: up.png", "normal: down.png", "specular: gloss.png")
    )
    assert down + 25 < plain < up + 5
    assert glossy > plain + 2


@pytest.mark.parametrize("name", ["absent.png", "cut.png"])
def test_a_missing_or_damaged_texture_draws_a_placeholder_and_warns_once(wall, tmp_path, capsys, name):
    folder = tmp_path / "textures" / "LOD1"
    (folder / "cut.png").write_bytes((folder / "stripes.png").read_bytes()[:80])
    shot = wall(f"colour: {name}")
    shot.draw(facing(100))
    red, green, blue = shot.picture(facing(9))[MIDDLE].mean(axis=(0, 1))
    assert min(red, blue) > 2 * green
    assert capsys.readouterr().err.count(name) == 1


def test_pages_from_coarse_layers_are_painted_again(camera):
    pose = (1500, 1500, 420, 30, -60)
    sharp = camera(lands.hills()).picture(pose)
    shot = camera(lands.hills(), texture_budget_mb=1)
    assert np.abs(shot.picture(pose) - sharp).mean() > 1
    shot.settings.texture_budget_mb = 256
    eventually(lambda: shot.draw(pose, live=True).settled)
    assert np.array_equal(shot.picture(pose), sharp)


def test_the_ground_has_a_sheen_from_its_specular_maps(camera, tmp_path):
    shutil.copytree(SHIPPED / "data/textures", tmp_path / "textures")
    Image.new("L", (16, 16), 255).save(tmp_path / "textures/LOD1/gloss.png")
    text = (SHIPPED / "data/materials.yaml").read_text()
    (tmp_path / "mine.yaml").write_text(text.replace("ground/grass_specular.jpg", "gloss.png"))
    pictures = []
    for own in ("", "materials: mine.yaml"):
        (tmp_path / "w.yaml").write_text(
            f"seed: 1\nland: {{hills: 0, mountains: 0, tree_line: 20000}}\n{own}"
        )
        shot = camera(
            open_world(tmp_path / "w.yaml", Settings()), view_distance=300, draw_props=False, quality="medium"
        )
        pictures.append([shot.picture((0, 0, 160, heading, -30))[90:].mean() for heading in (258, 78)])
    towards_sun, away = np.subtract(*pictures[::-1])
    assert towards_sun > 3 and abs(away) < 1
