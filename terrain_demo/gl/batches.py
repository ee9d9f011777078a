"""Drawing batches: for each material, its state once and then one indexed draw."""

import moderngl
import numpy as np

from terrain_demo.gl import raw
from terrain_demo.gl.device import UNITS, Device, set_uniforms
from terrain_demo.gl.textures import Textures
from terrain_demo.scene.draw_list import Batch, Pool, Tinted
from terrain_demo.textures.cache import TextureCache
from terrain_demo.textures.texture import Role
from terrain_demo.world.materials import Material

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
_SAMPLERS: dict[Role, str] = {"colour": "base_texture", "normal": "normal_map", "specular": "specular_map"}


class Buffers:
    """The GPU's copy of one material's pool."""

    def __init__(self, device: Device) -> None:
        self.vertices, self.indices = device.stream(), device.stream()
        self._pool: Pool | None = None
        self._sent = 0, 0

    def update(self, pool: Pool, resend: bool) -> int:
        """Returns the bytes sent."""
        if resend or pool is not self._pool:  # new storage, so as not to wait for draws that read the old
            self.vertices.orphan(pool.vertices.nbytes)
            self.indices.orphan(pool.indices.nbytes)
            self._pool, self._sent = pool, (0, 0)
        used, sent = (pool.vertices_used, pool.indices_used), 0
        if used != self._sent:
            for buffer, array, start, stop in zip(
                (self.vertices, self.indices), (pool.vertices, pool.indices), self._sent, used, strict=True
            ):
                buffer.write(array[start:stop].view(np.uint8), offset=start * array.itemsize)
                sent += (stop - start) * array.itemsize
        self._sent = used
        return sent


class BatchPass:
    def __init__(self, device: Device, textures: Textures, cache: TextureCache) -> None:
        self._device, self._textures, self._cache = device, textures, cache
        self._buffers: dict[Material, Buffers] = {}
        self._heights: list[moderngl.Texture] = []  # the last tile of the pixel-error view
        self.bytes_sent = 0

    def upload(self, batches: list[Batch], resend: bool) -> None:
        for batch in batches:
            if batch.material not in self._buffers:
                self._buffers[batch.material] = Buffers(self._device)
        self.bytes_sent = sum(self._buffers[batch.material].update(batch.pool, resend) for batch in batches)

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
        is_mapped = bool(switches.get("TEXTURED") and (material.normal or material.specular))
        self.use_maps(material)

        program = device.program(
            material.shader,
            material.shader,
            MAPPED=is_mapped and material.shader == "prop",
            TINTED=bool(batch.tints),
            PIXEL_ERROR=any(each.heights is not None for each in batch.tints[:1]),
            **switches,
        )
        buffers = self._buffers[material]
        content = ((buffers.vertices, *_LAYOUTS[material.shader]),)
        for extra in extras:
            context.enable_direct(extra)
        if not batch.tints:
            device.draw_runs(program, content, buffers.indices, batch.runs)
        for part in batch.tints:
            self._set_tint(program, part)
            device.draw_runs(program, content, buffers.indices, part.runs)
        for extra in extras:
            context.disable_direct(extra)

    def use_maps(self, material: Material, samplers: dict[Role, str] = _SAMPLERS) -> None:
        for role, sampler in samplers.items():
            if texture := getattr(material, role):
                self._textures.use(texture, sampler, self._cache.shown(texture))
            elif material.shader == "prop":
                self._textures.use_plain(role, sampler)

    def _set_tint(self, program: moderngl.Program, part: Tinted) -> None:
        set_uniforms(program, debug_tint=part.colour, tile_place=part.place, lod_error=part.lod_error)
        if part.heights is not None:
            self._device.free(*self._heights)
            texture = self._device.context.texture(part.heights.shape[:2], 1, part.heights.data, dtype="f4")
            self._heights = [self._device.own(texture)]
            texture.use(UNITS["tile_heights"])
