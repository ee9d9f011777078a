from dataclasses import replace

import numpy as np
import pytest

from terrain_demo.base.geometry import Pose, View
from terrain_demo.camera.choice import path_for
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import CLEARANCE
from terrain_demo.camera.tour.grid import PlanningGrid
from terrain_demo.camera.tour.peaks import main_peaks
from terrain_demo.camera.tour.planner import plan_tour
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import DEFAULT_OBSERVER, conditions_at
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.vegetation import MAX_PLANT_HEIGHT
from terrain_demo.world.world import World
from tests.support import lands
from tests.support.solids import box, prop

ISLAND = """seed: 3
land: {height: -30, hills: 10, mountains: 0, sea_level: 0}
markers: [{kind: mountain, at: [7000, -3000], radius: 1800, height: 900}]
"""
LANDS = {
    "2x2": lambda: Heightmap(np.float32([[0, 9], [4, 1]]), (10.0, 10.0)),
    "a cliff in one cell": lambda: Heightmap(np.float32([[0, 900], [0, 900]]), (1.0, 1.0)),
    "flat": lands.flat,
    "2x2 and flat": lambda: lands.flat((2, 2)),
    "a strip": lambda: Heightmap(lands.fractal((2, 3000), 300), (30.0, 30.0)),
    "a table top": lambda: Heightmap(lands.fractal((65, 65), 0.1), (0.01, 0.01)),
    "the Earth": lambda: Heightmap(lands.fractal((180, 360), 16000) - 9000, (111e3, 111e3)),
    "oblong": lands.oblong,
    "cliffed": lands.cliffed,
    "rough": lands.rough,
    "spiked": lands.spiked,
}


def flown(path, rate=40):
    return path.sample(np.arange(0, path.duration, 1 / rate))


def share_in_frame(path, point):
    views = [View(Pose(tuple(each[:3]), *each[3:]), (16, 9), 60, 1e6) for each in flown(path, 0.5)]
    return [bool((view.planes @ [*point, 1]).min() > 0) for view in views]


@pytest.mark.parametrize("has_trees", [False, True])
@pytest.mark.parametrize("name", LANDS)
def test_any_land_gets_a_smooth_loop_over_the_map_that_never_needs_lifting(name, has_trees):
    land = LANDS[name]()
    land.has_trees = has_trees
    world = World.of_map(land)
    path = path_for(world)
    assert path.loop and 120 <= path.duration <= 240 and len(path.times) < 100
    poses = flown(path)
    assert (poses[:, :2] > 0).all() and (poses[:, :2] < world.bounds[1]).all()
    assert (poses[:, 2] - height_at(world.land, *poses[:, :2].T)).min() > (
        1.2 * MAX_PLANT_HEIGHT if has_trees else 1.9 * CLEARANCE
    )
    flight = Flight(path, world.land)
    assert [flight.pose(t).position[2] for t in path.times[:-1]] == pytest.approx(path.values[:-1, 2])

    turning = np.diff(poses[:, 3:], axis=0) * 40
    assert np.abs(turning).max() < 12 and np.abs(np.diff(turning, axis=0)).max() * 40 < 4
    speeds = np.linalg.norm(np.diff(poses[:, :2], axis=0), axis=1)
    assert speeds.min() > 0.7 * speeds.max() or name == "a cliff in one cell"  # which is nearly all climb
    assert np.abs(poses[:, 5]).max() < 8 and poses[0, 5] == 0


def test_the_same_land_gets_the_same_tour():
    assert np.array_equal(*(path_for(World.of_map(lands.hills())).values for _ in range(2)))


