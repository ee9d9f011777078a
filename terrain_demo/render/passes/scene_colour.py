"""What water reflects: a small copy of the picture and its depth, taken when all else is drawn.

Following reflected rays across it saves drawing the whole land a second time.
"""

import moderngl

from terrain_demo.render.gl.device import UNITS, Device, Switches
from terrain_demo.render.gl.target import Buffer2D, Target


class SceneColour:
    """A copy of the picture, with each pixel's nearness in alpha."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._copy = Buffer2D(device, "scene_colour", "f4")  # llvmpipe is slow at half floats

    def program(self, switches: Switches) -> moderngl.Program:
        return self._device.variant("screen", "scene_copy", switches | {"COLOUR"})

    def copy_from(self, target: Target, switches: Switches) -> None:
        """Copy what the target holds so far, and bind the copy for the water shader."""
        width, height = (max(side // (3 if "SIMPLE" in switches else 2), 1) for side in target.format.size)
        target.resolve()
        target.colour.use(UNITS["base_texture"])
        target.depth.use(UNITS["world_depth"])
        self._device.context.enable_only(moderngl.NOTHING)
        self._copy.fit((width, height)).fill(self.program(switches))
        target.framebuffer.use()
