import numpy as np
import pytest

from terrain_demo.geometry import Pose
from terrain_demo.land.ground import height_at
from terrain_demo.world.controls import Controls
from terrain_demo.world.flight import CLEARANCE
from terrain_demo.world.free_flight import FreeFlight
from tests.support import lands


def flown(controls, steps=(1 / 60,) * 60, height=200, factor=1.0):
    flight = FreeFlight(Pose((0, 0, height), heading=90), lands.flat())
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
    flight = FreeFlight(Pose((0, 0, 200), heading=350), lands.flat())
    flight.step(0.01, Controls(look=(30, 200)), 1)
    pose = flight.step(1, Controls(), 1)
    assert (pose.heading, pose.pitch) == pytest.approx((20, 90))


def test_no_flying_and_no_hitch_ends_under_the_ground():
    rng, land = np.random.default_rng(0), lands.cliffed()
    flight = FreeFlight(Pose((1500, 2000, 300), 90, -60), land)
    for _ in range(150):
        controls = Controls(rng.uniform(-1, 1), 1, -1, *rng.uniform(-1, 1, 3), fast=True)
        x, y, z = flight.step(rng.choice([0, 0.004, 0.016, 0.5]), controls, 3).position
        assert z >= height_at(land, x, y) + CLEARANCE - 1e-9