@pytest.mark.parametrize("at", [(100, 420), (390, 90)])
def test_it_finds_the_island_in_a_wide_sea_and_keeps_it_in_frame(at):
    north, east = np.mgrid[512:-1:-1, :513]
    heights = np.maximum(1000 - 25 * np.hypot(east - at[0], north - at[1]), 0).astype(np.float32)
    path = path_for(World.of_map(Heightmap(heights, (90.0, 90.0))))
    seen = share_in_frame(path, (90 * at[0], 90 * at[1], 1000))
    assert seen[0] and np.mean(seen) > 0.9
    assert flown(path)[:, 2].mean() < 1000  # it looks up at the summit


def test_an_endless_world_is_toured_round_its_markers_and_above_its_trees(world_of):
    world = world_of(ISLAND)
    path = path_for(world)
    assert np.mean(share_in_frame(path, (7000, -3000, 700))) > 0.9
    poses = flown(path, 10)
    assert (poses[:, 2] - height_at(world.land, *poses[:, :2].T)).min() > 2 * MAX_PLANT_HEIGHT


def on_screen(path, points):
    """In the first frame, from -1 to 1 across and up."""
    first = path.sample([0])[0]
    view = View(Pose(tuple(first[:3]), *first[3:]), (16, 9), 60, 1e6)
    seen = (np.asarray(points) - view.eye) @ view.axes.T
    assert (seen[..., 2] > 0).all()
    return seen[..., :2] / seen[..., 2:] * view.focal / (8, 4.5)


def is_lit_from_the_side(path):
    east, north, _ = conditions_at(Settings(), DEFAULT_OBSERVER, 0).heavens.sun
    return abs(np.sin(np.radians(path.values[0, 3]) - np.arctan2(east, north))) > 0.7


@pytest.mark.parametrize("marker", ["hills, radius: 500, height: 90", "mountain, radius: 600, height: 260"])
def test_it_opens_on_the_whole_of_a_small_island(world_of, marker):
    world = world_of(ISLAND.partition("markers")[0] + f"markers: [{{at: [0, 0], kind: {marker}}}]")
    x, y = np.mgrid[-900:901:20, -900:901:20].reshape(2, -1).astype(float)
    island = np.column_stack([x, y, world.land.ground(x, y)])
    path = path_for(world)
    seen = on_screen(path, island[island[:, 2] > 0.5])
    assert np.abs(seen).max() < 1 and np.ptp(seen[:, 0]) > 1  # and it fills half the width
    assert is_lit_from_the_side(path)


@pytest.mark.parametrize("at", [(60, 190), (150, 80)])
def test_it_opens_on_the_one_hill_of_a_plain(at):
    north, east = np.mgrid[256:-1:-1, :257]
    hill = 60 * np.exp(-((np.hypot(east - at[0], north - at[1]) / 12) ** 2))
    land = Heightmap((lands.fractal((257, 257), 8) + hill).astype(np.float32), (30.0, 30.0))
    path = path_for(World.of_map(land))
    across, up = on_screen(path, (30 * at[0], 30 * at[1], 64))
    assert abs(across) < 0.15 and abs(up) < 0.5 and is_lit_from_the_side(path)


def test_little_of_a_huge_map_is_read():
    class Counted(Heightmap):
        asked = 0

        def ground(self, x, y):
            self.asked += len(x)
            return 900 * np.sin(x / 2000) * np.sin(y / 3100)

    land = Counted(np.zeros((2, 2), np.float32), (2.0, 2.0))
    land.samples = 16385, 16385
    path_for(World.of_map(land))
    assert 0 < land.asked < 260**2


def test_peaks_are_ranked_by_prominence_and_not_by_height():
    ridge = np.array([0, 100, 80, 90, 10, 50, 50, 0.0])
    indices, prominences = main_peaks(np.outer([0, 1, 0], ridge), 5)
    assert ridge[indices - 8].tolist() == [100, 50, 90]
    assert prominences.tolist() == [100, 40, 10]
    assert len(main_peaks(np.zeros((4, 4)), 5)[0]) == 0


