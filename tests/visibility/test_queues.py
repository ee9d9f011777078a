import numpy as np
import pytest

from terrain_demo.base.geometry import Pose, View
from terrain_demo.lod.mesh import CLUSTER
from terrain_demo.visibility.draw_list import INDEX_BYTES
from terrain_demo.visibility.queues import SPAN, gather_clusters, queue_by_material

pytestmark = pytest.mark.quick


def clusters_of(**columns):
    clusters = np.zeros(len(next(iter(columns.values()))), CLUSTER)
    for name, values in columns.items():
        clusters[name] = values
    return clusters


def test_each_material_gets_its_own_ranges_and_those_that_follow_on_are_merged():
    clusters = clusters_of(
        material=[2, 0, 2, 2, 2, 2],
        first_index=[0, 50, 6, 9, 12, 15],
        index_count=[6, 3, 3, 3, 3, 9],
        base_vertex=[0, 0, 0, 0, 0, 7],
    )
    ranges, queues = queue_by_material(clusters, np.arange(6) == 3, 3)
    rows = np.column_stack([ranges.offsets // INDEX_BYTES, ranges.counts, ranges.base_vertices])
    assert [(rows[start:stop].tolist(), indices) for start, stop, indices in queues.tolist()] == [
        ([[50, 3, 0]], 3),
        ([], 0),
        ([[0, 9, 0], [12, 3, 0], [15, 9, 7]], 21),
    ]


def test_water_is_also_queued_as_the_ground_that_is_its_bed():
    clusters = clusters_of(material=[0, 1], first_index=[0, 6], index_count=[6, 3], base_vertex=[0, 0])
    assert queue_by_material(clusters, np.zeros(2, bool), 2)[1]["indices"].tolist() == [9, 3]


def test_clusters_behind_or_too_far_are_left_out_and_ask_for_no_texture():
    low = np.array([[0.0, north, 0] for north in (100, -10, 50, 200)])
    table = clusters_of(low=low, high=low + 1, owner=range(4), draw_distance=[500, 500, 40, 500])
    table["texture_size"] = 4
    view, spans = View(Pose((0, 0, 0)), (16, 9), 60, 900), np.array([(0, 4, False)], SPAN)
    for cull, expected in ((True, [0, 3]), (False, [0, 1, 3])):
        gathered, angles = np.empty(4, CLUSTER), np.zeros(1)
        count = gather_clusters(table, spans, view.eye, view.planes, 1.0, cull, gathered, 0, angles)
        assert (gathered["owner"][:count].tolist(), angles[0]) == (expected, 4 / 100)
