"""Each built-in path does what its line says."""

from functools import cache

import numpy as np
import pytest

from art.flights.pilot import fly
from art.flights.routes import ROUTES
from terrain_demo.base.geometry import Pose
from terrain_demo.camera.path_file import read_path
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import DEFAULT_OBSERVER, conditions_at
from terrain_demo.sky.weather import WEATHERS
from terrain_demo.terrain.vegetation import plants_in
from terrain_demo.world.flight_files import find_path

NAMES = ["Default", "Mountains", "Canyon", "Farm_Loop", "Castle", "Dawn_to_Night"]
STEP = 0.05


@cache
def flown(name):
    """Every pose of a lap as the file gives it, before anything lifts it off the ground."""
    path = read_path(find_path(name.upper()))
    assert path.loop
    return path.sample(np.arange(0, path.duration, STEP))


def points_of(prop):
    return prop.origin + np.concatenate([part.positions for part in prop.parts])


def laps_round(poses, centre):
    bearings = np.unwrap(np.arctan2(*(poses[:, :2] - centre[:2]).T))
    return np.abs(bearings - bearings[0]) / (2 * np.pi)


@pytest.mark.parametrize("name", NAMES)
def test_it_keeps_out_of_the_ground_the_buildings_and_the_trees(built_in, name):
    poses, land = flown(name), built_in.land
    above = poses[:, 2] - land.ground(*poses[:, :2].T)
    assert above.min() > 8
    for prop in built_in.props:
        triangles = np.concatenate([(prop.origin + part.positions)[part.triangles] for part in prop.parts])
        low, high = triangles.min(axis=1) - 3, triangles.max(axis=1) + 3
        for place in poses[((poses[:, :3] > prop.low - 3) & (poses[:, :3] < prop.high + 3)).all(axis=1), :3]:
            assert not ((place[:2] > low[:, :2]).all(axis=1) & (place < high).all(axis=1)).any()
    for stretch in np.array_split(poses[above < 32], max(np.count_nonzero(above < 32) // 60, 1)):
        if len(stretch):
            near = plants_in(land, stretch[:, :2].min(axis=0) - 15, stretch[:, :2].max(axis=0) + 15, 0, True)
            apart = np.hypot(stretch[:, :1] - near["x"], stretch[:, 1:2] - near["y"])
            assert not ((apart < 0.5 * near["size"]) & (stretch[:, 2:3] < near["z"] + near["size"])).any()


@pytest.mark.parametrize("name", NAMES)
def test_it_loops_smoothly_and_banks_into_turns(name):
    poses = np.tile(flown(name), (2, 1))
    poses[:, 3] = np.unwrap(poses[:, 3], period=360)
    rates = np.diff(poses, axis=0) / STEP
    changes = np.abs(np.diff(rates, axis=0)) / STEP
    assert changes[:, :3].max() < 60  # m/s²
    assert np.abs(rates[:, 3:]).max() < 50
    assert changes[:, 3:].max() < 50
    course_change = np.diff(np.unwrap(np.arctan2(rates[:, 0], rates[:, 1]))) / STEP
    in_turn = np.abs(course_change) > 0.07
    assert (np.sign(course_change) == np.sign(poses[2:, 5]))[in_turn].mean() > 0.95
    assert np.abs(poses[:, 5]).max() > 3


def test_the_tour_opens_on_the_castle_and_sees_everything(built_in):
    poses, (castle, farm) = flown("Default"), built_in.props
    ahead = (castle.origin - poses[0, :3]) @ Pose((0, 0, 0), *poses[0, 3:]).axes()[2]
    assert ahead > 0.9 * np.linalg.norm(castle.origin - poses[0, :3])
    below = built_in.land.patch(*poses[:, :2].T)
    assert np.linalg.norm(poses[:, :3] - farm.origin, axis=1).min() < 250
    assert below.height.max() > 1000
    assert ((below.water > 10) & (below.strata == 0)).sum() * STEP > 10  # the lake
    assert ((below.water > 0) & (below.strata > 0.9)).sum() * STEP > 10  # the canyon


def summits_around(land, poses, radius):
    turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    x, y = poses[:, :1] + radius * np.sin(turns), poses[:, 1:2] + radius * np.cos(turns)
    return land.ground(x.ravel(), y.ravel()).reshape(x.shape)


def test_mountains_is_flown_among_them(built_in):
    poses = flown("Mountains")[::20]
    highest = summits_around(built_in.land, poses, 1800).max(axis=1)
    assert (highest > 1000).mean() > 0.85
    assert (highest > poses[:, 2]).mean() > 0.6


def test_canyon_is_flown_below_the_rim_both_ways(built_in):
    poses = flown("Canyon")[::20]
    around = summits_around(built_in.land, poses, 480)
    between_walls = np.minimum(around[:, :8], around[:, 8:]).max(axis=1) > poses[:, 2] + 50
    assert between_walls.mean() > 0.55
    eastward = np.gradient(poses[:, 0]) > 0
    assert min(np.ptp(poses[between_walls & way, 0]) for way in (eastward, ~eastward)) > 2500


def test_farm_loop_goes_round_the_house_and_stays_over_its_fields(built_in):
    poses, farm = flown("Farm_Loop"), built_in.props[1]
    assert (
        laps_round(poses[np.linalg.norm(poses[:, :2] - farm.origin[:2], axis=1) < 130], farm.origin).max()
        > 0.8
    )
    assert laps_round(poses, farm.origin)[-1] > 0.99
    assert (built_in.land.parcels(*poses[:, :2].T).crop > 0).mean() > 0.95


def test_castle_goes_round_twice_and_buzzes_the_tower_the_second_time(built_in):
    poses, castle = flown("Castle"), built_in.props[0]
    points, laps = points_of(castle), laps_round(poses, castle.origin)
    tip = points[points[:, 2].argmax()]
    from_tower = np.linalg.norm(poses[:, :2] - tip[:2], axis=1)
    assert laps[-1] == pytest.approx(2, abs=0.01)
    assert from_tower[laps < 1].min() > 100
    assert from_tower[laps > 1].min() < 22
    assert poses[from_tower.argmin(), 2] < tip[2]


def test_dawn_to_night_shows_the_sunrise_the_sunset_the_moon_and_every_weather(built_in):
    path, distances = read_path(find_path("dawn_to_night")), np.arange(100.0, 25000, 100)
    seen, weathers = [], set()
    for seconds in np.arange(0, path.duration, 0.5):
        pose, conditions = (
            path.pose(seconds),
            conditions_at(Settings(), DEFAULT_OBSERVER, seconds, path.sky.at(seconds)),
        )
        light = np.array(conditions.key_light)
        x, y, z = (pose.position + distances[:, None] * light).T
        right, up, ahead = pose.axes() @ light
        if max(abs(right), abs(up)) < 0.55 * ahead and (built_in.land.ground(x, y) < z).all():
            seen.append((conditions.is_night, light[0] > 0, light[2]))
        weathers.add(conditions.weather)
    assert 120 <= path.duration <= 180 and weathers >= set(WEATHERS.values())
    assert sum(is_east and not is_moon and height < 0.17 for is_moon, is_east, height in seen) > 6
    assert sum(not is_east and not is_moon and height < 0.08 for is_moon, is_east, height in seen) > 6
    assert sum(is_moon for is_moon, _, _ in seen) > 12


@pytest.mark.parametrize("name", NAMES)
def test_it_is_what_its_script_makes(built_in, tmp_path, name):
    (tmp_path / "made.pth").write_text(fly(ROUTES[name][1], built_in.land))
    made, shipped = read_path(tmp_path / "made.pth"), read_path(find_path(name))
    assert made.values == pytest.approx(shipped.values, abs=0.11)  # the last digit may round either way
    assert [(key.hour, key.weather) for key in made.keys] == [(key.hour, key.weather) for key in shipped.keys]
