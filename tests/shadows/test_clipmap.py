"""The land's shadows, against geometry that can be worked out by hand."""

import math

import numpy as np
import pytest

from terrain_demo.shadows.clipmap import ClipmapMaker
from terrain_demo.shadows.sweep import HEIGHT, OPEN_SKY, PENUMBRA, SIDE, UMBRA
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightmap import Heightmap
from tests.support import lands


def towards(azimuth, elevation):
    turn, rise = math.radians(azimuth), math.radians(elevation)
    return math.sin(turn) * math.cos(rise), math.cos(turn) * math.cos(rise), math.sin(rise)


def made(maker, eye, light, edits=()):
    return maker.make(maker.order(eye, light, edits)).levels


def texel(maker, levels, x, y):
    return levels[0].texels[round(y / maker.texel[1]) % SIDE, round(x / maker.texel[0]) % SIDE]


@pytest.mark.parametrize("cell", [(2.0, 2.0), (2.0, 3.0)])
@pytest.mark.parametrize("azimuth", [0, 25, 90, 135, 200, 290])
def test_a_pillars_shadow_is_its_height_over_the_suns_slope(azimuth, cell):
    north, east = np.mgrid[128:-129:-1, -128:129] * np.array(cell)[::-1, None, None]
    maker = ClipmapMaker(Heightmap(50 * (np.hypot(east, north) < 12).astype(np.float32), cell), 1000)
    middle, light = 128 * np.array(cell), towards(azimuth, 25)
    levels, away = made(maker, (*middle, 10), light), -np.array(light[:2]) / math.hypot(*light[:2])
    along = np.arange(15.0, 170)
    shadows = np.array([texel(maker, levels, *(middle + away * each))[[UMBRA, PENUMBRA]] for each in along])
    assert along[shadows.mean(axis=1) > 0].max() == pytest.approx(12 + 50 / math.tan(math.radians(25)), abs=7)
    assert texel(maker, levels, *(middle - 30 * away))[PENUMBRA] < 0


def test_a_range_shades_a_valley_twenty_kilometres_away():
    heights = np.zeros((513, 1025), np.float32)
    heights[:, 90:110] = 2000
    maker = ClipmapMaker(Heightmap(heights, (25.0, 25.0)), 45_000)
    found = texel(maker, made(maker, (22_500, 6400, 2), towards(270, 4)), 22_500, 6400)
    for channel, elevation in ((UMBRA, 4.5), (PENUMBRA, 3.5)):
        assert found[channel] == pytest.approx(2000 - 19_800 * math.tan(math.radians(elevation)), abs=30)


def test_a_valley_sees_less_sky_than_a_plain_or_a_slope():
    east = np.broadcast_to(np.arange(-256, 257, dtype=np.float32) * 10, (513, 513))
    seen = []
    for heights in (0 * east, 0.7 * east, 0.7 * np.abs(east)):
        maker = ClipmapMaker(Heightmap(heights.copy(), (10.0, 10.0)), 1500)
        seen.append(texel(maker, made(maker, (2560, 2560, 5), towards(0, 45)), 2560, 2560)[OPEN_SKY])
    assert min(seen[:2]) > 0.97 and seen[2] < 0.7


def test_a_clipmap_does_not_depend_on_those_before_it():
    land, rng, edits = lands.rough(), np.random.default_rng(1), ()
    maker, eye, light = ClipmapMaker(land, 45_000), np.array([2500.0, 2500, 600]), towards(250, 20)
    for step in range(12):
        eye += rng.normal(size=3) * (400 if step % 3 else 0)
        light = towards(*rng.uniform(0, (360, 60))) if step % 2 else light
        edits = (*edits, Edit("raise", *eye[:2], 1500, 80)) if step % 5 == 3 else edits[: 1 + step % 6]
        found, fresh = (made(each, tuple(eye), light, edits) for each in (maker, ClipmapMaker(land, 45_000)))
        assert found.keys() == fresh.keys()
        assert all(np.array_equal(found[number].texels, fresh[number].texels) for number in fresh), step


def test_a_still_sun_and_eye_keep_every_level_and_a_high_eye_needs_fewer():
    maker = ClipmapMaker(lands.hills(), 45_000)
    first, again = (made(maker, (1500 + step, 1500, 450), towards(250, 20)) for step in (0, 1))
    assert all(first[number] is again[number] for number in first)
    high = made(maker, (1500, 1500, 4000), towards(250, 20))
    assert min(high) > min(first) == 0 and high[max(high)].texels[..., HEIGHT].max() > 300
