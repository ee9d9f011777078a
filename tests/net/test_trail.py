"""Interpolation, on a simulated clock."""

import numpy as np
import pytest

from terrain_demo.base.geometry import Pose
from terrain_demo.net.messages import Sample, short_way
from terrain_demo.net.trail import Trail

pytestmark = pytest.mark.quick

SPEED, TURN = 100.0, 20.0  # a second


def watched(sent, jitter, frame):
    """Each frame's time and pose, for a craft that flies east and turns through north again and again."""
    delays = np.random.default_rng(1).uniform(0, jitter, len(sent))
    arrivals = 5000 + np.maximum.accumulate(sent + delays)
    samples = [Sample.of(Pose((SPEED * t, 0, 0), (350 + TURN * t) % 360), t) for t in sent]
    trail, taken, times = Trail(samples[0], arrivals[0]), 1, np.arange(arrivals[0], arrivals[-1], frame)
    poses = []
    for now in times:
        while arrivals[taken] <= now:
            trail.add(samples[taken], arrivals[taken])
            taken += 1
        poses.append(trail.advance(now, frame))
    return times - 5000, np.array([(each.position[0], each.heading) for each in poses]).T


@pytest.mark.parametrize(
    ("gap", "jitter", "frame"),
    [(0.05, 0.0, 1 / 144), (0.05, 0.15, 1 / 60), (0.05, 0.15, 3.0), (0.5, 0.1, 1 / 60), (3.0, 0.1, 1 / 60)],
)
def test_motion_is_steady_and_no_later_than_it_must_be(gap, jitter, frame):
    times, (x, heading) = watched(np.arange(0, 40, gap), jitter, frame)
    settled = times > 8
    assert np.diff(x[settled]) / frame == pytest.approx(SPEED, rel=0.1)
    assert (times - x / SPEED)[settled].max() < gap + jitter + 0.05
    assert np.abs(short_way(heading - 350 - TURN * x / SPEED)).max() < 0.01


def test_after_a_long_frame_it_catches_up_without_a_jump():
    times, (x, _) = watched(np.r_[np.arange(0, 5, 0.05), np.arange(8, 20, 0.05)], 0.02, 1 / 60)
    assert np.diff(x).min() >= 0 and np.diff(x).max() < 5 * SPEED / 60
    assert times[-1] - x[-1] / SPEED < 0.15


def test_a_clock_that_stands_or_goes_back_still_shows_the_latest_pose():
    trail = Trail(Sample(9, 0, 0, 0, 0, 0, 0), 0)
    for seconds in (9, 2):
        trail.add(Sample(seconds, seconds, 0, 0, 0, 0, 0), 1)
        assert trail.advance(1, 0.01).position[0] == seconds
