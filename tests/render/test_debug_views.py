"""Seeing how it works."""

import numpy as np
import pytest

from terrain_demo.bench.pixel_error import drawn_points, pixel_errors
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.effects.debug_views import level_colour
from terrain_demo.hud.canvas import GREEN, RED, YELLOW, Canvas
from terrain_demo.hud.panels import Panel
from terrain_demo.terrain.heightfield import height_at
from tests.support import lands
from tests.support.camera import BARE

POSE = (300, 300, 800, 45, -20)


def where(picture, ink):
    return np.argwhere(np.abs(picture - ink).max(axis=2) < 25)


def test_the_lod_view_gives_each_level_its_colour(camera):
    land = lands.flat((1025, 1025))
    picture = camera(land, **BARE, debug_view="lod", lod="distance", scale_distance=1500).picture(POSE)
    hues = picture[:, 200] / picture[:, 200].max(axis=1, keepdims=True)
    nearest = [
        np.flatnonzero(np.abs(hues - level_colour(level)).max(axis=1) < 0.03).max() for level in range(3)
    ]
    assert nearest == sorted(nearest, reverse=True)


def test_the_material_view_tells_ground_from_water(camera, world_of):
    world = world_of("seed: 1\nland: {hills: 0}\nmarkers: [{kind: lake, at: [0, 0], radius: 60}]")
    picture = camera(world, debug_view="material", view_distance=900, draw_props=False).picture(
        (0, 0, 420, 0, -90)
    )
    assert (picture[90, 160].argmax(), picture[170, 310].argmax()) == (2, 0)


def test_the_error_view_is_red_where_the_measured_error_is(camera):
    shot = camera(
        land := lands.hills(), **BARE, debug_view="error", lod="distance", scale_distance=100, lod_error=0.3
    )
    pose = (1500, 1000, 700, 0, -60)
    picture, depth = shot.picture(pose)[:, 160:], shot.depth(pose)
    errors = pixel_errors(drawn_points(depth, shot.view), shot.view, lambda x, y: height_at(land, x, y))
    errors = errors.reshape(depth.shape)[:, 160:]
    assert (picture[errors > 0.3].argmax(axis=1) == 0).mean() > 0.97
    assert (picture[errors < 0.03].argmax(axis=1) == 2).mean() > 0.97


def test_freezing_keeps_what_was_chosen(camera):
    shot, above = camera(lands.rough(), **BARE, freeze=True), (2560, 2560, 6000, 0, -90)
    triangles = shot.draw((2560, 2560, 800, 90, -10)).draw_list.triangles
    depth = shot.depth(above)
    assert shot.report.draw_list.triangles == triangles
    assert np.isinf(depth[90, 100]) and np.isfinite(depth[90, 220])
    shot.settings.freeze = False
    assert np.isfinite(shot.depth(above)[90, 100])


def test_the_octrees_boxes_are_drawn(camera):
    shot = camera(lands.rough(), **BARE, draw_octree=True)
    assert len(where(shot.picture((-3000, -3000, 3000, 45, -20)), np.multiply(level_colour(0), 255))) > 200


def test_the_graph_has_a_bar_for_each_frame(camera):
    shot = camera(lands.flat(), **BARE, draw_graph=True, screen_width=640, screen_heigth=480)
    for seconds in [0.004] * 60 + [0.016] * 60:
        shot.engine.statistics.record(seconds, 1)
    bars = where(shot.picture(POSE)[:390], GREEN)
    left, right = (
        np.count_nonzero(bars[:, 1] == np.percentile(bars[:, 1], each, method="lower")) for each in (8, 90)
    )
    assert right == pytest.approx(4 * left, rel=0.2)


def test_the_map_shows_the_path_and_the_camera(camera):
    shot = camera(land := lands.hills(), **BARE, draw_map=True, screen_width=640, screen_heigth=480)
    flight = Flight(FlightPath("", [Key(0, (300, 2700, 900)), Key(9, (2700, 2700, 900))], False), land)
    start, end = (shot.picture(shot.engine.follow(flight, seconds)) for seconds in (0, 9))
    line = where(start, YELLOW)
    assert np.ptp(line[:, 0]) < 3 and np.ptp(line[:, 1]) > 90
    assert (where(end, RED).mean(axis=0) - where(start, RED).mean(axis=0)) == pytest.approx([0, 112], abs=3)


def test_any_letters_are_drawn_as_themselves(camera):
    shot = camera(lands.flat(), **BARE)

    def drawn(text):
        shot.engine.draw_live(
            shot.draw(POSE).draw_list.view.pose, (320, 180), overlays=[Panel("top left", [(text, RED)])]
        )
        return shot.engine.picture().tobytes()

    first = drawn("é")
    assert len({first, *map(drawn, ["e", "?", "ü", "Ж", "λ"])}) == 6
    for start in range(0x100, 0x900, 0x200):  # more than the atlas holds
        drawn("".join(map(chr, range(start, start + 0x200))) + "\U0001f600\ud800\0")
    assert drawn("é") == first
    assert Canvas((1, 1)).quads().shape == (0, 10)
