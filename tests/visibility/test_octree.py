import numpy as np
import pytest

from terrain_demo.base.geometry import Pose, View
from terrain_demo.lod.boxes import OUTSIDE, classify_box
from terrain_demo.visibility.octree import Octree

pytestmark = pytest.mark.quick


def boxes(rng, count):
    low = rng.normal(0, 1, (count, 3)) * 10 ** rng.uniform(1, 3.5, (count, 1))
    return low, low + 10 ** rng.uniform(0, 2.5, (count, 3))


def sides(planes, low, high):
    return [classify_box(*box, 0.0, 0.0, planes) for box in zip(low, high, strict=True)]


@pytest.mark.parametrize("count", [0, 1, 7, 300, 3000])
def test_it_finds_what_testing_every_box_finds(count):
    rng = np.random.default_rng(count)
    low, high = boxes(rng, count)
    tree = Octree(low, high, leaf_items=4)
    for _ in range(30):
        pose = Pose(tuple(rng.normal(0, 500, 3)), *rng.uniform(-180, 180, 3))
        planes = View(pose, (160, 90), rng.uniform(5, 140), 3000).planes
        assert tree.sides(planes).tolist() == sides(planes, low, high)


def test_a_node_has_at_most_eight_children_and_holds_them():
    nodes, families = Octree(*boxes(np.random.default_rng(1), 2000), leaf_items=4).nodes, []
    for at, node in enumerate(nodes):
        below = nodes[at + 1 : node["after"]]
        families.append((below["depth"] == node["depth"] + 1).sum())
        assert (node["low"] <= below["low"]).all() and (node["high"] >= below["high"]).all()
    assert max(families) == 8


def test_whole_branches_are_passed_over():
    low = np.random.default_rng(2).uniform(-5000, 5000, (20_000, 3))
    tree, planes = Octree(low, low + 10), View(Pose((0, 0, 0)), (160, 90), 40, 3000).planes
    assert np.count_nonzero(tree.sides(planes)) > 50
    tree.low[:], tree.high[:] = (0, 100, 0), (1, 101, 1)  # now any box that is tested is in sight
    assert np.count_nonzero(tree.sides(planes)) < 2000


def test_boxes_all_in_one_place():
    low = np.tile([0.0, 100, 0], (200, 1))
    assert Octree(low, low + 1).sides(View(Pose((0, 0, 0)), (16, 9), 60, 500).planes).all()


def test_frustum_planes_agree_with_the_projection():
    rng = np.random.default_rng(3)
    view = View(Pose((5e6, -40, 300), 123, -31, 17), (160, 90), 70, 900)
    offsets = rng.normal(0, 600, (4000, 3))
    x, y, z, w = (
        np.reshape(view.clip_matrix(near=0.001), (4, 4)).T @ np.column_stack([offsets, np.ones(4000)]).T
    )
    on_screen = (abs(x) <= w) & (abs(y) <= w) & (abs(z) <= w)
    assert on_screen.sum() > 100
    assert (
        np.not_equal(sides(view.planes, view.eye + offsets, view.eye + offsets), OUTSIDE).tolist()
        == on_screen.tolist()
    )
