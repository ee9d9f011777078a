"""Draws ribbons over the finished picture, so that no light or tone map changes their colours."""

from weakref import ref

import moderngl
import numpy as np

from terrain_demo.effects.ribbons import ROW_POINTS, Ribbon, RibbonDraw
from terrain_demo.lod.polylines import CHUNK_POINTS
from terrain_demo.render.gl.device import UNITS, Device, Switches, set_uniforms
from terrain_demo.render.gl.target import Target

_ENDLESS = 1e30  # for infinity, which would make NaNs in the shader


class RibbonPass:
    """Draws each ribbon twice: to find the segment nearest to each pixel, and then to blend that one alone.

    So joins are round and even, at any opacity. The shader tests the world's depth itself.
    """

    def __init__(self, device: Device) -> None:
        self._device = device
        quads = 4 * np.arange(CHUNK_POINTS)[:, None] + (0, 1, 2, 2, 1, 3)
        self._indices = device.own(device.context.buffer(quads.astype(np.uint32)))
        self._textures: dict[ref[Ribbon], moderngl.Texture] = {}

    def program(self, switches: Switches) -> moderngl.Program:
        return self._device.variant("ribbon", "ribbon", switches & {"MULTISAMPLED", "PLANTS", "SHADOWS"})

    def draw(self, draws: list[RibbonDraw], world: Target, display: Target, switches: Switches) -> None:
        """Blend ribbons into the display, which is left bound."""
        device, context = self._device, self._device.context
        for dead in [each for each in self._textures if each() is None]:
            device.free(self._textures.pop(dead))
        # Even those out of sight are sent now, or a turn of the head could need many at once.
        shown = [(draw, parts) for draw in draws if (parts := self._parts(draw)) and draw.opacity > 0]
        if not shown:
            return
        program, framebuffer = self.program(switches), display.with_spare_depth()
        array = device.vertex_array(program, (), self._indices)
        world.depth.use(UNITS["world_depth"])
        set_uniforms(program, screen_size=display.format.size)
        context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        for draw, parts in shown:
            set_uniforms(
                program,
                stroke=(0, 0, 0) if draw.stroke is None else tuple(draw.stroke.view(np.uint32).tolist()),
                stretch=(max(draw.start, -_ENDLESS), min(draw.end, _ENDLESS)),
                fade_distance=min(draw.reach, _ENDLESS),
                opacities=(draw.opacity * draw.hidden_opacity, draw.opacity),
            )
            for is_blending, context.depth_func in ((False, "<"), (True, "==")):
                framebuffer.color_mask = (is_blending,) * 4
                framebuffer.use()
                if not is_blending:
                    framebuffer.clear()
                for texture, start, stop in parts:
                    texture.use(UNITS["ribbon_points"])
                    device.draw_ranges(array, draw.ranges.addresses, start, stop)
        context.depth_func = "<"
        display.framebuffer.use()

    def _parts(self, draw: RibbonDraw) -> list[tuple[moderngl.Texture, int, int]]:
        parts = [
            (self._texture(ribbon), start, stop) for ribbon, start, stop in draw.parts if len(ribbon.points)
        ]
        return [part for part in parts if part[1] < part[2]]

    def _texture(self, ribbon: Ribbon) -> moderngl.Texture:
        """Return a ribbon's points, two texels each. They stay on the GPU for as long as it lives."""
        if ref(ribbon) not in self._textures:
            size = 2 * ROW_POINTS, len(ribbon.points) // ROW_POINTS
            texture = self._device.context.texture(size, 4, ribbon.points.view(np.uint8), dtype="u4")
            texture.filter = moderngl.NEAREST, moderngl.NEAREST
            self._textures[ref(ribbon)] = self._device.own(texture)
        return self._textures[ref(ribbon)]
