"""The depth mask's probes, and the glows that they let through. All of it stays on the GPU."""

import moderngl
import numpy as np

from terrain_demo.base.geometry import Floats32
from terrain_demo.effects.depth_mask import MAX_PROBES, DepthMask
from terrain_demo.effects.glows import Glow
from terrain_demo.render.gl.device import UNITS, Device, set_uniforms
from terrain_demo.render.gl.target import WORLD_DEPTH, Target


class GlowPass:
    def __init__(self, device: Device) -> None:
        self._device, context = device, device.context
        self._clear = device.own(context.texture((MAX_PROBES, 1), 1, bytes(MAX_PROBES)))  # a texel a probe
        self._canvas = device.own(context.framebuffer(self._clear))
        self._probes, self._glows = device.stream(), device.stream()

    def examine(self, mask: DepthMask, target: Target, near: float) -> None:
        """After the world is drawn. The clouds must be bound, if a probe is in the sky."""
        device, far = self._device, mask.view.far
        if mask.probes:
            probes = np.array(mask.probes)
            # As the depth buffer has it, less what that rounds away.
            stored = WORLD_DEPTH * far / (far - near) * (1 - near / probes[:, 3]) - 2 * target.depth_step
            probes[:, 3] = np.where(np.isinf(probes[:, 3]), 1.0, stored)
            self._canvas.use()
            target.depth.use(UNITS["world_depth"])
            device.context.enable_only(moderngl.NOTHING)
            program = device.program("probe", "probe", MULTISAMPLED=target.depth.samples > 0)
            layout = (device.send(self._probes, probes.astype(np.float32)), "4f/i", "posted")
            device.draw(program, 6, (layout,), instances=len(probes))
            target.framebuffer.use()
        self._clear.use(UNITS["depth_mask"])

    def draw(self, glows: list[Glow], size: tuple[int, int]) -> None:
        device, context = self._device, self._device.context
        if not glows:
            return
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_COLOR  # brightens, and never clips
        program = device.program("glow", "glow")
        set_uniforms(program, screen_size=size)
        rows = device.send(self._glows, np.array(glows, np.float32))
        device.draw(
            program, 6, ((rows, "3f f f 3f/i", "disc", "kind", "probe", "colour"),), instances=len(glows)
        )
        context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA

    def read(self) -> Floats32:
        """How clear each probe was. It waits for the GPU, so no frame calls it."""
        return np.frombuffer(self._clear.read(), np.uint8) / np.float32(255)
