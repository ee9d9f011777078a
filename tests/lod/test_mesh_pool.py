import numpy as np
import pytest

from terrain_demo.lod.ground_mesh import TILE_VERTEX
from terrain_demo.lod.mesh import CLUSTER, Mesh
from terrain_demo.lod.mesh_pool import FreeList, MeshPool

pytestmark = pytest.mark.quick


def test_ranges_never_overlap_and_freed_ones_merge_again():
    rng, space, held = np.random.default_rng(0), FreeList(16), {}
    for _ in range(600):
        if len(held) > rng.integers(30):
            start = rng.choice(list(held))
            space.free(start, held.pop(start))
        else:
            size = int(rng.integers(1, 60))
            held[space.allocate(size)] = size
        cells = [cell for start, size in held.items() for cell in range(start, start + size)]
        assert len(set(cells)) == len(cells) == space.used
        assert max(cells, default=0) < space.capacity <= 2048
    for start, size in held.items():
        space.free(start, size)
    whole = space.capacity
    assert (space.allocate(whole), space.capacity) == (0, whole)


def test_a_small_range_takes_the_smallest_gap_that_holds_it():
    space = FreeList(100)
    large, _, small, _ = (space.allocate(size) for size in (40, 10, 20, 30))
    space.free(large, 40)
    space.free(small, 20)
    assert (space.allocate(15), space.allocate(40), space.capacity) == (small, large, 100)


def mesh(vertices):
    clusters = np.zeros(2, CLUSTER)
    clusters["first_index"] = 0, 3
    return Mesh(np.zeros(vertices, TILE_VERTEX), np.zeros(6, np.uint32), clusters)


def test_a_pools_clusters_point_into_its_buffers_as_it_grows():
    pool = MeshPool(TILE_VERTEX, 4, 64)
    slots = [pool.add(mesh(5), owner) for owner in range(20)]
    for owner, slot in enumerate(slots):
        clusters = pool.clusters[slot.first_cluster :][:2][["first_index", "base_vertex", "owner"]]
        assert clusters.tolist() == [(6 * owner, 5 * owner, owner), (6 * owner + 3, 5 * owner, owner)]


def test_a_mesh_is_uploaded_once_and_never_after_it_is_removed():
    pool, kept, dropped = MeshPool(TILE_VERTEX), mesh(3), mesh(3)
    pool.add(kept, 0)
    pool.add(dropped, 1)
    pool.remove(dropped)
    assert [list(pool.take_uploads()) for _ in range(2)] == [[kept], []]
