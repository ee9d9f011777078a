"""A track's figures against a walk whose true length and climb are known."""

import math
import re

import numpy as np
import pytest

from art.hike import with_noise
from terrain_demo.terrain.heightmap import Heightmap
from tests.support.routes import on_ground, placed

CELL = 20.0
NORTH = np.arange(201)[::-1, None] * CELL + np.zeros(201)
HEIGHTS = np.interp(NORTH, [0, 500, 1100, 1400, 1900, 4000], [500, 500, 800, 700, 900, 900]).astype("f4")
LAND, LEVEL = Heightmap(HEIGHTS, (CELL, CELL)), Heightmap(np.full_like(HEIGHTS, 500), (CELL, CELL))
# A kilometre on the level, ten switchbacks, and on over a dip, at 0.9 m/s with rests of 30 and 10 minutes.
CORNERS = np.array(
    [(200, 500), *((1200 + 110 * (n % 2), 500 + 60 * n) for n in range(11)), (1200, 2200)], float
)
ALONG = np.r_[0, np.cumsum(np.hypot(*np.diff(CORNERS, axis=0).T))]
LENGTH, CLIMB = ALONG[-1], 500
_WALKED = np.append(np.arange(0, LENGTH, 0.9), LENGTH)
_WALKED = np.sort(np.r_[_WALKED, np.full(1800, ALONG[-2]), np.full(600, 400.0)])
WALK = on_ground(LAND, np.column_stack([np.interp(_WALKED, ALONG, each) for each in CORNERS.T]))


def test_a_clean_track_keeps_its_corners_and_its_hills(tmp_path):
    totals = placed(tmp_path, WALK, LAND).route.totals
    assert totals.distance == pytest.approx(LENGTH, rel=0.005)
    assert (totals.climb, totals.height) == (pytest.approx(CLIMB, abs=8), pytest.approx(900, abs=1))
    assert totals.elapsed == len(WALK) - 1


@pytest.mark.parametrize(("sigma", "memory", "every"), [(2, 60, 1), (4, 60, 1), (5, 200, 1), (4, 60, 5)])
def test_noise_and_rests_add_neither_distance_nor_climb(tmp_path, sigma, memory, every):
    fixes = with_noise(WALK, 7, sigma, memory)[::every]
    raw = np.diff(fixes, axis=0)
    assert np.hypot(*raw[:, :2].T).sum() > 1.3 * LENGTH and raw[:, 2].clip(min=0).sum() > 3 * CLIMB
    totals = placed(tmp_path, fixes, LAND, step=every).route.totals
    assert totals.distance == pytest.approx(LENGTH, rel=0.025)
    assert totals.climb == pytest.approx(CLIMB, rel=0.06)


def test_a_noisy_walk_on_the_level_has_next_to_no_climb(tmp_path):
    assert placed(tmp_path, with_noise(on_ground(LEVEL, WALK[:, :2])), LEVEL).route.totals.climb < 15


@pytest.mark.parametrize("has_heights", [True, False])
def test_height_scale_moves_the_line_and_not_the_figures(tmp_path, has_heights):
    def route(scale):
        edit = (lambda text: text) if has_heights else (lambda text: re.sub("<ele>.*?</ele>", "", text))
        land = Heightmap(HEIGHTS * scale, (CELL, CELL))
        return placed(tmp_path, with_noise(WALK)[::3], land, scale, edit=edit).route

    real, tripled = route(1), route(3)
    np.testing.assert_allclose(tripled.figures, real.figures, atol=0.01)
    np.testing.assert_allclose(tripled.points[:, 2], 3 * real.points[:, 2], atol=0.01)
    assert real.totals.climb == pytest.approx(CLIMB, rel=0.06)


def test_a_gap_is_neither_walked_nor_climbed_and_a_part_off_the_map_is_both(tmp_path):
    north = np.r_[np.arange(100, 501, 5.0), np.arange(1900, 4501, 5.0)]
    fixes = np.column_stack(
        [np.full(len(north), 300), north, np.where(north < 600, 500, 900 + (north - 1900) / 100)]
    )
    route = placed(
        tmp_path,
        fixes,
        LAND,
        edit=lambda text: re.sub(r"(<trkpt[^\n]*>900\.0<)", r"</trkseg><trkseg>\1", text, count=1),
    ).route
    assert (route.totals.distance, route.totals.climb) == (
        pytest.approx(3000, abs=3),
        pytest.approx(26, abs=3),
    )
    assert (~route.is_joined).sum() == 1 and route.at(1)[1].distance == pytest.approx(2500, abs=3)


def test_spikes_zeros_and_a_wrong_clock_change_nothing_and_no_times_give_no_time(tmp_path):
    fixes = WALK[::3].copy()
    fixes[:20, 2], fixes[700, 2], fixes[1300, 2] = 0, 3000, -400
    totals = placed(
        tmp_path, fixes, LAND, step=3, edit=lambda text: text.replace("2026", "1980", 1)
    ).route.totals
    assert (totals.climb, totals.height) == (pytest.approx(CLIMB, abs=8), pytest.approx(900, abs=1))
    assert totals.elapsed == pytest.approx(len(WALK), abs=9)
    untimed = placed(tmp_path, fixes, LAND, edit=lambda text: re.sub("<time>.*?</time>", "", text))
    assert math.isnan(untimed.route.totals.elapsed)


def test_a_flown_track_is_in_the_air_and_a_walk_on_the_ground(tmp_path):
    fixes, doubled = WALK[::9].copy(), Heightmap(HEIGHTS * 2, (CELL, CELL))
    walked = placed(tmp_path, fixes + np.array([0, 0, 30]), doubled, 2).route
    fixes[:, 2] += 600 * np.sin(np.linspace(0, np.pi, len(fixes)))
    flown = placed(tmp_path, fixes, doubled, 2).route
    assert np.array_equal(walked.points[:, 2], walked.floor)
    assert (flown.points[:, 2] - flown.floor).max() == pytest.approx(1200, abs=30)
