"""The passes of a frame, in order."""

from collections.abc import Iterator

import moderngl
import numpy as np

from terrain_demo.base.geometry import Colours, Floats32
from terrain_demo.effects.effect_list import Effects
from terrain_demo.hud.canvas import Canvas
from terrain_demo.lod.quadtree import MAX_TILES
from terrain_demo.render import frame_block
from terrain_demo.render.gl import raw
from terrain_demo.render.gl.context import is_software
from terrain_demo.render.gl.device import BLOCKS, Device, Switches
from terrain_demo.render.gl.read_back import ReadBack
from terrain_demo.render.gl.target import WORLD_DEPTH, Format, Target
from terrain_demo.render.gl.timers import PassTimers
from terrain_demo.render.light import sky_block
from terrain_demo.render.light.atmosphere import Atmosphere
from terrain_demo.render.passes.batches import BatchPass
from terrain_demo.render.passes.decals import DecalPass
from terrain_demo.render.passes.glows import GlowPass
from terrain_demo.render.passes.overlay import OverlayPass
from terrain_demo.render.passes.ribbons import RibbonPass
from terrain_demo.render.passes.scene_colour import SceneColour
from terrain_demo.render.passes.sky import SkyPass
from terrain_demo.render.passes.tone_map import BLOOM_STRENGTH, ToneMapPass
from terrain_demo.render.passes.upscale import UpscalePass
from terrain_demo.render.resources import SceneResources
from terrain_demo.render.shader_source import shader_source
from terrain_demo.render.switches import NEEDING_LIGHT, Style, is_night_or_weather, switches_for
from terrain_demo.settings import Settings
from terrain_demo.visibility.draw_list import DrawList

_SMALL_PROGRAMS = ("decal", "glow", "graphic", "inset", "line", "text")  # each has one variant


