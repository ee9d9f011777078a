"""The sun, the sky, shadows, weather and night, as they are drawn."""

import itertools
import math

import numpy as np
import pytest

from terrain_demo.base.geometry import Pose
from terrain_demo.lod.streaming import Streamer
from terrain_demo.render.surface_cache.pages import SurfaceCache
from terrain_demo.sky.weather import WEATHERS
from terrain_demo.terrain.edits import Edit
from tests.support import lands

LEVEL = "seed: 1\nland: {height: 100, hills: 0, mountains: 0, tree_line: -1000}\n"
PLAIN = {"texture_0": False, "fog": False, "weather": "clear", "flares": False, "view_distance": 1500}
SMALL = {"screen_width": 96, "screen_heigth": 54}
EACH_PATH = pytest.mark.parametrize("quality", ["low", "medium"])  # without HDR, and with it
RED, GREEN, BLUE = range(3)


def box(folder, width, height):
    """Write a closed box as box.obj, with y up."""
    corners = itertools.product((-width / 2, width / 2), (0, height), (-width / 2, width / 2))
    faces = "1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"
    lines = [f"v {x} {y} {z}" for x, y, z in corners] + [f"f {each}" for each in faces]
    (folder / "box.obj").write_text("\n".join(lines))


def under(shot, pose, seconds=0.0, **changes):
    for name, value in changes.items():
        setattr(shot.settings, name, value)
    shot.engine.draw_settled(Pose(pose[:3], *pose[3:]), shot.settings.size, seconds)
    return shot.engine.picture().astype(int)


@pytest.mark.parametrize("quality", ["low", "high"])
def test_a_pillars_shadow_is_its_height_over_the_suns_slope(camera, world_of, tmp_path, quality):
    box(tmp_path, 8, 30)
    shot = camera(world_of(LEVEL + "props: [{model: box.obj, at: [0, 0]}]"), **PLAIN, quality=quality)
    metres = 150 / (90 / math.tan(math.radians(30)))  # to a pixel
    for elevation in (45, 20):
        row = under(shot, (0, 0, 250, 0, -90), sun=f"270,{elevation}")[90, :, GREEN]
        dark = np.flatnonzero(row < 0.85 * row[10])
        assert (dark.max() + 1 - 160) * metres == pytest.approx(
            4 + 30 / math.tan(math.radians(elevation)), abs=2.5
        )
        assert dark.min() >= 154


def test_a_sunlit_wall_does_not_shade_itself_at_any_angle(camera, world_of, tmp_path):
    box(tmp_path, 40, 40)
    shot = camera(
        world_of(LEVEL + "props: [{model: box.obj, at: [0, 0]}]"), **PLAIN, quality="medium", **SMALL
    )
    for sun, back in itertools.product(("180,30", "250,10", "200,75"), (15, 90)):
        wall = under(shot, (0, -20 - back, 128, 0, 0), sun=sun)[24:30, 40:56]
        assert np.ptp(wall, axis=(0, 1)).max() <= 2, (sun, back)


def test_a_tree_out_of_sight_casts_its_shadow_into_the_picture(camera, world_of):
    level = LEVEL.replace(", tree_line: -1000", "")
    world = world_of(level + "markers: [{kind: forest, at: [0, 0], radius: 100}]")
    shot = camera(world, **PLAIN, **SMALL, fov=20)
    clear = next(x for x in range(60, 300, 5) if shot.depth((x, 0, 140, 0, -90)).min() > 39)
    from_the_wood, from_the_field = (
        under(shot, (clear, 0, 140, 0, -90), sun=sun) for sun in ("270,15", "90,15")
    )
    assert from_the_wood.mean() < 0.9 * from_the_field.mean()


def test_a_raised_hill_shades_a_building_until_it_is_taken_away(camera, world_of, tmp_path):
    box(tmp_path, 20, 20)
    world = world_of(LEVEL + "props: [{model: box.obj, at: [0, 0]}]")
    shot, pose = camera(world, **PLAIN, **SMALL, sun="270,15"), (-30, 0, 110, 90, 0)
    before = shot.picture(pose)[27, 48].mean()
    world.history.add([Edit("raise", -300, 0, 120, 200)])
    assert shot.picture(pose)[27, 48].mean() < before - 50
    shot.engine.change_world(world)  # a scene that is built with the hill must still lose its shadow
    world.history.replace(())
    assert shot.picture(pose)[27, 48].mean() == before


