"""The sky and the clouds, drawn after the land so that only what shows is shaded."""

from collections.abc import Iterator

import moderngl

from terrain_demo.assets.textures.images import read_image
from terrain_demo.base.folders import SHIPPED
from terrain_demo.render.gl.device import UNITS, Device, Switches
from terrain_demo.render.gl.target import Buffer2D, Target

_BILLOWS, _BILLOW_SIDE = SHIPPED / "data" / "billows.png", 64  # the slices of a cube, one under another


class SkyPass:
    """With HDR the clouds are a volume, marched at a smaller size. Otherwise they are a flat sheet."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._nearness = Buffer2D(device, "scene_nearness", "f4", 1)
        self._clouds = Buffer2D(device, "cloud_view", "f2")
        self._billows: moderngl.Texture3D | None = None

    def compile(self, switches: Switches) -> Iterator[None]:
        """Compile the programs, one a step."""
        names = ["sky", "clouds_over_land", *(["scene_copy", "cloud_march"] if "HDR" in switches else [])]
        for name in names:
            self._device.variant("screen", name, switches)
            yield
        if "HDR" in switches and self._billows is None:
            texels = read_image(_BILLOWS).convert("L").tobytes()
            self._billows = self._device.own(self._device.context.texture3d((_BILLOW_SIDE,) * 3, 1, texels))
            self._billows.build_mipmaps()
            yield

    def march(self, target: Target, switches: Switches, divisor: int) -> None:
        """March the clouds as far as what the target holds, with a ray every `divisor` pixels."""
        device, (width, height) = self._device, target.format.size
        assert self._billows
        device.context.enable_only(moderngl.NOTHING)
        target.depth.use(UNITS["world_depth"])
        self._nearness.fit((width, height)).fill(device.variant("screen", "scene_copy", switches))
        self._billows.use(UNITS["billows"])
        self._clouds.fit((-(-width // divisor), -(-height // divisor)))
        self._clouds.fill(device.variant("screen", "cloud_march", switches))
        target.framebuffer.use()

    def draw(self, switches: Switches) -> None:
        """Draw the sky, with its clouds, wherever nothing else is."""
        device, context = self._device, self._device.context
        context.enable_only(moderngl.DEPTH_TEST)
        context.depth_func = "<="
        device.draw(device.variant("screen", "sky", switches), 3)
        context.depth_func = "<"

    def draw_over_land(self, switches: Switches) -> None:
        """Blend the clouds over what is behind them. Depth writes must be off."""
        device, context = self._device, self._device.context
        context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        context.blend_func = moderngl.ONE, moderngl.SRC_ALPHA
        context.depth_func = ">" if "HDR" in switches else "<"
        device.draw(device.variant("screen", "clouds_over_land", switches), 3)
        context.depth_func = "<"
