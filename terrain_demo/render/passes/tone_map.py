"""From a picture in linear light to one for the display, with bloom."""

from collections.abc import Iterator

import moderngl

from terrain_demo.render.gl.device import UNITS, Device, set_uniforms
from terrain_demo.render.gl.target import Buffer2D, Target

BLOOM_STRENGTH = 0.1


class ToneMapPass:
    """Shrinks the picture, spreads it through its mip levels, and adds it back as the picture is mapped."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._small, self._bloom = Buffer2D(device, "base_texture", "f2"), Buffer2D(device, "bloom", "f2")

    def compile(self) -> Iterator[None]:
        """Compile the programs, one a step."""
        for name, spreads in (("bloom", False), ("bloom", True), ("tone_map", False)):
            self._device.program("screen", name, SPREAD=spreads)
            yield

    def draw(self, world: Target, display: Target, bloom_strength: float) -> None:
        """Map the world's picture into the display's, which is left bound."""
        device, (width, height) = self._device, world.format.size
        world.resolve()
        device.context.enable_only(moderngl.NOTHING)
        world.colour.use(UNITS["base_texture"])
        self._small.fit((max(width // 4, 1), max(height // 4, 1))).fill(device.program("screen", "bloom"))
        self._small.texture.build_mipmaps(0, 4)
        self._bloom.fit((max(width // 8, 1), max(height // 8, 1))).fill(
            device.program("screen", "bloom", SPREAD=True)
        )
        display.framebuffer.use()
        world.colour.use(UNITS["base_texture"])
        set_uniforms(program := device.program("screen", "tone_map"), bloom_strength=bloom_strength)
        device.draw(program, 3)