def test_the_ground_is_darker_at_the_foot_of_a_wall(camera, world_of, tmp_path):
    box(tmp_path, 30, 20)
    world = world_of(LEVEL + "props: [{model: box.obj, at: [0, 0]}]")
    ground = under(
        camera(world, **PLAIN, **SMALL, quality="medium"), (30, 0, 114, 0, -90), weather="overcast"
    )
    assert ground[27, 1].mean() < ground[27, 90].mean() - 5


def test_a_new_hour_or_weather_makes_no_tile_and_bakes_no_page(camera, built_in, monkeypatch):
    shot, pose = camera(built_in, **SMALL, view_distance=4000), (-300, 100, 330, 20, -10)
    pictures = [shot.picture(pose)]
    shot.engine.wait_for_workers()
    monkeypatch.setattr(Streamer, "_generate", lambda *_: pytest.fail("it made a tile"))
    monkeypatch.setattr(SurfaceCache, "bake", lambda *_: pytest.fail("it baked a page"))
    for changes in ({"time_of_day": 7}, {"time_of_day": 23}, {"weather": "snow"}):
        pictures.append(under(shot, pose, **changes))
        assert np.abs(pictures[-1] - pictures[-2]).mean() > 5
    assert np.array_equal(under(shot, pose, time_of_day=16.6, weather="fair"), pictures[0])


@EACH_PATH
def test_no_hour_height_or_weather_gives_a_black_pixel_or_a_nan(camera, world_of, quality):
    world = world_of(
        "seed: 3\nland: {sea_level: 120}\n"
        "markers: [{kind: mountain, at: [0, 3000], radius: 2000, height: 2000}]"
    )
    shot = camera(world, screen_width=48, screen_heigth=32, quality=quality, draw_props=False, fov=100)
    for height, weather in itertools.product((260, 2100, 12_000), WEATHERS):
        for hour in (0, 5.2, 12, 19.1, 19.6):
            picture = under(shot, (0, 0, height, 20 * hour, -10), time_of_day=hour, weather=weather)
            assert picture.max(axis=2).min() > 0, (height, weather, hour)
            if quality != "low":
                assert np.isfinite(shot.engine.renderer.world.read(3, "f4")).all()


def test_a_sun_straight_overhead_or_a_moonless_night_still_gives_a_picture(camera):
    shot = camera(lands.hills(), **SMALL, quality="medium")
    for changes in ({"sun": "0,90"}, {"sun": "0,0"}, {"sun": None, "date": "2021-08-08", "time_of_day": 0}):
        assert np.percentile(under(shot, (1500, 200, 600, 0, -10), **changes).max(axis=2), 1) > 2, changes


@EACH_PATH
def test_the_sky_is_warm_at_sunset_blue_after_it_and_dark_overhead_from_high_up(camera, world_of, quality):
    shot = camera(world_of(LEVEL), **SMALL, weather="clear", flares=False, quality=quality, texture_0=False)
    glow = under(shot, (0, 0, 200, 270, 0), sun="250,0.5")[24].mean(axis=0)
    assert glow[RED] > glow[GREEN] > glow[BLUE]
    dusk = under(shot, (0, 0, 200, 90, 40), sun="270,-6").mean(axis=(0, 1))
    assert dusk[BLUE] > 1.3 * max(dusk[RED], dusk[GREEN])
    low, high = (under(shot, (0, 0, height, 0, 50), sun="180,40").mean() for height in (200, 12_000))
    assert high < 0.7 * low


