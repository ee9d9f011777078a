"""The sun and the moon stand where PyEphem puts them."""

import math
from datetime import date, datetime

import ephem
import numpy as np
import pytest

from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import DEFAULT_OBSERVER, conditions_at, hour_of
from terrain_demo.sky.ephemeris import Observer, heavens

pytestmark = pytest.mark.quick

PLACES = [(-89, 0), (-70, 60), (-33.9, 151), (-5, -80), (0, 0), (19.8, -155), (46, 8), (69.6, 170), (89, -30)]
DAYS = [date(1969, 7, 20), date(2024, 2, 29), date(2026, 6, 21), date(2026, 11, 3), date(2049, 12, 21)]


def observer(day, hour, latitude, longitude=0):
    """With no air, at an hour counted from that day's true noon."""
    place = ephem.Observer()
    place.lat, place.lon, place.pressure = math.radians(latitude), math.radians(longitude), 0
    noon = place.next_transit(ephem.Sun(), start=datetime(day.year, day.month, day.day))
    place.date = noon + (hour - 12) / 24
    return place


def degrees_from(direction, body):
    level = math.cos(body.alt)
    theirs = math.sin(body.az) * level, math.cos(body.az) * level, math.sin(body.alt)
    return math.degrees(math.acos(min(np.dot(direction, theirs), 1)))


def elevation(direction):
    return math.degrees(math.asin(direction[2]))


@pytest.mark.parametrize("place", PLACES, ids=str)
def test_the_sun_and_the_moon(place):
    for day in DAYS:
        for hour in (0, 5.5, 9, 12, 16.6, 21.25, 29):
            ours = conditions_at(Settings(date=str(day), time_of_day=hour), Observer(*place), 0).heavens
            theirs = observer(day, hour, *place)
            assert degrees_from(ours.sun, ephem.Sun(theirs)) < 0.12
            assert degrees_from(ours.moon, ephem.Moon(theirs)) < 2  # a degree of that is parallax


@pytest.mark.parametrize("latitude", [-41, 46])
def test_the_stars_turn_with_the_equinox_round_the_pole(latitude):
    for hour in (1, 22):
        ours, place = heavens(DAYS[2], hour, Observer(latitude)), observer(DAYS[2], hour, latitude)
        for direction, declination in ((ours.equinox, 0), (ours.pole, math.pi / 2)):
            star = ephem.FixedBody()
            star._ra, star._dec, star._epoch = 0, declination, place.date
            star.compute(place)
            assert degrees_from(direction, star) < 0.15


@pytest.mark.parametrize("latitude", [-55, -5, 0, 46, 55])
def test_the_named_hours_have_a_low_sun_on_the_right_side(latitude):
    for day in DAYS:
        for word, height, side in (("sunrise", 1.5, 1), ("golden", 9, -1), ("sunset", 1.5, -1)):
            hour = hour_of(Settings(date=str(day), time_of_day=word), Observer(latitude))
            sun = ephem.Sun(observer(day, hour, latitude))
            assert math.degrees(sun.alt) == pytest.approx(height, abs=0.1)
            assert np.sign(math.sin(sun.az)) == side


@pytest.mark.parametrize("latitude", [78, -78, 90, -90])
@pytest.mark.parametrize("word", ["sunrise", "golden", "sunset"])
def test_a_polar_day_gives_its_lowest_sun_and_a_polar_night_its_highest(latitude, word):
    summer, winter = ("2026-06-21", "2026-12-21")[:: 1 if latitude > 0 else -1]
    for day, expected in ((summer, abs(latitude) - 66.56), (winter, 66.56 - abs(latitude))):
        sun = conditions_at(Settings(date=day, time_of_day=word), Observer(latitude), 0).heavens.sun
        assert elevation(sun) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("latitude", [46, -46])
def test_the_default_date_is_late_summer_with_a_bright_moon_up_at_night(latitude):
    noon, night = (conditions_at(Settings(time_of_day=hour), Observer(latitude), 0) for hour in (12, 23))
    assert elevation(noon.heavens.sun) == pytest.approx(56, abs=0.5) and not noon.is_night
    assert night.is_night and elevation(night.key_light) > 15
    assert np.dot(night.heavens.sun, night.heavens.moon) < -0.85


def test_a_fixed_sun_stands_clockwise_from_north_whatever_the_hour():
    settings = Settings(sun="90,30", time_speed=60)
    for seconds in (0, 7):
        assert conditions_at(settings, DEFAULT_OBSERVER, seconds).heavens.sun == pytest.approx(
            (math.sqrt(0.75), 0, 0.5)
        )
