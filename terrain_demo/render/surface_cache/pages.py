"""The surface cache: the ground's layers, blended and baked once for each tile into a page.

A frame then needs two fetches for all of that, where blending as it drew would need twenty. The idea and the
name are Quake's (Abrash, "Graphics Programming Black Book", chapter 68).
"""

import itertools
import math
from collections.abc import Iterator

import moderngl
import numpy as np

from terrain_demo.assets.materials import Layers
from terrain_demo.base.geometry import Colours
from terrain_demo.lod.streaming import PageRequest
from terrain_demo.quality import Quality
from terrain_demo.render.gl import raw
from terrain_demo.render.gl.device import UNITS, Device, set_uniforms
from terrain_demo.render.gl.textures import Textures
from terrain_demo.render.surface_cache.cartography import Cartography
from terrain_demo.render.surface_cache.page_heights import PageHeights
from terrain_demo.render.surface_cache.plant_shade import PlantShade
from terrain_demo.render.surface_cache.shares import PageShares
from terrain_demo.terrain.colour_scale import STEPS
from terrain_demo.terrain.heightfield import Land
from terrain_demo.terrain.page_source import PAGE_PERIOD
from terrain_demo.terrain.tiles import PAGE_BORDER, PAGE_TEXELS

_GULLY_CELLS, _MAX_GULLY_WIDTH = 2.5, 4096.0  # from one of the widest gullies to the next: cells, and metres
_FINE_CELL, _COARSE_CELL = 3.0, 20.0  # metres at which a map begins to get gullies, and has them in full
_MAX_RIVER_CELL = 200.0  # metres. Coarser water slopes only where the land beside it is blended in
PAGE_LAYERS = 2  # of the array, as page_alpha.glsl describes them
_LAYER_SAMPLERS = "layer_colours", "layer_normals", "layer_speculars", "variation"


