"""The shadows of props and plants. The sun stands still, so they are drawn once and not every frame."""

import moderngl
import numpy as np
from numpy.typing import NDArray

from terrain_demo.geometry import Floats
from terrain_demo.gl.device import UNITS, Device, set_uniforms
from terrain_demo.scene.prop_meshes import SHADOW_MAP_SIZE, Caster, PropMeshes


class Shade:
    def __init__(self, device: Device, page_size: int) -> None:
        self._device, context = device, device.context
        self._casters: list[Caster] = []
        self._map: moderngl.Texture | None = None
        self._mask = device.own(context.texture((page_size, page_size), 4))
        self._canvas = device.own(context.framebuffer(self._mask))
        self._points = device.stream()

    def cast(self, props: PropMeshes) -> None:
        """Draw every prop, as the sun sees it, into its square of the shadow map."""
        device, context = self._device, self._device.context
        self._casters = props.casters
        if not props.casters:
            return
        if self._map is None:
            self._map = device.own(context.depth_texture((SHADOW_MAP_SIZE, SHADOW_MAP_SIZE)))
        meshes = [mesh for parts in props.meshes for _, mesh in parts]
        corners = np.concatenate([mesh.vertices["in_shadow_map"][mesh.indices] for mesh in meshes])
        framebuffer = device.own(context.framebuffer(depth_attachment=self._map))
        framebuffer.use()
        framebuffer.clear()
        context.enable_only(moderngl.DEPTH_TEST)
        device.send(self._points, corners)
        device.draw(
            device.program("caster", "caster"), len(corners), ((self._points, "3f", "in_shadow_map"),)
        )
        device.free(framebuffer)

    def use_map(self) -> bool:
        """Returns whether there is one."""
        if self._map and self._casters:
            self._map.use(UNITS["shadow_map"])
        return bool(self._casters)

    def use_mask(self, corner: Floats, extent: Floats, plants: NDArray[np.void]) -> bool:
        """Draw what shades a page, whose relief must be bound. Returns whether anything does."""
        device, context = self._device, self._device.context
        casters = [
            each
            for each in self._casters
            if (each.low < corner + extent).all() and (each.high > corner).all()
        ]
        if not casters and not len(plants):
            return False
        self._canvas.use()
        self._canvas.clear(1, 1, 1, 1)
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.ZERO, moderngl.SRC_COLOR
        if len(plants):
            program = device.program("plant_shade", "plant_shade")
            set_uniforms(program, page_extent=tuple(extent))
            columns = [plants["x"] - corner[0], plants["y"] - corner[1], plants["size"], plants["species"]]
            device.send(self._points, np.column_stack(columns).astype(np.float32))
            device.draw(program, 12, ((self._points, "4f/i", "plant"),), instances=len(plants))
        for caster in casters:
            self.use_map()
            program = device.program("screen", "prop_shade")
            origin = (np.append(corner, 0) - caster.origin) @ caster.matrix + caster.middle
            set_uniforms(
                program,
                to_shadow_map=tuple(
                    np.vstack([caster.matrix * np.append(extent, 1)[:, None], origin]).ravel()
                ),
                square=(*caster.square, caster.half_side),
                texel=1 / self._mask.width,
            )
            device.draw(program, 3)
        context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        context.enable_only(moderngl.NOTHING)
        self._mask.use(UNITS["shade"])
        return True
