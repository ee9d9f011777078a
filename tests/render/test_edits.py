"""Edited land in the picture."""

import numpy as np
import pytest

from terrain_demo.base.geometry import Pose
from terrain_demo.bench.pixel_error import drawn_points, pixel_errors
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightfield import height_at
from terrain_demo.world.shots import shot_from
from terrain_demo.world.world import World
from tests.support import lands
from tests.support.camera import BARE, holes

PLAIN = "seed: 2\nland: {height: 100, hills: 0, mountains: 0}\n"
CORNER = 1536.0  # of four tiles of every level, on the hills


def dig(shot, *edits):
    shot.engine.world.history.add([Edit(*each) for each in edits], with_blast=False)


def errors(shot, depth):
    return pixel_errors(
        drawn_points(depth, shot.view), shot.view, lambda x, y: height_at(shot.engine.land, x, y)
    )


def test_a_crater_across_a_tile_corner_shows_in_the_next_frame_with_no_crack(camera):
    shot, pose = camera(lands.hills(), **BARE), (CORNER - 150, CORNER - 100, 800, 50, -70)
    before = shot.depth(pose)
    dig(shot, ("crater", CORNER, CORNER, 150, 120))
    after = shot.depth(pose, live=True)
    assert (after - before).max() > 100
    assert holes(after, shot.view, shot.engine.land) == 0
    assert np.percentile(errors(shot, after), 99.9) < 2
    for height in (1200, 3000, 20000):
        depth = shot.depth((CORNER, CORNER, height, 0, -90))
        assert np.isfinite(depth).any() and holes(depth, shot.view, shot.engine.land) == 0


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_the_picture_keeps_its_bounds_and_is_that_of_a_fresh_start(camera, seed):
    luck = np.random.default_rng(seed)
    shot = camera(lands.hills())
    pose = (*luck.uniform(200, 600, 2), luck.uniform(700, 1500), 45, -25)
    first = shot.picture(pose)
    dig(shot, ("raise", 1700, 1500, 300, 500), ("crater", 1200, 1300, 200, 200))
    for _ in range(12):
        kind = luck.choice(["crater", "raise", "flatten"]).item()
        dig(shot, (kind, *luck.uniform(0, 3000, 2), luck.uniform(15, 120), luck.uniform(10, 150)))
        shot.draw(pose, live=True)
    picture, depth = shot.picture(pose), shot.depth(pose)
    assert holes(depth, shot.view, shot.engine.land) == 0
    assert np.percentile(errors(shot, depth), 99.9) < 2 and errors(shot, depth).max() < 8

    fresh = camera(lands.hills(), cull=False)
    dig(fresh, *shot.engine.land.edits)
    assert np.array_equal(fresh.picture(pose), picture)
    shot.engine.world.history.replace(())
    assert np.array_equal(shot.picture(pose), first)


def test_a_raised_peak_is_seen_looking_up_and_casts_a_shadow(camera):
    shot, up, down = (
        camera(lands.flat((257, 257)), texture_0=False),
        (1280, 700, 110, 0, 45),
        (2000, 1400, 700, 0, -90),
    )
    assert np.isinf(shot.depth(up)).all()
    sunlit = shot.picture(down)[70:110, 140:180].mean()
    dig(shot, ("raise", 1280, 1280, 300, 500))
    assert np.isfinite(shot.depth(up, live=True)).any()
    assert shot.picture(down)[70:110, 140:180].mean() < sunlit - 25


def test_only_the_tiles_touched_are_made_again(camera):
    shot, pose = camera(lands.hills()), (1500, 1200, 450, 0, -30)
    shot.draw(pose)
    tree = shot.engine.loaded.scene.tree
    before = dict(tree.tiles)
    dig(shot, ("crater", 1500, 1500, 20, 6))
    shot.draw(pose)
    remade = [row for row, tile in before.items() if tree.tiles[row] is not tile]
    assert 0 < len(remade) < len(before) / 2
    assert (
        np.maximum(tree.nodes["low"][remade, :2] - 1500, 1500 - tree.nodes["high"][remade, :2]) < 260
    ).all()


def test_a_crater_fells_trees_scorches_the_ground_and_outlives_its_tiles(camera, world_of):
    world = world_of(PLAIN + "markers: [{kind: forest, at: [0, 0], radius: 400}]")
    shot, pose = camera(world, view_distance=300, time_of_day=12), (0, 0, 200, 0, -90)
    assert shot.depth(pose)[70:110, 140:180].min() < 92
    dig(shot, ("crater", 0, 0, 30, 10))
    assert shot.depth(pose, live=True)[70:110, 140:180].min() > 100
    picture = shot.picture(pose)
    red, green, _ = picture[80:100, 150:170].mean(axis=(0, 1))
    assert green <= red < 90
    shot.engine.change_world(world)  # every tile is gone
    assert np.array_equal(shot.picture(pose), picture)


def test_a_shot_at_a_wall_flashes_and_leaves_soot(camera, world_of):
    world = world_of(PLAIN + "props: [{model: castle, at: [0, 0]}]")
    shot, pose = camera(world, view_distance=200, flares=False), Pose((-22, -45, 106), 10)
    clean = shot.picture(pose)
    edit = shot_from(pose, world.solids)
    assert edit.kind == "scorch"
    world.history.dig(edit)
    assert (shot.picture(pose) - clean)[..., 0].mean() > 10
    world.history.step(5.0)
    change = shot.picture(pose) - clean
    assert change[85:95, 155:165].mean() < -60 and change.max() == 0 and not change[:, :60].any()
    world.history.replace(())
    assert np.array_equal(shot.picture(pose), clean)


def test_a_shot_at_the_ground_lights_it_at_night(camera):
    world, pose = World.of_map(lands.flat((129, 129), (2.0, 2.0))), Pose((128, 60, 160), 0, -40)
    shot = camera(world, time_of_day=0, flares=False)
    dark = shot.picture(pose)
    world.history.dig(shot_from(pose, world.solids))
    assert (shot.picture(pose) - dark)[70:110, 190:210, 0].mean() > 15


def test_a_spire_between_a_tiles_samples_is_seen_when_its_foot_is_not(camera):
    pose, spire = (2580, 500, 1500, 0, 40), ("flatten", 2590, 2590, 5, 30_000)
    used, fresh = (camera(lands.flat((513, 513)), **BARE) for _ in range(2))
    used.draw((*pose[:4], -30))
    for shot in (used, fresh):
        dig(shot, spire)
    assert np.isfinite(expected := fresh.depth(pose)).any()
    assert np.array_equal(used.depth(pose), expected)
