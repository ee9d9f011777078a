import math

import numpy as np
import pytest

from terrain_demo.base.geometry import Pose
from terrain_demo.camera.body import JUMP_HEIGHT, RADIUS, TRUNK_CLEARANCE
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.flight import Flight
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.camera.path_file import read_path
from terrain_demo.camera.pilot import Pilot
from terrain_demo.camera.recorder import Recorder
from terrain_demo.camera.walker import EYE_HEIGHT, RUNNING_SPEED, SWIMMING_EYE_HEIGHT, WALKING_SPEED
from terrain_demo.terrain.dem.water import Water
from terrain_demo.terrain.edited import EditedLand
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.terrain.undergrowth import boulders_in
from terrain_demo.terrain.vegetation import BUSH, plants_in, trunk_radii
from terrain_demo.world.world import World
from tests.support import lands
from tests.support.program import eventually
from tests.support.solids import box, crossed, distances, prop, sheet, triangles_of

AHEAD, RUN, STILL = Controls(forward=1), Controls(forward=1, fast=True), Controls()
WOOD = np.array([-990.0, 860.0]), np.array([-910.0, 940.0])


class Person:
    """A pilot who has come down at x and y, from `height` above the ground."""

    def __init__(self, world, x, y, heading=90, height=EYE_HEIGHT, pitch=0, rate=60, wait=1):
        self.rate, z = rate, float(height_at(world.land, x, y)) + height
        self.pilot = Pilot(world, FlightPath("", [Key(0, (x, y, z), heading, pitch)], loop=False))
        self.pilot.walk()
        self.go(STILL, wait)

    def go(self, controls, seconds, **options):
        """Return the eye's place in each frame."""
        trail = []
        for _ in range(round(seconds * self.rate)):
            self.pilot.step(1 / self.rate, controls, **options)
            trail.append(self.pilot.pose.position)
        return np.array(trail)

    def go_to(self, x, y):
        """Run to a place, steering by the mouse."""
        trail = []
        while math.dist(at := self.pilot.pose.position[:2], (x, y)) > 1:
            turn = math.degrees(math.atan2(x - at[0], y - at[1])) - self.pilot.pose.heading
            trail += [*self.go(Controls(forward=1, fast=True, look=(turn, 0)), 1 / self.rate)]
            assert len(trail) < 60 * self.rate, f"stuck at {at}"
        return np.array(trail)

    def heights(self, trail):
        return trail[:, 2] - height_at(self.pilot.world.land, trail[:, 0], trail[:, 1])


def world_with(*shapes, land=None):
    bare = World.of_map(land or lands.flat(height=0))
    bare.land.has_trees = False
    return World(bare.land, bare.bounds, props=[prop(each) for each in shapes])


def ramp(slope, cell=2.0, **options):
    """Level up to x = 20, and then rising to the east."""
    x = np.arange(0, 100, cell, dtype=np.float32)
    return world_with(
        land=Heightmap(np.tile(np.maximum(x - 20, 0) * slope, (len(x), 1)), (cell, cell), **options)
    )


def test_it_walks_and_runs_at_eye_height_wherever_it_looks_and_comes_to_rest():
    person = Person(world_with(), 50, 50, pitch=-70)
    for controls, speed in (AHEAD, WALKING_SPEED), (RUN, RUNNING_SPEED), (Controls(1, 1), WALKING_SPEED):
        trail = person.go(controls, 2)
        assert math.dist(trail[-1], trail[-2]) * 60 == pytest.approx(speed)
        assert trail[:, 2] == pytest.approx(EYE_HEIGHT)
    trail = person.go(STILL, 1.5)
    assert math.dist(trail[0], trail[-1]) < 0.3 and (trail[-1] == trail[-10]).all()


