"""The render scale, on machines whose frame time is a formula."""

import itertools

import numpy as np
import pytest

from terrain_demo.live.render_scale import RenderScale

pytestmark = pytest.mark.quick

TARGET = 1 / 60


def flown(scaler, cost, seconds, is_resting=False):
    """The scale of each frame, where `cost` turns a scale into milliseconds."""
    rng, scales = np.random.default_rng(0), []
    while seconds > 0:
        scales.append(scaler.scale)
        taken = cost(scaler.scale) / 1000 * rng.normal(1, 0.01)
        scaler.note(taken, TARGET, is_resting)
        seconds -= max(taken, TARGET)
    return scales


def changes(scales):
    return len(list(itertools.groupby(scales))) - 1


@pytest.mark.parametrize("starts_low", [False, True])
@pytest.mark.parametrize(("full", "expected"), [(5, 1.0), (21, 0.85), (30, 0.7), (200, 0.5)])
def test_it_finds_the_largest_scale_that_holds_the_rate_and_stays_there(starts_low, full, expected):
    scaler = RenderScale(starts_low)
    flown(scaler, lambda scale: full * scale**2, 20)
    assert set(flown(scaler, lambda scale: full * scale**2, 60)) == {expected}


def test_behind_vsync_its_trials_grow_rare():
    scaler = RenderScale(starts_low=False)

    def synced(scale):
        return 1000 * TARGET * np.ceil(30 * scale**2 / 1000 / TARGET)

    flown(scaler, synced, 300)
    scales = flown(scaler, synced, 300)
    assert changes(scales) <= 6 and np.median(scales) == 0.7


def test_where_pixels_are_not_the_cost_the_picture_stays_sharp():
    scaler = RenderScale(starts_low=False)
    flown(scaler, lambda _: 33.3, 5)
    assert set(flown(scaler, lambda _: 33.3, 60)) == {1.0}


def test_one_hitch_changes_nothing():
    scaler, times = RenderScale(starts_low=False), itertools.cycle([8] * 50 + [300])
    assert set(flown(scaler, lambda _: next(times), 20)) == {1.0}


def test_a_camera_at_rest_is_sharp_and_sets_off_at_the_old_scale():
    scaler = RenderScale(starts_low=False)
    flown(scaler, lambda scale: 200 * scale**2, 5)
    assert flown(scaler, lambda scale: 200 * scale**2, 1, is_resting=True)[-1] == 1.0
    assert flown(scaler, lambda scale: 200 * scale**2, 1)[1] == 0.5