class Renderer:
    """Draws frames into a framebuffer of its own. It outlives scenes, and so do its compiled shaders."""

    def __init__(self, context: moderngl.Context, settings: Settings) -> None:
        self._settings, info = settings, context.info
        self.name, self.driver = str(info["GL_RENDERER"]), str(info["GL_VERSION"])
        self.max_size = int(info["GL_MAX_RENDERBUFFER_SIZE"])
        self.max_layers = int(info["GL_MAX_ARRAY_TEXTURE_LAYERS"])
        self.is_software = is_software(self.name)
        self.device = device = Device(context, shader_source)
        self.target, self._output = (Target(device, self._format((1, 1), 0)) for _ in range(2))
        self.world = self.target  # with HDR, the world is drawn into a target of its own
        self._block = device.own(context.buffer(reserve=frame_block.BLOCK_BYTES, dynamic=True))
        self._atmosphere, self._sky, self._tone_map = Atmosphere(device), SkyPass(device), ToneMapPass(device)
        self.batches, self.glows, self.timers = BatchPass(device), GlowPass(device), PassTimers(device)
        self._scene_colour, self._decals = SceneColour(device), DecalPass(device)
        self._ribbons = RibbonPass(device)
        self._upscale, self._overlay = UpscalePass(device), OverlayPass(device)
        self.read_back = ReadBack(device)
        self._page_table = device.own(context.buffer(reserve=4 * MAX_TILES, dynamic=True))
        self._style = self._coming_style = self._wanted_style()
        self._compiling: Iterator[None] = iter(())
        self._unscaled: Canvas | None = None  # the overlay of a frame that is still to be scaled to its size

    def close(self) -> None:
        self.read_back.clear()  # a film that failed clears it again
        self.device.close()

    def finish(self) -> None:
        """Wait until all that was asked for is drawn."""
        self.device.context.finish()

    def compile(self, resources: SceneResources) -> Iterator[None]:
        """Compile each program that a scene needs under the settings, one a step, so that no frame has to."""
        style, device = self._wanted_style(), self.device
        by_day_and_night = (switches_for(resources.switches, style, each) for each in (False, True))
        for switches in dict.fromkeys(by_day_and_night):
            if switches & NEEDING_LIGHT:
                yield from self._atmosphere.compile()
            for material in resources.data.materials:
                self.batches.prepare(resources, material, switches)
                yield
            if "SKY" in switches:
                yield from self._sky.compile(switches)
            if "HDR" in switches:
                yield from self._tone_map.compile()
            for name in ("probe", "precipitation"):
                device.variant(name, name, switches)
                yield
            self._scene_colour.program(switches)
            self._ribbons.program(switches)
        for name in _SMALL_PROGRAMS:
            device.program(name, name)
            yield
        for is_averaged in (False, True):
            self._upscale.program(is_averaged)
            yield
        yield from resources.pages.compile()

    def style_for(self, resources: SceneResources, is_live: bool) -> Style:
        """Return the style to draw in. Live frames keep the old one while they compile the new."""
        if self._style != (wanted := self._wanted_style()):
            if self._coming_style != wanted:
                self._coming_style, self._compiling = wanted, self.compile(resources)
            known = self.device.program_count
            if not any(is_live and self.device.program_count > known for _ in self._compiling):
                self._style = wanted
        return self._style

    def draw(
        self,
        resources: SceneResources,
        draw_list: DrawList,
        effects: Effects,
        canvas: Canvas,
        style: Style,
    ) -> int:
        """Draw a frame. Return its number of draw calls."""
        device, timers = self.device, self.timers
        switches = switches_for(resources.switches, style, is_night_or_weather(effects.conditions))
        self._fit_targets(draw_list.view.size, resources.data.quality.samples, "HDR" in switches)
        device.draw_calls, world = 0, self.world
        timers.start("light")
        self._set_light(resources, draw_list, effects, switches)
        self._page_table.orphan()
        self._page_table.write(draw_list.page_table)
        self._page_table.bind_to_uniform_block(BLOCKS["PageTable"])
        self.batches.upload(resources, draw_list.batches, resend=not self._settings.cva)
        resources.pages.use()
        solid = [batch for batch in draw_list.batches if batch.material.shader != "water"]

        timers.start("world")
        world.framebuffer.use()
        world.framebuffer.clear(*sky_block.plain_sky(effects.conditions), 1.0)
        self._set_world_state(True, style)
        self.batches.draw(resources, solid, switches)
        self._set_world_state(False, style)
        world.framebuffer.depth_mask = False  # all the rest is blended over that
        if style.draw_sky:
            self._draw_sky(resources, draw_list, effects, switches)
        if water := draw_list.batches[len(solid) :]:
            timers.start("water")
            self._scene_colour.copy_from(world, switches)
            self._set_world_state(True, style)
            self.batches.draw_water(resources, water, switches)
            self._set_world_state(False, style)
        timers.start("effects")
        self._draw_effects(resources, effects, draw_list, switches, style)
        world.framebuffer.depth_mask = True
        if world is not self.target:
            timers.start("tone map")
            # The vivid colours of a scale are bright enough to bloom, and would tint one another.
            self._tone_map.draw(world, self.target, 0.0 if "COLOUR_SCALE" in switches else BLOOM_STRENGTH)
        timers.start("overlay")
        self._ribbons.draw(effects.ribbons, world, self.target, switches)
        self.glows.draw(effects.glows, draw_list.view.size)
        self._unscaled = canvas if (canvas.width, canvas.height) != draw_list.view.size else None
        if not self._unscaled:
            self._overlay.draw(canvas)
        self.target.resolve()
        timers.stop()
        return device.draw_calls

    def present(self, size: tuple[int, int]) -> None:
        """Put the last frame into the window's back buffer."""
        if self._unscaled:
            self._scale_into(self.device.context.screen, self._unscaled, size)
        else:
            self.target.copy_to(0, size)

    def compose(self) -> Target:
        """Return a framebuffer that holds the last frame at its full size, with its overlay."""
        if not self._unscaled:
            return self.target
        wanted = Format((self._unscaled.width, self._unscaled.height), raw.RGBA8, raw.DEPTH16)
        self._output = self._fitted(self._output, wanted)
        self._scale_into(self._output.framebuffer, self._unscaled, wanted.size)
        return self._output

    def picture(self) -> Colours:
        """Return the last frame as RGB, top row first."""
        return self.compose().read(3, "f1")

    def depth(self, resources: SceneResources, draw_list: DrawList) -> Floats32:
        """Return metres along the view axis for the list just drawn: top row first, and inf for sky."""
        size = (self._unscaled.width, self._unscaled.height) if self._unscaled else draw_list.view.size
        target = Target(self.device, Format(size, raw.R32F, raw.DEPTH24))
        target.framebuffer.use()
        target.framebuffer.clear()
        bounded = ("BOUNDED",) if resources.data.land.samples else ()
        solid = [batch for batch in draw_list.batches if batch.material.shader != "water"]
        self.batches.draw(resources, solid, frozenset(("DEPTH", *bounded)))
        depth = target.read(1, "f4")[..., 0]
        target.close()
        return np.where(depth > 0, depth, np.float32(np.inf))

    def _wanted_style(self) -> Style:
        settings = self._settings
        return Style(settings.fog, settings.draw_sky, settings.wireframe, settings.debug_view)

    def _format(self, size: tuple[int, int], samples: int) -> Format:
        colour = raw.RGB565 if self._settings.screen_depth == 16 else raw.RGBA8
        return Format(size, colour, raw.DEPTH16 if self._settings.z_depth == 16 else raw.DEPTH24, samples)

    def _fit_targets(self, size: tuple[int, int], samples: int, is_hdr: bool) -> None:
        display = self._format(size, 0 if is_hdr else samples)
        linear = None if self.world is self.target else self.world
        self.world = self.target = self._fitted(self.target, display)
        if is_hdr:
            wanted = Format(size, raw.RGBA16F, display.depth, samples)
            self.world = self._fitted(linear, wanted) if linear else Target(self.device, wanted)
        elif linear:
            linear.close()

    def _fitted(self, old: Target, wanted: Format) -> Target:
        """Return a target of this format. The old one is freed, unless it serves or the new is refused."""
        if old.format == wanted:
            return old
        new = Target(self.device, wanted)
        old.close()
        return new

    def _scale_into(self, framebuffer: moderngl.Framebuffer, canvas: Canvas, size: tuple[int, int]) -> None:
        framebuffer.use()
        self._upscale.draw(self.target.colour, self.target.format.size, size)
        self._overlay.draw(canvas)

    def _set_world_state(self, is_on: bool, style: Style) -> None:
        """Set or undo the depth range and the fill mode that the world's triangles are drawn with."""
        self.device.raw.depth_range(0.0, WORLD_DEPTH if is_on else 1.0)
        if style.wireframe:
            self.device.context.wireframe = is_on

    def _set_light(
        self, resources: SceneResources, draw_list: DrawList, effects: Effects, switches: Switches
    ) -> None:
        """Write the frame's uniforms, and bring the atmosphere and the shadow maps up to date."""
        data = resources.data
        sky = sky_block.sky_bytes(effects.conditions, data.site, draw_list.view)
        self._block.orphan()
        self._block.write(
            sky
            + frame_block.view_bytes(
                draw_list, effects, data.land, data.site, data.quality, data.cartography.interval
            )
        )
        self._block.bind_to_uniform_block(BLOCKS["Frame"])
        if "SKY" in switches:
            assert data.sky.colour
            resources.store.use(data.sky.colour, "clouds", resources.textures.shown(data.sky.colour))
        self._atmosphere.bind()
        if switches & NEEDING_LIGHT:
            planet = sky_block.planet_beyond(data.site, data.has_sea, draw_list.view.far)
            self._atmosphere.update(sky, sky_block.sky_height(draw_list.view, data.site), planet)
        if effects.shadows:
            self.timers.start("shadows")
            resources.shadows.update(effects.shadows)

    def _draw_sky(
        self, resources: SceneResources, draw_list: DrawList, effects: Effects, switches: Switches
    ) -> None:
        conditions, is_volume = effects.conditions, "HDR" in switches
        if is_volume:
            self.timers.start("clouds")
            self._sky.march(self.world, switches, resources.data.quality.cloud_divisor)
        self.timers.start("sky")
        self._sky.draw(switches)
        base = sky_block.cloud_layer(conditions, resources.data.site)[0]
        if is_volume or (conditions.weather.cloud and draw_list.view.pose.position[2] > base):
            self._sky.draw_over_land(switches)

    def _draw_effects(
        self,
        resources: SceneResources,
        effects: Effects,
        draw_list: DrawList,
        switches: Switches,
        style: Style,
    ) -> None:
        """Draw decals, debug lines, blended materials, and rain or snow."""
        device, weather = self.device, effects.conditions.weather
        self.glows.measure_probes(effects.mask, self.world, draw_list.near, switches)
        device.raw.depth_range(0.0, WORLD_DEPTH)
        if effects.decals:
            self._decals.draw(effects.decals)
        if effects.lines:
            self._decals.draw_lines(effects.lines)
        if blended := [batch for batch in draw_list.batches if batch.material.is_blended]:
            device.context.wireframe = style.wireframe
            self.batches.draw_blended(resources, blended, draw_list.view, switches)
            device.context.wireframe = False
        if drops := round(resources.data.quality.raindrops * (weather.rain + weather.snow)) * style.draw_sky:
            device.context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
            device.context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
            device.draw(device.variant("precipitation", "precipitation", switches), 6 * drops)
        device.raw.depth_range(0.0, 1.0)
