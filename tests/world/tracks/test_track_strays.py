import numpy as np
import pytest

from terrain_demo.world.tracks.strays import without_strays
from terrain_demo.world.tracks.track import FIX

_DICE = np.random.default_rng(3)
# Positions are x + iy, in metres.
WALK = np.cumsum(12 * np.exp(1j * np.cumsum(_DICE.normal(0, 0.1, 300)))) + _DICE.normal(0, 2, 300)


def fixes_at(places, seconds=np.nan, segments=0, longitude=8):
    fixes = np.zeros(len(places), FIX)
    fixes["latitude"] = places.imag / 111_195
    fixes["longitude"] = (longitude + places.real / 111_195 + 180) % 360 - 180
    fixes["elevation"], fixes["time"], fixes["segment"] = np.arange(len(places)), seconds, segments
    return fixes


def dropped(fixes):
    return np.setdiff1d(fixes["elevation"], without_strays(fixes)["elevation"]).astype(int).tolist()


@pytest.fixture(params=[np.nan, 10], ids=["untimed", "timed"])
def clock(request):
    return lambda places: request.param * np.arange(len(places))


@pytest.mark.parametrize("offset", [1500j, 12_000, 3e6j])
@pytest.mark.parametrize("count", [1, 2, 5, 15])
@pytest.mark.parametrize("at", [0, 1, 3, 150, -2, -1])
def test_a_short_run_far_off_goes_wherever_it_stands(clock, at, count, offset):
    index = at if at >= 0 else len(WALK) + at + 1
    places = np.insert(WALK, index, WALK[at] + offset + 3 * np.arange(count))
    assert dropped(fixes_at(places, clock(places))) == list(range(index, index + count))


def test_a_stale_fix_that_is_repeated_and_then_homes_in(clock):
    places = np.r_[np.full(200, 40_000), 5000j, -900, WALK]
    assert dropped(fixes_at(places, clock(places))) == list(range(202))


def test_a_stale_fix_with_yesterdays_time():
    assert dropped(fixes_at(np.r_[9000, WALK], np.r_[-86_400, 10 * np.arange(300)])) == [0]


def test_many_spikes(clock):
    places, spikes = WALK.copy(), list(range(5, 150, 6))
    places[spikes] += 800j
    assert dropped(fixes_at(places, clock(places))) == spikes


def test_a_segment_that_opens_with_the_last_ones_position(clock):
    places = np.r_[WALK, WALK[-1] + 5, WALK + 20_000]
    assert dropped(fixes_at(places, clock(places), np.arange(601) >= 300)) == [300]


def test_a_segment_of_nothing_but_strays(clock):
    places = np.r_[9000, 9002, 9001, WALK]
    assert dropped(fixes_at(places, clock(places), np.arange(303) >= 3)) == [0, 1, 2]


REAL = {
    "a gap": np.r_[WALK[:100], WALK[100:] + 8000],
    "a gap near the start": np.r_[WALK[:30], WALK[30:] + 8000],
    "a few fixes between tunnels": np.r_[WALK[:100], WALK[100:103] + 4000, WALK[103:] + 8000],
    "a ferry out and back": np.r_[WALK[:100], WALK[100:140] + 8000, WALK[140:]],
    "a sparse route": np.array([0, 30, 3000, 3020, 7000j, 3020, 40]),
    "a satellite messenger": np.cumsum(_DICE.exponential(900, 60) * np.exp(1j * _DICE.normal(0, 1, 60))),
    "a tail drawn by hand": np.r_[WALK, WALK[-1] + 700 * np.arange(1, 31)],
    "two points": np.array([0, 5000]),
    "one point": np.array([0j]),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", REAL)
def test_real_gaps_and_sparse_tracks_stay(clock, name):
    assert dropped(fixes_at(REAL[name], clock(REAL[name]))) == []


def test_a_planned_line_keeps_its_straight_ends():
    bends = np.tile(np.r_[np.full(9, 10), 250], 20)
    assert dropped(fixes_at(np.cumsum(np.r_[0, 900, bends, 900]))) == []
    assert dropped(fixes_at(np.r_[WALK, WALK[-1] + 700 * np.arange(1, 7)])) == []


def test_a_first_fix_that_was_walked_from_without_a_signal_stays():
    assert dropped(fixes_at(np.r_[-900, WALK], np.r_[-800, 10 * np.arange(300)])) == []


def test_crossing_the_antimeridian_is_no_jump():
    assert dropped(fixes_at(12.0 * np.arange(100), longitude=179.9998)) == []
