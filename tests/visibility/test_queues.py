import numpy as np

from terrain_demo.lod.ground_mesh import GROUND_VERTEX
from terrain_demo.lod.mesh import Mesh
from terrain_demo.visibility import queues
from terrain_demo.visibility.draw_list import joined
from terrain_demo.visibility.queues import MaterialQueue


def mesh(rng):
    vertices = np.zeros(rng.integers(3, 40), GROUND_VERTEX)
    vertices["height"] = rng.random(len(vertices))
    return Mesh(vertices, rng.integers(len(vertices), size=30).astype(np.uint32))


def test_the_pool_always_holds_the_meshes_queued_and_only_grows(monkeypatch):
    monkeypatch.setattr(queues, "_MIN_CAPACITY", 64)
    rng = np.random.default_rng(0)
    meshes, queue = [mesh(rng) for _ in range(40)], MaterialQueue()
    pool, sent = None, b""
    for _ in range(200):
        chosen = list(rng.choice(meshes, rng.integers(1, 6), replace=False))
        for each, (first, base) in zip(chosen, queue.place(chosen), strict=True):
            indices = queue.pool.indices[first : first + 30] + base
            assert np.array_equal(queue.pool.vertices[indices], each.vertices[each.indices])
        used = queue.pool.vertices[: queue.pool.vertices_used].tobytes()
        assert queue.pool is not pool or used.startswith(sent)
        assert queue.pool.vertices.ctypes.data % 32 == 0
        pool, sent = queue.pool, used


def test_runs_that_follow_on_are_joined():
    runs = np.array([[0, 6, 12, 15], [6, 3, 3, 9], [0, 0, 0, 7], [0, 0, 0, 1]])
    assert joined(runs).T.tolist() == [[0, 9, 0, 0], [12, 3, 0, 0], [15, 9, 7, 1]]
    assert joined(runs[:, :0]).shape == (4, 0)
