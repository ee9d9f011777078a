"""The GPU's half of a mesh pool: one vertex buffer and one index buffer."""

import math
from collections.abc import Iterable

import moderngl
import numpy as np

from terrain_demo.lod.mesh import Mesh
from terrain_demo.lod.mesh_pool import MeshPool, Slot
from terrain_demo.render.gl.device import Content, Device
from terrain_demo.visibility.draw_list import INDEX_BYTES, Batch

_FORMATS = {"uint8": "f1", "uint32": "u4", "float16": "f2", "float32": "f4"}  # bytes are read as fractions


def _attributes(record: np.dtype[np.void], divisor: str = "") -> tuple[str, ...]:
    """Return moderngl's format for a record, and the shader's inputs, which are named after its fields."""
    names = record.names or ()
    layout = " ".join(f"{math.prod(record[name].shape)}{_FORMATS[record[name].base.name]}" for name in names)
    return layout + divisor, *names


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
        self.content = ((self.vertices, *_attributes(vertex)),)
        self._streams: dict[int, Content] = {}  # of instances, by the model's first index
        self._staging, self._holds_all = device.stream(), True

    def update(self) -> int:
        """Upload the meshes that are new to the pool. Return the bytes sent."""
        uploads = self._pool.take_uploads()
        return self._write(uploads.items()) if uploads else 0

    def draw(self, program: moderngl.Program, batch: Batch, start: int, stop: int) -> int:
        """Draw some of a batch's ranges, or all of its instances. Return the number of draw calls."""
        device = self._device
        if not batch.instances:
            device.draw_ranges(
                device.vertex_array(program, self.content, self.indices), batch.ranges.addresses, start, stop
            )
        # Each model has a buffer of its own, since in OpenGL 3.3 a draw cannot start from a later instance.
        for first_index, index_count, records in batch.instances:
            if (content := self._streams.get(first_index)) is None:
                content = (device.stream(), *_attributes(records.dtype, "/i")), *self.content
                self._streams[first_index] = content
            device.send(content[0][0], records.view(np.uint8))
            array = device.vertex_array(program, content, self.indices)
            array.render(moderngl.TRIANGLES, index_count, first_index, len(records))
        return len(batch.instances) or 1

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
