"""Ribbons keep their width and colour, hills hide them, and their levels of detail stay true."""

import numpy as np
import pytest

from terrain_demo.base.geometry import Pose, View
from terrain_demo.effects.builder import EffectBuilder
from terrain_demo.effects.ribbons import Ribbon, Stroke
from terrain_demo.terrain.heightmap import Heightmap
from tests.support import lands
from tests.support.camera import BARE

RED = Stroke((255, 0, 0), 24.0, outline_width=0)  # six pixels of 180
ABOVE = (320, 320, 400, 0, -90)
PIXEL = 300 * np.tan(np.radians(30)) / 90  # metres, from there


@pytest.fixture
def show():
    """Has every frame draw one ribbon."""
    plain = EffectBuilder.effects

    def show(points, stroke=RED, **options):
        ribbon = Ribbon(np.array(points, float))

        def effects(self, view, *others):
            made = plain(self, view, *others)
            made.ribbons.append(ribbon.drawn(view, stroke, **options))
            return made

        EffectBuilder.effects = effects

    yield show
    EffectBuilder.effects = plain


def redness(picture):
    return (picture[..., 0] - picture[..., 1]) / 255


@pytest.mark.parametrize("quality", ["low", "high"])
def test_a_line_has_its_width_at_any_distance_and_smooth_edges(camera, show, quality):
    show([(320, -50, 100), (320, 640, 100)])  # it starts behind the eye
    shot = camera(lands.flat(), **BARE, quality=quality)
    rows = redness(shot.picture((320, 20, 110, 1, -10)))[70:]
    assert rows.sum(axis=1) == pytest.approx(6, abs=0.15)
    assert ((rows > 0.1) & (rows < 0.9)).sum() > 50


def test_joins_are_even_caps_are_round_and_a_line_can_end_early(camera, show):
    shot = camera(lands.flat(), **BARE)
    zigzag = [(200 + 3 * step, 320 + 4 * (step % 2), 100) for step in range(80)]
    show(zigzag, opacity=0.5)
    assert redness(shot.picture(ABOVE)).max() == pytest.approx(0.5, abs=0.01)
    show([(320, 320, 100)])
    assert redness(shot.picture(ABOVE)).clip(0).sum() == pytest.approx(np.pi * 3**2, rel=0.05)
    show([(220, 320, 100), (420, 320, 100)], end=150)
    row = redness(shot.picture(ABOVE))[90]
    assert (row[:160].sum(), row[160:].sum()) == pytest.approx((100 / PIXEL + 3, 50 / PIXEL + 3), abs=0.3)


def test_a_line_in_the_air_shows_nearer_than_the_near_plane(camera, show):
    show([(319, 320, 398), (321, 320, 398)])
    shot = camera(lands.flat(), **BARE)
    assert redness(shot.picture(ABOVE))[90, 160] == 1
    assert shot.report.draw_list.near > 2


def test_a_hill_hides_a_line_unless_asked_not_to(camera, show):
    heights = np.full((65, 65), 100, np.float32)
    heights[30:34, :32] = 200
    shot, pose, line = (
        camera(Heightmap(heights, (10.0, 10.0)), **BARE),
        (320, 0, 150, 0, 0),
        [(0, 600, 100), (640, 600, 100)],
    )
    show(line)
    columns = redness(shot.picture(pose)).max(axis=0)
    assert columns[90:150].max() < 0.1 < 0.99 < columns[170:230].min()
    show(line, hidden_opacity=0.4)
    assert redness(shot.picture(pose)).max(axis=0)[90:150] == pytest.approx(0.4, abs=0.02)


def test_neither_woods_nor_night_dim_a_line(camera, show, world_of):
    land = "seed: 1\nland: {hills: 0, mountains: 0}\nmarkers: [{kind: forest, at: [0, 0], radius: 900}]"
    world, y = world_of(land), np.linspace(0, 250, 60)
    show(np.column_stack([0 * y, y, world.land.ground(0 * y, y)]))
    shot = camera(world, quality="low", view_distance=500, time_of_day=21.0)
    pose = 0, 0, world.land.ground(y[:1], y[:1])[0] + 70, 0, -35
    assert (shot.picture(pose)[45:, 160] == (255, 0, 0)).all()
    depth = shot.depth(pose)[45:, 160]
    assert np.diff(depth).max() > 5  # trees do stand over it


def test_a_long_line_is_simplified_and_culled_without_a_change_to_its_picture(camera, show, monkeypatch):
    turn = np.linspace(0, 20 * np.pi, 50_000)
    points = np.column_stack([320 + 5 * turn * np.cos(turn), 320 + 5 * turn * np.sin(turn), 100 + 0 * turn])
    show(points)
    shot = camera(lands.flat(), **BARE)
    simple, ribbon = redness(shot.picture(ABOVE)), Ribbon(points)
    assert 100 < ribbon.drawn(shot.view, RED).segments < 1000
    assert not ribbon.drawn(View(Pose((320, 320, 400), 0, 60), (320, 180), 60, 1e4), RED).segments
    monkeypatch.setattr("terrain_demo.effects.ribbons._TOLERANCE", 0.0)
    assert 0 < np.abs(redness(shot.picture(ABOVE)) - simple).max() < 0.6


def test_a_ribbon_that_is_dropped_leaves_the_gpu(camera, show):
    shot, counts = camera(lands.flat(), **BARE), []
    for x in range(300, 304):
        show([(x, 320, 100)])
        shot.draw(ABOVE)
        counts.append(shot.engine.renderer.device.object_count)
    assert counts[1] == counts[3]
