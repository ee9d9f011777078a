"""Drawing batches: for each material, its state once and then one indexed draw."""

import math
from functools import cache

import moderngl
import numpy as np

from terrain_demo.assets.appearance import Appearance, Slot
from terrain_demo.assets.materials import Material
from terrain_demo.assets.textures.cache import TextureCache
from terrain_demo.assets.textures.texture import Role
from terrain_demo.base.geometry import View
from terrain_demo.render.gl import raw
from terrain_demo.render.gl.device import UNITS, Content, Device, set_uniforms
from terrain_demo.render.gl.textures import Textures
from terrain_demo.visibility.draw_list import Batch, Pool, Tinted
from terrain_demo.visibility.transparency import BlendedTriangles

_GROUND = ("2u4 f4 u4", "place", "height", "tag")
_SAMPLERS: dict[Role, str] = {"colour": "base_texture", "normal": "normal_map", "specular": "specular_map"}
_MODEL_SAMPLERS: dict[Slot, str] = {
    "colour": "base_texture",
    "normal": "normal_map",
    "roughness": "roughness_map",
    "occlusion": "occlusion_map",
    "emissive": "emissive_map",
}
# A blended material is drawn twice. From this alpha up it counts as opaque, writes depth and needs no
# sorting: exporters often mark a whole model as blended for the sake of a few leaves or windows.
_OPAQUE_ALPHA = 0.995
_OVER = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA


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
        self._blended: BlendedTriangles | None = None
        self._sorted_indices = device.stream()
        self.bytes_sent = 0

    def upload(self, batches: list[Batch], resend: bool) -> None:
        for batch in batches:
            if batch.material not in self._buffers:
                self._buffers[batch.material] = Buffers(self._device)
        self.bytes_sent = sum(self._buffers[batch.material].update(batch.pool, resend) for batch in batches)

    def draw(self, batches: list[Batch], switches: dict[str, bool]) -> None:
        """Draw all that is opaque, which includes the solid parts of blended materials."""
        for batch in batches:
            if batch.triangles:
                self._draw(batch, switches)

    def draw_blended(self, batches: list[Batch], view: View, switches: dict[str, bool]) -> None:
        """Blend the see-through parts over the frame, from far to near. Depth writes must be off."""
        device, context = self._device, self._device.context
        if not (self._blended and self._blended.holds(batches)):
            self._blended = BlendedTriangles(batches)
        indices, draws = self._blended.sorted(view.axes[2], batches)
        device.send(self._sorted_indices, indices)
        # The frame's own alpha stays as it is.
        context.blend_func = *_OVER, moderngl.ZERO, moderngl.ONE  # type: ignore[assignment]
        for draw in draws:
            program = self._use_material(draw.batch, switches | {"BLENDED": True})
            context.enable(moderngl.BLEND)
            for part in draw.batch.tints:
                self._set_tint(program, part)
            runs = np.array([[draw.first_index], [draw.index_count], [0]])
            device.draw_runs(program, self._content(draw.batch), self._sorted_indices, runs)
        context.blend_func = _OVER

    def _draw(self, batch: Batch, switches: dict[str, bool]) -> None:
        device, context, material = self._device, self._device.context, batch.material
        program = self._use_material(batch, switches)
        extras = []
        if switches["BOUNDED"] and material.shader in ("ground", "water"):
            extras = [raw.CLIP_DISTANCE0, raw.CLIP_DISTANCE0 + 1]
        if switches.get("MULTISAMPLED") and material.shader == "plant":
            extras = [raw.ALPHA_TO_COVERAGE]
        content, indices = self._content(batch), self._buffers[material].indices
        for extra in extras:
            context.enable_direct(extra)
        if not batch.tints:
            device.draw_runs(program, content, indices, batch.runs)
        for part in batch.tints:
            self._set_tint(program, part)
            device.draw_runs(program, content, indices, part.runs)
        for extra in extras:
            context.disable_direct(extra)

    def _content(self, batch: Batch) -> Content:
        layout = _prop_layout(batch.pool.vertices.dtype) if batch.material.shader == "prop" else _GROUND
        return ((self._buffers[batch.material].vertices, *layout),)

    def _use_material(self, batch: Batch, switches: dict[str, bool]) -> moderngl.Program:
        """Set the depth test, culling and maps for a batch's material, and return its program."""
        material, appearance = batch.material, batch.material.appearance
        # Props show both sides unless their file says otherwise, since many models are not closed.
        is_culled = appearance.back_faces == "culled" if appearance else material.shader != "prop"
        self._device.context.enable_only(moderngl.DEPTH_TEST | (moderngl.CULL_FACE if is_culled else 0))
        if appearance:
            return self._use_appearance(appearance, switches | {"TINTED": bool(batch.tints)})
        self.use_maps(material)
        is_mapped = bool(switches.get("TEXTURED") and (material.normal or material.specular))
        return self._device.program(
            material.shader,
            material.shader,
            MAPPED=is_mapped and material.shader == "prop",
            TINTED=bool(batch.tints),
            PIXEL_ERROR=any(each.heights is not None for each in batch.tints[:1]),
            **switches,
        )

    def _use_appearance(self, appearance: Appearance, switches: dict[str, bool]) -> moderngl.Program:
        """Bind the maps of a model's own material, and return the shader variant with its features."""
        has_alpha = appearance.alpha_mode != "opaque"
        # Without textures, the base colour map still gives a cut-out its shape.
        maps = {
            slot: texture
            for slot, texture in appearance.maps.items()
            if switches.get("TEXTURED") or (slot == "colour" and has_alpha)
        }
        for slot, texture in maps.items():
            self._textures.use(texture, _MODEL_SAMPLERS[slot], self._cache.shown(texture))
        program = self._device.program(
            "prop_model",
            "prop_model",
            ALPHA=has_alpha,
            REVERSED_BACK=appearance.back_faces == "reversed",
            UNLIT=appearance.is_unlit,
            GLOSSY=appearance.is_glossy and switches.get("TEXTURED", False),
            SPECULAR_GLOSSINESS=appearance.is_specular_glossiness,
            **{f"{slot.upper()}_MAP": True for slot in maps},
            **switches,
        )
        set_uniforms(
            program,
            alpha_range=_alpha_range(appearance, switches),
            normal_scale=appearance.normal_scale,
            roughness_factor=appearance.roughness_factor,
            metallic_factor=appearance.metallic_factor,
            occlusion_strength=appearance.occlusion_strength,
            emissive_factor=(0, 0, 0)
            if appearance.emissive and "emissive" not in maps
            else appearance.emissive_factor,
            reflectance=appearance.reflectance,
        )
        return program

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


def _alpha_range(appearance: Appearance, switches: dict[str, bool]) -> tuple[float, float]:
    """Return the alphas that a pass draws: from the first, up to the second."""
    if switches.get("BLENDED"):
        return 0.0, _OPAQUE_ALPHA
    if appearance.alpha_mode == "blend" and not switches.get("DEPTH"):
        return _OPAQUE_ALPHA, math.inf
    return appearance.solid_alpha, math.inf


@cache
def _prop_layout(vertex: np.dtype[np.void]) -> tuple[str, ...]:
    """Return moderngl's format for a prop's vertex type, and then its attributes' names."""
    names = vertex.names or ()
    kinds = {"uint8": "f1", "uint32": "u4", "float32": "f4"}  # bytes are read as fractions
    return " ".join(
        f"{math.prod(vertex[name].shape)}{kinds[vertex[name].base.name]}" for name in names
    ), *names
