"""Draws decals and the debug views' lines, both tested against the world's depth."""

import moderngl
import numpy as np
from numpy.typing import NDArray

from terrain_demo.base.geometry import Floats32
from terrain_demo.effects.decals import Decal
from terrain_demo.render.gl import raw
from terrain_demo.render.gl.device import Device, set_uniforms

_CUBE_SIDES = [raw.CLIP_DISTANCE0 + side for side in range(6)]


class DecalPass:
    """Blends scorch marks and pools of light over the triangles that they touch."""

    def __init__(self, device: Device) -> None:
        self._device, self._vertices, self._lines = device, device.stream(), device.stream()
        self._sent: NDArray[np.void] | None = None

    def draw(self, decals: list[Decal]) -> None:
        """Draw decals into the framebuffer that is bound. Depth writes must be off."""
        device, context = self._device, self._device.context
        context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        for side in _CUBE_SIDES:
            context.enable_direct(side)
        program = device.program("decal", "decal")
        content = ((self._vertices, "2u4 f4 3f4 f4", "place", "height", "offset", "pull"),)
        for decal in (each for each in decals if len(each.triangles)):
            if decal.triangles is not self._sent:
                device.send(self._vertices, decal.triangles.view(np.uint8))
                self._sent = decal.triangles
            # Light multiplies what is there, which keeps its texture. A little is added first, for the night.
            for share, factor in [(0.16, moderngl.ONE)] * (max(decal.light) > 0) + [(1, moderngl.DST_COLOR)]:
                set_uniforms(program, soot=decal.soot, light=tuple(share * each for each in decal.light))
                context.blend_func = factor, moderngl.ONE_MINUS_SRC_ALPHA
                device.draw(program, len(decal.triangles), content)
        for side in _CUBE_SIDES:
            context.disable_direct(side)

    def draw_lines(self, lines: list[Floats32]) -> None:
        """Draw lines from pairs of rows. A row is a position in metres from the eye, and a colour."""
        device, ends = self._device, np.concatenate(lines)
        if len(ends):
            device.context.enable_only(moderngl.DEPTH_TEST)
            content = ((device.send(self._lines, ends), "3f 3f", "position", "colour"),)
            device.draw(device.program("line", "line"), len(ends), content, mode=moderngl.LINES)
