"""Room for meshes in one vertex buffer and one index buffer, so that any of their clusters are one draw call.

This is the bookkeeping only. The renderer owns the buffers, and carries out the uploads that are listed here.
"""

from bisect import bisect_left, insort
from typing import NamedTuple

import numpy as np

from terrain_demo.base.kernels import Records, frame_kernel
from terrain_demo.lod.mesh import CLUSTER, Mesh


class FreeList:
    """A best-fit allocator of ranges. When nothing fits, its capacity doubles."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.used = capacity, capacity
        self._by_size: list[tuple[int, int]] = []  # each free range's size and start, in order
        self._stops: dict[int, int] = {}  # by start
        self._starts: dict[int, int] = {}  # by stop
        self.free(0, capacity)

    def allocate(self, size: int) -> int:
        """Return the start of a free range of this size."""
        while (index := bisect_left(self._by_size, (size, 0))) == len(self._by_size):
            old, self.capacity = self.capacity, 2 * self.capacity
            self.used += old
            self.free(old, old)
        room, start = self._by_size[index]
        self._take(start, start + room)
        if room > size:
            self._put(start + size, start + room)
        self.used += size
        return start

    def free(self, start: int, size: int) -> None:
        """Give a range back, and merge it with its free neighbours."""
        stop = start + size
        self.used -= size
        if (before := self._starts.get(start)) is not None:
            self._take(before, start)
            start = before
        if (after := self._stops.get(stop)) is not None:
            self._take(stop, after)
            stop = after
        self._put(start, stop)

    def _put(self, start: int, stop: int) -> None:
        self._stops[start], self._starts[stop] = stop, start
        insort(self._by_size, (stop - start, start))

    def _take(self, start: int, stop: int) -> None:
        del self._stops[start], self._starts[stop]
        del self._by_size[bisect_left(self._by_size, (stop - start, start))]


class Slot(NamedTuple):
    """Where a mesh lies in its pool."""

    first_vertex: int
    first_index: int
    first_cluster: int


class MeshPool:
    """The meshes of one vertex format, with a table of all their clusters."""

    def __init__(self, vertex: np.dtype[np.void], vertices: int = 1024, indices: int = 1024) -> None:
        """The two sizes are the buffers' first capacities."""
        self.vertex = vertex
        self.vertex_space, self.index_space = FreeList(vertices), FreeList(indices)
        self._cluster_space = FreeList(indices // 256 + 1)
        self.clusters = np.zeros(self._cluster_space.capacity, CLUSTER)
        self.slots: dict[Mesh, Slot] = {}
        self.by_first_vertex: dict[int, Mesh] = {}
        self._unsent: dict[Mesh, Slot] = {}

    def add(self, mesh: Mesh, owner: int) -> Slot:
        """Find room for a mesh of one or more triangles. `owner` is the node or prop that it belongs to."""
        self.slots[mesh] = self._unsent[mesh] = slot = Slot(
            self.vertex_space.allocate(len(mesh.vertices)),
            self.index_space.allocate(len(mesh.indices)),
            self._cluster_space.allocate(len(mesh.clusters)),
        )
        self.by_first_vertex[slot.first_vertex] = mesh
        if len(self.clusters) < self._cluster_space.capacity:
            self.clusters = np.resize(self.clusters, self._cluster_space.capacity)
        _place_clusters(mesh.clusters, *slot, owner, self.clusters)
        return slot

    def remove(self, mesh: Mesh) -> None:
        slot = self.slots.pop(mesh)
        self._unsent.pop(mesh, None)
        del self.by_first_vertex[slot.first_vertex]
        self.vertex_space.free(slot.first_vertex, len(mesh.vertices))
        self.index_space.free(slot.first_index, len(mesh.indices))
        self._cluster_space.free(slot.first_cluster, len(mesh.clusters))

    def take_uploads(self) -> dict[Mesh, Slot]:
        """Return the meshes added since the last call, which the GPU does not have yet."""
        unsent, self._unsent = self._unsent, {}
        return unsent


@frame_kernel
def _place_clusters(
    clusters: Records, first_vertex: int, first_index: int, first_cluster: int, owner: int, table: Records
) -> None:
    """Copy a mesh's clusters into its pool's table, and tell each where the mesh lies."""
    for number, cluster in enumerate(clusters):
        table[first_cluster + number] = cluster
        placed = table[first_cluster + number]
        placed.first_index += first_index
        placed.base_vertex, placed.owner = first_vertex, owner
