"""Selecting, streaming and culling, with no OpenGL."""

import math

import numpy as np
import pytest

from terrain_demo.base.geometry import Pose, View
from terrain_demo.lod import streaming
from terrain_demo.lod.quadtree import NO_PAGE
from terrain_demo.quality import QUALITIES
from terrain_demo.scene import Ahead, Scene
from terrain_demo.settings import Settings
from terrain_demo.terrain.edits import Edit
from terrain_demo.terrain.heightmap import Heightmap
from terrain_demo.world.world import World
from tests.support import lands

HERE, THERE = Pose((500, 500, 750), 45, -20), Pose((3400, 3000, 800), 200, -30)


@pytest.fixture
def scene_of():
    scenes = []

    def make(land, **changes):
        settings = Settings(shadows=False, **changes)
        scenes.append(Scene(World.of_map(land), QUALITIES["low"], settings, settings))
        return scenes[-1]

    yield make
    for scene in scenes:
        scene.close()


def step(scene, pose, ahead=None, pages=9):
    scene.workers.wait(5)
    scene.update(math.inf, bool(ahead))
    selection = scene.select(View(pose, (640, 360), 60, scene.far), bool(ahead))
    return selection, scene.stream(selection, ahead, (0, 0.6, 0.8), pages)


def settled(scene, pose, ahead=None):
    while True:
        selection, status = step(scene, pose, ahead)
        if status.full_detail and (ahead or status.is_exact) and not status.pages:
            return selection


def drawn(scene, selection):
    """The mesh's detail for each tile in sight."""
    tree, choices = scene.tree, selection.choices
    nodes = np.flatnonzero(choices["is_drawn"] & choices["in_sight"])
    return {tree.tiles[node].key: tree.nodes["detail"][node] for node in nodes}


def test_the_drawn_tiles_cover_the_map_once_at_every_step_of_loading(scene_of, monkeypatch):
    monkeypatch.setattr(streaming, "_KEPT_TILES", 10)
    land = lands.rough()
    scene, counts = scene_of(land), set()
    for pose in [HERE] * 60 + [THERE] * 60:
        selection, status = step(scene, pose, Ahead(pose, is_certain=False), pages=1)
        assert len(status.pages) <= 1
        if status.can_draw:
            nodes = scene.tree.nodes[selection.choices["is_drawn"]]
            area = (nodes["high"] - nodes["low"])[:, :2].prod(axis=1).sum()
            assert area == pytest.approx(np.prod((np.array(land.samples) - 1) * land.cell))
            counts.add(len(nodes))
    assert len(counts) > 5


def test_a_settled_selection_depends_only_on_its_view(scene_of):
    travelled, fresh = scene_of(lands.rough()), scene_of(lands.rough())
    settled(travelled, THERE, Ahead(HERE, is_certain=True))
    assert drawn(travelled, settled(travelled, HERE)) == drawn(fresh, settled(fresh, HERE))


def test_no_two_tiles_share_a_page(scene_of):
    scene = scene_of(lands.rough())
    for pose in (HERE, THERE):
        settled(scene, pose)
        held = [page for page in scene.tree.nodes["page"].tolist() if page != NO_PAGE]
        assert sorted(held + scene.tree.free_pages) == list(range(scene.tree.page_slots))


def test_looking_ahead_has_the_next_view_ready(scene_of):
    scene, later = scene_of(lands.rough()), Pose((700, 700, 750), 60, -20)
    settled(scene, HERE)
    assert not step(scene, later, Ahead(later, is_certain=True), pages=0)[1].full_detail
    while step(scene, HERE, Ahead(later, is_certain=True))[1].pages or scene.workers.is_busy:
        pass
    assert step(scene, later, Ahead(later, is_certain=True), pages=0)[1].full_detail


def test_an_edited_tile_is_drawn_as_it_was_until_it_has_been_made_again(scene_of):
    scene, down = scene_of(lands.flat()), Pose((320, 320, 500), 0, -90)
    settled(scene, down)
    scene.world.history.add([Edit("raise", 320, 320, 100, 50)])
    selection, status = step(scene, down, Ahead(down, is_certain=False))
    assert status.can_draw and not status.full_detail and scene.cull(selection).triangles
    selection = settled(scene, down)
    assert scene.tree.nodes["high"][selection.choices["is_drawn"], 2].max() == pytest.approx(150, abs=1)


def test_a_ridge_hides_the_land_behind_it_but_not_a_peak_that_stands_above(scene_of):
    heights = lands.fractal((513, 513), 60).astype(np.float32)
    heights[-90:-40] = 400  # the first row is north
    heights[100:110, 250:260] = 4500
    land, pose = Heightmap(heights, (10.0, 10.0)), Pose((2560, 100, 200), 0, 20)
    lists = {}
    for occlusion in (False, True):
        scene = scene_of(land, occlusion=occlusion)
        lists[occlusion] = scene.cull(settled(scene, pose))
    assert lists[True].triangles < lists[False].triangles / 2
    batch = lists[True].batches[0]
    assert scene.tree.nodes["high"][batch.ranges.owners[batch.start : batch.stop], 2].max() >= 4500


def test_live_frames_leave_the_horizon_out_while_it_hides_little_and_soon_take_it_up_again(scene_of):
    heights = lands.fractal((513, 513), 60).astype(np.float32)
    heights[-90:-40] = 400
    scene = scene_of(Heightmap(heights, (10.0, 10.0)))
    low, high = Pose((2560, 100, 200), 0, 20), Pose((2560, 2560, 5000), 0, -90)

    def live_triangles(pose):
        return scene.cull(step(scene, pose, Ahead(pose, is_certain=True))[0]).triangles

    settled(scene, high)
    culled = scene.cull(settled(scene, low)).triangles
    live_triangles(high)
    assert scene.cull(settled(scene, low)).triangles == culled  # a settled frame never leaves it out
    live_triangles(high)
    counts = [live_triangles(low) for _ in range(12)]
    assert counts[0] > 2 * max(counts[-3:])


def test_only_leaves_are_offered_for_dropping_and_the_longest_unused_first(scene_of):
    scene = scene_of(lands.rough())
    for pose in (HERE, THERE):
        settled(scene, pose)
    nodes = scene.tree.nodes
    before_now = int(nodes["last_used"].max()) - 2
    is_old_leaf = (
        nodes["is_loaded"] & (nodes["children"] < 0).all(axis=1) & (nodes["last_used"] <= before_now)
    )
    leaves = scene.tree.leaves_unused_since(before_now)
    assert leaves and sorted(leaves) == np.flatnonzero(is_old_leaf).tolist()
    assert (np.diff(nodes["last_used"][leaves]) >= 0).all()
