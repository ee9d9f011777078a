"""The shadows of props and plants. The sun stands still, so they are drawn once and not every frame."""

from collections.abc import Iterator

import moderngl
import numpy as np
from numpy.typing import NDArray

from terrain_demo.assets.appearance import Appearance
from terrain_demo.assets.textures.folders import COARSEST
from terrain_demo.base.geometry import Floats
from terrain_demo.lod.mesh import Mesh
from terrain_demo.render.gl.device import UNITS, Device, set_uniforms
from terrain_demo.render.gl.textures import Textures
from terrain_demo.visibility.prop_meshes import SHADOW_MAP_SIZE, Caster, PropMeshes


class ShadowBaker:
    """Holds the props' shadow map, and draws the mask of shadows that falls on a page."""

    def __init__(self, device: Device, page_size: int) -> None:
        self._device, context = device, device.context
        self._casters: list[Caster] = []
        self._map: moderngl.Texture | None = None
        self._mask = device.own(context.texture((page_size, page_size), 4))
        self._canvas = device.own(context.framebuffer(self._mask))
        self._points = device.stream()

    def cast(self, props: PropMeshes, textures: Textures) -> Iterator[None]:
        """Draw every prop, as the sun sees it, into its square of the shadow map: one material a step.

        It borrows `textures` for cut-outs, so the texture cache must not yet have loaded its finer levels.
        """
        device, context = self._device, self._device.context
        self._casters = props.casters
        if not props.casters:
            return
        if self._map is None:
            self._map = device.own(context.depth_texture((SHADOW_MAP_SIZE, SHADOW_MAP_SIZE)))
        # In OpenGL 3.3 a framebuffer with no colour needs glReadBuffer(GL_NONE), which moderngl omits.
        unused = device.own(context.renderbuffer(self._map.size, components=1))
        framebuffer = device.own(context.framebuffer(unused, self._map))
        framebuffer.use()
        framebuffer.clear()
        for material, meshes in props.meshes.items():
            yield
            framebuffer.use()
            context.enable_only(moderngl.DEPTH_TEST)
            if material.appearance and material.has_alpha:
                self._cast_cut_out(meshes, material.appearance, textures)
            else:
                self._draw_casters(device.program("caster", "caster"), meshes, "3f", "in_shadow_map")
        device.free(framebuffer, unused)

    def _cast_cut_out(self, meshes: list[Mesh], appearance: Appearance, textures: Textures) -> None:
        if texture := appearance.colour:
            level = min(texture.level_for(SHADOW_MAP_SIZE), COARSEST - 1)
            textures.upload(texture, level, texture.load(level))
            textures.use(texture, "base_texture", level)
        else:
            textures.use_neutral("colour", "base_texture")
        program = self._device.program("caster", "caster", ALPHA=True)
        set_uniforms(program, min_alpha=appearance.solid_alpha)
        self._draw_casters(program, meshes, "3f 2f f", "in_shadow_map", "uv", "alpha")
        if texture:
            textures.release(texture)

    def _draw_casters(self, program: moderngl.Program, meshes: list[Mesh], layout: str, *names: str) -> None:
        """Draw the meshes' triangles with only the float attributes that are named."""
        corners = np.concatenate(
            [np.column_stack([mesh.vertices[name] for name in names])[mesh.indices] for mesh in meshes]
        )
        self._device.draw(
            program, len(corners), ((self._device.send(self._points, corners), layout, *names),)
        )

    def use_map(self) -> bool:
        """Bind the shadow map, and return whether there is one."""
        if self._map and self._casters:
            self._map.use(UNITS["shadow_map"])
        return bool(self._casters)

    def use_mask(self, corner: Floats, extent: Floats, plants: NDArray[np.void]) -> bool:
        """Draw what shades a page, whose heights must be bound. Return whether anything does."""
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
