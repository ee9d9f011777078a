"""The depth mask, through the sun's flare and the castle's beacons."""

import moderngl
import numpy as np
import pytest

from terrain_demo.base.geometry import Pose, aim
from terrain_demo.settings import Settings
from terrain_demo.sky.conditions import DEFAULT_OBSERVER, conditions_at
from tests.support import lands
from tests.support.camera import BARE

SUN = np.array(conditions_at(Settings(), DEFAULT_OBSERVER, 0).heavens.sun)
HEADING, PITCH = map(float, aim(SUN))


def glow(shot, pose):
    """What flares add to the picture."""
    pictures = []
    for shot.settings.flares in (False, True):
        pictures.append(shot.picture(pose))
    return (pictures[1] - pictures[0]).mean()


@pytest.mark.parametrize("changes", [{}, {"z_depth": 16}, {"quality": "high"}], ids=str)
def test_the_flare_shows_half_shows_and_hides_as_a_ridge_covers_the_sun(camera, changes):
    heights = np.zeros((129, 129), np.float32)
    heights[:, 20] = 500
    shot = camera(
        lands.Heightmap(heights, (10.0, 10.0)), texture_0=False, shadows=False, weather="clear", **changes
    )
    reach = 800 / -SUN[0]
    edge = 500 - reach * SUN[2]  # the height from which the crest cuts the sun in two
    poses = [
        Pose((1000, 700, edge + reach * rise), HEADING + 9, PITCH - 6)
        for rise in np.linspace(0.018, -0.018, 9)
    ]
    clear = [shot.draw(pose) and shot.engine.renderer.glows.read()[0] for pose in poses]
    assert clear[0] > 0.9 and clear[-1] == 0
    assert clear[4] == pytest.approx(clear[0] / 2, abs=0.08)
    assert np.diff(clear).max() <= 0 and np.diff(clear).min() > -0.4
    whole, half, none = (glow(shot, pose) for pose in poses[::4])
    assert whole > 3 and 0.35 * whole < half < 0.75 * whole and none == 0


def test_no_flare_from_behind_at_night_or_without_a_sky(camera):
    pose = Pose((300, 300, 200), HEADING, PITCH)
    assert glow(camera(lands.flat()), Pose(pose.position, HEADING + 180, -PITCH)) == 0
    assert glow(camera(lands.flat(), time_of_day=0), Pose(pose.position, 0, -32)) == 0
    assert glow(camera(lands.flat(), **BARE), pose) == 0


def test_a_beacon_blinks_and_hides_behind_its_tower(camera, world_of):
    world = world_of(
        "seed: 1\nland: {height: 0, hills: 0, mountains: 0}\nprops:\n"
        "- {model: castle, at: [0, 0], lights: [{at: [9, 24, 40], colour: [1, 0, 0], blink: 2}]}"
    )
    shot = camera(world, **BARE, shadows=False, view_distance=300)
    north, south = Pose((9, 60, 40), 180), Pose((9, -20, 40), 0)
    assert glow(shot, north) > 0.05 and glow(shot, south) == 0
    lit = shot.picture(north)
    shot.engine.draw_settled(north, shot.settings.size, seconds=1.0)
    assert (lit - shot.engine.picture())[..., 0].max() > 60


def test_a_frame_reads_nothing_back(camera, monkeypatch):
    shot, pose = camera(lands.hills(), weather="clear"), Pose((1500, 1500, 900), HEADING, PITCH)
    shot.draw(pose)
    for kind, method in [
        (moderngl.Framebuffer, "read"),
        (moderngl.Texture, "read"),
        (moderngl.Context, "finish"),
    ]:
        monkeypatch.setattr(kind, method, lambda *_, **__: pytest.fail("it waited for the GPU"))
    shot.draw(pose, live=True)
    monkeypatch.undo()
    assert shot.engine.renderer.glows.read()[0] > 0.9
