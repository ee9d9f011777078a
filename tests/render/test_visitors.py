"""Other players in the picture."""

import numpy as np

from terrain_demo.base.geometry import Pose
from terrain_demo.world.visitor import Visitor
from tests.support import lands


def added_by(shot, pose, at, heading=0.0):
    """What a visitor changes in each pixel."""
    alone = shot.picture(pose)
    shot.engine.draw_settled(pose, shot.settings.size, visitors=[Visitor(1, "Zoë", Pose(at, heading))])
    return (shot.engine.picture() - alone).sum(axis=2)


def test_a_craft_is_lit_and_casts_a_shadow_away_from_the_sun(camera):
    above, at = Pose((320, 320, 160), 0, -90), (310, 320, 108)
    change = added_by(camera(lands.flat(), texture_0=False), above, at)
    assert np.count_nonzero(change[:, 175:] < -90) > 40
    assert not added_by(camera(lands.flat(), texture_0=False, shadows=False), above, at)[:, 175:].any()
    by_day, by_night = (camera(lands.flat(), time_of_day=hour, draw_sky=False, fog=False) for hour in (12, 0))
    for shot in (by_day, by_night):
        added_by(shot, above, at)
    day, night = (shot.engine.picture()[92:96, 120:126].mean() for shot in (by_day, by_night))
    assert day > night + 80


def test_a_craft_and_its_name_hide_behind_a_ridge(camera):
    heights = np.zeros((65, 65), np.float32)
    heights[40] = 100
    shot, pose = camera(lands.Heightmap(heights, (10.0, 10.0)), shadows=False), Pose((320, 20, 50))
    assert np.count_nonzero(added_by(shot, pose, (320, 500, 220))) > 60
    assert not added_by(shot, pose, (320, 500, 120)).any()
    assert not added_by(shot, pose, (321, 22, 50)).any()  # nor is one drawn round our own eye
