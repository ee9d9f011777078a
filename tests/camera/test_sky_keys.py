"""The hour and the weather on a path's keys, and in a recording."""

import json

import numpy as np
import pytest

from terrain_demo.base.errors import UserError
from terrain_demo.base.geometry import Pose
from terrain_demo.camera.path_file import read_path, write_path
from terrain_demo.camera.recorder import Recorder
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import DEFAULT_OBSERVER, NO_KEYS
from terrain_demo.sky.live_sky import LiveSky
from terrain_demo.sky.weather import WEATHERS

pytestmark = pytest.mark.quick

STEP = 0.05


@pytest.fixture
def path_of(tmp_path):
    def make(*extras, loop=False):
        """A key every ten seconds from t = 100. A loop's last key is at its first one's place."""
        places = [*range(len(extras) - loop), 0]
        keys = [f"- {{t: {100 + 10 * n}, at: [{places[n]}, 0, 9], {each}}}" for n, each in enumerate(extras)]
        (tmp_path / "a.pth").write_text("\n".join([f"loop: {loop}", "keys:", *keys]))
        return read_path(tmp_path / "a.pth")

    return make


def hours(path, times):
    return [path.sky.at(each).hour for each in times]


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (["22", "26", "27"], [22, 26, 27]),
        (["22:00", "'02:00'", "3 am"], [22, 26, 27]),
        (["5", "22", "5"], [5, 22, 29]),
        (["18", "6", "18"], [18, 30, 42]),
        (["18", "17", "6.5"], [18, 17, 6.5]),
        (["23", "25", "2"], [23, 25, 26]),
    ],
)
def test_a_long_fall_passes_midnight_and_a_short_one_runs_back(path_of, given, meant):
    assert hours(path_of(*(f"hour: {each}" for each in given)), (0, 10, 20)) == pytest.approx(meant)


def test_hours_are_smooth_never_overshoot_and_hold_their_ends(path_of):
    path = path_of("", "hour: 6", "hour: 6.2", "", "hour: 18", "hour: 17", "hour: 17", "")
    curve = np.array(hours(path, np.arange(0, 80, STEP)))
    assert (curve.min(), curve.max()) == pytest.approx((6, 18), abs=1e-9)
    assert np.abs(np.diff(curve[201:], 2)).max() < 0.001
    assert (curve[:200] == 6).all() and (curve[1001:] == 17).all() and path.sky.at(5).weather is None


@pytest.mark.parametrize("last", [21, 9])
def test_a_loop_leads_back_to_its_first_hour_and_weather(path_of, last):
    path = path_of("", "hour: 6, weather: fog", f"hour: {last}, weather: rain", "", loop=True)
    keyed = [path.sky.at(each) for each in np.arange(0, 60, STEP)]
    steps = (np.diff([each.hour for each in keyed]) + 12) % 24 - 12
    assert np.abs(steps).max() < 0.1 and (steps.min() > 0) == (last == 21)
    assert np.abs(np.diff([each.weather for each in keyed], axis=0)).max() < 0.01
    assert path.sky.at(40)[1:3] == (6, WEATHERS["fog"])


def test_a_loops_closing_key_may_have_its_own_hour(path_of):
    assert hours(path_of("hour: 6", "", "hour: 8", loop=True), (10, 19.999, 20)) == pytest.approx(
        [7, 8, 6], 1e-3
    )


def test_weather_blends_between_the_keys_that_give_it(path_of):
    path = path_of("weather: clear", "", "weather: Snow", "")
    assert [path.sky.at(each).weather.snow / WEATHERS["snow"].snow for each in (0, 10, 20, 99)] == [
        0,
        0.5,
        1,
        1,
    ]
    assert path.sky.at(5).hour is None and path_of("", "").sky.at(5) == NO_KEYS
    assert path_of("hour: 7, weather: fog").sky.at(3)[1:3] == (7, WEATHERS["fog"])


def test_they_are_written_as_they_were_read(path_of, tmp_path):
    path = path_of("hour: 18:20", "weather: rain", "")
    write_path(tmp_path / "b.pth", path)
    assert read_path(tmp_path / "b.pth").keys == path.keys


@pytest.mark.parametrize("text", ["hour: sunset", "hour: .nan", "hour: inf", "hour: [1]", "weather: rian"])
def test_a_bad_one_is_named_with_its_line(path_of, text):
    with pytest.raises(UserError, match=rf"a.pth, line 4: .*{text.partition(':')[0]}"):
        path_of("", text)


def record(changes, seconds=30):
    """Stand still while settings change at these seconds. Return the recorder, and each frame's sky."""
    settings, pose, seen = Settings(), Pose((0, 0, 100)), []
    sky, recorder = LiveSky(settings, DEFAULT_OBSERVER), Recorder("mine.pth", pose, ())
    for frame in range(round(seconds / STEP)):
        for change in changes.get(round(frame * STEP, 3), "").split():
            settings.set(*change.split("="))
        sky.step(STEP, DEFAULT_OBSERVER)
        recorder.see(sky.shown_hour, sky.shown_weather)
        recorder.step(STEP, pose, ())
        seen.append((recorder.seconds, sky.shown_hour, sky.shown_weather))
    return recorder, seen


@pytest.mark.parametrize(
    "changes",
    [
        {3: "WEATHER=rain", 8: "TIME_OF_DAY=23", 12: "TIME_SPEED=30 WEATHER=fog", 20: "TIME_OF_DAY=1"},
        {2: "TIME_SPEED=-120"},
    ],
)
def test_a_recording_replays_the_sky_that_was_seen_even_from_its_journal(tmp_path, changes):
    recorder, seen = record(changes)
    Recorder.restored(json.loads(json.dumps(recorder.work()))).save(tmp_path / "mine.pth")
    path = read_path(tmp_path / "mine.pth")
    assert len(path.keys) < 45
    for seconds, hour, weather in seen:
        keyed = path.sky.at(seconds)
        assert abs((keyed.hour - hour + 12) % 24 - 12) < 0.04
        assert np.allclose(keyed.weather or WEATHERS["fair"], weather, atol=0.03)


def test_a_recording_in_the_default_light_leaves_it_to_the_settings(tmp_path):
    record({}, 2)[0].save(tmp_path / "mine.pth")
    assert read_path(tmp_path / "mine.pth").sky.at(1) == NO_KEYS


def test_marked_views_keep_their_light(tmp_path):
    recorder = Recorder("mine.pth", pose := Pose((0, 0, 100)), ())
    for hour, weather in ((7, "fog"), (18, "rain")):
        recorder.see(hour, WEATHERS[weather])
        recorder.step(1, pose, ())
        recorder.mark(pose, 5)
    recorder.save(tmp_path / "mine.pth")
    assert [(key.hour, key.weather) for key in read_path(tmp_path / "mine.pth").keys] == [
        (7, "fog"),
        (18, "rain"),
    ]


def test_a_journal_from_before_skies_were_recorded_is_saved(tmp_path):
    work = {"recording": ["old.pth"], "samples": [[0, 1, 2, 3, 4, 5, 6], [1, 2, 2, 3, 4, 5, 6]]}
    Recorder.restored(work).save(tmp_path / "old.pth")
    assert read_path(tmp_path / "old.pth").pose(9) == Pose((2, 2, 3), 4, 5, 6)