class SurfaceCache:
    """An array texture with each page in two of its layers, and the pass that bakes them."""

    def __init__(
        self,
        device: Device,
        textures: Textures,
        quality: Quality,
        land: Land,
        layers: Layers,
        is_textured: bool,
        cartography: Cartography,
    ) -> None:
        self._device, self._textures, self._land, self._layers = device, textures, land, layers
        is_draped, self._height_range = land.is_draped or bool(cartography.scale), cartography.height_range
        self._switches = {"TEXTURED": is_textured, "DRAPED": is_draped, "SIMPLE": quality.is_simple}
        self._switches["HEIGHT_COLOURS"] = self._height_range is not None
        self._switches |= {f"BIOME_{land.biome.upper()}": True, "MAP": land.samples is not None}
        context, gl = device.context, device.raw
        size = PAGE_TEXELS * quality.page_scale
        self._sizes = [
            size >> level for level in range(size.bit_length()) if size >> level >= PAGE_TEXELS // 8
        ]

        # Sized only once its filter is set, or the driver allocates it twice: without mip levels, then with.
        self.texture = device.own(context.texture_array((1, 1, 1), 4))
        self.texture.repeat_x = self.texture.repeat_y = False
        self.texture.filter = moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR
        self.texture.anisotropy = quality.anisotropy
        self.texture.use(UNITS["pages"])
        gl.texture_parameter(raw.TEXTURE_2D_ARRAY, raw.TEXTURE_MAX_LEVEL, len(self._sizes) - 1)
        for level, side in enumerate(self._sizes):
            gl.texture_image_3d(
                raw.TEXTURE_2D_ARRAY,
                level,
                raw.RGBA8,
                side,
                side,
                PAGE_LAYERS * quality.page_slots,
                0,
                raw.RGBA,
                raw.UNSIGNED_BYTE,
                None,
            )

        # One framebuffer for each mip level. Their attachments are swapped for the slot being baked.
        self._canvases = [
            device.own(context.framebuffer(device.own(context.renderbuffer((side, side)))))
            for side in self._sizes
        ]
        self._shares = (
            None if quality.is_simple or not is_textured else PageShares(device, quality.page_slots, size)
        )
        outputs = [device.own(context.renderbuffer((size, size))) for _ in range(PAGE_LAYERS)]
        self._both = device.own(context.framebuffer(outputs + (self._shares.outputs if self._shares else [])))
        self._shape = device.own(context.texture((PAGE_TEXELS, PAGE_TEXELS), 4, dtype="f4"))
        self._cover = device.own(context.texture_array((PAGE_TEXELS, PAGE_TEXELS, 4), 4))
        self._shape.repeat_x = self._shape.repeat_y = self._cover.repeat_x = self._cover.repeat_y = False
        self._shade = PlantShade(device, size)
        self._heights = PageHeights(device, quality.page_slots) if cartography.interval else None
        if cartography.scale and self._height_range:
            self._ramp = device.own(context.texture((STEPS, 1), 3, cartography.scale.colours.tobytes()))
            self._ramp.repeat_x = False

    def compile(self) -> Iterator[None]:
        """Compile the programs that baking needs, one a step."""
        self._device.program("plant_shade", "plant_shade")
        yield
        self._device.program("screen", "page", **self._switches)
        yield

    def use(self) -> None:
        """Bind the pages, for drawing the world."""
        self.texture.use(UNITS["pages"])
        if self._shares:
            self._shares.use()
        if self._heights:
            self._heights.use()

    def bake(self, orders: list[tuple[PageRequest, list[int]]]) -> None:
        """Bake pages, each from the given levels of the layers' textures."""
        device, gl, land, layers = self._device, self._device.raw, self._land, self._layers
        program = device.program("screen", "page", **self._switches)
        self._shape.use(UNITS["shape"])
        self._cover.use(UNITS["page_cover"])
        set_uniforms(
            program,
            layer_scales=[round(PAGE_PERIOD / size) / PAGE_PERIOD for size in layers.sizes],
            tree_line=land.climate.tree_line,
            snow_line=land.climate.snow_line,
            gully_width=min(2.0 ** round(math.log2(_GULLY_CELLS * max(land.cell))), _MAX_GULLY_WIDTH),
            has_currents=max(land.cell) < _MAX_RIVER_CELL,
            gully_depth=min(max((max(land.cell) - _FINE_CELL) / (_COARSE_CELL - _FINE_CELL), 0.0), 1.0),
        )
        if self._height_range:
            self._ramp.use(UNITS["height_colours"])
            set_uniforms(program, height_range=self._height_range)
        device.context.enable_only(moderngl.NOTHING)
        for order, levels in orders:
            texel = np.multiply(land.cell, 2.0**order.key.level)
            corner = np.multiply(order.key.origin, land.cell) - PAGE_BORDER * texel
            extent = texel * PAGE_TEXELS
            for texture, sampler, level in zip(layers.textures, _LAYER_SAMPLERS, levels, strict=True):
                self._textures.use(texture, sampler, level)
            self._shape.write(order.source.shape)
            self._cover.write(order.source.cover, (0, 0, 0, PAGE_TEXELS, PAGE_TEXELS, 3))
            if is_painted := len(order.source.paint) > 0:
                self._cover.write(order.source.paint, (0, 0, 3, PAGE_TEXELS, PAGE_TEXELS, 1))
            is_shaded = self._shade.use_mask(corner, extent, order.source.plants)
            set_uniforms(
                program,
                page_corner=tuple(corner % PAGE_PERIOD),
                page_extent=tuple(extent),
                is_shaded=is_shaded,
                is_painted=is_painted,
                has_towns=order.source.has_towns,
            )
            self._both.use()
            for layer in range(PAGE_LAYERS):
                self._attach(self._both, 0, PAGE_LAYERS * order.slot + layer, layer)
            device.draw(program, 3)
            if self._shares:
                self._shares.keep(order.slot)
            if self._heights:
                self._heights.keep(order.slot, order.source.shape[..., 2])
        # Mip levels last: each copy waits for the one before it, and would hold up the baking.
        for level, (larger, smaller) in enumerate(itertools.pairwise(self._canvases)):
            for (order, _), layer in itertools.product(orders, range(PAGE_LAYERS)):
                self._attach(larger, level, PAGE_LAYERS * order.slot + layer)
                self._attach(smaller, level + 1, PAGE_LAYERS * order.slot + layer)
                gl.copy_colour(larger.glo, larger.size, smaller.glo, smaller.size)

    def material(self, slot: int) -> Colours:
        """Read back the first layer of a page, shape (side, side, 4), south row first."""
        canvas = self._canvases[0]
        self._attach(canvas, 0, PAGE_LAYERS * slot)
        return np.frombuffer(canvas.read(components=4), np.uint8).reshape(*canvas.size, 4)

    def _attach(self, canvas: moderngl.Framebuffer, level: int, layer: int, output: int = 0) -> None:
        gl = self._device.raw
        gl.bind_framebuffer(raw.DRAW_FRAMEBUFFER, canvas.glo)
        gl.attach_layer(raw.DRAW_FRAMEBUFFER, raw.COLOR_ATTACHMENT0 + output, self.texture.glo, level, layer)
