"""The passes of a frame, in order."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import moderngl
import numpy as np
from numpy.typing import NDArray

from terrain_demo.assets.textures.cache import TextureCache
from terrain_demo.base.geometry import Floats32
from terrain_demo.effects.daylight import Daylight
from terrain_demo.effects.effect_list import Effects
from terrain_demo.hud.canvas import Canvas
from terrain_demo.lod.streaming import PageRequest
from terrain_demo.quality import Quality
from terrain_demo.render import frame_block
from terrain_demo.render.gl import raw
from terrain_demo.render.gl.context import is_software
from terrain_demo.render.gl.device import UNITS, Device
from terrain_demo.render.gl.memory import map_large_blocks
from terrain_demo.render.gl.target import WORLD_DEPTH, Format, Target
from terrain_demo.render.gl.textures import Textures
from terrain_demo.render.passes.batches import BatchPass
from terrain_demo.render.passes.decals import DecalPass
from terrain_demo.render.passes.glows import GlowPass
from terrain_demo.render.passes.overlay import OverlayPass
from terrain_demo.render.passes.scene_colour import SceneColour
from terrain_demo.render.shader_source import shader_source
from terrain_demo.render.surface_cache.pages import SurfaceCache
from terrain_demo.scene import Scene
from terrain_demo.settings import Settings
from terrain_demo.visibility.draw_list import Batch, DrawList


class Renderer:
    def __init__(
        self, context: moderngl.Context, scene: Scene, settings: Settings, quality: Quality, light: Daylight
    ) -> None:
        if is_software(context.info["GL_RENDERER"]):
            quality = replace(quality, anisotropy=1)  # llvmpipe can take a minute over one such frame
        self._settings, self._quality, self._light = settings, quality, light
        self._land, self._sky, self._layers = scene.tree.land, scene.materials["sky"], scene.layers
        map_large_blocks()
        with ExitStack() as parts:
            self.device = device = Device(context, shader_source)
            parts.callback(device.close)
            self.target = Target(device, self._format(settings.size))
            self.textures = Textures(device, quality.anisotropy)
            decoders = ThreadPoolExecutor(2, thread_name_prefix="textures")
            parts.callback(decoders.shutdown, cancel_futures=True)
            self.cache = TextureCache(scene.textures, self.textures, settings, decoders)
            self.pages = SurfaceCache(device, self.textures, quality)
            self.pages.shadows.cast(scene.props, self.textures)
            self.batches = BatchPass(device, self.textures, self.cache)
            self.glows = GlowPass(device)
            self._scene_colour, self._decals, self._overlay = (
                SceneColour(device),
                DecalPass(device),
                OverlayPass(device),
            )
            self._block = device.own(
                context.buffer(frame_block.light_bytes(light).ljust(frame_block.BLOCK_BYTES))
            )
            self._parts = parts.pop_all()

    def close(self) -> None:
        self._parts.close()

    @property
    def name(self) -> str:
        return str(self.device.context.info["GL_RENDERER"])

    @property
    def driver(self) -> str:
        return str(self.device.context.info["GL_VERSION"])

    def finish(self) -> None:
        """Wait until all that was asked for is drawn."""
        self.device.context.finish()

    def bake(self, orders: list[PageRequest]) -> None:
        if orders and (self._settings.v_shading or self._settings.texture_0):
            self._block.bind_to_uniform_block(0)
            self.pages.bake(orders, self._land, self._layers, self._settings)

    def draw(self, draw_list: DrawList, effects: Effects, canvas: Canvas, seconds: float) -> None:
        device, settings, land = self.device, self._settings, self._land
        if self.target.format != (wanted := self._format(draw_list.view.size)):
            old, self.target = self.target, Target(device, wanted)  # which stays, if the new is refused
            old.close()
        device.draw_calls = 0
        self._block.write(
            frame_block.view_bytes(draw_list, land, seconds),
            offset=frame_block.LIGHT_BYTES,
        )
        self._block.bind_to_uniform_block(0)
        self.batches.upload(draw_list.batches, resend=not settings.cva)

        self.target.framebuffer.use()
        self.target.framebuffer.clear(*self._light.horizon, 1.0)
        self.pages.texture.use(UNITS["pages"])
        switches = {
            "BOUNDED": land.samples is not None,
            "DRAPED": land.is_draped,
            "LIT": settings.v_shading,
            "TEXTURED": settings.texture_0,
            "FOG": settings.fog,
            "SKY": settings.draw_sky,
            "WIREFRAME": settings.wireframe,
            "SHADOW_MAP": self.pages.shadows.use_map(),
            "ANISOTROPIC": self._quality.anisotropy > 1,
            "MULTISAMPLED": self._quality.samples > 0,
        }
        water = [batch for batch in draw_list.batches if batch.material.shader == "water"]
        self._draw_world([batch for batch in draw_list.batches if batch.material.shader != "water"], switches)
        if settings.draw_sky:
            self._draw_sky()
        if water:
            self._scene_colour.take(self.target)
            self._draw_world(water, switches)
        self._draw_effects(effects, draw_list, switches)
        self._overlay.draw(canvas)
        self.target.resolve()

    def picture(self) -> NDArray[np.uint8]:
        """The last frame: RGB, top row first."""
        return self.target.read(3, "f1")

    def depth(self, draw_list: DrawList) -> Floats32:
        """Metres along the view axis for the list just drawn: top row first, and inf for sky."""
        target = Target(self.device, Format(draw_list.view.size, raw.R32F, raw.DEPTH24))
        target.framebuffer.use()
        target.framebuffer.clear()
        self.batches.draw(draw_list.batches, {"BOUNDED": self._land.samples is not None, "DEPTH": True})
        depth = target.read(1, "f4")[..., 0]
        target.close()
        return np.where(depth > 0, depth, np.float32(np.inf))

    def _format(self, size: tuple[int, int]) -> Format:
        colour = raw.RGB565 if self._settings.screen_depth == 16 else raw.RGBA8
        depth = raw.DEPTH16 if self._settings.z_depth == 16 else raw.DEPTH24
        return Format(size, colour, depth, self._quality.samples)

    def _draw_world(self, batches: list[Batch], switches: dict[str, bool]) -> None:
        with self._world_state():
            self.batches.draw(batches, switches)

    @contextmanager
    def _world_state(self) -> Iterator[None]:
        """Set the depth range and the fill mode that the world's triangles are drawn with."""
        self.device.raw.depth_range(0.0, WORLD_DEPTH)
        self.device.context.wireframe = self._settings.wireframe
        yield
        self.device.context.wireframe = False
        self.device.raw.depth_range(0.0, 1.0)

    def _draw_effects(self, effects: Effects, draw_list: DrawList, switches: dict[str, bool]) -> None:
        """Draw all that hides nothing behind it: decals, debug lines, blended materials and glows."""
        self.glows.examine(effects.mask, self.target, draw_list.near)
        if effects.decals or effects.lines:
            self.device.raw.depth_range(0.0, WORLD_DEPTH)
            if effects.decals:
                self._decals.draw(effects.decals, self.target)
            if effects.lines:
                self._decals.draw_lines(effects.lines)
            self.device.raw.depth_range(0.0, 1.0)
        if blended := [batch for batch in draw_list.batches if batch.material.is_blended and batch.triangles]:
            self.target.framebuffer.depth_mask = False
            with self._world_state():
                self.batches.draw_blended(blended, draw_list.view, switches)
            self.target.framebuffer.depth_mask = True
        self.glows.draw(effects.glows, draw_list.view.size)

    def _draw_sky(self) -> None:
        """Late, so that only the pixels that nothing covered are shaded."""
        context = self.device.context
        context.enable_only(moderngl.DEPTH_TEST)
        self.batches.use_maps(self._sky, {"colour": "clouds"})
        context.depth_func = "<="
        self.device.draw(self.device.program("screen", "sky"), 3)
        context.depth_func = "<"
