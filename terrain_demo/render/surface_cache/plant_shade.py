"""The ambient occlusion under plants. It does not depend on the sun, so it is baked into pages."""

import moderngl
import numpy as np

from terrain_demo.base.geometry import Floats, Records
from terrain_demo.render.gl.device import Device, set_uniforms
from terrain_demo.render.gl.target import Buffer2D


class PlantShade:
    """Draws the mask of the sky that plants leave open over a page."""

    def __init__(self, device: Device, page_size: int) -> None:
        self._device, self._points = device, device.stream()
        self._mask = Buffer2D(device, "shade", "f1", 1).fit((page_size, page_size))

    def use_mask(self, corner: Floats, extent: Floats, plants: Records) -> bool:
        """Draw and bind the mask for a page. Return whether there is one."""
        device, context = self._device, self._device.context
        if not len(plants):
            self._mask.use()  # llvmpipe would compile the page's shader a second time for an empty unit
            return False
        self._mask.framebuffer.use()
        self._mask.framebuffer.clear(1, 1, 1, 1)
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.ZERO, moderngl.SRC_COLOR
        program = device.program("plant_shade", "plant_shade")
        set_uniforms(program, page_extent=tuple(extent))
        columns = [plants["x"] - corner[0], plants["y"] - corner[1], plants["size"], plants["species"]]
        device.send(self._points, np.column_stack(columns).astype(np.float32))
        device.draw(program, 6, ((self._points, "4f/i", "plant"),), instances=len(plants))
        context.enable_only(moderngl.NOTHING)
        self._mask.use()
        return True
