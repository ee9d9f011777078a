"""Drawing batches: for each material, its state once and then one indexed draw."""

import moderngl
import numpy as np
from numpy.typing import NDArray

from terrain_demo.gl import raw
from terrain_demo.gl.device import UNITS, Device
from terrain_demo.gl.textures import Textures
from terrain_demo.scene.draw_list import Batch
from terrain_demo.scene.materials import Material

_GROUND = ("2u4 f4 u4", "place", "height", "tag")
_PROP = (
    "2u4 f4 2f4 4f1 4f1 3f4 3f4",
    "place",
    "height",
    "uv",
    "normal",
    "colour",
    "in_shadow_map",
    "off_surface",
)
_LAYOUTS = {"ground": _GROUND, "water": _GROUND, "plant": _GROUND, "prop": _PROP}


class Buffers:
    """The GPU's copy of one material's queue."""

    def __init__(self, device: Device) -> None:
        self.vertices, self.indices = (
            device.own(device.context.buffer(reserve=32, dynamic=True)) for _ in "vi"
        )
        self._sent_indices: NDArray[np.uint32] | None = None

    def update(self, batch: Batch) -> int:
        """Returns the bytes sent."""
        fresh = batch.vertices[batch.fresh].view(np.uint8)
        if len(fresh):
            if batch.fresh.start == 0:  # new storage, so as not to wait for draws that read the old
                self.vertices.orphan(batch.vertices.nbytes)
            self.vertices.write(fresh, offset=batch.fresh.start * batch.vertices.itemsize)
        if batch.indices is self._sent_indices or not len(batch.indices):
            return len(fresh)
        self.indices.orphan(batch.indices.nbytes)
        self.indices.write(batch.indices)
        self._sent_indices = batch.indices
        return len(fresh) + batch.indices.nbytes


class BatchPass:
    def __init__(self, device: Device, textures: Textures) -> None:
        self._device, self._textures = device, textures
        self._buffers: dict[Material, Buffers] = {}
        self.bytes_sent = 0

    def upload(self, batches: list[Batch]) -> None:
        for batch in batches:
            if batch.material not in self._buffers:
                self._buffers[batch.material] = Buffers(self._device)
        self.bytes_sent = sum(self._buffers[batch.material].update(batch) for batch in batches)

    def forget(self) -> None:
        for buffers in self._buffers.values():
            self._device.free(buffers.vertices, buffers.indices)
        self._buffers.clear()

    def draw(self, batches: list[Batch], switches: dict[str, bool]) -> None:
        for batch in batches:
            if batch.triangles:
                self._draw(batch, switches)

    def _draw(self, batch: Batch, switches: dict[str, bool]) -> None:
        device, context, material = self._device, self._device.context, batch.material
        # Props show both sides, since many models are not closed.
        context.enable_only(moderngl.DEPTH_TEST | (0 if material.shader == "prop" else moderngl.CULL_FACE))
        extras = []
        if switches["BOUNDED"] and material.shader in ("ground", "water"):
            extras = [raw.CLIP_DISTANCE0, raw.CLIP_DISTANCE0 + 1]
        if switches.get("MULTISAMPLED") and material.shader == "plant":
            extras = [raw.ALPHA_TO_COVERAGE]
        if switches.get("TEXTURED") or material.shader == "plant":
            self._textures.image(material.texture).use(UNITS["base_texture"])
        if material.normal:
            self._textures.image(material.normal).use(UNITS["normal_map"])

        program = device.program(material.shader, material.shader, **switches)
        buffers = self._buffers[material]
        for extra in extras:
            context.enable_direct(extra)
        device.draw(
            program, len(batch.indices), ((buffers.vertices, *_LAYOUTS[material.shader]),), buffers.indices
        )
        for extra in extras:
            context.disable_direct(extra)
