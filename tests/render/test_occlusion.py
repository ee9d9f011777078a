"""Flood visibility never changes the picture."""

import numpy as np
import pytest

from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.occluders import occluder_heights
from tests.support import lands
from tests.support.camera import BARE


def both_ways(shot, pose):
    """The triangles with it off and on."""
    depths, triangles = [], []
    for shot.settings.occlusion in (False, True):
        depths.append(shot.depth(pose))
        triangles.append(shot.report.draw_list.triangles)
    assert np.array_equal(*depths), pose
    return triangles


def slotted():
    """Walls with slits one sample wide, through which the far ground shows."""
    heights = lands.fractal((513, 513), 80)
    heights[64::128] = heights[65::128] = 500
    heights[:, 7::23] = 0
    return lands.Heightmap(heights, (10.0, 10.0))


@pytest.mark.parametrize(
    ("land", "changes"),
    [
        (lands.rough, {}),
        (lands.cliffed, {"fov": 120}),
        (lands.oblong, {"fov": 15}),
        (slotted, {}),
        (lands.rough, {"lod": "distance", "scale_distance": 900}),
        (lands.hills, {"lod_error": 30, "cull": False}),
    ],
)
def test_on_and_off_agree_from_any_place_and_angle_and_after_edits(camera, land, changes):
    shot, luck = camera(land(), **BARE, **changes), np.random.default_rng(5)
    extent, totals = np.subtract(shot.engine.land.samples, 1) * shot.engine.land.cell, np.zeros(2)
    for turn in range(12):
        x, y = luck.uniform(-0.05, 1.05, 2) * extent
        if turn % 4 == 3:
            shot.engine.world.history.add([Edit("crater", x + 300, y, 250.0, 300.0)], with_blast=False)
        z = float(height_at(shot.engine.land, x, y)) + luck.choice([-5, 1.5, 1.5, 10, 10, 60, 60, 400])
        pitch, roll = luck.normal(0, 15) if turn % 3 else luck.uniform(-90, 90), luck.uniform(-180, 180)
        totals += both_ways(shot, (x, y, z, luck.uniform(0, 360), pitch, roll))
    assert totals[1] < totals[0]


def test_the_canyon_loses_triangles_and_no_pixel(camera, built_in):
    shot, flight = (
        camera(built_in, **BARE, shadows=False),
        Flight(path_for(built_in, "Canyon"), built_in.land),
    )
    off, on = both_ways(shot, flight.pose(20))
    assert on < 0.7 * off  # a larger picture has finer tiles, and loses more


def test_a_wireframe_is_seen_through(camera):
    off, on = both_ways(camera(slotted(), **BARE, wireframe=True), (1000, 300, 150, 20, 0))
    assert on == off


@pytest.mark.parametrize("cells", [64, 128])
def test_a_floor_is_the_lowest_sample_within_a_block(cells):
    samples, block = np.random.default_rng(0).random((cells + 9, cells + 9), np.float32), cells // 64
    for row, column in ((0, 0), (63, 5), (7, 63)):
        window = samples[4 + (row - 1) * block :, 4 + (column - 1) * block :][
            : 3 * block + 1, : 3 * block + 1
        ]
        assert occluder_heights(samples, 4)[row, column] == window.min()
