"""What water reflects: a small copy of the frame, taken when everything else is drawn.

Looking a reflected ray up in it is right for the sky, and near enough for hills. It saves drawing the
whole land a second time.
"""

import moderngl

from terrain_demo.render.gl.device import UNITS, Device
from terrain_demo.render.gl.target import Target


class SceneColour:
    """A copy of the frame at a third of its width and height."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._copy: tuple[moderngl.Texture, moderngl.Framebuffer] | None = None

    def copy_from(self, target: Target) -> None:
        """Copy what the target holds so far, and bind the copy for the water shader."""
        device = self._device
        width, height = (max(side // 3, 1) for side in target.format.size)
        if self._copy is None or self._copy[0].size != (width, height):
            device.free(*self._copy or ())
            texture = device.own(device.context.texture((width, height), 4))
            texture.repeat_x = texture.repeat_y = False
            self._copy = texture, device.own(device.context.framebuffer(texture))
        texture, framebuffer = self._copy
        target.resolve()
        target.copy_to(framebuffer.glo, (width, height))
        target.framebuffer.use()
        texture.use(UNITS["scene_colour"])
