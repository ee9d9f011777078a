"""Tests the depth mask's probes against the depth buffer, and draws glows, with no read-back."""

import math

import moderngl
import numpy as np

from terrain_demo.base.geometry import Floats32
from terrain_demo.effects.depth_mask import MAX_PROBES, DepthMask
from terrain_demo.effects.glows import Glow
from terrain_demo.render.gl.device import UNITS, Device, Switches, set_uniforms
from terrain_demo.render.gl.target import WORLD_DEPTH, Target


class GlowPass:
    """Keeps the visible fraction of each probe in a texture, which dims glows and labels."""

    def __init__(self, device: Device) -> None:
        self._device, context = device, device.context
        self._visible = device.own(context.texture((MAX_PROBES, 1), 1, bytes(MAX_PROBES)))
        self._framebuffer = device.own(context.framebuffer(self._visible))
        self._probes, self._glows = device.stream(), device.stream()

    def measure_probes(self, mask: DepthMask, target: Target, near: float, switches: Switches) -> None:
        """Measure the probes, once the world is drawn. A probe in the sky needs the clouds bound."""
        device, far = self._device, mask.view.far
        if mask.probes:
            # Convert metres to the depth buffer's values, less a margin for its rounding.
            scale, margin = WORLD_DEPTH * far / (far - near), 2 * target.depth_step
            probes = [
                (x, y, radius, scale * (1 - near / depth) - margin if depth < math.inf else 1.0)
                for x, y, radius, depth in mask.probes
            ]
            self._framebuffer.use()
            target.depth.use(UNITS["world_depth"])
            device.context.enable_only(moderngl.NOTHING)
            program = device.variant("probe", "probe", switches)
            layout = (device.send(self._probes, np.array(probes, np.float32)), "4f/i", "posted")
            device.draw(program, 6, (layout,), instances=len(probes))
            target.framebuffer.use()
        self._visible.use(UNITS["depth_mask"])

    def draw(self, glows: list[Glow], size: tuple[int, int]) -> None:
        """Blend glows over a frame of `size` pixels. Call `measure_probes` first."""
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

    def read(self) -> Floats32:
        """Return each probe's visible fraction, shape (MAX_PROBES,). This waits for the GPU."""
        return np.frombuffer(self._visible.read(), np.uint8) / np.float32(255)
