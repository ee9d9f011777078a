from itertools import pairwise

import numpy as np
import pytest

from terrain_demo.base.geometry import Pose
from terrain_demo.camera.controls import Controls
from terrain_demo.camera.free_flight import RADIUS, FreeFlight
from terrain_demo.camera.path import CLEARANCE
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.collision.solids import Solids
from tests.support import lands
from tests.support.solids import box, crossed, distances, prop, sheet, triangles_of

pytestmark = pytest.mark.quick


def flown(controls, steps=(1 / 60,) * 60, height=200, factor=1.0):
    flight = FreeFlight(Pose((0, 0, height), heading=90), Solids(lands.flat(), []))
    return [flight.step(seconds, controls, factor) for seconds in steps][-1]


def test_speed_suits_the_height_and_the_pilots_wish():
    def reach(fast=False, **changes):
        return flown(Controls(forward=1, fast=fast), **changes).position[0]

    assert 5 < reach(height=102) < 15
    assert reach(height=2100) > 10 * reach(height=200)
    assert reach(factor=2) == pytest.approx(2 * reach())
    assert reach(fast=True) > 3 * reach()


def test_it_gathers_speed_smoothly_at_any_frame_rate():
    ahead = Controls(forward=1)
    assert flown(ahead, [1 / 60]).position[0] < flown(ahead).position[0] / 300
    assert flown(ahead, [0.2] * 5).position == pytest.approx(flown(ahead, [0.002] * 500).position, rel=0.03)


def test_the_mouse_turns_by_just_what_it_asked_and_not_past_straight_up():
    flight = FreeFlight(Pose((0, 0, 200), heading=350), Solids(lands.flat(), []))
    flight.step(0.01, Controls(look=(30, 200)), 1)
    pose = flight.step(1, Controls(), 1)
    assert (pose.heading, pose.pitch) == pytest.approx((20, 90))


def test_no_flying_and_no_hitch_ends_under_the_ground():
    rng, land = np.random.default_rng(0), lands.cliffed()
    flight = FreeFlight(Pose((1500, 2000, 300), 90, -60), Solids(land, []))
    for _ in range(150):
        controls = Controls(rng.uniform(-1, 1), 1, -1, *rng.uniform(-1, 1, 3), fast=True)
        x, y, z = flight.step(rng.choice([0, 0.004, 0.016, 0.5]), controls, 3).position
        assert z >= height_at(land, x, y) + CLEARANCE - 1e-9


class Watched(Solids):
    """Keeps the straight legs that were really flown: a step that rounds a corner is not one line."""

    def __init__(self, land, props):
        super().__init__(land, props)
        self.trail = []

    def _first_contact(self, start, end, radius):
        self.trail.append(start)
        return super()._first_contact(start, end, radius)


def fly_wildly(land, props, starts, steps):
    """Returns how many steps ended against a prop."""
    rng, triangles, against = np.random.default_rng(0), triangles_of(*props), 0
    lows, highs, solids = triangles.min(axis=1) - 1, triangles.max(axis=1) + 1, Watched(land, props)
    for start in starts:
        if solids.closest(start, RADIUS) is not None:
            continue
        flight, solids.trail = FreeFlight(Pose(tuple(start), rng.uniform(0, 360), -10), solids), [start]
        factor = rng.choice([1, 5, 100])
        for _ in range(steps):
            controls = Controls(rng.uniform(-1, 1), 1, *rng.uniform(-1, 0.6, 4), fast=rng.random() < 0.5)
            end = flight.step(rng.choice([0, 0.001, 0.016, 0.03, 0.15]), controls, factor).position
            solids.trail.append(np.array(end))
            gap = distances(triangles[((lows < end) & (end < highs)).all(axis=1)], end).min(initial=9)
            assert gap > RADIUS - 1e-6
            against += gap < RADIUS + 0.01
        trail = np.array(solids.trail)
        x, y, z = np.linspace(trail[:-1], trail[1:], 12).T
        assert (z - height_at(land, x, y)).min() > CLEARANCE - 1e-6
        for a, b in pairwise(trail):
            close = ((lows < np.maximum(a, b)) & (np.minimum(a, b) < highs)).all(axis=1)
            assert np.isinf(crossed(triangles[close], a, b)).all()
    return against


def test_no_speed_and_no_frame_time_gets_into_rough_ground_or_out_of_a_cluttered_room():
    rng = np.random.default_rng(1)
    land = Heightmap(rng.uniform(0, 7, (21, 21)).astype(np.float32), (2.0, 2.0))
    clutter = rng.uniform(0, (40, 40, 10), (60, 1, 3)) + rng.normal(size=(60, 3, 3)) * 3
    starts = rng.uniform((5, 5, 8.5), (35, 35, 9), (10, 3))
    assert fly_wildly(land, [prop(box((2, 2, -5), (38, 38, 10))), prop(clutter)], starts, 20) > 30


