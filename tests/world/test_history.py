"""What is drawn rests on the edits that there are now, and not on when each was first seen."""

import pytest

from terrain_demo.effects.decals import Decals
from terrain_demo.terrain.edits import Edit

pytestmark = pytest.mark.quick


@pytest.fixture
def world(world_of):
    return world_of(
        "seed: 2\nland: {height: 100, hills: 0, mountains: 0}\nprops: [{model: castle, at: [0, 0]}]"
    )


def test_soot_and_flashes_are_the_same_whether_or_not_the_first_crater_was_seen_alone(world):
    def laid(decals):
        marks, (flashes, _) = decals.marks(world.land.edits), decals.flashes(world.history.blasts)
        return [[each.triangles.tobytes() for each in kind] for kind in (marks, flashes)]

    watching = Decals(world.land, world.solids)
    for x in (-20.0, -18.0):
        world.history.dig(Edit("crater", x, -25.0, 12.0, 4.0))
        marks, flashes = laid(watching)
    fresh_marks, fresh_flashes = laid(Decals(world.land, world.solids))
    assert marks and flashes
    assert (marks == fresh_marks, flashes == fresh_flashes) == (True, True)