def test_it_is_the_same_at_any_frame_rate():
    def trail(rate):
        person = Person(world_with(box((60, 0, 0), (62, 99, 0.4)), land=lands.hills()), 50, 50, rate=rate)
        moves = RUN, Controls(0.5, 1, lift=1, turn=0.4), Controls(-1, fast=True), STILL
        return np.concatenate([person.go(each, 1.5)[rate // 10 - 1 :: rate // 10] for each in moves])

    assert np.abs(trail(10) - trail(240)).max() < 0.12


@pytest.mark.parametrize("rate", [10, 240])
def test_a_tap_makes_one_jump(rate):
    person = Person(world_with(), 50, 50, rate=rate)
    heights = (
        np.concatenate([person.go(Controls(jump=True), 1 / rate), person.go(STILL, 2)])[:, 2] - EYE_HEIGHT
    )
    assert heights.max() == pytest.approx(JUMP_HEIGHT, abs=0.1)
    assert -0.2 < heights.min() < -0.03 and np.abs(heights[rate:]).max() < 0.02  # the knees bend


def test_it_keeps_its_feet_up_and_down_a_slope():
    person = Person(ramp(0.8), 15, 50)
    trail = np.concatenate([person.go(RUN, 4), person.go(Controls(forward=-1, fast=True), 4)])
    assert trail[:, 2].max() > 15 and person.heights(trail) == pytest.approx(EYE_HEIGHT, abs=0.16)


@pytest.mark.parametrize("slope", [1.2, 3, 40])
@pytest.mark.parametrize("heading", [90, 50, 10])
def test_no_running_or_jumping_gets_up_a_cliff(slope, heading):
    person = Person(ramp(slope), 18, 5, heading)
    trail = np.concatenate([person.go(RUN, 4), person.go(Controls(forward=1, fast=True, lift=1), 5)])
    assert trail[:, 2].max() < EYE_HEIGHT + JUMP_HEIGHT + 0.7
    assert (
        trail[-1, 1] - 5 > 0.6 * 9 * RUNNING_SPEED * math.cos(math.radians(heading)) - 0.01
    )  # along its foot


@pytest.mark.parametrize("slope", [1.2, 5])
def test_it_slides_down_a_cliff(slope):
    person = Person(ramp(slope), 20 + 25 / slope, 50, wait=0)
    trail = person.go(STILL, 6)
    assert trail[-1, 2] == pytest.approx(EYE_HEIGHT) and 17 < trail[-1, 0] < 20.01
    assert (
        np.linalg.norm(np.diff(trail, axis=0), axis=1).max() * 60 < 14 and person.heights(trail).min() > 1.2
    )


def test_it_comes_to_rest_in_a_cleft_and_can_walk_along_it():
    heights = np.tile(np.abs(np.arange(-20, 21, dtype=np.float32)) * 4, (41, 1))
    person = Person(world_with(land=Heightmap(heights, (2.0, 2.0))), 43, 10, heading=0, wait=5)
    assert np.ptp(person.go(STILL, 1), axis=0).max() == 0
    x, y, _ = person.go(AHEAD, 5)[-1]
    assert x == pytest.approx(40, abs=0.3) and y > 20


def test_a_low_ledge_in_the_ground_is_a_step():
    heights = np.zeros((400, 400), np.float32)
    heights[:, 200:] = 0.35
    assert Person(world_with(land=Heightmap(heights, (0.05, 0.05))), 8, 10).go(AHEAD, 2)[-1, 0] > 13


def test_stairs_are_smooth_and_a_higher_step_takes_a_jump():
    stairs = [box((52 + 0.3 * step, 40, 0), (70, 60, 0.18 * (step + 1))) for step in range(20)]
    person = Person(world_with(*stairs, box((62, 40, 0), (70, 60, 4.5))), 50, 50)
    trail = person.go(AHEAD, 6)
    assert trail[-1] == pytest.approx((62 - RADIUS, 50, 3.6 + EYE_HEIGHT), abs=0.01)
    assert np.abs(np.diff(trail[:, 2], 2)).max() < 0.03  # a bare step would be 0.18
    person.go(Controls(forward=1, jump=True), 1 / 60)
    assert person.go(AHEAD, 1.5)[-1, 2] == pytest.approx(4.5 + EYE_HEIGHT, abs=0.01)
    assert person.go(AHEAD, 4)[-1, 2] == pytest.approx(EYE_HEIGHT, abs=0.01)  # off the far end


def test_it_slides_along_a_wall_into_a_corner_unless_noclip():
    walls = sheet((0, 52, 0), (70, 0, 0), (0, 0, 3), cuts=9), sheet((70, 0, 0), (0, 52, 0), (0, 0, 3))
    person = Person(world_with(*walls), 50, 50, 60)
    trail = person.go(RUN, 5)
    assert np.diff(trail[90:150, 0]) * 60 == pytest.approx(RUNNING_SPEED * math.sin(math.pi / 3), rel=0.001)
    assert np.abs(trail[-30:] - (70 - RADIUS, 52 - RADIUS, EYE_HEIGHT)).max() < 1e-6
    assert person.go(RUN, 1, noclip=True)[-1, 0] > 72


def test_a_low_roof_stops_a_jump_and_a_lower_one_stops_the_walker():
    person = Person(world_with(box((40, 40, 2.2), (55, 60, 3)), box((55, 40, 1.2), (60, 60, 3))), 50, 50)
    trail = person.go(Controls(forward=1, lift=1), 4)
    assert EYE_HEIGHT + 0.1 < trail[:, 2].max() < 2.1 and trail[-1, 0] == pytest.approx(55 - RADIUS)


def test_it_wades_in_swims_and_walks_out():
    person = Person(ramp(0.2, water=Water(level=4.0)), 45, 50, heading=270)
    trail = person.go(AHEAD, 10)
    assert trail[-1, 2] == pytest.approx(4 + SWIMMING_EYE_HEIGHT, abs=0.01)
    assert (
        math.dist(trail[-1], trail[-2]) * 60 < 0.6 * WALKING_SPEED
        and np.abs(np.diff(trail[:, 2])).max() < 0.05
    )
    assert np.ptp(person.go(Controls(lift=1), 1)[:, 2]) < 0.01
    assert person.heights(person.go(Controls(forward=-1), 14))[-1] == pytest.approx(EYE_HEIGHT, abs=0.01)


def test_it_lands_on_the_map_and_stays_there():
    person = Person(world_with(), -900, 600, heading=315, height=50, wait=3)
    assert person.pilot.pose.position == pytest.approx((RADIUS, 600, EYE_HEIGHT))
    assert person.go(RUN, 9)[-1] == pytest.approx((RADIUS, 640 - RADIUS, EYE_HEIGHT))


@pytest.mark.parametrize("height", [-20, 4, 300, 20_000])
def test_it_comes_down_from_any_height_in_three_seconds_and_gently(height):
    person = Person(world_with(), 50, 50, height=500, pitch=-80, wait=0)
    person.pilot.take_over(Pose((50, 50, height), 90, -80, 30))
    person.pilot.walk()
    assert person.pilot.pose_after(1).position == pytest.approx((50, 50, EYE_HEIGHT))
    heights = person.go(STILL, 3)[:, 2]
    assert heights[-1] == pytest.approx(EYE_HEIGHT) and abs(person.pilot.pose.roll) < 0.01
    if height > 0:
        assert (np.diff(heights) <= 0).all() and -np.diff(heights[heights < 2.2]).min() * 60 < 7
    assert height < 100 or person.pilot.pose.pitch == pytest.approx(-3)


def test_it_lands_on_a_roof_and_takes_off_from_it():
    person = Person(world_with(box((40, 40, 0), (60, 60, 12))), 50, 50, height=90, wait=3)
    assert person.pilot.pose.position[2] == pytest.approx(12 + EYE_HEIGHT)
    person.pilot.take_over()
    assert person.pilot.on_foot
    person.pilot.fly()
    assert not person.pilot.on_foot and 16 < person.go(STILL, 2)[-1, 2] < 19


def test_edits_underfoot_lift_it_or_let_it_fall_and_a_shots_crater_is_no_trap():
    world = world_with(box((240, 240, 20), (260, 260, 21)), land=lands.flat((257, 257), (2.0, 2.0), 0))
    person = Person(world, 250, 250)
    world.history.add([Edit("raise", 250, 250, 40, 19.3)])
    assert person.go(STILL, 0.1)[-1, 2] == pytest.approx(
        21 + EYE_HEIGHT
    )  # not left with its head in the roof
    person = Person(world, 100, 100)
    world.history.add([Edit("crater", 100, 100, 11, 4)], with_blast=False)
    heights = person.go(STILL, 2)[:, 2]
    assert heights[0] > 1.6 and heights[-1] == pytest.approx(EYE_HEIGHT - 4, abs=0.3)
    assert person.go(AHEAD, 8)[-1, 0] > 115


def test_it_walks_on_in_a_reloaded_world():
    person, higher = Person(world_with(), 50, 50), world_with(land=lands.flat(height=-300))
    person.pilot.change_world(higher, Flight(person.pilot.flight.path, higher.land))
    assert person.pilot.on_foot and person.go(AHEAD, 0.2)[:, 2] == pytest.approx(EYE_HEIGHT - 300)


def test_up_the_road_in_at_the_gate_and_round_the_courtyard(built_in):
    person, (x, y, z) = Person(built_in, -250, 130, rate=20), built_in.props[0].origin
    for place in (-150, 172), (-60, 215), (-160, 280), (x, y - 50), (x, y - 24):
        person.go_to(*place)
    for east, north in (16, -16), (20, -2), (0, -4), (-25, -12), (0, -22):
        assert person.go_to(x + east, y + north)[:, 2] == pytest.approx(z + 0.3 + EYE_HEIGHT, abs=0.1)


def test_no_wild_running_gets_through_the_castles_walls(built_in):
    rng, (x, y, _) = np.random.default_rng(0), built_in.props[0].origin
    triangles, against = triangles_of(built_in.props[0]), 0
    lows, highs = triangles.min(axis=1), triangles.max(axis=1)
    person = Person(built_in, x, y - 15, height=3, rate=15)
    for _ in range(40):
        person.go(Controls(look=(rng.uniform(-180, 180), 0)), 1 / 15)
        trail = person.go(Controls(rng.uniform(-1, 1), 1, rng.uniform(), fast=True), 3)
        near = triangles[((lows < trail.max(axis=0) + 1) & (highs > trail.min(axis=0) - 1)).all(axis=1)]
        for a, b in zip(trail[:-1:3], trail[1::3], strict=False) if len(near) else ():
            gap = distances(near, b).min()
            assert np.isinf(crossed(near, a, b)).all() and gap > 0.1
            against += gap < RADIUS + 0.01
    assert against > 50


def trees_in_the_wood(world):
    plants = plants_in(world.land, *WOOD, 0.0, is_farmed=False)
    assert not trunk_radii(world.land, plants[plants["species"] == BUSH]).any()
    return plants[plants["species"] != BUSH]


def gaps(land, trail, trees):
    """Return the least distance from a trail to each trunk's bark."""
    return np.hypot(trail[:, :1] - trees["x"], trail[:, 1:2] - trees["y"]).min(axis=0) - trunk_radii(
        land, trees
    )


@pytest.mark.parametrize("flies", [False, True])
def test_trunks_are_solid_and_one_slips_round_them(built_in, flies):
    trees = trees_in_the_wood(built_in)
    apart = np.hypot(*(trees[axis] - trees[axis][:, None] for axis in "xy"))
    lone = trees[(apart < 4).sum(axis=1) == 1]  # two that stand close together are a wall
    for tree in lone[
        np.argsort(trunk_radii(built_in.land, lone))[-5:]
    ]:  # a fast frame could step over a sapling
        for options in {}, {"has_trunks": False}, {"noclip": True}:
            person = Person(built_in, tree["x"] - 1.5, tree["y"] + 0.05, rate=120, wait=0)
            if flies:
                person.pilot.take_over(person.pilot.pose)
            trail = person.go(RUN, 1.5, **options)
            assert (
                gaps(built_in.land, trail, trees).min() < 0
                if options
                else gaps(built_in.land, trail, trees).min() > TRUNK_CLEARANCE - 0.02
            )
            assert trail[-1, 0] > tree["x"] + 1


def test_a_tree_that_a_crater_has_felled_is_no_longer_in_the_way(built_in):
    world = World(EditedLand(built_in.land.base), built_in.bounds)
    tree = trees_in_the_wood(world)[:1]
    x, y = float(tree["x"][0]), float(tree["y"][0])
    person = Person(world, x - 1.5, y + 0.05)
    world.history.add([Edit("crater", x, y, 15, 1)])

    def passes():
        person.pilot.take_over(Pose((x - 1.5, y + 0.05, 0), 90))
        person.pilot.walk()
        person.go(STILL, 2)
        return gaps(built_in.land, person.go(AHEAD, 1), tree)[0] < 0

    eventually(passes)


def test_a_recorded_walk_plays_back_at_the_height_that_it_was_walked(tmp_path):
    land = Heightmap(
        lands.fractal((65, 65), 12, seed=4) + np.arange(65, dtype=np.float32) / 3,
        (2.0, 2.0),
        water=Water(level=12.0),
    )
    person = Person(world_with(land=land), 100, 60, heading=270, rate=30)
    pilot = person.pilot
    pilot.recorder = Recorder("", pilot.pose, ())
    trail = np.concatenate([person.go(each, 6) for each in (AHEAD, Controls(forward=1, lift=1), RUN, RUN)])
    assert person.heights(trail).min() < 1 and person.heights(trail).max() > 2.5  # a swim, and jumps
    pilot.recorder.save(tmp_path / "walk.pth")
    flight = Flight(read_path(tmp_path / "walk.pth"), land)
    replay = np.array([flight.pose((frame + 1) / 30).position for frame in range(len(trail))])
    assert np.abs(replay - trail).max() < 0.1 and len(flight.path.keys) < len(trail) / 4


def test_one_steps_over_a_small_boulder_and_is_never_inside_a_large_one(built_in):
    boulders = boulders_in(built_in.land, np.array([4800.0, -1750.0]), np.array([5000.0, -1600.0]))
    boulders = boulders[np.hypot(*boulders["slope"].T) < 0.25]
    for boulder in boulders[boulders["size"].argsort()[[0, -1]]]:
        person = Person(built_in, boulder["x"] - 0.52 * boulder["size"] - 0.6, boulder["y"])
        trail = person.go(AHEAD, 1.5)
        is_over = np.hypot(trail[:, 0] - boulder["x"], trail[:, 1] - boulder["y"]) < 0.25 * boulder["size"]
        assert is_over.any() or boulder["size"] > 2
        assert (person.heights(trail)[is_over] > EYE_HEIGHT + 0.1 * boulder["size"]).all()
    assert boulder["size"] > 2
