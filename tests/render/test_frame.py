"""Culling, batching, counting and streaming, on real GL."""

import os
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.lod import quadtree, streaming
from terrain_demo.lod.rules import TooMuchDetail
from terrain_demo.quality import QUALITIES
from terrain_demo.render.gl.context import disable_shader_cache_if_disk_is_full
from tests.support import lands
from tests.support.camera import BARE, holes

POSES = [
    (300, 300, 1400, 45, -20),
    (2000, 2048, 300, 80, 50, 30),  # looking up the cliff
    (2100, 2000, 1500, 200, -90),
    (-900, 5000, 800, 130, -5),  # from outside the map
]


def test_culling_changes_the_count_but_not_the_picture(camera):
    culled, whole = (camera(lands.cliffed(), cull=cull) for cull in (True, False))
    saved = []
    for pose in POSES:
        assert np.array_equal(culled.picture(pose), whole.picture(pose)), pose
        saved.append(culled.report.draw_list.triangles / whole.report.draw_list.triangles)
    assert min(saved) < 0.7


@pytest.mark.parametrize(
    "changes", [{}, {"cull": False}, {"lod": "off"}, {"cva": False}, {"wireframe": True}]
)
def test_the_count_is_what_gl_draws_in_one_call(camera, context, changes):
    shot = camera(lands.oblong(), **BARE, **changes)
    for pose in POSES[:2]:
        shot.draw(pose)
        with (query := context.query(primitives=True)):
            report = shot.draw(pose)
        assert query.primitives == report.draw_list.triangles > 0
        assert report.draw_calls == len(report.draw_list.batches) == 1


def test_looking_away_from_the_land_draws_nothing(camera):
    shot = camera(lands.flat(), **BARE)
    assert np.isinf(shot.depth((-5000, 0, 500, 270, 0))).all()
    assert shot.report.draw_list.triangles == 0


def test_a_frame_is_the_same_however_it_was_reached(camera):
    travelled = camera(lands.cliffed())
    for pose in POSES[1:]:
        travelled.draw(pose)
        travelled.draw(pose, live=True)
    assert np.array_equal(travelled.picture(POSES[0]), camera(lands.cliffed()).picture(POSES[0]))


def test_turning_changes_no_detail(camera):
    shot = camera(lands.rough(), **BARE, cull=False)
    assert (
        len(
            {
                shot.draw((2000, 2000, 900, heading, -heading / 4)).draw_list.triangles
                for heading in (0, 99, 250)
            }
        )
        == 1
    )


def test_small_caches_cost_time_only(camera, monkeypatch):
    route = [(x, 2000, 760, 90, -30) for x in range(200, 5000, 600)]
    roomy = camera(lands.rough())
    expected = [roomy.picture(pose) for pose in route]
    monkeypatch.setitem(QUALITIES, "low", replace(QUALITIES["low"], page_slots=100))
    monkeypatch.setattr(streaming, "_KEPT_TILES", 10)
    monkeypatch.setattr(quadtree, "_POOL_VERTICES", 256)
    monkeypatch.setattr(quadtree, "_POOL_INDICES", 256)
    tight = camera(lands.rough())
    for pose, picture in zip(route, expected, strict=True):
        assert np.array_equal(tight.picture(pose), picture)
    assert tight.engine.tile_count < roomy.engine.tile_count


def test_a_full_page_cache_blurs_but_does_not_fail(camera, monkeypatch):
    monkeypatch.setattr(streaming, "_MAX_SOURCES", streaming.WORKERS + 1)
    monkeypatch.setitem(QUALITIES, "low", replace(QUALITIES["low"], page_slots=6))
    land = lands.rough()
    shot = camera(land)
    assert holes(shot.depth((2000, 2000, 700, 0, -40)), shot.view, land) == 0
    assert shot.report.settled


def test_too_many_triangles_is_a_message(camera, monkeypatch):
    monkeypatch.setattr(streaming, "MAX_TRIANGLES", 50_000)
    with pytest.raises(TooMuchDetail, match=r"LOD_ERROR 0\.01 needs more triangles"):
        camera(lands.rough(), **BARE, lod_error=0.01).draw(POSES[0])


def test_resizing_leaks_nothing(camera):
    shot = camera(lands.flat(), **BARE)
    shot.draw(POSES[0])
    owned = shot.engine.renderer.device.object_count
    for width in (1, 640, 33):
        shot.settings.screen_width = width
        assert shot.picture(POSES[0]).shape == (180, width, 3)
    assert shot.engine.renderer.device.object_count == owned


def test_a_picture_larger_than_gl_allows_is_a_message(camera):
    with pytest.raises(UserError, match="pixels a side"):
        camera(lands.flat(), screen_width=100_000).draw(POSES[0])


def test_on_a_full_disk_the_drivers_shader_cache_is_turned_off(monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    for free, expected in ((2**30, None), (4096, "true")):
        monkeypatch.setattr("shutil.disk_usage", lambda _, free=free: SimpleNamespace(free=free))
        disable_shader_cache_if_disk_is_full()
        assert os.environ.get("MESA_SHADER_CACHE_DISABLE") == expected
