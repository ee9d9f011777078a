"""What is drawn rests on the edits that there are now, and not on when each was first seen."""

import numpy as np
import pytest

from terrain_demo.effects.decals import Decals
from terrain_demo.quality import QUALITIES
from terrain_demo.scene import Scene
from terrain_demo.settings import Settings
from terrain_demo.terrain.edits import Edit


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


def test_a_hill_that_is_taken_away_leaves_no_shadow_on_a_prop(world):
    def sunlight():
        settings = Settings(cache_mb=0)
        scene = Scene(world, (0.8, 0.0, 0.6), QUALITIES["low"], settings, settings)
        scene.close()
        world.history.replace(())
        return np.concatenate(
            [mesh.vertices["normal"][:, 3] for mesh in next(iter(scene.props.meshes.values()))]
        )

    world.history.add([Edit("raise", 200.0, 0.0, 150.0, 600.0)])
    assert np.array_equal(sunlight(), sunlight())
