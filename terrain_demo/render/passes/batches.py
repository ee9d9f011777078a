"""Drawing batches: for each material, its state once and then one multi-draw."""

import moderngl

from terrain_demo.assets.materials import Material
from terrain_demo.base.geometry import View
from terrain_demo.render.gl.device import UNITS, Device, Switches, set_uniforms
from terrain_demo.render.passes.material_state import MaterialState, material_state
from terrain_demo.render.resources import SceneResources
from terrain_demo.visibility.draw_list import Batch, DrawRanges, Tinted
from terrain_demo.visibility.transparency import BlendedTriangles

_OVER = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA


class BatchPass:
    """Draws the ground, water, plants and props."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._heights: list[moderngl.Texture] = []  # the last tile of the pixel-error view
        self._blended: BlendedTriangles | None = None
        self._sorted_indices = device.stream()
        self.bytes_sent = 0  # for the last frame, besides new tiles

    def prepare(self, resources: SceneResources, material: Material, switches: Switches) -> None:
        """Compile what a material needs."""
        self._state(resources, material, switches)
        if material.is_blended:
            self._state(resources, material, switches | {"BLENDED"})

    def upload(self, resources: SceneResources, batches: list[Batch], resend: bool) -> None:
        """Make sure that the GPU has the batches' meshes. With `resend`, send them all again."""
        self.bytes_sent = 0
        for pool in {batch.pool: None for batch in batches}:
            buffers = resources.buffers(pool)
            self.bytes_sent += buffers.update()
            if resend:
                used = {base: None for batch in batches if batch.pool is pool for base in batch.base_vertices}
                self.bytes_sent += buffers.resend(used)
            else:
                self.bytes_sent += buffers.restore()

    def draw(self, resources: SceneResources, batches: list[Batch], switches: Switches) -> None:
        """Draw all that is opaque, which includes the solid parts of blended materials."""
        device, context = self._device, self._device.context
        for batch in batches:
            state, buffers = self._use(resources, batch, switches), resources.buffers(batch.pool)
            for capability in state.capabilities:
                context.enable_direct(capability)
            if not batch.tints:
                device.draw_calls += buffers.draw(state.program, batch, batch.start, batch.stop)
            for part in batch.tints:
                self._set_tint(state.program, part)
                device.draw_calls += buffers.draw(state.program, batch, part.start, part.stop)
            for capability in state.capabilities:
                context.disable_direct(capability)

    def draw_water(self, resources: SceneResources, batches: list[Batch], switches: Switches) -> None:
        """Blend the water over its bed, which has the same depth."""
        context = self._device.context
        context.blend_func, context.depth_func = (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA), "<="
        self.draw(resources, batches, switches)
        context.depth_func = "<"

    def draw_blended(
        self, resources: SceneResources, batches: list[Batch], view: View, switches: Switches
    ) -> None:
        """Blend the see-through parts over the frame, from far to near. Depth writes must be off."""
        device, context = self._device, self._device.context
        if not (self._blended and self._blended.holds(batches)):
            self._blended = BlendedTriangles(batches)
        indices, draws = self._blended.sorted(view.axes[2], batches)
        device.send(self._sorted_indices, indices)
        context.blend_func = *_OVER, moderngl.ZERO, moderngl.ONE  # type: ignore[assignment]  # alpha stays
        for draw in draws:
            program = self._use(resources, draw.batch, switches | {"BLENDED"}).program
            context.enable(moderngl.BLEND)
            for part in draw.batch.tints:
                self._set_tint(program, part)
            array = device.vertex_array(
                program, resources.buffers(draw.batch.pool).content, self._sorted_indices
            )
            ranges = DrawRanges.of([draw.first_index], [draw.index_count], [0])
            device.draw_ranges(array, ranges.addresses, 0, 1)

    def _state(self, resources: SceneResources, material: Material, switches: Switches) -> MaterialState:
        states = resources.material_states
        if (state := states.get((material, switches))) is None:
            state = states[material, switches] = material_state(self._device, material, switches)
        return state

    def _use(self, resources: SceneResources, batch: Batch, switches: Switches) -> MaterialState:
        """Set the flags, textures and uniforms of a batch's material."""
        if not batch.tints and "TINTED" in switches:  # other players' craft keep their colours
            switches -= {"TINTED", "PIXEL_ERROR"}
        state, store = self._state(resources, batch.material, switches), resources.store
        self._device.context.enable_only(state.flags)
        for sampler, texture in state.textures:
            store.use(texture, sampler, resources.textures.shown(texture))
        for sampler, role in state.plain:
            store.use_neutral(role, sampler)
        if state.uniforms:
            set_uniforms(state.program, **state.uniforms)
        return state

    def _set_tint(self, program: moderngl.Program, part: Tinted) -> None:
        set_uniforms(program, debug_tint=part.colour, tile_place=part.place, lod_error=part.lod_error)
        if part.heights is not None:
            self._device.free(*self._heights)
            texture = self._device.context.texture(part.heights.shape[:2], 1, part.heights.data, dtype="f4")
            self._heights = [self._device.own(texture)]
            texture.use(UNITS["tile_heights"])
