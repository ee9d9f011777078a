import numpy as np
import pytest

from terrain_demo.base.geometry import Pose, View, classify_boxes
from terrain_demo.visibility import octree
from terrain_demo.visibility.octree import Octree


def boxes(rng, count):
    low = rng.normal(0, 1, (count, 3)) * 10 ** rng.uniform(1, 3.5, (count, 1))
    return low, low + 10 ** rng.uniform(0, 2.5, (count, 3))


@pytest.mark.parametrize("count", [0, 1, 7, 300, 3000])
def test_it_finds_what_testing_every_box_finds(count):
    rng = np.random.default_rng(count)
    low, high = boxes(rng, count)
    tree = Octree(low, high, leaf_items=4)
    for _ in range(30):
        pose = Pose(tuple(rng.normal(0, 500, 3)), *rng.uniform(-180, 180, 3))
        planes = View(pose, (160, 90), rng.uniform(5, 140), 3000).planes
        assert tree.touching(planes).tolist() == np.flatnonzero(classify_boxes(planes, low, high)[0]).tolist()


def test_a_node_has_at_most_eight_children_and_holds_them():
    tree = Octree(*boxes(np.random.default_rng(1), 2000), leaf_items=4)
    assert max(np.bincount(level.parent).max() for level in tree.levels) == 8
    for above, below in zip(tree.levels, tree.levels[1:], strict=False):
        assert (above.low[below.parent] <= below.low).all()
        assert (above.high[below.parent] >= below.high).all()


def test_whole_branches_are_passed_over(monkeypatch):
    low = np.random.default_rng(2).uniform(-5000, 5000, (20_000, 3))
    tree, tested = Octree(low, low + 10), []
    monkeypatch.setattr(
        octree, "classify_boxes", lambda *args: tested.append(len(args[1])) or classify_boxes(*args)
    )
    assert len(tree.touching(View(Pose((0, 0, 0)), (160, 90), 40, 3000).planes)) > 50
    assert sum(tested) < 2000


def test_boxes_all_in_one_place():
    low = np.tile([0.0, 100, 0], (200, 1))
    assert len(Octree(low, low + 1).touching(View(Pose((0, 0, 0)), (16, 9), 60, 500).planes)) == 200


def test_frustum_planes_agree_with_the_projection():
    rng = np.random.default_rng(3)
    view = View(Pose((5e6, -40, 300), 123, -31, 17), (160, 90), 70, 900)
    offsets = rng.normal(0, 600, (4000, 3))
    x, y, z, w = view.clip_matrix(near=0.001) @ np.column_stack([offsets, np.ones(4000)]).T
    on_screen = (abs(x) <= w) & (abs(y) <= w) & (abs(z) <= w)
    assert on_screen.sum() > 100
    assert np.array_equal(classify_boxes(view.planes, view.eye + offsets, view.eye + offsets)[0], on_screen)
