import numpy as np

from terrain_demo.scene import queues
from terrain_demo.scene.draw_list import Mesh
from terrain_demo.scene.meshing import GROUND_VERTEX
from terrain_demo.scene.queues import MaterialQueue


def mesh(rng):
    vertices = np.zeros(rng.integers(3, 40), GROUND_VERTEX)
    vertices["height"] = rng.random(len(vertices))
    return Mesh(vertices, rng.integers(len(vertices), size=30).astype(np.uint32))


def test_what_was_sent_always_draws_the_meshes_queued(monkeypatch):
    monkeypatch.setattr(queues, "_LEAST_CAPACITY", 64)
    rng = np.random.default_rng(0)
    meshes, queue = [mesh(rng) for _ in range(40)], MaterialQueue(None)
    on_gpu = np.zeros(2000, GROUND_VERTEX)
    for _ in range(200):
        chosen = list(rng.choice(meshes, rng.integers(1, 6), replace=False))
        batch = queue.batch(chosen, resend=False)
        on_gpu[batch.fresh] = batch.vertices[batch.fresh]
        assert np.array_equal(on_gpu[batch.indices], np.concatenate([m.vertices[m.indices] for m in chosen]))
        assert batch.vertices.ctypes.data % 32 == 0


def test_an_unchanged_queue_is_not_joined_again():
    meshes, queue = [mesh(np.random.default_rng(1))], MaterialQueue(None)
    first, second = queue.batch(meshes, resend=False), queue.batch(list(meshes), resend=False)
    assert second.indices is first.indices
    assert len(second.vertices[second.fresh]) == 0
