"""Each drawing setting changes the picture or the GL state in the way that it says."""

import ctypes

import numpy as np
import pytest

from terrain_demo.hud.canvas import BLUE, GREEN, RED
from terrain_demo.render import renderer
from terrain_demo.render.gl import raw
from tests.support import lands
from tests.support.camera import BARE

POSE = (300, 300, 520, 45, -8)
SKY, GROUND = np.s_[:40], np.s_[130:]


def bits(shot, attachment, size_name):
    shot.draw(POSE)
    value = ctypes.c_int()
    shot.engine.renderer.target.framebuffer.use()
    ask = shot.engine.renderer.device.raw.function(
        "glGetFramebufferAttachmentParameteriv", [ctypes.c_int] * 3 + [ctypes.c_void_p]
    )
    ask(raw.DRAW_FRAMEBUFFER, attachment, size_name, ctypes.byref(value))
    return value.value


def colours(picture):
    return len(np.unique(picture.reshape(-1, 3), axis=0))


def test_screen_width_and_heigth(camera):
    shot = camera(lands.flat(), **BARE, screen_width=101, screen_heigth=57)
    assert shot.picture(POSE).shape == (57, 101, 3)


@pytest.mark.parametrize(("screen_depth", "red_bits"), [(16, 5), (32, 8)])
def test_screen_depth(camera, screen_depth, red_bits):
    shot = camera(lands.hills(), screen_depth=screen_depth)
    assert bits(shot, raw.COLOR_ATTACHMENT0, 0x8212) == red_bits
    assert (len(np.unique(shot.picture(POSE)[..., 0])) <= 32) == (screen_depth == 16)


@pytest.mark.parametrize("z_depth", [16, 24])
def test_z_depth(camera, z_depth):
    assert bits(camera(lands.flat(), **BARE, z_depth=z_depth), 0x8D00, 0x8216) == z_depth


def test_far_ground_is_not_lost_to_the_sky_at_16_bits_of_depth(camera):
    land = lands.flat((257, 257), (150.0, 150.0))
    land._heights[-3:] = 4000
    pose = (19000, 10, 100.1, 0, 0)
    deep, shallow = (camera(land, z_depth=depth, fog=False).picture(pose) for depth in (24, 16))
    assert np.abs(deep - shallow)[75:88].mean() < 3


def test_cva_0_sends_the_same_geometry_every_frame(camera):
    kept, resent = (camera(lands.hills(), cva=cva) for cva in (True, False))
    for _ in range(2):
        assert np.array_equal(kept.picture(POSE), resent.picture(POSE))
    assert kept.engine.renderer.batches.bytes_sent == 0
    assert resent.engine.renderer.batches.bytes_sent > 18 * resent.report.draw_list.triangles


def test_v_shading_and_texture_0(camera):
    def ground(lit, textured):
        return camera(lands.hills(), v_shading=lit, texture_0=textured, fog=False).picture(POSE)[GROUND]

    assert colours(ground(False, False)) == 1
    lit, textured, both = ground(True, False), ground(False, True), ground(True, True)
    assert lit[..., 1].std() > 5
    assert (lit[..., 1] - lit[..., 2]).mean() < 10 < (textured[..., 1] - textured[..., 2]).mean()
    assert np.abs(both - textured).mean() > 4


def test_slopes_that_face_the_sun_are_brighter(camera):
    ridge = np.tile(600 - 6 * np.abs(np.arange(-100, 101, dtype=np.float32)), (201, 1))
    picture = camera(lands.Heightmap(ridge, (10.0, 10.0)), texture_0=False).picture(
        (1000, 1000, 1200, 0, -90)
    )
    assert picture[:, :140].mean() > picture[:, 180:].mean() + 40  # it is afternoon


def test_draw_sky(camera):
    assert colours(camera(lands.hills(), draw_sky=False).picture(POSE)[SKY]) == 1
    assert colours(camera(lands.hills()).picture(POSE)[SKY]) > 30


@pytest.mark.parametrize("draw_sky", [True, False])
def test_haze_hides_the_far_limit(camera, draw_sky):
    def sharpest_edge(fog):
        shot = camera(lands.flat(cell=(200.0, 200.0)), fog=fog, view_distance=2000, draw_sky=draw_sky)
        return np.abs(np.diff(shot.picture((6400, 6400, 700, 0, -15))[55:].mean(axis=1), axis=0)).max()

    assert sharpest_edge(fog=True) < 16 < 50 < sharpest_edge(fog=False)


def test_view_distance_and_fov(camera):
    land = lands.flat(cell=(200.0, 200.0))
    depth = camera(land, **BARE, view_distance=2000).depth((6400, 100, 700, 0, 0))
    assert 1900 < depth[np.isfinite(depth)].max() <= 2000.1
    bottom = camera(land, **BARE, fov=90).depth((6400, 100, 700, 0, 0))[-1, 160]
    assert bottom == pytest.approx(600, rel=0.01)


def test_wireframe_leaves_the_faces_open(camera):
    picture = camera(lands.hills(), **BARE, wireframe=True).picture(POSE)
    assert 0.3 < (picture[GROUND] == picture[0, 0]).all(axis=2).mean() < 0.97


def test_quality_buys_sharpness_and_then_smooth_edges(camera):
    def sharpness(quality):
        shot = camera(lands.hills(), quality=quality, fov=15, fog=False, shadows=False)
        return np.abs(np.diff(shot.picture((1500, 1500, 1200, 0, -90)), axis=1)).mean()

    assert 1.2 * sharpness("medium") < sharpness("high")
    medium, high = (camera(lands.hills(), **BARE, quality=each).picture(POSE) for each in ("medium", "high"))
    assert colours(medium) == 2 < colours(high)


def test_the_anisotropic_shader_draws_the_same_land(camera, monkeypatch):
    plain = camera(lands.hills(), quality="high", texture_0=False).picture((1500, 1500, 3000, 0, -60))
    monkeypatch.setattr(renderer, "is_software", lambda name: False)
    filtered = camera(lands.hills(), quality="high", texture_0=False).picture((1500, 1500, 3000, 0, -60))
    assert 0 < np.abs(plain - filtered).mean() < 3


def test_high_quality_draws_the_same_world(camera, built_in):
    small = {"screen_width": 128, "screen_heigth": 72, "view_distance": 2500}
    pose = (-300, 205, 312, 20, -15)
    medium, high = (camera(built_in, **small, quality=each).picture(pose) for each in ("medium", "high"))
    assert 0 < np.abs(medium - high).mean() < 10


def test_draw_stats_puts_three_colours_on_the_right(camera):
    size = {"screen_width": 640, "screen_heigth": 480}
    plain, marked = (
        camera(lands.flat(), **size, **BARE, draw_stats=on).picture(POSE) for on in (False, True)
    )
    assert np.array_equal(plain[:, :320], marked[:, :320])
    first_rows = [np.nonzero(np.abs(marked - ink).max(axis=2) < 25)[0].min() for ink in (BLUE, RED, GREEN)]
    assert first_rows == sorted(first_rows)


def test_a_map_ends_in_mist_and_keeps_its_extent(camera):
    pose = (30, 640, 160, 0, -90)
    misty, bare = (
        camera(lands.flat((129, 129)), texture_0=False, fog=fog, draw_sky=False) for fog in (True, False)
    )
    sharpest = [np.abs(np.diff(shot.picture(pose)[90], axis=0)).max() for shot in (misty, bare)]
    assert sharpest[0] < 12 < 40 < sharpest[1]
    assert np.array_equal(misty.depth(pose), bare.depth(pose))
