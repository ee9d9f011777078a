"""In live frames the sky goes on from what was shown, whatever changes."""

import numpy as np
import pytest

from terrain_demo.camera.controls import Controls
from terrain_demo.camera.path import FlightPath, Key
from terrain_demo.camera.pilot import Pilot
from terrain_demo.console.basic_commands import new_console
from terrain_demo.console.interpreter import Line
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import DEFAULT_OBSERVER, conditions_at
from terrain_demo.sky.live_sky import LiveSky
from terrain_demo.sky.weather import WEATHERS
from terrain_demo.world.world import World
from tests.support import lands

pytestmark = pytest.mark.quick

STEP = 1 / 60
AT = (100, 100, 500)
DAY = [Key(0, AT, 0, hour=6, weather="fog"), Key(20, AT, 90, hour=18, weather="rain")]
PLAIN = FlightPath("plain", [Key(0, AT, 0), Key(9, AT, 90)], False)


class Flying:
    """A sky that is stepped as the window steps it, and is checked for jumps in every frame."""

    def __init__(self, commands="", path=PLAIN):
        self.console = new_console(Settings())
        self.type(commands)
        self.pilot = Pilot(World.of_map(lands.flat()), path)
        self.sky, self.starts = (
            LiveSky(self.console.settings, DEFAULT_OBSERVER, self.pilot.keyed_sky),
            self.pilot.starts,
        )

    def type(self, commands):
        self.console.submit(Line(commands))

    def fly(self, seconds, max_turn=3.2):
        for _ in range(round(seconds / STEP)):
            before = self.sky.conditions
            self.pilot.step(STEP, Controls())
            self.sky.step(STEP, DEFAULT_OBSERVER, self.pilot.keyed_sky, self.starts != self.pilot.starts)
            now, self.starts = self.sky.conditions, self.pilot.starts
            turns = np.linalg.norm(np.subtract(now.heavens, before.heavens), axis=1)
            assert np.degrees(turns).max() < max_turn
            assert np.abs(np.subtract(now.weather, before.weather)).max() < 0.01
            assert now.drift - before.drift == pytest.approx(now.wind * STEP)
        return pytest.approx(self.sky.shown_hour, abs=0.02), self.sky.conditions.weather


@pytest.mark.parametrize(
    "commands", ["", "TIME_SPEED 30; WIND 20", "TIME_OF_DAY sunset; WEATHER fair", "TIME_SPEED -9; SUN 10,10"]
)
@pytest.mark.parametrize("path", [PLAIN, FlightPath("day", DAY, False), FlightPath("days", DAY, True)])
def test_left_alone_it_gives_what_a_settled_frame_would(commands, path):
    flying = Flying(commands, path)
    flying.fly(7)
    live, settled = (
        flying.sky.conditions,
        conditions_at(flying.console.settings, DEFAULT_OBSERVER, 7, path.sky.at(7)),
    )
    assert np.allclose(live.heavens, settled.heavens) and np.allclose(live.weather, settled.weather)
    assert live.drift == pytest.approx(settled.drift)


def test_a_new_speed_or_wind_goes_on_from_the_present():
    flying = Flying("TIME_OF_DAY 6; TIME_SPEED 60")
    assert flying.fly(3)[0] == 9
    flying.type("TIME_SPEED -30; WIND 50")
    assert flying.fly(2, max_turn=0.2)[0] == 8
    assert flying.sky.conditions.drift == pytest.approx(3 * 6 + 2 * 50)


def test_setting_the_hour_glides_there_even_if_the_setting_had_that_value_days_ago():
    flying = Flying("TIME_OF_DAY 6; TIME_SPEED 600")
    flying.fly(3)
    flying.type("TIME_SPEED 0; TIME_OF_DAY 6")
    assert flying.fly(2, max_turn=6)[0] == 6
    assert (
        flying.sky.conditions.heavens == conditions_at(flying.console.settings, DEFAULT_OBSERVER, 0).heavens
    )


def test_a_glide_goes_the_short_way_round():
    flying = Flying("TIME_OF_DAY 23")
    flying.type("TIME_OF_DAY 1")
    for _ in range(40):
        flying.fly(STEP, max_turn=7)
        assert flying.sky.conditions.is_night


def test_a_new_weather_takes_four_seconds_and_may_be_changed_on_the_way():
    flying = Flying("WEATHER clear")
    flying.type("WEATHER rain")
    assert flying.fly(2)[1].rain == pytest.approx(WEATHERS["rain"].rain / 2)
    flying.type("WEATHER snow")
    assert flying.fly(3.5)[1] != WEATHERS["snow"] == flying.fly(0.6)[1]


def test_taking_over_keeps_the_light_and_a_path_without_keys_restores_the_settings():
    flying = Flying(path=FlightPath("day", DAY, False))
    seen = flying.fly(10)
    flying.pilot.take_over()
    flying.fly(5)
    assert (flying.sky.shown_hour, flying.sky.conditions.weather) == seen and seen[1].rain
    flying.pilot.play(PLAIN)
    assert flying.fly(5) == (16.6, WEATHERS["fair"])


@pytest.mark.parametrize("giving_back", ["restart", "reset TIME_OF_DAY"])
def test_setting_the_hour_takes_only_that_from_a_path_until_it_is_given_back(giving_back):
    flying = Flying(path=FlightPath("day", DAY, False))
    flying.type("TIME_OF_DAY 16.6")
    hour, weather = flying.fly(5)
    assert hour == 16.6 and np.allclose(weather, flying.pilot.keyed_sky.weather)
    flying.pilot.restart() if giving_back == "restart" else flying.type(giving_back)
    assert flying.fly(5)[0] == flying.pilot.keyed_sky.hour


def test_a_set_hour_outlasts_the_start_of_a_path_without_keys():
    flying = Flying("TIME_OF_DAY 6; TIME_SPEED 60")
    flying.fly(2)
    flying.pilot.restart()
    assert flying.fly(1)[0] == 9


@pytest.mark.parametrize("loop", [False, True])
def test_nothing_jumps_when_a_path_starts_again(loop):
    flying = Flying(path=FlightPath("day", DAY, loop))
    assert flying.fly(flying.pilot.flight.path.duration + 5)[0] == flying.pilot.keyed_sky.hour


def test_running_the_sun_starts_from_the_paths_hour_and_passes_midnight():
    flying = Flying(path=FlightPath("day", DAY, False))
    flying.fly(10)
    flying.sky.run_sun(1)
    flying.sky.run_sun(11.5)
    assert flying.console.settings.time_of_day == pytest.approx(0.5)
