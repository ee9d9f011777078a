"""Colour scales can be read off the picture, contours lie at their heights, and the legend names both."""

import numpy as np
import pytest

from terrain_demo.hud.canvas import Canvas
from terrain_demo.hud.graphics import Lettering, Sprite
from terrain_demo.hud.legend import Contents, Legend
from terrain_demo.settings import Settings
from terrain_demo.terrain.colour_scale import Colouring
from terrain_demo.terrain.dem.formats.drape_array import DrapeArray
from terrain_demo.terrain.dem.formats.numpy_file import HeightArray
from terrain_demo.terrain.edits import Edit
from terrain_demo.world.world import open_world
from tests.support import lands

SQUARE = {"screen_width": 200, "screen_heigth": 200, "fov": 90, "draw_legend": False, "weather": "clear"}
PLAIN = SQUARE | {"quality": "low", "v_shading": False, "texture_0": False, "fog": False, "draw_sky": False}
EAST = np.tile(np.arange(129.0), (129, 1))  # cells of 10 m
ABOVE = 640, 640, 600, 0, -90


def world_on(heights, **settings):
    return open_world(HeightArray(heights), Settings(cell_size=10, **settings))


def ink(shot, pose=ABOVE):
    """How much paler than the plain ground each pixel is."""
    green = shot.picture(pose)[..., 1]
    return green - np.median(green)


@pytest.mark.parametrize("quality", ["low", "medium"])
def test_level_ground_has_the_legends_colour_at_any_hour_and_after_an_edit(camera, quality):
    world = world_on(
        100.0 + 10 * (EAST > 64), drape="height", drape_colours="turbo", drape_range="90,130", height_scale=2
    )
    shot, colours = camera(world, **SQUARE, quality=quality), world.colour_scale.colours
    for shot.settings.time_of_day in (12, "golden"):
        picture = shot.picture((640, 640, 700, 0, -90))
        np.testing.assert_allclose(picture[100, [30, 170]], colours[[64, 128]], atol=9)
    world.history.add([Edit("flatten", 300, 640, 200, 240)])
    np.testing.assert_allclose(shot.picture((300, 640, 700, 0, -90))[100, 100], colours[192], atol=9)


def test_the_land_shows_where_there_is_no_data(camera):
    world = world_on(
        0 * EAST + 100, drape=DrapeArray(np.where(EAST > 64, 1.0, np.nan)), drape_colours="blue,blue"
    )
    picture = camera(world, **SQUARE, quality="low").picture(ABOVE)
    (_, green, blue), covered = picture[100, 40], picture[100, 160]
    assert green > blue and covered[2] > 240 > 20 > covered[1]


def test_contours_lie_at_true_heights_and_every_fifth_is_heavier(camera):
    # The slope rises 0.05 m in a metre before it is stretched, so a line of 4 m comes every 80 m.
    shot = camera(world_on(0.5 * EAST, height_scale=2), **PLAIN, draw_props=False, contours=4)
    row = ink(shot)[100]
    x = np.arange(240, 1041, 80)
    columns = 100 + 100 * (x - 640) / (600 - 0.1 * x) - 0.5
    near = np.rint(columns).astype(int)[:, None] + np.arange(-3, 4)
    weights = row[near].clip(0)
    np.testing.assert_allclose((near * weights).sum(axis=1) / weights.sum(axis=1), columns, atol=0.5)
    assert weights.sum(axis=1)[x % 400 == 0].min() > 1.4 * weights.sum(axis=1)[x % 400 > 0].max()
    assert not row[near[:-1, -1] + 4].any()
    # From a hundred times nearer, the line is no wider.
    assert 1 <= (ink(shot, (800, 640, 86, 0, -90))[100] > 5).sum() <= 3
    shot.settings.contours = 0.1  # far too many to draw
    assert np.ptp(ink(shot)[50:150, 50:150]) <= 2
    shot.settings.contours = 0.0
    assert np.ptp(ink(shot)) <= 2


