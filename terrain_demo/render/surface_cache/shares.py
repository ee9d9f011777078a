"""Each page's shares: how much of each layer lies at a texel, so that the layers can be drawn close up."""

import moderngl

from terrain_demo.render.gl import raw
from terrain_demo.render.gl.device import UNITS, Device
from terrain_demo.terrain.tiles import PAGE_TEXELS

_LAYERS = 2  # of the array, for each page, as shares.glsl describes them
_SIDES = PAGE_TEXELS, PAGE_TEXELS // 2  # the second mip level is what fades into the parent's page


class PageShares:
    """An array texture beside the pages' own. Shares vary gently, so it has only one texel to a cell."""

    def __init__(self, device: Device, slots: int, page_side: int) -> None:
        self._device, context, gl = device, device.context, device.raw
        self._texture = device.own(context.texture_array((1, 1, 1), 4))
        self._texture.repeat_x = self._texture.repeat_y = False
        self._texture.filter = moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR
        self.use()
        gl.texture_parameter(raw.TEXTURE_2D_ARRAY, raw.TEXTURE_MAX_LEVEL, len(_SIDES) - 1)
        for level, side in enumerate(_SIDES):
            size, no_pixels = (side, side, _LAYERS * slots), (0, raw.RGBA, raw.UNSIGNED_BYTE, None)
            gl.texture_image_3d(raw.TEXTURE_2D_ARRAY, level, raw.RGBA8, *size, *no_pixels)
        # The page's shader writes into these, at the page's own size.
        self.outputs = [device.own(context.renderbuffer((page_side, page_side))) for _ in range(_LAYERS)]
        self._baked = [device.own(context.framebuffer(each)) for each in self.outputs]
        self._canvases = [
            device.own(context.framebuffer(device.own(context.renderbuffer((side, side))))) for side in _SIDES
        ]

    def use(self) -> None:
        """Bind the shares, for drawing the world."""
        self._texture.use(UNITS["page_shares"])

    def keep(self, slot: int) -> None:
        """Scale what was last baked into a page's slot."""
        gl = self._device.raw
        for layer, larger in enumerate(self._baked, _LAYERS * slot):
            for level, smaller in enumerate(self._canvases):
                gl.bind_framebuffer(raw.DRAW_FRAMEBUFFER, smaller.glo)
                gl.attach_layer(raw.DRAW_FRAMEBUFFER, raw.COLOR_ATTACHMENT0, self._texture.glo, level, layer)
                gl.copy_colour(larger.glo, larger.size, smaller.glo, smaller.size)
                larger = smaller
