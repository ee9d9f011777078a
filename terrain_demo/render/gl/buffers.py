"""The GPU's half of a mesh pool: one vertex buffer and one index buffer."""

import math
from collections.abc import Iterable

import moderngl
import numpy as np

from terrain_demo.lod.mesh import Mesh
from terrain_demo.lod.mesh_pool import MeshPool, Slot
from terrain_demo.render.gl.device import Device
from terrain_demo.visibility.draw_list import INDEX_BYTES

_FORMATS = {"uint8": "f1", "uint32": "u4", "float32": "f4"}  # bytes are read as fractions


class PoolBuffers:
    """Holds the meshes of one pool, at the places that the pool gave them."""

    def __init__(self, device: Device, pool: MeshPool) -> None:
        self._device, self._pool, vertex = device, pool, pool.vertex
        self.vertices = device.own(
            device.context.buffer(reserve=pool.vertex_space.capacity * vertex.itemsize, dynamic=True)
        )
        self.indices = device.own(
            device.context.buffer(reserve=pool.index_space.capacity * INDEX_BYTES, dynamic=True)
        )
        # The shaders' inputs are named after the vertex's fields.
        names = vertex.names or ()
        layout = " ".join(
            f"{math.prod(vertex[name].shape)}{_FORMATS[vertex[name].base.name]}" for name in names
        )
        self.content = ((self.vertices, layout, *names),)
        self._staging, self._holds_all = device.stream(), True

    def update(self) -> int:
        """Upload the meshes that are new to the pool. Return the bytes sent."""
        uploads = self._pool.take_uploads()
        return self._write(uploads.items()) if uploads else 0

    def resend(self, base_vertices: Iterable[int]) -> int:
        """Upload these meshes alone, into new storage, as CVA 0 does every frame. Return the bytes sent."""
        pool, self._holds_all = self._pool, False
        self.vertices.orphan()
        self.indices.orphan()
        return self._write(
            (mesh, pool.slots[mesh]) for mesh in map(pool.by_first_vertex.__getitem__, base_vertices)
        )

    def restore(self) -> int:
        """Upload every mesh again if `resend` has dropped some. Return the bytes sent."""
        held_all, self._holds_all = self._holds_all, True
        return 0 if held_all else self._write(self._pool.slots.items())

    def _write(self, meshes: Iterable[tuple[Mesh, Slot]]) -> int:
        device, pool, vertex_bytes, sent = self._device, self._pool, self._pool.vertex.itemsize, 0
        self._grow(self.vertices, pool.vertex_space.capacity * vertex_bytes)
        self._grow(self.indices, pool.index_space.capacity * INDEX_BYTES)
        for mesh, slot in meshes:
            for buffer, data, offset in (
                (self.vertices, mesh.vertices.view(np.uint8), slot.first_vertex * vertex_bytes),
                (self.indices, mesh.indices, slot.first_index * INDEX_BYTES),
            ):
                # Writing to a buffer that the GPU is reading can wait for it. A copy just joins its queue.
                device.context.copy_buffer(buffer, device.send(self._staging, data), write_offset=offset)
                sent += data.nbytes
        return sent

    def _grow(self, buffer: moderngl.Buffer, size: int) -> None:
        """Keep its name and its contents. The copies stay on the GPU."""
        if buffer.size < size:
            context = self._device.context
            old = context.buffer(reserve=buffer.size)
            context.copy_buffer(old, buffer)
            buffer.orphan(size)
            context.copy_buffer(buffer, old, old.size)
            old.release()