def test_plains_and_water_at_a_contours_height_stay_clean(camera):
    terraces = np.clip(EAST - 40, 0, 20) + np.clip(EAST - 90, 0, 40)
    shot = camera(world_on(terraces + 2000), **PLAIN, contours=10)
    picture = ink(shot, (640, 640, 2600, 0, -90))
    assert not picture[:, 5:52].any() and not picture[:, 102:138].any() and picture[:, 70:85].max() > 10
    drained = camera(world_on(EAST - 200, sea_level=0), **PLAIN, contours=10)
    lined, drained.settings.contours = drained.picture(ABOVE), 0.0
    assert np.abs(lined - drained.picture(ABOVE)).max() <= 1


def test_contours_do_not_follow_the_mesh_from_above(camera):
    shot = camera(lands.hills(), **PLAIN | {"fov": 20}, contours=40)
    pictures = [ink(shot, (1500, 1500, 5000, 0, -90)) for shot.settings.lod_error in (0.2, 4)]
    assert np.corrcoef(*np.reshape(pictures, (2, -1)))[0, 1] > 0.9


def test_trees_make_way_for_contours_and_come_back(camera):
    shot, pose = camera(world_on(0.1 * EAST + 100), **PLAIN), (640, 300, 150, 0, -10)
    shown = [
        {batch.material.shader for batch in shot.draw(pose).draw_list.batches}
        for shot.settings.contours in (5.0, None)
    ]
    assert shown[0] == {"ground"} < shown[1]


def laid_out(size, scale, units="metric", is_upright=False):
    legend, canvas = Legend(scale), Canvas(size)
    legend.contents, canvas.footer = Contents(30.48, units, is_upright), 20
    legend.draw_on(canvas)
    texts = [each for each in canvas.graphics if isinstance(each, Lettering)]
    return canvas, {"".join(word.text for word, _ in each.line.words): each for each in texts}


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920), (720, 720), (320, 180)])
@pytest.mark.parametrize("title", ["auto", "A very long title " * 10])
def test_the_legend_fits_any_shape_and_its_figures_stand_at_their_colours(size, title):
    scale = Colouring(title=title).scale(304.8, 1524, (304.8, 1524), None)
    canvas, texts = laid_out(size, scale, "imperial")
    assert {"1,000", "3,000", "5,000", "Contoursevery100ft", "500ft"} <= set(texts)
    assert ("Height(ft)" in texts) == (title == "auto")
    (((left, top, width, height), _),) = canvas.reserved
    assert 0 <= left <= size[0] - width and size[1] / 3 < top <= size[1] - 20 - height
    spans = sorted((each.y, each.x, each.x + each.line.width * each.style.size) for each in texts.values())
    assert all(left < start and end < left + width and top < y < top + height for y, start, end in spans)
    assert all(a[0] < b[0] or a[2] < b[1] for a, b in zip(spans, spans[1:], strict=False))  # noqa: RUF007
    (bar,), middle = (each.box for each in canvas.graphics if isinstance(each, Sprite)), texts["3,000"]
    assert middle.x + middle.line.width * middle.style.size / 2 == pytest.approx(bar.left + bar.width / 2)


def test_an_upright_legend_leaves_the_top_and_the_foot_to_a_routes_film():
    canvas, texts = laid_out(
        (1280, 720), Colouring(range="0,100").scale(-5, 100, (0, 1), "Rain"), is_upright=True
    )
    (((left, top, _, height), _),) = canvas.reserved
    assert left > 1100 and top > 200 and top + height < 520
    assert texts["Rain"].y < texts["100"].y < texts["40"].y < texts["≤0"].y < texts["30.48m"].y


def test_the_legend_is_in_the_picture_unless_it_is_switched_off(camera):
    shot = camera(world_on(EAST, drape="height"), **SQUARE | {"screen_width": 320}, quality="low")
    without, shot.settings.draw_legend = shot.picture(ABOVE), True
    changed = np.abs(shot.picture(ABOVE) - without).any(axis=2)
    assert changed[140:].mean() > 0.3 and not changed[:120].any()