def test_from_twelve_kilometres_the_land_reaches_a_horizon_that_dips(camera, world_of):
    shot = camera(world_of(LEVEL), weather="clear", flares=False, screen_width=64, screen_heigth=360, fov=30)
    pose = (0, 0, 12_100, 0, -10)
    first_land = np.isfinite(shot.depth(pose)[:, 32]).argmax()
    assert 10 - math.degrees(math.atan((180 - first_land) / shot.view.focal)) == pytest.approx(3.5, abs=0.2)
    assert np.abs(np.diff(shot.picture(pose)[first_land + 3 :].mean(axis=1), axis=0)).max() < 5  # no ring


@EACH_PATH
def test_clouds_have_a_place_drift_with_the_wind_and_are_seen_from_above(camera, world_of, quality):
    shot = camera(
        world_of(LEVEL), **SMALL, **PLAIN | {"view_distance": 20_000}, quality=quality, wind=10, shadows=False
    )
    down = (9000, 9000, 9000, 0, -90)
    clear, start = under(shot, down), under(shot, down, weather="fair")
    assert 0.05 < ((start - clear)[..., BLUE] > 25).mean() < 0.6
    later, carried = under(shot, down, 100), under(shot, (9940, 9340, 9000, 0, -90), 100)
    assert np.abs(carried - start).mean() < 0.4 * np.abs(later - start).mean()
    assert np.array_equal(under(shot, down, 100, wind=0), start)
    assert np.abs(under(shot, down, cloud_base=10_000) - clear).mean() < 3


def test_clouds_shade_the_land(camera, world_of):
    shot = camera(
        world_of(LEVEL), **SMALL, **PLAIN | {"view_distance": 20_000}, quality="medium", cloud_base=9500
    )
    clear, fair = (under(shot, (9000, 9000, 9000, 0, -90), weather=each) for each in ("clear", "fair"))
    assert 0.05 < ((clear - fair)[..., GREEN] > 25).mean() < 0.5


@EACH_PATH
def test_snow_lies_rain_darkens_and_fog_fills_only_the_valleys(camera, quality):
    land = lands.hills()
    shot, down = camera(land, **SMALL, quality=quality), (1500, 1500, 1000, 0, -90)
    fair, foggy = (under(shot, down, weather=each) for each in ("clear", "fog"))
    dry, wet, snowy = (under(shot, down, weather=each, fog=False) for each in ("overcast", "rain", "snow"))
    assert wet.mean() < dry.mean() - 8 and snowy.mean() > dry.mean() + 40
    heights, whitened = 1000 - shot.depth(down), (foggy - fair)[..., BLUE]
    assert (
        whitened[heights < np.percentile(heights, 10)].mean()
        > 20 + whitened[heights > np.percentile(heights, 80)].mean()
    )


@EACH_PATH
def test_rain_and_snow_fall_past_the_camera(camera, quality):
    shot = camera(lands.flat(), quality=quality, wind=0, texture_0=False)
    for weather, falls in (("overcast", False), ("rain", True), ("snow", True)):
        now, later = (under(shot, (300, 300, 140, 0, -20), seconds, weather=weather) for seconds in (0, 0.5))
        assert (np.abs(now - later).max() > 5) == falls


def test_no_rain_or_snow_falls_under_a_roof(camera, world_of, tmp_path):
    corners = "v -40 {0} -40\nv -40 {0} 40\nv 40 {0} 40\nv 40 {0} -40\n"
    (tmp_path / "roof.obj").write_text(
        corners.format(0) + corners.format(60) + "f 1 2 3 4\nf 5 6 7 8\nf 8 7 6 5"
    )
    world = world_of(LEVEL + "props: [{model: roof.obj, at: [0, 0]}]")
    shot = camera(world, quality="medium", wind=0, texture_0=False, view_distance=1500)
    for x, falls in ((0, False), (100, True)):
        for weather in ("rain", "snow"):
            now, later = (under(shot, (x, 0, 140, 0, -89), seconds, weather=weather) for seconds in (0, 0.5))
            assert (np.abs(now - later).max() > 5) == falls


def test_snow_lies_in_the_castles_court_and_not_in_its_gateway(camera, world_of):
    world = world_of(LEVEL + "props: [{model: castle, at: [0, 0]}]")
    shot = camera(world, quality="medium", view_distance=1500, weather="snow", **SMALL)
    gateway, court = (np.median(under(shot, (0, y, 102, 0, -89))) for y in (-35, -22))
    assert gateway < 70 and court > 150


