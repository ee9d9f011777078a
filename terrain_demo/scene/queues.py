"""One queue for each material, which joins its meshes into a single draw."""

import numpy as np
from numpy.typing import NDArray

from terrain_demo.scene.draw_list import Batch, Mesh
from terrain_demo.world.materials import Material

_ALIGNMENT = 32
_LEAST_CAPACITY = 1 << 14  # vertices


class MaterialQueue:
    """Meshes are appended to one vertex pool and stay there. When it fills, it starts again."""

    def __init__(self, material: Material) -> None:
        self._material = material
        self._pool = np.empty(0, "V1")
        self._used = 0
        self._placed: dict[Mesh, NDArray[np.uint32]] = {}
        self._queued: list[Mesh] = []
        self._indices = np.empty(0, np.uint32)

    def batch(self, meshes: list[Mesh], resend: bool) -> Batch:
        """With `resend`, nothing is taken to be on the GPU already (CVA 0)."""
        first_fresh = self._used
        if resend or meshes != self._queued:
            new = [mesh for mesh in meshes if mesh not in self._placed]
            if resend or self._used + _vertex_count(new) > len(self._pool):
                self._start_again(_vertex_count(meshes), meshes[0].vertices.dtype)
                new, first_fresh = meshes, 0
            for mesh in new:
                self._place(mesh)
            self._queued = meshes
            self._indices = np.concatenate([self._indices[:0], *map(self._placed.__getitem__, meshes)])
        return Batch(self._material, self._pool, slice(first_fresh, self._used), self._indices)

    def _start_again(self, needed: int, vertex: np.dtype[np.void]) -> None:
        self._placed.clear()
        self._used = 0
        if 1.5 * needed > len(self._pool):
            self._pool = _aligned(max(2 * needed, _LEAST_CAPACITY), vertex)

    def _place(self, mesh: Mesh) -> None:
        self._placed[mesh] = mesh.indices + np.uint32(self._used)
        end = self._used + len(mesh.vertices)
        self._pool[self._used : end].view(np.uint8)[:] = mesh.vertices.view(np.uint8)
        self._used = end


def _vertex_count(meshes: list[Mesh]) -> int:
    return sum(len(mesh.vertices) for mesh in meshes)


def _aligned(count: int, vertex: np.dtype[np.void]) -> NDArray[np.void]:
    raw = np.zeros(count * vertex.itemsize + _ALIGNMENT, np.uint8)
    start = -raw.ctypes.data % _ALIGNMENT
    return raw[start : start + count * vertex.itemsize].view(vertex)
