"""One queue for each material. Its meshes share two buffers, so any runs of them are a single draw."""

import numpy as np
from numpy.typing import DTypeLike, NDArray

from terrain_demo.base.geometry import Ints
from terrain_demo.lod.mesh import Mesh
from terrain_demo.visibility.draw_list import Pool

_ALIGNMENT = 32
_MIN_CAPACITY = 1 << 14


class MaterialQueue:
    """Meshes are appended to the pool and stay there. When it fills, it starts again."""

    def __init__(self) -> None:
        self.pool = Pool(np.empty(0, "V1"), np.empty(0, np.uint32))
        self._placed: dict[Mesh, tuple[int, int]] = {}

    def place(self, meshes: list[Mesh], only_these: bool = False) -> Ints:
        """For each, where its indices and its vertices start."""
        new, pool = [mesh for mesh in meshes if mesh not in self._placed], self.pool
        vertices, indices = _sizes(new)
        if (
            only_these
            or pool.vertices_used + vertices > len(pool.vertices)
            or pool.indices_used + indices > len(pool.indices)
        ):
            vertices, indices = _sizes(new := meshes)
            self._placed.clear()
            self.pool = pool = Pool(
                _with_room(pool.vertices, vertices, meshes[0].vertices.dtype),
                _with_room(pool.indices, indices, np.uint32),
            )
        for mesh in new:
            self._placed[mesh] = first_index, first_vertex = pool.indices_used, pool.vertices_used
            pool.indices_used += len(mesh.indices)
            pool.vertices_used += len(mesh.vertices)
            pool.indices[first_index : pool.indices_used] = mesh.indices
            pool.vertices[first_vertex : pool.vertices_used].view(np.uint8)[:] = mesh.vertices.view(np.uint8)
        return np.array([each for mesh in meshes for each in self._placed[mesh]], np.int64).reshape(-1, 2)


def _sizes(meshes: list[Mesh]) -> tuple[int, int]:
    return sum(len(mesh.vertices) for mesh in meshes), sum(len(mesh.indices) for mesh in meshes)


def _with_room(old: NDArray[np.generic], needed: int, kind: DTypeLike) -> np.ndarray:
    if len(old) and 1.5 * needed <= len(old):
        return old
    size = max(2 * needed, _MIN_CAPACITY) * np.dtype(kind).itemsize
    raw = np.zeros(size + _ALIGNMENT, np.uint8)
    start = -raw.ctypes.data % _ALIGNMENT
    return raw[start : start + size].view(kind)
