"""Scales the picture of the world to the window, when RENDER_SCALE makes them differ in size."""

import math

import moderngl

from terrain_demo.render.gl.context import is_software
from terrain_demo.render.gl.device import UNITS, Device, set_uniforms


class UpscalePass:
    """Resamples a picture to the output's width and height.

    A larger picture is averaged. A smaller one gets a bicubic filter on a GPU. In software that would cost
    as much as drawing the world, so it gets one sharpened bilinear fetch. At equal sizes pixels are copied.
    """

    def __init__(self, device: Device) -> None:
        self._device = device
        self.is_bicubic = not is_software(device.context.info["GL_RENDERER"])

    def program(self, is_averaged: bool) -> moderngl.Program:
        is_bicubic = self.is_bicubic and not is_averaged
        return self._device.program("upscale", "upscale", AVERAGED=is_averaged, BICUBIC=is_bicubic)

    def draw(self, source: moderngl.Texture, source_size: tuple[int, int], size: tuple[int, int]) -> None:
        """Draw the lower-left `source_size` pixels of `source` over the bound framebuffer.

        `size` is that framebuffer's size in pixels, and becomes its viewport. `source` must filter linearly
        and clamp at its edges, as `Target.colour` does.
        """
        device = self._device
        pixel_size = source_size[0] / size[0], source_size[1] / size[1]
        program = self.program(is_averaged=max(pixel_size) > 1)
        set_uniforms(
            program,
            source_size=source_size,
            texel_size=(1 / source.width, 1 / source.height),
            pixel_size=pixel_size,
            taps=_taps(max(pixel_size)),
        )
        source.use(UNITS["base_texture"])
        device.context.viewport = (0, 0, *size)
        device.context.enable_only(moderngl.NOTHING)
        device.draw(program, 3)


def _taps(texels: float) -> int:
    """Return the fetches along a pixel's side that leave no texel out. One between two texels serves both."""
    return math.ceil(texels if texels % 2 else texels / 2)