@EACH_PATH
def test_at_night_a_lamp_lights_its_wall_and_windows_glow(camera, world_of, tmp_path, quality):
    box(tmp_path, 60, 20)
    lamp = "lights: [{at: [-20, -31, 5], radius: 0.3, night: true}]"
    world = world_of(
        LEVEL + f"props: [{{model: box.obj, at: [0, 0], {lamp}}}, {{model: farm, at: [500, 0]}}]"
    )
    shot = camera(world, **PLAIN, quality=quality)
    for hour, gain in ((12, range(-3, 4)), (0, range(60, 255))):
        wall = under(shot, (0, -70, 105, 0, 0), time_of_day=hour)[90, :, RED]
        assert wall[82] - wall[238] in gain
    farm = under(shot, (490, -25, 104, 0, 0))
    assert ((farm[..., RED] > 190) & (farm[..., BLUE] < farm[..., RED] - 40)).sum() > 30


def test_the_moon_lights_the_land_and_stars_come_out(camera):
    shot = camera(lands.hills(), weather="clear", time_of_day=0)
    full, new = (
        under(shot, (1500, 1500, 900, 0, -60), date=day).mean() for day in ("2021-08-22", "2021-08-08")
    )
    assert full > 1.3 * new
    sky = under(shot, (1500, 1500, 900, 0, 50), fov=20).mean(axis=2)
    assert (sky > np.median(sky) + 15).sum() > 10


def test_exposure_brightens_by_stops(camera):
    shot = camera(lands.hills(), **SMALL, quality="medium")
    levels = []
    for stops in (0, 1):
        under(shot, (1500, 1500, 900, 0, -60), exposure=stops)
        levels.append(shot.engine.renderer.world.read(3, "f4").mean())
    assert levels[1] == pytest.approx(2 * levels[0], rel=0.02)


def test_water_mirrors_a_tower_that_stands_in_it(camera, world_of, tmp_path):
    box(tmp_path, 10, 20)
    (tmp_path / "box.obj").write_text("mtllib box.mtl\nusemtl red\n" + (tmp_path / "box.obj").read_text())
    (tmp_path / "box.mtl").write_text("newmtl red\nKd 1 0 0\n")
    sea = (
        LEVEL.replace("hills: 0", "hills: 0, sea_level: 150")
        + "props: [{model: box.obj, at: [0, 80], height: 150}]"
    )
    shot = camera(world_of(sea), quality="medium", weather="clear", wind=0, sun="180,30", view_distance=1500)
    picture = shot.picture((0, 0, 160, 0, 0))
    red = np.flatnonzero(picture[:, 160, RED] > picture[:, 160, BLUE] + 10)
    # Its top is 10 m above the eye, so that of its image is 30 m below.
    assert red.max() - 90 == pytest.approx(30 / 75 * shot.view.focal, abs=4)


def test_a_river_flows_downstream(camera, world_of):
    def movement(levels):
        river = f"markers: [{{kind: river, through: [[-500, 0], [500, 0]], width: 80, level: {levels}}}]"
        shot = camera(
            world_of(LEVEL + river), weather="clear", view_distance=300, sun="0,45", quality="medium"
        )
        first, then = (under(shot, (0, 0, 112, 0, -90), seconds)[..., GREEN] for seconds in (1.0, 1.4))
        return min(
            range(-24, 25), key=lambda shift: np.abs(np.roll(first, shift, 1) - then)[:, 30:-30].mean()
        )

    assert movement([97, 95]) > 3 and movement([95, 97]) < -3


def test_light_that_is_turned_on_later_is_that_of_a_fresh_start(camera):
    pose, usual = (1500, 200, 600, 0, -10), {"quality": "medium", "v_shading": False, **SMALL}
    later = camera(lands.hills(), fog=False, draw_sky=False, **usual)
    later.draw(pose)
    assert np.array_equal(
        under(later, pose, fog=True, draw_sky=True), camera(lands.hills(), **usual).picture(pose)
    )