def test_a_southern_tour_is_planned_for_a_sun_in_the_north():
    world = World.of_map(lands.hills())
    for latitude in (60, -60):
        grid = PlanningGrid(world.land, world.bounds, latitude)
        assert np.cos(grid.sun_bearing) < -0.9 and np.sin(grid.sun_bearing) * np.sign(latitude) < -0.1
    north, south = (plan_tour(world.land, world.bounds, latitude).keys for latitude in (60, -60))
    assert north != south


def wooded(heights, cell=30.0):
    land = Heightmap(heights.astype(np.float32), (cell, cell))
    land.has_trees = True
    return land


NORTH, EAST = np.mgrid[256:-1:-1, :257]
# A gorge 500 m deep, cut into a slope whose highest ground is a dome far from it.
GORGE = (
    lands.fractal((257, 257), 30)
    + 500 * np.clip(np.abs(EAST - 70) / 5 - 0.5, 0, 1)
    + 400 * np.exp(-((np.hypot(EAST - 190, NORTH - 128) / 50) ** 2))
)


def test_a_lowland_opens_with_its_hill_against_the_sky_and_stays_above_trees_and_towers():
    hill = 100 * np.exp(-((np.hypot(EAST - 100, NORTH - 150) / 10) ** 2))
    land = wooded(lands.fractal((257, 257), 8) + hill)
    path = path_for(World.of_map(land))
    across, up = on_screen(path, (3000, 4500, 104))
    assert abs(across) < 0.3 and abs(up) < 0.5 and path.values[0, 2] < 104
    poses = flown(path, 10)
    assert (poses[:, 2] - height_at(land, *poses[:, :2].T)).min() > 1.2 * MAX_PLANT_HEIGHT
    poses = flown(path_for(replace(World.of_map(land), props=[prop(box((0, 0, 0), (9, 9, 80)))])), 10)
    assert (poses[:, 2] - height_at(land, *poses[:, :2].T)).min() > 80


def test_a_lowland_opens_on_its_shore():
    land = wooded(np.maximum(lands.fractal((257, 257), 10) + (EAST - 60) / 8, 5))
    x, y, _, heading = path_for(World.of_map(land)).values[0, :4]
    ahead = np.linspace(0, 1200, 50)
    seen = height_at(land, x + ahead * np.sin(np.radians(heading)), y + ahead * np.cos(np.radians(heading)))
    assert seen.min() == 5 < seen.max()


def test_a_gorge_is_a_better_opening_than_higher_ground_that_is_dull():
    x, _, _, heading = path_for(World.of_map(wooded(GORGE, 60.0))).values[0, :4]
    assert np.abs(x + np.linspace(0, 4000) * np.sin(np.radians(heading)) - 70 * 60).min() < 500


@pytest.mark.parametrize("at", [(70, 128), (190, 128), (130, 20), (0, 256)], ids=str)
def test_it_opens_on_a_given_place_with_nothing_in_the_way(at):
    land, focus = wooded(GORGE, 60.0), (60.0 * at[0], 60.0 * at[1])
    path = path_for(replace(World.of_map(land), focus=focus))
    point, eye = np.array([*focus, height_at(land, *focus)]), path.values[0, :3]
    across, up = on_screen(path, point)
    assert abs(across) < 0.01 and abs(up) < 0.55 and 300 < np.linalg.norm(point - eye) < 3500
    sight = np.linspace(point, eye, 300)[18:]
    assert (sight[:, 2] > height_at(land, *sight[:, :2].T)).all()
    assert np.abs(np.diff(flown(path)[:, 3:], axis=0)).max() * 40 < 12


def test_endless_land_is_toured_round_a_given_place_however_far(world_of):
    path = path_for(replace(world_of(ISLAND), focus=(-90_000.0, 40_000.0)))
    assert abs(on_screen(path, (-90_000, 40_000, 0))[0]) < 0.01
    assert np.abs(path.values[:, :2] - (-90_000, 40_000)).max() < 10_000