def test_no_speed_and_no_frame_time_gets_into_the_castle(built_in):
    starts = built_in.props[0].origin + np.random.default_rng(2).uniform((-25, -25, 2), (25, 25, 6), (14, 3))
    assert fly_wildly(built_in.land, built_in.props, starts, 12) > 10


def held(flight, controls, frames, **options):
    return np.array([flight.step(1 / 30, controls, 1, **options).position for _ in range(frames)])


def test_it_fits_through_the_castles_gate(built_in):
    x, y, z = built_in.props[0].origin
    flight = FreeFlight(Pose((x, y - 50, z + 2)), Solids(built_in.land, built_in.props))
    trail = held(flight, Controls(forward=1, lift=-0.2), 110)
    assert trail[-1, 1] > y - 16 and abs(trail[-1, 0] - x) < 0.1 and trail[:, 2].max() < z + 3


def test_a_thin_ridge_between_two_steps_is_flown_over():
    heights = np.zeros((9, 2000), np.float32)
    heights[:, 500] = 80
    flight = FreeFlight(Pose((0.3, 4, 5), 90), Solids(Heightmap(heights, (1.0, 1.0)), []))
    while flight.pose.position[0] < 500:
        assert flight.pose.position[2] == pytest.approx(5)
        flight.step(1 / 30, Controls(forward=1, fast=True), 100)
    assert flight.pose.position[0] > 510 and flight.pose.position[2] == pytest.approx(80 + CLEARANCE)


def slope():
    """It rises to the east by one in two."""
    return Heightmap(np.tile(np.arange(65, dtype=np.float32), (65, 1)), (2.0, 2.0))


def test_rising_ground_wedges_it_under_a_roof_where_it_slides_along():
    roof = prop(sheet((0, 0, 12), (100, 0, 0), (0, 120, 0), cuts=7))
    flight = FreeFlight(Pose((10, 20, 7), 60), Solids(slope(), [roof]))
    trail = held(flight, Controls(forward=1), 100)[-30:]
    assert trail[:, 2] == pytest.approx(12 - RADIUS, abs=0.01)
    assert trail[:, 0] == pytest.approx(2 * (12 - RADIUS - CLEARANCE), abs=0.01)
    assert np.diff(trail[:, 1]) == pytest.approx((10 + 0.7 * CLEARANCE) / 2 / 30, rel=0.02)


def test_it_follows_a_slope_along_a_wall_and_loses_its_speed_into_the_wall():
    wall = prop(sheet((0, 30, -10), (120, 0, 0), (0, 0, 90), cuts=9))
    flight = FreeFlight(Pose((10, 25, 7), 45), Solids(slope(), [wall]))
    trail = held(flight, Controls(forward=1), 70)[-20:]
    assert trail[:, 1] == pytest.approx(30 - RADIUS, abs=0.002)
    assert np.diff(trail[:, 0]) == pytest.approx((10 + 0.7 * CLEARANCE) / 2**0.5 / 30, rel=0.02)
    assert held(flight, Controls(forward=-1), 1)[0, 1] < trail[-1, 1] - 0.02


@pytest.mark.parametrize(("ground", "low", "high"), [(500, 501.5, 501.5), (108.3, 110.6, 112)])
def test_it_comes_out_on_top_of_ground_that_is_raised_over_it(ground, low, high):
    solids = Solids(lands.flat(), [prop(sheet((0, 0, 110), (90, 0, 0), (0, 90, 0)))])
    flight = FreeFlight(Pose((50, 40, 103)), solids)
    assert held(flight, Controls(), 1)[0, 2] == 103
    solids.land._heights[:] = ground
    assert low <= held(flight, Controls(), 1)[0, 2] <= high


def test_noclip_goes_through_walls_and_ground_until_it_is_turned_off():
    solids = Solids(lands.flat(), [prop(box((45, 0, 0), (46, 90, 200)))])
    flight = FreeFlight(Pose((40, 40, 103), 90, -45), solids)
    x, _, z = held(flight, Controls(forward=1), 60, noclip=True)[-1]
    assert x > 50 and z < 95
    assert held(flight, Controls(), 1)[0, 2] == pytest.approx(100 + CLEARANCE)


def test_climbing_ends_while_the_land_is_still_in_sight():
    land = lands.flat()
    flight = FreeFlight(Pose((300, 300, 200)), Solids(land, []))
    heights = [flight.step(0.1, Controls(lift=1, fast=True), 1).position[2] for _ in range(200)]
    assert 0.3 * land.view_distance < heights[-1] < 0.7 * land.view_distance
    assert flight.step(1, Controls(lift=-1), 1).position[2] < heights[-1] - 1000
